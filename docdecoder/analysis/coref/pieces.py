"""A passage cut into an encoder's pieces, and what every encoder offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from tokenizers import Tokenizer

from docdecoder.core.document import Span

MASK = "<mask>"
_MOST_PIECES = 512  # the encoders' positions


class Encoder(Protocol):
    """Each passage is read alone, so that its reading does not depend on any other."""

    def read(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        """[spans, hidden] a state for each span."""

    def read_gaps(self, text: str, spans: Sequence[Span]) -> tuple[np.ndarray, np.ndarray]:
        """Likewise, and [spans, spans] the score of each span as what fills each masked one."""


class Pieces(NamedTuple):
    numbers: list[int]
    capitals: list[int]  # 1 for each that starts with one, which an uncased vocabulary would lose
    shares: np.ndarray  # [spans, pieces] a row sums to 1, or to 0 if its span does not fit in


def cut_into_pieces(tokenizer: Tokenizer, text: str, spans: Sequence[Span]) -> Pieces:
    encoding = tokenizer.encode(" " + text)
    # The end is kept, since pronouns come after their candidates.
    kept = [0, *range(1, len(encoding.ids))[1 - _MOST_PIECES :]]
    numbers, offsets = np.array(encoding.ids)[kept], np.array(encoding.offsets)[kept] - 1
    starts, ends = np.transpose(spans)[..., None]
    inside = ((offsets[:, 0] < ends) & (offsets[:, 1] > starts)).astype(np.float32)
    return Pieces(
        numbers.tolist(),
        [int(start < end and text[start : start + 1].isupper()) for start, end in offsets.tolist()],
        inside / np.maximum(inside.sum(axis=1, keepdims=True), 1),
    )
