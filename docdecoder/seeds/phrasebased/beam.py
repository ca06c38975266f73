"""Beam search over a Problem's sentence-level scores. Its document-level factors play no part."""

from dataclasses import dataclass

import numpy as np

from docdecoder.search.ngram.query import table_tuple
from docdecoder.search.problem import Problem
from docdecoder.search.ragged import Array, Ragged
from docdecoder.seeds.phrasebased.heap import ITEM
from docdecoder.seeds.phrasebased.stacks import (
    ARC,
    NODE,
    NONE,
    WINDOW,
    Scoring,
    Spans,
    Workspace,
    fill_future_costs,
    fill_stacks,
)
from docdecoder.seeds.phrasebased.streams import score_phrases

_MAX_ARCS = 1 << 21  # of a sentence, under 200 MB; a longer one gets a narrower beam


@dataclass(frozen=True)
class BeamWidth:
    stack_size: int = 100  # hypotheses that are extended, for each number of words covered
    expansions: int = 1000  # hypotheses that are scored to fill a stack
    threshold: float = 11.5  # how far behind a stack's best they may be; Moses's ln 0.00001


class BeamSearch:
    """Every position must have an option that covers it alone."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._bounds = problem.options.sentence.searchsorted(np.arange(len(problem.lengths) + 1))
        self._scoring = _scoring(problem)
        self._estimates = problem.options.score.copy()
        for stream in problem.streams:
            tokens = Ragged(stream.offsets.astype(np.int64), stream.tokens)
            self._estimates += stream.weight * score_phrases(stream.model, tokens)

    def graph(self, sentence: int, width: BeamWidth) -> tuple[Array, Array]:
        """The nodes and arcs of a sentence's search."""
        spans = self._spans(sentence)
        expansions = max(1, min(width.expansions, _MAX_ARCS // len(spans.first_rank)))
        room = self._workspace(spans, min(width.stack_size, expansions), expansions)
        tables = table_tuple([stream.model for stream in self._problem.streams])
        nodes, arcs = fill_stacks(self._scoring, tables, spans, room, expansions, width.threshold)
        return room.nodes[:nodes], room.arcs[:arcs]

    def _spans(self, sentence: int) -> Spans:
        length = self._problem.lengths[sentence]
        options = np.arange(self._bounds[sentence], self._bounds[sentence + 1])
        starts = self._problem.options.start[options]
        sizes = self._problem.options.end[options] - starts
        ranked = options[np.lexsort((-self._estimates[options], sizes, starts))]
        counts = np.zeros((length, sizes.max() + 1), np.int64)
        np.add.at(counts, (starts, sizes), 1)
        ends = counts.cumsum().reshape(counts.shape)
        spans = Spans(
            options=ranked,
            estimates=self._estimates[ranked],
            first_rank=ends - counts,
            end_rank=np.where(counts > 0, ends, 0),
            future=np.full((length + 1, WINDOW + 1), -np.inf),
            rest=np.full(length + 1, -np.inf),
        )
        spans.future[:, 0] = spans.rest[length] = 0.0
        fill_future_costs(spans)
        return spans

    def _workspace(self, spans: Spans, stack_size: int, expansions: int) -> Workspace:
        length, sizes = spans.first_rank.shape
        most_ways = stack_size * sizes * min(self._scoring.distortion_limit + 1, length)
        room = Workspace(
            nodes=np.empty(length * expansions + 1, NODE),
            arcs=np.empty(length * expansions + 1, ARC),
            stacks=np.zeros((length + 1, stack_size), np.int32),
            sizes=np.zeros(length + 1, np.int64),
            slots=np.zeros(4 * expansions, np.int32),
            heap=np.empty(max(most_ways, expansions), ITEM),
        )
        room.nodes[0] = 0
        for column, stream in enumerate(self._problem.streams):
            room.nodes[0]["states"][column] = stream.model.start_state
        room.arcs[0] = (0.0, NONE, 0, NONE)
        room.sizes[0] = 1
        return room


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
        end_words=np.array([stream.model.end_word for stream in streams], np.int32),
        distortion_weight=float(problem.distortion_weight),
        distortion_limit=limit if 0 <= limit < WINDOW else WINDOW,
    )
