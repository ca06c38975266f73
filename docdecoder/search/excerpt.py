"""A Problem cut down to some of its sentences, so that a search spends nothing on the others."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from docdecoder.search.problem import NgramStream, Options, Problem, Site, State
from docdecoder.search.ragged import Ragged


class Excerpt:
    """All of the problem's sites must lie in `sentences`."""

    def __init__(self, whole: Problem, sentences: Collection[int]) -> None:
        self._sentences = sorted(sentences)
        options = whole.options
        self._options = kept = np.flatnonzero(np.isin(options.sentence, self._sentences))
        numbers = np.searchsorted(self._sentences, options.sentence[kept]).astype(np.int32)
        self.problem = replace(
            whole,
            lengths=whole.lengths[self._sentences],
            options=Options(numbers, options.start[kept], options.end[kept], options.score[kept]),
            streams=tuple(map(self._stream, whole.streams)),
            reordering=None if whole.reordering is None else whole.reordering[kept],
            sites=tuple(
                Site(kept.searchsorted(site.options).astype(np.int32), site.values)
                for site in whole.sites
            ),
        )

    def part_of(self, state: State) -> State:
        return [self._options.searchsorted(state[index]).tolist() for index in self._sentences]

    def put_back(self, part: State, state: State) -> State:
        """The whole problem's `state` with the excerpt's sentences as in `part`."""
        changed = dict(zip(self._sentences, part, strict=True))
        return [
            self._options[changed[index]].tolist() if index in changed else own
            for index, own in enumerate(state)
        ]

    def _stream(self, stream: NgramStream) -> NgramStream:
        offsets, tokens = Ragged(stream.offsets, stream.tokens).take(self._options)
        return replace(stream, offsets=offsets.astype(np.int32), tokens=tokens)
