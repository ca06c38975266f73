"""The server gives what the command line and the Python API give, and keeps nobody's text."""

import json
import logging
import tempfile
from contextlib import contextmanager

import httpx
import pytest

from docdecoder import DocdecoderError, Translator
from docdecoder.cli import display
from docdecoder.pipeline import batch, service
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.seeds.given import GivenSeeder
from docdecoder.server.access import Access
from docdecoder.server.app import create_app
from docdecoder.server.backend import Backend
from docdecoder.server.log import withhold_text
from docdecoder.server.steering import Steering
from tests.server.running import serving

pytestmark = pytest.mark.usefixtures("fake_seeder", "fake_judge")

ENGLISH = "Yesterday we bought a very old and heavy table for our kitchen."
GERMAN = "Wir haben gestern einen sehr alten und schweren Tisch für uns gekauft."
CUES = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:03,000 --> 00:00:04,000\n{}\n"


@contextmanager
def client(folder, **options):
    app = create_app(Backend([DecoderOptions(to="fr", **options)]), Access(), folder, 60)
    with serving(app) as url, httpx.Client(base_url=url, timeout=120) as http:
        yield http


@pytest.mark.parametrize(
    ("format", "text", "draft", "warning"),
    [
        ("text", ENGLISH, GERMAN, "does not look like a translation into 'fr'"),
        ("text", GERMAN, GERMAN, "does not look like English"),
        ("lines", "It is green.\nYou are late.\n", "Il est vert.\n\n", "has no translation"),
    ],
)
def test_every_door_gives_the_same(format, text, draft, warning, cli, write, tmp_path):
    files = write("a", text), "--draft", write("b", draft)
    run = cli("translate", *files, "--to", "fr", "--format", format, "--profile", "plain")
    called = Translator("fr", profile="plain").translate(text, draft=draft, format=format)
    with client(tmp_path, profile="plain") as http:
        body = {"to": "fr", "text": text, "draft": draft, "format": format}
        served = http.post("/api/v1/mend", json=body).json()
    assert run.out == called.text == served["text"] == draft
    for told in (run.err, " ".join(called.warnings), " ".join(served["warnings"])):
        assert warning in told


def test_a_files_findings_have_the_same_ids_at_every_door(cli, write, tmp_path):
    text, draft = "I am tired.", "Je suis fatigué."
    files = write("deep/a.txt", text), "--draft", write("b.txt", draft)
    listed = cli("check", *files, "--to", "fr", "--gender", "I=female", "--json").out
    given = {"draft": draft, "genders": {"I": "female"}}
    own, other = (Translator("fr").check(text, **given, name=name) for name in ("a.txt", "c.txt"))
    with client(tmp_path) as http:
        body = given | {"to": "fr", "text": text, "name": "a.txt"}
        served = http.post("/api/v1/check", json=body).text
    ids = [json.loads(one)["findings"][0]["id"] for one in (listed, served)]
    assert ids == [own[0].id] * 2 and own[0].id != other[0].id


def test_an_empty_draft_segment_starts_no_engine(tmp_path, monkeypatch):
    monkeypatch.setattr("docdecoder.seeds.remote.chat.ChatEngine", None)
    with client(tmp_path, engine="openai", profile="plain") as http:
        body = {"to": "fr", "format": "srt", "text": CUES.format("It is green.", "You are late.")}
        reply = http.post("/api/v1/mend", json=body | {"draft": CUES.format("Il est vert.", "")})
    assert reply.status_code == 200
    assert "Il est vert." in reply.json()["text"] and "late" not in reply.json()["text"]


def test_a_document_that_failed_is_not_handed_out_as_translated(tmp_path):
    with client(tmp_path, profile="plain") as http:
        fields = {"source": "en", "target": "fr"}
        for reply in (
            http.post("/translate", data=fields | {"q": "It is unknown."}),
            http.post("/translate_file", data=fields, files={"file": ("a.txt", b"It is unknown.")}),
        ):
            assert reply.status_code == 500 and "the translation failed" in reply.text


def test_weblates_test_of_its_settings_passes_on_a_server_without_german(tmp_path):
    with client(tmp_path, profile="plain") as http:
        for text, status in (("test", 200), ("It is green.", 400)):
            deepl = http.post("/v2/translate", json={"text": [text], "target_lang": "de"})
            libre = http.post("/translate", json={"q": [text], "source": "en", "target": "de"})
            assert deepl.status_code == libre.status_code == status


def test_the_log_tells_of_faults_without_the_text(tmp_path, monkeypatch, capfd):
    def explain(document):
        text = document.task.document.segments[0].text
        logging.getLogger("docdecoder.formats").warning("edit %d is left out: %.80s", 7, text)
        logging.getLogger("library").warning(f"cannot read {text}")
        raise KeyError(text)

    monkeypatch.setattr(batch, "explain", explain)
    for name in ("docdecoder", None):
        monkeypatch.setattr(logging.getLogger(name), "handlers", [])
    display.filter_log(withhold_text)
    with client(tmp_path, profile="plain") as http:
        http.post("/api/v1/translate", json={"to": "fr", "text": "It is green."})
    log = capfd.readouterr().err
    assert "edit 7 is left out: …" in log and "(KeyError at test_doors.py:" in log
    assert "green" not in log


def test_a_large_upload_stays_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", None)
    page = f"<!-- {'x' * (2 << 20)} --><p>It is green.</p>".encode()
    with client(tmp_path, profile="plain") as http:
        reply = http.post(
            "/translate_file", data={"target": "fr"}, files={"file": ("a.html", page)}
        )
        assert http.get(reply.json()["translatedFileUrl"]).text.endswith("<p>Il est vert.</p>")


def glossaries(path):
    backend = Backend([DecoderOptions(to=to, glossary=path) for to in ("fr", "de")])
    own = (backend.options(language, Steering()).glossary for language in ("fr", "de"))
    return [[entry.target for entry in entries or ()] for entries in own]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("English,French\ncar,véhicule\n", [["véhicule"], []]),
        ("en,de,fr\ncar,Fahrzeug,véhicule\n", [["véhicule"], ["Fahrzeug"]]),
        ("car,Fahrzeug,EN,DE\n", [[], ["Fahrzeug"]]),
        ("car,véhicule\n", "add a header such as English,French"),
        ("source,target\ncar,véhicule\n", "add a header such as English,French"),
        ("English,Italian\ncar,veicolo\n", "no column for 'fr'"),
    ],
)
def test_each_language_gets_only_its_own_terms(table, expected, write, monkeypatch):
    monkeypatch.setattr(service, "open_seeder", GivenSeeder)  # the fake one is for French alone
    if isinstance(expected, list):
        assert glossaries(write("terms.csv", table)) == expected
    else:
        with pytest.raises(DocdecoderError, match=expected):
            glossaries(write("terms.csv", table))
