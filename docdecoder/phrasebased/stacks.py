"""Stack decoding of one sentence (Koehn, 2004), with expansions taken lazily, best guess first.

A stack holds the hypotheses that cover so many words. Every way to reach it, a hypothesis and a
span, waits in a heap with the span's best option. Only those that come to the top meet the n-gram
models, and each makes room for the span's next option, as in cube pruning (Chiang, 2007).
"""

import heapq
from typing import NamedTuple

import numpy as np

from docdecoder.jit import compiled, inlined
from docdecoder.ngram.query import EMPTY_CONTEXT, MAX_MODELS, Table, score_word, score_words
from docdecoder.phrasebased.keys import EMPTY_KEY, extend_key
from docdecoder.phrasebased.ragged import Array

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
        ("option", np.int32),
        ("next_best", np.int32),  # into the same head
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
    start_states: Array  # [streams]
    end_words: Array  # [streams]
    distortion_weight: float
    distortion_limit: int  # from 0 to WINDOW


class _Spans(NamedTuple):
    """A sentence's options by span, best first. Spans are indexed [start, length]."""

    options: Array  # [ranks]
    estimates: Array  # [ranks] with n-gram scores out of context
    first_rank: Array
    end_rank: Array  # exclusive; 0 for a span without options
    future: Array  # the best estimate of any way to cover a span of up to WINDOW words
    rest: Array  # [start] the same, to the end of the sentence


@compiled
def search_sentence(
    scoring: Scoring,
    tables: tuple[Table, ...],
    first: int,
    last: int,
    length: int,
    stack_size: int,
    expansions: int,
    threshold: float,
) -> tuple[Array, Array]:
    """The nodes and arcs of the search graph over the options from `first` up to `last`."""
    spans = _rank_spans(scoring, tables, first, last, length)
    nodes = np.empty(length * expansions + 1, NODE)
    arcs = np.empty(length * expansions + 1, ARC)
    nodes[0]["covered"] = nodes[0]["gap"] = nodes[0]["best_arc"] = 0
    nodes[0]["states"][: len(scoring.weights)] = scoring.start_states
    arcs[0]["score"], arcs[0]["head"] = 0.0, 0
    arcs[0]["tail"] = arcs[0]["option"] = arcs[0]["next_best"] = NONE
    node_count = arc_count = 1

    stacks = np.zeros((length + 1, stack_size), np.int32)
    sizes = np.zeros(length + 1, np.int64)
    sizes[0] = 1
    slots = np.zeros(4 * expansions, np.int32)  # the nodes by key; an earlier stack's count as free
    for count in range(1, length + 1):
        heap = _ways_to_cover(count, scoring, spans, nodes, arcs, stacks, sizes)
        oldest = node_count
        best = -np.inf
        for _ in range(expansions):
            if len(heap) == 0 or -heap[0][0] < best - threshold:
                break
            negated, tail, rank, end_rank = heap[0]
            if rank + 1 < end_rank:
                loss = spans.estimates[rank] - spans.estimates[rank + 1]
                heapq.heapreplace(heap, (negated + loss, tail, rank + 1, end_rank))
            else:
                heapq.heappop(heap)

            new, arc = nodes[node_count], arcs[arc_count]
            arc["tail"], arc["option"] = tail, spans.options[rank]
            _extend(scoring, tables, nodes, arcs, arc, new, length)
            arc["head"] = head = _recombine(nodes, slots, oldest, node_count)
            if head == node_count:
                end = scoring.end[arc["option"]]
                new["future"] = _future(scoring, spans, new["gap"], new["covered"], end)
                new["best_arc"] = NONE
                node_count += 1
            _insert_arc(nodes[head], arcs, arc_count)
            arc_count += 1
            best = max(best, arc["score"] + nodes[head]["future"])

        shortfalls = np.empty(node_count - oldest)
        for index in range(len(shortfalls)):
            node = nodes[oldest + index]
            shortfalls[index] = best - (arcs[node["best_arc"]]["score"] + node["future"])
        for index in np.argsort(shortfalls, kind="mergesort")[:stack_size]:
            if shortfalls[index] <= threshold:
                stacks[count, sizes[count]] = oldest + index
                sizes[count] += 1
    return nodes[:node_count], arcs[:arc_count]


@compiled
def _rank_spans(
    scoring: Scoring, tables: tuple[Table, ...], first: int, last: int, length: int
) -> _Spans:
    starts, lengths = scoring.start[first:last], scoring.end[first:last] - scoring.start[first:last]
    estimates = np.empty(last - first)
    first_rank = np.zeros((length, lengths.max() + 1), np.int64)
    end_rank = np.zeros_like(first_rank)
    for index in range(last - first):
        estimates[index] = _estimate(scoring, tables, first + index)
        if end_rank[starts[index], lengths[index]] == 0:
            first_rank[starts[index], lengths[index]] = index
        end_rank[starts[index], lengths[index]] = index + 1

    order = np.empty(last - first, np.int64)
    future = np.full((length + 1, WINDOW + 1), -np.inf)
    rest = np.full(length + 1, -np.inf)
    future[:, 0] = rest[length] = 0.0
    for start in range(length - 1, -1, -1):
        for size in range(1, first_rank.shape[1]):
            low, high = first_rank[start, size], end_rank[start, size]
            if high == 0:
                continue
            for index, place in enumerate(np.argsort(-estimates[low:high], kind="mergesort")):
                order[low + index] = low + place
            best = estimates[order[low]]
            rest[start] = max(rest[start], best + rest[start + size])
            for span in range(size, WINDOW + 1):
                future[start, span] = max(
                    future[start, span], best + future[start + size, span - size]
                )
    return _Spans(order + first, estimates[order], first_rank, end_rank, future, rest)


@compiled
def _ways_to_cover(
    count: int,
    scoring: Scoring,
    spans: _Spans,
    nodes: Array,
    arcs: Array,
    stacks: Array,
    sizes: Array,
) -> list[tuple[float, int, int, int]]:
    """A heap of (minus the estimated total, node, its next option's rank, the span's end rank)."""
    heap = []
    length, longest = spans.first_rank.shape[0], spans.first_rank.shape[1] - 1
    limit = scoring.distortion_limit
    for size in range(1, min(count, longest) + 1):
        for tail in stacks[count - size, : sizes[count - size]]:
            gap, covered = nodes[tail]["gap"], nodes[tail]["covered"]
            arc = arcs[nodes[tail]["best_arc"]]
            previous = arc["option"]
            position = 0 if previous == NONE else scoring.end[previous]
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
                    + _transition(scoring, previous, spans.options[rank])
                    + _future(scoring, spans, new_gap, new_covered, start + size)
                )
                heap.append((-total, np.int64(tail), rank, spans.end_rank[start, size]))
    heapq.heapify(heap)
    return heap


@inlined
def _estimate(scoring: Scoring, tables: tuple[Table, ...], option: int) -> float:
    total = scoring.score[option]
    for stream in range(len(scoring.weights)):
        low, high = scoring.token_offsets[option, stream], scoring.token_offsets[option + 1, stream]
        log_prob, _ = score_words(tables[stream], EMPTY_CONTEXT, scoring.tokens, low, high)
        total += scoring.weights[stream] * log_prob
    return total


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
def _future(scoring: Scoring, spans: _Spans, gap: int, covered: int, position: int) -> float:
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
    nodes: Array,
    arcs: Array,
    arc: np.void,
    new: np.void,
    length: int,
) -> None:
    """Score an arc whose tail and option are set, and describe in `new` where it leads."""
    tail, option = nodes[arc["tail"]], arc["option"]
    before = arcs[tail["best_arc"]]
    start, end = scoring.start[option], scoring.end[option]
    gap, covered = _cover(tail["gap"], tail["covered"], start, end)
    score = before["score"] + scoring.score[option] + _transition(scoring, before["option"], option)
    key = extend_key(extend_key(EMPTY_KEY, np.uint64(covered)), np.uint64(end))
    for stream in range(len(scoring.weights)):
        low, high = scoring.token_offsets[option, stream], scoring.token_offsets[option + 1, stream]
        state = np.int64(tail["states"][stream])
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
    slot = np.int64((key >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))
    while slots[slot] >= oldest:
        if nodes[slots[slot]]["key"] == key:
            return slots[slot]
        slot = slot + 1 if slot + 1 < len(slots) else 0
    slots[slot] = new
    return new


@inlined
def _insert_arc(node: np.void, arcs: Array, new: int) -> None:
    """Keep a node's arcs in order of score; among equals the earlier stays ahead."""
    better, worse = NONE, node["best_arc"]
    while worse != NONE and arcs[worse]["score"] >= arcs[new]["score"]:
        better, worse = worse, arcs[worse]["next_best"]
    arcs[new]["next_best"] = worse
    if better == NONE:
        node["best_arc"] = new
    else:
        arcs[better]["next_best"] = new
