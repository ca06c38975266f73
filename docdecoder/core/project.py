"""What is settled for a whole book, series or product, in one target language.

An entry with `found` was read from the texts and is evidence; `found` says what showed it, and
where. Any other entry was stated by the user, and is certain.
"""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeVar

from docdecoder.core.document import GivenGender, GlossaryEntry, PersonGender
from docdecoder.core.formality import Formality, Manner

EVERYBODY = "everybody"  # as a speaker or a listener

QuestionKind = Literal["gender", "who", "address", "term", "speaker"]

_PLACE = re.compile(
    r"(?:(?P<file>.+?)[,:]\s*)?(?P<unit>cue|line|paragraph|segment)s?\s+(?P<first>\d{1,9})"
    r"(?:\s*(?:-|–|to)\s*(?P<last>\d{1,9}))?",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"\b[^\W\da-z_]\w+")


def name_key(name: str) -> str:
    """The same for "The Caretaker" and "caretaker", and for "Dr. Lee" and "dr lee"."""
    words = unicodedata.normalize("NFC", name).lower().replace("-", " ").split()
    has_article = len(words) > 1 and words[0] in ("the", "a", "an")
    return " ".join(word.rstrip(".") for word in words[has_article:])


class Character(NamedTuple):
    name: str  # or a noun, a speaker's label, "I" or "you"
    gender: PersonGender | None = None
    also: tuple[str, ...] = ()  # other names, and descriptions such as "the caretaker"
    found: str = ""
    segment: int | None = None  # from 0 within one document, if the entry holds only there

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.also


class Pair(NamedTuple):
    """How one person addresses another. A text speaks to its reader as "I" to "you"."""

    speaker: str
    listener: str
    manner: Manner
    found: str = ""
    is_flag: bool = False  # a flag has to match somebody, and an entry of the file need not

    @property
    def is_general(self) -> bool:
        return self.speaker == self.listener == EVERYBODY


class Term(NamedTuple):
    """A term or a name."""

    source: str
    target: str
    found: str = ""
    line: int = 0  # of the glossary that it comes from


class Quotes(NamedTuple):
    style: str = "auto"  # as `--quotes` takes it
    found: str = ""


_Entry = TypeVar("_Entry", Character, Pair, Term, Quotes)


class Place(NamedTuple):
    """A file, or a range of its lines, cues, paragraphs or segments. They count from 1."""

    file: str = ""  # empty for any
    unit: str = ""  # empty for all of the file
    first: int = 0
    last: int = 0

    @classmethod
    def parse(cls, text: str) -> Self:
        """Such as "ep1.srt, cues 12-15", "line 4" or "ch2.txt"."""
        if not (found := _PLACE.fullmatch(text.strip())):
            return cls(text.strip())
        first, last = int(found["first"]), int(found["last"] or found["first"])
        return cls(found["file"] or "", found["unit"].lower(), first, last)

    def __str__(self) -> str:
        one, many = f"{self.unit} {self.first}", f"{self.unit}s {self.first}-{self.last}"
        part = self.unit and (one if self.first == self.last else many)
        return ", ".join(filter(None, (self.file, part)))

    def is_in(self, file: str) -> bool:
        """ "ep1" stands for "ep1.en.srt" too."""
        return not self.file or f"{file}.".casefold().startswith(f"{self.file}.".casefold())

    def covers(self, other: "Place") -> bool:
        is_inside = other.unit == self.unit and self.first <= other.first <= self.last
        return self.is_in(other.file) and (is_inside or not self.unit)


class Lines(NamedTuple):
    """What the user states of a place."""

    place: Place
    speaker: str = ""
    listener: str = ""
    who: tuple[tuple[str, str], ...] = ()  # descriptions or "I", each with whom it means here


class Question(NamedTuple):
    kind: QuestionKind
    subject: str  # a name, a description, "SPEAKER > LISTENER", a term or a place
    places: int = 0  # that depend on the answer
    hint: str = ""  # the likely answers, and one of the places


@dataclass(frozen=True)
class Project:
    language: str | None = None
    people: tuple[Character, ...] = ()
    pairs: tuple[Pair, ...] = ()  # later ones override earlier ones
    terms: tuple[Term, ...] = ()
    quotes: Quotes = field(default_factory=Quotes)
    lines: tuple[Lines, ...] = ()  # later ones override earlier ones
    ignored: tuple[str, ...] = ()  # names and terms that a survey leaves out
    questions: tuple[Question, ...] = field(default=(), compare=False)  # the open ones
    path: str = field(default="", compare=False)

    @cached_property
    def glossary(self) -> tuple[GlossaryEntry, ...]:
        """The stated terms."""
        return tuple(GlossaryEntry(s, t, line) for s, t, found, line in self.terms if not found)

    def person(self, name: str) -> Character | None:
        """The one who has this name, or else the only one who is also called so, or in part."""
        key = name_key(name)
        bearers = self._bearers.get(key) or self._part_bearers.get(key, [])
        own = [one for one in bearers if name_key(one.name) == key] or bearers
        return own[0] if len(own) == 1 else None

    def main_name(self, name: str) -> str:
        return person.name if (person := self.person(name)) else name

    def pair(self, speaker: str, listener: str) -> Pair | None:
        """The entry for two people, under any of their names. A stated one comes first."""
        own = (name_key(self.main_name(one)) for one in (speaker, listener))
        speakers, listeners = ((key, EVERYBODY) for key in own)
        fitting = [self._pairs[s, t] for s in speakers for t in listeners if (s, t) in self._pairs]
        return min(fitting, key=lambda one: bool(one.found), default=None)

    def merged(self, other: "Project") -> Self:
        """The other's entries win, but a found one never replaces a stated one."""
        quotes = [one for one in (self.quotes, other.quotes) if one != Quotes()] or [Quotes()]
        questions = {one[:2]: one for one in (*self.questions, *other.questions)}
        return replace(
            self,
            language=other.language or self.language,
            people=_merged([*self.people, *other.people], lambda p: (name_key(p.name), p.segment)),
            pairs=_merged([*self.pairs, *other.pairs], lambda one: tuple(map(name_key, one[:2]))),
            terms=_merged([*self.terms, *other.terms], lambda one: one.source),
            quotes=_merged(quotes, lambda _: None)[0],
            lines=tuple({one.place: one for one in (*self.lines, *other.lines)}.values()),
            ignored=tuple(dict.fromkeys((*self.ignored, *other.ignored))),
            questions=tuple(questions.values()),
        )

    def with_genders(self, genders: Iterable[GivenGender]) -> Self:
        """Later ones override earlier ones."""
        people = {(name_key(one.name), one.segment): one for one in self.people}
        for given in genders:
            known = self.person(given.name) or Character(given.name)
            stated = known._replace(gender=given.gender, found="", segment=given.segment)
            people[name_key(known.name), given.segment] = stated
        return replace(self, people=tuple(people.values()))

    def with_formality(self, formality: Formality) -> Self:
        """A manner for everybody takes the place of all the project's pairs."""
        general = Pair(EVERYBODY, EVERYBODY, formality.manner)
        kept = self.pairs if formality.manner == "auto" else (general,)
        return replace(self, pairs=(*kept, *(Pair(*one, is_flag=True) for one in formality.pairs)))

    def with_glossary(self, glossary: Iterable[GlossaryEntry]) -> Self:
        stated = [Term(source, target, line=line) for source, target, line in glossary]
        listed = {one.source.casefold() for one in stated}
        kept = (one for one in self.terms if one.source.casefold() not in listed)
        return replace(self, terms=(*stated, *kept))

    def with_quotes(self, style: str) -> Self:
        return self if style == "auto" else replace(self, quotes=Quotes(style))

    @cached_property
    def _bearers(self) -> dict[str, list[Character]]:
        return self._index(lambda name: [name])

    @cached_property
    def _part_bearers(self) -> dict[str, list[Character]]:
        return self._index(lambda name: _CAPITALISED.findall(name))

    def _index(self, parts: Callable[[str], Iterable[str]]) -> dict[str, list[Character]]:
        bearers: dict[str, list[Character]] = {}
        for person in (one for one in self.people if one.segment is None):
            for key in {name_key(part) for name in person.names for part in parts(name)}:
                bearers.setdefault(key, []).append(person)
        return bearers

    @cached_property
    def _pairs(self) -> dict[tuple[str, ...], Pair]:
        return {
            tuple(name_key(self.main_name(name)) for name in one[:2]): one
            for one in sorted(self.pairs, key=lambda one: not one.found)
        }


def _merged(entries: Iterable[_Entry], key: Callable[[_Entry], Hashable]) -> tuple[_Entry, ...]:
    kept: dict[Hashable, _Entry] = {}
    for entry in entries:
        if not entry.found or kept.get(key(entry), entry).found:
            kept[key(entry)] = entry
    return tuple(kept.values())
