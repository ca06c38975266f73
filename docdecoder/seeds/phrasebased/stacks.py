"""Stack decoding of one sentence (Koehn, 2004), with expansions taken lazily, best guess first.

A stack holds the hypotheses that cover so many words. Every way to reach it, a hypothesis and a
span, waits in a heap with the span's best option. Only those that come to the top meet the n-gram
models, and each makes room for the span's next option, as in cube pruning (Chiang, 2007).
"""

from typing import NamedTuple

import numpy as np

from docdecoder.core.jit import allocation_free, inlined
from docdecoder.search.ngram.query import MAX_MODELS, Table, score_word, score_words
from docdecoder.search.ragged import Array
from docdecoder.seeds.phrasebased.heap import drop_top, heapify, put, sink, top
from docdecoder.seeds.phrasebased.keys import EMPTY_KEY, extend_key

WINDOW = 62  # positions past the first gap that a coverage mask can hold
NONE = -1
MONOTONE, SWAP, DISCONTINUOUS = range(3)
TOWARDS_NEXT = 3  # where those three start again among an option's reordering scores

# Recombined hypotheses. The first node is the empty one, and the last has all that are complete.
NODE = np.dtype(
    [
        ("key", np.uint64),  # of all that later scores depend on
        ("covered", np.int64),  # bit i is position gap + i
        ("future", np.float64),
        ("gap", np.int32),  # the first position not covered
        ("best_arc", np.int32),
        ("states", np.int32, (MAX_MODELS,)),
    ]
)
ARC = np.dtype(
    [
        ("score", np.float64),  # of the best path that ends with this arc
        ("tail", np.int32),
        ("head", np.int32),
        ("option", np.int64),
    ]
)


class Scoring(NamedTuple):
    """A Problem's sentence-level scores."""

    start: Array  # [options]
    end: Array  # [options]
    score: Array  # [options]
    reordering: Array  # [options, 6], or [0, 6] for none
    token_offsets: Array  # [options + 1, streams] into `tokens`
    tokens: Array
    weights: Array  # [streams]
    end_words: Array  # [streams]
    distortion_weight: float
    distortion_limit: int  # from 0 to WINDOW


class Spans(NamedTuple):
    """A sentence's options in order of span, and within a span best first."""

    options: Array  # [ranks]
    estimates: Array  # [ranks] with n-gram scores out of context
    first_rank: Array  # [start, length]
    end_rank: Array  # [start, length] exclusive; 0 for a span without options
    future: Array  # [start, length up to WINDOW] the best estimate of any way to cover a span
    rest: Array  # [start] the same, to the end of the sentence


class Workspace(NamedTuple):
    """Room for a search. The empty hypothesis is there at the start: node 0, by arc 0."""

    nodes: Array  # [length * expansions + 1]
    arcs: Array  # [length * expansions + 1]
    stacks: Array  # [length + 1, stack size] nodes, by the number of words covered
    sizes: Array  # [length + 1] of the stacks
    slots: Array  # zeros, over twice the expansions: the nodes by key
    heap: Array


@allocation_free
def fill_future_costs(spans: Spans) -> None:
    """`future` and `rest` start as minus infinity, and 0 for empty spans."""
    for start in range(len(spans.first_rank) - 1, -1, -1):
        for size in range(1, spans.first_rank.shape[1]):
            if spans.end_rank[start, size] == 0:
                continue
            best = spans.estimates[spans.first_rank[start, size]]
            spans.rest[start] = max(spans.rest[start], best + spans.rest[start + size])
            for whole in range(size, WINDOW + 1):
                split = best + spans.future[start + size, whole - size]
                spans.future[start, whole] = max(spans.future[start, whole], split)


@allocation_free
def fill_stacks(
    scoring: Scoring,
    tables: tuple[Table, ...],
    spans: Spans,
    room: Workspace,
    expansions: int,
    threshold: float,
) -> tuple[int, int]:
    """Build the search graph. Returns its numbers of nodes and arcs."""
    nodes, arcs, heap = room.nodes, room.arcs, room.heap
    length = len(spans.first_rank)
    node_count = arc_count = 1
    for count in range(1, length + 1):
        waiting = _gather_ways(count, scoring, spans, room)
        oldest = node_count
        best = -np.inf
        for _ in range(expansions):
            estimate, tail, rank = top(heap)
            if waiting == 0 or estimate < best - threshold:
                break
            option = spans.options[rank]
            start, end = scoring.start[option], scoring.end[option]
            if rank + 1 < spans.end_rank[start, end - start]:
                loss = spans.estimates[rank] - spans.estimates[rank + 1]
                put(heap, 0, estimate - loss, tail, rank + 1)
                sink(heap, waiting, 0)
            else:
                waiting = drop_top(heap, waiting)

            new, arc = nodes[node_count], arcs[arc_count]
            arc["tail"], arc["option"] = tail, option
            _extend(scoring, tables, nodes[tail], arcs[nodes[tail]["best_arc"]], arc, new, length)
            arc["head"] = head = _recombine(nodes, room.slots, oldest, node_count)
            if head == node_count:
                new["future"] = _future(scoring, spans, new["gap"], new["covered"], end)
                new["best_arc"] = arc_count
                node_count += 1
            elif arc["score"] > arcs[nodes[head]["best_arc"]]["score"]:
                nodes[head]["best_arc"] = arc_count
            arc_count += 1
            best = max(best, arc["score"] + nodes[head]["future"])
        _keep_best(count, room, oldest, node_count, best - threshold)
    return node_count, arc_count


@allocation_free
def _gather_ways(count: int, scoring: Scoring, spans: Spans, room: Workspace) -> int:
    """Fill the heap with (estimated total, node, rank) for each way to cover `count` words."""
    waiting = 0
    length, longest = spans.first_rank.shape[0], spans.first_rank.shape[1] - 1
    limit = scoring.distortion_limit
    for size in range(1, min(count, longest) + 1):
        for index in range(room.sizes[count - size]):
            tail = room.stacks[count - size, index]
            gap, covered = room.nodes[tail]["gap"], room.nodes[tail]["covered"]
            arc = room.arcs[room.nodes[tail]["best_arc"]]
            position = 0 if arc["option"] == NONE else scoring.end[arc["option"]]
            # Moses's rule: a phrase away from the gap must end within a jump of it.
            for start in range(gap, min(gap + max(limit - size, 0), length - size) + 1):
                if spans.end_rank[start, size] == 0 or abs(start - position) > limit:
                    continue
                if covered & _bits(start - gap, size):
                    continue
                rank = spans.first_rank[start, size]
                new_gap, new_covered = _cover(gap, covered, start, start + size)
                total = (
                    arc["score"]
                    + spans.estimates[rank]
                    + _transition(scoring, arc["option"], spans.options[rank])
                    + _future(scoring, spans, new_gap, new_covered, start + size)
                )
                put(room.heap, waiting, total, tail, rank)
                waiting += 1
    heapify(room.heap, waiting)
    return waiting


@allocation_free
def _keep_best(count: int, room: Workspace, first: int, last: int, floor: float) -> None:
    """Make stack `count` of the best nodes from `first` up to `last`."""
    for node in range(first, last):
        total = room.arcs[room.nodes[node]["best_arc"]]["score"] + room.nodes[node]["future"]
        put(room.heap, node - first, total, node, 0)
    waiting = last - first
    heapify(room.heap, waiting)
    while waiting > 0 and room.sizes[count] < room.stacks.shape[1] and top(room.heap)[0] >= floor:
        room.stacks[count, room.sizes[count]] = top(room.heap)[1]
        room.sizes[count] += 1
        waiting = drop_top(room.heap, waiting)


@inlined
def _bits(offset: int, count: int) -> int:
    return ((1 << min(count, WINDOW)) - 1) << offset


@inlined
def _cover(gap: int, covered: int, start: int, end: int) -> tuple[int, int]:
    if start > gap:
        return gap, covered | _bits(start - gap, end - start)
    covered >>= min(end - start, WINDOW)
    while covered & 1:
        covered >>= 1
        end += 1
    return end, covered


@inlined
def _future(scoring: Scoring, spans: Spans, gap: int, covered: int, position: int) -> float:
    """The estimate for what is not covered, with the jumps still due (Moore and Quirk, 2007)."""
    length = len(spans.rest) - 1
    jumps = abs(position - gap) if gap < length else 0
    total = 0.0
    while covered:
        size = run = 0
        while not covered >> size & 1:
            size += 1
        while covered >> (size + run) & 1:
            run += 1
        total += spans.future[gap, size]
        covered >>= size + run
        gap += size + run
        if gap < length:
            jumps += run
    return total + spans.rest[gap] - max(scoring.distortion_weight, 0.0) * jumps


@inlined
def _transition(scoring: Scoring, previous: int, option: int) -> float:
    """The distortion and reordering scores of one option after another, or after NONE."""
    position = 0 if previous == NONE else scoring.end[previous]
    total = -scoring.distortion_weight * abs(scoring.start[option] - position)
    if len(scoring.reordering) == 0:
        return total
    orientation = MONOTONE if scoring.start[option] == position else DISCONTINUOUS
    if previous != NONE:
        if scoring.end[option] == scoring.start[previous]:
            orientation = SWAP
        total += scoring.reordering[previous, TOWARDS_NEXT + orientation]
    return total + scoring.reordering[option, orientation]


@inlined
def _extend(
    scoring: Scoring,
    tables: tuple[Table, ...],
    tail: np.void,
    before: np.void,
    arc: np.void,
    new: np.void,
    length: int,
) -> None:
    """Score the arc that leaves `tail` after the arc `before`, and put in `new` where it leads."""
    option = arc["option"]
    start, end = scoring.start[option], scoring.end[option]
    gap, covered = _cover(tail["gap"], tail["covered"], start, end)
    score = before["score"] + scoring.score[option] + _transition(scoring, before["option"], option)
    key = extend_key(extend_key(EMPTY_KEY, np.uint64(covered)), np.uint64(end))
    for stream in range(len(scoring.weights)):
        low, high = scoring.token_offsets[option, stream], scoring.token_offsets[option + 1, stream]
        state = tail["states"][stream]
        log_prob, state = score_words(tables[stream], state, scoring.tokens, low, high)
        if gap == length:
            log_prob += score_word(tables[stream], state, scoring.end_words[stream])[0]
        score += scoring.weights[stream] * log_prob
        new["states"][stream] = state
        key = extend_key(key, np.uint64(state))
    if len(scoring.reordering) > 0:
        key = extend_key(key, np.uint64(start if start > gap else 0))  # else no swap can follow
        for column in range(TOWARDS_NEXT, 2 * TOWARDS_NEXT):
            bits = np.float64(scoring.reordering[option, column]).view(np.uint64)
            key = extend_key(key, bits)
    arc["score"] = score
    new["gap"], new["covered"] = gap, covered
    new["key"] = EMPTY_KEY if gap == length else key


@inlined
def _recombine(nodes: Array, slots: Array, oldest: int, new: int) -> int:
    """The node from `oldest` on that has the new one's key; failing that, the new one."""
    key = nodes[new]["key"]
    slot = int(np.int64(key >> np.uint64(32))) * len(slots) >> 32
    while slots[slot] >= oldest:  # a slot of an earlier stack is free again
        if nodes[slots[slot]]["key"] == key:
            return slots[slot]
        slot = slot + 1 if slot + 1 < len(slots) else 0
    slots[slot] = new
    return new
