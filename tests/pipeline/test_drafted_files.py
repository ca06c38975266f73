"""What is reported as made is in the file, whatever its spelling. The examples are model-written."""

import unicodedata

import pytest

from docdecoder import Translator
from tests.formats.test_subtitles import srt


@pytest.fixture(scope="module")
def translator():
    return Translator("fr", judge="none", threads=1)


def xliff(attributes):
    unit = "<source>The director is ready.</source><target>Le directeur est prêt.</target>"
    body = f'<body><trans-unit id="1" {attributes}>{unit}</trans-unit></body>'
    return f'<xliff version="1.2"><file>{body}</file></xliff>'


@pytest.mark.parametrize(
    ("format", "text", "draft", "status"),
    [
        ("srt", srt("Talk to", "the director."), srt("Parlez à", "la directrice."), "made"),
        (
            "srt",
            srt("Talk", "to", "the", "director."),
            srt("Parlez", "à", "la", "directrice."),
            "suggested",
        ),
        ("xliff", xliff('m:confirmed="0"'), None, "made"),
        ("xliff", xliff('m:confirmed="1"'), None, "suggested"),
    ],
    ids=range(4),
)
def test_a_finding_is_made_only_if_its_edit_is_in_the_output(
    translator, format, text, draft, status
):
    genders = {"director": "female" if format == "xliff" else "male"}
    result = translator.translate(text, format=format, draft=draft, genders=genders)
    assert {finding.status for finding in result.findings} == {status}
    assert (result.text != (draft or text)) == bool(result.changes) == (status == "made")


@pytest.mark.parametrize(
    "spell",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’"),
        lambda text: text.replace("'", "&#39;"),
        lambda text: text.replace("direc", "direc\u00ad"),
        lambda text: text.replace("direc", "&direc"),
    ],
)
def test_a_drafts_spelling_decides_nothing_and_stays(translator, spell):
    text, draft = "Today the director has arrived.", "Aujourd'hui, le directeur est arrivé."
    result = translator.translate(text, draft=spell(draft), genders={"director": "female"})
    assert result.text == spell("Aujourd'hui, la directrice est arrivée.")
