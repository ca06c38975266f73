"""Stopping work that nobody waits for, however deep in the calls it is."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from docdecoder.core.errors import CancelledError

_Result = TypeVar("_Result")

POLL_SECONDS = 0.02  # between two checks while a thread waits

_events: ContextVar[tuple[Event, ...]] = ContextVar("cancellation", default=())


@contextmanager
def cancelled_by(event: Event | None) -> Iterator[None]:
    """The event cancels the work in the block, as do the events of the blocks around it.

    Another thread belongs to the block if it runs in a copy of this thread's context.
    """
    token = _events.set((*_events.get(), event) if event else _events.get())
    try:
        yield
    finally:
        _events.reset(token)


def check_cancelled() -> None:
    if any(event.is_set() for event in _events.get()):
        raise CancelledError("the request was cancelled")


def cancellable_result(future: Future[_Result]) -> _Result:
    """On cancellation, a job that has begun is left to end by itself and any other is dropped."""
    try:
        while not wait([future], POLL_SECONDS).done:
            check_cancelled()
    finally:
        future.cancel()
    return future.result()


def cancellable_sleep(seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        check_cancelled()
        time.sleep(min(left, POLL_SECONDS))
