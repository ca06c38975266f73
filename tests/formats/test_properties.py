"""What holds for every format, on generated files and on damaged ones."""

import json
import random
import re
from collections import Counter
from html import escape

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from docdecoder.core.document import TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.formats.side.genders import read_genders
from docdecoder.formats.side.glossary import read_glossary
from docdecoder.formats.side.nbest import read_nbest
from tests.formats.test_xliff import FOR_REVIEW
from tests.formats.translators import (
    drafted,
    drafted_segments,
    identity,
    keep,
    segments,
    shout,
    translate,
    words,
    write,
)

WORDS = st.sampled_from(["the", "Door", "is", "open.", "café,", "R&D", "3.5", "why?", "🎉", "it's"])
PHRASES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join).map("a {} z".format)


def joined(parts, separator=""):
    return st.lists(parts, min_size=1, max_size=4).map(separator.join)


def within(templates, content):
    return st.builds(
        lambda template, text: template.replace("@", text), st.sampled_from(templates), content
    )


def marked(leaves, *pairs):
    return st.recursive(
        leaves, lambda inner: joined(inner | within(pairs, inner), " "), max_leaves=5
    )


def cues(timing, content):
    def number(texts):
        return "".join(f"{n}\n{timing.format(n)}\n{text}\n\n" for n, text in enumerate(texts, 1))

    return st.lists(
        within(["@", "- @\n- No.", "ANA: @", "@\nmore."], content), min_size=1, max_size=4
    ).map(number)


ESCAPED = PHRASES.map(lambda text: escape(text, quote=False))
SEGS = joined(within(['<seg id="1">@</seg>\n', "<seg> @ </seg>", "<seg/>"], ESCAPED))
HTML = marked(
    ESCAPED | within(["@ <img/> b", "@ <code>x y</code>"], ESCAPED), "<b>@</b>", "<i>@</i>"
)
MARKDOWN = joined(
    within(["@", "**@**", "_@_", "[@](u)", "@ `x`", "~~@~~", "[*@* b](u)"], PHRASES), " "
)
CODES = marked(
    ESCAPED | within(['@ <x id="p"/>'], ESCAPED), '<g id="1">@</g>', '<bx id="2"/>@<ex id="2"/>'
)
UNITS = CODES.map(
    lambda text: f"<trans-unit><source>{text}</source><target>{text}</target></trans-unit>\n"
)
FILES = {
    "text": joined(within(["@\n", "  @\n\n", "- @\n", "> @ \n"], PHRASES)),
    "lines": joined(within(["@\n", " @\t\n\n"], PHRASES)),
    "jsonl": joined(
        PHRASES.map(lambda text: json.dumps({"id": 1, "text": text}, ensure_ascii=False) + "\n")
    ),
    "srt": cues("00:00:0{0},000 --> 00:00:0{0},500", marked(PHRASES, "<i>@</i>")),
    "vtt": cues("00:0{0}.000 --> 00:0{0}.500 line:0", marked(ESCAPED, "<c.x>@</c>")).map(
        "WEBVTT\n\n{}".format
    ),
    "ass": joined(
        within(
            ["Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ana,0,0,0,,@\n"],
            within(["@", "{\\an8}@\\Nmore."], marked(PHRASES, "{\\i1}@{\\i0}")),
        )
    ).map("[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n{}".format),
    "markdown": joined(
        within(["@\n", "## @\n", "> 1. @\n", "@\nmore\n", "|@|\n|-|\n"], MARKDOWN), "\n"
    ),
    "html": within(["<div>@</div>"], joined(within(["<p>@</p>\n", "<h1>\n @\n</h1>"], HTML))),
    "xliff": within(['<xliff version="1.2"><file><body>@</body></file></xliff>'], joined(UNITS)),
    "nist": within(['<mteval><srcset><doc docid="d">@</doc></srcset></mteval>'], SEGS),
    "sgml": within(['<srcset><doc docid="d">@</doc></srcset>'], SEGS),
    "wmt": within(['<dataset><doc id="d"><src><p>@</p></src></doc></dataset>'], SEGS),
}
few_examples = settings(max_examples=25)
every_format = pytest.mark.parametrize("format", FILES)  # DOCX and PO have properties of their own


def saved(format):
    """Generate files with either line end, with and without a byte order mark."""
    return st.builds(
        lambda mark, text, end: mark + text.replace("\n", end),
        st.sampled_from(["", "\ufeff"]),
        FILES[format],
        st.sampled_from(["\n", "\r\n"]),
    )


def without_hypotheses(text):
    return re.sub("<hyp .*?</hyp>", "", text, flags=re.DOTALL)


def scrambler(rng):
    """Shuffle and drop words, add some that look like markup, and link them at random."""

    def translator(segment):
        tokens = [token for token in segment.text.split(" ") if rng.random() < 0.8]
        tokens += ["x", *rng.sample(["&", "-", "1.", "*", "_a_", "|", "?", "]]>", "#", "l'a"], 2)]
        rng.shuffle(tokens)
        text = " ".join(tokens)
        sources = words(segment.text)
        links = tuple((rng.choice(sources), word) for word in words(text) if rng.random() < 0.7)
        return TranslatedSegment(text, links)

    return translator


def structure(text, format):
    """Count a file's elements, as another parser sees them."""
    if format in ("srt", "vtt", "ass"):
        events = pysubs2.SSAFile.from_string(text, format_=format)
        assert all(event.plaintext.strip() for event in events)
        return [(event.start, event.end) for event in events]
    if format == "markdown":
        text = f"<div>{MarkdownIt().enable(['table', 'strikethrough']).render(text)}</div>"
    return Counter((e.tag, *e.values()) for e in etree.fromstring(without_hypotheses(text)).iter())


@every_format
@few_examples
@given(data=st.data())
def test_the_identity_translation_changes_nothing(format, data):
    text = data.draw(saved(format))
    assert without_hypotheses(translate(text, format, identity)) == text


@every_format
@few_examples
@given(data=st.data())
def test_a_word_for_word_translation_changes_only_words(format, data):
    text = data.draw(saved(format))
    output = without_hypotheses(translate(text, format, shout)).replace(FOR_REVIEW, "")
    old, new = (re.sub(r"\\N|\n>", " ", one).lower().split() for one in (text, output))
    assert new == old
    assert "\n" not in output.replace("\r\n", "") or "\r" not in text
    if format not in ("xliff", "wmt"):
        assert not re.search(r"\b(the|Door|open)\b", output)


@pytest.mark.parametrize("format", ["srt", "vtt", "markdown", "html", "xliff", "nist", "wmt"])
@few_examples
@given(data=st.data(), seed=st.integers(0, 1000))
def test_markup_survives_any_translation_and_any_links(format, data, seed):
    text = data.draw(FILES[format])
    output = translate(text, format, scrambler(random.Random(seed))).replace(FOR_REVIEW, "")
    assert structure(output, format) == structure(text, format)


def with_draft(text, format):
    """Make a source, and a draft that is the same file with words that only a draft would have."""
    if format == "wmt":
        text = re.sub("<src>(.*)</src>", r"<src>\1</src><hyp>\1</hyp>", text, flags=re.DOTALL)
    accent = {"jsonl": r"\u00e9", "text": "é", "lines": "é", "srt": "é"}.get(format, "&#233;")
    draft = text.replace("a ", f"l{accent}  ")
    if format == "xliff":
        draft = re.sub("<source>.*?</source>", lambda own: own[0].replace("l&#233; ", "a"), draft)
    return text, draft


def editor(rng):
    """Change, add, drop and join words, but no segment's first or last, and nothing protected."""

    def edit(segment):
        words = list(re.finditer(r"\S+", segment.draft))
        text = words[0][0]
        for word in words[1:-1]:
            spans = segment.draft_protected
            if word[0] in ("lé", "z") or any(s < word.end() and word.start() < e for s, e in spans):
                text += f" {word[0]}"
            else:
                new = rng.choice([" @", " @", " @e", " à la", "", " l'@", " @ &", " <b>", " *@ 1."])
                text += new.replace("@", word[0])
        return TranslatedSegment(f"{text} {words[-1][0]}" if len(words) > 1 else text)

    return edit


@every_format
@few_examples
@given(data=st.data())
def test_a_draft_without_edits_comes_back_identical(format, data):
    source, draft = with_draft(data.draw(saved(format)), format)
    assert all(segment.draft for segment in drafted_segments(source, draft, format))
    assert write(drafted(source, draft, format), keep, "fr") == draft


@every_format
@few_examples
@given(data=st.data(), seed=st.integers(0, 1000))
def test_an_edited_draft_reads_as_the_edited_text_and_keeps_its_markup(format, data, seed):
    source, draft = with_draft(data.draw(saved(format)), format)
    edit = editor(random.Random(seed))
    edited = [edit(segment).text for segment in drafted_segments(source, draft, format)]
    if format in ("srt", "ass"):  # which have no way to write a tag as text
        edited = [text.replace("<b>", "<") for text in edited]
    texts = iter(edited)
    output = write(drafted(source, draft, format), lambda _: TranslatedSegment(next(texts)))
    assert [segment.draft for segment in drafted_segments(source, output, format)] == edited
    assert markup(output, format) == markup(draft, format)


def markup(text, format):
    """List the tags in order, less the marks for a reviewer, and the cues' timings."""
    if format == "markdown":
        text = MarkdownIt().enable(["table", "strikethrough"]).render(text.lstrip("\ufeff"))
    text = re.sub('<note .*?</note>| state="[-a-z]*"', "", text)
    if format in ("text", "lines", "jsonl"):
        return re.findall(r'^(?:\ufeff|- |> |{"id": 1, )|\r?\n', text, re.MULTILINE)
    return re.findall(r"</?[a-z][^<>]*>|.* --> .*", text)


def damage(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        junk = rng.choice(
            [*"<>&\"'\\\n\r\t |*[]`-:{}\u00a0\u2028\x0c²", "", "...", text[start // 2 : start]]
        )
        text = text[:start] + junk + text[start + rng.choice([0, 0, 1, 5]) :]
    return text


@every_format
@few_examples
@given(data=st.data(), seed=st.integers(0, 1000))
def test_damaged_files_are_translated_or_refused_in_one_line(format, data, seed):
    rng = random.Random(seed)
    text = damage(data.draw(FILES[format]), rng)
    try:
        found = segments(text, format)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return
    for segment in found:
        assert segment.text == segment.text.strip()
        assert len(segment.text.splitlines()) == 1
        assert all(0 <= start < end <= len(segment.text) for start, end in segment.protected)
    if format not in ("xliff", "wmt"):
        assert translate(text, format, identity) == text
    assert translate(text, format, scrambler(rng), "fr")


@every_format
@few_examples
@given(data=st.data(), seed=st.integers(0, 1000))
def test_damaged_drafts_come_back_identical_or_are_refused_in_one_line(format, data, seed):
    source, draft = with_draft(data.draw(FILES[format]), format)
    draft = damage(draft, random.Random(seed))
    try:
        output = write(drafted(source, draft, format), keep)
    except InputError as error:
        assert len(str(error).splitlines()) == 1
        return
    assert output == draft
    assert write(drafted(source, draft, format), scrambler(random.Random(seed)))


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (
            read_nbest,
            "0 ||| a@@ b ▁ c ||| LM0= -4 ||| -2 ||| 0=2 1-2=0-1 ||| 0-2\n1 ||| ▁ ||| 0-1 ||| "
            "F0= 1 ||| 1\n",
        ),
        (read_nbest, "S-0\ta@@ b\nH-0\t-1\tc d\nD-0\t-1\tc d\nA-0\t0-0 1-1\n"),
        (read_genders, 'document,segment,name,gender\n1,2,"Li, Ana",female\n1,,I,male\n'),
        (
            lambda path: read_glossary(path, "fr"),
            'sep=;\nen;fr\nlamp;"lampe"\nnut;écrou\n',
        ),
    ],
    ids=["moses", "fairseq", "genders", "glossary"],
)
def test_damaged_side_files_are_read_or_refused_in_one_line(save, read, text):
    rng = random.Random(0)
    for _ in range(300):
        try:
            list(read(save(damage(text, rng))))
        except InputError as error:
            assert len(str(error).splitlines()) == 1


@every_format
@pytest.mark.parametrize("text", ["", "\ufeff", "\n \r\n"])
def test_empty_files_have_no_documents(format, text):
    assert segments(text, format) == []
    assert translate(text, format, shout, "fr") == text
