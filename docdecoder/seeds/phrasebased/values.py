"""Feature values by Moses's definitions, and their weighted form for the search."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from docdecoder.search.ngram.model import NgramModel
from docdecoder.search.problem import NgramStream, Options, Problem
from docdecoder.search.ragged import Array, Ragged
from docdecoder.seeds.phrasebased.stacks import DISCONTINUOUS, MONOTONE, SWAP, TOWARDS_NEXT
from docdecoder.seeds.phrasebased.streams import score_sentences


@dataclass(frozen=True)
class PairValues:
    """What each phrase pair gives each feature, by the name of its weight."""

    names: list[str]  # all of them, in the order of the moses.ini
    local: dict[str, Array]  # [pairs]
    reordering: dict[str, Array]  # [pairs] for each of the six orientations, or empty
    streams: dict[str, tuple[NgramModel, Array]]  # a token for each of the pairs' words
    distortion: str | None


@dataclass(frozen=True)
class PlacedPairs:
    """The options: each pair at each span where its source phrase occurs."""

    sentence: Array  # [options]
    start: Array  # [options]
    end: Array  # [options]
    pair: Array  # [options]
    word_places: Ragged  # [options] where its words lie among all the pairs' words


def weighted_problem(
    lengths: Array,
    placed: PlacedPairs,
    values: PairValues,
    weights: Mapping[str, float],
    distortion_limit: int,
) -> Problem:
    scores = np.sum([weights[name] * column for name, column in values.local.items()], axis=0)
    offsets = placed.word_places.offsets.astype(np.int32)
    reordering = [weights[name] * column for name, column in values.reordering.items()]
    return Problem(
        lengths=lengths,
        options=Options(placed.sentence, placed.start, placed.end, scores[placed.pair]),
        streams=tuple(
            NgramStream(model, weights[name], offsets, tokens[placed.word_places.values])
            for name, (model, tokens) in values.streams.items()
            if weights[name] != 0
        ),
        distortion_weight=weights[values.distortion] if values.distortion else 0.0,
        distortion_limit=distortion_limit,
        reordering=np.column_stack(reordering)[placed.pair] if reordering else None,
    )


def feature_matrix(placed: PlacedPairs, values: PairValues, translations: Ragged) -> Array:
    """[translations, names] unweighted values. A translation is a sentence's row of options."""
    options, owners = translations.values, translations.owners
    count = len(translations.offsets) - 1
    totals = {name: np.zeros(count) for name in values.names}

    def add(name: str, by_option: Array) -> None:
        totals[name] += np.bincount(owners, by_option, count)

    pairs, start, end = placed.pair[options], placed.start[options], placed.end[options]
    for name, column in values.local.items():
        add(name, column[pairs])

    is_first = owners != np.append(-1, owners[:-1])
    jumps = start - np.where(is_first, 0, np.roll(end, 1))
    if values.distortion:
        add(values.distortion, -np.abs(jumps))
    swapped = ~is_first & (end == np.roll(start, 1))
    to_previous = np.select([jumps == 0, swapped], [MONOTONE, SWAP], DISCONTINUOUS)
    to_next = np.roll(np.where(is_first, -1, TOWARDS_NEXT + to_previous), -1)
    for orientation, (name, column) in enumerate(values.reordering.items()):
        add(name, column[pairs] * ((to_previous == orientation) | (to_next == orientation)))

    words = placed.word_places.take(options)
    for name, (model, tokens) in values.streams.items():
        sentences = Ragged(words.offsets[translations.offsets], tokens[words.values])
        totals[name] += score_sentences(model, sentences)
    return np.column_stack(list(totals.values()))
