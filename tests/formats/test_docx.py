import io
import random
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.core.errors import InputError
from docdecoder.formats import archive
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.mending import DraftedSource
from docdecoder.formats.sources import source_from_text
from tests.formats.test_properties import scrambler
from tests.formats.translators import identity, keep, replacing, says, shout, texts, write_bytes
from tests.formats.word import W, docx, field, opened_by_libreoffice, part, run, shown

BOLD = "<w:b/>"
BOX = "<w:txbxContent><w:p>{}</w:p></w:txbxContent>"
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'


def translate(data, translator, language=None):
    return write_bytes(source_from_text(data, "docx"), translator, language)


def mend(source, draft, translator, **options):
    source, draft = (source_from_text(data, "docx") for data in (source, draft))
    draft.options = FormatOptions(**options)
    return write_bytes(DraftedSource(source, draft), translator, "fr")


def text_box(content):
    branches = f"<Choice>{BOX.format(content)}</Choice><Fallback>{BOX.format(content)}</Fallback>"
    return f"<w:r><AlternateContent>{branches}</AlternateContent></w:r>"


def test_formatting_follows_its_words_over_split_runs():
    data = docx(
        run("A re", '<w:lang w:val="en-GB"/>') + run("ally ") + run("red", BOLD) + run(" car")
    )
    translated = translate(data, says("Une auto très rouge", "0-0 1-2 2-3 3-1"), "fr")
    assert shown(translated) == "Une auto très rouge"
    assert shown(translated, "//w:r[w:rPr/w:b]/w:t") == "rouge"
    assert not part(translated).xpath("//@*[starts-with(., 'en')]")


def test_fields_links_boxes_and_headers():
    data = docx(
        run("see page ") + field("PAGEREF a", "iv") + run(" or ") + field('HYPERLINK "x"', "this"),
        run("name") + "<w:r><w:tab/></w:r>" + run("4,125"),
        run("before ") + text_box(run("boxed")) + run("after"),
        header=run("top"),
    )
    assert texts(data, "docx") == ["see page iv or this", "name", "before after", "boxed", "top"]
    translated = translate(data, shout, "de")
    assert shown(translated) == "SEE PAGE iv OR THISNAME4.125BEFORE BOXEDBOXEDAFTER"
    assert shown(translated, "//w:instrText") == 'PAGEREF aHYPERLINK "x"'
    assert shown(translated, name="word/header1.xml") == "TOP"


CONTENT = st.sampled_from(
    [
        *(run(text, look) for text in ("one two ", "a &amp; b", " ") for look in ("", BOLD)),
        f'<w:hyperlink w:anchor="a">{run("link", BOLD)}{run(" text")}</w:hyperlink>',
        f'<w:ins w:id="1">{run("new ")}<w:r><w:tab/></w:r>{run("word")}</w:ins>',
        f"<w:sdt><w:sdtPr/><w:sdtContent>{run('form')}</w:sdtContent></w:sdt>",
        *(field("PAGE", "7"), field("HYPERLINK", "here"), NOTE, text_box(run("box"))),
        *("<w:r><w:br/></w:r>", '<w:bookmarkStart w:id="3"/>'),
    ]
)


def structure(data):
    kept = (e for e in part(data).iter() if not e.tag.endswith(("}r", "}t", "}rPr", "}b")))
    return Counter((element.tag, *element.values()) for element in kept)


@given(st.lists(CONTENT, max_size=7), st.integers(0, 99))
def test_any_translation_keeps_every_element(content, seed):
    data = docx("".join(content))
    assert translate(data, identity) == data == mend(data, data, keep)
    assert structure(translate(data, scrambler(random.Random(seed)))) == structure(data)
    letters = shown(data).replace(" ", "")
    assert sorted(shown(translate(data, shout)).lower().replace(" ", "")) == sorted(letters)
    for tracked in (False, True):
        mended = mend(data, data, replacing("e", "e &"), track_changes=tracked)
        assert sorted(shown(mended).replace(" ", "")) == sorted(letters.replace("e", "e&"))


def test_tracked_changes_can_be_rejected_and_give_their_reason(tmp_path):
    source = docx(run("It is green."))
    draft = docx(run("Il est ") + run("ve", BOLD) + run("rt", BOLD) + run("."))
    edit = replacing("Il est vert", "Elle est verte", notes=("<table>",))
    assert shown(mend(source, draft, edit), "//w:r[w:rPr/w:b]/w:t") == "verte"
    tracked = mend(source, draft, edit, track_changes=True)
    assert shown(tracked, "//w:p/w:r/w:t/text() | //w:delText") == "Il est vert."
    assert shown(tracked, "//w:ins//w:t") == "Ellerte"
    assert shown(tracked, name="word/comments.xml") == "<table>"
    again = mend(source, tracked, replacing("Elle", "Celle-ci", notes=("b",)), track_changes=True)
    assert shown(again, name="word/comments.xml") == "<table>b"
    assert shown(again) == "Celle-ci est verte."
    opened = opened_by_libreoffice(tmp_path, {"a.docx": tracked, "b.docx": again})
    assert all(" est " in text for text in opened.values())


def test_libreoffice_opens_every_sample(shared_data, tmp_path):
    files = {}
    for path in (shared_data / "formats" / "docx").iterdir():
        data = files[path.name] = path.read_bytes()
        files[f"new-{path.name}"] = translate(data, shout, "fr")
        files[f"tracked-{path.name}"] = mend(
            data, data, replacing("e", "é", ("why",)), track_changes=True
        )
    opened = opened_by_libreoffice(tmp_path, files)
    for name in (name.removeprefix("new-") for name in files if name.startswith("new-")):
        assert opened[f"new-{name}"].lower() == opened[name].lower()
        assert all(text.isupper() for text in texts(files[f"new-{name}"], "docx"))


def test_faults(monkeypatch):
    data = docx(run("a" * 2000))
    empty = io.BytesIO()
    zipfile.ZipFile(empty, "w").close()
    for content, message in [
        (data[:-40], "no zip file"),
        (data[:120] + b"x" + data[121:], "is damaged"),
        (b"\xd0\xcf\x11\xe0", "has a password"),
        (empty.getvalue(), "no main part"),
        (docx("<w:r>"), "word/document.xml:1: malformed XML"),
    ]:
        with pytest.raises(InputError, match=message):
            source_from_text(content, "docx")
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2000)
    with pytest.raises(InputError, match="over 2,000 bytes"):
        source_from_text(data, "docx")


def test_hidden_text_is_no_part_of_a_sentence_and_stays_hidden():
    data = docx(run("le ") + run("vieux ", "<w:vanish/>") + run("chef"))
    assert texts(docx(run("le", '<w:vanish w:val="0"/>')), "docx") == ["le"]
    assert texts(data, "docx") == ["le chef"]
    assert shown(mend(data, data, replacing("le chef", "la cheffe"))) == "la vieux cheffe"
    translated = translate(data, shout)
    assert shown(translated) == "LE vieux CHEF"
    assert shown(translated, "//w:r[w:rPr/w:vanish[not(@w:val)]]/w:t") == "vieux "


def test_a_control_with_a_new_text_is_not_filled_in_again_from_its_data():
    def control(path, text, prompt=""):
        properties = f'<w:sdtPr>{prompt}<w:dataBinding w:xpath="{path}"/></w:sdtPr>'
        return f"<w:sdt>{properties}<w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"

    data = docx(
        control("title", "a title") + run(" of ") + control("year", "2020"),
        control("empty", "a prompt", "<w:showingPlcHdr/>"),
    )
    for output in (translate(data, shout), mend(data, data, replacing("a ", "the "))):
        assert part(output).xpath("//@*[local-name() = 'xpath']") == ["year", "empty"]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ('<w:sdt><w:sdtPr><w:dropDownList><w:listItem w:value="No"/></w:dropDownList></w:sdtPr></w:sdt>', "its drop-down lists are not"),
        ("<w:del><w:r><w:delText>old</w:delText></w:r></w:del>", "its tracked deletions are not"),
        (field("REF _Ref1 \\h", "The Results"), "its cross-references stay English"),
        (field("REF _Ref1 \\r", "3.2") + field("PAGEREF _Ref1", "iv"), None),
    ],
)  # fmt: skip
def test_what_stays_english_gets_a_warning(content, warning):
    source = source_from_text(docx(run("see ") + content), "docx")
    write_bytes(source, shout, "fr")
    assert [one[: len(warning or "")] for one in source.warnings] == [warning] * bool(warning)


@pytest.mark.parametrize(
    "styles",
    [
        "<w:style/>",
        "<w:docDefaults><w:rPrDefault/><w:pPrDefault/></w:docDefaults>",
        '<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="nl-NL"/></w:rPr></w:rPrDefault></w:docDefaults>',
    ],
)
def test_a_translation_has_its_language_as_the_default(styles):
    root = part(translate(docx(run("a"), styles=styles), shout, "de"), "word/styles.xml")
    path = "*[1][self::w:docDefaults]/*[1][self::w:rPrDefault]/w:rPr/w:lang/@w:val"
    assert root.xpath(path, namespaces={"w": W}) == ["de-DE"]
