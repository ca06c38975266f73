"""The best paths through a search graph, as Moses lists them: each is a detour from an earlier."""

import numpy as np

from docdecoder.core.jit import compiled
from docdecoder.search.ragged import Array, Ragged
from docdecoder.seeds.phrasebased.heap import ITEM, drop_top, push, top
from docdecoder.seeds.phrasebased.keys import EMPTY_KEY, extend_key
from docdecoder.seeds.phrasebased.stacks import NONE

_TRIES_PER_PATH = 20  # Moses's n-best-factor: most paths differ only in segmentation


def best_path(nodes: Array, arcs: Array) -> list[int]:
    options = []
    node = len(nodes) - 1
    while node != 0:
        arc = arcs[nodes[node]["best_arc"]]
        options.append(int(arc["option"]))
        node = arc["tail"]
    return options[::-1]


def best_paths(nodes: Array, arcs: Array, count: int, words: Ragged) -> list[list[int]]:
    """The options of up to `count` paths whose `words`, a row for each option, all differ."""
    order = np.lexsort((-arcs["score"], arcs["head"]))
    heads = arcs["head"][order]
    next_best = np.full(len(arcs), NONE)
    next_best[order[:-1]] = np.where(heads[1:] == heads[:-1], order[1:], NONE)
    length = nodes[-1]["gap"]
    backwards = np.empty((count, length), np.int32)
    sizes = _enumerate(nodes, arcs, next_best, *words, count * _TRIES_PER_PATH, backwards)
    return [row[:size][::-1].tolist() for row, size in zip(backwards, sizes, strict=False)]


@compiled
def _enumerate(
    nodes: Array,
    arcs: Array,
    next_best: Array,
    offsets: Array,
    words: Array,
    tries: int,
    backwards: Array,
) -> Array:
    """Fill the rows of `backwards` with paths' options, last first. Returns their sizes."""
    wanted, length = backwards.shape
    parents = np.empty(tries, np.int64)
    detours = np.empty(tries, np.int64)  # the arc in which a path differs from its parent
    taken = np.zeros(len(nodes), np.int64)  # the arc into each node, if not its best
    sizes = np.empty(wanted, np.int64)
    keys = np.empty(wanted, np.uint64)
    heap = np.empty(tries * length + 1, ITEM)
    goal = len(nodes) - 1
    waiting = push(heap, 0, arcs[nodes[goal]["best_arc"]]["score"], NONE, nodes[goal]["best_arc"])
    found = 0
    for path in range(tries):
        if waiting == 0 or found == wanted:
            break
        score, parents[path], detours[path] = top(heap)
        waiting = drop_top(heap, waiting)
        ancestor = path
        while ancestor != NONE:
            taken[arcs[detours[ancestor]]["head"]] = detours[ancestor]
            ancestor = parents[ancestor]

        fork = arcs[detours[path]]["head"]
        node, size, key = goal, 0, EMPTY_KEY
        while node != 0:
            arc = taken[node] or nodes[node]["best_arc"]
            taken[node] = 0
            # To list each path once, leave this one only at its own detour or nearer the start.
            if node <= fork and next_best[arc] != NONE:
                loss = arcs[arc]["score"] - arcs[next_best[arc]]["score"]
                parent = parents[path] if node == fork else path
                waiting = push(heap, waiting, score - loss, parent, next_best[arc])
            backwards[found, size] = option = arcs[arc]["option"]
            size += 1
            for position in range(offsets[option + 1] - 1, offsets[option] - 1, -1):
                key = extend_key(key, np.uint64(words[position]))
            node = arcs[arc]["tail"]

        keys[found], sizes[found] = key, size
        earliest = 0
        while keys[earliest] != key:
            earliest += 1
        found += earliest == found
    return sizes[:found]
