"""Finding each segment's draft in a file that is laid out otherwise. Examples are model-written."""

import io
import json

import pytest

from docdecoder.core.errors import InputError
from tests.formats.test_subtitles import srt
from tests.formats.test_xliff import version_1
from tests.formats.translators import drafted, drafted_segments, keep, replacing, segments, write


def records(*rows):
    return "".join(
        json.dumps(dict(zip(("text", "doc_id", "id"), row, strict=False))) + "\n" for row in rows
    )


def segs(*rows):
    return "<doc>\n" + "".join(f'<seg id="{name}">{text}</seg>\n' for name, text in rows) + "</doc>"


def units(*rows):
    unit = '\n<trans-unit id="{0}"><source>{0}</source><target>{1}</target></trans-unit>'
    return version_1("".join(unit.format(*row) for row in rows))


def cue(number, start, end, text):
    return f"{number}\n00:00:{start:02},000 --> 00:00:{end:02},000\n{text}\n\n"


@pytest.mark.parametrize(
    ("format", "source", "draft", "expected"),
    [
        ("text", "May 3\n\nOn May 3.", "3. Mai\n\nAm\n3. Mai.", ["3. Mai", "Am 3. Mai."]),
        ("text", "1. On May 9\n2. No", "1. Am\n9. Mai\n2. Nein", ["Am 9. Mai", "Nein"]),
        ("text", "A. B.\n\nC.\nD.", "A.\nB.\n\nC\nd", ["A. B.", "C", "d"]),
        ("text", "“Yes.”", "– Oui.", ["– Oui."]),
        ("html", "<p>the big<br>red car</p>x", "<p>das rote<br>Auto</p>y", ["das rote Auto", "y"]),
        ("html", "<p>Hi<br>Bob Lee</p>", "<p>Salut<br>mon Bob</p>", ["Salut", "mon Bob"]),
        ("html", "<p><a>A</a> or <a>B</a></p>", "<p><a>B</a> / <a>A</a></p>", ["B / A"]),
        ("markdown", "|1st|7|a|\n|-|-|-|", "|1.|7|b|\n|-|-|-|", ["1.", "b"]),
        ("markdown", "One two.\n\nEnd", "Eins  \nZwei.\n\nEnde", ["Eins Zwei.", "Ende"]),
        ("srt", srt("DOCTOR: Sit."), srt("MÉDECIN\u00a0: Assis."), ["Assis."]),
        ("srt", srt("DOCTOR: Sit."), srt("Médecin de garde : assis."), ["assis."]),
        ("srt", srt("Hint: it is."), srt("Indice : Oui."), ["Indice : Oui."]),
        ("srt", srt("- Yes.\n- No."), srt("Oui.\nNon."), ["Oui.", "Non."]),
        ("srt", srt("- Yes.\n- No."), srt("- Oui. - Non."), ["Oui.", "Non."]),
        ("srt", srt("Yes. No.", "Go."), srt("- Oui.\n- Non.", "Va."), ["Oui. Non.", "Va."]),
        (
            "srt",
            cue(1, 1, 5, "Yes, I do.") + cue(2, 6, 7, "Go."),
            cue(1, 1, 3, "Oui,") + cue(2, 3, 5, "si.") + cue(3, 6, 7, "Va.") + cue(4, 8, 9, "Fin"),
            ["Oui, si.", "Va."],
        ),
        ("jsonl", records(("a", 1), ("b", 2)), records(("B", 2), ("A", 1)), ["A", "B"]),
        ("jsonl", records(("a", 1, 1), ("b", 1, 2)), records(("B", 1, 2), ("A", 1, 1)), ["A", "B"]),
        ("jsonl", records(("a", 1), ("b", 2)), records(("A",), ("B",)), ["A", "B"]),
        ("jsonl", records(("a", 1), ("b", 1)), records((["A", "B"], 1)), ["A", "B"]),
        ("jsonl", records(("a", 1), ("b", 2)), records(("A\nA", 1), ("B", 2)), ["A A", "B"]),
        ("sgml", segs((1, "a"), (2, "b")), segs((2, "B"), (1, "A")), ["A", "B"]),
        ("sgml", segs((1, "a"), (2, "b")), segs((0, "A"), (1, "B")), ["A", "B"]),
        (
            "xliff",
            units(("a", ""), ("b", "")),
            units(("b", "B"), ("c", "C"), ("a", "A")),
            ["A", "B"],
        ),
    ],
)
def test_drafts_are_found_and_come_back_identical(format, source, draft, expected):
    assert [segment.draft for segment in drafted_segments(source, draft, format)] == expected
    assert write(drafted(source, draft, format), keep, "fr") == draft


@pytest.mark.parametrize(
    ("format", "source", "draft", "message"),
    [
        (
            "text",
            "A.\n\n- b\n- c",
            "A.\n\nb c",
            ":3: this paragraph has 1 part, but the source's has 2",
        ),
        ("html", "<p>a<p>b", "<p>a", ": has 1 paragraph, but the source has 2"),
        ("markdown", "a", "", ": has 0 paragraphs, but the source has 1"),
        ("srt", srt("- A.\n- B."), srt("A b."), ":2: cue 1 has 1 speaker's turn, but"),
        ("srt", srt("A.", "B."), srt("A."), "1 cue, but the source has 2, and none for its cue 2"),
        ("jsonl", records(("a", 1), ("b", 2)), records(("A", 1)), r"source's line 2 \(id '2'\)"),
        ("jsonl", records(("a",)), records(("A",), ("B",)), ":2: has more text here"),
        (
            "sgml",
            segs(("a", "a"), ("b", "b")),
            segs(("b", "B"), ("c", "C")),
            ":2: .* no segment 'a'",
        ),
        ("xliff", units(("a", ""), ("b", "")), units(("b", "B"), ("c", "C")), ": has no unit 'a'"),
        ("xliff", units((1, ""), (2, "")), units((1, "A"), (3, "C")), ": has no unit '2'"),
    ],
)
def test_a_true_mismatch_is_refused(format, source, draft, message):
    with pytest.raises(InputError, match=message):
        drafted_segments(source, draft, format)


def test_records_in_another_order_are_edited_where_they_stand():
    source = records(("a", 1), ("b", 2), ("c", 3))
    draft = records(("il C", 3), ("il A", 1), ("il B", 2))
    output = write(drafted(source, draft, "jsonl"), replacing("il", "elle"))
    assert output == draft.replace("il", "elle")


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        ("text", "\nit is\nlate", [(0, "line 2"), (6, "line 3")]),
        ("lines", "\n\na", [(0, "line 3")]),
        ("jsonl", '\n{"text": "a"}', [(0, "line 2")]),
        ("markdown", "---\na: b\n---\n> *it* is\n> late", [(0, "line 4"), (6, "line 5")]),
        ("html", "<p>\n&eacute;t <b\n>is</b> late", [(0, "line 2"), (3, "line 3")]),
        ("srt", cue(7, 1, 2, "it is") + cue(9, 2, 3, "late"), [(0, "cue 7"), (6, "cue 9")]),
        (
            "vtt",
            "WEBVTT\n\nintro\n00:01.000 --> 00:02.000\nit is\n\n00:02.000 --> 00:03.000\nlate",
            [(0, "cue intro"), (6, "cue 2")],
        ),
        ("xliff", units(("intro", "x")), [(0, "unit intro")]),
        ("sgml", segs((1, "a")), [(0, "line 2")]),
    ],
)
def test_segments_know_where_they_are(format, text, expected):
    for [segment] in (segments(text, format), drafted_segments(text, text, format)):
        assert [location[:2] for location in segment.locations] == expected


@pytest.mark.parametrize(
    ("format", "text", "lines", "context"),
    [
        ("srt", "1\n00:01:02,500 --> 00:01:03,000\nit is\nlate\n", [3, 4], "0:01:02"),
        ("po", '#. A note\nmsgid "a"\nmsgstr ""\n"il est "\n"tard"\n', [4, 5], "A note"),
        ("po", '#. A note\nmsgctxt "menu"\nmsgid "a"\nmsgstr "b"\n', [4], "menu"),
        ("xliff", '<xliff><file><trans-unit id="1" resname="x">\n<source>a</source>\n<target>b\n c</target></trans-unit></file></xliff>', [3, 4], "x"),
    ],
)  # fmt: skip
def test_locations_have_their_line_and_context(format, text, lines, context):
    [segment] = segments(text, format)
    assert [one[2:] for one in segment.locations] == [(line, context) for line in lines]


def test_locations_are_the_drafts_if_there_is_one():
    [segment] = drafted_segments("It is late.", "\n\nEs ist\nspät.", "text")
    assert [segment.locate(offset) for offset in (0, 7)] == ["line 3", "line 4"]


@pytest.mark.parametrize("format", ["lines", "jsonl"])
def test_a_draft_is_written_as_its_documents_are_finished(format):
    text = "".join("il\n\n" if format == "lines" else records(("il", n)) for n in range(50))
    source, out = drafted(text, text, format), io.BytesIO()

    def translations():
        for done, document in enumerate(source.documents()):
            assert out.getvalue().count(b"elle") >= done - 1
            yield [replacing("il", "elle")(segment) for segment in document.segments]

    source.write(translations(), out, None)
    assert out.getvalue().decode() == text.replace("il", "elle")


def test_a_document_without_translations_keeps_its_draft():
    out = io.BytesIO()
    drafted("a\nb\n", "A\n\n", "lines").write([()], out, None)
    assert out.getvalue() == b"A\n\n"
