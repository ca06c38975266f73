from itertools import product

import numpy as np

from docdecoder.analysis.speech.network import MOVES, Potentials, posteriors


def step_weight(before, pair, entry, moves):
    """By the moves' names. A candidate's person is half its number."""
    total = moves[MOVES.index("C to D")] * entry[0, pair[0]] * entry[1, pair[1]]
    known = dict(zip("AB", before, strict=True))
    for move, chance in zip(MOVES[:-1], moves, strict=False):
        letters = move.split(" to ")
        for role, (letter, candidate) in enumerate(zip(letters, pair, strict=True)):
            if letter == "C":
                is_new = candidate // 2 not in (before[0] // 2, before[1] // 2)
                chance = chance * entry[role, candidate] * is_new
            else:
                chance = chance * (candidate == known[letter])
        total += chance
    return total


def test_the_posteriors_are_those_of_summing_over_all_paths():
    chance, turns, size = np.random.default_rng(0), 3, 6
    own = Potentials(*chance.random((2, turns, 2, size)), chance.random((turns, len(MOVES))))
    pairs = [(a, b) for a, b in product(range(size), repeat=2) if a // 2 != b // 2]
    expected = np.zeros((turns, size, size))
    for path in product(pairs, repeat=turns):
        weight = own.entry[0, 0, path[0][0]] * own.entry[0, 1, path[0][1]]
        for turn, pair in enumerate(path):
            weight *= own.fit[turn, 0, pair[0]] * own.fit[turn, 1, pair[1]]
            if turn:
                weight *= step_weight(path[turn - 1], pair, own.entry[turn], own.moves[turn])
        for turn, pair in enumerate(path):
            expected[turn, *pair] += weight
    np.testing.assert_allclose(posteriors(own), expected / expected[0].sum(), atol=1e-9)
