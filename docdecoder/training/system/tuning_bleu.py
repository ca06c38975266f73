"""BLEU for tuning, which needs it for a million translations and as many sums of them.

It is sacreBLEU's score of tokenised text, without smoothing.
"""

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import compiled

Counts = NDArray[np.int64]  # [..., 10] matches by order, n-grams by order, and the two lengths

_ORDERS = 4
_LENGTH, _REFERENCE_LENGTH = 2 * _ORDERS, 2 * _ORDERS + 1
_FEWEST_MATCHES = 1e-9  # in place of none, so that a search can still tell better from worse


def bleu(counts: Counts) -> NDArray[np.float64]:
    """From 0 to 100, for each row of summed counts."""
    matches, ngrams = counts[..., :_ORDERS], counts[..., _ORDERS:_LENGTH]
    precision = np.log(np.maximum(matches, _FEWEST_MATCHES) / np.maximum(ngrams, 1)).mean(axis=-1)
    shortness = counts[..., _REFERENCE_LENGTH] / np.maximum(counts[..., _LENGTH], 1)
    return 100 * np.exp(precision + np.minimum(0, 1 - shortness))


@compiled
def count_matches(
    offsets: NDArray[np.int64], words: NDArray[np.int64], reference: NDArray[np.int64]
) -> Counts:
    """The counts of each translation, words[offsets[i]:offsets[i + 1]], of one sentence."""
    counts = np.zeros((len(offsets) - 1, _REFERENCE_LENGTH + 1), np.int64)
    # The last row to have matched the reference's n-gram here: none can be matched twice.
    used_by = np.full((len(reference), _ORDERS), -1)
    for row in range(len(counts)):
        first, last = offsets[row], offsets[row + 1]
        counts[row, _LENGTH], counts[row, _REFERENCE_LENGTH] = last - first, len(reference)
        for order in range(_ORDERS):
            for start in range(first, last - order):
                counts[row, _ORDERS + order] += 1
                for place in range(len(reference) - order):
                    same = 0
                    while same <= order and words[start + same] == reference[place + same]:
                        same += 1
                    if same > order and used_by[place, order] != row:
                        used_by[place, order] = row
                        counts[row, order] += 1
                        break
    return counts
