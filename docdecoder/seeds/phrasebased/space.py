"""The translations that a phrase-based system can give one document."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from docdecoder.languages.fr.placeholders import mend_elisions
from docdecoder.languages.tokens import unescape
from docdecoder.search.problem import State
from docdecoder.search.ragged import Array, Ragged, ranges
from docdecoder.seeds.phrasebased.beam import BeamSearch, BeamWidth
from docdecoder.seeds.phrasebased.forcing import force
from docdecoder.seeds.phrasebased.pairs import Pairs, Phrases
from docdecoder.seeds.phrasebased.paths import best_path, best_paths
from docdecoder.seeds.phrasebased.values import (
    PairValues,
    PlacedPairs,
    feature_matrix,
    weighted_problem,
)

_DEFAULT_WIDTH = BeamWidth()


class Derivation(NamedTuple):
    """One sentence, in plain tokens."""

    words: list[str]
    links: list[tuple[int, int]]  # source position, target position
    segmentation: list[tuple[range, range]]  # each phrase's source and target positions

    @property
    def marked(self) -> str:
        """The words with Moses's |i-j|, the source span, after each phrase."""
        pieces = []
        for source, target in self.segmentation:
            pieces += [
                *self.words[target.start : target.stop],
                f"|{source.start}-{source.stop - 1}|",
            ]
        return " ".join(pieces)


class PhraseSpace:
    """Made by `PhraseSystem.space`. Options are numbered as in `problem`."""

    def __init__(
        self,
        lengths: Sequence[int],
        phrases: Phrases,
        pairs: Pairs,
        links: Ragged,
        values: PairValues,
        weights: dict[str, float],
        distortion_limit: int,
        has_placeholders: bool,
    ) -> None:
        self.weights = weights
        self._values = values
        self._links = links
        self._has_placeholders = has_placeholders
        self._placed = placed = _place(phrases, pairs)
        self._numbers: dict[str, int] = {}  # of plain words, which may have two spellings
        numbers = [
            self._numbers.setdefault(unescape(word), len(self._numbers))
            for word in pairs.vocabulary
        ]
        self._vocabulary = list(self._numbers)
        words = np.array(numbers, np.int64)[pairs.words.values]
        self._words = Ragged(placed.word_places.offsets, words[placed.word_places.values])
        self.problem = weighted_problem(
            np.array(lengths, np.int32), placed, values, weights, distortion_limit
        )

    def words(self, option: int) -> tuple[str, ...]:
        return tuple(self._vocabulary[word] for word in self._words.row(option))

    def links(self, option: int) -> tuple[tuple[int, int], ...]:
        """Pairs of a position in the source sentence and an index into the option's words."""
        start = int(self._placed.start[option])
        links = self._links.row(self._placed.pair[option])
        return tuple((start + source, target) for source, target in links)

    def translation(self, options: Sequence[int]) -> Derivation:
        """The text of one sentence's options."""
        words: list[str] = []
        links, segmentation = [], []
        for option in options:
            first = len(words)
            words += self.words(option)
            links += [(source, first + target) for source, target in self.links(option)]
            span = range(int(self._placed.start[option]), int(self._placed.end[option]))
            segmentation.append((span, range(first, len(words))))
        return Derivation(
            mend_elisions(words) if self._has_placeholders else words, links, segmentation
        )

    def beam_search(self, width: BeamWidth = _DEFAULT_WIDTH) -> State:
        return [self.best(sentence, width) for sentence in range(len(self.problem.lengths))]

    def best(self, sentence: int, width: BeamWidth = _DEFAULT_WIDTH) -> list[int]:
        return best_path(*self._beam.graph(sentence, width))

    def nbest(
        self, sentence: int, count: int, width: BeamWidth = _DEFAULT_WIDTH
    ) -> list[list[int]]:
        """The options of up to `count` different translations, best first."""
        return best_paths(*self._beam.graph(sentence, width), count, self._words)

    def state_from_segmentation(
        self,
        sentence: int,
        words: Sequence[str],
        segmentation: Sequence[tuple[range, range]] | None = None,
    ) -> list[int] | None:
        """The options that give these words, or None if the system cannot.

        `segmentation` has each phrase's source and target positions; without it one is sought.
        """
        first, last = self._placed.sentence.searchsorted([sentence, sentence + 1]).tolist()
        targets = {option: self.words(option) for option in range(first, last)}
        return force(self.problem, sentence, targets, words, segmentation)

    def numbered_words(self, translations: Sequence[Sequence[int]]) -> Ragged:
        """A row for each of some single sentences' options, numbered as by `word_numbers`."""
        options = Ragged.from_rows(translations)
        words = self._words.take(options.values)
        return Ragged(words.offsets[options.offsets], words.values)

    def word_numbers(self, words: Sequence[str]) -> Array:
        """A word that no option has gets -1."""
        return np.array([self._numbers.get(word, -1) for word in words], np.int64)

    def feature_matrix(self, translations: Sequence[Sequence[int]]) -> Array:
        """[translations, weights] the unweighted values of single sentences' options."""
        return feature_matrix(self._placed, self._values, Ragged.from_rows(translations))

    def feature_values(self, state: Sequence[Sequence[int]]) -> dict[str, float]:
        """The sums over some sentences; times `weights`, they add up to the score."""
        return dict(zip(self.weights, self.feature_matrix(state).sum(axis=0).tolist(), strict=True))

    def scores(self, translations: Sequence[Sequence[int]]) -> list[float]:
        return (self.feature_matrix(translations) @ list(self.weights.values())).tolist()

    def sentence_score(self, options: Sequence[int]) -> float:
        return self.scores([options])[0]

    @cached_property
    def _beam(self) -> BeamSearch:
        return BeamSearch(self.problem)


def _place(phrases: Phrases, pairs: Pairs) -> PlacedPairs:
    bounds = pairs.phrase.searchsorted(np.arange(len(phrases.keys) + 1))
    by_span = ranges(bounds[phrases.phrase], bounds[phrases.phrase + 1])
    span, pair = by_span.owners, by_span.values
    start = phrases.start[span]
    return PlacedPairs(
        sentence=phrases.sentence[span].astype(np.int32),
        start=start.astype(np.int32),
        end=(start + phrases.words.lengths[pairs.phrase[pair]]).astype(np.int32),
        pair=pair,
        word_places=ranges(pairs.words.offsets[pair], pairs.words.offsets[pair + 1]),
    )
