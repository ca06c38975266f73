"""The models and set-ups that requests share, and decoding batches with them."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any, Protocol

from docdecoder.core.cache import ResultCache
from docdecoder.core.crew import Crew
from docdecoder.core.document import TranslatedSegment
from docdecoder.core.errors import DocdecoderError, describe_error
from docdecoder.core.progress import Progress, Stopwatch, ignore
from docdecoder.core.results import DocumentResult, SearchLog
from docdecoder.core.threads import OncePerKey
from docdecoder.features.plugins import PluginError
from docdecoder.pipeline.batch import BatchJob, overlapping_jobs
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.tasks import Task, batches
from docdecoder.seeds.base import SeederChoice
from docdecoder.seeds.registry import open_judge, open_seeder

_log = logging.getLogger(__name__)

_REMEMBERED_SETUPS = 32

Batch = Sequence[Task]


class Runner(Protocol):
    """Decodes batches somewhere. The results are the same wherever that is."""

    def signature(self, options: DecoderOptions) -> dict[str, Any]: ...

    def run(
        self,
        options: DecoderOptions,
        batches: Iterable[Batch],
        progress: Progress,
        stopwatch: Stopwatch,
    ) -> Iterator[list[DocumentResult]]:
        """Each batch's results, in order. `progress` counts segments.

        A document that fails comes back as it was given, with an `error`.
        """


class Service(Runner):
    """Keeps the models that requests load. Each brings its own options, from any thread."""

    def __init__(self, results: ResultCache | None = None) -> None:
        """`results` takes the place of the user's cache."""
        self._caches = OncePerKey(
            lambda is_on: (results or ResultCache.open()) if is_on else ResultCache.disabled()
        )
        self._seeders, self._judges = OncePerKey(open_seeder), OncePerKey(open_judge)
        self._crews = OncePerKey(Crew)
        self._setups = OncePerKey(self._new_setup, _REMEMBERED_SETUPS)

    def setup(self, options: DecoderOptions) -> Setup:
        return self._setups(options)

    def signature(self, options: DecoderOptions) -> dict[str, Any]:
        return self.setup(options).signature()

    def run(
        self,
        options: DecoderOptions,
        batches: Iterable[Batch],
        progress: Progress,
        stopwatch: Stopwatch,
    ) -> Iterator[list[DocumentResult]]:
        with stopwatch.step("load"):
            setup = self.setup(options)
        with closing(overlapping_jobs(setup, batches, progress, stopwatch)) as jobs:
            yield from map(_isolating_failures, jobs)

    def inspect(
        self, options: DecoderOptions, tasks: Iterable[Task], progress: Progress = ignore
    ) -> Iterator[DocumentState]:
        """For those who need each document's candidates and proposals. A failure is raised."""
        setup = self.setup(options)
        with closing(overlapping_jobs(setup, batches(tasks), progress, Stopwatch())) as jobs:
            for job in jobs:
                job.finish()
                yield from job.documents

    def _new_setup(self, options: DecoderOptions) -> Setup:
        results, threads = self._caches(options.cache), options.thread_count
        kind, name = options.seeder
        remote = options.engine_url, options.engine_concurrency, options.engine_timeout
        choice = SeederChoice(kind, name, options.to, options.device, threads, *remote)
        judge = None if options.judge is None else os.fspath(options.judge)
        models = self._seeders(choice, results), self._judges(judge, threads, results)
        return Setup(options, *models, results, self._crews(threads))


def decode(
    runner: Runner, options: DecoderOptions, tasks: Iterable[Task], progress: Progress = ignore
) -> list[DocumentResult]:
    return list(chain.from_iterable(runner.run(options, batches(tasks), progress, Stopwatch())))


def _isolating_failures(job: BatchJob) -> list[DocumentResult]:
    try:
        return job.finish()
    except (DocdecoderError, MemoryError):
        raise
    except Exception as error:  # a fault of ours or a library's must not cost the whole job
        _log.exception("a batch of %d failed", len(job.tasks))
        cause = str(error) if isinstance(error, PluginError) else describe_error(error)
    if len(job.tasks) > 1:
        return [result for single in job.split() for result in _isolating_failures(single)]
    document = job.tasks[0].document
    segments = tuple(TranslatedSegment(one.draft or one.text) for one in document.segments)
    return [DocumentResult(document.id, segments, 0.0, 0.0, {}, (), (), SearchLog(), error=cause)]
