"""What is known of a passage beside its text, for an engine that can be told."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from docdecoder.features.glossary.occurrences import find_occurrences
from docdecoder.seeds.base import EVERYBODY, Briefing

if TYPE_CHECKING:
    from docdecoder.pipeline.state import DocumentState

_SURE = 0.8  # that a word belongs to someone of that gender; a guess could mislead the engine


def brief(document: "DocumentState", sentences: Sequence[int]) -> Briefing:
    context, task, units = document.context, document.task, document.passage.units
    segments = [units[at].segment for at in sentences]
    genders = {
        person.name: person.gender
        for person in (context.people if document.setup.features else ())
        if person.gender
        and any(m.word.sentence in sentences and m.confidence >= _SURE for m in person.mentions)
    }
    genders |= {one.name: one.gender for one in task.genders if one.segment in (None, *segments)}
    formality = context.formality
    manners = {EVERYBODY: formality.manner}
    manners |= {f"{pair.speaker} to {pair.listener}": pair.manner for pair in formality.pairs}
    # All the document's terms, so that an engine which stores them has to do so only once.
    entries = [first.entry for first, *_ in context.once(find_occurrences)]
    return Briefing(
        [task.document.segments[segment].speaker for segment in segments],
        genders,
        {pair: manner for pair, manner in manners.items() if manner in ("formal", "informal")},
        {entry.source: entry.target for entry in entries},
    )
