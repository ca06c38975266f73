"""Scores of the DiscoMT 2015 and WMT 2016 pronoun-prediction tasks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from docdecoder.core.errors import InputError, describe_unknown
from docdecoder.core.files import FilePath
from docdecoder.evaluation.scores.measures import f_score, per_cent
from docdecoder.features.pronoun.task_files import read_labels
from docdecoder.languages.pronouns import OTHER
from docdecoder.languages.registry import network_languages, pronoun_classes


class ClassScore(NamedTuple):
    precision: float
    recall: float
    f: float
    right: int
    predicted: int
    gold: int


@dataclass(frozen=True)
class Confusion:
    """Scores are in per cent. A macro score is the mean over all classes, absent ones included."""

    classes: Sequence[str]
    counts: Counter[tuple[str, str]]  # by gold and predicted class

    def of_class(self, name: str) -> ClassScore:
        right = self.counts[name, name]
        predicted = sum(self.counts[other, name] for other in self.classes)
        gold = sum(self.counts[name, other] for other in self.classes)
        precision, recall = per_cent(right, predicted), per_cent(right, gold)
        return ClassScore(
            precision, recall, f_score(right, predicted, gold), right, predicted, gold
        )

    def summary(self) -> dict[str, float]:
        scores = [self.of_class(name) for name in self.classes]
        return {
            "macro_f": fmean(score.f for score in scores),
            "macro_precision": fmean(score.precision for score in scores),
            "macro_recall": fmean(score.recall for score in scores),
            "accuracy": per_cent(sum(score.right for score in scores), self.counts.total()),
        }

    def coarse(self) -> "Confusion":
        """The seven classes of 2015's second score: ça joins cela, and on joins OTHER."""
        joins = {"ça": "cela", "on": OTHER}
        counts: Counter[tuple[str, str]] = Counter()
        for (gold, predicted), count in self.counts.items():
            counts[joins.get(gold, gold), joins.get(predicted, predicted)] += count
        return Confusion([name for name in self.classes if name not in joins], counts)


def compare_predictions(gold_path: FilePath, system_path: FilePath) -> Confusion:
    """The gold file's labels tell which language's classes apply."""
    gold, system = read_labels(gold_path), read_labels(system_path)
    seen = Counter(label for labels in gold for label in labels)
    if not seen:
        raise InputError(gold_path, None, "has no labels in its first column; is it a blind file?")
    known = (pronoun_classes(code).names for code in network_languages())
    classes = max(known, key=lambda names: sum(seen[name] for name in names))
    if len(system) < len(gold) and not any(gold[len(system) :]):
        gold = gold[: len(system)]  # an editor dropped the empty lines at the end
    if len(system) < len(gold) or any(system[len(gold) :]):
        cause = f"has {len(system):,} lines, but {gold_path} has {len(gold):,}"
        raise InputError(system_path, None, cause)

    counts: Counter[tuple[str, str]] = Counter()
    for number, (wanted, given) in enumerate(zip(gold, system, strict=False), 1):
        for path, labels in ((gold_path, wanted), (system_path, given)):
            if unknown := [label for label in labels if label not in classes]:
                raise InputError(path, number, describe_unknown("class", unknown[0][:40], classes))
        if len(given) != len(wanted):
            cause = f"has {len(given)} labels, but the gold line has {len(wanted)}"
            raise InputError(system_path, number, cause)
        counts.update(zip(wanted, given, strict=True))
    return Confusion(classes, counts)
