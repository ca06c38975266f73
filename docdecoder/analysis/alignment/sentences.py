"""Matching the sentences of a paragraph with those of its translation.

The method is that of Gale and Church (1993), by length, with the anchors of Simard, Foster and
Isabelle (1992): numbers, names and cognates.
"""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from docdecoder.analysis.words import plain_sentence, table_form, without_accents

_VARIANCE_PER_CHARACTER = 6.8  # of a translation's length
_EXTRA_SENTENCE_COST = 2.5  # nats for each sentence of a group beyond one on each side
_ANCHOR_REWARD = 1.5  # nats
_ANCHOR_LENGTH = 4  # letters
_BAND = 25  # sentences to each side of the diagonal


class _Side(NamedTuple):
    offsets: list[int]  # characters before each sentence, and after the last
    anchors: list[frozenset[str]]

    def group_anchors(self, start: int, end: int) -> frozenset[str]:
        return self.anchors[start].union(*self.anchors[start + 1 : end])


def align_sentences(source: Sequence[str], target: Sequence[str]) -> list[tuple[range, range]]:
    """Groups of sentences that translate each other, in order.

    They cover both sides and none is empty; so if either side is empty, there are none.
    """
    rows, columns = len(source), len(target)
    if min(rows, columns) <= 1:
        return [(range(rows), range(columns))] if rows and columns else []
    if rows > columns:
        return [(second, first) for first, second in align_sentences(target, source)]

    sides = _describe(source), _describe(target)
    widest = math.ceil(columns / rows) + 2
    shapes = [(1, width) for width in range(1, widest + 1)] + [(2, 1), (3, 1), (2, 2)]
    # For the first i source and j target sentences: the least cost, and the last group's shape.
    best = {(0, 0): (0.0, (0, 0))}
    for i in range(1, rows + 1):
        diagonal = i * columns // rows
        for j in range(max(diagonal - _BAND, 1), min(diagonal + _BAND, columns) + 1):
            ways = [
                (best[i - m, j - n][0] + _group_cost(*sides, i - m, i, j - n, j), (m, n))
                for m, n in shapes
                if (i - m, j - n) in best
            ]
            if ways:
                best[i, j] = min(ways)

    groups = []
    i, j = rows, columns
    while i:
        m, n = best[i, j][1]
        groups.append((range(i - m, i), range(j - n, j)))
        i, j = i - m, j - n
    return groups[::-1]


def _describe(sentences: Sequence[str]) -> _Side:
    offsets = list(accumulate((len(sentence) + 1 for sentence in sentences), initial=0))
    return _Side(offsets, [_anchors(sentence) for sentence in sentences])


def _anchors(sentence: str) -> frozenset[str]:
    keys = (without_accents(table_form(word.form)) for word in plain_sentence(sentence).words)
    return frozenset(
        key[:_ANCHOR_LENGTH]
        for key in keys
        if len(key) >= _ANCHOR_LENGTH or key.isdigit() or key in ("?", "!")
    )


def _group_cost(
    source: _Side, target: _Side, top: int, bottom: int, left: int, right: int
) -> float:
    # Both lengths in one unit, halfway between the two languages' characters.
    scale = math.sqrt(target.offsets[-1] / source.offsets[-1])
    source_length = (source.offsets[bottom] - source.offsets[top]) * scale
    target_length = (target.offsets[right] - target.offsets[left]) / scale
    variance = _VARIANCE_PER_CHARACTER * (source_length + target_length) / 2
    shared = source.group_anchors(top, bottom) & target.group_anchors(left, right)
    return (
        (source_length - target_length) ** 2 / (2 * variance)
        + _EXTRA_SENTENCE_COST * (bottom - top + right - left - 2)
        - _ANCHOR_REWARD * len(shared)
    )
