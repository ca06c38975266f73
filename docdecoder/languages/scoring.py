"""The shape of what an entry tells the scorers. The decoder reads none of it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache


@dataclass(frozen=True)
class AptSettings:
    """Words are lower-case."""

    target_pronouns: Collection[str] = ()  # if given, all other words are alike as OTHER
    equal: Mapping[str, str] = field(default_factory=dict)  # a spelling's main form
    similar: Sequence[frozenset[str]] = ()
    other_is_equal: bool = False  # whether OTHER against OTHER counts as right


@dataclass(frozen=True)
class PhraseCues:
    """How a noun phrase shows a person's gender: patterns, each for a whole lower-case word."""

    female_article: str
    male_article: str
    other_article: str
    function_word: str
    female_noun: str
    male_noun: str
    other_noun: str  # exceptions to both
    shared_noun: str  # masculine in form, but standard with a feminine article too
    indefinite_pronoun: str  # it stands alone: an article before it belongs to something else
    noun_joiner: str
    feminine_article_too: str = ""  # "article noun" where a masculine article shows nothing
    feminine_case: str = ""  # a masculine article that is the feminine in another case
    feminine_case_noun: str = ""  # nouns of no set gender whose ending then shows that case

    def is_article(self, key: str) -> bool:
        return matches(f"{self.female_article}|{self.male_article}|{self.other_article}", key)

    def is_content(self, key: str) -> bool:
        return key[0].isalpha() and not (self.is_article(key) or matches(self.function_word, key))


@lru_cache(maxsize=1 << 14)
def matches(pattern: str, key: str) -> bool:
    return re.fullmatch(pattern, key) is not None
