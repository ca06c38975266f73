"""The margins that annealing finds, against brute force."""

import random
from itertools import product

import pytest

from docdecoder.pipeline.anneal.variables import Place, find_margins
from docdecoder.pipeline.propose.calibration import STRAY_COST, combined
from docdecoder.search.annealer import anneal
from docdecoder.search.settings import SearchSettings


def search(problem, start):
    return anneal(problem, start, SearchSettings(), (1,)).state


def best_score(shared, places, changed):
    """Given the variables that change, each word takes the best of their edits, or none."""
    total = sum(score for score, is_changed in zip(shared, changed, strict=True) if is_changed)
    for word in {place.word for place in places}:
        wanted = [one.score for one in places if one.word == word and changed[one.variable]]
        total += max([-STRAY_COST, *wanted]) - STRAY_COST * (len(wanted) - 1) if wanted else 0
    return total


@pytest.mark.parametrize("seed", range(40))
def test_annealing_equals_brute_force(seed):
    chance = random.Random(seed)
    shared = [chance.uniform(-5, 1) for _ in range(chance.randint(1, 5))]
    places = [
        Place(variable, word, chance.uniform(-3, 4))
        for variable in range(len(shared))
        for word in chance.sample(range(9), chance.randint(1, 3))
    ]
    states = {one: best_score(shared, places, one) for one in product((0, 1), repeat=len(shared))}
    for place, margin in zip(places, find_margins(shared, places, search), strict=True):
        without, changed = (
            max(score for state, score in states.items() if state[place.variable] == value)
            for value in (0, 1)
        )
        if place.score <= -STRAY_COST:
            assert margin <= min(changed - without, 0)
        elif margin is None:
            assert any(one.word == place.word and one.score > place.score for one in places)
        else:
            assert margin == pytest.approx(changed - without)


def test_places_that_are_too_weak_alone_pay_together():
    scores = [0.5] * 200
    margins = find_margins([-6.0], [Place(0, *one) for one in enumerate(scores)], search)
    assert margins == [pytest.approx(combined(-6.0, scores))] * 200
    assert find_margins([-6.0], [Place(0, 0, 0.5)], search) == [-5.5]


def test_a_rival_takes_away_from_the_margin():
    assert find_margins([0.0, 0.0], [Place(0, "it", 3.0), Place(1, "it", 2.5)], search) == [
        0.5,
        -0.5,
    ]
