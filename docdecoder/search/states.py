"""The current state, the best one, and the proposal that is being drafted.

All three keep a sentence's options in target order from its base slot on. A proposal holds one
edit for each sentence it touches: `proposed[first:proposed_last]` replaces `current[first:last]`.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from docdecoder.core.jit import inlined
from docdecoder.search.problem import Ints, State
from docdecoder.search.rng import Stream
from docdecoder.search.space import NO_LIMIT, NO_OPTION, Records, Space, cover, run_score

# All but the flags are slots.
_SENTENCE = np.dtype(
    [
        (name, np.int32)
        for name in (
            "base",
            "end",
            "best_end",
            "first",
            "last",
            "proposed_last",
            "is_edited",
            "is_dirty",
        )
    ]
)
_COUNTS = np.dtype([("edited", np.int64), ("dirty", np.int64)])


class States(NamedTuple):
    sentences: Records
    current: Ints  # [slots]
    best: Ints  # [slots]
    proposed: Ints  # [slots]
    scratch: Ints  # [slots]
    edited: Ints  # [sentences] those in the proposal
    dirty: Ints  # [sentences] those that may differ from the best state
    counts: Records  # [1] of these two lists


def build_states(space: Space, start: State) -> States:
    """An empty current state, with `start` as the best."""
    sizes = np.fromiter(map(len, start), np.int32, len(start))
    sentences = np.zeros(len(start), _SENTENCE)
    sentences["base"] = sentences["end"] = bases = space.bases[:-1]
    sentences["best_end"] = bases + sizes
    current, best, proposed, scratch = np.zeros((4, space.bases[-1]), np.int32)
    slots = np.repeat(bases - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    best[slots] = np.fromiter(chain.from_iterable(start), np.int32)
    edited, dirty = np.zeros((2, len(start)), np.int32)
    return States(sentences, current, best, proposed, scratch, edited, dirty, np.zeros(1, _COUNTS))


def best_state(states: States) -> State:
    best = states.best.tolist()
    bases, ends = states.sentences["base"].tolist(), states.sentences["best_end"].tolist()
    return [best[base:end] for base, end in zip(bases, ends, strict=True)]


@inlined
def copy(source: Ints, first: int, last: int, target: Ints, to: int) -> int:
    """Copy `source[first:last]` to `target[to:]`. Returns where the copy ends."""
    while first < last:
        target[np.uint64(to)] = source[np.uint64(first)]
        first += 1
        to += 1
    return to


@inlined
def set_edit(states: States, index: int, first: int, last: int, proposed_last: int) -> None:
    sentence = states.sentences[index]
    sentence["first"], sentence["last"], sentence["proposed_last"] = first, last, proposed_last
    if not sentence["is_edited"]:
        sentence["is_edited"] = True
        states.edited[states.counts[0]["edited"]] = index
        states.counts[0]["edited"] += 1


@inlined
def propose_best(states: States, index: int) -> None:
    sentence = states.sentences[index]
    base = sentence["base"]
    end = copy(states.best, base, sentence["best_end"], states.proposed, base)
    set_edit(states, index, base, sentence["end"], end)


@inlined
def propose_current(states: States, index: int) -> None:
    sentence = states.sentences[index]
    base = sentence["base"]
    end = copy(states.current, base, sentence["end"], states.proposed, base)
    set_edit(states, index, base, end, end)


@inlined
def overlapped(space: Space, states: States, index: int, option: int) -> tuple[int, int]:
    """The shortest range of slots that holds all current phrases which an option overlaps."""
    sentence = states.sentences[index]
    start, end = space.options[option]["start"], space.options[option]["end"]
    first, last = sentence["end"], 0
    for slot in range(sentence["base"], sentence["end"]):
        old = space.options[np.uint64(states.current[np.uint64(slot)])]
        overlaps = (old["end"] > start) & (old["start"] < end)
        first = min(first, slot if overlaps else first)
        last = slot + 1 if overlaps else last
    return first, last


@inlined
def place(
    space: Space,
    stream: Stream,
    base: int,
    option: int,
    source: Ints,
    first: int,
    last: int,
    target: Ints,
) -> int:
    """Copy `source[first:last]` to `target[first:]` with an option for the phrases it overlaps.

    What they leave open gets random options. Returns where the copy ends, or -1 at a dead end.
    """
    start, end = space.options[option]["start"], space.options[option]["end"]
    filled = first
    for slot in range(first, last):
        old = space.options[source[slot]]
        if old["end"] <= start or old["start"] >= end:
            target[filled] = source[slot]
            filled += 1
            continue
        if old["start"] <= start:
            filled = cover(space, stream, base, old["start"], start, target, filled)
            if filled < 0:
                break
            target[filled] = option
            filled += 1
        filled = cover(space, stream, base, end, old["end"], target, filled)
        if filled < 0:
            break
    return filled


@inlined
def trim_edits(states: States) -> bool:
    """Narrow each edit to what it changes and drop the empty ones. Is any left?"""
    current, proposed = states.current, states.proposed
    kept = 0
    for position in range(states.counts[0]["edited"]):
        sentence = states.sentences[states.edited[position]]
        first, last, proposed_last = sentence["first"], sentence["last"], sentence["proposed_last"]
        while first < min(last, proposed_last) and current[first] == proposed[first]:
            first += 1
        while first < min(last, proposed_last) and current[last - 1] == proposed[proposed_last - 1]:
            last -= 1
            proposed_last -= 1
        sentence["first"], sentence["last"], sentence["proposed_last"] = first, last, proposed_last
        sentence["is_edited"] = first < proposed_last
        states.edited[kept] = states.edited[position]
        kept += first < proposed_last
    states.counts[0]["edited"] = kept
    return kept > 0


@inlined
def phrase_gain(space: Space, states: States, index: int, longest_jump: int) -> float:
    """What an edit gains in option scores, distortion and reordering; -inf if it jumps too far."""
    sentence, current = states.sentences[index], states.current
    first, last = sentence["first"], sentence["last"]
    before = current[first - 1] if first > sentence["base"] else NO_OPTION
    after = current[last] if last < sentence["end"] else NO_OPTION
    new = run_score(
        space, states.proposed, first, sentence["proposed_last"], before, after, longest_jump
    )
    return new - run_score(space, current, first, last, before, after, NO_LIMIT)


@inlined
def apply_edit(states: States, index: int) -> None:
    sentence = states.sentences[index]
    first, last, end = sentence["first"], sentence["last"], sentence["proposed_last"]
    if end != last:
        sentence["end"] = end = copy(states.current, last, sentence["end"], states.proposed, end)
    copy(states.proposed, first, end, states.current, first)
    if not sentence["is_dirty"]:
        sentence["is_dirty"] = True
        states.dirty[states.counts[0]["dirty"]] = index
        states.counts[0]["dirty"] += 1


@inlined
def clear_edits(states: States) -> None:
    for position in range(states.counts[0]["edited"]):
        states.sentences[states.edited[position]]["is_edited"] = False
    states.counts[0]["edited"] = 0


@inlined
def keep_as_best(states: States) -> None:
    """Each sentence copied here was paid for by an accepted edit, so steps cost the same."""
    for position in range(states.counts[0]["dirty"]):
        sentence = states.sentences[states.dirty[position]]
        base = sentence["base"]
        sentence["best_end"] = copy(states.current, base, sentence["end"], states.best, base)
        sentence["is_dirty"] = False
    states.counts[0]["dirty"] = 0
