"""Where the search works, for how long and how hot.

The default schedule visits the sentences in turn, round after round. A visit cools from the start
temperature, returns to the best state, and ends with a little hill climbing. Had all sentences
been hot at once, one's best moment would seldom have been the others' too.

The paper's schedule is a single visit to the whole document.
"""

import math
from typing import NamedTuple

import numpy as np

from docdecoder.core.jit import inlined
from docdecoder.search.problem import Floats, Ints
from docdecoder.search.rng import Stream, below, uniform
from docdecoder.search.settings import MAX_STEPS, OPERATIONS, SearchSettings
from docdecoder.search.space import Records, Space
from docdecoder.search.states import States

CHANGE, SWAP, RESEGMENT, CROSSOVER, RESTORE, CHANGE_GROUP = range(len(OPERATIONS))

# Most of a phrase table's options are hopeless, so only so many in a sentence earn it more steps.
_COUNTED_CHOICES, _COUNTED_CHOICES_PER_POSITION = 32, 3
_VISIT_STEPS_PER_CHOICE = 3.0
_HEATS = (1.0, 0.5, 2.0)  # rounds take turns, which makes the scale of the weights matter less
_CLIMBING_SHARE = 0.25  # of a visit
_FINAL_HEAT = 0.25  # of the start temperature, when cooling ends
# A long run of the paper's schedule stays with each sentence that it draws for a while. The shares
# are the same, but a new sentence at every step would miss the CPU's cache in a long document.
_LONGEST_STAY = 128
_STAY_REFUSALS = 16  # in a row end a stay
_MOST_REFUSALS = 200  # in a row; then the sentence has nothing to offer

_CLOCK = np.dtype(
    [
        ("step", np.int64),
        ("visit", np.int64),  # counted through all rounds
        ("phase_end", np.int64),  # a step
        ("visit_end", np.int64),
        ("refusals", np.int64),
        ("last_gain", np.int64),  # the visit that found the best state
        ("sentence", np.int64),
        ("temperature", np.float64),
        ("cooling", np.float64),  # at each step
    ]
)


class Schedule(NamedTuple):
    clock: Records  # [1]
    sentences: Ints  # those with a choice; for the paper's schedule, once for each position
    progress: Floats  # [visits in a round] the share of the round that is over after each
    thresholds: Floats  # [operations] running total of their shares
    steps: int
    rounds: int
    patience: int  # in visits
    temperature: float
    decay: float  # at each accepted step
    is_global: bool
    stay: int  # mean proposals for a sentence that the paper's schedule has drawn


def build_schedule(
    space: Space, sizes: Ints, has_sites: bool, settings: SearchSettings
) -> Schedule:
    """`sizes` are the sentences' numbers of phrases at the start."""
    lengths = np.diff(space.bases) - 1
    usable = np.add.reduceat(np.isfinite(space.regrets), space.first_option[space.bases[:-1]])
    can_reorder = space.longest_jump > 1  # the shortest swap jumps back over two positions
    choices = usable - sizes + can_reorder * (sizes - 1)
    sentences = np.flatnonzero(choices)
    # With few choices, more of the proposals are repeats.
    weights = choices[sentences] + 1
    total = int(weights.sum())

    shares = np.array([settings.proportions.get(name, 0) for name in OPERATIONS], np.float64)
    shares[SWAP] *= can_reorder
    shares[CHANGE_GROUP] *= has_sites
    steps = settings.steps
    if steps is None:
        most = _COUNTED_CHOICES + _COUNTED_CHOICES_PER_POSITION * lengths[sentences]
        steps = round(settings.effort * int(np.minimum(weights, most).sum()))
    if not (total and shares.any()):
        steps = 0

    is_global = settings.decay is not None
    if is_global:
        sentences, progress, rounds = np.repeat(sentences, lengths[sentences]), np.ones(1), 1
    else:
        progress = np.cumsum(weights) / max(total, 1)
        rounds = max(1, round(steps / (_VISIT_STEPS_PER_CHOICE * max(total, 1))))
    clock = np.zeros(1, _CLOCK)
    clock["visit"] = clock["last_gain"] = -1
    thresholds = np.cumsum(shares)
    return Schedule(
        clock=clock,
        sentences=sentences.astype(np.int32),
        progress=progress,
        thresholds=thresholds / (thresholds[-1] or 1),
        steps=steps,
        rounds=rounds if steps else 0,
        patience=min((settings.patience or rounds) * len(progress), MAX_STEPS),
        temperature=float(settings.temperature),
        decay=1.0 if settings.decay is None else float(settings.decay),
        is_global=is_global,
        stay=min(1 + steps // max(len(sentences), 1), _LONGEST_STAY),
    )


@inlined
def is_phase_over(schedule: Schedule) -> bool:
    clock = schedule.clock[0]
    return clock["step"] >= clock["phase_end"] or clock["refusals"] >= _MOST_REFUSALS


@inlined
def begin_phase(schedule: Schedule) -> bool:
    """Go on to hill climbing, or to the next visit. Returns False when the search is over."""
    clock = schedule.clock[0]
    clock["refusals"] = 0
    if clock["phase_end"] < clock["visit_end"]:
        clock["phase_end"], clock["temperature"] = clock["visit_end"], 0.0
        return True
    clock["visit"] += 1
    visit, visits_per_round = clock["visit"], len(schedule.progress)
    if (
        visit >= schedule.rounds * visits_per_round
        or visit - clock["last_gain"] > schedule.patience
    ):
        return False
    position = visit % visits_per_round
    done = (visit // visits_per_round + schedule.progress[position]) / schedule.rounds
    clock["phase_end"] = clock["visit_end"] = int(done * schedule.steps + 0.5)
    clock["sentence"] = schedule.sentences[position]
    clock["temperature"], clock["cooling"] = schedule.temperature, 1.0
    if not schedule.is_global:
        clock["temperature"] *= _HEATS[visit // visits_per_round % len(_HEATS)]
        clock["phase_end"] -= int(_CLIMBING_SHARE * (clock["visit_end"] - clock["step"]))
        clock["cooling"] = _FINAL_HEAT ** (1.0 / max(clock["phase_end"] - clock["step"], 1))
    return True


@inlined
def draw_sentence(schedule: Schedule, states: States, stream: Stream) -> int:
    """The visit's own sentence, or one of those that its changes have spread to."""
    clock = schedule.clock[0]
    if schedule.is_global:
        if clock["refusals"] >= _STAY_REFUSALS or below(stream, schedule.stay) == 0:
            clock["sentence"] = schedule.sentences[below(stream, len(schedule.sentences))]
        return clock["sentence"]
    dirty_count = states.counts[0]["dirty"]
    if dirty_count > 1:
        return states.dirty[below(stream, dirty_count)]
    return clock["sentence"]


@inlined
def draw_operation(schedule: Schedule, stream: Stream) -> int:
    draw = uniform(stream)
    operation = 0
    for position in range(CHANGE_GROUP):
        operation += schedule.thresholds[position] <= draw
    return operation


@inlined
def draw_threshold(schedule: Schedule, stream: Stream) -> float:
    """The gain that a proposal has to exceed, by the Metropolis rule."""
    return schedule.clock[0]["temperature"] * math.log(1.0 - uniform(stream))


@inlined
def count_step(schedule: Schedule, is_accepted: bool) -> None:
    clock = schedule.clock[0]
    clock["step"] += 1
    clock["refusals"] = 0
    temperature = clock["temperature"] * clock["cooling"] * (schedule.decay if is_accepted else 1.0)
    clock["temperature"] = temperature if temperature > 1e-30 else 0.0  # subnormals are slow
