"""What one document shows of a work's people, address and terms, for a survey to add up."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import regex

from docdecoder.analysis.english import lexicon
from docdecoder.analysis.syntax import Sentence
from docdecoder.core.document import PersonGender
from docdecoder.core.formality import Register
from docdecoder.core.project import Question, QuestionKind

LEAST_USES = 2  # of a register or a term. All must agree, as a translator may vary on purpose

_QUOTED_CHARACTERS = 60
_NAME = regex.compile(r"\w+(?:(?:[-'’]|\.? )\w+)*")


class Spot(NamedTuple):
    place: str  # such as "ch1.txt, line 12"
    sentence: str  # the English

    def cite(self, what: str, preposition: str) -> str:
        return f"{what} {preposition} {self.place}" if self.place else what


class Name(NamedTuple):
    """A name, a speaker's label or "I". A description has the title "the"."""

    title: str
    words: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Only the first run of words counts, as a parser may take a dash for part of a name."""
        words = (_NAME.findall(text.title() if text.isupper() else text) or [text])[0].split()
        is_titled = len(words) > 1 and lexicon.is_title(words[0].lower())
        return cls(words[0].rstrip(".") if is_titled else "", " ".join(words[is_titled:]))

    def __str__(self) -> str:
        return f"{self.title} {self.words}".strip()


NARRATOR, READER = Name("", "I"), Name("", "you")


class NameUse(NamedTuple):
    name: Name
    spot: Spot
    is_narrated: bool
    is_person: bool  # and not a place or a firm, by this use alone


class GenderSign(NamedTuple):
    name: Name
    gender: PersonGender
    confidence: float
    word: str  # that shows it
    spot: Spot
    is_drafted: bool = False  # the word is the translation's


class Description(NamedTuple):
    name: Name
    noun: str
    is_definite: bool


class AddressUse(NamedTuple):
    """One sentence's "you". Both names are None where the talk does not say who speaks."""

    speaker: Name | None
    listener: Name | None
    spot: Spot
    register: Register | None = None  # None without a draft
    wording: str = ""


class TermSighting(NamedTuple):
    source: str
    spot: Spot
    draft: Sentence | None = None
    target: str = ""  # empty if the links do not show it


@dataclass
class Sightings:
    names: list[NameUse] = field(default_factory=list)
    signs: list[GenderSign] = field(default_factory=list)
    gendered: list[tuple[Name, Spot]] = field(default_factory=list)  # words that depend on one
    descriptions: list[Description] = field(default_factory=list)
    address: list[AddressUse] = field(default_factory=list)
    terms: list[TermSighting] = field(default_factory=list)
    quotes: list[tuple[Mapping[str, int], Spot]] = field(default_factory=list)  # counts by style

    def extend(self, other: "Sightings") -> None:
        for name, own in vars(self).items():
            own += getattr(other, name)


def times(count: int, first: Spot) -> str:
    """As evidence is worded: "3 times from ch1.txt, line 5"."""
    if count == 1:
        return first.cite("once", "in")
    return first.cite("twice" if count == 2 else f"{count} times", "from")


def ask(kind: QuestionKind, subject: str, choices: str, spots: Sequence[Spot]) -> Question:
    """Its hint quotes an early place, and a short one if there is any."""
    spot = min(spots[:5], key=lambda one: len(one.sentence) > _QUOTED_CHARACTERS)
    sentence = textwrap.shorten(spot.sentence, _QUOTED_CHARACTERS, placeholder="…")
    example = ": ".join(filter(None, (spot.place, sentence)))
    return Question(kind, subject, len(spots), f"{choices}? {example}")
