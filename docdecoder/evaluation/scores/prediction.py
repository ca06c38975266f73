"""Scores of the DiscoMT 2015 and WMT 2016 pronoun-prediction tasks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import InputError, describe_unknown
from docdecoder.core.files import FilePath
from docdecoder.evaluation.scores.measures import Measure, Totals, f_score, per_cent, share
from docdecoder.features.pronoun.task_files import read_labels
from docdecoder.languages.pronouns import OTHER
from docdecoder.languages.registry import network_languages, pronoun_classes

_COARSE = {"ça": "cela", "on": OTHER}  # the joins of 2015's second score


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
    counts: NDArray[np.int64]  # [line, gold class, predicted class]

    def of_class(self, name: str) -> ClassScore:
        return _class_score(self.counts.sum(axis=0), self.classes.index(name))

    def measures(self) -> dict[str, Measure]:
        measures = {f"macro_{name}": self._macro(name) for name in ("f", "precision", "recall")}
        right = self.counts.trace(axis1=1, axis2=2)
        measures["accuracy"] = share(right, self.counts.sum(axis=(1, 2)))
        if _COARSE.keys() & self.classes:
            coarse = self._coarse().measures()
            measures |= {f"coarse_{name}": coarse[name] for name in ("macro_f", "accuracy")}
        return measures

    def _macro(self, score: str) -> Measure:
        size = len(self.classes)

        def mean(totals: Totals) -> float:
            matrix = totals.reshape(size, size)
            return fmean(getattr(_class_score(matrix, at), score) for at in range(size))

        return Measure(self.counts.reshape(-1, size * size).astype(np.float64), mean)

    def _coarse(self) -> "Confusion":
        kept = [name for name in self.classes if name not in _COARSE]
        joins = np.array([[_COARSE.get(old, old) == new for new in kept] for old in self.classes])
        return Confusion(kept, joins.T @ self.counts @ joins)


def _class_score(matrix: NDArray[Any], at: int) -> ClassScore:
    right, predicted, gold = int(matrix[at, at]), int(matrix[:, at].sum()), int(matrix[at].sum())
    precision, recall = per_cent(right, predicted), per_cent(right, gold)
    return ClassScore(precision, recall, f_score(right, predicted, gold), right, predicted, gold)


def compare_predictions(gold_path: FilePath, system_path: FilePath) -> Confusion:
    """The gold file's labels tell which language's classes apply."""
    gold, system = read_labels(gold_path), read_labels(system_path)
    seen = Counter(label for labels in gold for label in labels)
    if not seen:
        raise InputError(gold_path, None, "has no labels in its first column; is it a blind file?")
    known = (pronoun_classes(code).names for code in network_languages())
    classes = max(known, key=lambda names: sum(seen[name] for name in names))
    counts = np.zeros((len(gold), len(classes), len(classes)), np.int64)
    if len(system) < len(gold) and not any(gold[len(system) :]):
        gold = gold[: len(system)]  # an editor dropped the empty lines at the end
    if len(system) < len(gold) or any(system[len(gold) :]):
        cause = f"has {len(system):,} lines, but {gold_path} has {len(gold):,}"
        raise InputError(system_path, None, cause)

    for number, (wanted, given) in enumerate(zip(gold, system, strict=False), 1):
        for path, labels in ((gold_path, wanted), (system_path, given)):
            if unknown := [label for label in labels if label not in classes]:
                raise InputError(path, number, describe_unknown("class", unknown[0][:40], classes))
        if len(given) != len(wanted):
            cause = f"has {len(given)} labels, but the gold line has {len(wanted)}"
            raise InputError(system_path, number, cause)
        for pair in zip(wanted, given, strict=True):
            counts[number - 1, *map(classes.index, pair)] += 1
    return Confusion(classes, counts)
