"""Edits to a draft, and the file's own text around them. The examples are model-written."""

import pytest

from docdecoder.core.document import TranslatedSegment
from tests.formats.test_subtitles import srt
from tests.formats.translators import drafted, drafted_segments, replacing, write


def mend(draft, format, old, new):
    """Any text serves as the source, so the draft is its own."""
    return write(drafted(draft, draft, format), replacing(old, new), "fr")


@pytest.mark.parametrize(
    ("draft", "old", "new", "expected"),
    [
        ("le <b>directeur</b>", "le directeur", "la directrice", "la <b>directrice</b>"),
        ("au <b>directeur</b>", "au directeur", "à la directrice", "à la <b>directrice</b>"),
        ("dit <b>au</b> chef", "au chef", "à la cheffe", "dit <b>à la</b> cheffe"),
        ("<b>à la</b> cheffe", "à la cheffe", "au chef", "<b>au</b> chef"),
        ("l'<b>ami</b> dort", "l'ami", "la copine", "la <b>copine</b> dort"),
        ("<b>l'</b><i>ami</i>", "l'ami", "la copine", "<b>la</b> <i>copine</i>"),
        ("le <b>copain</b>", "le copain", "l'amie", "l'<b>amie</b>"),
        ("un <b>ami</b>.", "un ami", "un·e ami·e", "un·e <b>ami·e</b>."),
        ("le <b>x</b> la <i>y</i>", "le x la", "la x le", "la <b>x</b> le <i>y</i>"),
        ("un <b>très grand</b> ami", "très ", "", "un <b>grand</b> ami"),
        ("<b>un ami</b> dort", " ami", "", "<b>un</b> dort"),
        ("<b>D</b>irecteur", "eur", "rice", "<b>D</b>irectrice"),
        ("d&eacute;put&#233;&nbsp;!", "député", "députée", "d&eacute;put&#233;e&nbsp;!"),
        ("le  chef\n\t dort", "le chef", "<la> & cheffe", "&lt;la&gt; &amp;  cheffe\n\t dort"),
        ("avec le<br>copain de Léa", "le copain", "l'ami", "avec<br>l'ami de Léa"),
        ("Le<br>copain de Léa", "Le copain", "L'ami", "L'ami<br>de Léa"),
        ("<code>x</code> est vert", "x est vert", "Voilà x", "Voilà <code>x</code>"),
        ("le <code>le</code> vert", "le le vert", "la le verte", "la <code>le</code> verte"),
    ],
)
def test_edits_beside_and_across_tags(draft, old, new, expected):
    assert mend(f"<p>{draft}</p>", "html", old, new) == f"<p>{expected}</p>"


@pytest.mark.parametrize(
    ("format", "draft", "old", "new", "expected"),
    [
        ("text", "> dit au\r\n> chef", "au chef", "à la cheffe", "> dit à la\r\n> cheffe"),
        ("text", "voici l'\nami", "l' ami", "la copine", "voici la\ncopine"),
        ("text", "> avec le\n> copain", "le copain", "l'ami", "> avec\n> l'ami"),
        ("text", "le\ncopain", "le copain", "l'ami", "l'ami"),
        ("lines", "\ufeff Il  dort \r\n\nIl", "Il", "Elle", "\ufeff Elle  dort \r\n\nElle"),
        ("jsonl", r'{"text":"n\u00E9 \/"}', "né", 'née "à"', r'{"text":"n\u00E9e \"\u00e0\" \/"}'),
        ("jsonl", r'{"text":["\ud83c\udf89 né"]}', "né", "éla", r'{"text":["\ud83c\udf89 éla"]}'),
        ("markdown", r"le __chef__ \*", "le chef", "la cheffe", r"la __cheffe__ \*"),
        ("markdown", "> dit au\n> [chef](u)", "au chef", "à la dame", "> dit à la\n> [dame](u)"),
        ("markdown", "*a* *le* copain", "le copain", "l'ami", "*a* <em>l'</em>ami"),
        ("markdown", "le [chef]\n\n[chef]: u", "chef", "cheffe", "le [cheffe][chef]\n\n[chef]: u"),
        ("markdown", "un ami, un fils", "un", "un*e", r"un\*e ami, un\*e fils"),
        ("markdown", "Le *chef* dort", "Le chef", "Chef", "*Chef* dort"),
        ("markdown", "Am 3. Mai", "Am ", "", r"3\. Mai"),
        ("markdown", "|le \\| x|\n|-|", "le", "il|elle", "|il\\|elle \\| x|\n|-|"),
        ("srt", srt("dit au", "chef"), "au chef", "à la dame", srt("dit à la", "dame")),
        ("srt", srt("avec le", "copain"), "le copain", "l'ami", srt("avec", "l'ami")),
        ("srt", srt("Le", "copain dort"), "Le copain", "L'ami", srt("L'ami", "dort")),
        (
            "srt",
            srt("a le...", "<i>...gars</i>"),
            "le gars",
            "l'ami",
            srt("a...", "<i>...l'ami</i>"),
        ),
        ("srt", srt("<i>a le</i>\n<i>b</i>"), "le b", "l'b", srt("<i>a</i>\n<i>l'b</i>")),
    ],
)
def test_edits_beside_line_breaks_cues_and_escapes(format, draft, old, new, expected):
    assert mend(draft, format, old, new) == expected


def test_xml_keeps_its_cdata_comments_and_labels():
    draft = (
        '<?xml version="1.0" encoding="latin1"?><mteval><tstset sysid="x"><doc docid="d">'
        "<seg><![CDATA[le <]]> l&apos;<!-- c -->ami</seg></doc></tstset></mteval>"
    )
    assert mend(draft, "nist", "le < l'ami", "la & < l'amie") == (
        draft.replace("latin1", "UTF-8").replace("le <", "la & <").replace("ami", "amie")
    )


@pytest.mark.parametrize(
    ("format", "draft", "old"),
    [("markdown", "le `vert` x", "vert"), ("srt", srt("dit", "au", "chef"), "au ")],
)
def test_an_edit_that_would_destroy_code_or_a_cue_is_left_out(caplog, format, draft, old):
    assert mend(draft, format, old, "") == draft
    assert "an edit is left out" in caplog.text


def test_a_long_paragraph_keeps_each_tag_on_its_word():
    draft = "".join(f"Voir au <b>chef</b> numéro {n} ici. " for n in range(300))
    expected = draft.replace("au <b>chef", "à la <b>cheffe")
    assert mend(draft, "html", "au chef", "à la cheffe") == expected


def test_protected_spans_and_links_are_the_drafts():
    source, draft = "Press `A` *now*.", "Drücken Sie *jetzt* `Ä`."
    [segment] = drafted_segments(source, draft, "markdown")
    assert [segment.draft[start:end] for start, end in segment.draft_protected] == ["Ä"]
    assert not drafted(source, draft, "markdown").needs_links


SEGS = '<mteval><tstset><doc docid="d">{}</doc></tstset></mteval>'


@pytest.mark.parametrize(
    ("format", "source", "draft", "expected"),
    [
        ("lines", "a\nb\nc", "A\r\n\r\nC", "A\r\nb&\r\nC"),
        ("jsonl", '{"text":["a","","b"]}', '{"text":["A","",""]}', '{"text":["A","","b&"]}'),
        ("jsonl", r'{"text":"a\nb"}', '{"text":null}', r'{"text":"a&\nb&"}'),
        ("srt", srt("A.", "B.", "C."), srt("a.", "", "c."), srt("a.", "B.&\n", "c.")),
        (
            "nist",
            SEGS.format("<seg>a</seg>"),
            SEGS.format("<seg/>"),
            SEGS.format("<seg>a&amp;</seg>"),
        ),
        ("sgml", "<doc><seg>a</seg></doc>", "<doc><seg/></doc>", "<doc><seg>a&amp;</seg></doc>"),
    ],
)
def test_what_the_draft_leaves_empty_is_filled_in(format, source, draft, expected):
    def translator(segment):
        return TranslatedSegment(segment.draft or f"{segment.text}&")

    assert write(drafted(source, draft, format), translator) == expected
