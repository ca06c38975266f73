import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from docdecoder.pipeline import batch
from docdecoder.pipeline.explain import explain
from tests.formats import word

T5 = ("--model", "google-t5/t5-small")


def test_output_report_and_explanation(cli, job):
    run = cli("translate", *job(), "-o", "out.fr", "--report", "report.json", "--explain")
    assert (run.code, run.out) == (0, "")
    assert Path("out.fr").read_text() == Path("mended.fr").read_text()
    assert "+ Elle est verte." in run.err
    assert '"It" stands for "table", which is feminine, line 1.' in run.err
    report = json.loads(Path("report.json").read_text())
    assert {"versions", "models", "weights", "seed"} <= set(report["signature"])
    assert report["seconds"]["search"] > 0
    assert [document["id"] for document in report["documents"]] == ["1", "2"]
    for document in report["documents"]:
        assert document["score"] > document["seed_score"]
        assert document["steps"] > 0
        assert len(document["changes"]) == 1


def test_genders_differ_between_documents(cli, write):
    source, draft = (
        write("in.en", "I am tired.\n\nI am tired.\n"),
        write("in.fr", "Je suis fatigué.\n\nJe suis fatigué.\n"),
    )
    table = write("genders.csv", "document,name,gender\n2,I,male\n")
    run = cli(
        "translate",
        source,
        "--to",
        "fr",
        "--draft",
        draft,
        "--gender",
        "I=female",
        "--genders",
        table,
    )
    assert run.out == "Je suis fatiguée.\n\nJe suis fatigué.\n"


def test_a_folder_goes_to_a_folder(cli, write, tmp_path):
    write("in/a.txt", "Good morning.\n")
    write("in/picture.png", "not text")
    (write("in/deep/b.md", "").with_suffix(".txt.gz")).write_bytes(gzip.compress(b"Thank you.\n"))
    assert cli("translate", "in", "--to", "de", *T5, "-o", "out").code == 0
    written = {str(path.relative_to("out")): path.read_text() for path in Path("out").rglob("*.*")}
    assert set(written) == {"a.txt", "deep/b.md", "deep/b.txt"}
    assert written["a.txt"].endswith("Morgen.\n")
    assert written["deep/b.md"] == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--weight", "gendre=1"], "unknown feature 'gendre'; did you mean 'gender'?"),
        (["--weight", "gender=nan"], "must be a finite number"),
        (["--weight", "gender"], "FEATURE=NUMBER"),
        (["--gender", "Kim=femal"], "did you mean 'female'?"),
        (["--gender", "Kim"], "NAME=female"),
        (["--to", "it"], "choose from de, es, fr"),
        (["--steps", "-1"], "--steps must be a whole number from 0 to"),
        (["--segmentation"], "need a phrase-based --system"),
        (["--lm", "missing.arpa"], "missing.arpa"),
        (["--model", "./missing"], "there is no model folder"),
        (
            ["--nbest", "short.nbest"],
            "short.nbest: the n-best list covers 1 segments but the input has 4",
        ),
        (["--genders", "genders.csv"], "has no document '9'"),
        (["--report", "report.txt"], "ends in .json or .html"),
        (["-o", "source.en"], "source.en: will not be written"),
        (["-o", "draft.fr"], "draft.fr: will not be written"),
        (["-o", "nowhere/out.fr"], "its folder does not exist"),
        (["-o", "/dev/full"], "no space left"),
    ],
)
def test_bad_use_gets_one_line_and_writes_nothing(arguments, message, cli, job, write, tmp_path):
    good = job()
    write("short.nbest", "0 ||| Une table. ||| -1\n")
    write("genders.csv", "9,I,female\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run = cli("translate", *good, "-o", "out.fr", *arguments)
    assert run.code != 0
    assert message in run.err
    assert run.err.count("\n") == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_text_that_is_not_english_gets_a_warning(cli, write):
    path = write(
        "in.txt",
        "Wir haben gestern einen sehr alten und schweren Tisch für unsere neue Küche gekauft.\n",
    )
    run = cli("translate", path, "--to", "fr", "--draft", path)
    assert run.code == 0
    assert "does not look like English" in run.err


def test_one_bad_document_does_not_cost_the_others(cli, job, monkeypatch):
    monkeypatch.setattr(
        batch, "explain", lambda one: 1 / 0 if one.task.document.id == "1" else explain(one)
    )
    run = cli("translate", *job())
    assert run.code == 1
    assert "document 1 is left untranslated: ZeroDivisionError" in run.err
    assert "(ZeroDivisionError at test_translate.py:" in run.err
    assert "Il est vert." in run.out
    assert "La boulangère" in run.out


def test_standard_input_and_a_closed_pipe(job):
    source, *rest = job()
    command = [
        sys.executable,
        "-m",
        "docdecoder",
        "translate",
        "-",
        "--format",
        "lines",
        *rest,
        "--profile",
        "plain",
    ]
    text = Path(source).read_bytes()
    assert (
        subprocess.run(command, input=text, capture_output=True, check=True).stdout
        == Path(rest[-1]).read_bytes()
    )
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        process.stdin.write(text)
        process.stdin.close()
        assert process.stderr.read() == b""


def test_an_input_behind_a_redirection_is_not_overwritten(job):
    source, *rest = job()
    text, command = Path(source).read_bytes(), [sys.executable, "-m", "docdecoder", "translate"]
    with Path(source).open("rb") as reading, Path(source).open("ab") as appending:
        for files, streams in (
            (["-", "-o", source], {"stdin": reading}),
            ([source], {"stdout": appending}),
        ):
            run = subprocess.run([*command, *files, *rest], stderr=subprocess.PIPE, **streams)
            assert run.returncode == 1 and b"will not be written" in run.stderr
    assert Path(source).read_bytes() == text


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_job_that_is_stopped_leaves_no_partial_file(stop, cli, job, tmp_path, monkeypatch):
    arguments = job()
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(batch, "explain", lambda _: signal.raise_signal(stop))
    monkeypatch.setattr(os, "_exit", exit)
    inherited = signal.signal(stop, signal.SIG_DFL)
    run = cli("translate", *arguments, "--profile", "plain", "-o", "out.fr", "--report", "r.json")
    signal.signal(stop, inherited)
    assert run.code == 128 + stop
    assert set(tmp_path.iterdir()) == before


def test_help_imports_nothing_heavy():
    code = "import sys, docdecoder.cli.main; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "numba", "torch", "spacy", "ctranslate2"} & set(modules.stdout.split())


def test_the_listings(cli):
    assert "agreement" in cli("features").out
    run = cli("models", "--fetch", "en_core_web_md")
    assert any(
        line.split()[:4] == ["en_core_web_md", "32", "MB", "yes"] for line in run.out.splitlines()
    )


def test_a_word_draft_is_mended_with_tracked_changes(cli, save, fake_judge):
    source = save(word.docx(word.run("I bought a table. It is green.")), "en.docx")
    draft = save(word.docx(word.run("J'ai acheté une table. Il est vert.")), "fr.docx")
    flags = "--to", "fr", "--draft", draft, "--track-changes", "-o", "out.docx"
    assert cli("translate", source, *flags).code == 0
    data = Path("out.docx").read_bytes()
    assert word.shown(data) == "J'ai acheté une table. Elle est verte."
    assert word.shown(data, "//w:delText") == "Ilvert"
    assert 'stands for "table"' in word.shown(data, name="word/comments.xml")


def test_a_folder_of_drafts_is_mended_and_checked_as_one(cli, write):
    for name in ("one", "deep/two"):
        write(f"en/{name}.en.txt", "I am tired.\n")
        write(f"fr/{name}.fr.txt", "Je suis fatigué.\n")
    arguments = "en", "--to", "fr", "--draft", "fr", "--genders", write("g.csv", "I,female\n")
    assert cli("translate", *arguments, "-o", "out").code == 0
    written = {str(path): path.read_text() for path in Path("out").rglob("*.*")}
    assert written == dict.fromkeys(
        ["out/one.fr.txt", "out/deep/two.fr.txt"], "Je suis fatiguée.\n"
    )
    findings = json.loads(cli("check", *arguments, "--json").out)["findings"]
    assert [one["file"] for one in findings] == ["fr/deep/two.fr.txt", "fr/one.fr.txt"]
    assert "will not be written" in cli("translate", *arguments, "-o", "fr").err
    write("en/three.txt", "Hello.\n")
    run = cli("translate", *arguments, "-o", "new")
    assert (run.code, run.err) == (1, "docdecoder: fr: has no draft of en/three.txt\n")
    assert not Path("new").exists()
