"""What is known of a passage beside its text, for an engine that can be told."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from docdecoder.core.project import EVERYBODY, Character, Pair
from docdecoder.features.context import FeatureContext
from docdecoder.features.glossary.occurrences import find_occurrences
from docdecoder.features.precedents import as_glossary
from docdecoder.pipeline.settings import is_named, words_in
from docdecoder.seeds.base import Briefing

if TYPE_CHECKING:
    from docdecoder.pipeline.state import DocumentState

_SURE = 0.8  # that a word belongs to someone of that gender; a guess could mislead the engine
_NEAR = 12  # sentences; people go on talking long after they are named


def brief(document: "DocumentState", sentences: Sequence[int]) -> Briefing:
    context, project, units = document.context, document.context.project, document.passage.units
    segments = [units[at].segment for at in sentences]
    lines = document.stated_lines
    speakers = [lines[at].speaker or document.task.document.segments[at].speaker for at in segments]
    near = units[max(sentences[0] - _NEAR, 0) : sentences[-1] + _NEAR + 1]
    listeners = (lines[at].listener for at in segments)
    words = words_in(filter(None, (*(one.source.text for one in near), *speakers, *listeners)))

    def is_present(name: str) -> bool:
        names = person.names if (person := project.person(name)) else [name]
        return name in (EVERYBODY, "I", "you") or any(is_named(one, words) for one in names)

    genders = {
        person.name: person.gender
        for person in (context.people if document.setup.features else ())
        if person.gender
        and not (project.person(person.name) or Character("")).gender
        and any(m.word.sentence in sentences and m.confidence >= _SURE for m in person.mentions)
    }
    for one in project.people:
        if one.gender and (
            is_present(one.name) if one.segment is None else one.segment in segments
        ):
            genders[_introduced(one)] = one.gender
    registers = {
        _between(pair): pair.manner
        for pair in project.pairs
        if pair.manner in ("formal", "informal") and all(map(is_present, pair[:2]))
    }
    return Briefing(speakers, genders, registers, context.once(_terms))


def _introduced(person: Character) -> str:
    return f"{person.name} ({', '.join(person.also)})" if person.also else person.name


def _between(pair: Pair) -> str:
    return EVERYBODY if pair.is_general else f"{pair.speaker} to {pair.listener}"


def _terms(context: FeatureContext) -> dict[str, str]:
    """All the document's, so that an engine which stores them has to do so only once."""
    groups = (*context.once(as_glossary).once(find_occurrences), *context.once(find_occurrences))
    return {first.entry.source: first.entry.target for first, *_ in groups}
