"""Telling the caller how far a job has come, and where its time went."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count

from docdecoder.core.cancellation import check_cancelled

Progress = Callable[[float], None]  # called with each amount of work as it is done


def ignore(amount: float) -> None:
    """The progress of work that nobody watches."""


_on_result: ContextVar[Callable[[], None] | None] = ContextVar("on_result", default=None)


@contextmanager
def estimated(progress: Progress, amount: float, results: float) -> Iterator[None]:
    """Report a long step's `amount` bit by bit, as the models give about so many `results`.

    Nobody knows their number beforehand, so the reports slow down towards the end.
    """
    counter, reported = count(1), 0.0

    def on_result() -> None:
        nonlocal reported
        before, reported = reported, amount * math.tanh(next(counter) / max(results, 1))
        progress(reported - before)

    token = _on_result.set(on_result)
    try:
        yield
    finally:
        _on_result.reset(token)
    progress(amount - reported)


def count_result() -> None:
    """A model has given one, however deep in the calls."""
    if on_result := _on_result.get():
        on_result()


class Stopwatch:
    """Seconds by step, in one thread. Time spent in a nested step counts for that step alone."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._running: list[str] = []

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        check_cancelled()
        began = time.perf_counter()
        self._running.append(name)
        try:
            yield
        finally:
            self._running.pop()
            spent = time.perf_counter() - began
            self.seconds[name] += spent
            if self._running:
                self.seconds[self._running[-1]] -= spent
