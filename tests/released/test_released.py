"""What was written for, or stored by, a release: ccb912a, and 117be32 for `decisions/`."""

import json
from pathlib import Path

import pytest

from docdecoder import Translator
from tests.released.interface import interface

HERE = Path(__file__).parent
INPUT = HERE.parents[1] / "examples" / "corpus" / "input.en"


def stored(name):
    return json.loads((HERE / name).read_text())


def test_names_flags_and_parameters_stay():
    old, new = stored("interface.json"), interface()
    assert set(old["names"]) <= set(new["names"])
    for kind in ("flags", "parameters"):
        for name, own in old[kind].items():
            assert set(own) <= set(new[kind][name]), name
    for name, own in old["parameters"].items():
        positional = [one for one in own if "POSITIONAL" in one]
        assert new["parameters"][name][: len(positional)] == positional, name


def test_a_system_and_its_profile_give_what_they_gave(cli):
    flags = "--system", HERE / "system", "--profile", HERE / "tuned.toml", "--report", "report.json"
    assert cli("translate", INPUT, *flags).out == (HERE / "tuned.fr").read_text(encoding="utf-8")
    old, new = stored("report.json"), json.loads(Path("report.json").read_text())
    assert new["signature"]["weights"] == pytest.approx(old["signature"]["weights"])
    assert set(old) <= set(new)
    for before, after in zip(old["documents"], new["documents"], strict=True):
        assert set(before) <= set(after)
        assert after["score"] == pytest.approx(before["score"])


def test_a_plugin_still_reranks(install, fake_seeder):
    install(HERE, "formal", "docdecoder_formal:FORMAL")
    translator = Translator("fr", profile="plain", weights={"formal": 3})
    assert translator.translate("You are late.").text == "Vous êtes en retard."


@pytest.mark.parametrize("decision", ["reject", "accept"])
def test_decisions_of_117be32_keep_their_effect(decision, cli, write):
    folder = HERE / "decisions"
    given = write(
        "decisions.json",
        (folder / "rejected.json").read_text().replace('"reject"', f'"{decision}"'),
    )
    files = (
        folder / "note.txt",
        "--to",
        "fr",
        "--draft",
        folder / "note.fr.txt",
        "--decisions",
        given,
    )
    run = cli("translate", *files, "--confidence", 0 if decision == "reject" else 1)
    assert "no finding" not in run.err
    for mended in ("Elle emploie", "L’ingénieure"):
        assert (mended in run.out) == (decision == "accept")
