"""Word classes that maximise the likelihood of a class bigram model (Brown et al., 1992).

They are found by the exchange algorithm (Martin et al., 1998), as in mkcls, rather than by Brown's
merging: the objective is the same, a pass costs bigrams times classes, and no tree is needed.
"""

import logging
import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.files import atomic_output
from docdecoder.core.jit import compiled
from docdecoder.training.corpus.text import Corpus

MAX_CLASSES = 200

_MAX_PASSES = 15
_SETTLED = 0.002  # the share of words that may still move in the last pass
_TABULATED_COUNTS = 1 << 16
_MIN_GAIN = 1e-6  # nats; less is rounding, on which words would move for ever

_log = logging.getLogger(__name__)


def cluster_words(text: Corpus, classes: int | None = None) -> dict[str, str]:
    """Each word's class. By default there are as many as the root of the vocabulary's size."""
    size = len(text.vocabulary)
    classes = classes or min(MAX_CLASSES, math.isqrt(size))
    # A sentence boundary is one more word, alone in one more class.
    stream = np.insert(text.tokens, np.unique(text.starts), size).astype(np.int64)
    codes, counts = np.unique(stream[:-1] * (size + 1) + stream[1:], return_counts=True)
    left, right = np.divmod(codes, size + 1)

    by_frequency = np.argsort(-np.bincount(text.tokens), kind="stable")
    class_of = np.full(size + 1, classes)
    class_of[by_frequency] = np.arange(size) % classes
    class_bigrams = np.zeros((classes + 1, classes + 1), np.int64)
    np.add.at(class_bigrams, (class_of[left], class_of[right]), counts)

    following = _neighbours(left, right, counts, size)
    preceding = _neighbours(right, left, counts, size)
    for number in range(1, _MAX_PASSES + 1):
        moved = _exchange(by_frequency, class_of, class_bigrams, *following, *preceding)
        _log.info("pass %d moved %s words", number, f"{moved:,}")
        if moved <= _SETTLED * size:
            break
    return {text.vocabulary[word]: str(class_of[word]) for word in by_frequency}


def write_classes(path: Path, classes: Mapping[str, str]) -> None:
    """Write mkcls's format."""
    with atomic_output(path) as out:
        out.write("".join(f"{word}\t{name}\n" for word, name in classes.items()).encode())


def _neighbours(
    words: NDArray[np.int64], others: NDArray[np.int64], counts: NDArray[np.int64], size: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Rows of (other word, count) sorted by word, and where each word's rows start."""
    order = np.argsort(words, kind="stable")
    starts = np.searchsorted(words[order], np.arange(size + 1))
    return np.stack([others[order], counts[order]], axis=1), starts


@compiled
def _exchange(
    words: NDArray[np.int64],
    class_of: NDArray[np.int64],
    bigrams: NDArray[np.int64],
    following: NDArray[np.int64],
    following_starts: NDArray[np.int64],
    preceding: NDArray[np.int64],
    preceding_starts: NDArray[np.int64],
) -> int:
    """Move each word in turn to its best class, and count the moves.

    With f(n) = n log n, the likelihood is the sum of f over `bigrams` [class, next class], less
    twice the sum of f over the classes' totals, plus a constant.
    """
    table = np.arange(_TABULATED_COUNTS) * np.log(np.maximum(np.arange(_TABULATED_COUNTS), 1))

    def f(count: int) -> float:
        return table[count] if count < _TABULATED_COUNTS else count * math.log(count)

    totals = bigrams.sum(axis=1)
    classes = len(totals) - 1
    moved = 0
    for word in words:
        after, repeats = _by_class(word, following, following_starts, class_of, classes)
        before, _ = _by_class(word, preceding, preceding_starts, class_of, classes)
        frequency = after.sum() + repeats

        old = class_of[word]
        bigrams[old, :] -= after
        bigrams[:, old] -= before
        bigrams[old, old] -= repeats
        totals[old] -= frequency

        gains = np.empty(classes)
        for new in range(classes):
            # The loops below take the diagonal cell's two increments apart; this puts that right.
            cell, out, into = bigrams[new, new], after[new], before[new]
            gains[new] = f(cell + out + into + repeats) - f(cell + out) - f(cell + into) + f(cell)
            gains[new] -= 2 * (f(totals[new] + frequency) - f(totals[new]))
        for other in np.flatnonzero(after):
            for new in range(classes):
                gains[new] += f(bigrams[new, other] + after[other]) - f(bigrams[new, other])
        for other in np.flatnonzero(before):
            for new in range(classes):
                gains[new] += f(bigrams[other, new] + before[other]) - f(bigrams[other, new])

        best = gains.argmax() if gains.max() > gains[old] + _MIN_GAIN else old
        moved += best != old
        class_of[word] = best
        bigrams[best, :] += after
        bigrams[:, best] += before
        bigrams[best, best] += repeats
        totals[best] += frequency
    return moved


@compiled
def _by_class(
    word: int,
    neighbours: NDArray[np.int64],
    starts: NDArray[np.int64],
    class_of: NDArray[np.int64],
    classes: int,
) -> tuple[NDArray[np.int64], int]:
    """How often the other words of each class stand beside `word`, and how often it does itself."""
    counts = np.zeros(classes + 1, np.int64)
    repeats = 0
    for row in range(starts[word], starts[word + 1]):
        if neighbours[row, 0] == word:
            repeats = neighbours[row, 1]
        else:
            counts[class_of[neighbours[row, 0]]] += neighbours[row, 1]
    return counts, repeats
