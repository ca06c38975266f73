import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.search import annealer
from docdecoder.search.annealer import anneal, random_state
from docdecoder.search.checks import check_state
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.search.problem import Group, PairTable, Problem, Site
from docdecoder.search.rescoring import rescore
from docdecoder.search.settings import MAX_STEPS, OPERATIONS, SearchSettings
from tests.search.ngram.arpa_files import random_ngrams, write_arpa
from tests.search.problems import (
    exhaustive_optimum,
    ints,
    keeps_limit,
    make_options,
    random_problem,
)

ALL_OPERATIONS = dict.fromkeys(OPERATIONS, 1)
PAPER = SearchSettings(temperature=1, decay=0.999, informed=False, proportions=ALL_OPERATIONS)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    paths = [write_arpa(folder / f"{n}.arpa", random_ngrams(n, n)) for n in (1, 3, 9)]
    return [load_ngram_model(path) for path in paths]


def two_way_choices(count, cost):
    """Sentences of one word, whose second option costs more. Each word is a site."""
    rows = [(sentence, 0, 1, score) for sentence in range(count) for score in (0, -cost)]
    sites = tuple(Site(ints([2 * n, 2 * n + 1]), ints([0, 1])) for n in range(count))
    problem = Problem(ints([1] * count), make_options(rows), sites=sites)
    return problem, [[2 * sentence] for sentence in range(count)]


@pytest.mark.parametrize("operation", OPERATIONS)
@given(seed=st.integers(0, 10**6), steps=st.integers(1, 400), is_global=st.booleans())
def test_incremental_scores_equal_rescoring(models, operation, seed, steps, is_global):
    """The best score is a running total of gains, so any wrong gain before it shows."""
    problem = random_problem(seed, models)
    start = random_state(problem, [seed])
    # Crossover and restore-best can only undo what another operation has done.
    proportions = {"resegment": operation in ("crossover", "restore-best"), operation: 1}
    settings = SearchSettings(
        steps=steps,
        temperature=3,
        decay=0.99 if is_global else None,
        proportions={name: int(share) for name, share in proportions.items()},
    )
    result = anneal(problem, start, settings, [seed])
    check_state(problem, result.state)
    assert all(keeps_limit(problem, phrases) for phrases in result.state)
    assert result.start_score == pytest.approx(rescore(problem, start), abs=1e-8)
    assert result.score == pytest.approx(rescore(problem, result.state), abs=1e-8)
    assert result.score >= result.start_score
    assert sum(result.attempted.values()) == result.steps <= steps


def test_every_operation_is_tried_and_accepted(models):
    problem = replace(random_problem(1, models, sentences=8), distortion_limit=-1)
    result = anneal(problem, random_state(problem, [0]), replace(PAPER, steps=5000), [0])
    assert result.steps == 5000
    assert all(0 < result.accepted[name] <= result.attempted[name] for name in OPERATIONS)
    assert result.accepted["restore-best"] == result.attempted["restore-best"]
    assert [step for step, _ in result.curve] == [0, *(2**n for n in range(13)), 5000]
    assert all(earlier <= later for (_, earlier), (_, later) in pairwise(result.curve))


@pytest.mark.parametrize("seed", range(25))
def test_finds_the_optimum_of_tiny_documents(models, seed):
    problem = random_problem(seed, models, sentences=2, longest=3, most_options=2)
    start, optimum = random_state(problem, [seed]), exhaustive_optimum(problem)
    hot = replace(PAPER, steps=20_000, temperature=5, proportions=SearchSettings().proportions)
    for settings in (SearchSettings(steps=5000), hot):
        assert anneal(problem, start, settings, [seed]).score == pytest.approx(optimum)


def test_a_kenlm_binary_in_the_search(shared_data):
    pytest.importorskip("kenlm")
    model = load_ngram_model(shared_data / "formats/lm/europarl.trie-q8.bin")
    problem = random_problem(3, [model], sentences=6)
    (stream,) = problem.streams
    words = np.random.default_rng(0).choice(["the", "house", "is", "of", "a"], len(stream.tokens))
    problem = replace(problem, streams=(replace(stream, tokens=model.word_ids(words.tolist())),))
    start = random_state(problem, [0])
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: anneal(problem, start, SearchSettings(), [0]), range(3)))
    assert results[0] == results[1] == results[2]
    assert results[0].score == pytest.approx(rescore(problem, results[0].state))
    assert results[0].score > results[0].start_score


@pytest.mark.parametrize("kind", ["chain", "group"])
def test_only_change_group_crosses_a_valley(kind):
    problem, start = two_way_choices(10, cost=0.5)
    if kind == "chain":
        agree = np.array([[0, -30], [-30, 1.0]])
        problem = replace(problem, pairs=tuple(PairTable(n, n + 1, agree) for n in range(9)))
    else:
        group = Group(tuple(range(10)), (ints([0, 1]),) * 10, np.array([0.0] + [-30] * 10))
        wish = PairTable(0, 0, np.diag([0, 9.0]))
        problem = replace(problem, groups=(group,), pairs=(wish,))
    assert anneal(problem, start, SearchSettings(), [0]).state == [[n + 1] for (n,) in start]
    one_at_a_time = SearchSettings(proportions={"change-phrase-translation": 1})
    assert anneal(problem, start, one_at_a_time, [0]).state == start


@pytest.mark.parametrize(("whole_score", "start"), [(1, "pieces"), (-9, "whole")])
def test_moves_between_whole_sentences_and_pieces(whole_score, start):
    rows = [(0, position, position + 1, score) for position in range(10) for score in (-2, 0, -1)]
    rows.insert(3, (0, 0, 10, whole_score))
    problem = Problem(ints([10]), make_options(rows))
    states = {"whole": [[3]], "pieces": [[0, *range(4, 31, 3)]]}
    assert anneal(problem, states[start], SearchSettings(), [0]).score == max(whole_score, 0)


def test_reaches_a_cover_that_shares_no_boundary():
    rows = [(0, 0, 1, 1), (0, 0, 2, 0), (0, 1, 3, 1), (0, 2, 4, 0), (0, 3, 5, 1)]
    problem = Problem(ints([6]), make_options([*rows, (0, 4, 6, 0), (0, 5, 6, 1)]))
    assert anneal(problem, [[1, 3, 5]], SearchSettings(), [0]).state == [[0, 2, 4, 6]]


def test_a_start_beyond_the_limit_stands_if_it_is_best():
    options = make_options([(0, 0, 1, 0), (0, 0, 1, -0.1), (0, 1, 2, 0)])
    problem = Problem(ints([2]), options, distortion_weight=-1.0, distortion_limit=1)
    result = anneal(problem, [[2, 0]], SearchSettings(), [0])
    assert (result.state, result.score) == ([[2, 0]], 3)


def test_ties_leave_the_seed():
    problem, start = two_way_choices(5, cost=0)
    assert anneal(problem, start, SearchSettings(), [0]).state == start


def test_hill_climbing_accepts_only_gains():
    problem, start = two_way_choices(5, cost=1e-3)
    result = anneal(problem, start, SearchSettings(temperature=0), [0])
    assert result.steps > 0 == sum(result.accepted.values())


def test_acceptance_follows_metropolis():
    problem, start = two_way_choices(1, cost=2)
    changes = {"change-phrase-translation": 1}
    settings = SearchSettings(steps=50_000, temperature=1, decay=1, proportions=changes)
    accepted = sum(anneal(problem, start, settings, [0]).accepted.values())
    assert accepted / 50_000 == pytest.approx(2 / (1 + np.exp(2)), abs=0.01)


@pytest.mark.parametrize("sentences", [0, 3])
def test_no_choice_takes_no_steps(sentences):
    options = make_options([(sentence, 0, 2, -1) for sentence in range(sentences)])
    start = [[sentence] for sentence in range(sentences)]
    result = anneal(Problem(ints([2] * sentences), options), start, SearchSettings(10**9), [0])
    assert (result.state, result.score, result.steps) == (start, -sentences, 0)


def test_patience_and_the_stop_flag_end_an_endless_search():
    problem, start = two_way_choices(5, cost=-1)
    result = anneal(problem, start, SearchSettings(MAX_STEPS, patience=3), [0])
    assert result.score == 5
    assert result.steps < 1000
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    assert anneal(problem, start, SearchSettings(MAX_STEPS), [0], stop).score == 5


def test_the_seed_alone_decides(models, monkeypatch):
    problem = random_problem(5, models, sentences=12)
    start = random_state(problem, [0])

    def search(seed):
        return anneal(problem, start, SearchSettings(steps=20_000), [seed, 1])

    alone = [search(seed) for seed in range(4)]
    monkeypatch.setattr(annealer, "_FIRST_CHUNK", 1)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(search, range(4))) == alone
    assert alone[0] != alone[1]


def test_random_states_are_uniform_and_avoid_dead_ends():
    problem = Problem(ints([3]), make_options([(0, 0, 1, 0), (0, 0, 3, 0), (0, 0, 3, -50)]))
    drawn = [random_state(problem, [seed])[0][0] for seed in range(200)]
    assert np.bincount(drawn) == pytest.approx([0, 100, 100], abs=25)


@pytest.mark.parametrize(
    ("rows", "state", "fault"),
    [
        ([(0, 0, 1, 0), (0, 1, 2, 0)], [[0]], "does not cover"),
        ([(0, 0, 1, 0), (0, 0, 2, 0)], [[0, 1]], "does not cover"),
        ([(0, 1, 2, 0), (0, 0, 1, 0)], [[1, 0]], "not sorted"),
        ([(0, 0, 3, 0)], [[0]], "outside"),
        ([(0, 0, 2, np.nan)], [[0]], "not finite"),
    ],
)
def test_malformed_problems_never_reach_the_kernel(rows, state, fault):
    with pytest.raises(ValueError, match=fault):
        anneal(Problem(ints([2]), make_options(rows)), state, SearchSettings(), [0])


def test_a_second_process_compiles_nothing(tmp_path, pytestconfig):
    path = write_arpa(tmp_path / "model.arpa", random_ngrams(0, 3))
    script = f"""
from numba.core.event import install_recorder
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.search.annealer import SearchSettings, anneal, random_state
from tests.search.problems import random_problem

with install_recorder("numba:compile") as compilations:
    problem = random_problem(0, [load_ngram_model({str(path)!r})])
    anneal(problem, random_state(problem, [0]), SearchSettings(), [0])
"""
    exec(script, {})
    script += "assert not compilations.buffer, compilations.buffer"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=pytestconfig.rootpath)
