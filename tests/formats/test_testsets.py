import pytest
from lxml import etree

from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text
from docdecoder.formats.markup.xmltree import parse_xml
from docdecoder.formats.sources import attach_draft, open_source
from tests.formats.translators import identity, says, shout, texts, translate, write

NIST = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE mteval SYSTEM "absent.dtd">
<mteval><srcset setid="s" srclang="en">
<doc docid="a"><title>é</title><seg id="1"> x &amp; y </seg><seg id="2"/><seg id="3">z</seg></doc>
<doc docid="b"><seg id="1">w</seg></doc>
</srcset></mteval>"""
WMT = """<dataset>
 <doc id="a">
  <src lang="en"><p><seg id="1">x</seg> <seg id="2">y</seg></p></src>
  <ref lang="fr"><p><seg id="1">r</seg><seg id="2">s</seg></p></ref>
 </doc>
</dataset>"""


def test_nist_output_is_a_test_set():
    root = etree.fromstring(translate(NIST, "nist", says("<é>"), "fr").encode())
    assert root.xpath("tstset/@trglang") == ["fr"]
    assert root.xpath("//seg/text()") == [" <é> ", "<é>", "<é>"]
    assert root.xpath("//title/text()") == ["é"]


def test_sgml_need_not_be_xml():
    text = (
        "<srcset setid=s>\n<DOC docid=a>\n<p><seg id=1>R&D <3 &amp; a&copy=1</seg>\n</DOC></srcset>"
    )
    assert texts(text, "sgml") == ["R&D <3 & a&copy=1"]
    assert translate(text, "sgml", says("x"), "de") == (
        '<tstset setid=s trglang="de" sysid="docdecoder">\n'
        '<DOC sysid="docdecoder" docid=a>\n<p><seg id=1>x</seg>\n</DOC></tstset>'
    )


def test_wmt_output_gains_a_hypothesis_beside_the_reference(save):
    output = translate(WMT, "wmt", shout, "fr")
    hyp = (
        '<hyp system="docdecoder" lang="fr" language="fr"><p><seg id="1">X</seg> <seg '
        'id="2">Y</seg></p></hyp>'
    )
    assert output == WMT.replace("</ref>", f"</ref>\n  {hyp}")
    for role, expected in (("hypothesis", ["X", "Y"]), ("reference", ["r", "s"])):
        [document] = open_source(save(output, "out.xml"), role=role).target_documents()
        assert [segment.text for segment in document.segments] == expected


def test_translations_are_matched_by_document_id_and_may_be_empty(save):
    source = list(open_source(save(NIST, "src.xml")).documents())
    docs = '<doc docid="b"><seg>W</seg></doc><doc docid="a"><seg/><seg/><seg>Z</seg></doc>'
    path = save(f"<mteval><tstset>{docs}</tstset></mteval>", "hyp.xml")
    documents = attach_draft(source, path, "nist")
    assert [[s.draft for s in d.segments] for d in documents] == [[None, "Z"], ["W"]]
    path = save(path.read_text().replace("<seg/>", "", 1), "short.xml")
    with pytest.raises(InputError, match="'a' has 2 segments, but the source's has 3"):
        list(attach_draft(source, path, "nist"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<a>\n<b></a>", ":2: malformed XML: mismatched tag"),
        ("\n<a>\n<b>", ":3: .*ends before"),
        ('<!DOCTYPE a [<!ENTITY e "ee">]><a>&e;</a>', "the entity 'e'"),
        ("<a>" * 201, "nested over 200"),
    ],
    ids=["mismatched", "truncated", "entity", "deep"],
)
def test_bad_xml_is_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        parse_xml(save(text))


def test_no_dtd_or_external_entity_is_loaded(save):
    dtd = save('<!ENTITY e "loaded">', "own.dtd").as_uri()
    for doctype in (f'SYSTEM "{dtd}"', f'[<!ENTITY e SYSTEM "{dtd}">]'):
        with pytest.raises(InputError, match="never loaded"):
            parse_xml(save(f"<!DOCTYPE a {doctype}><a>&e;</a>"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<doc>\n<seg>a\n<seg>b</seg></doc>", ":2: <seg> is never closed"),
        ("<doc><seg>a</seg>", "<doc> is never closed"),
        ("<seg>a</seg>", "out of place"),
        ("prose", "not WMT SGML"),
    ],
)
def test_bad_sgml_is_refused(body, message):
    with pytest.raises(InputError, match=message):
        texts(body, "sgml")


@pytest.mark.parametrize(
    ("name", "documents", "segments"),
    [
        ("discomt/translation/DiscoMT2015.test.raw.en.xml", 12, 2093),
        ("parallel/original/newstest2013-src.en.sgm.gz", 52, 3000),
    ],
)
def test_published_test_sets(shared_data, name, documents, segments):
    source = open_source(shared_data / name)
    sizes = [len(document.segments) for document in source.documents()]
    assert (len(sizes), sum(sizes)) == (documents, segments)
    assert write(source, identity) == read_text(shared_data / name, verbatim=True)
