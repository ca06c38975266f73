"""Uploads and their results. They are kept in memory alone, and only for a time."""

import logging
import secrets
import time
from concurrent.futures import Future
from pathlib import PurePath
from threading import Event
from urllib.parse import quote

import fastapi

from docdecoder.pipeline.jobs.request import Response
from docdecoder.server import limits
from docdecoder.server.backend import Backend, open_upload
from docdecoder.server.errors import Refusal, describe, refuse_failures
from docdecoder.server.fields import Upload
from docdecoder.server.steering import Steering

_log = logging.getLogger(__name__)


class Job:
    """A file to translate. New steering cancels the work, and starts it afresh."""

    def __init__(
        self, backend: Backend, source: Upload, draft: Upload | None, language: str, is_review: bool
    ) -> None:
        self.id, self.key = secrets.token_hex(16).upper(), secrets.token_hex(32).upper()
        self.source, self.draft, self.language = source, draft, language
        self.used = time.monotonic()
        self.progress = 0.0
        self.response: Response | None = None  # the latest, which may be for earlier steering
        self.future: Future[Response] = Future()
        self._backend = backend
        self._is_review = is_review  # a person will see its terms and its warnings
        self._cancel = Event()

    @property
    def size(self) -> int:
        """In bytes, roughly. A result holds each sentence several times."""
        given = len(self.source.content) + (len(self.draft.content) if self.draft else 0)
        response = self.response
        return given + (len(response.data) + 8 * response.characters if response else 0)

    @property
    def error(self) -> tuple[int, str] | None:
        error = self.future.exception() if self.future.done() else None
        return describe(error) if error else None

    def steer(self, steering: Steering) -> None:
        """If this is refused, the earlier work goes on."""
        self._backend.options(self.language, steering)
        cancel = Event()
        future = self._backend.files.submit(lambda: self._work(steering, cancel), cancel)
        self.cancel()
        self.steering, self.future, self._cancel = steering, future, cancel

    def cancel(self) -> None:
        self._cancel.set()
        self.future.cancel()

    def download(self, response: Response) -> fastapi.Response:
        name = PurePath(self.source.name)
        suffix = ".po" if name.suffix == ".pot" else name.suffix
        return attachment(response.data, f"{name.stem}.{self.language}{suffix}")

    def _work(self, steering: Steering, cancel: Event) -> Response:
        def advance(share: float) -> None:
            self.progress += share

        self.progress = 0.0
        try:
            response = self._backend.process(
                open_upload(self.source, self.draft, steering),
                self.language,
                steering,
                lists_terms=self._is_review,
                progress=advance,
            )
        except Exception as error:
            if describe(error)[0] == 500:
                _log.exception("a document failed")
            raise
        if not self._is_review:
            refuse_failures(response.errors)
        if not cancel.is_set():
            self.response = response
        return response


class Jobs:
    def __init__(self, backend: Backend, seconds: float, *, are_reviews: bool = False) -> None:
        self._backend = backend
        self._are_reviews = are_reviews
        self.seconds = seconds  # for which one is kept after its last use
        self._jobs: dict[str, Job] = {}

    def start(self, source: Upload, draft: Upload | None, language: str, steering: Steering) -> Job:
        self.sweep()
        kept = self._jobs.values()
        if len(kept) >= limits.KEPT_JOBS or sum(job.size for job in kept) > limits.KEPT_BYTES:
            raise Refusal("the server holds too many documents; try again later", 429)
        job = Job(self._backend, source, draft, language, self._are_reviews)
        job.steer(steering)
        self._jobs[job.id] = job
        return job

    def find(self, id: str) -> Job:
        self.sweep()
        if id not in self._jobs:
            raise Refusal("the server no longer has this document; send it again", 404)
        self._jobs[id].used = time.monotonic()
        return self._jobs[id]

    def remove(self, job: Job) -> None:
        job.cancel()
        self._jobs.pop(job.id, None)

    def sweep(self) -> None:
        now = time.monotonic()
        for job in list(self._jobs.values()):
            if not job.future.done():
                job.used = now
            elif now - job.used > self.seconds:
                self.remove(job)


def attachment(data: bytes, name: str) -> fastapi.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return fastapi.Response(data, media_type="application/octet-stream", headers=headers)
