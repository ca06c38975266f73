"""Interpolated modified Kneser-Ney and Witten-Bell estimates (Chen and Goodman, 1998).

Both give p(w | h) = (count(hw) - discount) / total(h) + backoff(h) * p(w | h'), where h' is h
without its first word and backoff(h) is whatever the first term leaves over, pruned n-grams' shares
included. So every context sums to one, however much is pruned. Below unigrams lies the uniform
distribution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import UsageError
from docdecoder.training.corpus.text import Corpus
from docdecoder.training.lm.ngrams import Ngrams, iter_ngrams

MAX_ORDER = 9

_MARKERS = ["<unk>", "<s>", "</s>"]
_UNKNOWN, _BEGIN, _END = range(3)
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # KenLM's


class Smoothing(StrEnum):
    KNESER_NEY = "kneser-ney"
    WITTEN_BELL = "witten-bell"


@dataclass(frozen=True)
class Estimates:
    """The n-grams of one order that a model keeps. Probabilities are not logs."""

    positions: NDArray[np.int32]  # where each occurs in the model's text
    probabilities: NDArray[np.floating]
    backoffs: NDArray[np.floating]


@dataclass(frozen=True)
class EstimatedModel:
    text: Corpus  # with sentence markers
    orders: list[Estimates]  # from unigrams up


def estimate(text: Corpus, order: int, smoothing: Smoothing, max_ngrams: int) -> EstimatedModel:
    """Estimate from escaped words. Rare n-grams go until `max_ngrams`, or only words, remain."""
    marked = _with_markers(text)
    levels = [ngrams for ngrams, _ in iter_ngrams(marked, order) if len(ngrams)]
    cutoffs = choose_cutoffs([ngrams.counts for ngrams in levels], max_ngrams)
    kept = [ngrams.counts >= cutoff for ngrams, cutoff in zip(levels, cutoffs, strict=True)]

    lower: NDArray[np.floating] = np.array(
        [1 / (len(marked.vocabulary) - 1)]
    )  # <s> is never predicted
    probabilities: list[NDArray[np.floating]] = []
    backoffs: list[NDArray[np.floating]] = []
    for index, ngrams in enumerate(levels):
        counts = ngrams.counts.copy()
        if smoothing is Smoothing.KNESER_NEY and index + 1 < len(levels):
            counts = _continuation_counts(ngrams, levels[index + 1], kept[index + 1])
        if index == 0:
            counts[[_UNKNOWN, _BEGIN]] = 0

        totals = np.bincount(ngrams.prefixes, counts, len(lower))
        survivors = np.flatnonzero(kept[index])
        mass = counts[survivors].astype(np.float64)
        if smoothing is Smoothing.KNESER_NEY:
            mass -= kneser_ney_discounts(counts)[np.minimum(counts[survivors], 3)]
        else:
            totals += np.bincount(ngrams.prefixes[counts > 0], minlength=len(lower))

        contexts = ngrams.prefixes[survivors]
        own = mass / totals[contexts]
        left_over = 1.0 - np.bincount(contexts, own, len(lower))
        interpolated = own + left_over[contexts] * lower[ngrams.suffixes[survivors]]
        probabilities.append(interpolated)
        if index > 0:
            backoffs.append(left_over[kept[index - 1]])
        lower = np.zeros(len(ngrams))
        lower[survivors] = interpolated

    probabilities[0][_BEGIN] = 0
    backoffs.append(np.ones(len(probabilities[-1])))
    positions = [ngrams.positions[keep] for ngrams, keep in zip(levels, kept, strict=True)]
    orders = list(map(Estimates, positions, probabilities, backoffs))
    used = sum(len(places) > 0 for places in positions)
    return EstimatedModel(marked, orders[: max(used, 2)])  # KenLM insists on a bigram section


def kneser_ney_discounts(counts: NDArray[np.int32]) -> NDArray[np.float64]:
    """What to take from a count of 0, 1, 2, and 3 or more."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]  # how many were seen 1 to 4 times
    if seen[:3].all():
        times = np.arange(1, 4)
        discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        if (discounts > 0).all():
            return np.array([0, *discounts])
    return np.array([0, *_FALLBACK_DISCOUNTS])  # too little text for the formula


def choose_cutoffs(counts: Sequence[NDArray[np.int32]], max_ngrams: int) -> list[int]:
    """The least count to keep at each order: raised by one at a time, highest order first.

    Cutoffs never fall with the order, so a kept n-gram's prefix and suffix are kept too.
    """
    # reaching[order][c]: how many of its n-grams have a count of c or more
    reaching = [np.append(np.bincount(level)[::-1].cumsum()[::-1], 0) for level in counts]
    cutoffs = [1] * len(counts)
    sizes = [len(level) for level in counts]
    while any(sizes[1:]):
        for index in range(len(counts) - 1, 0, -1):
            if sum(sizes) <= max_ngrams:
                return cutoffs
            cutoffs[index] += 1
            sizes[index] = int(reaching[index].take(cutoffs[index], mode="clip"))
    return cutoffs


def _continuation_counts(
    ngrams: Ngrams, longer: Ngrams, longer_kept: NDArray[np.bool_]
) -> NDArray[np.int32]:
    """How many distinct words precede each n-gram.

    A pruned extension hands down its whole count, since its occurrences now have to be predicted
    here (Siivola et al., 2007). Nothing precedes a sentence's start, which keeps its plain count.
    """
    weights = np.where(longer_kept, 1, longer.counts)
    counts = np.bincount(longer.suffixes, weights, len(ngrams)).astype(np.int32)
    return np.where(counts > 0, counts, ngrams.counts)


def _with_markers(text: Corpus) -> Corpus:
    """Put each non-empty sentence between <s> and </s>, and <unk> on a line of its own."""
    starts = np.unique(text.starts)
    sentences = len(starts) - 1
    if sentences == 0:
        raise UsageError("the text holds no words")
    tokens = np.insert(
        text.tokens + len(_MARKERS),
        np.repeat(starts, 2)[1:],
        [_BEGIN, _END] * sentences + [_UNKNOWN],
    )
    starts = np.append(starts + 2 * np.arange(sentences + 1), len(tokens))
    return Corpus(_MARKERS + text.vocabulary, tokens, starts)
