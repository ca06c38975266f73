"""Minimum error rate training (Och, 2003): weights for the best BLEU on n-best lists."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import compiled
from docdecoder.training.system.tuning_bleu import Counts, bleu

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_SMALLEST_GAIN = 0.01  # BLEU points
_NARROWEST_INTERVAL = 1e-7  # of steps; rounding could push the weights out of a narrower one


@dataclass(frozen=True)
class Candidates:
    """The n-best lists of a development set, one after another. None is empty."""

    offsets: Indices  # [sentences + 1]
    features: Floats  # [candidates, weights]
    counts: Counts  # [candidates, BLEU's statistics]

    def bleu(self, weights: Floats) -> float:
        """The BLEU of each list's best candidate."""
        scores = self.features @ weights
        best, *_ = _envelopes(self.offsets, scores, np.zeros_like(scores), 0.0)
        return float(bleu(self.counts[best].sum(axis=0)))


def optimise(
    candidates: Candidates,
    start: Floats,
    radius: float,
    random: np.random.Generator,
    restarts: int = 2,
) -> tuple[Floats, float]:
    """The best weights found, scaled so that their sizes sum to 1, and their BLEU.

    No weight moves by more than `radius` from the start's, on that scale: far from the weights
    that made them, the lists say little about what decoding would give.
    """
    centre = _normalised(start)
    shifts = random.uniform(-radius / 2, radius / 2, (restarts, len(centre)))
    starts = [centre, *(centre + shifts)]
    results = [_climb(candidates, weights, centre, radius, random) for weights in starts]
    return max(results, key=lambda result: result[1])


def line_search(
    candidates: Candidates, scores: Floats, slopes: Floats, lowest: float, highest: float
) -> tuple[float, float]:
    """The step with the highest BLEU when candidates score `scores + step * slopes`, and that BLEU.

    It is exact: BLEU changes only where some list's best candidate does.
    """
    leftmost, bends, losers, winners = _envelopes(
        candidates.offsets, scores + lowest * slopes, slopes, highest - lowest
    )
    order = bends.argsort(kind="stable")
    counts = candidates.counts
    changes = counts[winners[order]] - counts[losers[order]]
    values = bleu(np.vstack([counts[leftmost].sum(axis=0), changes]).cumsum(axis=0))
    edges = np.concatenate([[lowest], lowest + bends[order], [highest]])
    values[np.diff(edges) < _NARROWEST_INTERVAL] = -np.inf
    best = values.argmax()
    return float(edges[best] + edges[best + 1]) / 2, float(values[best])


def _climb(
    candidates: Candidates,
    weights: Floats,
    centre: Floats,
    radius: float,
    random: np.random.Generator,
) -> tuple[Floats, float]:
    """Search along each axis and as many random directions (Cer et al., 2008) while that helps."""
    size = len(weights)
    value, before = candidates.bleu(weights), -np.inf
    while value - before > _SMALLEST_GAIN:
        before = value
        directions = np.vstack([np.eye(size), random.normal(size=(size, size)) / size])
        scores = candidates.features @ weights
        for direction, slopes in zip(directions, directions @ candidates.features.T, strict=True):
            moving = direction != 0
            middles = (centre - weights)[moving] / direction[moving]
            reaches = radius / np.abs(direction[moving])
            bounds = (middles - reaches).max(), (middles + reaches).min()
            step, reached = line_search(candidates, scores, slopes, *bounds)
            if reached > value:
                weights, scores, value = weights + step * direction, scores + step * slopes, reached
    return _normalised(weights), candidates.bleu(weights)


def _normalised(weights: Floats) -> Floats:
    return weights / (np.abs(weights).sum() or 1.0)


@compiled
def _envelopes(
    offsets: Indices, scores: Floats, slopes: Floats, reach: float
) -> tuple[Indices, Floats, Indices, Indices]:
    """Walk each list's upper envelope from step 0 to `reach`.

    Returns each list's best candidate at 0, and for every bend its step and the
    candidates that are best before and after it.
    """
    leftmost = np.empty(len(offsets) - 1, np.int64)
    bends = np.empty(len(scores))
    losers, winners = np.empty(len(scores), np.int64), np.empty(len(scores), np.int64)
    count = 0
    for sentence in range(len(leftmost)):
        first, last = offsets[sentence], offsets[sentence + 1]
        current = first
        for other in range(first + 1, last):
            if scores[other] > scores[current]:
                current = other
        leftmost[sentence] = current
        step = 0.0
        while True:
            following, nearest = -1, reach
            for other in range(first, last):
                rise, lead = slopes[other] - slopes[current], scores[current] - scores[other]
                if rise > 0 and lead < nearest * rise:
                    following, nearest = other, lead / rise
            if following < 0:
                break
            step = max(step, nearest)  # rounding must not put one list's bends out of order
            bends[count], losers[count], winners[count] = step, current, following
            count += 1
            current = following
    return leftmost, bends[:count], losers[:count], winners[:count]
