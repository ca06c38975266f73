"""Words as the aligner sees them, and a tokeniser for text that needs no parser."""

import unicodedata
from functools import lru_cache

import regex

from docdecoder.analysis.syntax import Sentence, Word

_STEM_LENGTH = 5

# Cuts where spaCy does, so that one lexical table serves both.
_TOKEN = regex.compile(
    r"""
      \b(?:[cdjlmnst]|\p{L}*qu)['’](?=[aeiouyhàâéèêîïôœ])   # French elision
    | \p{L}+(?=n['’]t\b) | n['’]t\b                         # English clitics
    | (?<=\w)['’](?:s|m|d|re|ve|ll)\b
    | \d+(?:[.,:]\d+)+
    | \p{Han} | \p{Hiragana}+ | \p{Katakana}+
    | aujourd['’]hui | \w[\w\u00ad]* | \.{2,} | -{2,} | \S
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_BETWEEN_SPACES = regex.compile(r"\S+")
_MARKS = regex.compile(r"\p{Mn}")
_SAME_SIGN = str.maketrans(
    dict.fromkeys("’‘", "'") | dict.fromkeys("«»“”„", '"') | {"\u00ad": ""}  # a soft hyphen
)


@lru_cache(16)  # each guard asks for the same two
def plain_sentence(text: str, *, tokenized: bool = False) -> Sentence:
    """A sentence with words but no tags; if `tokenized`, words are what spaces separate."""
    found = (_BETWEEN_SPACES if tokenized else _TOKEN).finditer(text)
    return Sentence(text, tuple(Word(match[0], *match.span()) for match in found))


def plain_forms(text: str) -> list[str]:
    """The same words, for a fraction of the time."""
    forms: list[str] = _TOKEN.findall(text)
    return forms


@lru_cache(1 << 16)
def table_form(form: str) -> str:
    """A word's key in the lexical table. The hyphen of "est-il" is no part of "il"."""
    key = unicodedata.normalize("NFC", form).lower().translate(_SAME_SIGN)
    return key.removeprefix("-t-").strip("-") or key


def without_accents(key: str) -> str:
    return key if key.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", key))


@lru_cache(1 << 16)
def stem_of(key: str) -> str:
    """What the inflected forms of a word share, such as Lehrer, Lehrerin and Lehrerinnen."""
    return (without_accents(key) if len(key) > 3 else key)[:_STEM_LENGTH]
