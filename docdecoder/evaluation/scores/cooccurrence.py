"""The gender scorer's own word alignment, learnt from the very translations that it scores.

This is IBM model 2 with the diagonal prior of Dyer, Chahuneau and Smith (2013). It shares no
table, tags or model with the decoder's aligner, so the two do not make the same mistakes.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

_ITERATIONS = 6
_DIAGONAL_TENSION = 4.0
_UNLINKED_WEIGHT = 0.02
_SMOOTHING = 0.01  # keeps a rare word from explaining its whole sentence

_Sentences = Sequence[Sequence[str]]


def link_probabilities(source: _Sentences, target: _Sentences) -> list[NDArray[np.float64]]:
    """For each pair, [source word, target word]: the mean posterior of the two directions."""
    source_words, source_types = _number(source)
    target_words, target_types = _number(target)
    shapes = [(len(left), len(right)) for left, right in zip(source, target, strict=True)]
    rows, columns, prior = _cells(shapes)
    source_keys, target_keys = source_words[rows], target_words[columns]
    _, pairs = np.unique(source_keys * target_types + target_keys, return_inverse=True)

    links = prior
    for _ in range(_ITERATIONS):
        # Training on the links that both directions give makes them agree.
        of_target = _posteriors(links, pairs, prior, source_keys, columns, target_types)
        of_source = _posteriors(links, pairs, prior, target_keys, rows, source_types)
        links = np.sqrt(of_target * of_source)
    ends = list(accumulate(height * width for height, width in shapes))
    grids = np.split((of_source + of_target) / 2, ends[:-1])
    return [grid.reshape(shape) for grid, shape in zip(grids, shapes, strict=True)]


def _number(sentences: _Sentences) -> tuple[NDArray[np.int64], int]:
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(word, len(numbers)) for words in sentences for word in words]
    return np.array(words, dtype=np.int64), len(numbers)


def _cells(
    shapes: Sequence[tuple[int, int]],
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
    """Each two words of a pair: their places in the whole corpus, and their link's prior."""
    rows, columns, priors = [], [], []
    top = left = 0
    for height, width in shapes:
        row, column = np.indices((height, width)).reshape(2, -1)
        rows.append(top + row)
        columns.append(left + column)
        priors.append(
            np.exp(-_DIAGONAL_TENSION * abs((row + 0.5) / height - (column + 0.5) / width))
        )
        top, left = top + height, left + width
    return np.concatenate(rows), np.concatenate(columns), np.concatenate(priors)


def _posteriors(
    links: NDArray[np.float64],
    pairs: NDArray[np.int64],
    prior: NDArray[np.float64],
    given: NDArray[np.int64],
    explained: NDArray[np.int64],
    types: int,
) -> NDArray[np.float64]:
    """[cell] the chance that the word at `explained` comes from the word of type `given`."""
    counts, totals = np.bincount(pairs, links)[pairs], np.bincount(given, links)[given]
    weights = prior * counts / (totals + _SMOOTHING * types)
    return weights / (np.bincount(explained, weights)[explained] + _UNLINKED_WEIGHT / (types + 1))
