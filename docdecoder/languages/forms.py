"""What the decoder asks of a target language's morphology."""

from typing import Literal, NamedTuple, Protocol

from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.core.document import Replacement as Replacement

Gender = Literal["Masc", "Fem", "Neut"]
Number = Literal["Sing", "Plur"]


class Reading(NamedTuple):
    """A target word's grammar. None stands for unknown or unmarked."""

    form: str
    lemma: str
    upos: str
    gender: Gender | None
    number: Number | None
    fixed: bool = False  # a word whose gender says nothing of a person's: "la personne"
    also: Gender | None = None  # a second gender with the same form: "ihm" is Masc, also Neut
    clashes: bool = False  # a noun whose article has another gender: "la desarrollador"
    guessed: bool = False  # a noun that only a rule pairs, so that it may name a thing: "moniteur"

    def allows(self, gender: Gender) -> bool:
        return self.gender is None or gender in (self.gender, self.also)


def number_of(noun: Word) -> Number:
    return "Plur" if noun.feats.get("Number") == "Plur" else "Sing"


# All that one change of a sentence takes, in text order and without overlaps.
Edit = tuple[Replacement, ...]


class Morphology(Protocol):
    """Each change is complete, with everything that agrees, or it is None."""

    def read(self, sentence: Sentence, index: int) -> Reading:
        """A word's grammar in its sentence: "la journaliste" is feminine by its article."""

    def read_alone(self, form: str) -> Reading:
        """A word's likeliest grammar with no sentence around it, as in a phrase table."""

    def regender_person(
        self, sentence: Sentence, index: int, gender: Gender, *, singular: bool = False
    ) -> Edit | None:
        """Give a gender to the person whom a noun, name, pronoun or predicate stands for.

        The edit is empty if all agrees already. "Neut" asks for neutral forms.
        `singular` says that the word means one person, though "die Lehrer" reads as a plural;
        a noun that can only be a plural is then refused.
        """

    def regender_pronoun(
        self, sentence: Sentence, index: int, gender: Gender, *, is_subject: bool | None = None
    ) -> Edit | None:
        """Make a subject or object pronoun, or a dropped subject's predicate, take a gender.

        `is_subject` is said of the English. It helps to tell whether "es" becomes "er" or "ihn".
        """

    def replace_noun(
        self, sentence: Sentence, index: int, term: str, *, number: Number | None = None
    ) -> Edit | None:
        """Put a term, given in its dictionary form, in the place of a noun.

        `number` is the English noun's. It decides where the noun's own phrase leaves that open.
        """

    def replace_word(self, sentence: Sentence, index: int, term: str, upos: str) -> Edit | None:
        """Likewise for a "VERB" or an "ADJ", which takes the old one's tense or agreement."""

    def knows(self, form: str) -> bool:
        """Whether the language's word list has a form."""

    def other_genders(self, form: str) -> tuple[str, ...]:
        """A word's forms in the other genders: its arcs in the inflection lattice."""
