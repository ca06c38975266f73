"""Counting, pruning and scoring phrase pairs.

Pairs are handled one source length at a time, so only the pruned table is ever whole in memory.
Probabilities come from the counts before pruning.
"""

import logging
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import compiled
from docdecoder.training.corpus.links import AlignedCorpus
from docdecoder.training.corpus.text import Corpus
from docdecoder.training.lm.ngrams import iter_ngrams
from docdecoder.training.system.extraction import (
    MAX_SOURCE_WORDS,
    MAX_TARGET_WORDS,
    OCCURRENCE,
    extract_occurrences,
    index_links,
)
from docdecoder.training.system.lexical_weights import stretch_products, word_factors

TABLE_LIMIT = 30  # translations of a source phrase; the decoder picks its 20 among them by weight
WELL_ATTESTED = 10  # beside a translation seen this often, one seen once is taken for noise
MAX_SINGLETONS = 4_000_000  # pairs seen once; those of the shortest source phrases come first

_MAX_DISCOUNTED_COUNT = 9
_ORIENTATION_PRIOR = 0.5  # added to each count, as in Moses

_PAIR = np.dtype(
    [
        ("example", OCCURRENCE),  # one with the pair's commonest links
        ("source", np.int32),  # the phrases' numbers
        ("target", np.int32),
        ("count", np.int32),
        ("source_count", np.int32),
        ("orientations", np.int32, (2, 3)),  # [to previous | to next, orientation]
        ("lexical", np.float64, 2),  # lex(source | target), lex(target | source)
    ],
    align=True,
)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PhraseTable:
    examples: NDArray[np.void]  # an `OCCURRENCE` of each pair
    scores: NDArray[np.float64]  # [pairs, 4]: p(s | t), lex(s | t), p(t | s), lex(t | s)
    reordering: NDArray[np.float32]  # [pairs, 6]: three orientations to previous, three to next


def score_phrases(corpus: AlignedCorpus, max_singletons: int = MAX_SINGLETONS) -> PhraseTable:
    pairs, target_counts, counts_of_counts = _collect_pairs(corpus, max_singletons)
    discounts = good_turing_discounts(counts_of_counts)
    smoothed = pairs["count"] * discounts.take(pairs["count"], mode="clip")
    scores = [
        smoothed / target_counts[pairs["target"]],
        pairs["lexical"][:, 0],
        smoothed / pairs["source_count"],
        pairs["lexical"][:, 1],
    ]
    reordering = pairs["orientations"].astype(np.float32) + _ORIENTATION_PRIOR
    reordering /= reordering.sum(axis=2, keepdims=True)
    return PhraseTable(pairs["example"].copy(), np.stack(scores, axis=1), reordering.reshape(-1, 6))


def good_turing_discounts(counts_of_counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """The factor for each count (Foster et al., 2006); the last serves all higher counts.

    Like Moses, keep factors from passing 1 or falling as counts rise, which sparse counts would do.
    """
    seen = counts_of_counts[1 : _MAX_DISCOUNTED_COUNT + 2] + 0.1
    counts = np.arange(1, _MAX_DISCOUNTED_COUNT + 1)
    factors = (counts + 1) * seen[1:] / (counts * seen[:-1])
    return np.maximum.accumulate([0.01, *np.minimum(factors, 1), 1])


def _collect_pairs(
    corpus: AlignedCorpus, max_singletons: int
) -> tuple[NDArray[np.void], NDArray[np.int32], NDArray[np.int64]]:
    """The pairs to keep, each target phrase's count, and how many pairs have each low count."""
    sources, targets = corpus.links.T
    source_factors = word_factors(corpus.source, corpus.target, sources, targets)
    target_factors = word_factors(corpus.target, corpus.source, targets, sources)
    index = index_links(corpus)
    target_at, target_phrases = _number_phrases(corpus.target)

    target_counts = np.zeros(target_phrases, np.int32)
    counts_of_counts = np.zeros(_MAX_DISCOUNTED_COUNT + 3, np.int64)
    room = max_singletons
    kept = []
    for length, (_, source_at) in enumerate(iter_ngrams(corpus.source, MAX_SOURCE_WORDS), 1):
        found = extract_occurrences(index, length)
        found_targets = target_at[found["target_length"] - 1, found["target_start"]]
        np.add.at(target_counts, found_targets, np.int32(1))
        keys = source_at[found["source_start"]].astype(np.int64) << 32 | found_targets
        pairs, counts, singletons = _group(found, keys, room if length > 1 else len(found))
        room -= singletons
        np.add.at(counts_of_counts, np.minimum(counts, len(counts_of_counts) - 1), 1)

        for column, side, factors in ((0, "source", source_factors), (1, "target", target_factors)):
            starts, lengths = pairs["example"][f"{side}_start"], pairs["example"][f"{side}_length"]
            pairs["lexical"][:, column] = stretch_products(factors, starts, lengths)
        kept.append(_within_table_limit(pairs))
        _log.info(
            "%d-word phrases: kept %s of %s", length, f"{len(kept[-1]):,}", f"{len(counts):,}"
        )
    return np.concatenate(kept, dtype=_PAIR), target_counts, counts_of_counts


def _number_phrases(text: Corpus) -> tuple[NDArray[np.int32], int]:
    """The number of the phrase at [length - 1, position], and how many phrases there are."""
    phrase_at = np.empty((MAX_TARGET_WORDS, len(text.tokens)), np.int32)
    phrases = 0
    for row, (ngrams, number_at) in enumerate(iter_ngrams(text, MAX_TARGET_WORDS)):
        phrase_at[row] = number_at + phrases
        phrases += len(ngrams)
    return phrase_at, phrases


def _group(
    found: NDArray[np.void], keys: NDArray[np.int64], room: int
) -> tuple[NDArray[np.void], NDArray[np.int64], int]:
    """Turn occurrences into the pairs worth keeping, sorted by their key, source << 32 | target.

    Also returns all pairs' counts, and how many pairs seen once asked for `room`: all or none stay.
    """
    order = keys.argsort()
    keys = keys[order]
    starts, counts = _runs(keys)
    keys = keys[starts]
    source_starts, translations = _runs(keys >> 32)
    source_counts = np.repeat(np.add.reduceat(counts, source_starts), translations)
    highest = np.maximum.reduceat(counts, source_starts)

    wanted = (counts > 1) | np.repeat(highest < WELL_ATTESTED, translations)
    singletons = int(np.count_nonzero(counts[wanted] == 1))
    if singletons > room:
        wanted = counts > 1

    pairs = np.zeros(np.count_nonzero(wanted), _PAIR)
    pairs["source"], pairs["target"] = np.divmod(keys[wanted], 1 << 32)
    pairs["count"], pairs["source_count"] = counts[wanted], source_counts[wanted]
    examples, pairs["orientations"] = _summarize(found, order, starts[wanted], counts[wanted])
    pairs["example"] = found[examples]
    return pairs, counts, singletons


def _within_table_limit(pairs: NDArray[np.void]) -> NDArray[np.void]:
    """Each source phrase's commonest translations; lexical weights settle ties."""
    order = np.lexsort((-pairs["lexical"].prod(axis=1), -pairs["count"], pairs["source"]))
    starts, translations = _runs(pairs["source"])
    ranks = np.arange(len(pairs)) - np.repeat(starts, translations)
    return pairs[order[ranks < TABLE_LIMIT]]


def _runs(values: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each run of equal, non-negative values starts, and its length."""
    starts = np.flatnonzero(np.diff(values, prepend=-1))
    return starts, np.diff(starts, append=len(values))


@compiled
def _summarize(
    found: NDArray[np.void],
    order: NDArray[np.int64],
    starts: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """For each run of `order`, its example and its orientations' counts.

    The example is the earliest occurrence with the commonest links, whatever the run's own order.
    """
    examples = np.empty(len(starts), np.int64)
    orientations = np.zeros((len(starts), 2, 3), np.int32)
    for pair in range(len(starts)):
        members = order[starts[pair] : starts[pair] + counts[pair]]
        links = np.empty(len(members), np.int64)
        for place, member in enumerate(members):
            links[place] = found[member]["links"]
            orientations[pair, 0, found[member]["to_previous"]] += 1
            orientations[pair, 1, found[member]["to_next"]] += 1
        commonest = _mode(links)
        examples[pair] = len(found)
        for place, member in enumerate(members):
            if links[place] == commonest:
                examples[pair] = min(examples[pair], member)
    return examples, orientations


@compiled
def _mode(values: NDArray[np.int64]) -> int:
    """The commonest value, and the smallest of those."""
    if len(values) <= 2:
        return values.min()
    ordered = np.sort(values)
    mode, longest = ordered[0], 1
    for place in range(1, len(ordered)):
        if ordered[place] == ordered[place - longest]:
            mode, longest = ordered[place], longest + 1
    return mode
