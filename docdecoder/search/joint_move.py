"""change-group: change one site, and let the sites that are linked to it follow.

A noun cannot change its gender before its pronoun does, nor one occurrence of a term before the
others: each change alone loses several nats. This operation crosses such valleys in one step.
"""

import numpy as np

from docdecoder.jit import inlined, subroutine
from docdecoder.search.chance import Stream, below, uniform
from docdecoder.search.drafts import Drafts, place
from docdecoder.search.factor_arrays import GROUP, PAIR, Factors
from docdecoder.search.factors import adopt, pair_score, set_mark
from docdecoder.search.space import Space

_MOST_CANDIDATES = 6  # options that a follower weighs
_FOLLOWERS = 16  # sites that may be asked to follow, and
_FOLLOWERS_PER_MEMBER = 4  # more for each member of a group that changes together
# A larger group changes as a whole less often, so that the mean cost of a step has a bound.
_GROUP_SIZE_AT_FULL_RATE = 8
# Half of the proposals weigh the link to the leader this much more, so that a follower moves even
# though its own followers have yet to.
_STRONG_PULL = 8.0
_ANY_LABEL = -1


@inlined
def _trial_gain(factors: Factors, option: int) -> float:
    """What the factors would gain by an option's values. Leaves them as they were."""
    first, last = factors.first_mark[option], factors.first_mark[option + 1]
    gain = 0.0
    for mark in range(first, last):
        factors.marks[mark]["displaced"] = factors.sites[factors.marks[mark]["site"]]["mark"]
        gain += set_mark(factors, np.int64(mark))
    for mark in range(last - 1, first - 1, -1):
        set_mark(factors, np.int64(factors.marks[mark]["displaced"]))
    return gain


@subroutine
def _draft_mark(space: Space, drafts: Drafts, factors: Factors, stream: Stream, mark: int) -> float:
    """Bring a mark's option into the proposal. Returns the factors' gain."""
    index = factors.sites[factors.marks[mark]["site"]]["sentence"]
    gain = 0.0
    if place(space, drafts, stream, index, factors.marks[mark]["option"]):
        sentence = drafts.sentences[index]
        for slot in range(sentence["first"], sentence["draft_last"]):
            gain += adopt(factors, drafts.draft[slot])
    return gain


@inlined
def _best_response(
    space: Space,
    factors: Factors,
    follower: int,
    link: np.void,
    offset: int,
    leading_value: int,
    pull: float,
) -> int:
    """The mark that a follower should take instead of its own, or -1.

    Along a group's link it must take the leader's label; `offset` is that of its own labels.
    """
    site = factors.sites[follower]
    value = site["value"]
    if site["is_touched"] and value != factors.marks[site["old_mark"]]["value"]:
        return -1
    best_mark, best_gain = -1, -space.regrets[factors.marks[site["mark"]]["option"]]
    label = _ANY_LABEL
    if link["kind"] == GROUP:
        label = factors.labels[link["offset"] + leading_value]
        if factors.labels[offset + value] == label:
            return -1
        best_gain = -np.inf
    elif link["kind"] == PAIR:
        best_gain += pull * pair_score(factors, link, leading_value, value)
    weighed = 0
    for position in range(site["first_choice"], site["last_choice"]):
        mark = factors.marks[factors.choices[position]]
        if mark["value"] == value:
            continue
        if label != _ANY_LABEL and factors.labels[offset + mark["value"]] != label:
            continue
        gain = _trial_gain(factors, mark["option"]) - space.regrets[mark["option"]]
        if link["kind"] == PAIR:
            gain += pull * pair_score(factors, link, leading_value, mark["value"])
        if gain > best_gain:
            best_mark, best_gain = factors.choices[position], gain
        weighed += 1
        if weighed == _MOST_CANDIDATES:
            break
    return best_mark


@inlined
def _draw_leader(space: Space, factors: Factors, stream: Stream, index: int) -> int:
    """A mark that would change the value of one of the sentence's sites, or -1."""
    first = factors.first_mark[space.first_option[space.bases[index]]]
    last = factors.first_mark[space.first_option[space.bases[index + 1] - 1]]
    if first == last:
        return -1
    site = factors.sites[factors.marks[first + below(stream, last - first)]["site"]]
    rank = int(uniform(stream) * uniform(stream) * (site["last_choice"] - site["first_choice"]))
    for position in range(site["first_choice"] + rank, site["last_choice"]):
        if factors.marks[factors.choices[position]]["value"] != site["value"]:
            return factors.choices[position]
    return -1


@inlined
def _followers(factors: Factors, stream: Stream, link: np.void, value: int) -> tuple[int, int]:
    """The range of members that a change passes to along a link. A pair has one follower."""
    if link["kind"] == PAIR:
        return 0, 1
    if link["kind"] == GROUP:
        group = factors.groups[link["other"]]
        first, last = group["first_member"], group["last_member"]
        rate = min(0.5, _GROUP_SIZE_AT_FULL_RATE / (last - first))
        if factors.labels[link["offset"] + value] < 0 or uniform(stream) >= rate:
            return 0, 0
        return first, last
    factor = factors.sums[link["other"]]
    return factor["first_member"], factor["first_member"] + 1


@subroutine
def change_group(
    space: Space, drafts: Drafts, factors: Factors, stream: Stream, index: int
) -> float:
    """Draft the change and set its sites. Returns the factors' gain."""
    mark = _draw_leader(space, factors, stream, index)
    if mark < 0:
        return 0.0
    gain = _draft_mark(space, drafts, factors, stream, np.int64(mark))
    pull = _STRONG_PULL * below(stream, 2)
    allowance = _FOLLOWERS
    first_leaders = factors.touched[0]
    # The touched sites are a queue: followers join it and lead in their turn.
    turn = 0
    while turn < factors.touched[0] and allowance > 0:
        turn += 1
        leader = factors.sites[factors.touched[turn]]
        if leader["value"] == factors.marks[leader["old_mark"]]["value"]:
            continue
        for position in range(leader["first_link"], leader["last_link"]):
            link = factors.links[position]
            if link["kind"] == GROUP and turn > first_leaders:
                continue
            first, last = _followers(factors, stream, link, leader["value"])
            if link["kind"] == GROUP:
                allowance += (last - first) * _FOLLOWERS_PER_MEMBER
            for member in range(first, last):
                follower, offset = link["other"], 0
                if link["kind"] != PAIR:
                    follower = factors.members[member]["site"]
                    offset = factors.members[member]["offset"]
                mark = _best_response(space, factors, follower, link, offset, leader["value"], pull)
                if mark >= 0:
                    gain += _draft_mark(space, drafts, factors, stream, np.int64(mark))
                allowance -= 1
    return gain
