"""Uploads and their results. They are kept in memory alone, and only for a time."""

import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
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
    """A file to translate."""

    def __init__(self, backend: Backend, source: Upload, language: str, steering: Steering) -> None:
        self.id, self.key = secrets.token_hex(16).upper(), secrets.token_hex(32).upper()
        self.source, self.language = source, language
        self.used = time.monotonic()
        self.response: Response | None = None
        self._cancel = Event()
        backend.options(language, steering)  # refused now, if they are wrong
        self.future = backend.files.submit(lambda: self._work(backend, steering), self._cancel)

    @property
    def size(self) -> int:
        """In bytes, roughly. A result holds each sentence several times."""
        given = len(self.source.content)
        response = self.response
        return given + (len(response.data) + 8 * response.characters if response else 0)

    @property
    def error(self) -> tuple[int, str] | None:
        error = self.future.exception() if self.future.done() else None
        return describe(error) if error else None

    def cancel(self) -> None:
        self._cancel.set()
        self.future.cancel()

    def download(self, response: Response) -> fastapi.Response:
        return attachment(response.data, translated_name(self.source, self.language))

    def _work(self, backend: Backend, steering: Steering) -> Response:
        with logging_failures():
            opened = open_upload(self.source, None, steering)
            response = backend.process(opened, self.language, steering)
        refuse_failures(response.errors)
        self.response = response
        return response


@contextmanager
def logging_failures() -> Iterator[None]:
    """For work in the background, whose failures nobody else may hear of."""
    try:
        yield
    except Exception as error:
        if describe(error)[0] == 500:
            _log.exception("a document failed")
        raise


class Jobs:
    def __init__(self, backend: Backend, seconds: float) -> None:
        self._backend = backend
        self.seconds = seconds  # for which one is kept after its last use
        self._jobs: dict[str, Job] = {}

    def start(self, source: Upload, language: str, steering: Steering) -> Job:
        self.sweep()
        kept = self._jobs.values()
        if len(kept) >= limits.KEPT_JOBS or sum(job.size for job in kept) > limits.KEPT_BYTES:
            raise Refusal("the server holds too many documents; try again later", 429)
        job = Job(self._backend, source, language, steering)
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


def translated_name(source: Upload, language: str) -> str:
    name = PurePath(source.name)
    return f"{name.stem}.{language}{'.po' if name.suffix == '.pot' else name.suffix}"


def attachment(data: bytes, name: str) -> fastapi.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}"
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return fastapi.Response(data, media_type="application/octet-stream", headers=headers)
