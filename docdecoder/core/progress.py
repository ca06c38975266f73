"""Telling the caller how far a job has come, and where its time went."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from docdecoder.core.cancellation import check_cancelled

Progress = Callable[[float], None]  # called with each amount of work as it is done


def ignore(amount: float) -> None:
    """The progress of work that nobody watches."""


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
