"""Which word of an edited text stands for which word of the text before.

A changed word is paired with the one that it resembles, so that it keeps that word's markup.
difflib pairs only equal words, crosses over when two of them swap ("le", "la"), and is quadratic.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from docdecoder.core.document import Span

_WORD = re.compile(r"\w+(?:[·*:/]\w+)*['’]?|[^ ]")  # "ami·e" and "Lehrer*in" are one word each
_WINDOW = 100  # words that are compared at a time, which keeps the work linear
_IN_STEP = 4  # equal words in a row that end a difference
_LENGTH_WEIGHT = 0.3  # against 1 for the share of letters that two words have in common


class Pair(NamedTuple):
    old: Span
    new: Span


def pair_words(old: str, new: str, protected: Sequence[Span]) -> list[Pair] | None:
    """Pair words in order. Each protected span is one word; None says that `new` lacks one."""
    pairs: list[Pair] = []
    old_start = new_start = 0
    for span in protected:
        kept = old[span.start : span.end]
        expected = new_start + span.start - old_start
        nearest = new.rfind(kept, new_start, expected + len(kept)), new.find(kept, expected)
        found = [start for start in nearest if start >= 0]
        if not found:
            return None
        # The copy that has the same neighbours, or else the nearest.
        context = old[span.start - 1 : span.end + 1]
        start = min(
            found, key=lambda at: (new[at - 1 : at + len(kept) + 1] != context, abs(at - expected))
        )
        pairs += _pair_between(old, Span(old_start, span.start), new, Span(new_start, start))
        pairs.append(Pair(span, Span(start, start + len(kept))))
        old_start, new_start = span.end, start + len(kept)
    pairs += _pair_between(old, Span(old_start, len(old)), new, Span(new_start, len(new)))
    return pairs


def common_ends(old: str, new: str) -> tuple[int, int]:
    """Count the characters that two words share at their start and, beyond those, at their end."""
    prefix = _common_start(old, new)
    return prefix, _common_start(old[prefix:][::-1], new[prefix:][::-1])


def _common_start(old: str, new: str) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _pair_between(old: str, old_part: Span, new: str, new_part: Span) -> Iterator[Pair]:
    olds, news = list(_WORD.finditer(old, *old_part)), list(_WORD.finditer(new, *new_part))
    for i, j in _align([word[0] for word in olds], [word[0] for word in news]):
        yield Pair(Span(*olds[i].span()), Span(*news[j].span()))


def _align(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    i = j = 0
    while i < len(old) and j < len(new):
        if old[i] == new[j]:
            yield i, j
            i, j = i + 1, j + 1
            continue
        rows, columns = _difference(old[i : i + _WINDOW], new[j : j + _WINDOW])
        for row, column in _best_pairs(old[i : i + rows], new[j : j + columns]):
            yield i + row, j + column
        i, j = i + rows, j + columns


def _difference(old: list[str], new: list[str]) -> tuple[int, int]:
    """Count the words on each side until both are in step again."""
    starts = {tuple(new[j : j + _IN_STEP]): j for j in range(len(new) - _IN_STEP, -1, -1)}
    runs = ((i, tuple(old[i : i + _IN_STEP])) for i in range(len(old)))
    ends = [(i, starts[run]) for i, run in runs if run in starts]
    return min(ends, key=lambda end: max(end) + abs(end[0] - end[1]), default=(len(old), len(new)))


def _best_pairs(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Find the pairs with the greatest sum of likeness (Needleman and Wunsch, 1970)."""
    best = [[0.0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            paired = best[i + 1][j + 1] + _likeness(old[i], new[j])
            best[i][j] = max(paired, best[i + 1][j], best[i][j + 1])
    pairs = []
    i = j = 0
    while i < len(old) and j < len(new):
        if best[i][j] == best[i + 1][j + 1] + _likeness(old[i], new[j]):
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs


def _likeness(old: str, new: str) -> float:
    if old[0].isalnum() != new[0].isalnum():
        return -1.0  # a word never takes the place of punctuation
    shorter, longer = sorted((len(old), len(new)))
    return (sum(common_ends(old.lower(), new.lower())) + _LENGTH_WEIGHT * shorter) / longer
