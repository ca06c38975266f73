"""change-group: change one site, and let the sites that are linked to it follow.

A noun cannot change its gender before its pronoun does, nor one occurrence of a term before the
others: each change alone loses several nats. This operation crosses such valleys in one step.
"""

import numpy as np

from docdecoder.core.jit import inlined, subroutine
from docdecoder.search.factor_arrays import GROUP, PAIR, Factors
from docdecoder.search.factors import adopt, pair_score, set_mark
from docdecoder.search.rng import Stream, below, uniform
from docdecoder.search.space import Space, widen
from docdecoder.search.states import States, copy, place, propose_current

_MOST_CANDIDATES = 6  # options that a follower weighs
_FOLLOWERS = 16  # sites that may be asked to follow, and
_FOLLOWERS_PER_MEMBER = 3  # more for each member of a group that changes together
_GROUP_RATE = 0.75  # of changes to a member are passed on to its group
# A larger group changes as a whole less often, so that the mean cost of a step has a bound.
_GROUP_SIZE_AT_FULL_RATE = 8
# In half of the proposals a site follows only if that pays at once. In the others a group's members
# must, and a pair's link weighs this much more, so a site moves before its own followers have.
_STRONG_PULL = 8.0
_RELABELLING_SHARE = 0.4  # of group changes move only the members that had the leader's label
_NO_LABEL = -1


@inlined
def _trial_gain(factors: Factors, option: int) -> float:
    """What the factors would gain by an option's values. Leaves them as they were."""
    first, last = factors.first_mark[option], factors.first_mark[option + 1]
    gain = 0.0
    for mark in range(first, last):
        factors.marks[mark]["displaced"] = factors.sites[factors.marks[mark]["site"]]["mark"]
        gain += set_mark(factors, widen(mark))
    for mark in range(last - 1, first - 1, -1):
        set_mark(factors, widen(factors.marks[mark]["displaced"]))
    return gain


@subroutine
def _propose_mark(
    space: Space, states: States, factors: Factors, stream: Stream, mark: int
) -> float:
    """Bring a mark's option into the proposal. Returns the factors' gain."""
    index = factors.sites[factors.marks[mark]["site"]]["sentence"]
    sentence, option = states.sentences[index], factors.marks[mark]["option"]
    if not sentence["is_edited"]:
        propose_current(states, index)
    base, last = sentence["base"], sentence["proposed_last"]
    end = place(space, stream, base, option, states.proposed, base, last, states.scratch)
    gain = 0.0
    if end >= 0:
        sentence["proposed_last"] = copy(states.scratch, base, end, states.proposed, base)
        for slot in range(base, end):
            gain += adopt(factors, states.proposed[slot])
    return gain


@inlined
def _label_of(factors: Factors, member: np.void, value: int) -> int:
    return factors.labels[member["offset"] + value]


@inlined
def _best_response(
    space: Space, factors: Factors, link: np.void, member: int, leading_value: int, pull: float
) -> int:
    """The mark that the site at the far end of a link should take instead of its own, or -1."""
    is_pair, is_group = link["kind"] == PAIR, link["kind"] == GROUP
    site = factors.sites[link["other"] if is_pair else factors.members[member]["site"]]
    value = site["value"]
    if site["is_touched"] and value != factors.marks[site["old_mark"]]["value"]:
        return -1
    label = factors.labels[link["offset"] + leading_value] if is_group else _NO_LABEL
    if is_group and _label_of(factors, factors.members[member], value) == label:
        return -1
    best_mark, best_gain = -1, -space.regrets[factors.marks[site["mark"]]["option"]]
    if is_pair:
        best_gain += pull * pair_score(factors, link, leading_value, value)
    elif is_group and pull > 0:
        best_gain = -np.inf
    weighed = 0
    for position in range(site["first_choice"], site["last_choice"]):
        mark = factors.marks[factors.choices[position]]
        if mark["value"] == value:
            continue
        if is_group and _label_of(factors, factors.members[member], mark["value"]) != label:
            continue
        gain = _trial_gain(factors, mark["option"]) - space.regrets[mark["option"]]
        if is_pair:
            gain += pull * pair_score(factors, link, leading_value, mark["value"])
        if gain > best_gain:
            best_mark, best_gain = factors.choices[position], gain
        weighed += 1
        if weighed == _MOST_CANDIDATES:
            break
    return best_mark


@inlined
def _followers(factors: Factors, stream: Stream, link: np.void, value: int) -> tuple[int, int]:
    """The range of members that a change passes to. A pair's one follower is no member."""
    if link["kind"] == PAIR:
        return -1, 0
    if link["kind"] == GROUP:
        group = factors.groups[link["other"]]
        first, last = group["first_member"], group["last_member"]
        rate = min(_GROUP_RATE, _GROUP_SIZE_AT_FULL_RATE / (last - first))
        if factors.labels[link["offset"] + value] == _NO_LABEL or uniform(stream) >= rate:
            return 0, 0
        return first, last
    pronoun = factors.sums[link["other"]]["first_member"]
    return pronoun, pronoun + 1


@inlined
def _pass_on(
    space: Space,
    states: States,
    factors: Factors,
    stream: Stream,
    leader: np.void,
    link: np.void,
    pull: float,
) -> tuple[float, int]:
    """Let the sites along a link respond. Returns the factors' gain and how many were asked."""
    first, last = _followers(factors, stream, link, leader["value"])
    old_label = _NO_LABEL
    if link["kind"] == GROUP and uniform(stream) < _RELABELLING_SHARE:
        old_label = factors.labels[link["offset"] + factors.marks[leader["old_mark"]]["value"]]
    gain = 0.0
    for position in range(first, last):
        if old_label != _NO_LABEL:
            member = factors.members[position]
            if _label_of(factors, member, factors.sites[member["site"]]["value"]) != old_label:
                continue
        mark = _best_response(space, factors, link, position, leader["value"], pull)
        if mark >= 0:
            gain += _propose_mark(space, states, factors, stream, widen(mark))
    return gain, last - first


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


@subroutine
def change_group(
    space: Space, states: States, factors: Factors, stream: Stream, index: int
) -> float:
    """Draft the change and set its sites. Returns the factors' gain."""
    mark = _draw_leader(space, factors, stream, index)
    if mark < 0:
        return 0.0
    gain = _propose_mark(space, states, factors, stream, widen(mark))
    pull = _STRONG_PULL * below(stream, 2)
    allowance = _FOLLOWERS
    first_leaders = factors.touched[0]  # only they move groups, or one would set off the next
    # The touched sites are a queue: followers join it and lead in their turn.
    turn = 0
    while turn < factors.touched[0] and allowance > 0:
        turn += 1
        leader = factors.sites[factors.touched[turn]]
        if leader["value"] == factors.marks[leader["old_mark"]]["value"]:
            continue
        for position in range(leader["first_link"], leader["last_link"]):
            link = factors.links[position]
            if link["kind"] != GROUP or turn <= first_leaders:
                link_gain, asked = _pass_on(space, states, factors, stream, leader, link, pull)
                gain += link_gain
                allowance += asked * _FOLLOWERS_PER_MEMBER if link["kind"] == GROUP else -asked
    return gain
