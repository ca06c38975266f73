from itertools import product

import pytest

from docdecoder.core.cache import ResultCache
from docdecoder.seeds.nmt.engine import Engine
from docdecoder.seeds.nmt.lattice import LatticeSearch, allowed_pieces, lattice

OTHERS = {"Der": ["Die"], "Lehrer": ["Lehrerin"], "müde": []}


def test_the_lattice_keeps_punctuation():
    slots = lattice("Der Lehrer, müde.", lambda word: OTHERS[word])
    assert slots == [["Der", "Die"], ["Lehrer,", "Lehrerin,"], ["müde."]]


def test_the_constraint_allows_exactly_the_paths():
    slots, end = [[(1,), (1, 2), (3,)], [(2, 4), (5,)]], 0

    def paths(prefix):
        for piece in allowed_pieces(slots, prefix, end):
            yield from [prefix] if piece == end else paths((*prefix, piece))

    assert set(paths(())) == {first + second for first, second in product(*slots)}


def test_a_wide_beam_ranks_every_path_as_the_model_does():
    name, source = "google-t5/t5-small", "The teacher is tired."
    engine = Engine(name, "de", device="cpu", threads=1, cache=ResultCache.disabled())
    slots = [["Der", "Die"], ["Lehrer", "Lehrerin"], ["ist"], ["müde."]]
    found = LatticeSearch(name, engine.family, device="cpu", threads=1).search(source, slots, 20)
    assert {output.text for output in found} == set(map(" ".join, product(*slots)))
    scored = engine.score([(source, output.text) for output in found])
    for output, again in zip(found, scored, strict=True):
        assert output.log_probability == pytest.approx(again.log_probability, abs=0.6)
