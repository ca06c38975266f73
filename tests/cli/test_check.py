"""Findings and decisions. --confidence 1 makes every edit a suggestion, and 0 a change."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import docdecoder
from docdecoder.pipeline import batch
from docdecoder.pipeline.explain import explain
from docdecoder.seeds.nmt import seeder

SUGGEST, MAKE = ("--confidence", 1), ("--confidence", 0)
XLIFF = """<xliff version="1.2"><file original="f" source-language="en" target-language="fr"><body>
<trans-unit id="a"><source>I bought a table.</source><target>J'ai acheté une table.</target></trans-unit>
<trans-unit id="b"><source>It is green.</source><target>Il est vert.</target></trans-unit>
<trans-unit id="c"><source>She is a baker.</source></trans-unit>
</body></file></xliff>"""


def decide(listing, *decisions):
    listing = json.loads(listing)
    for entry, decision in zip(listing["findings"], decisions, strict=True):
        entry["decision"] = decision
    Path("decisions.json").write_text(json.dumps(listing))
    return "--decisions", "decisions.json"


@pytest.mark.parametrize(("confidence", "kind"), [(MAKE, "change"), (SUGGEST, "suggestion")])
def test_a_line_for_each_finding_and_no_file_is_touched(confidence, kind, cli, job, tmp_path):
    arguments = job()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    run = cli("check", *arguments, *confidence)
    first, second = run.out.splitlines()
    assert run.code == 3
    assert first.startswith(f"{arguments[-1]}: ")
    for part in (f": {kind}: ", "verte", "%)", 'stands for "table"'):
        assert part in first
    assert "boulangère" in second
    assert run.err.endswith(f"2 {kind}s\n")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_group_has_one_reason_in_text_and_a_finding_for_each_place_in_json(cli, write):
    source = write("in.en", "I am tired.\nWe paid 85 euros.\nI am happy.\n")
    draft = write("in.fr", "Je suis fatigué.\nNous avons payé.\nJe suis heureux.\n")
    arguments = ("check", source, "--to", "fr", "--draft", draft, "--gender", "I=female")
    tired, number, happy = json.loads(cli(*arguments, "--json").out)["findings"]
    assert tired["group"] == happy["group"] != number["group"]
    first, second, third = cli(*arguments).out.splitlines()
    assert tired["reason"] in first and "85" in third
    assert second.startswith(f"  {draft}: line 3: ") and happy["id"] in second
    assert happy["reason"] not in second


def test_a_matter_of_taste_is_listed_with_status_0(cli, job, monkeypatch):
    def advisory(document):
        result = explain(document)
        return replace(result, findings=[replace(one, advisory=True) for one in result.findings])

    monkeypatch.setattr(batch, "explain", advisory)
    run = cli("check", *job())
    assert (run.code, len(run.out.splitlines())) == (0, 2)


def test_a_right_translation_has_no_findings(cli, job):
    run = cli("check", *job(), "--draft", "mended.fr")
    assert (run.code, run.out) == (0, "")


def test_xliff_needs_no_draft_and_no_model(cli, write, monkeypatch):
    monkeypatch.setattr(seeder, "Engine", None)
    run = cli("check", write("in.xlf", XLIFF), "--to", "fr", "--explain")
    assert run.code == 3
    assert run.out.splitlines()[1:] == [
        "    It is green.",
        "  - Il est vert.",
        "  + Elle est verte.",
    ]
    assert "no translation to check in 1 of 3 segments" in run.err


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 1, "source.en: holds no translation to check"),
        (["--system", "moses.ini"], 2, "takes no --system"),
        (["--decisions", "none.json"], 1, "none.json: no such file"),
        (["--decisions", "d.json", "--report", "d.json"], 1, "d.json: will not be written"),
    ],
)
def test_bad_use_gets_one_line(arguments, code, message, cli, job, write):
    write("d.json", '{"version": 1, "findings": []}')
    run = cli("check", *job()[:3], *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (code, "", 1)
    assert message in run.err


def test_a_draft_in_another_language_gets_a_warning(cli, write):
    source = write("in.txt", "Yesterday we bought a very old and heavy table for our kitchen.")
    draft = write(
        "de.txt", "Wir haben gestern einen sehr alten und schweren Tisch für uns gekauft."
    )
    assert "translation into 'fr'" in cli("check", source, "--to", "fr", "--draft", draft).err


def test_decisions_steer_translate_and_survive_edits_elsewhere(cli, job):
    arguments = job()
    decisions = decide(cli("check", *arguments, *SUGGEST, "--json").out, "accept", "reject")
    for name, line in (("source.en", "Good morning.\n"), ("draft.fr", "Bonjour.\n")):
        Path(name).write_text(line + Path(name).read_text())
    for confidence in (SUGGEST, MAKE):
        run = cli("translate", *arguments, *confidence, *decisions)
        assert "Elle est verte." in run.out
        assert "Le boulanger est fatigué." in run.out
        assert run.err == ""
    assert "will not be written" in cli("translate", *arguments, *decisions, "-o", decisions[1]).err


def test_rejected_findings_do_not_count_and_no_decision_is_lost(cli, job):
    arguments = job()
    decisions = decide(cli("check", *arguments, "--json").out, "reject", "reject")
    assert cli("check", *arguments, *decisions)[:2] == (0, "")
    for draft, status in (("mended.fr", "gone"), ("draft.fr", "rejected")):
        run = cli("check", *arguments, "--draft", draft, *decisions, "--json")
        entries = json.loads(run.out)["findings"]
        assert [(one["decision"], one["status"]) for one in entries] == [("reject", status)] * 2
        assert run.err.count("2 decisions match no finding") == (status == "gone")
        Path(decisions[1]).write_text(run.out)


def test_translate_shows_a_few_suggestions_and_all_on_request(cli, job):
    arguments = ("translate", *job(4), *SUGGEST)
    run = cli(*arguments, "--report", "report.json")
    assert (run.code, run.out) == (0, Path("draft.fr").read_text())
    assert run.err.count(": suggestion: ") == 5
    assert "8 suggestions in all" in run.err
    assert cli(*arguments, "--explain").err.count(": suggestion: ") == 8
    documents = json.loads(Path("report.json").read_text())["documents"]
    assert [one["status"] for own in documents for one in own["findings"]] == ["suggested"] * 8


def test_an_omission_is_reported_and_nothing_is_appended(cli, write):
    source = write(
        "in.txt", "Hello. We open at gate 14. Do come. See www.example.org for 25 more.\n"
    )
    draft = write("fr.txt", "Bonjour. Nous ouvrons. Venez porte 14. Il y en a 25 autres.\n")
    arguments = (source, "--to", "fr", "--draft", draft)
    run = cli("translate", *arguments)
    assert run.out == draft.read_text()
    assert run.err.count("omission:") == 1
    listing = cli("check", *arguments, "--json").out
    (entry,) = json.loads(listing)["findings"]
    assert (entry["words"], entry["sentence"], entry["proposal"]) == ("www.example.org", 4, None)
    assert cli("check", *arguments, *decide(listing, "accept")).code == 3
    assert cli("check", *arguments, *decide(listing, "reject")).code == 0
    assert cli("check", *arguments, "--profile", "plain").code == 0


@pytest.mark.parametrize("command", ["check", "translate"])
def test_the_terminal_is_given_only_text(command, cli, write):
    source, draft = write("in.en", "Take 25 [red]pills.\n"), write("\x1b[2J.fr", "[red]Prenez.\n")
    run = cli(command, source, "--to", "fr", "--draft", draft, "--explain")
    shown = run.out if command == "check" else run.err
    assert "\x1b" not in shown
    assert "\\x1b[2J.fr" in shown
    assert "- [red]Prenez." in shown


def test_findings_from_python():
    translator = docdecoder.Translator("fr", confidence=1, judge="none")
    text, draft = "I bought a table. It is green.", "J'ai acheté une table. Il est vert."
    (finding,) = translator.check(text, draft=draft)
    assert isinstance(finding, docdecoder.Finding)
    translation = translator.translate(text, draft=draft)
    assert (translation.text, translation.suggestions) == (draft, (finding,))
    accepted = translator.translate(text, draft=draft, decisions={finding.id: "accept", "x": False})
    assert accepted.text.endswith("Elle est verte.")
    assert [one.status for one in accepted.findings] == ["made"]
    assert accepted.warnings == ("1 decision matches no finding: x",)
    assert translator.check(text, draft=draft, decisions={finding.id: "reject"}) == ()
    with pytest.raises(docdecoder.DocdecoderError, match="no translation"):
        translator.check(text)
    assert docdecoder.Translation("text", (), ()).findings == ()


@pytest.mark.parametrize("command", ["check", "translate"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"fr"', '"de-AT"', "its target language is 'de-AT', not 'fr'"),
        ('"en"', '"de"', "its source language is 'de', not English"),
    ],
)
def test_a_file_in_other_languages_is_refused(command, old, new, message, cli, write, fake_seeder):
    write("in.xlf", XLIFF.replace(old, new).replace("She is a baker.", "Go."))
    run = cli(command, "in.xlf", "--to", "fr")
    assert (run.code, run.err) == (1, f"docdecoder: in.xlf:1: {message}\n")
