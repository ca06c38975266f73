"""The factors' share of the score, kept up to date site by site.

A proposal sets its sites' values as it goes, and takes them back if it is rejected.
"""

import math

import numpy as np

from docdecoder.core.jit import inlined, subroutine
from docdecoder.search.factor_arrays import GROUP, PAIR, UNSET, Factors
from docdecoder.search.rng import scramble
from docdecoder.search.space import widen


@inlined
def pair_score(factors: Factors, link: np.void, value: int, other_value: int) -> float:
    if value == UNSET or (other_value == UNSET and link["other_stride"] != 0):
        return 0.0
    place = link["offset"] + value * link["stride"] + other_value * link["other_stride"]
    return factors.numbers[place]


@inlined
def _count_label(factors: Factors, link: np.void, value: int, change: int) -> float:
    if value == UNSET or factors.labels[link["offset"] + value] < 0:
        return 0.0
    label = factors.labels[link["offset"] + value]
    place = factors.groups[link["other"]]["scores"] + factors.label_counts[label]
    factors.label_counts[label] += change
    return factors.numbers[place + change] - factors.numbers[place]


@inlined
def _network_score(factors: Factors, factor: np.void) -> float:
    """An antecedent sum's unweighted score, from scratch; 0 until all its sites have values."""
    numbers, hidden, width = factors.numbers, factors.hidden, factor["width"]
    for position in range(factor["first_member"], factor["last_member"]):
        if factors.sites[factors.members[position]["site"]]["value"] == UNSET:
            return 0.0
    pronoun = factors.members[factor["first_member"]]
    chosen = factors.labels[pronoun["offset"] + factors.sites[pronoun["site"]]["value"]]
    if chosen < 0:
        return factor["other_score"]
    for unit in range(width):
        hidden[unit] = numbers[np.uint64(factor["bias"] + unit)]
    for position in range(factor["first_member"] + 1, factor["last_member"]):
        candidate = factors.members[position]
        vector = candidate["offset"] + factors.sites[candidate["site"]]["value"] * width
        for unit in range(width):
            hidden[unit] += numbers[np.uint64(vector + unit)]
    for unit in range(width):
        hidden[unit] = 1.0 / (1.0 + math.exp(-hidden[unit]))
    chosen_logit, log_total = 0.0, -math.inf
    for output in range(factor["class_count"]):
        logit = numbers[factor["output_bias"] + output]
        row = factor["output_weights"] + output * width
        for unit in range(width):
            logit += numbers[np.uint64(row + unit)] * hidden[unit]
        log_total = np.logaddexp(log_total, logit)
        if output == chosen:
            chosen_logit = logit
    return chosen_logit - log_total


@inlined
def _value_hash(number: int, site: int, value: int) -> np.uint64:
    return scramble(scramble(number + 1) + np.uint64((site << 32) + value + 1))


@inlined
def _update_sum(factors: Factors, number: int, site: int, old: int, new: int) -> float:
    """The network is run only for combinations of values that it has not seen lately."""
    factor = factors.sums[number]
    factor["signature"] ^= _value_hash(number, site, old) ^ _value_hash(number, site, new)
    memo = factors.sum_memo[factor["signature"] & np.uint64(len(factors.sum_memo) - 1)]
    if memo["signature"] != factor["signature"]:
        memo["signature"] = factor["signature"]
        memo["score"] = factor["weight"] * _network_score(factors, factor)
    gain = memo["score"] - factor["score"]
    factor["score"] = memo["score"]
    return gain


@subroutine
def set_mark(factors: Factors, mark: int) -> float:
    """Give a site the value of one of its marks. Returns the gain."""
    number, new = factors.marks[mark]["site"], factors.marks[mark]["value"]
    site = factors.sites[number]
    old = site["value"]
    site["mark"], site["value"] = mark, new
    gain = 0.0
    if old == new:
        return gain
    for position in range(site["first_link"], site["last_link"]):
        link = factors.links[position]
        if link["kind"] == PAIR:
            other = factors.sites[link["other"]]["value"]
            gain += pair_score(factors, link, new, other) - pair_score(factors, link, old, other)
        elif link["kind"] == GROUP:
            gain += _count_label(factors, link, old, -1)
            gain += _count_label(factors, link, new, 1)
        else:
            gain += _update_sum(factors, link["other"], number, old, new)
    return gain


@inlined
def adopt(factors: Factors, option: int) -> float:
    """Make an option's values part of the proposal. Returns the gain."""
    gain = 0.0
    for mark in range(factors.first_mark[option], factors.first_mark[option + 1]):
        number = factors.marks[mark]["site"]
        site = factors.sites[number]
        if site["mark"] == mark:
            continue
        if not site["is_touched"]:
            site["is_touched"], site["old_mark"] = True, site["mark"]
            factors.touched[0] += 1
            factors.touched[factors.touched[0]] = number
        gain += set_mark(factors, widen(mark))
    return gain


@inlined
def settle(factors: Factors, is_accepted: bool) -> None:
    """End a proposal."""
    for position in range(factors.touched[0], 0, -1):
        site = factors.sites[factors.touched[position]]
        site["is_touched"] = False
        if not is_accepted:
            set_mark(factors, widen(site["old_mark"]))
    factors.touched[0] = 0
