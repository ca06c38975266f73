"""Simulated annealing over whole documents, after Hardmeier et al. (2012) and Hardmeier (2015)."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from docdecoder.search.checks import check_finite, check_problem, check_state
from docdecoder.search.factor_arrays import build_factors
from docdecoder.search.loop import advance, new_tally
from docdecoder.search.problem import Floats, Problem, State
from docdecoder.search.rng import new_stream
from docdecoder.search.schedule import build_schedule
from docdecoder.search.settings import OPERATIONS, SearchSettings
from docdecoder.search.space import build_space, draw_covers
from docdecoder.search.states import best_state, build_states
from docdecoder.search.streams import Streams, add_estimates, build_streams

_CHUNK_SECONDS = 0.1  # between looks at the stop flag and at Ctrl-C
_FIRST_CHUNK = 1 << 12  # proposals


@dataclass(frozen=True)
class SearchResult:
    state: State  # the best that was seen
    score: float
    start_score: float
    steps: int  # scored proposals that differed from the current state
    curve: list[tuple[int, float]]  # the best score after 0, 1, 2, 4, ... and all steps
    attempted: dict[str, int]  # steps by operation
    accepted: dict[str, int]


def anneal(
    problem: Problem,
    start: State,
    settings: SearchSettings,
    seed: Sequence[int],
    stop: threading.Event | None = None,
) -> SearchResult:
    """Search from `start`. The result depends on nothing but the first four arguments.

    Runs without the GIL. Once `stop` is set, it soon returns the best state so far.
    """
    check_problem(problem)
    check_state(problem, start)
    if not start:
        no_steps = dict.fromkeys(OPERATIONS, 0)
        return SearchResult([], 0.0, 0.0, 0, [(0, 0.0)], no_steps, no_steps.copy())
    streams = build_streams(problem)
    space = build_space(problem, _estimates(problem, streams), settings.informed)
    states = build_states(space, start)
    factors = build_factors(problem, space)
    check_finite(factors.numbers, "a factor's score")
    sizes = states.sentences["best_end"] - states.sentences["base"]
    schedule = build_schedule(space, sizes, len(factors.links) > 0, settings)
    tally = new_tally()
    _run(partial(advance, space, states, streams, factors, schedule, tally, new_stream(seed)), stop)

    start_score, score, _, curve_length = tally.scores[0].item()
    steps = int(schedule.clock[0]["step"])
    curve = {1 << power: best for power, best in enumerate(tally.curve[:curve_length].tolist())}
    return SearchResult(
        state=best_state(states),
        score=score,
        start_score=start_score,
        steps=steps,
        curve=list({0: start_score, **curve, steps: score}.items()),
        attempted=dict(zip(OPERATIONS, tally.attempted.tolist(), strict=True)),
        accepted=dict(zip(OPERATIONS, tally.accepted.tolist(), strict=True)),
    )


def random_state(problem: Problem, seed: Sequence[int]) -> State:
    """Docent's start: from left to right, any option with which the sentence can be finished."""
    check_problem(problem)
    space = build_space(problem, np.zeros(len(problem.options.score)), informed=False)
    phrases = np.zeros(space.bases[-1], np.int32)
    ends = np.zeros(len(problem.lengths), np.int32)
    draw_covers(space, new_stream([*seed, -1]), phrases, ends)
    if (ends < 0).any():
        raise ValueError(f"the options do not cover sentence {ends.argmin()}")
    return [phrases[base:end].tolist() for base, end in zip(space.bases[:-1], ends, strict=True)]


def _estimates(problem: Problem, streams: Streams) -> Floats:
    estimates = np.array(problem.options.score, np.float64)
    for table, weight, offsets in zip(
        streams.tables, streams.weights, streams.offsets, strict=False
    ):
        add_estimates(table, weight, offsets, streams.tokens, estimates)
    if problem.reordering is not None:
        estimates += problem.reordering[:, 0] + problem.reordering[:, 3]  # as if monotone
    return estimates


def _run(make_proposals: Callable[[int], bool], stop: threading.Event | None) -> None:
    chunk = _FIRST_CHUNK
    while True:
        began = time.perf_counter()
        if make_proposals(chunk) or (stop is not None and stop.is_set()):
            return
        speedup = _CHUNK_SECONDS / max(time.perf_counter() - began, 1e-6)
        chunk = max(int(chunk * min(speedup, 8.0)), 64)
