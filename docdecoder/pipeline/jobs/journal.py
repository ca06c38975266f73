"""Finished batches kept on disk, so that a job that was killed can go on where it stopped."""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from docdecoder.core.cache import ResultCache, database_files
from docdecoder.core.progress import Progress
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.service import Batch
from docdecoder.seeds.remote.requests import count_failures

Run = Callable[[Iterable[Batch], Progress], Iterator[list[DocumentResult]]]


class Journal:
    """A batch is reused only if its content and the job's signature are both the same."""

    def __init__(self, store: ResultCache, signature: dict[str, Any]) -> None:
        self._store = store
        self._kind = "batch " + hashlib.sha256(json.dumps(signature).encode()).hexdigest()

    def run(
        self, batches: Iterable[Batch], run: Run, progress: Progress
    ) -> Iterator[list[DocumentResult]]:
        """Each batch's results, in order; `run` gets only those that are not on record."""
        if not self._store.is_open:
            yield from run(batches, progress)
            return
        waiting: deque[tuple[str, bool]] = deque()  # (key, on record), as far as `run` has read

        def unfinished() -> Iterator[Batch]:
            for batch in batches:
                key = hashlib.sha256(repr(batch).encode(errors="replace")).hexdigest()
                waiting.append((key, self._store.get(self._kind, key) is not None))
                if waiting[-1][1]:
                    progress(sum(len(task.document.segments) for task in batch))
                else:
                    yield batch

        def recorded() -> Iterator[list[DocumentResult]]:
            while waiting and waiting[0][1]:
                stored = self._store.get(self._kind, waiting.popleft()[0])
                yield TypeAdapter(list[DocumentResult]).validate_python(stored)

        for results in run(unfinished(), progress):
            yield from recorded()
            key, _ = waiting.popleft()
            if not any(result.error or count_failures(result) for result in results):
                self._store.put(self._kind, key, list(map(asdict, results)))
            yield results
        yield from recorded()


def journal_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.resume")


def remove_journal(path: Path) -> None:
    for file in database_files(path):
        file.unlink(missing_ok=True)
