"""Scores as sums of per-segment statistics, so that one bootstrap serves them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from docdecoder.core.errors import UsageError, describe_unknown

BOOTSTRAP_SAMPLES = 1000
BOOTSTRAP_SEED = 12345
_UNITS = ("segment", "document")

Totals = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    statistics: NDArray[np.float64]  # [item, statistic]
    formula: Callable[[Totals], float]  # the score, from the sum over the items
    # A table of many rows leaves out details and counts, and counts are not tested.
    role: Literal["score", "detail", "count"] = "score"

    @property
    def score(self) -> float:
        value = self.formula(self.statistics.sum(axis=0))
        return int(value) if self.role == "count" else float(value)


class ScoreGap(NamedTuple):
    """A system's score less a baseline's, with its 95% interval and two-sided p-value."""

    delta: float
    low: float
    high: float
    p: float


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


def paired_bootstrap(system: Measure, baseline: Measure) -> ScoreGap:
    """Resample the items, the same ones for both sides (Koehn 2004)."""
    items = len(system.statistics)
    if items != len(baseline.statistics):
        raise ValueError("a paired bootstrap needs the same items on both sides")
    if np.array_equal(system.statistics, baseline.statistics):
        return ScoreGap(0.0, 0.0, 0.0, 1.0)
    generator = np.random.default_rng(BOOTSTRAP_SEED)
    deltas = []
    for _ in range(BOOTSTRAP_SAMPLES):
        drawn = np.bincount(generator.integers(items, size=items), minlength=items)
        deltas.append(
            system.formula(drawn @ system.statistics)
            - baseline.formula(drawn @ baseline.statistics)
        )
    low, high = np.percentile(deltas, [2.5, 97.5])
    # Read from the same samples as the interval, so that the two agree.
    rarer_side = min(sum(delta <= 0 for delta in deltas), sum(delta >= 0 for delta in deltas))
    p = min(1.0, 2 * (rarer_side + 1) / (BOOTSTRAP_SAMPLES + 1))
    return ScoreGap(system.score - baseline.score, float(low), float(high), float(p))


@dataclass(frozen=True)
class Bootstrap:
    """What is resampled. A document's sentences are not independent, so whole ones are safer."""

    unit: str = "segment"
    sizes: Sequence[int] = ()  # of the documents, in segments

    def __post_init__(self) -> None:
        if self.unit not in _UNITS:
            raise UsageError(describe_unknown("unit to resample", self.unit, _UNITS))
        if self.unit == "document" and len(self.sizes) < 2:
            raise UsageError("--resample document needs at least two documents")

    def signature(self) -> dict[str, int | str]:
        return {"samples": BOOTSTRAP_SAMPLES, "seed": BOOTSTRAP_SEED, "unit": self.unit}

    def compare(
        self, system: Mapping[str, Measure], baseline: Mapping[str, Measure]
    ) -> dict[str, ScoreGap]:
        return {
            name: paired_bootstrap(self._in_units(system[name]), self._in_units(measure))
            for name, measure in baseline.items()
            if measure.role != "count"
        }

    def _in_units(self, measure: Measure) -> Measure:
        # Some test sets score one segment of each document.
        if self.unit == "segment" or len(measure.statistics) == len(self.sizes):
            return measure
        starts = np.cumsum([0, *self.sizes[:-1]])
        return replace(measure, statistics=np.add.reduceat(measure.statistics, starts))
