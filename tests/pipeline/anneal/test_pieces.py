"""The compiled search space against plain-Python scoring of whole candidates."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.analysis.parsers.unparsed import UnparsedAnalyzer
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.words import plain_sentence
from docdecoder.features.factors import (
    AntecedentFactor,
    GroupFactor,
    PairFactor,
    WordFactor,
    evaluate,
)
from docdecoder.languages.forms import Reading
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.pipeline.anneal.pieces import SentencePieces
from docdecoder.pipeline.propose.candidates import TargetLanguage
from docdecoder.pipeline.propose.pool import SentencePool
from docdecoder.search.problem import Options, Problem
from docdecoder.search.rescoring import rescore
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Hypothesis, Unit

TEXTS = st.lists(
    st.sampled_from(["le", "la", "chat", "dort", "l'eau,"]), min_size=1, max_size=7
).map(" ".join)


def pool_of(texts, judged):
    language = TargetLanguage("fr", UnparsedAnalyzer(language_of("fr").parsing))
    unit = Unit(0, 0, Source(plain_sentence("a cat")))
    hypotheses = [Hypothesis(text, -rank) for rank, text in enumerate(texts)]
    pool = SentencePool(unit, hypotheses, language, judged=judged)
    pool.add_hypotheses(to_all=True)
    return pool


@given(st.lists(TEXTS, min_size=1, max_size=4, unique=True), st.booleans(), st.booleans())
def test_every_candidate_is_a_cover_with_its_own_score(texts, judged, optimistic):
    pool = pool_of(texts, judged)
    sentence = SentencePieces(pool, optimistic=optimistic, recombine=True)
    for candidate in pool.candidates.values():
        state = sentence.state_of(candidate)
        pieces = [sentence.pieces[number] for number in state]
        assert sentence.spell(state) == candidate.text
        assert [p for one in pieces for p in range(one.start, one.end)] == [*range(sentence.length)]
        assert (
            sum(sentence.gain(piece, lambda one: one.score) for piece in pieces) == candidate.score
        )


def test_hypotheses_are_recombined_only_under_a_model():
    texts = ["le chat dort ici", "la chat dort là"]
    for judged, expected in ((True, {"la ", "là "}), (False, set())):
        pieces = SentencePieces(pool_of(texts, judged), optimistic=True, recombine=True).pieces
        assert {piece.text for piece in pieces if 0 < piece.share < 1} == expected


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
