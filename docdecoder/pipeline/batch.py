"""A batch of documents through the steps in order: analyse, seed, search, explain."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import cached_property, partial

from docdecoder.analysis.coref.reader import close_encoders
from docdecoder.analysis.parsers.registry import close_parser
from docdecoder.analysis.parsers.settings import ENGLISH
from docdecoder.core.process import give_back_memory
from docdecoder.core.progress import Progress, Stopwatch, estimated, ignore
from docdecoder.core.results import DocumentResult
from docdecoder.features.glossary.occurrences import with_kept_terms
from docdecoder.pipeline.anneal.phrases import PhraseOptionSearch
from docdecoder.pipeline.anneal.rewording import WordingSearch
from docdecoder.pipeline.briefing import brief
from docdecoder.pipeline.explain import explain
from docdecoder.pipeline.passage import Passage, split_segments, whole_segments
from docdecoder.pipeline.revision import Revision
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.strings import StringCatalogue
from docdecoder.pipeline.tasks import Task
from docdecoder.pipeline.tokenized import detokenize_task, respell, tokenize_result
from docdecoder.seeds.base import Seeds, SeedTask
from docdecoder.seeds.cutting import cut_by_text, cut_to_size
from docdecoder.seeds.units import Unit

_log = logging.getLogger(__name__)

_SEEDING_SHARE = 0.6  # of a batch's progress, if there is anything to translate
_SPLITTING_SHARE = 0.15  # of a batch's progress
_READING_SHARE = 0.5  # of what those two leave
_LONG = 20_000  # characters of drafted English, which take as long to parse as a helper to start
_HUGE = 1000  # segments, beside which it costs little to load a model again for the next batch


class BatchJob:
    """`progress` counts segments. Only `finish` has to be called."""

    def __init__(
        self, setup: Setup, tasks: Sequence[Task], progress: Progress, stopwatch: Stopwatch
    ) -> None:
        self.tasks = tasks
        self.is_abandoned = False  # makes the seeder's thread stop soon
        self._setup = setup
        self._stopwatch = stopwatch
        self._progress = progress
        self._segments = sum(len(task.document.segments) for task in tasks)
        self._reported = 0.0
        self._retokenize = setup.options.tokenized and not setup.works_on_tokens
        self._await_seeds: Callable[[], list[Seeds]] = self._seed

    def begin(self, background: Executor) -> None:
        """Set the seeder to work, and meanwhile load what will read its seeds."""
        _ = self.documents
        self._await_seeds = background.submit(copy_context().run, self._seed).result
        if self._setup.features:
            with self._stopwatch.step("load"):
                self._setup.target.load()

    def seeded(self) -> list[DocumentState]:
        documents = self.documents
        self._make_room(partial(close_parser, ENGLISH, self._setup.options.analyzer))
        with self._stopwatch.step("seed"):
            seeds = self._await_seeds()
        reading = (self._segments - self._reported) * _READING_SHARE
        sentences = sum(len(document.passage.units) for document in documents)
        with self._stopwatch.step("analyse"), estimated(self._report, reading, sentences):
            for document, own in zip(documents, seeds, strict=True):
                document.take_seeds(own)
        return documents

    def finish(self) -> list[DocumentResult]:
        documents = self.seeded()
        with self._stopwatch.step("analyse"):
            if self._setup.features:  # they will read most of the seeds
                seeds = [pool.seed.text for document in documents for pool in document.pools]
                self._setup.target.analyzer.expect(seeds)
            waiting = [one for document in documents for one in document.to_be_read()]
            self._make_room(close_encoders)
            self._setup.target.analyse(waiting)
            catalogue = StringCatalogue(documents)
        search_share = 1 - self._reported / max(self._segments, 1)
        results = []
        for document, task in zip(documents, self.tasks, strict=True):
            searching = len(task.document.segments) * search_share
            with estimated(self._report, searching, len(document.passage.units) / 2):
                results.append(self._search(document, task))
        self._setup.target.analyzer.expect(())
        self._report(self._segments - self._reported)
        return catalogue.grouped(results)

    def split(self) -> list["BatchJob"]:
        """A fresh job for each document."""
        return [BatchJob(self._setup, [task], ignore, self._stopwatch) for task in self.tasks]

    @cached_property
    def documents(self) -> list[DocumentState]:
        setup, tasks = self._setup, self.tasks
        drafted = (one.text for task in tasks for one in task.document.segments if one.draft)
        if sum(map(len, drafted)) >= _LONG:  # an NMT model keeps the cores busy by itself
            setup.crew.hire()
        with self._stopwatch.step("load"):
            setup.seeder.load()
        splitting = self._segments * _SPLITTING_SHARE
        with self._stopwatch.step("analyse"), estimated(self._report, splitting, self._segments):
            if self._retokenize:
                tasks = [detokenize_task(task, setup.language) for task in tasks]
            return list(map(partial(DocumentState, setup), tasks, _passages(setup, tasks)))

    def _make_room(self, close_model: Callable[[], None]) -> None:
        """For the next step's models, once a model has done its part."""
        if self._segments >= _HUGE:
            close_model()
            give_back_memory()

    def _seed(self) -> list[Seeds]:
        setup = self._setup
        tasks = [
            SeedTask(self._units(one), one.task.nbest, PhraseOptionSearch(one), partial(brief, one))
            for one in self.documents
        ]
        return setup.seeder.seed(tasks, setup.seed_settings, self._report_seeding, self._stopwatch)

    def _units(self, document: DocumentState) -> Sequence[Unit]:
        if "glossary" not in self._setup.weights:
            return document.passage.units
        return with_kept_terms(document.context, document.passage.units)

    def _search(self, document: DocumentState, given: Task) -> DocumentResult:
        setup, options = self._setup, self._setup.options
        # Reinflection would cut across the phrases that --segmentation marks.
        if setup.search.steps != 0 and not options.segmentation:
            with self._stopwatch.step("analyse"):
                document.read_seeds()
            WordingSearch(document, self._stopwatch).run()
        revision = Revision(document)
        revision.search(self._stopwatch)
        with self._stopwatch.step("explain"):
            result = explain(document)
        if options.revisable:
            result = replace(result, revision=revision)
        if self._retokenize:
            return tokenize_result(result, given, setup.language)
        is_respelt = options.tokenized and not options.segmentation
        return respell(result, setup.seeder.spell) if is_respelt else result

    def _report_seeding(self, share: float) -> None:
        if self.is_abandoned:
            raise CancelledError
        self._report(share * self._segments * _SEEDING_SHARE)

    def _report(self, amount: float) -> None:
        self._reported += amount
        self._progress(amount)


def overlapping_jobs(
    setup: Setup, batches: Iterable[Sequence[Task]], progress: Progress, stopwatch: Stopwatch
) -> Generator[BatchJob, None, None]:
    """A job for each batch. With several threads, the seeder works on the next meanwhile."""
    jobs = (BatchJob(setup, tasks, progress, stopwatch) for tasks in batches)
    if setup.options.thread_count == 1 or not setup.seeder.works_in_background:
        yield from jobs
        return
    begun: deque[BatchJob] = deque()
    background = ThreadPoolExecutor(1)
    try:
        for job in jobs:
            begun.append(job)
            try:
                job.begin(background)
            except Exception:  # `finish` meets the same fault, in its turn
                _log.debug("a batch could not be begun early", exc_info=True)
            if len(begun) > 1:
                yield begun[0]
                begun.popleft()
        yield from begun
    finally:
        for job in begun:
            job.is_abandoned = True
        background.shutdown(wait=False, cancel_futures=True)


def _passages(setup: Setup, tasks: Sequence[Task]) -> list[Passage]:
    """The tasks of a batch come from one input, so they are cut alike and parsed together."""
    first = tasks[0]
    if first.annotations and len(tasks) > 1:
        return [passage for task in tasks for passage in _passages(setup, [task])]
    english = first.annotations.analyzer(setup.english) if first.annotations else setup.english
    documents = [task.document for task in tasks]
    if first.nbest is not None or setup.options.nbest_size or setup.works_on_tokens:
        return whole_segments(documents, english, tokenized=setup.works_on_tokens)
    # A system's input is parsed only for the features, which must have no say in its seed.
    cut = cut_by_text if setup.seeder.has_phrases else cut_to_size
    # Another tool's parse is found by the text's own letters.
    target, cleans = setup.target.analyzer, not first.annotations
    return split_segments(documents, english, target, cut, language=setup.language, cleans=cleans)
