"""A binary max-heap in an array of records. numba's heapq is slower to run and to compile."""

import numpy as np

from docdecoder.core.jit import allocation_free, inlined
from docdecoder.search.ragged import Array

ITEM = np.dtype([("score", np.float64), ("first", np.int32), ("second", np.int32)])


@inlined
def put(heap: Array, place: int, score: float, first: int, second: int) -> None:
    heap[place]["score"], heap[place]["first"], heap[place]["second"] = score, first, second


@inlined
def top(heap: Array) -> tuple[float, int, int]:
    return heap[0]["score"], heap[0]["first"], heap[0]["second"]


@allocation_free
def sink(heap: Array, size: int, place: int) -> None:
    """Restore the order below an item that may be too high."""
    score, first, second = heap[place]["score"], heap[place]["first"], heap[place]["second"]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += heap[child + 1]["score"] > heap[child]["score"]
        if heap[child]["score"] <= score:
            break
        heap[place] = heap[child]
        place = child
    put(heap, place, score, first, second)


@inlined
def heapify(heap: Array, size: int) -> None:
    for place in range(size // 2 - 1, -1, -1):
        sink(heap, size, place)


@inlined
def drop_top(heap: Array, size: int) -> int:
    """Returns the new size, as does `push`."""
    heap[0] = heap[size - 1]
    sink(heap, size - 1, 0)
    return size - 1


@inlined
def push(heap: Array, size: int, score: float, first: int, second: int) -> int:
    place = size
    while place > 0 and heap[(place - 1) // 2]["score"] < score:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    put(heap, place, score, first, second)
    return size + 1
