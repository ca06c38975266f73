"""A batch of documents on its way through: analyse, seed, search, explain."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor
from functools import cached_property

from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.job import DocumentJob
from docdecoder.pipeline.passage import Passage, split_segments, whole_segments
from docdecoder.pipeline.phrases import search_phrases, spell_as_table
from docdecoder.pipeline.seeding import seed_passages
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.tasks import Task
from docdecoder.pipeline.tokenized import detokenize_task, tokenize_result
from docdecoder.seeds.hypothesis import Hypothesis

_SEEDING_SHARE = 0.7  # of a batch's progress

Seeds = list[list[list[Hypothesis]]]  # by document and sentence


class BatchJob:
    """`progress` counts segments. Only `finish` has to be called."""

    def __init__(
        self, setup: Setup, tasks: Sequence[Task], stopwatch: Stopwatch, progress: Progress
    ) -> None:
        self.tasks = tasks
        self._setup = setup
        self._stopwatch = stopwatch
        self._progress = progress
        self._segments = sum(len(task.document.segments) for task in tasks)
        self._reported = 0.0
        self._abandoned = False
        self._retokenize = setup.options.tokenized and not setup.works_on_tokens
        self._await_seeds: Callable[[], Seeds] = self._seed

    def begin(self, background: Executor) -> None:
        """Set the model to work, and meanwhile do all that needs only the English."""
        jobs = self.documents
        self._await_seeds = background.submit(self._seed).result
        with self._stopwatch.step("analyse"):
            factors = [factor for job in jobs for own in job.factors.values() for factor in own]
        if factors:
            with self._stopwatch.step("load"):
                self._setup.target.load()

    def abandon(self) -> None:
        """Make the model's thread stop soon."""
        self._abandoned = True

    def finish(self) -> list[DocumentResult]:
        setup, jobs = self._setup, self.documents
        if setup.system is not None:
            search_phrases(setup, setup.system, jobs, self._stopwatch, self._report_seeding)
        else:
            with self._stopwatch.step("seed"):
                seeds = self._await_seeds()
            for job, hypotheses in zip(jobs, seeds, strict=True):
                job.take_seeds(hypotheses)
        with self._stopwatch.step("analyse"):
            setup.target.analyse([candidate for job in jobs for candidate in job.to_be_read()])
        results = list(map(self._search, jobs))
        self._report(self._segments - self._reported)
        if self._retokenize:
            pairs = zip(results, self.tasks, strict=True)
            return [tokenize_result(result, task, setup.language) for result, task in pairs]
        if setup.system and setup.options.tokenized and not setup.options.segmentation:
            return [spell_as_table(result, setup.system) for result in results]
        return results

    @cached_property
    def documents(self) -> list[DocumentJob]:
        setup, tasks = self._setup, self.tasks
        with self._stopwatch.step("load"):
            _ = setup.model  # a model that cannot be had is reported before any work is done
        with self._stopwatch.step("analyse"):
            if self._retokenize:
                tasks = [detokenize_task(task, setup.language) for task in tasks]
            return [
                DocumentJob(setup, task, passage, self._stopwatch)
                for task, passage in zip(tasks, _passages(setup, tasks), strict=True)
            ]

    def _seed(self) -> Seeds:
        tasks, passages = (
            [job.task for job in self.documents],
            [job.passage for job in self.documents],
        )
        return seed_passages(self._setup, tasks, passages, self._report_seeding)

    def _search(self, job: DocumentJob) -> DocumentResult:
        # Reinflection would cut across the phrases that --segmentation marks.
        if self._setup.search.steps != 0 and not self._setup.options.segmentation:
            job.search()
        with self._stopwatch.step("explain"):
            result = job.result()
        self._report(len(job.task.document.segments) * (1 - _SEEDING_SHARE))
        return result

    def _report_seeding(self, share: float) -> None:
        if self._abandoned:
            raise CancelledError
        self._report(share * self._segments * _SEEDING_SHARE)

    def _report(self, amount: float) -> None:
        self._reported += amount
        self._progress(amount)


def _passages(setup: Setup, tasks: Sequence[Task]) -> list[Passage]:
    """The tasks of a batch come from one input, so they are cut alike and parsed together."""
    first = tasks[0]
    if first.annotations and len(tasks) > 1:
        return [passage for task in tasks for passage in _passages(setup, [task])]
    english = first.annotations.analyzer(setup.english) if first.annotations else setup.english
    documents = [task.document for task in tasks]
    if first.nbest is not None or setup.options.nbest_size or setup.works_on_tokens:
        return whole_segments(documents, english, tokenized=setup.works_on_tokens)
    return split_segments(documents, english, setup.target.analyzer)
