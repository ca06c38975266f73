"""Finding a second layer of markup in the text of pieces that a file's own syntax has cut."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from docdecoder.core.document import Span
from docdecoder.formats.markup.inline import Kind, Piece

MARKUP = "\ufffc"  # stands for a piece that is not text


class FlatText:
    """Pieces as one string, which can be cut anywhere."""

    def __init__(self, pieces: Iterable[Piece], escape: Callable[[str], str]) -> None:
        self._pieces = [one for one in pieces if one.text or one.kind is not Kind.TEXT]
        self._escape = escape
        shown = [one.text if one.kind is Kind.TEXT else MARKUP for one in self._pieces]
        self.text = "".join(shown)
        self._starts = list(accumulate(map(len, shown), initial=0))

    def cut(self, start: int, end: int) -> list[Piece]:
        return list(self._cut(start, end)) if start < end else []

    def sealed(self, start: int, end: int, like: Piece) -> Piece:
        """A stretch as one piece, with the kind, text and name of `like`."""
        parts = self.cut(start, end)
        raw = "".join(part.raw for part in parts)
        return replace(like, raw=raw, span=Span(parts[0].span.start, parts[-1].span.end))

    def recut(
        self, pattern: re.Pattern[str], classify: Callable[[re.Match[str]], Piece | None]
    ) -> list[Piece]:
        """Seal each match that `classify` has a piece for."""
        pieces: list[Piece] = []
        done = 0
        for match in pattern.finditer(self.text):
            if like := classify(match):
                pieces += [*self.cut(done, match.start()), self.sealed(*match.span(), like)]
                done = match.end()
        return pieces + self.cut(done, len(self.text))

    def _cut(self, start: int, end: int) -> Iterator[Piece]:
        index = bisect_right(self._starts, start) - 1
        while self._starts[index] < end:
            piece, first, stop = self._pieces[index], *self._starts[index : index + 2]
            if start > first or end < stop:
                piece = self._part(piece, max(start - first, 0), min(end, stop) - first)
            yield piece
            index += 1

    def _part(self, piece: Piece, start: int, end: int) -> Piece:
        text, span = piece.text[start:end], piece.span
        if len(piece.text) == span.end - span.start:
            span = Span(span.start + start, span.start + end)
        raw = text if piece.raw == piece.text else self._escape(text)
        return replace(piece, raw=raw, text=text, span=span)


def raw_text(pieces: Sequence[Piece]) -> str:
    return "".join(piece.raw for piece in pieces)


def verbatim(text: str) -> Piece:
    return Piece(Kind.VERBATIM, "", text)
