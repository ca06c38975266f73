"""Compiled factors against plain-Python scoring."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.factors import (
    AntecedentFactor,
    GroupFactor,
    PairFactor,
    WordFactor,
    evaluate,
)
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.search.problem import Options, Problem
from docdecoder.search.rescoring import rescore


@given(st.integers(0, 2**32 - 1))
def test_compiled_factors_score_as_the_factors_do(seed):
    random = np.random.default_rng(seed)
    kinds = [None, *(Reading(form, form, "NOUN", None, None) for form in "ab")]
    words = [WordRef(sentence, 0) for sentence in range(3)]
    readings = [kinds[kind] for kind in random.permuted(np.tile([0, 1, 2], (3, 1)), axis=1).flat]
    table, vectors = random.normal(size=(3, 3)), random.normal(size=(3, 4))
    factors = [
        WordFactor(words[0], lambda one: table[0, kinds.index(one)]),
        PairFactor(
            words[2], words[0], lambda one, other: table[kinds.index(one), kinds.index(other)]
        ),
        GroupFactor(tuple(words), lambda one: one and one.lemma, lambda count: count**2),
        AntecedentFactor(
            words[2],
            lambda one: kinds.index(one) - 1,
            lambda _: kinds[seed % 3],
            ((words[0], 0.3), (words[1], 0.6)),
            lambda one: vectors[kinds.index(one)],
            random.normal(size=4),
            random.normal(size=(2, 4)),
            random.normal(size=2),
        ),
    ]
    sentences = np.repeat(np.arange(3, dtype=np.int32), 3)
    options = Options(sentences, 0 * sentences, 0 * sentences + 1, np.zeros(9))
    problem = add_factors(
        Problem(np.ones(3, np.int32), options),
        [(2.0, factor) for factor in factors],
        lambda word: [(o, readings[o]) for o in range(3 * word.sentence, 3 * word.sentence + 3)],
    )
    for chosen in product(range(3), range(3, 6), range(6, 9)):
        read = {word: readings[option] for word, option in zip(words, chosen, strict=True)}.get
        expected = 2 * sum(evaluate(factor, read) for factor in factors)
        assert rescore(problem, [[option] for option in chosen]) == pytest.approx(
            expected, abs=1e-5
        )
