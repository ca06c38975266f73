"""The decoder: its options and models, and the order in which it takes batches."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from docdecoder.core.document import Document
from docdecoder.core.errors import UsageError
from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.core.results import DocumentResult
from docdecoder.pipeline.batch import BatchJob
from docdecoder.pipeline.job import DocumentJob
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.passage import whole_segments
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.seeding import seed_passages
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.tasks import Task, batches
from docdecoder.seeds.hypothesis import Hypothesis
from docdecoder.seeds.nmt.model import Question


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
        with closing(self.jobs(batches(tasks), progress)) as jobs:
            for job in jobs:
                yield from job.finish()

    def inspect(
        self, tasks: Iterable[Task], progress: Progress = lambda _: None
    ) -> Iterator[DocumentJob]:
        """Like `translate`, for those who need each document's candidates and proposals."""
        with closing(self.jobs(batches(tasks), progress)) as jobs:
            for job in jobs:
                job.finish()
                yield from job.documents

    def jobs(
        self, task_batches: Iterable[Sequence[Task]], progress: Progress
    ) -> Generator[BatchJob, None, None]:
        """A job for each batch. With several threads, the model works on the next meanwhile."""
        jobs = (BatchJob(self.setup, tasks, self.stopwatch, progress) for tasks in task_batches)
        if self.setup.options.thread_count == 1 or not self.setup.uses_model:
            yield from jobs
            return
        begun: deque[BatchJob] = deque()
        background = ThreadPoolExecutor(1)
        try:
            for job in jobs:
                begun.append(job)
                with suppress(Exception):  # `finish` meets the same fault, in its turn
                    job.begin(background)
                if len(begun) > 1:
                    yield begun[0]
                    begun.popleft()
            while begun:
                yield begun[0]
                begun.popleft()
        finally:
            for job in begun:
                job.abandon()
            background.shutdown(wait=False, cancel_futures=True)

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
        job = DocumentJob(
            setup,
            Task(document),
            replace(passage, units=(*passage.units[:-1], last)),
            self.stopwatch,
        )
        job.take_seeds(seed_passages(setup, [job.task], [job.passage], lambda _: None)[0])
        *context, _ = job.scorer.seeds
        candidates = list(map(partial(Candidate, source.sentence, setup.target), variants, scores))
        if model and job.pools[-1].in_context:
            before = (passage.units[-2].source, context[-1].text)
            questions = [Question(source, Hypothesis(favourite), text, before) for text in variants]
            for candidate, verdict in zip(candidates, model.judge(questions), strict=True):
                candidate.context = verdict.context if verdict else 0.0
        return [job.scorer.total(job.scorer.values([*context, one])) for one in candidates]
