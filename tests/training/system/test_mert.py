import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from docdecoder.training.system.mert import Candidates, line_search, optimise
from docdecoder.training.system.tuning_bleu import bleu, count_matches


def _counts(translations, reference):
    offsets = np.cumsum([0, *map(len, translations)])
    words = np.array([word for words in translations for word in words], np.int64)
    return count_matches(offsets, words, np.array(reference, np.int64))


WORDS = st.lists(st.integers(0, 2), max_size=12)


@given(st.lists(st.tuples(WORDS, WORDS), max_size=4))
def test_bleu_is_that_of_sacrebleu(pairs):
    pairs = [*pairs, ([1, 2, 3, 4], [1, 2, 3, 4])]
    counts = sum(_counts([translation], reference)[0] for translation, reference in pairs)
    texts, references = ([" ".join(map(str, w)) for w in side] for side in zip(*pairs, strict=True))
    expected = BLEU(tokenize="none", smooth_method="none").corpus_score(texts, [references])
    assert bleu(counts) == pytest.approx(expected.score)


def _lists(random, features, truth=None):
    """Lists of noisy copies of a reference; under `truth`, the best of each is the reference."""
    counts = []
    for rows in features:
        reference = np.arange(12)
        translations = [
            np.where(random.random(12) < 0.3, -1, reference)[: random.integers(8, 12)] for _ in rows
        ]
        if truth is not None:
            translations[(rows @ truth).argmax()] = reference
        counts.append(_counts(translations, reference))
    offsets = np.cumsum([0, *map(len, features)])
    return Candidates(offsets, np.concatenate(features), np.concatenate(counts))


@pytest.mark.parametrize("seed", range(10))
def test_the_line_search_is_exact(seed):
    random = np.random.default_rng(seed)
    # Small whole numbers give parallel lines, equal lines and bends that coincide.
    features = [random.integers(-3, 4, (size, 2)).astype(float) for size in (1, 5, 9, 9, 12)]
    candidates = _lists(random, features)

    def along(step):
        best = [(rows @ (1, step)).argmax() for rows in features] + candidates.offsets[:-1]
        return bleu(candidates.counts[best].sum(axis=0))

    step, value = line_search(candidates, *candidates.features.T.copy(), -7.0, 7.0)
    assert value == pytest.approx(max(map(along, np.arange(-7, 7, 1 / 60) + 1e-3)))
    assert along(step) == pytest.approx(value)


def test_mert_finds_a_known_optimum():
    random = np.random.default_rng(1)
    truth = np.array([0.4, -0.3, 0.2, 0.1])
    candidates = _lists(random, random.normal(size=(60, 20, 4)), truth)
    start = np.array([-1.0, 1, 1, 1])
    assert candidates.bleu(start) < 50

    weights, value = optimise(candidates, start, 1.0, random)
    assert value == pytest.approx(100)
    assert weights == pytest.approx(truth, abs=0.05)

    near, value = optimise(candidates, start, 0.01, random)
    assert near == pytest.approx(start / 4, abs=0.025)
    assert candidates.bleu(start) <= value < 100
