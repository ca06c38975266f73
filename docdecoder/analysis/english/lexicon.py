"""What English words say about people. The lists are in `features/english/people.toml`."""

import tomllib
from functools import cache, lru_cache
from typing import Any, Literal

from docdecoder.core.document import PersonGender
from docdecoder.core.locations import shipped

# "likely" is for words such as "tanner", known only by their ending; "either" is for "printer".
Animacy = Literal["person", "likely", "either", "thing"]

PRONOUN_GENDERS: dict[str, PersonGender] = {
    **dict.fromkeys(["she", "her", "hers", "herself"], "female"),
    **dict.fromkeys(["he", "him", "his", "himself"], "male"),
}
FIRST_PERSON = frozenset(["i", "me", "myself"])
SECOND_PERSON = frozenset(["you", "yourself"])
_GENDERS: tuple[PersonGender, ...] = ("female", "male", "neutral")
_OFFICE_TITLES = frozenset(
    ["captain", "doctor", "governor", "judge", "mayor", "president", "professor", "senator"]
)


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads(shipped("features/english/people.toml").read_text(encoding="utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    """An entry has its words, or the names of other entries."""
    entry = _lists()[name]
    if isinstance(entry, str):
        return frozenset(entry.split())
    return frozenset().union(*map(word_list, entry))


def neutral_noun(noun: str) -> str:
    """A word that says as much as a lower-case, gendered noun does, but for the gender."""
    return next(
        (own for own, nouns in _lists()["neutral"].items() if noun in nouns.split()), "person"
    )


def noun_gender(noun: str) -> PersonGender | None:
    """The gender that a lower-case noun has by definition, as "aunt" has."""
    noun = noun.removesuffix("-in-law").rpartition("-")[2]
    if noun in word_list("female") or noun.endswith("woman"):
        return "female"
    return "male" if noun in word_list("male") else None


def title_gender(title: str) -> PersonGender | None:
    """The gender that a lower-case word shows when it stands before a name."""
    title = title.rstrip(".")
    return next((g for g in _GENDERS if title in word_list(f"{g}_titles")), noun_gender(title))


def usual_gender(first_name: str) -> PersonGender | None:
    """That of most who bear a lower-case first name."""
    return next((g for g in _GENDERS[:2] if first_name in word_list(f"{g}_names")), None)


def is_abbreviated_title(word: str) -> bool:
    """Such as "mrs." or "dr": a word that is never a phrase by itself."""
    word = word.rstrip(".")
    is_short = len(word) < 4 or set(word[:-1]).isdisjoint("aeiou")  # "mlle", and not "miss"
    is_gendered = is_short and any(word in word_list(f"{g}_titles") for g in _GENDERS)
    return is_gendered or word in word_list("plain_titles")


def is_title(word: str) -> bool:
    return title_gender(word) is not None or is_abbreviated_title(word) or word in _OFFICE_TITLES


@lru_cache(maxsize=1 << 16)
def animacy(noun: str) -> Animacy:
    """Whether a lower-case, singular noun stands for a person."""
    if noun in word_list("people_or_things"):
        return "either"
    if noun in word_list("people") or noun_gender(noun):
        return "person"
    if noun in word_list("not_people") or len(noun) < 5:
        return "thing"
    if noun.endswith(tuple(word_list("endings"))):
        return "person"
    return "likely" if noun.endswith(("er", "or", "ant", "ee")) else "thing"
