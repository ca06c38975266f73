"""DeepL's own client, and requests shaped like those of the tools that speak its API."""

import io
import json

import deepl
import pytest
from deepl.api_data import MultilingualGlossaryDictionaryEntries as Dictionary

from docdecoder import Translator
from docdecoder.server import limits
from tests.formats.word import docx, run, shown

TABLE = ["I bought a table.", "It is green."]
FRENCH = {"source_lang": "en", "target_lang": "fr", "entries": "till\tcaisse"}


@pytest.fixture
def client(url):
    return deepl.DeepLClient("any", server_url=url)


def entries(client, glossary, language):
    (found,) = client.get_multilingual_glossary_entries(glossary, "EN", language).dictionaries
    return deepl.convert_tsv_to_dict(found.entries)


def received(client, glossary):
    text = "We received the machine."
    return client.translate_text(text, source_lang="EN", target_lang="FR", glossary=glossary).text


def test_a_list_is_one_document(client):
    results = client.translate_text(TABLE, target_lang="FR")
    assert [one.text for one in results] == ["J'ai acheté une table.", "Elle est verte."]
    assert [one.billed_characters for one in results] == list(map(len, TABLE))
    assert client.get_usage().character.count >= len("".join(TABLE))


def test_context_and_formality(client):
    assert (
        client.translate_text(TABLE[1], target_lang="fr", context=TABLE[0]).text
        == "Elle est verte."
    )
    for formality, pronoun in (("less", "tu"), ("prefer_more", "vous")):
        text = client.translate_text(
            "Do you have a dog?", target_lang="FR", formality=formality
        ).text
        assert pronoun in text.lower()


def test_languages(client):
    assert [one.code for one in client.get_source_languages()] == ["EN"]
    assert [(one.code, one.supports_formality) for one in client.get_target_languages()] == [
        ("FR", True),
        ("DE", True),
    ]
    assert client.get_glossary_languages()[0].target_lang == "fr"


def test_glossaries_are_used_and_survive_a_restart(serve, tmp_path):
    with serve() as url:
        client = deepl.Translator("any", server_url=url)
        made = client.create_glossary("../mine", "EN", "FR", {"machine": "appareil"})
        other = client.create_glossary_from_csv("b", "EN", "DE", '"a, b",c\nd,e,en,fr\n')
        assert client.get_glossary_entries(other) == {"a, b": "c"}
        client.delete_glossary(other)
    (path,) = (tmp_path / "glossaries").iterdir()
    assert json.loads(path.read_text())["version"] == 2
    with serve() as url:
        client = deepl.Translator("any", server_url=url)
        assert [(one.name, one.entry_count) for one in client.list_glossaries()] == [("../mine", 1)]
        assert "l'appareil" in received(client, made)
        with pytest.raises(deepl.GlossaryNotFoundException):
            client.get_glossary(other.glossary_id)


def test_a_stored_glossary_of_version_1_is_served_by_both_versions_of_the_api(serve, write):
    stored = """{"version": 1, "glossary_id": "a", "name": "Shop", "source_lang": "en", "target_lang": "fr",
        "creation_time": "2026-12-29T10:00:00.000000Z", "entries": {"machine": "appareil"}}"""
    path = write("glossaries/a.json", stored)
    with serve() as url:
        client = deepl.DeepLClient("any", server_url=url)
        assert client.get_glossary_entries(client.get_glossary("a")) == {"machine": "appareil"}
        (found,) = client.list_multilingual_glossaries()
        assert (found.name, found.creation_time.day) == ("Shop", 29)
        assert entries(client, found, "FR") == {"machine": "appareil"}
        assert "l'appareil" in received(client, found) and path.read_text() == stored
        client.update_multilingual_glossary_dictionary(found, Dictionary("en", "de", {"a": "b"}))
    with serve() as url:
        client = deepl.DeepLClient("any", server_url=url)
        assert client.get_glossary_entries("a") == {"machine": "appareil"}
        assert entries(client, "a", "DE") == {"a": "b"}


def test_a_glossary_of_several_languages_is_edited(client):
    made = client.create_multilingual_glossary(
        "Shop",
        [Dictionary("EN", "FR", {"till": "caisse"}), Dictionary("EN", "DE", {"till": "Kasse"})],
    )
    assert [(one.target_lang, one.entry_count) for one in made.dictionaries] == [
        ("FR", 1),
        ("DE", 1),
    ]
    client.update_multilingual_glossary_dictionary(
        made, Dictionary("en", "fr", {"machine": "appareil"})
    )
    assert entries(client, made, "fr") == {"till": "caisse", "machine": "appareil"}
    assert "l'appareil" in received(client, made)
    client.replace_multilingual_glossary_dictionary(
        made, Dictionary("en", "fr", {"machine": "engin"})
    )
    assert entries(client, made, "fr") == {"machine": "engin"} and "l'engin" in received(
        client, made
    )
    assert client.update_multilingual_glossary_name(made, "Works").name == "Works"
    client.delete_multilingual_glossary_dictionary(made, source_lang="en", target_lang="fr")
    with pytest.raises(deepl.DeepLException, match="no entries for 'fr'"):
        received(client, made)
    assert client.get_glossary_entries(made.glossary_id) == {"till": "Kasse"}
    client.delete_multilingual_glossary_dictionary(made, source_lang="en", target_lang="de")
    assert client.list_glossaries() == [] and len(client.list_multilingual_glossaries()) == 1
    client.delete_multilingual_glossary(made)
    with pytest.raises(deepl.GlossaryNotFoundException):
        client.get_multilingual_glossary(made.glossary_id)


def test_dictionaries_come_in_a_form_as_the_node_client_sends_them(http):
    form = {f"dictionaries[0].{name}": value for name, value in FRENCH.items()}
    made = http.post("/v3/glossaries", data=form | {"name": "a"}).json()
    assert made["dictionaries"] == [{"source_lang": "en", "target_lang": "fr", "entry_count": 1}]


@pytest.mark.parametrize(
    ("dictionaries", "message"),
    [
        (["a\tb"], "list of objects"),
        ([FRENCH, FRENCH], "twice"),
        ([FRENCH | {"source_lang": "de"}], "only English"),
        ([FRENCH | {"entries": "a\tb\nc"}], "line 2"),
        ([FRENCH | {"entries": "a\tb\nc\td"}], "at most 2"),
        ([FRENCH | {"entries": "a\t\ud83d"}], "surrogate"),
    ],
)
def test_a_refused_edit_leaves_a_glossary_as_it_was(http, dictionaries, message, monkeypatch):
    monkeypatch.setattr(limits, "GLOSSARY_ENTRIES", 2)
    made = http.post("/v3/glossaries", json={"name": "a", "dictionaries": [FRENCH]}).json()
    path, body = (
        f"/v3/glossaries/{made['glossary_id']}",
        {"name": "b", "dictionaries": dictionaries},
    )
    reply = http.patch(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert (reply.status_code, message in reply.json()["message"]) == (400, True)
    assert http.get(path).json() == made


def test_the_languages_of_each_resource(http):
    def listed(resource):
        found = http.get("/v3/languages", params={"resource": resource}).json()
        return [
            (one["lang"], one["usable_as_target"], "formality" in one["features"]) for one in found
        ]

    assert listed("translate_text") == [
        ("en", False, False),
        ("fr", True, True),
        ("de", True, True),
    ]
    assert [code for code, *_ in listed("glossary")] == ["en", "fr", "de"]
    assert listed("write") == [] and http.get("/v3/languages").status_code == 400


def test_documents(client):
    out = io.BytesIO()
    source = docx(*map(run, TABLE))
    handle = client.translate_document_upload(source, target_lang="FR", filename="../a.docx")
    while not (status := client.translate_document_get_status(handle)).done:
        assert status.ok, status.error_message
    client.translate_document_download(handle, out)
    assert shown(out.getvalue()).endswith("Elle est verte.")
    with pytest.raises(deepl.DeepLException, match="no longer has"):
        client.translate_document_get_status(handle)
    handle = client.translate_document_upload(b"prose", target_lang="FR", filename="a.srt")
    while (status := client.translate_document_get_status(handle)).ok:
        pass
    assert status.error_message.startswith("a.srt:1: not SubRip")


def test_subtitle_edit(http):
    form = {"text": "\n".join(TABLE) + "\n\n♪", "source_lang": "en", "target_lang": "fr"}
    reply = http.post("/v2/translate", data=form | {"formality": "default"}).json()
    assert reply["translations"][0]["text"] == "J'ai acheté une table.\nElle est verte.\n\n♪"


def test_weblate(http):
    assert http.get("/v2/languages?type=target").json()[0]["supports_formality"]
    texts = ['Hello <x id="6"></x>, the <b>red</b> car &amp; the bus.', "<p>Yes</p><x>No</x>", ""]
    body = {"text": texts, "target_lang": "FR", "tag_handling": "xml", "ignore_tags": ["x"]}
    first, second, third = (
        one["text"] for one in http.post("/v2/translate", json=body).json()["translations"]
    )
    assert ' <x id="6"></x>,' in first and "<b>rouge</b>" in first and "&amp;amp;" not in first
    assert (second, third) == ("<p>Oui</p><x>No</x>", "")


def test_stand_ins_around_a_word_move_with_it(client):
    text = 'The <x id="4"></x>red<x id="10"></x> car.'
    result = client.translate_text(text, target_lang="FR", tag_handling="xml", ignore_tags="x")
    assert result.text == 'La voiture <x id="4"></x>rouge<x id="10"></x>.'


def test_libreoffice(serve):
    import httpx

    form = {"auth_key": "k", "target_lang": "DE", "text": "<p>The <b>red</b> car is fast.</p>"}
    with serve(key="k") as url:
        reply = httpx.post(f"{url}/v2/translate?tag_handling=html", data=form)
    assert reply.json()["translations"][0]["text"].startswith("<p>Das <b>rote</b> Auto")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("<span>Nous avons acheté une <b>belle</b> maison près de la mer.</span>", "FR"),
        ("<span>Wir haben ein sch&ouml;nes Haus am Meer gekauft.</span>", "DE"),
        ("<span>Мы купили очень красивый дом у самого моря.</span>", "UND"),
    ],
)
def test_a_text_that_is_not_english_comes_back_as_it_is(client, text, language):
    results = client.translate_text([text, "Yes."], target_lang="FR", tag_handling="html")
    found = [(one.text, one.detected_source_lang) for one in results]
    assert found == [(text, language), ("Oui.", "EN")]
    assert client.translate_text(text, target_lang="FR", tag_handling="html").text == text


@pytest.mark.parametrize(
    ("changed", "status", "message"),
    [
        ({"target_lang": "ES"}, 400, "translates into fr, de"),
        ({"source_lang": "DE"}, 400, "only English"),
        ({"text": ["a"] * 51}, 400, "at most 50"),
        ({"text": [{}]}, 400, "must be text"),
        ({"text": ["a" * 140_000]}, 413, "over 131,072 bytes"),
        ({"text": ["<b>"], "tag_handling": "xml"}, 400, "malformed XML"),
        ({"text": ["\ud83d"]}, 400, "surrogate"),
        ({"formality": "some"}, 400, "must be one of"),
        ({"glossary_id": "../x"}, 404, "no glossary"),
    ],
)
def test_refusals(http, changed, status, message):
    body = json.dumps({"text": ["Yes."], "target_lang": "FR"} | changed)
    reply = http.post("/v2/translate", content=body, headers={"Content-Type": "application/json"})
    assert (reply.status_code, message in reply.json()["message"]) == (status, True)


@pytest.mark.parametrize("room", [2, 1], ids=["room for a glossary", "a free key's is taken"])
def test_our_deepl_engine_against_our_server(url, client, room, monkeypatch):
    monkeypatch.setattr(limits, "GLOSSARIES", room)
    client.create_glossary("the user's own", "EN", "FR", {"machine": "engin"})
    translator = Translator(
        "fr", engine="deepl", engine_url=f"{url}/v2", glossary={"machine": "appareil"}, cache=False
    )
    text = "We received the machine. Do you have a dog?\n\nI am tired."
    translation = translator.translate(text, genders={"I": "female"}, formality="informal")
    assert all(part in translation.text.lower() for part in ("l'appareil", "tu", "fatiguée"))
    assert [one.name for one in client.list_glossaries()] == ["the user's own"]
