"""Scoring words in compiled code.

A model is a back-off automaton in one open-addressing table. A state is a single number: the slot
of the longest n-gram that ends the history and can still affect a score. Histories with equal
states therefore score every continuation alike.

A KenLM binary file has a table of the same type, which only remembers kenlm's answers.
"""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import numba
import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import UsageError
from docdecoder.core.jit import allocation_free, inlined

ENTRY = np.dtype(
    [
        ("context", np.int32),  # the state of all words but the last
        ("word", np.int32),  # 0 in an empty slot
        ("log_prob", np.float32),  # base 10 like the back-off, so that both round as KenLM's do
        ("backoff", np.float32),
        ("followers", np.uint32),  # a Bloom filter of the words that continue this n-gram
        ("suffix", np.int32),  # the state of its longest proper suffix
    ]
)
Table = NDArray[np.void]

# Slot 0 holds no n-gram. Its `context` is 0, or the key of a memo table in `MEMO_SOURCES`.
EMPTY_CONTEXT = 0
MAX_MODELS = 8

# For each memo table, what answers a miss: (state, word) -> (log10 probability, next state).
MEMO_SOURCES: dict[int, Callable[[int, int], tuple[float, int]]] = {}

_LN_10 = math.log(10)
_NO_TABLE = np.zeros(1, ENTRY)


class _HasTable(Protocol):
    def table(self) -> Table: ...


def table_tuple(models: Sequence[_HasTable]) -> tuple[Table, ...]:
    """The models' tables, padded to one length so that their number causes no recompiling."""
    if len(models) > MAX_MODELS:
        raise UsageError(f"at most {MAX_MODELS} n-gram models work at once, not {len(models)}")
    return tuple(model.table() for model in models) + (_NO_TABLE,) * (MAX_MODELS - len(models))


@inlined
def _home_slot(table: Table, context: int, word: int) -> int:
    key = np.uint64(context) << np.uint64(32) | np.uint64(word)
    hashed = key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
    return 1 + np.int64(hashed * np.uint64(len(table) - 1) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def find_slot(table: Table, context: int, word: int) -> int:
    """The slot of an n-gram, or the empty one where it would go."""
    slot = _home_slot(table, context, word)
    while True:
        entry = table[slot]
        if entry["word"] == 0 or (entry["word"] == word and entry["context"] == context):
            return slot
        slot = slot + 1 if slot + 1 < len(table) else 1


@inlined
def follower_bit(word: int) -> int:
    return 1 << (word & 31)


@inlined
def is_state(entry: np.void) -> bool:
    return (entry["followers"] != 0) | (entry["backoff"] != 0)


def _ask_source(key: int, state: int, word: int) -> tuple[float, int]:
    return MEMO_SOURCES[key](state, word)


@numba.njit(_nrt=True, forceinline=False)
def _ask_with_gil(key: int, state: int, word: int) -> tuple[float, int]:
    with numba.objmode(log_prob="float64", following="int64"):
        log_prob, following = _ask_source(key, state, word)
    return log_prob, following


@inlined
def _recall(table: Table, state: int, word: int) -> tuple[float, int]:
    entry = table[_home_slot(table, state, word)]
    if entry["word"] != word or entry["context"] != state:
        entry["log_prob"], entry["suffix"] = _ask_with_gil(table[0]["context"], state, word)
        entry["context"], entry["word"] = state, word
    return _LN_10 * entry["log_prob"], entry["suffix"]


@inlined
def score_word(table: Table, state: int, word: int) -> tuple[float, int]:
    """The natural log of a word's probability, and the state after it.

    `word` must be one of the model's numbers, all of which have a unigram.
    """
    if table[0]["context"] != 0:
        return _recall(table, state, word)
    backoffs = 0.0
    while True:
        # The filter spares most look-ups that would fail, each a miss in the CPU's cache.
        if table[state]["followers"] & follower_bit(word) or state == EMPTY_CONTEXT:
            slot = find_slot(table, state, word)
            entry = table[slot]
            if entry["word"] != 0 or state == EMPTY_CONTEXT:
                following = slot if is_state(entry) else entry["suffix"]
                return _LN_10 * (backoffs + entry["log_prob"]), following
        backoffs += table[state]["backoff"]
        state = table[state]["suffix"]


@allocation_free
def score_words(
    table: Table, state: int, words: NDArray[np.int32], first: int, last: int
) -> tuple[float, int]:
    """The log probability of `words[first:last]`, and the state after them."""
    total = 0.0
    for index in range(first, last):
        log_prob, state = score_word(table, state, words[index])
        total += log_prob
    return total, state
