"""What lies inside the strings of XLIFF and PO."""

from html import escape, unescape

import pytest

from tests.formats.translators import replacing, says, segments, shout, texts, translate


def xliff(source, target=""):
    unit = f"<trans-unit id='1'><source>{source}</source>{target}</trans-unit>"
    return f'<xliff version="1.2"><file><body>{unit}</body></file></xliff>'


def target_of(text):
    return text.partition("<target")[2].partition(">")[2].partition("</target>")[0]


@pytest.mark.parametrize(
    ("string", "segments", "translated"),
    [
        (
            "you have {n, plural, one {# file} other {# files}} in {dir}.",
            ["you have # file in {dir}.", "you have # files in {dir}."],
            "{n, plural, one {YOU HAVE # FILE IN {dir}.} other {YOU HAVE # FILES IN {dir}.}}",
        ),
        (
            "{g, select, f {{n, plural, offset:1 =0 {hers} other {it''s {d, date, short}}}} other {}}",
            ["hers", "it's {d}"],
            "{g, select, f {{n, plural, offset:1 =0 {HERS} other {IT’S {d, date, short}}}} other {}}",
        ),
        (
            "{a, plural, other {# cats}} and {b, plural, other {# dogs}}",
            ["# cats", "and", "# dogs"],
            "{a, plural, other {# CATS}} AND {b, plural, other {# DOGS}}",
        ),
        ("<p>one</p><p>a <b>b</b><br>c</p>", ["one", "a b c"], "<p>ONE</p><p>A <b>B</b><br>C</p>"),
        ("open <file>", ["open <file>"], "OPEN <FILE>"),
        ("Se&ttings", ["Settings"], "SE&TTINGS"),
        ("Save _as", ["Save as"], "SAVE _AS"),
        ("R&D and file_name", ["R&D and file_name"], "R&D AND FILE_NAME"),
    ],
)  # fmt: skip
def test_syntax_stays_and_text_is_translated(string, segments, translated):
    assert texts(xliff(escape(string)), "xliff") == segments
    assert unescape(target_of(translate(xliff(escape(string)), "xliff", shout))) == translated


def test_an_access_key_finds_a_letter_outside_placeholders():
    translated = translate(xliff("&amp;Quit {q}"), "xliff", says("{q} Écran"))
    assert target_of(translated) == "{q} É&amp;cran"


@pytest.mark.parametrize(
    ("draft", "old", "new", "expected"),
    [
        ("{n, plural, one {vert} many {vert} other {verts}}", "vert", "verte", "{n, plural, one {verte} many {vert} other {vertes}}"),
        ("Il {n, plural, one {dort} other {dorment}}", "Il", "Elle", "Il {n, plural, one {dort} other {dorment}}"),
        ("vert", "vert", "verte", "vert"),
    ],
)  # fmt: skip
def test_a_draft_is_edited_only_within_its_branches(draft, old, new, expected):
    text = xliff("{n, plural, one {green} other {greens}}", f"<target>{draft}</target>")
    assert target_of(translate(text, "xliff", replacing(old, new))) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ('a <sm id="m" translate="no"/>b<em startRef="m"/> c', "", 'A <sm id="m" translate="no"/>b<em startRef="m"/> C'),
        ("a b", '<target><x id="9"/></target>', 'A B<x id="9"/>'),
        ("a b", '<target>a <g id="9">b</g></target>', 'A <g id="9">B</g>'),
        ("a   b\tc", '<target xml:space="preserve"/>', "A   B\tC"),
    ],
)  # fmt: skip
def test_what_xliff_says_to_keep(source, target, expected):
    assert target_of(translate(xliff(source, target), "xliff", shout)) == expected


def test_codes_that_must_not_be_reordered():
    source = 'a <pc id="1" canReorder="firstNo">red</pc> <pc id="2" canReorder="no">car</pc>'
    target = target_of(translate(xliff(source), "xliff", says("une auto rouge", "0-0 1-2 2-1")))
    assert target.index('id="1"') < target.index("</pc>") < target.index('id="2"')


def test_the_branches_of_a_plural_are_forms_of_one_message():
    counted = "{n, plural, one {a cat} other {cats}}"
    text = xliff(f"{{g, select, x {{{counted}}} other {{{counted}}}}}")
    forms = [segment.plural for segment in segments(text, "xliff")]
    assert [form.category for form in forms] == ["one", "other"] * 2
    assert forms[0].message == forms[1].message != forms[2].message == forms[3].message
