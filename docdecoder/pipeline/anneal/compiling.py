"""Turning features' factors into the kernel's arrays. No strings pass this point."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.factors import (
    AntecedentFactor,
    GroupFactor,
    PairFactor,
    SiteFactor,
    WordFactor,
    words_of,
)
from docdecoder.languages.forms import Reading
from docdecoder.search.problem import AntecedentSum, Group, Ints, PairTable, Problem, Site

# The options that cover a source word, each with what it makes of the word.
Choices = Callable[[WordRef], Sequence[tuple[int, Reading | None]]]


def add_factors(
    problem: Problem, factors: Iterable[tuple[float, SiteFactor]], choices: Choices
) -> Problem:
    """The problem with weighted factors in it, less those that no choice can change."""
    compiler = _Compiler(problem, choices)
    for weight, factor in factors:
        if any(len(compiler.readings(word)) > 1 for word in words_of(factor)):
            compiler.add(weight, factor)
    return compiler.finish()


def _ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


class _Compiler:
    def __init__(self, problem: Problem, choices: Choices) -> None:
        self._problem = problem
        self._choices = choices
        self._scores = problem.options.score.copy()
        self._known: dict[WordRef, tuple[Site, list[Reading | None]]] = {}
        self._site_numbers: dict[WordRef, int] = {}
        self._pairs: list[PairTable] = []
        self._groups: list[Group] = []
        self._sums: list[AntecedentSum] = []

    def readings(self, word: WordRef) -> list[Reading | None]:
        """A word's distinct readings, in the order of its site's values."""
        if word not in self._known:
            choices = self._choices(word)
            numbers: dict[Reading | None, int] = {}
            values = _ints(numbers.setdefault(reading, len(numbers)) for _, reading in choices)
            self._known[word] = Site(_ints(option for option, _ in choices), values), list(numbers)
        return self._known[word][1]

    def add(self, weight: float, factor: SiteFactor) -> None:
        match factor:
            case WordFactor():
                scores = np.array([factor.score(one) for one in self.readings(factor.word)])
                site = self._known[factor.word][0]
                self._scores[site.options] += weight * scores[site.values]
            case PairFactor():
                self._pairs.append(self._pair(weight, factor))
            case GroupFactor():
                self._groups.append(self._group(weight, factor))
            case AntecedentFactor():
                self._sums.append(self._antecedent_sum(weight, factor))

    def finish(self) -> Problem:
        return replace(
            self._problem,
            options=replace(self._problem.options, score=self._scores),
            sites=tuple(self._known[word][0] for word in self._site_numbers),
            pairs=tuple(self._pairs),
            groups=tuple(self._groups),
            antecedent_sums=tuple(self._sums),
        )

    def _site(self, word: WordRef) -> int:
        self.readings(word)
        return self._site_numbers.setdefault(word, len(self._site_numbers))

    def _pair(self, weight: float, factor: PairFactor) -> PairTable:
        others = self.readings(factor.other)
        scores = [
            [factor.score(one, other) for other in others] for one in self.readings(factor.word)
        ]
        return PairTable(
            self._site(factor.word), self._site(factor.other), weight * np.array(scores, float)
        )

    def _group(self, weight: float, factor: GroupFactor) -> Group:
        numbers: dict[Hashable, int] = {}

        def number(reading: Reading | None) -> int:
            label = factor.label(reading)
            return -1 if label is None else numbers.setdefault(label, len(numbers))

        labels = tuple(_ints(map(number, self.readings(word))) for word in factor.words)
        scores = [0.0, *map(factor.score, range(1, len(factor.words) + 1))]
        return Group(tuple(map(self._site, factor.words)), labels, weight * np.array(scores))

    def _antecedent_sum(self, weight: float, factor: AntecedentFactor) -> AntecedentSum:
        return AntecedentSum(
            pronoun=self._site(factor.word),
            classes=_ints(map(factor.classify, self.readings(factor.word))),
            other_score=factor.other_score,
            candidates=tuple(self._site(word) for word, _ in factor.candidates),
            vectors=tuple(
                link * np.array([factor.embed(one) for one in self.readings(word)], float)
                for word, link in factor.candidates
            ),
            bias=factor.bias,
            output_weights=factor.output_weights,
            output_bias=factor.output_bias,
            weight=weight,
        )
