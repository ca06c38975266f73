"""The operations of Hardmeier et al. (2012) and Hardmeier (2015).

Each states a proposal, or declines by drafting nothing new.
"""

from docdecoder.core.jit import inlined
from docdecoder.search.rng import Stream, below, geometric, uniform
from docdecoder.search.space import NO_OPTION, Space, cover, draw_alternative, draw_option
from docdecoder.search.states import States, copy, overlapped, place, propose_best, set_edit

_LONGER_BLOCK = 0.3  # the chance of one more phrase in a swapped block, or between the two
_UNINFORMED_SHARE = 0.1  # of resegmentations, so that no option is out of reach
_MOST_CROSSED = 8  # sentences in one crossover, which bounds its cost


@inlined
def change_translation(space: Space, states: States, stream: Stream, index: int) -> None:
    sentence = states.sentences[index]
    slot = sentence["base"] + below(stream, sentence["end"] - sentence["base"])
    option = draw_alternative(space, stream, states.current[slot])
    if option != NO_OPTION:
        states.proposed[slot] = option
        set_edit(states, index, slot, slot + 1, slot + 1)


@inlined
def swap_phrases(states: States, stream: Stream, index: int) -> None:
    """Exchange two blocks of phrases, most often two neighbouring single ones."""
    sentence, current, proposed = states.sentences[index], states.current, states.proposed
    base, end = sentence["base"], sentence["end"]
    if end - base < 2:
        return
    first = base + below(stream, end - base - 1)
    gap = first + 1 + geometric(stream, _LONGER_BLOCK, end - first - 2)
    second = gap + geometric(stream, _LONGER_BLOCK, end - gap - 1)
    last = second + 1 + geometric(stream, _LONGER_BLOCK, end - second - 1)
    filled = copy(current, second, last, proposed, first)
    filled = copy(current, gap, second, proposed, filled)
    copy(current, first, gap, proposed, filled)
    set_edit(states, index, first, last, last)


@inlined
def resegment(space: Space, states: States, stream: Stream, index: int) -> None:
    """Bring in any of the sentence's options, and cover afresh what that leaves open."""
    base, end_slot = space.bases[index], space.bases[index + 1] - 1
    first, last = space.first_option[base], space.first_option[end_slot]
    if uniform(stream) < _UNINFORMED_SHARE:
        option = first + below(stream, last - first)
    else:
        option = draw_option(space, stream, first, last)
    first, last = overlapped(space, states, index, option)
    if states.current[first] == option:
        return
    end = place(space, stream, base, option, states.current, first, last, states.proposed)
    if end >= 0:
        set_edit(states, index, first, last, end)
    elif uniform(stream) < _UNINFORMED_SHARE:
        # Some covers are joined by no local change, as ab|cd|ef and a|bc|de|f may be.
        end = cover(space, stream, base, 0, end_slot - base, states.proposed, base)
        set_edit(states, index, base, states.sentences[index]["end"], end)


@inlined
def crossover(states: States, stream: Stream) -> None:
    """Take a few whole sentences from the best state, among those that have left it."""
    dirty_count = states.counts[0]["dirty"]
    for _ in range(min(1 + below(stream, _MOST_CROSSED), (dirty_count + 1) // 2)):
        propose_best(states, states.dirty[below(stream, dirty_count)])


@inlined
def restore_best(states: States) -> None:
    for position in range(states.counts[0]["dirty"]):
        propose_best(states, states.dirty[position])
