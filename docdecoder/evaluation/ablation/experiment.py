"""Running settings on a test set and comparing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import stdev

from docdecoder.core.progress import Progress
from docdecoder.evaluation.ablation.settings import FULL_ROW, Setting
from docdecoder.evaluation.scores.measures import Measure, ScoreGap, paired_bootstrap
from docdecoder.evaluation.suites.base import Suite
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Runner, decode
from docdecoder.pipeline.tasks import Task

_CURVE_POINTS = 50


@dataclass(frozen=True)
class Outcome:
    """One run over the test set."""

    measures: Mapping[str, Measure]
    changed: int  # sentences
    score: float  # the model score, summed over the documents
    curve: list[tuple[float, float]]  # (mean steps per document, gain over the seed)
    failed: tuple[str, ...]  # documents that were left untranslated


@dataclass(frozen=True)
class ResultRow:
    setting: Setting
    outcome: Outcome  # for the first random seed
    spreads: Mapping[str, float]  # each measure's standard deviation over the random seeds
    differences: Mapping[str, ScoreGap]  # against `full`


@dataclass(frozen=True)
class Experiment:
    runner: Runner
    suite: Suite
    tasks: Sequence[Task]
    progress: Progress  # counts segments

    def run(self, options: DecoderOptions) -> Outcome:
        results = decode(self.runner, options, self.tasks, self.progress)
        texts = [[segment.text for segment in result.segments] for result in results]
        curve = []
        for point in range(_CURVE_POINTS + 1):
            reached = [
                (result.search, result.search.steps * point / _CURVE_POINTS) for result in results
            ]
            gains = (
                max((g for s, g in log.curve if s <= steps), default=0) for log, steps in reached
            )
            curve.append((sum(steps for _, steps in reached) / max(1, len(results)), sum(gains)))
        return Outcome(
            self.suite.measure(texts),
            changed=sum(len(result.changes) for result in results),
            score=sum(result.score for result in results),
            curve=curve,
            failed=tuple(result.id for result in results if result.error),
        )

    def compare(self, settings: Sequence[Setting], seeds: int) -> list[ResultRow]:
        outcomes = {
            setting.name: [
                self.run(replace(setting.options, seed=setting.options.seed + offset))
                for offset in range(seeds)
            ]
            for setting in settings
        }
        full = outcomes[FULL_ROW][0].measures
        rows = []
        for setting in settings:
            own = outcomes[setting.name]
            scores = {name: [outcome.measures[name].score for outcome in own] for name in full}
            spreads = {name: stdev(values) for name, values in scores.items() if seeds > 1}
            differences = {
                name: paired_bootstrap(own[0].measures[name], full[name])
                for name in (full if setting.name != FULL_ROW else ())
            }
            rows.append(ResultRow(setting, own[0], spreads, differences))
        return rows
