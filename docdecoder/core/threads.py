"""Running work that releases the GIL, while the main thread stays free for Ctrl-C."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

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


_loading = threading.RLock()

if TYPE_CHECKING:
    loaded_once = cached_property
else:

    class loaded_once(cached_property):
        """A cached property for a model, which threads that meet at it must not each load."""

        def __get__(self, instance, owner=None):
            with _loading:
                return super().__get__(instance, owner)
