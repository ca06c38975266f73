"""The annealer's inner loop: propose, score, accept or reject."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import allocation_free, inlined
from docdecoder.search.factor_arrays import Factors
from docdecoder.search.factors import adopt, settle
from docdecoder.search.joint_move import change_group
from docdecoder.search.moves import (
    change_translation,
    crossover,
    resegment,
    restore_best,
    swap_phrases,
)
from docdecoder.search.problem import Floats
from docdecoder.search.rng import Stream
from docdecoder.search.schedule import (
    CHANGE,
    CHANGE_GROUP,
    CROSSOVER,
    RESEGMENT,
    RESTORE,
    SWAP,
    Schedule,
    begin_phase,
    count_step,
    draw_operation,
    draw_sentence,
    draw_threshold,
    is_phase_over,
)
from docdecoder.search.settings import OPERATIONS
from docdecoder.search.space import NO_LIMIT, Records, Space
from docdecoder.search.states import (
    States,
    apply_edit,
    clear_edits,
    keep_as_best,
    phrase_gain,
    propose_best,
    trim_edits,
)
from docdecoder.search.streams import Streams, refresh_streams, stream_gain

_TIE = 1e-9  # a smaller gain is rounding, and must not displace the seed
# The search's own two moves, which are not steps.
_LOAD, _RETURN = -1, -2

_SCORES = np.dtype(
    [
        ("start", np.float64),
        ("best", np.float64),
        ("lead", np.float64),  # of the current state over the best
        ("curve_length", np.int64),
    ]
)


class Tally(NamedTuple):
    scores: Records  # [1]
    curve: Floats  # the best score after 1, 2, 4, ... steps
    attempted: NDArray[np.int64]  # [operations]
    accepted: NDArray[np.int64]


def new_tally() -> Tally:
    attempted, accepted = np.zeros((2, len(OPERATIONS)), np.int64)
    return Tally(np.zeros(1, _SCORES), np.zeros(64), attempted, accepted)


@inlined
def _propose(space: Space, states: States, stream: Stream, operation: int, index: int) -> None:
    if operation == CHANGE:
        change_translation(space, states, stream, index)
    elif operation == RESEGMENT:
        resegment(space, states, stream, index)
    elif operation == SWAP:
        swap_phrases(states, stream, index)
    elif operation == CROSSOVER:
        crossover(states, stream)
    elif operation == _LOAD:
        for sentence in range(len(states.sentences)):
            propose_best(states, sentence)
    else:
        restore_best(states)


@inlined
def _score(
    space: Space, states: States, streams: Streams, factors: Factors, needed: float
) -> float:
    """The proposal's gain, but for the sites that it has set already; -inf if it is illegal.

    The n-gram models come last, as they cost most and can stop once `needed` is out of reach.
    """
    # The start may break the distortion limit, and a forced move has to be able to go back there.
    longest_jump = space.longest_jump if needed > -np.inf else NO_LIMIT
    edit_count = states.counts[0]["edited"]
    gain = 0.0
    for position in range(edit_count):
        index = states.edited[position]
        gain += phrase_gain(space, states, index, longest_jump)
        if gain == -np.inf:
            return gain
        if len(factors.sites):
            sentence = states.sentences[index]
            for slot in range(sentence["first"], sentence["proposed_last"]):
                gain += adopt(factors, states.proposed[slot])
    for position in range(edit_count):
        still_needed = needed - gain if position == edit_count - 1 else -np.inf
        gain += stream_gain(streams, states, states.edited[position], still_needed)
    return gain


@inlined
def _apply(states: States, streams: Streams) -> None:
    for position in range(states.counts[0]["edited"]):
        apply_edit(states, states.edited[position])
        refresh_streams(streams, states, states.edited[position])


@inlined
def _record_step(tally: Tally, step: int, operation: int, is_accepted: bool) -> None:
    scores = tally.scores[0]
    tally.attempted[operation] += 1
    tally.accepted[operation] += is_accepted
    if step & (step - 1) == 0:
        tally.curve[scores["curve_length"]] = scores["best"]
        scores["curve_length"] += 1


@allocation_free
def advance(
    space: Space,
    states: States,
    streams: Streams,
    factors: Factors,
    schedule: Schedule,
    tally: Tally,
    stream: Stream,
    proposals: int,
) -> bool:
    """Make so many proposals, and say whether the search is over. The first loads the start.

    All state is in the arrays, so the result does not depend on how the work is cut into calls.
    """
    clock, scores = schedule.clock[0], tally.scores[0]
    for _ in range(proposals):
        if states.sentences[0]["end"] == 0:
            operation = _LOAD
        elif not is_phase_over(schedule):
            operation = draw_operation(schedule, stream)
        elif begin_phase(schedule):
            operation = _RETURN
        else:
            return True

        index = draw_sentence(schedule, states, stream) if operation >= 0 else 0
        gain = 0.0
        if operation == CHANGE_GROUP:
            gain = change_group(space, states, factors, stream, index)
        else:
            _propose(space, states, stream, operation, index)
        is_forced = operation < 0 or operation == RESTORE
        is_legal = is_accepted = trim_edits(states)
        if is_legal:
            bar = -np.inf if is_forced else draw_threshold(schedule, stream) + _TIE
            gain += _score(space, states, streams, factors, bar - gain - _TIE)
            is_legal, is_accepted = gain > -np.inf, gain > bar
        if is_accepted:
            _apply(states, streams)
            scores["lead"] += gain
        settle(factors, is_accepted)
        clear_edits(states)

        if operation == _LOAD:
            scores["start"] = scores["best"] = gain
        elif scores["lead"] > _TIE and not is_forced:
            scores["best"] += scores["lead"]
            clock["last_gain"] = clock["visit"]
        if is_forced or scores["lead"] > _TIE:
            scores["lead"] = 0.0
            keep_as_best(states)

        if operation >= 0 and is_legal:
            count_step(schedule, is_accepted)
            _record_step(tally, clock["step"], operation, is_accepted)
        elif operation >= 0:
            clock["refusals"] += 1
    return False
