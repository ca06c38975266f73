"""Running settings on a test set and comparing them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import ne
from statistics import stdev
from typing import Any

from docdecoder.core.progress import Progress, ignore
from docdecoder.core.results import DocumentResult, SearchLog
from docdecoder.evaluation.ablation.settings import (
    FULL_ROW,
    SEED_ROW,
    Setting,
    signature_differences,
)
from docdecoder.evaluation.scores.measures import Bootstrap, Measure, ScoreGap
from docdecoder.evaluation.suites.base import Suite
from docdecoder.pipeline.jobs.inputs import Input
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Runner, decode
from docdecoder.pipeline.tasks import Task
from docdecoder.seeds.remote.requests import count_failures

_CURVE_POINTS = 50


@dataclass(frozen=True)
class Outcome:
    """One run over the test set."""

    measures: Mapping[str, Measure]
    changed: int  # sentences
    score: float  # the model score, summed over the documents
    seeds: Sequence[str]  # by sentence
    steps: Counter[str]  # by operation
    curve: list[tuple[float, float]]  # (mean steps per document, gain over the seed)
    failed: tuple[str, ...]  # documents that were left untranslated
    results: Sequence[DocumentResult]  # with little but their segments


@dataclass(frozen=True)
class ResultRow:
    setting: Setting
    outcome: Outcome  # for the first random seed
    spreads: Mapping[str, float]  # each measure's standard deviation over the random seeds
    differences: Mapping[str, ScoreGap]  # against `full`
    against_seed: Mapping[str, ScoreGap]  # for a feature alone, if there is a `seed` row
    differs_in: Mapping[str, tuple[Any, Any]]  # by setting, its value in `full` and here
    other_seeds: int  # sentences whose seed is not that of `full`
    note: str  # what a reader must know before drawing a conclusion


@dataclass(frozen=True)
class Experiment:
    runner: Runner
    options: DecoderOptions  # those of `full`
    signature: Mapping[str, Any]  # likewise
    suite: Suite
    tasks: Sequence[Task]
    source: Input | None  # unless the suite reads its own files
    progress: Progress = ignore  # counts segments

    def run(self, options: DecoderOptions) -> Outcome:
        results = decode(self.runner, options, self.tasks, self.progress)
        texts = [[segment.text for segment in result.segments] for result in results]
        return Outcome(
            self.suite.measure(texts),
            changed=sum(len(result.changes) for result in results),
            score=sum(result.score for result in results),
            seeds=[sentence.seed for result in results for sentence in result.sentences],
            steps=sum((Counter(result.search.attempted) for result in results), Counter()),
            curve=_curve([result.search for result in results]),
            failed=tuple(result.id for result in results if result.error or count_failures(result)),
            results=[replace(one, sentences=(), findings=(), people=()) for one in results],
        )

    def compare(
        self, settings: Sequence[Setting], seeds: int, bootstrap: Bootstrap
    ) -> list[ResultRow]:
        signatures = {one.name: self.runner.signature(one.options) for one in settings}
        full_runs = self._repeat(next(one for one in settings if one.name == FULL_ROW), seeds)
        full = full_runs[0]
        rows: list[ResultRow] = []
        for setting in settings:
            differs_in = signature_differences(signatures[FULL_ROW], signatures[setting.name])
            runs = self._repeat(setting, seeds) if differs_in else full_runs
            if not differs_in and setting.name != FULL_ROW:
                self.progress(seeds * sum(len(task.document.segments) for task in self.tasks))
            own, baseline = runs[0], {} if setting.name == FULL_ROW else full.measures
            spreads = {
                name: stdev(run.measures[name].score for run in runs)
                for name in (own.measures if seeds > 1 else ())
            }
            other_seeds = sum(map(ne, own.seeds, full.seeds))
            note = _note(setting, bool(differs_in), other_seeds, full) if baseline else ""
            gaps = bootstrap.compare(own.measures, baseline)
            seed = next((row.outcome for row in rows if row.setting.name == SEED_ROW), None)
            gains = bootstrap.compare(own.measures, seed.measures) if seed and setting.alone else {}
            rows.append(
                ResultRow(setting, own, spreads, gaps, gains, differs_in, other_seeds, note)
            )
        return rows

    def _repeat(self, setting: Setting, seeds: int) -> list[Outcome]:
        options = setting.options
        return [self.run(replace(options, seed=options.seed + offset)) for offset in range(seeds)]


def _note(setting: Setting, differs: bool, other_seeds: int, full: Outcome) -> str:
    operations = setting.options.disabled_operations
    if not differs:
        cause = (
            "it has no share" if operations else "the setting is the same, or unused by this seed"
        )
        return f"cannot differ from full: {cause}"
    if operations and not any(full.steps[name] for name in operations):
        return "says nothing of the operation: full never had a step of it to take"
    if other_seeds:
        return f"the seed's own search has this setting too, so {other_seeds:,} seeds differ"
    return ""


def _curve(logs: Sequence[SearchLog]) -> list[tuple[float, float]]:
    curve = []
    for point in range(_CURVE_POINTS + 1):
        reached = [(log, log.steps * point / _CURVE_POINTS) for log in logs]
        gains = (max((g for s, g in log.curve if s <= steps), default=0) for log, steps in reached)
        curve.append((sum(steps for _, steps in reached) / max(1, len(logs)), sum(gains)))
    return curve
