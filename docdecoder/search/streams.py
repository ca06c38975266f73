"""The n-gram models' share of the score, kept up to date phrase by phrase."""

from typing import NamedTuple

import numpy as np

from docdecoder.core.jit import allocation_free, inlined
from docdecoder.search.ngram.query import EMPTY_CONTEXT, Table, score_words, table_tuple
from docdecoder.search.problem import Floats, Ints, Problem
from docdecoder.search.space import Records, widen
from docdecoder.search.states import States

_CELL = np.dtype([("state", np.int64), ("score", np.float64)])
_MEMO = np.dtype([("key", np.int64), ("score", np.float64), ("following", np.int64)])
# The search dwells on one sentence at a time, so a memo that fits the CPU's cache is enough.
_MAX_MEMO_BITS = 12


class Streams(NamedTuple):
    """One more option than the problem's stands for the end of a sentence."""

    tables: tuple[Table, ...]
    weights: Floats  # [streams]
    reach: Ints  # [streams] how many later tokens a token can affect
    headroom: Floats  # [streams] scratch
    offsets: Ints  # [streams, options + 2] into `tokens`
    tokens: Ints
    cells: Records  # [streams, slots] the state before the current phrase there, and its score
    memo: Records  # [streams, a power of 2] the outcome of recent pairs of state and option


def build_streams(problem: Problem) -> Streams:
    streams = [stream for stream in problem.streams if stream.weight != 0]
    option_count = len(problem.options.score)
    offsets = np.empty((len(streams), option_count + 2), np.int32)
    slots = np.cumsum(problem.lengths + 1)
    cells = np.zeros((len(streams), slots[-1]), _CELL)
    tokens = [np.empty(0, np.int32)]
    used = 0
    for row, stream in enumerate(streams):
        tokens += [stream.tokens[: stream.offsets[-1]], np.array([stream.model.end_word], np.int32)]
        offsets[row, :-1] = used + stream.offsets
        offsets[row, -1] = used = offsets[row, -2] + 1
        cells["state"][row] = stream.model.start_state
    memo_bits = min((16 * option_count).bit_length(), _MAX_MEMO_BITS)
    return Streams(
        tables=table_tuple([stream.model for stream in streams]),
        weights=np.array([stream.weight for stream in streams], np.float64),
        reach=np.array([stream.model.order - 1 for stream in streams], np.int32),
        headroom=np.zeros(len(streams)),
        offsets=offsets,
        tokens=np.concatenate(tokens, dtype=np.int32),
        cells=cells,
        memo=np.zeros((len(streams), 1 << memo_bits), _MEMO),
    )


@allocation_free
def add_estimates(
    table: Table, weight: float, offsets: Ints, tokens: Ints, estimates: Floats
) -> None:
    """Add what a model makes of each option with no words before it."""
    state = widen(EMPTY_CONTEXT)
    for option in range(len(estimates)):
        first, last = widen(offsets[option]), widen(offsets[option + 1])
        estimates[option] += weight * score_words(table, state, tokens, first, last)[0]


@inlined
def _score_option(streams: Streams, row: int, state: int, option: int) -> tuple[float, int]:
    key = (state << 32) + option + 1
    hashed = np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    memo = streams.memo[row, hashed & np.uint64(streams.memo.shape[1] - 1)]
    if memo["key"] != key:
        first = widen(streams.offsets[row, option])
        last = widen(streams.offsets[row, option + 1])
        log_prob, following = score_words(streams.tables[row], state, streams.tokens, first, last)
        memo["key"], memo["following"] = key, following
        memo["score"] = streams.weights[row] * log_prob
    return memo["score"], memo["following"]


@inlined
def _option_at(streams: Streams, states: States, slot: int, end: int) -> int:
    return states.current[slot] if slot < end else streams.offsets.shape[1] - 2


@inlined
def _headroom(streams: Streams, states: States, index: int, row: int) -> float:
    """The most that an edit can gain: the cost of what it replaces and of the phrases in reach."""
    sentence = states.sentences[index]
    cost, reach = 0.0, streams.reach[row]
    for slot in range(sentence["first"], sentence["end"] + 1):
        if slot >= sentence["last"]:
            if reach <= 0:
                break
            option = _option_at(streams, states, slot, sentence["end"])
            reach -= streams.offsets[row, option + 1] - streams.offsets[row, option]
        cost -= streams.cells[row, slot]["score"]
    return cost


@inlined
def stream_gain(streams: Streams, states: States, index: int, needed: float) -> float:
    """What an edit gains, or any figure below `needed` as soon as it cannot gain so much.

    Scoring carries on past the edit until the model's state is what it was before.
    """
    sentence = states.sentences[index]
    first, last, end = sentence["first"], sentence["last"], sentence["end"]
    room = 0.0
    for row in range(len(streams.weights)):
        streams.headroom[row] = _headroom(streams, states, index, row)
        room += streams.headroom[row]
        if streams.weights[row] < 0:  # new words could then gain any amount
            needed = -np.inf
    gain = 0.0
    for row in range(len(streams.weights)):
        ceiling = gain + room
        room -= streams.headroom[row]
        state = streams.cells[row, first]["state"]
        for slot in range(first, last):
            gain -= streams.cells[row, slot]["score"]
        for slot in range(first, sentence["proposed_last"]):
            if ceiling < needed:
                return ceiling
            score, state = _score_option(streams, row, state, states.proposed[slot])
            gain += score
            ceiling += score
        slot = last
        while slot <= end and (state != streams.cells[row, slot]["state"] or first == last):
            if ceiling < needed:
                return ceiling
            option = _option_at(streams, states, slot, end)
            score, state = _score_option(streams, row, state, option)
            gain += score - streams.cells[row, slot]["score"]
            ceiling += score
            slot += 1
    return gain


@inlined
def refresh_streams(streams: Streams, states: States, index: int) -> None:
    """Bring the cells up to date with an edit that has been applied."""
    sentence = states.sentences[index]
    first, last, end = sentence["first"], sentence["last"], sentence["end"]
    has_shifted = sentence["proposed_last"] != last
    for row in range(len(streams.weights)):
        state = streams.cells[row, first]["state"]
        for slot in range(first, end + 1):
            cell = streams.cells[row, slot]
            if slot >= last and not has_shifted and cell["state"] == state:
                break
            cell["state"] = state
            option = _option_at(streams, states, slot, end)
            cell["score"], state = _score_option(streams, row, state, option)
