"""The reviews that the server holds. They are kept in memory alone, and only for a time."""

import secrets
import time

from docdecoder.server import limits
from docdecoder.server.backend import Backend
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Upload
from docdecoder.server.pages.screen import Screen
from docdecoder.server.review import Review, Settings

GONE = "the server no longer has this document; send it again"


class Reviews:
    """When there are too many, the one that has waited longest goes; its page starts another."""

    def __init__(self, backend: Backend, seconds: float) -> None:
        self._backend = backend
        self._seconds = seconds  # for which one is kept after its last use
        self._screens: dict[str, Screen] = {}
        self._used: dict[str, float] = {}

    def start(self, source: Upload, draft: Upload | None, settings: Settings) -> str:
        self.sweep()
        for id in sorted(self._used, key=self._used.__getitem__):
            if self._is_full and self._screens[id].review.first_run.done():
                self.remove(id)
        id, review = secrets.token_hex(16), Review(self._backend, source, draft, settings)
        self._screens[id], self._used[id] = Screen(review), time.monotonic()
        return id

    def find(self, id: str) -> Screen:
        self.sweep()
        if id not in self._screens:
            raise Refusal(GONE, 404)
        self._used[id] = time.monotonic()
        return self._screens[id]

    def remove(self, id: str) -> None:
        if self._used.pop(id, None):
            self._screens.pop(id).review.cancel()

    def sweep(self) -> None:
        now = time.monotonic()
        for id, screen in list(self._screens.items()):
            if not screen.review.first_run.done():
                self._used[id] = now
            elif now - self._used[id] > self._seconds:
                self.remove(id)

    @property
    def _is_full(self) -> bool:
        size = sum(one.review.size for one in self._screens.values())
        return len(self._screens) >= limits.KEPT_JOBS or size > limits.KEPT_BYTES
