"""64-bit keys that stand for words and phrases, so that tables hold no source text.

With 10^8 phrases in a table, one look-up in 10^11 meets another phrase's key.
"""

from collections.abc import Sequence

import numpy as np

from docdecoder.core.jit import compiled, inlined
from docdecoder.search.ragged import Array, Ragged

EMPTY_KEY = np.uint64(0xCBF29CE484222325)
_FNV_PRIME = np.uint64(0x100000001B3)


@inlined
def word_key(data: Array, start: int, end: int) -> np.uint64:
    """FNV-1a of a word's UTF-8 bytes."""
    key = EMPTY_KEY
    for position in range(start, end):
        key = (key ^ np.uint64(data[position])) * _FNV_PRIME
    return key


@inlined
def extend_key(key: np.uint64, item: np.uint64) -> np.uint64:
    """The key of a sequence with one more item, mixed as in splitmix64."""
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(item)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


def word_keys(words: Sequence[str]) -> Array:
    encoded = [word.encode(errors="replace") for word in words]
    data = np.frombuffer(b"".join(encoded), np.uint8)
    return _word_keys(*Ragged.from_lengths([len(word) for word in encoded], data))


def row_keys(rows: Ragged) -> Array:
    """A key for each row of numbers, or of keys."""
    return _row_keys(rows.offsets, rows.values.astype(np.uint64))


@compiled
def _word_keys(offsets: Array, data: Array) -> Array:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for word in range(len(keys)):
        keys[word] = word_key(data, offsets[word], offsets[word + 1])
    return keys


@compiled
def _row_keys(offsets: Array, values: Array) -> Array:
    keys = np.full(len(offsets) - 1, EMPTY_KEY)
    for row in range(len(keys)):
        for position in range(offsets[row], offsets[row + 1]):
            keys[row] = extend_key(keys[row], values[position])
    return keys
