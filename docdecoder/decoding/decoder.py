"""The way through: analyse, seed, search, and hand back a result for each document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from docdecoder.decoding.annealing import Annealer
from docdecoder.decoding.candidates import Candidate
from docdecoder.decoding.job import DocumentJob
from docdecoder.decoding.options import DecoderOptions
from docdecoder.decoding.passage import Passage, split_segments, whole_segments
from docdecoder.decoding.results import DocumentResult
from docdecoder.decoding.seeding import seed_passages
from docdecoder.decoding.setup import Setup
from docdecoder.decoding.tasks import Task, batches
from docdecoder.decoding.tokenized import detokenize_task, tokenize_result
from docdecoder.document import Document
from docdecoder.errors import UsageError
from docdecoder.progress import Progress, Stopwatch

_SEEDING_SHARE = 0.7  # of a batch's progress


class Decoder:
    """`given` says that the tasks bring their hypotheses, so no model runs unless one is named."""

    def __init__(
        self, options: DecoderOptions, *, given: bool = False, previous: "Decoder | None" = None
    ) -> None:
        """`previous` differs only in its weights or its search, and hands on its models."""
        self.stopwatch: Stopwatch = previous.stopwatch if previous else Stopwatch()
        with self.stopwatch.step("load"):
            earlier = previous.setup if previous else None
            self.setup: Setup = Setup(options, given=given, previous=earlier)

    def translate(
        self, tasks: Iterable[Task], progress: Progress = lambda _: None
    ) -> Iterator[DocumentResult]:
        """A result for each task, in order. `progress` counts segments."""
        for batch in batches(tasks):
            yield from self.translate_batch(batch, progress)

    def translate_batch(
        self, tasks: Sequence[Task], progress: Progress = lambda _: None
    ) -> list[DocumentResult]:
        setup = self.setup
        retokenize = setup.options.tokenized and not setup.works_on_tokens
        if retokenize:
            tasks = [detokenize_task(task, setup.language) for task in tasks]
        segments = sum(len(task.document.segments) for task in tasks)
        reported = 0.0

        def report(amount: float) -> None:
            nonlocal reported
            reported += amount
            progress(amount)

        jobs = self._seeded_jobs(tasks, lambda share: report(share * segments * _SEEDING_SHARE))
        results = []
        for job in jobs:
            # Reinflection would cut across the phrases that --segmentation marks.
            if setup.search.steps != 0 and not setup.options.segmentation:
                job.search()
            with self.stopwatch.step("explain"):
                results.append(job.result())
            report(len(job.task.document.segments) * (1 - _SEEDING_SHARE))
        progress(segments - reported)
        return (
            [tokenize_result(result, setup.language) for result in results]
            if retokenize
            else results
        )

    def score_variants(self, document: Document, variants: Sequence[str]) -> list[float]:
        """The document's score with each translation of its last segment.

        The other segments are context: they keep their drafts, or else the seed's translation.
        """
        setup = self.setup
        if setup.system is not None:
            raise UsageError("a --system cannot score given translations; use an NMT --model")
        last = replace(document.segments[-1], draft=variants[0], locked=True)
        task = Task(replace(document, segments=(*document.segments[:-1], last)))
        job = self._job(
            task, whole_segments(task.document, setup.english, tokenized=setup.works_on_tokens)
        )
        job.take_seeds(seed_passages(setup, [task], [job.passage], lambda _: None)[0])
        *context, seed = job.scorer.seeds
        source = job.passage.units[-1].source
        candidates = (
            Candidate(
                seed.source,
                setup.target,
                text,
                setup.model.score(source, text) if setup.model else 0.0,
            )
            for text in variants
        )
        return [job.scorer.total(job.scorer.values([*context, one])) for one in candidates]

    def _seeded_jobs(self, tasks: Sequence[Task], progress: Progress) -> list[DocumentJob]:
        setup = self.setup
        with self.stopwatch.step("load"):
            _ = setup.model  # a model that cannot be had is reported before any work is done
        with self.stopwatch.step("analyse"):
            jobs = [self._job(task, self._passage(task)) for task in tasks]
        if setup.system is not None:
            from docdecoder.decoding.phrases import search_phrases

            search_phrases(setup, setup.system, jobs, self.stopwatch, progress)
            return jobs
        with self.stopwatch.step("seed"):
            seeds = seed_passages(setup, tasks, [job.passage for job in jobs], progress)
        for job, hypotheses in zip(jobs, seeds, strict=True):
            job.take_seeds(hypotheses)
        return jobs

    def _passage(self, task: Task) -> Passage:
        setup = self.setup
        english = task.annotations.analyzer(setup.english) if task.annotations else setup.english
        if task.nbest is not None or setup.options.nbest_size or setup.works_on_tokens:
            return whole_segments(task.document, english, tokenized=setup.works_on_tokens)
        return split_segments(task.document, english, setup.target.analyzer)

    def _job(self, task: Task, passage: Passage) -> DocumentJob:
        annealer = Annealer(self.setup.options, self.setup.search, task.document)
        return DocumentJob(self.setup, task, passage, annealer, self.stopwatch)
