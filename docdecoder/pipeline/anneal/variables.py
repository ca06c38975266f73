"""A document's variables as a problem for the kernel, and the margin of each by annealing.

The kernel sees each variable and each contested word as a sentence of one position. A variable's
options are to stay and to change. A word's are to stay, and each edit that is proposed for it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from docdecoder.pipeline.propose.calibration import STRAY_COST
from docdecoder.search.problem import Floats, PairTable, Problem, Site, State, one_of_each

_FORBIDDEN = -1e6


class Place(NamedTuple):
    variable: int
    word: Hashable  # places with one word are rivals, of which at most one can be edited
    score: float  # in nats


def find_margins(
    shared: Sequence[float], places: Sequence[Place], search: Callable[[Problem, State], State]
) -> list[float | None]:
    """For each place, the best score with its variable changed less the best score without.

    `shared` is what each variable gains once, however many places it has. A place that its variable
    is better off without has a margin below 0, or None if a rival has the word.
    """
    problem = _VariableProblem(shared, places)
    best = np.full((len(shared), 2), -np.inf)  # [variable, whether it changes]
    is_edited = [False] * len(places)  # in the best state in which its variable changes

    def note(choices: Sequence[int]) -> None:
        scores, improved = problem.component_scores(choices), set()
        for variable, component in enumerate(problem.components[: len(shared)]):
            if scores[component] > best[variable, choices[variable]]:
                best[variable, choices[variable]] = scores[component]
                improved |= {variable} if choices[variable] else set()
        for number, place in enumerate(places):
            if place.variable in improved:
                is_edited[number] = problem.is_edited(number, choices)

    found = problem.search([0] * len(problem.components), {}, search)
    note(found)
    # Components do not bear on each other, so one search can reverse a variable in each.
    for variables in problem.turns():
        note(problem.search(found, {one: 1 - found[one] for one in variables}, search))
    margins = (best[:, 1] - best[:, 0]).tolist()

    def margin(place: Place, edited: bool) -> float | None:
        if edited:
            return margins[place.variable]
        if place.score > -STRAY_COST:  # it would have been edited, but for a rival
            return None
        return min(margins[place.variable], 0.0) + place.score + STRAY_COST

    return list(map(margin, places, is_edited))


class _VariableProblem:
    """A state is held as `choices`: an option's number for each variable, then for each word."""

    def __init__(self, shared: Sequence[float], places: Sequence[Place]) -> None:
        self._places = places
        self._variables = len(shared)
        scores = [[0.0, score] for score in shared]
        numbers: dict[Hashable, int] = {}
        self._options = []  # of each place: its word's number, and its own among that word's
        for place in places:
            if place.word not in numbers:
                numbers[place.word] = len(scores)
                scores.append([0.0])
            self._options.append((numbers[place.word], len(scores[numbers[place.word]])))
            scores[numbers[place.word]].append(place.score)
        self._first = np.cumsum([0, *map(len, scores)], dtype=np.int32)[:-1]
        pairs = []
        for place, (word, option) in zip(places, self._options, strict=True):
            is_own = np.arange(len(scores[word])) == option
            table = np.array([_FORBIDDEN * is_own, -STRAY_COST * ~is_own])
            pairs.append(PairTable(place.variable, word, table))
        values = [np.arange(len(own), dtype=np.int32) for own in scores]
        sites = tuple(
            Site(first + own, own) for first, own in zip(self._first, values, strict=True)
        )
        self._problem = replace(one_of_each(scores), sites=sites, pairs=tuple(pairs))
        self.components = _components(len(scores), pairs)

    def is_edited(self, place: int, choices: Sequence[int]) -> bool:
        word, option = self._options[place]
        return choices[word] == option

    def turns(self) -> list[list[int]]:
        """The first variable of each component, then the second, and so on."""
        turns: dict[int, list[int]] = defaultdict(list)
        seen: dict[int, int] = defaultdict(int)
        for variable, component in enumerate(self.components[: self._variables]):
            turns[seen[component]].append(variable)
            seen[component] += 1
        return list(turns.values())

    def search(
        self,
        start: Sequence[int],
        fixed: dict[int, int],
        search: Callable[[Problem, State], State],
    ) -> list[int]:
        """The best choices with some variables' values fixed."""
        choices = [fixed.get(number, choice) for number, choice in enumerate(start)]
        for place, (word, option) in zip(self._places, self._options, strict=True):
            if fixed.get(place.variable) and place.score > -STRAY_COST:
                choices[word] = option
            elif not choices[place.variable] and choices[word] == option:
                choices[word] = 0
        options = self._problem.options
        scores = options.score.copy()
        scores[[self._first[variable] + 1 - value for variable, value in fixed.items()]] = (
            _FORBIDDEN
        )
        problem = replace(self._problem, options=replace(options, score=scores))
        state = search(problem, (self._first + choices)[:, None].tolist())
        return list((np.ravel(state) - self._first).tolist())

    def component_scores(self, choices: Sequence[int]) -> Floats:
        scores = self._problem.options.score[self._first + choices]
        for pair in self._problem.pairs:
            scores[pair.first] += pair.scores[choices[pair.first], choices[pair.second]]
        return np.bincount(self.components, scores).astype(float)


def _components(count: int, pairs: Sequence[PairTable]) -> list[int]:
    """For each site, one site of all those that pairs connect it to."""
    parents = list(range(count))

    def root(site: int) -> int:
        while parents[site] != site:
            parents[site] = parents[parents[site]]
            site = parents[site]
        return site

    for pair in pairs:
        parents[root(pair.second)] = root(pair.first)
    return list(map(root, range(count)))
