"""A document's search problem, as arrays.

Every score is a weighted natural log; higher is better.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docdecoder.search.ngram.model import NgramModel

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]

# For each sentence, options in target order that cover each of its positions once.
State = list[list[int]]


@dataclass(frozen=True)
class Options:
    """The phrase options, sorted by sentence, then start, then end."""

    sentence: Ints  # [options]
    start: Ints  # [options] first position covered
    end: Ints  # [options] exclusive
    score: Floats  # [options]


@dataclass(frozen=True)
class NgramStream:
    """An n-gram model over the tokens that the options emit, sentence by sentence."""

    model: NgramModel
    weight: float
    offsets: Ints  # [options + 1] into `tokens`
    tokens: Ints  # the model's word numbers


@dataclass(frozen=True)
class Site:
    """A source word that factors look at. Every state holds exactly one of its options."""

    options: Ints  # [n]
    values: Ints  # [n] what each option makes of the word, numbered from 0


@dataclass(frozen=True)
class PairTable:
    """A score for each way of translating two linked sites."""

    first: int
    second: int
    scores: Floats  # [values of first, values of second]


@dataclass(frozen=True)
class Group:
    """Counts over sites: each label adds `scores[number of sites that have it]`."""

    sites: tuple[int, ...]
    labels: tuple[Ints, ...]  # for each site, [values] the label from 0, or -1 for none
    scores: Floats  # [len(sites) + 1], starting with 0


@dataclass(frozen=True)
class AntecedentSum:
    """The part of the pronoun network that depends on the search's choices.

    hidden = sigmoid(bias + the sum over candidates of vectors[candidate][its value])
    score = weight * log_softmax(output_weights @ hidden + output_bias)[classes[pronoun's value]]
    """

    pronoun: int
    classes: Ints  # [values of the pronoun]; -1 scores `weight * other_score`
    other_score: float
    candidates: tuple[int, ...]
    vectors: tuple[Floats, ...]  # for each candidate, [values, hidden], times its link's weight
    bias: Floats  # [hidden]
    output_weights: Floats  # [classes, hidden]
    output_bias: Floats  # [classes]
    weight: float


@dataclass(frozen=True)
class Problem:
    lengths: Ints  # [sentences] positions to cover, at least 1
    options: Options
    streams: tuple[NgramStream, ...] = ()
    distortion_weight: float = 0.0  # times minus the jumps, the one to the first phrase included
    distortion_limit: int = 0  # the longest jump; 0 keeps the order, -1 allows any
    # [options, 6] Moses's msd-bidirectional-fe: monotone, swap and discontinuous towards the
    # previous phrase, then towards the next.
    reordering: Floats | None = None
    sites: tuple[Site, ...] = ()
    pairs: tuple[PairTable, ...] = ()
    groups: tuple[Group, ...] = ()
    antecedent_sums: tuple[AntecedentSum, ...] = ()


def one_of_each(scores: Sequence[Sequence[float]]) -> Problem:
    """A problem in which each sentence takes one of some options with these scores."""
    sentence = np.repeat(np.arange(len(scores), dtype=np.int32), list(map(len, scores)))
    start, end = np.zeros_like(sentence), np.ones_like(sentence)
    flat = np.array([score for own in scores for score in own], float)
    return Problem(np.ones(len(scores), np.int32), Options(sentence, start, end, flat))
