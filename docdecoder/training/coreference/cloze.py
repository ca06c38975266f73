"""A pronoun as a gap in its text, to be filled with one of the candidates.

The text is blind to gender: the pronoun is masked and every other he or she becomes "they".
"The nurse" is therefore no likelier for "she" than for "he".
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tokenizers import Tokenizer

from docdecoder.analysis.coref.pieces import MASK
from docdecoder.core.document import Span

_GENDERED = re.compile(r"\b(?:s?he|him|his|hers?|himself|herself)\b", re.IGNORECASE)
_NEUTRAL = {
    **dict.fromkeys(("he", "she"), "they"),
    **dict.fromkeys(("him", "her"), "them"),
    **dict.fromkeys(("his", "hers"), "theirs"),
}
# After "her", these show that it is an object and not a possessive.
_NO_NOUN_AHEAD = re.compile(
    r"\s*(?:$|[^\w\s\"“]|(?:a|an|the|this|that|some|any|to|in|on|at|by|for|from|with|about|as|of"
    r"|into|up|out|off|down|over|and|or|but|so|if|because|when|while|since|after|before|how|what"
    r"|why|not|again|s?he|i|it|his|her|my|is|was)\b(?!-))",
    re.IGNORECASE,
)


class Cloze(NamedTuple):
    text: str
    pronoun: Span
    possessive: bool
    candidates: tuple[Span, ...]  # each a head noun or a whole name


class EncodedCloze(NamedTuple):
    tokens: list[int]
    gap: int  # index of the mask among the tokens
    candidates: list[list[int]]  # the tokens of each


def looks_possessive(text: str, pronoun: Span) -> bool:
    """For text that has not been parsed."""
    form = text[pronoun.start : pronoun.end].lower()
    if form == "her":
        return not _NO_NOUN_AHEAD.match(text, pronoun.end)
    return form in ("his", "its", "their")


def encode(cloze: Cloze, tokenizer: Tokenizer) -> EncodedCloze:
    text = cloze.text
    common_nouns = all(not text[start:end].istitle() for start, end in cloze.candidates)
    article = "The " if text[cloze.pronoun.start].isupper() else "the "
    gap = (article if common_nouns else "") + MASK + ("'s" if cloze.possessive else "")
    spans = (Span(*match.span()) for match in _GENDERED.finditer(text))
    edits = {one: _neutral(text[one.start : one.end], looks_possessive(text, one)) for one in spans}
    edits[cloze.pronoun] = gap
    for (start, end), replacement in sorted(edits.items(), reverse=True):
        text = text[:start] + replacement + text[end:]

    def moved(offset: int) -> int:
        growth = (
            len(new) - (old.end - old.start) for old, new in edits.items() if old.end <= offset
        )
        return 1 + offset + sum(growth)

    # The leading space gives a first word the token that it has anywhere else.
    encoding = tokenizer.encode(" " + text)
    mask_start = moved(cloze.pronoun.start) + gap.index(MASK)
    return EncodedCloze(
        encoding.ids,
        _tokens_within(encoding.offsets, mask_start, mask_start + len(MASK))[0],
        [_tokens_within(encoding.offsets, moved(a), moved(b)) for a, b in cloze.candidates],
    )


def _tokens_within(offsets: Sequence[tuple[int, int]], start: int, end: int) -> list[int]:
    return [index for index, (left, right) in enumerate(offsets) if left < end and right > start]


def _neutral(pronoun: str, is_possessive: bool) -> str:
    neutral = "their" if is_possessive else _NEUTRAL.get(pronoun.lower(), "themselves")
    return neutral.capitalize() if pronoun[0].isupper() else neutral
