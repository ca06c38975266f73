"""Helper processes for work that holds the GIL. Run as a module, this is one of them.

A job is done by whoever is free first, the caller included, so a helper that is slow to start or
that fails costs only time. Pools do not serve here: multiprocessing's would run the caller's script
again, and they keep jobs that no worker has begun from being taken back.
"""

import atexit
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, Generic, TypeVar

from docdecoder.core.cancellation import cancellable_result, check_cancelled
from docdecoder.core.process import keep_torch_out, python_module, tune_process

_log = logging.getLogger(__name__)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_HELPERS = 3  # more would wait for the caller, and each holds its own parsers
_IDLE_SECONDS = 20.0  # after which a helper leaves, and gives back its memory


class Errand(Generic[_Result]):
    """A call whose result depends on its arguments alone. Both must suit pickle."""

    def __init__(self, job: Callable[..., _Result], *arguments: object) -> None:
        self.call: Callable[[], _Result] = partial(job, *arguments)
        self.outcome: Future[list[_Result]] = Future()  # an empty list if a helper has failed
        self.outcome.set_running_or_notify_cancel()  # one who gives up waiting cannot cancel it
        self._claim = threading.Lock()

    def claim(self) -> bool:
        """True for the first who asks, who then has to set the outcome."""
        return self._claim.acquire(blocking=False)

    def drop(self) -> None:
        """No helper will begin it."""
        if self.claim():
            self.outcome.set_result([])

    def run_unless_begun(self) -> None:
        if self.claim():
            result: list[_Result] = []
            try:
                result.append(self.call())
            finally:
                self.outcome.set_result(result)


class Crew:
    """It has no helpers until it is hired."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        self._waiting: deque[Errand[Any]] = deque()
        self._helpers = 0
        self._has_failed = False
        self._changed = threading.Condition()

    @property
    def is_hired(self) -> bool:
        return self._helpers > 0

    def hire(self) -> None:
        with self._changed:
            while self._helpers < min(self.threads - 1, _MOST_HELPERS) and not self._has_failed:
                self._helpers += 1
                threading.Thread(target=self._employ, daemon=True).start()

    def send(self, errands: Sequence[Errand[Any]], *, is_urgent: bool = False) -> None:
        with self._changed:
            if self.is_hired:
                if is_urgent:
                    self._waiting.extendleft(reversed(errands))
                else:
                    self._waiting.extend(errands)
                self._changed.notify_all()

    def results(self, errands: Sequence[Errand[_Result]]) -> Iterator[_Result]:
        """In order. While a helper is at the next one, the caller takes those after it."""
        self.send(errands[1:], is_urgent=True)
        untried = iter(errands)
        for errand in errands:
            while not errand.outcome.done() and (other := next(untried, None)):
                check_cancelled()
                other.run_unless_begun()
            yield from cancellable_result(errand.outcome) or [errand.call()]

    def map(self, job: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        errands = [Errand(job, item) for item in items]
        try:
            yield from self.results(errands)
        finally:
            for errand in errands:
                errand.drop()

    def _employ(self) -> None:
        """Feed one helper until it has been idle for a while."""
        errand = None
        try:
            with _start_helper() as helper:
                atexit.register(dismiss := partial(_dismiss, helper))
                assert helper.stdin and helper.stdout
                while errand := self._next():
                    helper.stdin.write(pickle.dumps(errand.call))
                    helper.stdin.flush()
                    errand.outcome.set_result(pickle.load(helper.stdout))
                atexit.unregister(dismiss)
        except Exception:
            _log.debug("a helper process has failed", exc_info=True)
            self._has_failed = True
            if errand:
                errand.outcome.set_result([])
        finally:
            with self._changed:
                self._helpers -= 1
                if not self._helpers:
                    self._waiting.clear()

    def _next(self) -> Errand[Any] | None:
        with self._changed:
            while self._changed.wait_for(lambda: self._waiting, _IDLE_SECONDS):
                if (errand := self._waiting.popleft()).claim():
                    return errand
        return None


def _start_helper() -> "subprocess.Popen[bytes]":
    command, environment = python_module(__name__)
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    return subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL, **pipes)


def _dismiss(helper: "subprocess.Popen[bytes]") -> None:
    helper.kill()
    helper.wait()


def _serve() -> None:
    """Until the caller's end of the pipe closes, however the caller has ended."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's print must not get among them
    tune_process()
    keep_torch_out()
    questions = os.fdopen(sys.stdin.fileno(), "rb")
    while questions.peek():
        call, result = pickle.load(questions), []
        with suppress(Exception):  # the caller makes the call again, and meets the fault itself
            result.append(call())
        answers.write(pickle.dumps(result))
        answers.flush()


if __name__ == "__main__":
    _serve()
