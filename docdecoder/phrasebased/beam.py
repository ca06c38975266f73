"""Beam search over a Problem's sentence-level scores. Its document-level factors play no part."""

from dataclasses import dataclass

import numpy as np

from docdecoder.ngram.query import table_tuple
from docdecoder.phrasebased.paths import best_paths
from docdecoder.phrasebased.ragged import Ragged
from docdecoder.phrasebased.stacks import WINDOW, Scoring, search_sentence
from docdecoder.search.problem import Problem

_TRIES_PER_PATH = 20  # Moses's n-best-factor: most paths differ only in segmentation
_MAX_ARCS = 1 << 21  # of a sentence, about 200 MB; a longer one gets a narrower beam


@dataclass(frozen=True)
class BeamWidth:
    stack_size: int = 100  # hypotheses that are extended, for each number of words covered
    expansions: int = 1000  # hypotheses that are scored to fill a stack
    threshold: float = 11.5  # how far behind a stack's best they may be; Moses's ln 0.00001


class BeamSearch:
    """Every position must have an option that covers it alone."""

    def __init__(self, problem: Problem, words: Ragged) -> None:
        """`words` has a row for each option, by which translations are told apart."""
        self._problem = problem
        self._words = words
        self._bounds = problem.options.sentence.searchsorted(np.arange(len(problem.lengths) + 1))
        self._scoring = _scoring(problem)

    def best(self, sentence: int, count: int, width: BeamWidth) -> Ragged:
        """Up to `count` different translations, best first, each a row of options."""
        length = int(self._problem.lengths[sentence])
        expansions = max(1, min(width.expansions, _MAX_ARCS // length))
        nodes, arcs = search_sentence(
            self._scoring,
            table_tuple([stream.model for stream in self._problem.streams]),
            self._bounds[sentence],
            self._bounds[sentence + 1],
            length,
            min(width.stack_size, expansions),
            expansions,
            float(width.threshold),
        )
        tries = count * _TRIES_PER_PATH
        return Ragged.from_lengths(*best_paths(nodes, arcs, length, count, tries, *self._words))


def _scoring(problem: Problem) -> Scoring:
    options, streams = problem.options, problem.streams
    token_offsets = np.empty((len(options.score) + 1, len(streams)), np.int64)
    shift = 0
    for column, stream in enumerate(streams):
        token_offsets[:, column] = stream.offsets + shift
        shift += len(stream.tokens)
    limit = problem.distortion_limit
    return Scoring(
        start=options.start,
        end=options.end,
        score=options.score,
        reordering=np.empty((0, 6)) if problem.reordering is None else problem.reordering,
        token_offsets=token_offsets,
        tokens=np.concatenate([np.empty(0, np.int32), *(stream.tokens for stream in streams)]),
        weights=np.array([stream.weight for stream in streams], np.float64),
        start_states=np.array([stream.model.start_state for stream in streams], np.int32),
        end_words=np.array([stream.model.end_word for stream in streams], np.int32),
        distortion_weight=float(problem.distortion_weight),
        distortion_limit=limit if 0 <= limit < WINDOW else WINDOW,
    )
