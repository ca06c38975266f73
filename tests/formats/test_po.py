import io
import shutil
import subprocess

import pytest
from babel.messages.pofile import read_po
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.core.document import Replacement
from docdecoder.core.errors import InputError
from docdecoder.formats.sources import open_source, source_from_text
from tests.formats.translators import (
    drafted,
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

TEMPLATE = r"""# A title.
#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#. for translators
#: a.c:1
#, c-format
msgctxt "bin"
msgid "%d file"
msgid_plural "%d files, 5%% \"full\""
msgstr[0] ""
msgstr[1] ""

msgid ""
"usage:\n"
"  -h\tshow help\n"
msgstr ""

#~ msgid "old"
#~ msgstr "vieux"
"""
DRAFT = 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=2; plural=n>1;\\n"\n'
DRAFT += '\n#: a.c\n#| msgid "Old"\nmsgid "It is green."\nmsgstr "Il est "\n"vert."\n'


def fill(segment):
    return keep(segment) if segment.draft else shout(segment)


def msgfmt(text):
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")
    command = ["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True)


def test_a_template_becomes_a_catalogue():
    translated = translate(TEMPLATE, "po", shout, "fr")
    catalogue = read_po(io.StringIO(translated), abort_invalid=True)
    counted, usage = list(catalogue)[1:]
    assert counted.string == ("%d FILE", '%d FILES, 5%% "FULL"')
    assert (counted.context, counted.auto_comments) == ("bin", ["for translators"])
    assert counted.flags >= {"fuzzy", "c-format"}
    assert (usage.string, usage.fuzzy) == ("USAGE:\n  -H\tSHOW HELP\n", True)
    assert (str(catalogue.locale), catalogue.plural_expr) == ("fr", "(n > 1)")
    assert translated.endswith('#~ msgid "old"\n#~ msgstr "vieux"\n')
    assert msgfmt(translated).returncode == 0


def test_each_string_is_a_document():
    counted, usage = source_from_text(TEMPLATE, "po").documents()
    assert [one.plural and one.plural.category for one in usage.segments] == [None] * 3
    one, other = (segment.plural for segment in counted.segments)
    assert (one.message, one.category, other.category) == (other.message, "one", "other")
    german = TEMPLATE.replace("EXPRESSION", "(n != 1)")
    assert segments(german, "po")[0].plural.category == "=1"


@pytest.mark.parametrize(
    ("dialect", "translation", "expected"),
    [
        ("c", "%1$s de %2$s, 5 %%", '"%s de %s, 5 %%"'),
        ("c", "%2$s a %1$s, 5 %%", '"%2$s a %1$s, 5 %%"'),
        ("python", "%1$s de %2$s, 5 %%", '"%s de %s, 5 %%"'),
        ("python", "%2$s a %1$s, 5 %%", '""'),
    ],
)
def test_directives_that_change_places_are_numbered(dialect, translation, expected):
    source = source_from_text(f'#, {dialect}-format\nmsgid "%s of %s, 5%%"\nmsgstr ""\n', "po")
    translated = write(source, says(translation), "fr")
    assert translated.endswith(f"msgstr {expected}\n")
    assert bool(source.warnings) == (expected == '""')
    assert source.warnings or msgfmt(translated).returncode == 0


@pytest.mark.parametrize("draft", ["%s a %d", "%2$d de %1$s"])
def test_a_draft_has_the_directives_of_its_english(draft):
    (segment,) = segments(f'#, c-format\nmsgid "%s has %d"\nmsgstr "{draft}"\n', "po")
    assert all(segment.text[start:end] in segment.draft for start, end in segment.protected)


def test_a_translation_of_an_earlier_msgid_says_so_and_takes_no_edit():
    assert segments(DRAFT, "po")[0].earlier_text is None
    (segment,) = segments(DRAFT.replace('#| msgid "Old"', '#, fuzzy\n#| msgid "O"\n#| "ld"'), "po")
    assert segment.earlier_text == "Old"
    assert not segment.draft_allows([Replacement(0, 2, "Elle")])


@pytest.mark.parametrize(
    "entry", ['msgid "translator-credits"', 'msgctxt "NAME OF TRANSLATORS"\nmsgid "Your names"']
)
def test_credits_are_not_translated(entry):
    assert texts(f'{entry}\nmsgstr ""\n', "po") == []


def test_an_empty_string_stays_empty_if_no_model_fills_it():
    text = DRAFT + '\nmsgid "Save"\nmsgstr ""\n'
    assert write(drafted(text, text, "po"), keep, "fr") == text


def test_a_percent_sign_that_a_translation_adds_is_no_directive():
    text = '#, c-format\nmsgid "%d percent"\nmsgstr ""\n'
    translated = translate(text, "po", says("%d % fait"), "fr")
    assert '"%d %% fait"' in translated
    assert msgfmt(translated).returncode == 0


def test_a_draft_is_marked_only_where_it_is_edited():
    assert translate(DRAFT, "po", keep, "fr") == DRAFT
    edit = replacing("vert", "verte", notes=("a\nreason",))
    expected = DRAFT.replace("vert.", "verte.").replace("#|", "#, fuzzy\n#|")
    expected = expected.replace("#: a.c", "# docdecoder: a reason\n#: a.c")
    assert translate(DRAFT, "po", edit, "fr") == expected
    assert write(drafted('msgid "It is green."\nmsgstr ""\n', DRAFT, "po"), edit, "fr") == expected


def test_the_declared_charset_is_read(save):
    text = DRAFT.replace("UTF-8", "ISO-8859-15").replace("vert", "cœur à 5 €")
    written = write(open_source(save(text.encode("iso-8859-15"), "a.po")), keep, "fr")
    assert written == written.replace("ISO-8859-15", "UTF-8") and "cœur à 5 €" in written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "b\n', ":2: not PO"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""', ":3: this msgid belongs to no entry"),
        ('\nmsgid "a"\n', ":2: this entry has no msgstr"),
    ],
)
def test_faults(text, message):
    with pytest.raises(InputError, match=message):
        translate(text, "po", fill, "de")


@given(
    st.lists(st.sampled_from([*"ab %<>{}&_#", "\\n", "\\t", '\\"', "\\\\", "%s", "<b>", "</b>"]))
)
def test_any_string_comes_back_with_its_signs(parts):
    text = f'msgid "x{"".join(parts)}"\nmsgstr ""\n'
    (message,) = [one for one in read_po(io.StringIO(translate(text, "po", shout))) if one.id]
    assert sorted(message.string.lower()) == sorted(message.id) or not texts(text, "po")


def test_samples(shared_data):
    for path in (shared_data / "formats" / "po").iterdir():
        translated = write(open_source(path), fill)
        original = subprocess.run(["msgfmt", "-c", "-o", "-", path], capture_output=True)
        assert original.returncode or not msgfmt(translated).returncode, path.name
        assert all(
            s.draft for d in source_from_text(translated, "po").documents() for s in d.segments
        )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("flags", "left"), [("fuzzy", ""), ("fuzzy, c-format", "#, c-format\n")])
def test_an_entry_that_a_person_has_confirmed_is_no_longer_fuzzy(flags, left, line_end):
    entry = 'msgid "New"\nmsgstr "Neuf"\n'
    text = f'#, {flags}\n#| msgid "Old"\n{entry}'.replace("\n", line_end)
    output = translate(text, "po", reviewed(keep), "fr").replace(line_end, "\n")
    assert output.endswith(f'"\n\n{left}{entry}')


@pytest.mark.parametrize(("typed", "is_fuzzy"), [(None, False), ("cat", True), ("cats", True)])
@pytest.mark.parametrize("draft", ["", "chien"])
def test_an_entry_is_fuzzy_unless_all_its_changed_forms_are_reviewed(draft, typed, is_fuzzy):
    text = f'msgid "cat"\nmsgid_plural "cats"\nmsgstr[0] "{draft}"\nmsgstr[1] "{draft}"\n'
    output = translate(text, "po", reviewed(says("chat"), only=typed), "fr")
    assert (output.count('"chat"'), output.count("fuzzy")) == (2, is_fuzzy)
