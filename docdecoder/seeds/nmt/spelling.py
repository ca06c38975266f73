"""Putting back the letters that a model has no token for: t5-small writes "s?ur" for "sœur"."""

from collections.abc import Callable
from itertools import islice, product

import regex

from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import language_of
from docdecoder.seeds.nmt.families import GAP

_DAMAGED_WORD = regex.compile(rf"\p{{L}}*{GAP}[\p{{L}}{GAP}]*")
_MOST_SPELLINGS = 500
_SHORTEST_STEM = 4


class Speller:
    def __init__(self, language: str, knows: Callable[[str], bool]) -> None:
        self._language = language_of(language)
        self._missing = [letter for letter in self._language.letters if not knows(letter)]

    def mend(self, text: str) -> str:
        return str(_DAMAGED_WORD.sub(self._mend_word, text)) if GAP in text else text

    def _mend_word(self, match: regex.Match[str]) -> str:
        word, before = match[0], match.string[: match.start()]
        opens_sentence = not regex.search(r"[\p{L}\d,]\W*$", before.rpartition(". ")[2][-40:])
        if word == GAP and not opens_sentence:
            return ""  # a sign, not a word
        spellings = self._spellings(
            word, capital=opens_sentence or self._language.capitalizes_nouns
        )
        # A compound or a rare form is judged by its longest known beginning.
        for length in range(len(word), min(len(word), _SHORTEST_STEM) - 1, -1):
            for spelling in spellings:
                if GAP in word[:length] and self._is_word(spelling[:length]):
                    return spelling
        return spellings[0] if spellings else word.replace(GAP, "")

    def _spellings(self, word: str, *, capital: bool) -> list[str]:
        small_first = sorted(self._missing, key=lambda letter: not letter.islower())
        choices = [
            [letter] if letter != GAP
            else self._missing if (place == 0 and capital) or word.isupper()
            else small_first
            for place, letter in enumerate(word)
        ]  # fmt: skip
        return ["".join(letters) for letters in islice(product(*choices), _MOST_SPELLINGS)]

    def _is_word(self, spelling: str) -> bool:
        word = spelling.lstrip("¿¡").lower()
        return any(map(word_list(self._language.code).knows, (word, word.replace("œ", "oe"))))
