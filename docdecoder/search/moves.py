"""The operations of Hardmeier et al. (2012) and Hardmeier (2015).

Each drafts a proposal, or declines by drafting nothing new.
"""

from docdecoder.core.jit import inlined
from docdecoder.search.rng import Stream, below, geometric, uniform
from docdecoder.search.space import NO_OPTION, Space, cover, draw_alternative, draw_option
from docdecoder.search.states import Drafts, copy, draft_best, overlapped, place, set_edit

_LONGER_BLOCK = 0.3  # the chance of one more phrase in a swapped block, or between the two
_UNINFORMED_SHARE = 0.1  # of resegmentations, so that no option is out of reach
_MOST_CROSSED = 8  # sentences in one crossover, which bounds its cost


@inlined
def change_translation(space: Space, drafts: Drafts, stream: Stream, index: int) -> None:
    sentence = drafts.sentences[index]
    slot = sentence["base"] + below(stream, sentence["end"] - sentence["base"])
    option = draw_alternative(space, stream, drafts.current[slot])
    if option != NO_OPTION:
        drafts.draft[slot] = option
        set_edit(drafts, index, slot, slot + 1, slot + 1)


@inlined
def swap_phrases(drafts: Drafts, stream: Stream, index: int) -> None:
    """Exchange two blocks of phrases, most often two neighbouring single ones."""
    sentence, current, draft = drafts.sentences[index], drafts.current, drafts.draft
    base, end = sentence["base"], sentence["end"]
    if end - base < 2:
        return
    first = base + below(stream, end - base - 1)
    gap = first + 1 + geometric(stream, _LONGER_BLOCK, end - first - 2)
    second = gap + geometric(stream, _LONGER_BLOCK, end - gap - 1)
    last = second + 1 + geometric(stream, _LONGER_BLOCK, end - second - 1)
    filled = copy(current, second, last, draft, first)
    filled = copy(current, gap, second, draft, filled)
    copy(current, first, gap, draft, filled)
    set_edit(drafts, index, first, last, last)


@inlined
def resegment(space: Space, drafts: Drafts, stream: Stream, index: int) -> None:
    """Bring in any of the sentence's options, and cover afresh what that leaves open."""
    base, end_slot = space.bases[index], space.bases[index + 1] - 1
    first, last = space.first_option[base], space.first_option[end_slot]
    if uniform(stream) < _UNINFORMED_SHARE:
        option = first + below(stream, last - first)
    else:
        option = draw_option(space, stream, first, last)
    first, last = overlapped(space, drafts, index, option)
    if drafts.current[first] == option:
        return
    end = place(space, stream, base, option, drafts.current, first, last, drafts.draft)
    if end >= 0:
        set_edit(drafts, index, first, last, end)
    elif uniform(stream) < _UNINFORMED_SHARE:
        # Some covers are joined by no local change, as ab|cd|ef and a|bc|de|f may be.
        end = cover(space, stream, base, 0, end_slot - base, drafts.draft, base)
        set_edit(drafts, index, base, drafts.sentences[index]["end"], end)


@inlined
def crossover(drafts: Drafts, stream: Stream) -> None:
    """Take a few whole sentences from the best state, among those that have left it."""
    dirty_count = drafts.counts[0]["dirty"]
    for _ in range(min(1 + below(stream, _MOST_CROSSED), (dirty_count + 1) // 2)):
        draft_best(drafts, drafts.dirty[below(stream, dirty_count)])


@inlined
def restore_best(drafts: Drafts) -> None:
    for position in range(drafts.counts[0]["dirty"]):
        draft_best(drafts, drafts.dirty[position])
