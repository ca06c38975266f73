"""What discourse analysis finds in an English document."""

from dataclasses import dataclass

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender


@dataclass(frozen=True)
class Mention:
    """A word whose translation may show a person's gender.

    That is the head of a noun phrase, a pronoun, or an adjective or participle said of the person.
    """

    word: WordRef
    confidence: float  # that this word belongs to someone of the person's gender, 0 to 1
    is_participant: bool = False  # it is said of "I", "you" or "we", which can mean nobody else
    is_narrated: bool = False  # that pronoun is in no quotation, and under no label or dash


@dataclass(frozen=True)
class Person:
    name: str  # as `--gender` would name them
    gender: PersonGender | None  # None without evidence
    mentions: tuple[Mention, ...]
    evidence: WordRef | None = None  # the word that shows the gender; None if the user gave it
    label: str = ""  # a speaker's, if that shows the gender and no word does
    is_group: bool = False


@dataclass(frozen=True)
class Anaphor:
    """An it, they or them that stands for a noun."""

    word: WordRef
    # Heads of full noun phrases with their probabilities, likeliest first. What is missing
    # from a sum of 1 is the chance that the pronoun stands for none of them.
    antecedents: tuple[tuple[WordRef, float], ...]
