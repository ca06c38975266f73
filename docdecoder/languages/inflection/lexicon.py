"""What every language's word-level morphology has: rules, a word list and ending trees."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from itertools import chain

from docdecoder.core.locations import shipped
from docdecoder.languages.forms import Gender, Reading
from docdecoder.languages.inflection.endings import load_trees
from docdecoder.languages.inflection.rules import UserForms, load_rules
from docdecoder.languages.inflection.wordlist import CACHED_WORDS, word_list

OPPOSITE: dict[Gender, Gender] = {"Masc": "Fem", "Fem": "Masc"}
GENDER_OF_LETTER: dict[str, Gender] = {"M": "Masc", "F": "Fem", "N": "Neut"}


class NounKind(Enum):
    """How a noun answers to a person's gender."""

    PERSON = auto()  # it has a counterpart, or serves both genders
    GUESS = auto()  # a rule gives a counterpart, but it may name a thing: changed only on request
    KIN = auto()  # its gender is its meaning: changed only on request
    FIXED = auto()


class Lexicon(ABC):
    """Words go in and come out in lower case."""

    def __init__(self, language: str, user: UserForms) -> None:
        self.user = user
        self.rules = load_rules(language)
        self.words = self.rules.words
        self.word_list = word_list(language)
        self.trees = load_trees(shipped(f"models/endings-{language}.safetensors"))
        self.masculine_of_neutral = lru_cache(CACHED_WORDS)(self._masculine_of_neutral)

    @abstractmethod
    def knows(self, form: str) -> bool: ...

    @abstractmethod
    def read(self, form: str, capitalized: bool) -> Reading:
        """A word's likeliest grammar out of context."""

    @abstractmethod
    def counterparts(self, form: str) -> list[str]:
        """A word's forms in the other genders, in any of its uses."""

    def _masculine_of_neutral(self, form: str) -> str | None:
        style = self.user.style
        styled = style.masculines_of(form, self._known_counterparts) if style else ()
        for masculine, listed in chain(self.user.masculines_of(form), styled):
            if listed or (not self.is_standard(form) and self.knows(masculine)):
                return masculine
        return None

    def _known_counterparts(self, form: str) -> list[str]:
        return self.counterparts(form) if self.knows(form) else []

    def is_standard(self, form: str) -> bool:
        """Whether a form has a use in which it is not neutral."""
        return self.knows(form) and not (self.user.style and form in self.user.style.unmistakable)

    def neutral(self, masculine: str, feminine: str) -> str | None:
        own, style = self.user.neutral(masculine, feminine), self.user.style
        return style.neutral(masculine, feminine) if style and not own else own

    def derive(
        self, word: str, gender: Gender, attested: Callable[[str], bool]
    ) -> tuple[str | None, bool]:
        """A word's counterpart by the ending rules, and whether it is attested.

        A user's rule comes first, then the first with an attested result, then the first
        productive one.
        """
        for ending in self.user.endings:
            if ending.masculine and (result := ending.apply(word, gender)):
                return result[1], attested(result[1])
        guess = None
        for ending in self.rules.endings:
            if result := ending.apply(word, gender):
                stem, candidate = result
                if attested(candidate):
                    return candidate, True
                witnessed = ending.witness and self.knows(stem + ending.witness)
                if guess is None and stem and (ending.productive or witnessed):
                    guess = candidate
        return guess, False
