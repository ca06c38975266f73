import io
import json
import sys
import tracemalloc

import pytest

from docdecoder.core.errors import InputError, UsageError
from docdecoder.formats.sources import attach_draft, open_source, source_from_text
from tests.formats.translators import identity, says, segments, shout, texts, translate, write

WRAPPED = """\
The ferry that leaves the northern harbour at six is often late.
It waits for the bread van, which has to cross the old bridge in
the dark.
"""


def drafts(source, draft_path, format):
    documents = attach_draft(source_from_text(source, format).documents(), draft_path, format)
    return [segment.draft for document in documents for segment in document.segments]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (WRAPPED, [" ".join(WRAPPED.split())]),
        ("One sentence here.\nAnother one here.\n", ["One sentence here.", "Another one here."]),
        ("Dear Anna,\nthank you for the parcel.", ["Dear Anna,", "thank you for the parcel."]),
        ("Title\n=====\nBody text.", ["Title", "Body text."]),
        ("Buy:\n- red\n  apples\n2. milk", ["Buy:", "red apples", "milk"]),
        ("> It was\n> late.\nYes.", ["It was late.", "Yes."]),
        ("We met Dr.\nOkafor.", ["We met Dr. Okafor."]),
        ("a\u2028b\tc\u00a0d", ["a b c\u00a0d"]),
        (" \n\n* * *\n", []),
    ],
)
def test_text_is_cut_into_paragraphs(text, expected):
    assert texts(text, "text") == expected


def test_wrapping_is_redone_at_the_same_width_and_indent():
    output = translate("  - one two three\r\n    four\r\n", "text", says("un deux trois ? quatre"))
    assert output == "  - un deux\r\n    trois ?\r\n    quatre\r\n"


def test_lines_stay_parallel():
    text = "\ufeff\n a b \r\nc\n\n \n***"
    documents = source_from_text(text, "lines").documents()
    assert [(d.id, len(d.segments)) for d in documents] == [("1", 2), ("2", 1)]
    assert translate(text, "lines", says("x\ny")) == "\ufeff\n x y \r\nx y\n\n \nx y"


@pytest.mark.parametrize(
    ("format", "document"),
    [("lines", "word " * 200 + "\n\n"), ("jsonl", None)],
    ids=["lines", "jsonl"],
)
def test_standard_input_streams_in_constant_memory(monkeypatch, tmp_path, format, document):
    data = ((document or json.dumps({"text": "word " * 200}) + "\n") * 6000).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    source = open_source("-", format)
    tracemalloc.start()
    with (tmp_path / "out").open("wb") as out:
        source.write((document.segments for document in source.documents()), out, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (tmp_path / "out").read_bytes() == data
    assert peak < len(data) / 2


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("A\nB\n\n\nC\n", ["A", "B", "C"]),
        ("A\nB\nC", ["A", "B", "C"]),
        ("A\n\n\n\nC\n\n", ["A", None, "C"]),
        ("\nB\n\n\n\n", [None, "B", None]),
    ],
)
def test_a_line_draft_may_have_empty_lines_or_no_separators(save, draft, expected):
    assert drafts("a\nb\n\n\nc\n", save(draft), "lines") == expected


@pytest.mark.parametrize(
    ("draft", "message"),
    [
        ("A\n\nC\n", "has 2 segments, but the source has 3"),
        ("A\nB\n\nC\nD\n", "has 4 segments, but the source has 3"),
        ("", "has 0 segments, but the source has 3"),
        ("A\n\nB\nC\n", "blank lines where the source has none"),
    ],
)
def test_a_line_draft_that_does_not_match_is_refused(save, draft, message):
    with pytest.raises(InputError, match=message):
        drafts("a\nb\n\nc\n", save(draft), "lines")


def test_a_text_draft_may_be_wrapped_otherwise(save):
    draft = save("Erster Satz.\nZweiter Satz.\n\nEnde.\n")
    assert drafts("First. Second.\n\nEnd.", draft, "text") == [
        "Erster Satz. Zweiter Satz.",
        "Ende.",
    ]
    with pytest.raises(InputError, match="has 3 paragraphs, but the source has 1"):
        drafts("First.", draft, "text")


def test_json_lines_change_only_in_their_text():
    text = (
        '{"n": 1.50, "meta": {"text": "keep"}, "doc_id": 7,  "text" : "a\\n\\n b", '
        '"speaker": "Io"}\n'
        '\n{"doc_id": 7, "segments": ["c", ""]}\r\n{"doc_id": "x", "text": "d"}'
    )
    documents = source_from_text(text, "jsonl").documents()
    assert [(d.id, len(d.segments)) for d in documents] == [("7", 3), ("x", 1)]
    assert segments(text, "jsonl")[0].speaker == "Io"
    assert translate(text, "jsonl", says('"é"')) == (
        text.replace('"a\\n\\n b"', r'"\"é\"\n\n \"é\""')
        .replace('"c"', r'"\"é\""')
        .replace('"d"', r'"\"é\""')
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "cut', "not JSON"),
        ('["a"]', "expected an object"),
        ('{"body": "a"}', "no text"),
        ('{"text": 3}', "must be a string"),
        ('{"text": "\\ud800"}', "surrogate"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_bad_json_lines_are_refused(line, message):
    with pytest.raises(InputError, match=f":2: .*{message}"):
        texts('{"text": "a"}\n' + line, "jsonl")


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.SRT", "", "srt"),
        ("README", "", "text"),
        ("a.en.gz", "", "lines"),
        ("a.xml", "<!-- <b> --><xliff/>", "xliff"),
        ("a.xml", "<?xml version='1.0'?><dataset/>", "wmt"),
    ],
)
def test_the_extension_or_root_element_names_the_format(save, name, content, format):
    assert open_source(save(content, name)).format == format


def test_unknown_formats_are_refused(save):
    with pytest.raises(UsageError, match="did you mean 'lines'"):
        open_source(save(""), "line")
    with pytest.raises(InputError, match="root element is <svg>"):
        open_source(save("<svg/>", "a.xml"))
    with pytest.raises(InputError, match=r"\.tmx files are not supported"):
        open_source(save("", "a.tmx"))


def test_other_encodings_come_back_as_utf8(save):
    assert write(open_source(save("café\r\n".encode("cp1252"))), shout) == "CAFé\r\n"
    assert write(open_source(save("café\r\n".encode("utf-16"))), identity) == "\ufeffcafé\r\n"
