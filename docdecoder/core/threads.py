"""Running work that releases the GIL, while the main thread stays free for Ctrl-C."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_in_threads(
    job: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> Iterator[_Result]:
    """The results in the items' order. An interruption drops the jobs that have not begun."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(job, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
