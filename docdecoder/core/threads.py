"""Running work that releases the GIL, while the main thread stays free for Ctrl-C."""

import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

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


def run_coroutine(coroutine: Coroutine[Any, Any, _Result]) -> _Result:
    """In a thread of its own, as the caller's may have a loop running, in Jupyter or a server."""
    import asyncio

    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(asyncio.run(coroutine))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # Ctrl-C does not wait for it
    return outcome.result()


_loading = threading.RLock()

if TYPE_CHECKING:
    loaded_once = cached_property
else:

    class loaded_once(cached_property):
        """A cached property for a model, which threads that meet at it must not each load."""

        def __get__(self, instance, owner=None):
            with _loading:
                return super().__get__(instance, owner)
