"""Uploads and their results. They are kept in memory alone, and only for a time."""

import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import PurePath
from urllib.parse import quote

from fastapi import Response

from docdecoder.core.errors import UsageError
from docdecoder.server import limits
from docdecoder.server.backend import Backend, Outcome, Wishes
from docdecoder.server.errors import Refusal, describe
from docdecoder.server.fields import Upload

_log = logging.getLogger(__name__)


class Job:
    """A file and what is wished for it. New wishes stop the work, and start it afresh."""

    def __init__(
        self, backend: Backend, source: Upload, draft: Upload | None, wishes: Wishes
    ) -> None:
        self.id, self.key = secrets.token_hex(16).upper(), secrets.token_hex(32).upper()
        self.source, self.draft, self.wishes = source, draft, wishes
        self.used = time.monotonic()
        self.progress = 0.0
        self.outcome: Outcome | None = None  # the latest, which may be for earlier wishes
        self._backend = backend
        self.future: Future[Outcome] = backend.files.submit(self._work(wishes))

    @property
    def size(self) -> int:
        """In bytes, roughly. A result holds each sentence several times."""
        given = len(self.source.content) + (len(self.draft.content) if self.draft else 0)
        return given + (len(self.outcome.data) + 8 * self.outcome.characters if self.outcome else 0)

    @property
    def error(self) -> tuple[int, str] | None:
        error = self.future.exception() if self.future.done() else None
        return describe(error) if error else None

    def change(self, wishes: Wishes) -> None:
        earlier = self.wishes, self.future
        self.wishes = wishes
        try:
            self.future = self._backend.files.submit(self._work(wishes))
        except Refusal:
            self.wishes = earlier[0]
            raise
        earlier[1].cancel()

    def download(self, outcome: Outcome) -> Response:
        name = PurePath(self.source.name)
        suffix = ".po" if name.suffix == ".pot" else name.suffix
        return attachment(outcome.data, f"{name.stem}.{self.wishes.language}{suffix}")

    def _work(self, wishes: Wishes) -> Callable[[], Outcome]:
        def advance(share: float) -> None:
            if self.wishes is not wishes:
                raise UsageError("the wishes have changed")
            self.progress += share

        def work() -> Outcome:
            self.progress = 0.0
            try:
                outcome = self._backend.process(self.source, self.draft, wishes, progress=advance)
            except Exception as error:
                if describe(error)[0] == 500:
                    _log.exception("a document failed")
                raise
            if self.wishes is wishes:
                self.outcome = outcome
            return outcome

        return work


class Jobs:
    def __init__(self, backend: Backend, seconds: float) -> None:
        self._backend = backend
        self.seconds = seconds  # for which one is kept after its last use
        self._jobs: dict[str, Job] = {}

    def start(self, source: Upload, draft: Upload | None, wishes: Wishes) -> Job:
        self.sweep()
        kept = self._jobs.values()
        if len(kept) >= limits.KEPT_JOBS or sum(job.size for job in kept) > limits.KEPT_BYTES:
            raise Refusal("the server holds too many documents; try again later", 429)
        job = Job(self._backend, source, draft, wishes)
        self._jobs[job.id] = job
        return job

    def find(self, id: str) -> Job:
        self.sweep()
        if id not in self._jobs:
            raise Refusal("the server no longer has this document; send it again", 404)
        self._jobs[id].used = time.monotonic()
        return self._jobs[id]

    def remove(self, job: Job) -> None:
        self._jobs.pop(job.id, None)

    def sweep(self) -> None:
        now = time.monotonic()
        for job in list(self._jobs.values()):
            if not job.future.done():
                job.used = now
            elif now - job.used > self.seconds:
                self.remove(job)


def attachment(data: bytes, name: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return Response(data, media_type="application/octet-stream", headers=headers)
