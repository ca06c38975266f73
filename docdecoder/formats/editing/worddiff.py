"""Which word of a replacement stands for which word of the text that it replaces.

A changed word is paired with the one that it resembles, so that it keeps that word's markup.
difflib pairs only equal words, and crosses over when two of them swap ("le", "la").
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, takewhile
from operator import eq
from typing import NamedTuple

from docdecoder.core.document import Replacement, Span
from docdecoder.formats.editing.layout import cuts_word

# "ami·e" and "Lehrer*in" are one word each, as is one with a soft hyphen or a decomposed accent.
# So is a guillemet with its no-break space, or the space alone would take the markup of a '"'.
_WORD = re.compile(
    r"\w[\w\u00ad\u0300-\u036f]*(?:[·*:/]\w+)*['’]?|[«‹][\xa0\u202f]|[\xa0\u202f][»›]|[^ ]"
)
_LENGTH_WEIGHT = 0.3  # against 1 for the share of letters that two words have in common


class Pair(NamedTuple):
    old: Span
    new: Span


def pair_words(
    old: str, new: str, replacements: Sequence[Replacement], protected: Sequence[Span]
) -> list[Pair] | None:
    """Pair words in order. Each protected span is one word; None says that `new` lacks one."""
    pairs: list[Pair] = []
    done = Pair(Span(0, 0), Span(0, 0))
    for span in protected:
        kept = old[span.start : span.end]
        start = span.start + _growth(replacements, span.start)
        if around := [one for one in replacements if one.start < span.end and span.start < one.end]:
            first = around[0].start + _growth(replacements, around[0].start)
            last = around[-1].end + _growth(replacements, around[-1].end)
            start = new.find(kept, max(min(first, start), done.new.end), last + len(kept))
        if start < 0 or cuts_word(new, start, start + len(kept)) > cuts_word(old, *span):
            return None
        between = Span(done.old.end, span.start), Span(done.new.end, start)
        done = Pair(span, Span(start, start + len(kept)))
        pairs += [*_pair_between(old, new, *between, replacements), done]
    rest = Span(done.old.end, len(old)), Span(done.new.end, len(new))
    return [*pairs, *_pair_between(old, new, *rest, replacements)]


def common_ends(old: str, new: str) -> tuple[int, int]:
    """Count the characters that two words share at their start and, beyond those, at their end."""
    prefix = _common_start(old, new)
    return prefix, _common_start(old[prefix:][::-1], new[prefix:][::-1])


def _common_start(old: str, new: str) -> int:
    return sum(takewhile(bool, map(eq, old, new)))


def _growth(replacements: Sequence[Replacement], offset: int) -> int:
    """By how many characters the text up to an offset gets longer."""
    return sum(len(text) - (end - start) for start, end, text in replacements if end <= offset)


def _pair_between(
    old: str, new: str, old_part: Span, new_part: Span, replacements: Sequence[Replacement]
) -> Iterator[Pair]:
    """A word that no replacement touches is its own partner. Those between two such are weighed."""
    olds, news = list(_WORD.finditer(old, *old_part)), list(_WORD.finditer(new, *new_part))
    column_at = {word.span(): column for column, word in enumerate(news)}
    growths = [0, *accumulate(len(text) - (end - start) for start, end, text in replacements)]
    untouched = []
    for row, word in enumerate(olds):
        before = bisect_left(replacements, word.start(), key=lambda one: one.end)
        if before == bisect_right(replacements, word.end(), key=lambda one: one.start):
            moved = word.start() + growths[before], word.end() + growths[before]
            untouched += [(row, column_at[moved])] if moved in column_at else []
    edges = [(-1, -1), *untouched, (len(olds), len(news))]
    for (top, left), (bottom, right) in pairwise(edges):
        changed = [w[0] for w in olds[top + 1 : bottom]], [w[0] for w in news[left + 1 : right]]
        found = [(top + 1 + row, left + 1 + column) for row, column in _best_pairs(*changed)]
        for row, column in [(top, left)] * (top >= 0) + found:
            yield Pair(Span(*olds[row].span()), Span(*news[column].span()))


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
