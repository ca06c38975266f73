"""Running work that releases the GIL, while the main thread stays free for Ctrl-C."""

import os
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from docdecoder.core.cancellation import cancellable_result, cancelled_by, check_cancelled

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS_BY_DEFAULT = 8


def usable_threads() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS_BY_DEFAULT)


def map_in_threads(
    job: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> Iterator[_Result]:
    """The results in the items' order. A failure or an interruption cancels the other jobs."""
    pool, is_over = ThreadPoolExecutor(threads), threading.Event()

    def run(item: _Item) -> _Result:
        with cancelled_by(is_over):
            check_cancelled()
            return job(item)

    try:
        futures = deque(pool.submit(copy_context().run, run, item) for item in items)
        while futures:
            yield cancellable_result(futures.popleft())
    finally:
        is_over.set()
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


class OncePerKey(Generic[_Result]):
    """Like `lru_cache`, but threads that want the same thing wait for one to build it.

    Those that want another go on meanwhile.
    """

    def __init__(self, build: Callable[..., _Result], most: int | None = None) -> None:
        self._lock = threading.Lock()
        self._slots = lru_cache(most)(lambda *key: (threading.Lock(), cache(partial(build, *key))))

    def __call__(self, *key: Hashable) -> _Result:
        with self._lock:
            building, built = self._slots(*key)
        with building:
            return built()

    def forget(self, *key: Hashable) -> None:
        """Whoever still uses the thing keeps it, and the next to ask has it built again."""
        with self._lock:
            _, built = self._slots(*key)
        built.cache_clear()


if TYPE_CHECKING:
    loaded_once = cached_property
else:

    class loaded_once(cached_property):
        """A cached property for a model, which threads that meet at it must not each load."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            own = vars(instance)
            with own.setdefault(f"{self.attrname} lock", threading.Lock()):
                if self.attrname not in own:
                    own[self.attrname] = self.func(instance)
                return own[self.attrname]
