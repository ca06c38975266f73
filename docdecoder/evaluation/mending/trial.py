"""Harm to right translations, repair of wrong ones, and what becomes of a system's output."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from docdecoder.core.document import Document, TranslatedSegment
from docdecoder.core.progress import Progress
from docdecoder.evaluation.mending.direction import Direction, Reference
from docdecoder.evaluation.mending.pairs import Pair
from docdecoder.evaluation.mending.planting import plant_errors
from docdecoder.evaluation.scores.measures import per_cent
from docdecoder.pipeline.findings import reason_of
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.tasks import Task, make_tasks

RERANKED = "reranking"  # stands for the feature of a change that no repair accounts for


class Step(NamedTuple):
    """One edit of a sentence."""

    feature: str
    probability: float
    reason: str
    direction: Direction | None = None


class Case(NamedTuple):
    """A sentence that is right, has a known error, or is a system's, and what was made of it."""

    given: Literal["right", "wrong", "system"]
    document: str
    context: str  # the English sentence before
    source: str
    before: str
    after: str
    steps: tuple[Step, ...]
    error: str | None = None  # its kind
    is_repaired: bool = False


@dataclass
class Trial:
    """One setting's work. Of the sentences that are right or a system's, it keeps the changed."""

    service: Service
    options: DecoderOptions  # for drafts
    progress: Progress
    cases: list[Case] = field(default_factory=list)
    sentences: Counter[str] = field(default_factory=Counter)  # by what was given

    def mend_references(self, references: Sequence[Document]) -> None:
        """As they are, and then with errors planted in them."""
        planted = []
        for job in self._inspect(references):
            self._keep_changed(_sentence_case("right", job, n) for n in range(len(job.pools)))
            planted.append(plant_errors(job))
        for own, job in zip(planted, self._inspect([one.document for one in planted]), strict=True):
            for number, error in own.errors.items():
                if number < len(job.pools) and job.pools[number].seed.text == error.wrong:
                    self._keep_wrong(_sentence_case("wrong", job, number), error.kind, error.right)

    def mend_pairs(self, pairs: Sequence[Pair]) -> None:
        self._keep_changed(_item_case("right", job) for job in self._inspect([r for r, _ in pairs]))
        for (right, _), job in zip(pairs, self._inspect([one for _, one in pairs]), strict=True):
            self._keep_wrong(_item_case("wrong", job), "contrastive", right.segments[-1].draft)

    def mend_system(
        self, references: Sequence[Document], options: DecoderOptions, tasks: Iterable[Task]
    ) -> None:
        systems = self.service.inspect(options, tasks, self.progress)
        for own, job in zip(self._inspect(references), systems, strict=True):
            reference = Reference(own, job)
            numbers = range(len(job.pools))
            self._keep_changed(_sentence_case("system", job, n, reference) for n in numbers)

    def scores(self, least: float = 0.0, feature: str | None = None) -> dict[str, float]:
        """Counting the edits of at least a probability, and of one feature or all."""

        def counted(case: Case) -> list[Step]:
            sure = (step for step in case.steps if step.probability >= least)
            return [step for step in sure if feature in (None, step.feature)]

        scores = {}
        if right := self.sentences["right"]:
            changed = sum(bool(counted(case)) for case in self.cases if case.given == "right")
            scores["harm_per_1000"] = 1000 * changed / right
        if wrong := self.sentences["wrong"]:
            repaired = sum(
                bool(counted(case)) and min(step.probability for step in case.steps) >= least
                for case in self.cases
                if case.is_repaired
            )
            scores["repaired"] = per_cent(repaired, wrong)
        if self.sentences["system"]:
            directions = Counter(step.direction for case in self.cases for step in counted(case))
            scores |= {name: directions[name] for name in ("towards", "away", "unclear")}
        return scores

    def by_feature(self) -> dict[str, dict[str, float]]:
        features = sorted({step.feature for case in self.cases for step in case.steps})
        return {feature: self.scores(feature=feature) for feature in features}

    def by_error(self) -> dict[str, dict[str, float]]:
        errors = Counter(case.error for case in self.cases if case.error)
        repaired = Counter(case.error for case in self.cases if case.is_repaired)
        return {
            kind: {"errors": count, "repaired": per_cent(repaired[kind], count)}
            for kind, count in sorted(errors.items())
        }

    def _inspect(self, documents: Sequence[Document]) -> Iterator[DocumentState]:
        return self.service.inspect(self.options, make_tasks(documents), self.progress)

    def _keep_changed(self, cases: Iterable[Case]) -> None:
        for case in cases:
            self.sentences[case.given] += 1
            if case.after != case.before:
                self.cases.append(case)

    def _keep_wrong(self, case: Case, error: str, right: str | None) -> None:
        self.sentences["wrong"] += 1
        self.cases.append(case._replace(error=error, is_repaired=case.after == right))


def _steps(job: DocumentState, number: int, reference: Reference | None = None) -> Iterator[Step]:
    pool = job.pools[number]
    for one in job.made if pool.settled else ():
        if one.word.sentence == number:
            direction = reference.direction(one) if reference else None
            yield Step(one.feature, one.probability, reason_of(job, one), direction)
    if pool.wording is not pool.seed:
        yield Step(RERANKED, 1.0, "", "unclear" if reference else None)


def _sentence_case(
    given: Literal["right", "wrong", "system"],
    job: DocumentState,
    number: int,
    reference: Reference | None = None,
) -> Case:
    pool = job.pools[number]
    context = job.pools[number - 1].unit.source.text if number else ""
    texts = pool.unit.source.text, pool.seed.text, pool.current.text
    return Case(given, job.task.document.id, context, *texts, tuple(_steps(job, number, reference)))


def _item_case(given: Literal["right", "wrong"], job: DocumentState) -> Case:
    """The last segment of a contrastive item, which may hold several sentences."""
    *context, last = job.task.document.segments
    texts = [TranslatedSegment(pool.current.text) for pool in job.pools]
    return Case(
        given,
        job.task.document.id,
        " ".join(segment.text for segment in context),
        last.text,
        last.draft or "",
        job.passage.join(texts, job.context.language)[-1].text,
        tuple(step for number in range(len(job.pools)) for step in _steps(job, number)),
    )
