"""Sending an engine no more than it can take, and asking again when it does not answer."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from docdecoder.core.cancellation import POLL_SECONDS, cancellable_sleep, check_cancelled
from docdecoder.core.errors import ModelError
from docdecoder.seeds.base import SeederChoice

_log = logging.getLogger(__name__)
_Reply = TypeVar("_Reply")

TIMEOUT_ADVICE = "allow it longer with --engine-timeout, and run again"

_CONCURRENCY = 4
_TIMEOUT = 120.0  # seconds for one reply; a local model on a CPU is slow
_LONGEST_TIMEOUT = 4  # times the first
_FEWEST_TRIES = 5
_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_RETRY_AFTER = 0.5, 8.0, 120.0  # seconds
_REPLIES_TO_RECOVER = 20  # prompt ones in a row, after which one more request goes out at once
_BUSY = (429, 503, 529)
_PASSING = (*_BUSY, 408, 500, 502, 504)


class TimedOut(ModelError):
    """No reply came in time."""


class Unavailable(ModelError):
    """A failure that may pass. Without a status, the connection failed."""

    def __init__(self, message: str, status: int | None = None, retry_after: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = 0.0  # seconds
        with suppress(InvalidHeader):
            self.retry_after = min(Retry().parse_retry_after(retry_after), _LONGEST_RETRY_AFTER)


def may_pass(status: int) -> bool:
    return status in _PASSING


class _Pace(NamedTuple):
    concurrency: int
    timeout: float


class Pacer:
    """All of an engine's requests share it, from any thread."""

    def __init__(self, choice: SeederChoice) -> None:
        self.chosen = _Pace(choice.concurrency or _CONCURRENCY, choice.timeout or _TIMEOUT)
        self._pace = self.chosen
        self._changed = threading.Condition()
        self._sent = 0  # requests that await their replies
        self._prompt_replies = 0
        self._has_answered = False

    def send(self, attempt: Callable[[float], _Reply]) -> _Reply:
        """`attempt` is given its timeout. Its last error is raised if no try succeeds.

        An engine that has answered before may be restarting, and is given as long as for a reply.
        """
        failures, paused = 0, 0.0
        while True:
            with self._turn() as pace:
                check_cancelled()
                began = time.monotonic()
                try:
                    reply = attempt(pace.timeout)
                except TimedOut:
                    if pace == (1, _LONGEST_TIMEOUT * self.chosen.timeout):
                        raise
                    longer = min(2 * pace.timeout, _LONGEST_TIMEOUT * self.chosen.timeout)
                    self._slow_down(_Pace(1, longer), "timed out")
                    continue
                except Unavailable as error:
                    if error.status in _BUSY:
                        self._slow_down(_Pace(max(pace.concurrency // 2, 1), 0), "is busy")
                    failures += 1
                    may_return = self._has_answered and error.status != 500
                    if failures >= _FEWEST_TRIES and not (may_return and paused < pace.timeout):
                        self._has_answered = False  # so that a server's next requests fail soon
                        raise
                    # Each pause is as long as all before it.
                    pause = max(min(paused + _FIRST_PAUSE, _LONGEST_PAUSE), error.retry_after)
                else:
                    self._count_reply(is_prompt=time.monotonic() - began < pace.timeout / 4)
                    return reply
            cancellable_sleep(pause)
            paused += pause

    @contextmanager
    def _turn(self) -> Iterator[_Pace]:
        with self._changed:
            while self._sent >= self._pace.concurrency:
                self._changed.wait(POLL_SECONDS)
                check_cancelled()
            self._sent += 1
            pace = self._pace
        try:
            yield pace
        finally:
            with self._changed:
                self._sent -= 1
                self._changed.notify()

    def _slow_down(self, wanted: _Pace, cause: str) -> None:
        """Requests that fail together want the same, and so slow it down once."""
        with self._changed:
            old, self._prompt_replies = self._pace, 0
            new = _Pace(min(old.concurrency, wanted.concurrency), max(old.timeout, wanted.timeout))
            self._pace = new
        if new != old:
            wording = f"the engine {cause}; going on with %d at once and a timeout of %g s"
            _log.warning(wording, *new)

    def _count_reply(self, *, is_prompt: bool) -> None:
        with self._changed:
            self._has_answered = True
            self._prompt_replies = self._prompt_replies + 1 if is_prompt else 0
            if self._prompt_replies >= _REPLIES_TO_RECOVER:
                more = min(self._pace.concurrency + 1, self.chosen.concurrency)
                self._pace, self._prompt_replies = self._pace._replace(concurrency=more), 0
