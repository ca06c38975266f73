"""Decoding batch after batch in this process, with one bad document kept from the rest."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, Protocol

from docdecoder.core.document import TranslatedSegment
from docdecoder.core.errors import DocdecoderError, first_line
from docdecoder.core.progress import Progress
from docdecoder.core.results import DocumentResult, SearchLog
from docdecoder.pipeline.batch import BatchJob
from docdecoder.pipeline.decoder import Decoder
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.tasks import Task

_log = logging.getLogger(__name__)

Batch = Sequence[Task]


class Runner(Protocol):
    """Decodes batches somewhere. The results are the same wherever that is."""

    @property
    def seconds(self) -> Mapping[str, float]:
        """Spent so far, by step."""

    def signature(self, options: DecoderOptions) -> dict[str, Any]: ...

    def run(
        self, options: DecoderOptions, batches: Iterable[Batch], progress: Progress
    ) -> Iterator[list[DocumentResult]]:
        """Each batch's results, in order. `progress` counts segments."""


class LocalRunner:
    """`given` says that the tasks bring their hypotheses, so no model runs unless one is named."""

    def __init__(self, *, given: bool) -> None:
        self._given = given
        self._decoder: Decoder | None = None

    @property
    def seconds(self) -> Mapping[str, float]:
        return dict(self._decoder.stopwatch.seconds) if self._decoder else {}

    def signature(self, options: DecoderOptions) -> dict[str, Any]:
        decoder = self._decoder_for(options)
        with decoder.stopwatch.step("load"):
            return decoder.setup.signature()

    def run(
        self, options: DecoderOptions, batches: Iterable[Batch], progress: Progress
    ) -> Iterator[list[DocumentResult]]:
        with closing(self._decoder_for(options).jobs(batches, progress)) as jobs:
            for job in jobs:
                yield self._finish(options, job)

    def run_batch(self, options: DecoderOptions, batch: Batch) -> list[DocumentResult]:
        (results,) = self.run(options, [batch], lambda _: None)
        return results

    def _finish(self, options: DecoderOptions, job: BatchJob) -> list[DocumentResult]:
        try:
            return job.finish()
        except (DocdecoderError, MemoryError):
            raise
        except Exception as error:  # a fault of ours or a library's must not cost the whole job
            _log.debug("a batch failed", exc_info=True)
            if len(job.tasks) == 1:
                cause = f"{type(error).__name__}: {first_line(error)}"
                return [_untranslated(job.tasks[0], cause)]
        return [result for task in job.tasks for result in self.run_batch(options, [task])]

    def _decoder_for(self, options: DecoderOptions) -> Decoder:
        if self._decoder is None or self._decoder.setup.options != options:
            self._decoder = Decoder(options, given=self._given, previous=self._decoder)
        return self._decoder


def _untranslated(task: Task, error: str) -> DocumentResult:
    segments = tuple(TranslatedSegment(s.draft or s.text) for s in task.document.segments)
    return DocumentResult(
        task.document.id, segments, 0.0, 0.0, {}, (), (), SearchLog(), error=error
    )
