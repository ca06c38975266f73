"""The best paths through a search graph, as Moses lists them: each is a detour from an earlier."""

import heapq

import numpy as np

from docdecoder.jit import compiled
from docdecoder.phrasebased.keys import EMPTY_KEY, extend_key
from docdecoder.phrasebased.ragged import Array
from docdecoder.phrasebased.stacks import NONE


@compiled
def best_paths(
    nodes: Array, arcs: Array, length: int, wanted: int, tries: int, offsets: Array, words: Array
) -> tuple[Array, Array]:
    """The best `wanted` paths with different words, among the best `tries` of all.

    Option i has words[offsets[i]:offsets[i + 1]]. Returns each path's size, and their options.
    """
    goal = len(nodes) - 1
    parents = np.empty(tries, np.int64)
    detours = np.empty(tries, np.int64)  # the arc in which a path differs from its parent
    taken = np.full(len(nodes), NONE)
    backwards = np.empty(length, np.int32)
    sizes = np.zeros(wanted, np.int64)
    options = np.empty(wanted * length, np.int32)
    keys = np.empty(wanted, np.uint64)
    found = filled = 0

    first = np.int64(nodes[goal]["best_arc"])
    heap = [(-arcs[first]["score"], np.int64(NONE), first)]
    for path in range(tries):
        if len(heap) == 0 or found == wanted:
            break
        negated, parent, detour = heapq.heappop(heap)
        parents[path], detours[path] = parent, detour
        ancestor = path
        while ancestor != NONE:
            taken[arcs[detours[ancestor]]["head"]] = detours[ancestor]
            ancestor = parents[ancestor]

        node, size, key = goal, 0, EMPTY_KEY
        while node != 0:
            arc = arcs[nodes[node]["best_arc"] if taken[node] == NONE else taken[node]]
            taken[node] = NONE
            # To list each path once, leave this one only at its own detour or nearer the start.
            if node <= arcs[detour]["head"] and arc["next_best"] != NONE:
                loss = arc["score"] - arcs[arc["next_best"]]["score"]
                base = parent if node == arcs[detour]["head"] else path
                heapq.heappush(heap, (negated + loss, base, np.int64(arc["next_best"])))
            for position in range(offsets[arc["option"] + 1] - 1, offsets[arc["option"]] - 1, -1):
                key = extend_key(key, np.uint64(words[position]))
            backwards[size] = arc["option"]
            size += 1
            node = arc["tail"]

        known = 0
        while known < found and keys[known] != key:
            known += 1
        if known == found:
            for index in range(size):
                options[filled + index] = backwards[size - 1 - index]
            keys[found], sizes[found] = key, size
            found += 1
            filled += size
    return sizes[:found], options[:filled]
