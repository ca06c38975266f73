import random
import zipfile
from collections import Counter

import pytest
from lxml import etree

from docdecoder.core.document import TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.formats import archive
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.sources import source_from_text
from tests.formats.books import epub, epubcheck_errors, members, shown
from tests.formats.test_properties import scrambler
from tests.formats.translators import (
    drafted,
    identity,
    keep,
    replacing,
    segments,
    shout,
    texts,
    write_bytes,
)

ONE, TWO, NAV, NCX, OPF = (
    f"OPS/{name}" for name in ("ch 1.xhtml", "ch 2.xhtml", "nav.xhtml", "toc.ncx", "book.opf")
)
ENCRYPTION = (
    '<encryption><EncryptedData><EncryptionMethod Algorithm="{}"/></EncryptedData></encryption>'
)


def translate(data, translator, language="fr"):
    source = source_from_text(data, "epub")
    source.options = FormatOptions(attributes=True)
    return write_bytes(source, translator, language)


def by_table(table):
    """It fails on any other text, and on one that it is given twice."""
    return lambda segment: TranslatedSegment(table.pop(segment.text))


def test_a_book_is_one_document_in_the_order_of_its_spine():
    data = epub("<p>First.</p>", "<p>Second.</p>\n<p>Third.</p>")
    (document,) = source_from_text(data, "epub").documents()
    assert [(one.text, one.locate(0)) for one in document.segments] == [
        ("First.", "ch 1.xhtml, line 3"),
        ("Second.", "ch 2.xhtml, line 3"),
        ("Third.", "ch 2.xhtml, line 4"),
    ]


@pytest.mark.parametrize(
    ("label", "translated"),
    [
        ("The Storm", "L'orage & <co>"),
        ("THE STORM", "L'ORAGE & <CO>"),
        ("2. The storm", "2. L'orage & <co>"),
        ("II — The Storm", "II — L'orage & <co>"),
        ("Chapter Two: The Storm", "Chapitre deux: L'orage & <co>"),
        ("Chapter Two of Three", "Autre"),
    ],
)
def test_the_contents_and_the_title_match_the_headings(label, translated):
    data = epub("<h1>Chapter Two.<br/>The <i>Storm</i></h1>", labels=[label])
    table = {
        "Chapter Two.": "Chapitre deux.",
        "The Storm": "L'orage & <co>",
        "The Book": "Le livre",
    }
    data = translate(data, by_table({label: "Autre"} | table))
    assert shown(data, NAV, "title", "a") == ["Le livre", translated]
    assert shown(data, NCX, "text") == ["Le livre", "Ann Other", translated]
    assert shown(data, OPF, "title", "language") == ["Le livre", "fr"]
    assert b'"en"' not in b"".join(members(data).values())


def test_numerals_and_the_marks_of_pages_and_notes_are_no_words():
    page = '<span epub:type="pagebreak" title="xii">xii</span>'
    note = '<a role="doc-noteref" href="#n">a</a>'
    data = epub(f"<h1>I</h1><p>It {page}rains{note} today.</p>", labels=["I"])
    table = {"I": "Je", "It rains today.": "Il pleut.", "The Book": "Le livre"}
    data = translate(data, by_table(table))
    assert shown(data, ONE, "h1", "span", "a") + shown(data, NAV, "a") == ["I", "xii", "a", "I"]


def test_a_draft_keeps_all_but_its_edits_which_its_contents_follow():
    source = epub("<h1>The Baker</h1>", "<p>She sleeps.</p>")
    draft = epub("<h1>Le boulanger</h1>", "<p>Elle dort.</p>", labels=["1. Le boulanger"])
    assert write_bytes(drafted(source, draft, "epub"), keep, "fr") == draft
    edit = replacing("Le boulanger", "La boulangère")
    mended = members(write_bytes(drafted(source, draft, "epub"), edit, "fr"))
    assert list(mended.items()) == [
        (name, content.replace(b"Le boulanger", "La boulangère".encode()))
        for name, content in members(draft).items()
    ]


def test_a_draft_may_be_cut_into_other_files():
    source, draft = epub("<p>One.</p><p>Two.</p>"), epub("<p>Un.</p>", "<p>Deux.</p>")
    (document,) = drafted(source, draft, "epub").documents()
    assert [(one.draft, one.locate(0)) for one in document.segments] == [
        ("Un.", "ch 1.xhtml, line 3"),
        ("Deux.", "ch 2.xhtml, line 3"),
    ]
    source = epub("<p>One.</p><p>Two.<br/>Three.</p>")
    with pytest.raises(InputError, match=r"OPS/ch 2.xhtml:3: this paragraph has 1 part"):
        list(drafted(source, draft, "epub").documents())


def test_the_samples_keep_their_markup_and_all_other_files(shared_data):
    def elements(content):
        found = etree.fromstring(content).iter("{*}*")
        return Counter((one.tag, one.get("id"), one.get("href"), one.get("src")) for one in found)

    data = (shared_data / "formats" / "epub" / "wasteland.epub").read_bytes()
    assert translate(data, identity, None) == data
    old, new = members(data), members(translate(data, scrambler(random.Random(1))))
    assert list(old) == list(new)
    for name in old:
        if name.endswith((".xhtml", ".ncx", ".opf")):
            assert new[name] != old[name] and elements(new[name]) == elements(old[name])
        else:
            assert new[name] == old[name]


def test_epubcheck_finds_no_error_in_a_translated_epub_2(tmp_path):
    data = epub("<h1>One</h1><p>A <b>red</b> car&nbsp;<i>here</i>.</p>", version=2, labels=["One"])
    data = translate(data, lambda one: TranslatedSegment(f"é & {one.text}", shout(one).links))
    assert shown(data, NCX, "text")[-1] == "é & One"
    assert not epubcheck_errors(data, tmp_path)


def test_obfuscated_fonts_are_no_encryption():
    fonts = {"META-INF/encryption.xml": ENCRYPTION.format("http://www.idpf.org/2008/embedding")}
    assert texts(epub("<p>Text.</p>", more=fonts), "epub") == ["Text."]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"META-INF/encryption.xml": ENCRYPTION.format("aes128-cbc")}, r"is encrypted \(DRM\)"),
        ({"META-INF/container.xml": None}, "not an EPUB book"),
        ({TWO: None}, "it lacks OPS/ch 2.xhtml"),
        ({TWO: "<p>Text.</p>\n<!-- "}, "OPS/ch 2.xhtml:2: a tag, comment or script"),
        ({TWO: b"\x00\x00\x81"}, "OPS/ch 2.xhtml.*not text"),
        ({NCX: "<ncx>\n</n>"}, "OPS/toc.ncx:2: malformed XML"),
    ],
)
def test_faults(more, message):
    with pytest.raises(InputError, match=message):
        segments(epub("<p>One.</p>", "<p>Two.</p>", more=more), "epub")


def test_a_password_and_the_limits(monkeypatch):
    data = epub("<p>One.</p>")
    flags = data.index(zipfile.stringCentralDir) + 8
    with pytest.raises(InputError, match="encrypted with a password"):
        segments(data[:flags] + b"\x01" + data[flags + 1 :], "epub")
    monkeypatch.setattr(archive, "MAX_JOINED_BYTES", 1000)
    with pytest.raises(InputError, match="its text has over 1,000 bytes"):
        segments(data, "epub")
