import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from docdecoder.core.errors import InputError
from docdecoder.evaluation.scores.measures import Bootstrap, paired_bootstrap, share
from docdecoder.evaluation.scores.overlap import bleu, chrf
from docdecoder.evaluation.suites.base import read_item_translations, spread_sample

TEXTS = st.lists(st.sampled_from(["le", "chat", "dort", "ici", "."]), max_size=9).map(" ".join)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5))
def test_overlap_scores_equal_sacrebleus(pairs):
    outputs, references = map(list, zip(*pairs, strict=True))
    for ours, theirs in ((bleu, sacrebleu.corpus_bleu), (chrf, sacrebleu.corpus_chrf)):
        assert ours(outputs, references).score == pytest.approx(theirs(outputs, [references]).score)


def test_the_interval_matches_the_normal_approximation():
    random = np.random.default_rng(0)
    baseline = random.random(2000) < 0.5
    system = baseline | (random.random(2000) < 0.1)
    gains = 100 * (system.astype(float) - baseline)
    margin = 1.96 * gains.std() / np.sqrt(len(gains))
    difference = paired_bootstrap(share(system), share(baseline))
    assert difference[:3] == pytest.approx(gains.mean() + np.array([0, -margin, margin]), abs=0.15)
    assert paired_bootstrap(share(system), share(system)) == (0, 0, 0, 1)


@pytest.mark.parametrize("seed", range(4))
def test_the_p_value_matches_the_paired_t_test(seed):
    system, baseline = np.random.default_rng(seed).normal([[0.1], [0]], size=(2, 400))
    p = paired_bootstrap(share(system), share(baseline)).p
    assert p == pytest.approx(ttest_rel(system, baseline).pvalue, abs=0.05)


def test_a_gain_in_one_document_is_significant_only_by_segment():
    gains = np.repeat([1, 0, 0, 0, 0], 20)
    system, baseline = {"score": share(gains)}, {"score": share(0 * gains)}
    by_segment, by_document = (
        Bootstrap(unit, [20] * 5).compare(system, baseline)["score"]
        for unit in ("segment", "document")
    )
    assert by_segment.delta == by_document.delta == 20
    assert by_segment.p < 0.01
    assert by_document.p == pytest.approx(2 * 0.8**5, abs=0.06)  # the chance of missing it, twice


def test_a_sample_keeps_balanced_neighbours_together():
    assert spread_sample(range(16), 4, run=2) == [0, 1, 8, 9]
    assert spread_sample(range(3), 9) == [0, 1, 2]


@pytest.mark.parametrize(
    ("lines", "translations"),
    [
        (["a", "b", "c", "", ""], ["a", "b", "c"]),
        (["a", "", "c"], ["a", "", "c"]),
        (["a", "b", ""], ["a", "b", ""]),
        (["context", "a", "", "b", "", "", "context", "c"], ["a", "b", "c"]),
    ],
)
def test_items_are_lines_or_documents(write, lines, translations):
    assert read_item_translations(write("output", *lines), 3) == translations


def test_a_wrong_number_of_items_is_refused(write):
    with pytest.raises(InputError, match="has 2 lines, but there are 3 items"):
        read_item_translations(write("output", "a", "b"), 3)
