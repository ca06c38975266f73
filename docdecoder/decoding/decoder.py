"""The way through: analyse, seed, search, and hand back a result for each document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from docdecoder.decoding.annealing import Annealer
from docdecoder.decoding.candidates import Candidate
from docdecoder.decoding.job import DocumentJob
from docdecoder.decoding.options import DecoderOptions
from docdecoder.decoding.passage import Passage, split_segments, whole_segments
from docdecoder.decoding.phrases import search_phrases, spell_as_table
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
        with self.stopwatch.step("analyse"):
            setup.target.analyse([candidate for job in jobs for candidate in job.to_be_read()])
        results = []
        for job in jobs:
            # Reinflection would cut across the phrases that --segmentation marks.
            if setup.search.steps != 0 and not setup.options.segmentation:
                job.search()
            with self.stopwatch.step("explain"):
                results.append(job.result())
            report(len(job.task.document.segments) * (1 - _SEEDING_SHARE))
        progress(segments - reported)
        if retokenize:
            return [tokenize_result(result, setup.language) for result in results]
        if setup.system and setup.options.tokenized and not setup.options.segmentation:
            return [spell_as_table(result, setup.system) for result in results]
        return results

    def score_variants(self, document: Document, variants: Sequence[str]) -> list[float]:
        """The document's score with each translation of its last segment.

        The other segments are context: they keep their drafts, or else the seed's translation.
        """
        setup = self.setup
        if setup.system is not None:
            raise UsageError("a --system cannot score given translations; use an NMT --model")
        model = setup.model
        (passage,) = whole_segments([document], setup.english, tokenized=setup.works_on_tokens)
        source = passage.units[-1].source
        scores = [model.score(source, text) if model else 0.0 for text in variants]
        # Some features compare with the seed, so the variants' order must not decide which that is.
        _, favourite = max(zip(scores, variants, strict=True))
        last = replace(passage.units[-1], draft=favourite, locked=True)
        job = self._job(Task(document), replace(passage, units=(*passage.units[:-1], last)))
        job.take_seeds(seed_passages(setup, [job.task], [job.passage], lambda _: None)[0])
        *context, _ = job.scorer.seeds
        candidates = map(partial(Candidate, source.sentence, setup.target), variants, scores)
        return [job.scorer.total(job.scorer.values([*context, one])) for one in candidates]

    def _seeded_jobs(self, tasks: Sequence[Task], progress: Progress) -> list[DocumentJob]:
        setup = self.setup
        with self.stopwatch.step("load"):
            _ = setup.model  # a model that cannot be had is reported before any work is done
        with self.stopwatch.step("analyse"):
            jobs = list(map(self._job, tasks, self._passages(tasks)))
        if setup.system is not None:
            search_phrases(setup, setup.system, jobs, self.stopwatch, progress)
            return jobs
        with self.stopwatch.step("seed"):
            seeds = seed_passages(setup, tasks, [job.passage for job in jobs], progress)
        for job, hypotheses in zip(jobs, seeds, strict=True):
            job.take_seeds(hypotheses)
        return jobs

    def _passages(self, tasks: Sequence[Task]) -> list[Passage]:
        """The tasks of a batch come from one input, so they are cut alike and parsed together."""
        setup, first = self.setup, tasks[0]
        if first.annotations and len(tasks) > 1:
            return [passage for task in tasks for passage in self._passages([task])]
        english = first.annotations.analyzer(setup.english) if first.annotations else setup.english
        documents = [task.document for task in tasks]
        if first.nbest is not None or setup.options.nbest_size or setup.works_on_tokens:
            return whole_segments(documents, english, tokenized=setup.works_on_tokens)
        return split_segments(documents, english, setup.target.analyzer)

    def _job(self, task: Task, passage: Passage) -> DocumentJob:
        annealer = Annealer(self.setup.options, self.setup.search, task.document)
        return DocumentJob(self.setup, task, passage, annealer, self.stopwatch)
