"""The side panel: what the project holds, what this document shows, and what is still open."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from docdecoder.core.project import EVERYBODY, Character, Pair, Place, Project, Term, name_key
from docdecoder.core.results import PersonResult, SentenceResult
from docdecoder.pipeline.jobs.request import Response
from docdecoder.server.pages.answers import question_of
from docdecoder.server.pages.rows import Row

_MOST_FOUND = 40  # people, and terms, that the user has said nothing of
_MOST_UNUSED = 100  # stated terms, of which the rest are listed only where the document has them
_PARTICIPANTS = ("I", "you")
_NAMELESS = "a speaker"  # of any line that names none, so nothing can be stated of them
_WORD = re.compile(r"\w+")


class PersonEntry(NamedTuple):
    character: Character
    anchor: str = ""  # of the document that mentions them
    mentioned: PersonResult | None = None
    evidence: SentenceResult | None = None  # that shows their gender

    @property
    def stated(self) -> str:
        return "" if self.character.found else self.character.gender or ""

    @property
    def found(self) -> str:
        here = self.mentioned and self.mentioned.gender
        return "" if self.stated else here or self.character.gender or ""


class TermEntry(NamedTuple):
    source: str
    stated: str  # by the user
    otherwise: str  # the translation that the server's glossary or the text has
    origin: str  # of that


class SpeakerField(NamedTuple):
    question: str
    answer: str
    is_own: bool  # pasted text has no name, by which a shared project could tell its lines


class Panel:
    """`own` is the user's project. `surveyed` holds the server's too, and what was found."""

    def __init__(self, own: Project, surveyed: Project, response: Response, name: str) -> None:
        self._own, self._surveyed, self._name = own, surveyed, name
        self._results, self._recurring = response.documents, response.terms
        self.questions = surveyed.questions

    def people(self) -> list[PersonEntry]:
        """Those who are mentioned most come first."""
        project, entries = self._surveyed, dict[str, PersonEntry]()
        mentioned = [(n, one) for n, own in enumerate(self._results) for one in own.people]
        for number, person in sorted(mentioned, key=lambda pair: -len(pair[1].sentences)):
            character = project.person(person.name) or Character(person.name)
            at = person.evidence_sentence
            evidence = self._results[number].sentences[at - 1] if at else None
            entry = PersonEntry(character, f"d{number + 1}", person, evidence)
            entries.setdefault(name_key(character.name), entry)
        entries = dict(list(entries.items())[:_MOST_FOUND])
        names = [one for one in _PARTICIPANTS if one.lower() in self._words]
        names += [name for one in project.lines for name in (one.speaker, one.listener) if name]
        for character in (*project.people, *(Character(project.main_name(one)) for one in names)):
            entries.setdefault(name_key(character.name), PersonEntry(character))
        entries.pop(name_key(_NAMELESS), None)
        return list(entries.values())

    def pairs(self) -> list[tuple[str, Pair]]:
        """Each under its question, the one for everybody first."""
        pairs = (Pair(EVERYBODY, EVERYBODY, "auto"), *self._surveyed.pairs)
        return list({question_of(one): one for one in pairs}.items())

    def terms(self) -> list[TermEntry]:
        """Each once, whatever its capitals. Of two entries for a term, the first is in force."""
        stated = {one.source.lower(): one for one in self._own.terms[::-1] if not one.found}
        is_short = sum(not one.found for one in self._surveyed.terms) <= _MOST_UNUSED
        entries: dict[str, TermEntry] = {}
        for term in sorted(self._surveyed.terms, key=lambda one: bool(one.found)):
            key = term.source.lower()
            if key in stated:
                entry = TermEntry(stated[key].source, stated[key].target, "", "")
            else:
                entry = TermEntry(term.source, "", term.target, term.found or "from the server")
            if is_short or self._has(term):
                entries.setdefault(key, entry)
        for source, found, uses in islice(self._recurring.recurring(), _MOST_FOUND):
            targets = ", ".join(target for target, _ in found)
            entries.setdefault(source.lower(), TermEntry(source, "", targets, f"{uses} places"))
        return list(entries.values())

    def unlisted_terms(self) -> int:
        listed = {one.source.lower() for one in self.terms()}
        return len({one.source.lower() for one in self._surveyed.terms} - listed)

    def names(self) -> Iterator[str]:
        speakers = (one.speaker for own in self._results for one in own.sentences if one.speaker)
        people = (one.character.name for one in self.people())
        return (one for one in dict.fromkeys((*speakers, *people)) if one not in _PARTICIPANTS)

    def speaker_field(self, row: Row) -> SpeakerField | None:
        """A project names a speaker for a whole segment, by its place."""
        place = Place.parse(row.sentence.place)
        if place.file or not place.unit:
            place = Place("", "segment", row.sentence.segment, row.sentence.segment)
        if not row.opens_segment or (place.unit == "segment" and row.document > 1):
            return None
        place = place._replace(file=self._name)
        return SpeakerField(f"speaker: {place}", self._speaker_at(place), not self._name)

    def _speaker_at(self, place: Place) -> str:
        for lines in reversed(self._surveyed.lines):
            own = lines.place
            holds = not own.unit or (
                own.unit == place.unit and own.first <= place.first <= own.last
            )
            if holds and own.is_in(self._name) and (lines.speaker or lines.listener):
                return " > ".join(filter(None, (lines.speaker, lines.listener)))
        return ""

    def _has(self, term: Term) -> bool:
        words = _WORD.findall(term.source.lower())
        return all(one in self._words or f"{one}s" in self._words for one in words)

    @cached_property
    def _words(self) -> set[str]:
        texts = (one.source.lower() for own in self._results for one in own.sentences)
        return {word for text in texts for word in _WORD.findall(text)}
