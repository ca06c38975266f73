"""Writing millions of text lines from arrays, without a Python string for each."""

import gzip
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.files import atomic_output
from docdecoder.core.jit import compiled

_ROWS_PER_CHUNK = 50_000
_SIGNIFICANT_DIGITS = 5
_SMALLEST = 1e-30  # what is nearer to 0 is written as this, so that no probability becomes 0
_NUMBER_BYTES = 40  # a sign, "0.", 29 zeros and the digits
_ZERO, _POINT, _MINUS = b"0.-"


class Column(NamedTuple):
    """One piece of text a row: `data[starts[row]:ends[row]]`."""

    data: NDArray[np.uint8]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def of_strings(cls, strings: Sequence[str]) -> Self:
        encoded = [string.encode() for string in strings]
        bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(bytearray().join(encoded), np.uint8), bounds[:-1], bounds[1:])

    @classmethod
    def of_numbers(cls, values: NDArray[np.floating]) -> Self:
        """Finite values in positional notation, to five significant digits."""
        return cls(*_format_numbers(values.astype(np.float64)))

    def take(self, rows: NDArray[np.integer]) -> Self:
        return type(self)(self.data, self.starts[rows], self.ends[rows])

    def only(self, wanted: NDArray[np.bool_]) -> Self:
        """Empty in the other rows."""
        return type(self)(self.data, self.starts, np.where(wanted, self.ends, self.starts))


class ColumnWriter:
    """Spells stretches of a text, with spaces between their words."""

    def __init__(self, vocabulary: Sequence[str], tokens: NDArray[np.int32]) -> None:
        self._spaced_words = Column.of_strings([f" {word}" for word in vocabulary])
        self._tokens = tokens

    def spell(self, positions: NDArray[np.int32], lengths: NDArray | int) -> list[Column]:
        """A column for each word of the longest stretch. None is empty."""
        lengths = np.asarray(lengths)
        first, *others = (
            self._spaced_words.take(self._tokens.take(positions + offset, mode="clip")).only(
                offset < lengths
            )
            for offset in range(lengths.max())
        )
        return [first._replace(starts=first.starts + 1), *others]


def join_rows(parts: Sequence[Column | str]) -> bytes:
    """Row after row, each made of all the parts. A string is the same in every row."""
    rows = next(len(part.starts) for part in parts if isinstance(part, Column))
    columns = [
        Column.of_strings([part]).take(np.zeros(rows, np.intp)) if isinstance(part, str) else part
        for part in parts
    ]
    widths = np.sum([column.ends - column.starts for column in columns], axis=0)
    cursors = np.cumsum(widths) - widths
    out = np.empty(widths.sum(), np.uint8)
    for column in columns:
        _append(out, cursors, *column)
    return out.tobytes()


def chunks(rows: int) -> Iterator[slice]:
    """Slices that keep a call of `join_rows` small."""
    return (slice(start, start + _ROWS_PER_CHUNK) for start in range(0, rows, _ROWS_PER_CHUNK))


@contextmanager
def table_output(path: Path, compression: int = 1) -> Iterator[BinaryIO]:
    """`atomic_output`, through gzip at this level if the name ends in .gz."""
    with atomic_output(str(path)) as out:  # "-" is standard output
        if path.suffix.lower() == ".gz":
            # With no name and no time in the header, the same content gives the same file.
            with gzip.GzipFile("", "wb", compression, out, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield out


@compiled
def _append(
    out: NDArray[np.uint8],
    cursors: NDArray[np.int64],
    data: NDArray[np.uint8],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> None:
    for row in range(len(cursors)):
        shift = cursors[row] - starts[row]
        for index in range(starts[row], ends[row]):
            out[index + shift] = data[index]
        cursors[row] = ends[row] + shift


@compiled
def _format_numbers(
    values: NDArray[np.float64],
) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]:
    data = np.empty(len(values) * _NUMBER_BYTES, np.uint8)
    ends = np.arange(1, len(values) + 1) * _NUMBER_BYTES
    starts = np.empty_like(ends)
    for row, value in enumerate(values):
        digits = decimals = 0
        if value != 0:
            size = max(abs(value), _SMALLEST)
            decimals = max(0, _SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(size)))
            digits = int(size * 10.0**decimals + 0.5)
        while decimals > 0 and digits % 10 == 0:
            digits //= 10
            decimals -= 1

        cursor = ends[row]  # the digits come last first
        while digits > 0 or decimals >= 0:
            cursor -= 1
            data[cursor] = _ZERO + digits % 10
            digits //= 10
            decimals -= 1
            if decimals == 0:
                cursor -= 1
                data[cursor] = _POINT
        if value < 0:
            cursor -= 1
            data[cursor] = _MINUS
        starts[row] = cursor
    return data, starts, ends
