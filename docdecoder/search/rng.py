"""A random stream that belongs to one search: SplitMix64, its state in an array."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import inlined

Stream = NDArray[np.uint64]  # [1]


def new_stream(seed: Sequence[int]) -> Stream:
    digest = hashlib.blake2b(repr([int(part) for part in seed]).encode(), digest_size=8).digest()
    return np.array([int.from_bytes(digest, "little")], np.uint64)


@inlined
def scramble(number: Any) -> np.uint64:
    """A one-to-one hash of 64 bits."""
    bits = np.uint64(number)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def uniform(stream: Stream) -> float:
    """From 0 up to, but not including, 1."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(scramble(stream[0]) >> np.uint64(11))) * 2.0**-53


@inlined
def below(stream: Stream, bound: int) -> int:
    return int(uniform(stream) * bound)


@inlined
def geometric(stream: Stream, carry_on: float, most: int) -> int:
    """From 0 to `most`, each `carry_on` times as likely as the one before."""
    count = 0
    while count < most and uniform(stream) < carry_on:
        count += 1
    return count
