"""Drafts that are out of step with their source. The examples are model-written."""

import gzip
import json
from itertools import islice

import pytest

from docdecoder.core.document import Replacement, TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.formats.mending import DraftedSource
from docdecoder.formats.sources import source_from_text
from docdecoder.pipeline.pairing import PairedSource, naming_first_gap, pair_texts
from tests.formats import word
from tests.formats.test_subtitles import srt
from tests.formats.translators import write_bytes

PAIRS = {
    "Welcome to our new office.": "Bienvenue dans notre nouveau bureau.",
    "The director arrived on Monday.": "Le directeur est arrivé lundi.",
    "The manager left on Friday.": "Le gérant est parti vendredi.",
    "Thank you for your help.": "Merci pour votre aide.",
    "We will see you tomorrow.": "Nous vous verrons demain.",
}
ENGLISH, FRENCH = list(PAIRS), list(PAIRS.values())
SHIFTED = [FRENCH[0], *FRENCH[2:4], "Le train roule vers la montagne.", FRENCH[4]]
LAYOUTS = {
    "text": "\n\n".join,
    "markdown": "\n\n".join,
    "lines": "\n".join,
    "html": lambda texts: "".join(f"<p>{one}</p>" for one in texts),
    "jsonl": lambda texts: json.dumps({"text": texts}, ensure_ascii=False),
    "sgml": lambda texts: f"<doc>{''.join(f'<seg>{one}</seg>' for one in texts)}</doc>",
    "docx": lambda texts: word.docx(*map(word.run, texts)),
    "srt": lambda texts: srt(*texts),
}


def paired(source, draft, format):
    source, draft = source_from_text(source, format), source_from_text(draft, format)
    return PairedSource(DraftedSource(source, draft), draft, "fr")


def marked(file, format):
    """The file after each draft that may be edited has got the number of its English."""

    def mark(segment):
        edit = (Replacement(0, 0, f"#{ENGLISH.index(segment.text)}"),)
        if segment.locked or not segment.draft or not (segment.draft_allows or bool)(edit):
            return TranslatedSegment(segment.draft or "")
        return TranslatedSegment(edit[0].text + segment.draft, replacements=edit)

    data = write_bytes(file, mark)
    return word.shown(data) if format == "docx" else data.decode()


@pytest.mark.parametrize("format", LAYOUTS)
def test_a_draft_is_edited_only_for_the_segment_that_it_translates(format):
    file = paired(LAYOUTS[format](ENGLISH), LAYOUTS[format](SHIFTED), format)
    text = marked(file, format)
    numbers = [0, 4] if format == "srt" else [0, 2, 3, 4]  # a cue's timing holds it in its place
    assert all(f"#{number}{FRENCH[number]}" in text for number in numbers)
    assert text.count("#") == len(numbers)
    assert "is not the translation of 'The director arrived on Monday.'" in file.warnings[0]


def test_cues_are_paired_by_their_timing_if_one_is_lost_and_another_added():
    cues = srt(*FRENCH, "Sous-titres de Paul.").split("\n\n")
    draft = "\n\n".join(cues[:1] + cues[2:])
    text = marked(paired(srt(*ENGLISH), draft, "srt"), "srt")
    assert all(f"#{number}{FRENCH[number]}" in text for number in (0, 2, 3, 4))
    assert text.count("#") == 4


def test_untranslated_and_empty_segments_are_in_step():
    draft = [ENGLISH[0], "", ENGLISH[2], "", FRENCH[4]]
    assert not paired("\n".join(ENGLISH), "\n".join(draft), "lines").warnings


def test_a_long_run_of_placeholders_is_in_step():
    assert not paired("\n".join(ENGLISH * 3), "\n".join(["TODO"] * 15), "lines").warnings


@pytest.mark.parametrize(
    ("draft", "place"),
    [([FRENCH[0], *FRENCH[2:]], "line 3"), (FRENCH[:4], "line 9"), ([*FRENCH, SHIFTED[3]], "end")],
)
def test_a_draft_with_another_number_of_paragraphs_is_refused_at_its_first_gap(draft, place):
    source, draft = (source_from_text("\n\n".join(one)) for one in (ENGLISH, draft))
    refused = pytest.raises(InputError, match=f"but the source has 5; .* source's {place}$")
    with refused, naming_first_gap(source, draft):
        list(DraftedSource(source, draft).documents())


def test_another_text_is_refused_at_its_first_place():
    source, draft = [*ENGLISH, *ENGLISH[1:3] * 6], [*FRENCH, *FRENCH[3:] * 6]
    with pytest.raises(InputError, match="line 6 is not the translation of 'The director"):
        paired("\n".join(source), "\n".join(draft), "lines")


@pytest.mark.parametrize("language", ["fr", "de", "es"])
def test_a_human_translation_is_in_step_and_a_long_shift_of_it_is_found(shared_data, language):
    def lines(side):
        path = shared_data / "parallel" / f"en-{language}" / f"newstest2012.{side}.gz"
        with gzip.open(path, "rt", encoding="utf-8") as file:
            return list(islice(file, 100))

    source, draft = lines("en"), lines(language)
    assert pair_texts(source, draft, language) == list(range(100))
    assert pair_texts(source, draft[3:] + draft[50:53], language)[3:] == list(range(97))
