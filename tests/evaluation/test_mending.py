"""`eval mend` on documents that are small enough to count by eye."""

import json
from pathlib import Path

import pytest

ENGLISH = ["I bought a table.", "It is green.", "The baker is tired.", "She sleeps."]
RIGHT = ["J'ai acheté une table.", "Elle est verte.", "La boulangère est fatiguée.", "Elle dort."]
WRONG = ["J'ai acheté une table.", "Il est vert.", "Le boulanger est fatigué.", "Elle dort."]


@pytest.fixture
def corpus(write):
    for name, lines in {"set.en": ENGLISH, "set.fr": RIGHT, "wrong.fr": WRONG}.items():
        write(name, *lines)
    write("set.docids", "a", "a ", "b", "b", "")
    return "eval", "mend", "set.en", "--to", "fr"


def report(run):
    assert run.code == 0, run.err
    return json.loads(run.out)


def test_a_systems_edits_move_towards_the_reference(cli, corpus):
    found = report(cli(*corpus, "--ref", "set.fr", "--draft", "wrong.fr", "--json"))
    assert (found["harm_per_1000"], found["towards"], found["away"]) == (0, 2, 0)
    assert {name: row["towards"] for name, row in found["by_feature"].items()} == {
        "agreement": 1,
        "gender": 1,
    }


def test_any_change_of_the_reference_is_harm(cli, corpus):
    files = ("--changes", "changes.jsonl", "--plot", "plot.png")
    found = report(cli(*corpus, "--ref", "wrong.fr", "--draft", "wrong.fr", "--json", *files))
    assert (found["harm_per_1000"], found["towards"], found["away"]) == (500, 0, 2)
    assert found["by_feature"]["gender"]["harm_per_1000"] == 250
    rows = list(map(json.loads, Path("changes.jsonl").read_text(encoding="utf-8").splitlines()))
    harmed = [row for row in rows if (row["confidence"], row["given"]) == ("in force", "right")]
    assert [(row["document"], row["after"]) for row in harmed] == [("a", RIGHT[1]), ("b", RIGHT[2])]
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_planted_errors_are_repaired_unless_nothing_is_done(cli, write):
    numbers = range(2, 14)
    write("many.en", *(f"We opened a factory.\nIt employs {n} people.\n" for n in numbers))
    write(
        "many.fr",
        *(f"Nous avons ouvert une usine.\nElle emploie {n} personnes.\n" for n in numbers),
    )
    command = ("eval", "mend", "many.en", "--to", "fr", "--ref", "many.fr", "--json")
    command += ("--confidence", 0)  # so that none hangs on the calibration
    found, idle = report(cli(*command)), report(cli(*command, "--steps", 0))
    assert 0 < found["by_error"]["pronoun"]["errors"] == idle["sentences"]["wrong"] < len(numbers)
    assert (found["repaired"], idle["repaired"]) == (100, 0)


def test_a_contrastive_set(cli, write):
    example = {"src_context": ENGLISH[:1], "tgt_context": RIGHT[:1], "src": ENGLISH[1]}
    rows = [
        example | {"ref": RIGHT[1], "contrastive": [wrong]}
        for wrong in (WRONG[1], "Elle est bleue.")
    ]
    path = write("examples.jsonl", *map(json.dumps, rows))
    found = report(cli("eval", "mend", path, "--suite", "lopes", "--to", "fr", "--json"))
    assert (found["harm_per_1000"], found["repaired"]) == (0, 50)
    assert "repaired, %" in cli("eval", "mend", path, "--suite", "lopes", "--to", "fr").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give either --ref or --suite"),
        (("--ref", "set.fr", "--changes", "set.fr"), "set.fr: will not be written"),
        (("--ref", "set.fr", "--plot", "plot.txt"), "--plot takes a name that ends in"),
        (("--suite", "lopes", "--draft", "wrong.fr"), "goes with --ref"),
    ],
)
def test_bad_use(arguments, message, cli, corpus):
    run = cli(*corpus, *arguments)
    assert run.code != 0
    assert message in run.err


def test_document_ids_have_to_match_the_lines(cli, corpus, write):
    write("set.docids", "a")
    assert "set.docids: has 1 ids, but set.en has 4 lines" in cli(*corpus, "--ref", "set.fr").err
