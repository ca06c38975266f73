import pytest

from docdecoder.core.document import Replacement, TranslatedSegment
from tests.formats.translators import (
    drafted,
    drafted_segments,
    keep,
    replacing,
    reviewed,
    says,
    segments,
    shout,
    texts,
    translate,
    write,
)

FOR_REVIEW = ' state="needs-review-translation"'
FOR_REVIEW_2 = ' state="translated" subState="docdecoder:needs-review"'


def version_1(units, language=' target-language="fr"'):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file original="a" source-language="en"{language}><body>{units}</body></file></xliff>'
    )


def version_2(units, language=' trgLang="fr"'):
    return f'<xliff version="2.0" srcLang="en"{language}><file id="f">{units}</file></xliff>'


def unit(content, attributes=""):
    return version_1(f'<trans-unit id="1"{attributes}>{content}</trans-unit>')


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\n <source>a</source>\n <note>n</note>",
            "\n <source>a</source>\n <target@>A</target>\n <note>n</note>",
        ),
        (
            '<source>a</source><target state="new"/>',
            "<source>a</source><target@>A</target>",
        ),
        (
            "<source><![CDATA[a<b]]></source>",
            "<source><![CDATA[a<b]]></source><target@>A&lt;B</target>",
        ),
        (
            '<source>a. b.</source><seg-source><mrk mtype="seg" mid="1">a.</mrk> '
            '<mrk mtype="seg" mid="2">b.</mrk></seg-source>',
            '<source>a. b.</source><seg-source><mrk mtype="seg" mid="1">a.</mrk> '
            '<mrk mtype="seg" mid="2">b.</mrk></seg-source><target@><mrk mtype="seg" '
            'mid="1">A.</mrk> '
            '<mrk mtype="seg" mid="2">B.</mrk></target>',
        ),
        (
            '<source/><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>'
            '<target><mrk mtype="seg" mid="1"/></target>',
            '<source/><seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>'
            '<target@><mrk mtype="seg" mid="1">A</mrk></target>',
        ),
    ],
)
def test_targets_are_written_beside_their_sources(before, after):
    assert translate(unit(before), "xliff", shout, "fr") == unit(after.replace("@", FOR_REVIEW))


def test_inline_codes_move_and_placeholders_stand_as_words():
    source = (
        '<source>A <g id="1">red</g> <bpt id="2">[</bpt>car<ept id="2">]</ept> for <x '
        'id="n"/>.</source>'
    )
    assert texts(unit(source), "xliff") == ["A red car for {1}."]
    output = translate(unit(source), "xliff", says("Pour {1}, une auto rouge.", "0-5 1-7 2-6 3-0"))
    target = 'Pour <x id="n"/>, une <bpt id="2">[</bpt>auto<ept id="2">]</ept> <g id="1">rouge</g>.'
    assert output == unit(f"{source}<target{FOR_REVIEW}>{target}</target>")


def trados(level, target="b"):
    mark = '<mrk mtype="seg" mid="1_x0020_a">{}</mrk>'
    return unit(
        f"<source>a</source><seg-source>{mark.format('a')}</seg-source>"
        f"<target>{mark.format(target)}</target>"
        f'<sdl:seg-defs><sdl:seg id="1 a" conf="{level}"/></sdl:seg-defs>'
    )


def test_an_edited_segment_is_no_longer_confirmed_in_trados_or_memoq():
    memoq = unit("<source>a</source><target>b</target>", ' mq:status="ManuallyConfirmed"')
    assert 'mq:status="PartiallyEdited"' in translate(memoq, "xliff", replacing("b", "c"))
    assert 'conf="Draft"' in translate(trados("Translated"), "xliff", replacing("b", "c"))


@pytest.mark.parametrize(("step", "is_edited"), [("0", True), ("1", False), ("2", False)])
def test_a_segment_that_is_confirmed_in_phrase_is_checked_but_not_edited(step, is_edited):
    text = unit("<source>a</source><target>b</target>", f' m:confirmed="{step}"')
    (segment,) = segments(text, "xliff")
    assert not segment.locked
    assert (segment.draft_allows or bool)([Replacement(0, 1, "c")]) == is_edited


@pytest.mark.parametrize("mark", ['mtype="x-sdl-deleted"', 'mtype="x-mq-tc" mq:tctype="del"'])
def test_deleted_text_is_no_part_of_a_sentence(mark):
    text = trados("Draft", f"le <mrk {mark}>vieux </mrk>chef")
    assert segments(text, "xliff")[0].draft == "le chef"
    edited = translate(text, "xliff", replacing("le chef", "la cheffe"))
    assert f"la <mrk {mark}>vieux </mrk>cheffe" in edited
    source = f"<source>a <mrk {mark}>b </mrk>c</source>"
    assert translate(unit(source), "xliff", shout, "fr") == unit(
        f"{source}<target{FOR_REVIEW}>A C</target>"
    )


@pytest.mark.parametrize(
    "text",
    [
        trados("ApprovedSignOff"),
        trados("ApprovedTranslation"),
        unit("<source>a</source><target>b</target>", ' mq:status="Proofread"'),
        unit("<source>a</source><target>b</target>", ' mq:status="Reviewer1Confirmed"'),
        unit("<source>a</source><target>b</target>", ' approved="yes"'),
        unit("<source>a</source><target>b</target>", ' translate="no"'),
        unit('<source>a</source><target state="signed-off">b</target>'),
        version_2(
            '<unit><segment state="final"><source>a</source><target>b</target></segment></unit>'
        ),
        version_2(
            '<group translate="no"><unit><segment><source>a</source><target>b</target>'
            "</segment></unit></group>"
        ),
    ],
)
def test_locked_segments_are_context_and_never_change(text):
    assert [(s.text, s.draft, s.locked) for s in segments(text, "xliff")] == [("a", "b", True)]
    assert translate(text, "xliff", shout, "fr") == text


def test_targets_are_drafts_unless_they_copy_the_source():
    text = version_2(
        '<unit><segment><source>Hi <ph id="1"/></source><target><ph id="1"/>, '
        "salut</target></segment>"
        "<ignorable><source> </source></ignorable>"
        "<segment><source>Go</source><target>Go</target></segment></unit>"
        '<unit translate="no"><segment><source>Brand</source></segment></unit>'
    )
    assert [(s.text, s.draft) for s in segments(text, "xliff")] == [
        ("Hi {1}", "{1}, salut"),
        ("Go", None),
    ]


def test_the_target_language_is_added():
    units = "<unit><segment{}><source>a</source>{}</segment></unit>"
    translated = version_2(units.format(FOR_REVIEW_2, "<target>A</target>"))
    assert translate(version_2(units.format("", ""), ""), "xliff", shout, "fr") == translated


@pytest.mark.parametrize(
    ("before", "translator", "after"),
    [
        (unit("<source>a</source>"), shout, unit('<source>a</source><target state="translated">A</target>')),
        (unit(f"<source>a</source><target{FOR_REVIEW}>b</target>"), keep, unit('<source>a</source><target state="translated">b</target>')),
        (trados("Translated"), replacing("b", "c", ("why",)), trados("Translated", "c")),
        (version_2(f"<unit><segment{FOR_REVIEW_2}><source>a</source><target>b</target></segment></unit>"), keep, version_2('<unit><segment state="translated"><source>a</source><target>b</target></segment></unit>')),
    ],
)  # fmt: skip
def test_what_a_person_has_reviewed_needs_no_review(before, translator, after):
    assert translate(before, "xliff", reviewed(translator), "fr") == after


@pytest.mark.parametrize("typed", ["a.", "b."])
def test_a_target_needs_review_while_one_of_its_segments_does(typed):
    marks = '<mrk mtype="seg" mid="1">a.</mrk> <mrk mtype="seg" mid="2">b.</mrk>'
    source = f"<source>a. b.</source><seg-source>{marks}</seg-source>"
    output = translate(unit(source), "xliff", reviewed(shout, only=typed), "fr")
    target = marks.replace("a.", "A.").replace("b.", "B.")
    assert output == unit(f"{source}<target{FOR_REVIEW}>{target}</target>")


def test_line_breaks_in_a_message_are_kept_but_indentation_is_not():
    for source, target in (
        ("Saved.\n\nClose?", "Fait.\n\nFermer ?"),
        ("Saved.\n  Close?", "Fait. Fermer ?"),
    ):
        output = translate(unit(f"<source>{source}</source>"), "xliff", says("Fait. Fermer ?"))
        assert f">{target}</target>" in output


def test_an_edited_target_gets_a_state_and_a_note_and_the_others_nothing():
    def file(first):
        other = "<source>b</source><target state='translated'>B &#233;</target>"
        return version_1(
            f'<trans-unit id="1">\n <source>Hi <x id="n"/></source>\n {first}</trans-unit>'
            f'<trans-unit id="2">{other}</trans-unit>',
            language="",
        )

    before = file("<target state='new'><g id='9'>Cher</g>  <x id=\"n\"/></target>")
    after = file(
        "<target state='needs-review-translation'><g id='9'>Chère</g>  <x id=\"n\"/></target>"
        '\n <note from="docdecoder">Sam &amp; I</note>'
    )
    edit = replacing("Cher", "Chère", notes=("Sam & I",))
    assert segments(before, "xliff")[0].draft_protected == ((5, 8),)
    assert translate(before, "xliff", keep, "fr") == before
    assert translate(before, "xliff", edit, "fr") == after
    assert write(drafted(before, before, "xliff"), edit, "fr") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<m:x/><originalData/>", "<m:x/><notes>@</notes><originalData/>"),
        ("<notes><note>n</note></notes>", "<notes><note>n</note>@</notes>"),
        ("<notes/>", "<notes>@</notes>"),
    ],
)
def test_version_2_has_one_notes_element_for_all_the_segments_of_a_unit(before, after):
    def file(head, state, word):
        segment = f"<segment{state}><source>a</source><target>{word} @</target></segment>"
        return version_2(
            f"<unit>{head}{segment.replace('@', 'x')}{segment.replace('@', 'y')}</unit>"
        )

    def edit(segment):
        return TranslatedSegment(segment.draft.replace("il", "elle"), notes=(segment.draft,))

    note = '<note category="docdecoder" appliesTo="target">il {}</note>'
    notes = after.replace("@", note.format("x") + note.format("y"))
    assert translate(file(before, ' state="reviewed"', "il"), "xliff", edit) == file(
        notes, FOR_REVIEW_2, "elle"
    )


def test_a_draft_files_segments_are_matched_by_id_filled_in_or_left_locked():
    def file(*parts):
        part = '<segment id="{}"{}><source><pc id="1">a</pc> b</source>{}</segment>'
        return version_2(f'<unit id="u">{"".join(part.format(*one) for one in parts)}</unit>')

    source = file(("s", "", ""), ("t", "", ""))
    final = ("t", ' state="final"', "<target>T</target>")
    draft = file(final, ("s", "", ""))
    found = drafted_segments(source, draft, "xliff")
    assert [(s.draft, s.locked) for s in found] == [(None, False), ("T", True)]
    assert drafted(source, draft, "xliff").needs_links
    assert write(drafted(source, draft, "xliff"), shout) == file(
        final, ("s", FOR_REVIEW_2, '<target><pc id="1">A</pc> B</target>')
    )
