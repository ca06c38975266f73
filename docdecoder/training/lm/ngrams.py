"""Numbering and counting a text's n-grams, in time linear in its length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import compiled
from docdecoder.training.corpus.text import Corpus


@dataclass(frozen=True)
class Ngrams:
    """The distinct n-grams of one order, numbered in the lexicographic order of their tokens."""

    positions: NDArray[np.int32]  # where each first occurs in the text
    counts: NDArray[np.int32]
    prefixes: NDArray[np.int32]  # the number, one order down, of each without its last word
    suffixes: NDArray[np.int32]  # and without its first word; both are 0 for unigrams

    def __len__(self) -> int:
        return len(self.counts)


def iter_ngrams(text: Corpus, max_order: int) -> Iterator[tuple[Ngrams, NDArray[np.int32]]]:
    """For each order from 1, its n-grams and the number of the one that starts at each position.

    That number is -1 where the sentence ends too soon.
    """
    size = len(text.tokens)
    preceding = np.concatenate([np.full(1, -1, np.int32), text.tokens])
    # Order 0: the empty n-gram follows every token.
    places = np.arange(1, size + 1, dtype=np.int32)
    numbers = np.zeros(size, np.int32)
    number_at = np.zeros(size, np.int32)
    for _ in range(max_order):
        places, suffixes, word_starts = _prepend(preceding, places, numbers, len(text.vocabulary))
        preceding[text.starts] = -1  # from bigrams on, nothing precedes a sentence

        is_first = np.ones(len(places) + 1, np.bool_)
        is_first[1:-1] = suffixes[1:] != suffixes[:-1]
        is_first[word_starts] = True
        bounds = np.flatnonzero(is_first)
        positions = places[bounds[:-1]]
        counts = np.diff(bounds).astype(np.int32)
        ngrams = Ngrams(positions, counts, number_at[positions], suffixes[bounds[:-1]])

        numbers = np.cumsum(is_first[:-1], dtype=np.int32) - 1
        number_at = np.full(size, -1, np.int32)
        number_at[places] = numbers
        yield ngrams, number_at


@compiled
def _prepend(
    preceding: NDArray[np.int32],
    places: NDArray[np.int32],
    numbers: NDArray[np.int32],
    vocabulary_size: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]:
    """One pass of a radix sort: extend each sorted occurrence by the word before it.

    Returns the longer occurrences' places, sorted; the numbers of the n-grams that they extend; and
    where each first word's run begins.
    """
    words = preceding[places]
    word_starts = np.zeros(vocabulary_size + 1, np.int64)
    for word in words:
        if word >= 0:
            word_starts[word + 1] += 1
    word_starts = np.cumsum(word_starts)

    longer_places = np.empty(word_starts[-1], np.int32)
    suffixes = np.empty(word_starts[-1], np.int32)
    cursors = word_starts.copy()
    for index, word in enumerate(words):
        if word >= 0:
            longer_places[cursors[word]] = places[index] - 1
            suffixes[cursors[word]] = numbers[index]
            cursors[word] += 1
    return longer_places, suffixes, word_starts
