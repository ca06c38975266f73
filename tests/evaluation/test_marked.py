"""`eval marked` on documents that are small enough to count by eye."""

import json

import pytest

from docdecoder.core.document import Span
from docdecoder.evaluation.marked.sets import overlap, read_set


def segment(source, target, *marks):
    """A mark is its words, its kind and its raters."""
    rows = [
        {"start": (at := target.index(words)), "end": at + len(words), "kind": kind, "rater": rater}
        for words, kind, raters in marks
        for rater in raters
    ]
    return {"source": source, "target": target, "marks": rows}


def document(*segments, name="a"):
    return json.dumps({"id": name, "system": "s", "to": "fr", "segments": segments})


def baker(*marks):
    source = "The door is shut. The baker is tired. She sleeps."
    return segment(source, "La porte est fermée. Le boulanger est fatigué. Elle dort.", *marks)


def test_errors_are_found_only_where_a_findings_words_are(write, scores):
    marks = ("boulanger", "gender", "x"), ("fermée", "gender", "x"), ("dort", None, "x")
    path = write("bakers.jsonl", document(baker(*marks)), document(baker(), name="b"))
    found = scores("marked", path)["sets"]["bakers"]
    assert found["kinds"] == {"gender": {"marked": 2, "found": 1, "mended": 1}}
    assert [one["words"] for one in found["errors"] if not one["found"]] == ["fermée"]
    assert {(one["document"], one["on_mark"]) for one in found["findings"]} >= {
        ("a", True),
        ("b", False),
    }
    assert all(0.5 < one["probability"] <= 1 for one in found["findings"])


def test_a_suggestion_finds_an_error_but_does_not_mend_it(write, scores):
    path = write("bakers.jsonl", document(baker(("boulanger", "gender", "x"))))
    found = scores("marked", path, "--confidence", 1)["sets"]["bakers"]
    assert found["kinds"] == {"gender": {"marked": 1, "found": 1, "mended": 0}}
    assert found["changes"]["count"] == 0 < found["suggestions"]["on_mark"]


def test_where_several_rate_each_text_two_must_agree(write, printed):
    marks = ("Le boulanger", "gender", "x"), ("boulanger", "gender", "y"), ("Elle", "pronoun", "z")
    table = printed("marked", write("bakers.jsonl", document(baker(*marks))))
    assert "bakers, gender 1 1 (100%) 1 (100%)" in " ".join(table.split())
    assert "pronoun" not in table


def test_a_mark_outside_its_target_counts_but_is_never_found(write, scores):
    marks = [{"start": 2000, "end": 30, "kind": "gender"}]
    found = scores("marked", write("odd.jsonl", document({**baker(), "marks": marks})))
    assert found["sets"]["odd"]["kinds"] == {"gender": {"marked": 1, "found": 0, "mended": 0}}


def test_a_limit_draws_from_all_through_the_file(write):
    path = write("many.jsonl", *(document(baker(), name=str(number)) for number in range(9)))
    assert [one.document.id for one in read_set(path, 3).documents] == ["0", "3", "6"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [((0, 3), (2, 5), True), ((0, 3), (3, 5), False), ((0, 3), (3, 3), True)],
)
def test_neighbours_do_not_overlap_unless_one_is_a_gap(one, other, expected):
    assert overlap(Span(*one), Span(*other)) is overlap(Span(*other), Span(*one)) is expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not a marked document"),
        ("[1]", "not a marked document"),
        ('{"id": "a", "to": "fr"}', "'segments' is missing"),
        (document(baker()).replace('"fr"', '"xx"'), "target language"),
        (document({**baker(), "marks": [{"start": "x", "end": 5}]}), "not a marked document"),
    ],
)
def test_a_bad_line_is_named(cli, write, line, cause):
    run = cli("eval", "marked", write("bad.jsonl", document(baker()), line))
    assert run.code != 0
    assert "bad.jsonl:2" in run.err.replace(", line ", ":")
    assert cause in run.err
