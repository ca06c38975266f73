"""Scores as sums of per-segment statistics, so that one bootstrap serves them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

BOOTSTRAP_SAMPLES = 1000
BOOTSTRAP_SEED = 12345

Totals = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    statistics: NDArray[np.float64]  # [item, statistic]
    formula: Callable[[Totals], float]  # the score, from the sum over the items

    @property
    def score(self) -> float:
        return float(self.formula(self.statistics.sum(axis=0)))


class ScoreGap(NamedTuple):
    """A system's score less a baseline's, with its 95% interval."""

    delta: float
    low: float
    high: float


def per_cent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def f_score(right: float, predicted: float, gold: float) -> float:
    """The harmonic mean of precision and recall, in per cent."""
    return per_cent(2 * right, predicted + gold)


def share(parts: ArrayLike, wholes: ArrayLike = 1) -> Measure:
    """The sum of the items' parts, in per cent of the sum of their wholes."""
    columns = np.broadcast_arrays(np.asarray(parts, dtype=np.float64), np.asarray(wholes))
    return Measure(np.column_stack(columns), lambda totals: per_cent(*totals))


def f_measure(counts: Sequence[Sequence[float]] | NDArray[np.float64]) -> Measure:
    """F over each item's counts of right, predicted and gold things."""
    statistics = np.asarray(counts, dtype=np.float64).reshape(-1, 3)
    return Measure(statistics, lambda totals: f_score(*totals))


def paired_bootstrap(
    system: Measure, baseline: Measure, samples: int = BOOTSTRAP_SAMPLES, seed: int = BOOTSTRAP_SEED
) -> ScoreGap:
    """Resample the items, the same ones for both sides (Koehn 2004)."""
    items = len(system.statistics)
    if items != len(baseline.statistics):
        raise ValueError("a paired bootstrap needs the same items on both sides")
    generator = np.random.default_rng(seed)
    deltas = []
    for _ in range(samples):
        drawn = np.bincount(generator.integers(items, size=items), minlength=items)
        deltas.append(
            system.formula(drawn @ system.statistics)
            - baseline.formula(drawn @ baseline.statistics)
        )
    low, high = np.percentile(deltas, [2.5, 97.5])
    return ScoreGap(system.score - baseline.score, float(low), float(high))
