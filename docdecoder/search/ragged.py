"""Rows of unequal length in two flat arrays."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


class Ragged(NamedTuple):
    offsets: Array  # [rows + 1] into `values`, from 0
    values: Array

    @classmethod
    def from_lengths(cls, lengths: ArrayLike, values: Array) -> "Ragged":
        return cls(np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]), values)

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[Any]]) -> "Ragged":
        values = np.fromiter(chain.from_iterable(rows), np.int32)
        return cls.from_lengths(list(map(len, rows)), values)

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.lengths)

    def row(self, index: int) -> list[Any]:
        return self.values[self.offsets[index] : self.offsets[index + 1]].tolist()

    def take(self, rows: Array) -> "Ragged":
        offsets, positions = ranges(self.offsets[rows], self.offsets[rows + 1])
        return Ragged(offsets, self.values[positions])

    def followed_by(self, other: "Ragged") -> "Ragged":
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return Ragged(offsets, np.concatenate([self.values, other.values]))


def ranges(starts: Array, ends: Array) -> Ragged:
    """Row i counts from starts[i] up to ends[i], exclusive."""
    lengths = ends - starts
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return Ragged(offsets, np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths))
