"""The options of a document, and drawing among them.

An option's *regret* is how far the best monotone cover that uses it falls short of the sentence's
best, by the options' scores out of context. Unlike scores, regrets compare across spans.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import allocation_free, inlined
from docdecoder.search.problem import Floats, Ints, Problem
from docdecoder.search.rng import Stream, below

Records = NDArray[np.void]

# For an int32 argument, numba would compile a subroutine a second time.
widen: Any = np.int64

NO_OPTION = -1
NO_LIMIT = 1 << 30

_OPTION = np.dtype(
    [
        ("score", np.float64),
        ("start", np.int32),
        ("end", np.int32),
        ("span_first", np.int32),  # the range of options with this start and end
        ("span_last", np.int32),
    ]
)
_MONOTONE, _SWAP, _DISCONTINUOUS = range(3)
_TOWARDS_NEXT = 3

# An option's tickets fall with a power of its regret. An exponential would starve the options that
# only pay off in context, and would depend much more on the scale of the weights.
_MOST_TICKETS = 1 << 30
_REGRET_SCALE = 1.0
_REGRET_POWER = 3.0


class Space(NamedTuple):
    """Each sentence has a slot for each position and one more for its end."""

    options: Records
    regrets: Floats  # [options] infinite for an option that no complete cover has
    tickets: NDArray[np.int64]  # [options + 1] running total of the chances to be drawn
    bases: Ints  # [sentences + 1] first slots
    first_option: Ints  # [slots] the first option that starts at or after each
    reordering: Floats  # [options, 6], or no rows
    distortion_weight: float
    longest_jump: int


def build_space(problem: Problem, estimates: Floats, informed: bool) -> Space:
    """`estimates` are the options' scores as far as they can be told out of context."""
    given = problem.options
    bases = np.zeros(len(problem.lengths) + 1, np.int32)
    np.cumsum(problem.lengths + 1, out=bases[1:])
    starts = (bases[given.sentence] + given.start).astype(np.int64)
    ends = (bases[given.sentence] + given.end).astype(np.int64)
    options = np.empty(len(starts), _OPTION)
    options["score"], options["start"], options["end"] = given.score, given.start, given.end
    regrets = np.empty(len(starts))
    _survey(options, starts, ends, estimates, bases, np.full((2, bases[-1]), -np.inf), regrets)
    if informed:
        shares = np.maximum(_MOST_TICKETS * (1 + regrets / _REGRET_SCALE) ** -_REGRET_POWER, 1)
    else:
        shares = np.ones(len(regrets))
    tickets = np.zeros(len(options) + 1, np.int64)
    np.cumsum(shares.astype(np.int64) * np.isfinite(regrets), out=tickets[1:])
    reordering = np.empty((0, 6)) if problem.reordering is None else problem.reordering
    return Space(
        options=options,
        regrets=regrets,
        tickets=tickets,
        bases=bases,
        first_option=np.searchsorted(starts, np.arange(bases[-1])).astype(np.int32),
        reordering=np.array(reordering, np.float64, order="C"),
        distortion_weight=float(problem.distortion_weight),
        longest_jump=NO_LIMIT if problem.distortion_limit < 0 else int(problem.distortion_limit),
    )


@allocation_free
def _survey(
    options: Records,
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    estimates: Floats,
    bases: Ints,
    best: Floats,
    regrets: Floats,
) -> None:
    """Fill in the spans' ranges and the regrets. `best` [2, slots] is for covers to and from."""
    for sentence in range(len(bases) - 1):
        best[0, bases[sentence]] = best[1, bases[sentence + 1] - 1] = 0.0
    for index in range(len(options)):
        start, end = starts[index], ends[index]
        best[0, end] = max(best[0, end], best[0, start] + estimates[index])
        shares = index > 0 and starts[index - 1] == start and ends[index - 1] == end
        options[index]["span_first"] = options[index - 1]["span_first"] if shares else index
    for index in range(len(options) - 1, -1, -1):
        start, end = starts[index], ends[index]
        best[1, start] = max(best[1, start], best[1, end] + estimates[index])
        shares = index + 1 < len(options) and options[index + 1]["span_first"] <= index
        options[index]["span_last"] = options[index + 1]["span_last"] if shares else index + 1
    for index in range(len(options)):
        through = best[0, starts[index]] + estimates[index] + best[1, ends[index]]
        whole = best[1, starts[index] - options[index]["start"]]
        regrets[index] = max(whole - through, 0.0) if through > -np.inf else np.inf


@inlined
def _holder_of(tickets: NDArray[np.int64], first: int, last: int, ticket: int) -> int:
    count = last - first
    while count > 1:
        half = count >> 1
        first += half * (tickets[np.uint64(first + half)] <= ticket)
        count -= half
    return first


@inlined
def draw_option(space: Space, stream: Stream, first: int, last: int) -> int:
    """One of a range of options, the promising ones more often, or NO_OPTION."""
    tickets = space.tickets
    total = tickets[last] - tickets[first]
    if total == 0:
        return NO_OPTION
    return _holder_of(tickets, first, last, tickets[first] + below(stream, total))


@inlined
def draw_alternative(space: Space, stream: Stream, option: int) -> int:
    """Another option for the same span, or NO_OPTION."""
    tickets = space.tickets
    first, last = space.options[option]["span_first"], space.options[option]["span_last"]
    if last - first == 1:
        return NO_OPTION
    own = tickets[option + 1] - tickets[option]
    ticket = tickets[first] + below(stream, tickets[last] - tickets[first] - own)
    return _holder_of(tickets, first, last, ticket + own * (ticket >= tickets[option]))


@inlined
def cover(
    space: Space, stream: Stream, base: int, start: int, end: int, phrases: Ints, count: int
) -> int:
    """Append random options for the positions `start:end`. Returns the count, -1 at a dead end."""
    while start < end:
        first = last = space.first_option[base + start]
        while last < space.first_option[base + start + 1] and space.options[last]["end"] <= end:
            last = space.options[last]["span_last"]
        option = draw_option(space, stream, first, last)
        if option == NO_OPTION:
            return -1
        phrases[count] = option
        count += 1
        start = space.options[option]["end"]
    return count


@allocation_free
def draw_covers(space: Space, stream: Stream, phrases: Ints, ends: Ints) -> None:
    """Cover every sentence, from its base slot in `phrases` to its slot in `ends`."""
    for sentence in range(len(ends)):
        base = space.bases[sentence]
        length = space.bases[sentence + 1] - 1 - base
        ends[sentence] = cover(space, stream, base, 0, length, phrases, base)


@inlined
def _junction_score(space: Space, previous: int, option: int, longest_jump: int) -> float:
    """Distortion and reordering, as Moses defines them."""
    previous_end = 0 if previous == NO_OPTION else space.options[previous]["end"]
    jump = abs(space.options[option]["start"] - previous_end)
    if jump > longest_jump:
        return -np.inf
    score = -space.distortion_weight * jump
    if len(space.reordering):
        orientation = _MONOTONE if jump == 0 else _DISCONTINUOUS
        if previous != NO_OPTION:
            if space.options[option]["end"] == space.options[previous]["start"]:
                orientation = _SWAP
            score += space.reordering[previous, _TOWARDS_NEXT + orientation]
        score += space.reordering[option, orientation]
    return score


@inlined
def run_score(
    space: Space, phrases: Ints, first: int, last: int, before: int, after: int, longest_jump: int
) -> float:
    """The score of `phrases[first:last]` between two neighbours, which may be NO_OPTION."""
    score = 0.0
    for slot in range(first, last):
        option = phrases[slot]
        score += space.options[option]["score"]
        score += _junction_score(space, before, option, longest_jump)
        before = option
    if after != NO_OPTION:
        score += _junction_score(space, before, after, longest_jump)
    return score
