"""The plain text of a segment, with the place in the file of each of its characters."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from docdecoder.core.document import Location, Span
from docdecoder.formats.editing.layout import BREAKING_SPACE, plain
from docdecoder.formats.markup.inline import Kind, Piece

_STRETCH = re.compile(
    rf"{BREAKING_SPACE.pattern}|[\S\u00a0\u2007\u202f]++(?: [\S\u00a0\u2007\u202f]++)*+"
)

Locate = Callable[[int], Location]  # an offset in the file


class Break(IntEnum):
    """What a space of the plain text is in the file."""

    NONE = 0
    WRAP = 1  # a line end, which an edit may remove
    FIXED = 2  # markup, such as <br> or all that lies between two cues


@dataclass
class Character:
    spans: list[Span]  # several for a space that is white space on both sides of a tag
    piece: Piece
    depth: int  # in pairs of tags
    parting: Break

    @property
    def start(self) -> int:
        return self.spans[0].start

    @property
    def end(self) -> int:
        return self.spans[-1].end


class _Stretch(NamedTuple):
    offset: int  # in the plain text, before its margins are stripped
    text: str  # empty for white space that follows a space
    span: Span
    piece: Piece
    depth: int
    parting: Break = Break.NONE

    @property
    def is_protected(self) -> bool:
        """An entity for several characters cannot be edited in part, so it counts too."""
        is_whole = len(self.text) > 1 and len(self.text) != self.span.end - self.span.start
        return self.piece.kind is Kind.VERBATIM or is_whole


class PlainText:
    """A piece of text is either as long as its span, or one entity, escape or line break."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = list(pieces)
        shown = "".join(stretch.text for stretch in self._stretches())
        self.text = shown.strip()
        self._margin = len(shown) - len(shown.lstrip())

    def protected(self) -> tuple[Span, ...]:
        kept = ((s.offset - self._margin, s.text) for s in self._stretches() if s.is_protected)
        return tuple(Span(start, start + len(text)) for start, text in kept if text)

    def locations(self, locate: Locate) -> tuple[Location, ...]:
        visible = (stretch for stretch in self._stretches() if stretch.text.strip())
        runs = groupby(visible, key=lambda stretch: locate(stretch.span.start))
        return tuple(
            at._replace(offset=max(next(run).offset - self._margin, 0)) for at, run in runs
        )

    def characters(self) -> list[Character]:
        characters: list[Character] = []
        for stretch in self._stretches():
            _, text, span, piece, depth, parting = stretch
            if not text:
                characters[-1].spans.append(span)
                characters[-1].parting = max(characters[-1].parting, parting)
            elif len(text) == 1 or stretch.is_protected:
                characters += [Character([span], piece, depth, parting) for _ in text]
            else:
                characters += [
                    Character([Span(at, at + 1)], piece, depth, parting) for at in range(*span)
                ]
        return characters[self._margin : self._margin + len(self.text)]

    def _stretches(self) -> Iterator[_Stretch]:
        offset = depth = 0
        follows_space = False
        for piece in self.pieces:
            depth += (piece.kind is Kind.OPEN) - (piece.kind is Kind.CLOSE)
            for text, span in _cut(piece):
                parting = Break.NONE
                if is_space := bool(BREAKING_SPACE.fullmatch(text)):
                    if piece.kind is not Kind.TEXT:
                        parting = Break.FIXED
                    elif "\n" in text or "\r" in text:
                        parting = Break.WRAP
                    text = "" if follows_space else " "
                yield _Stretch(offset, text, span, piece, depth, parting)
                offset, follows_space = offset + len(text), is_space


def _cut(piece: Piece) -> Iterator[tuple[str, Span]]:
    """Part a piece at all white space but single spaces, which need no mapping."""
    start, end = piece.span
    if piece.kind is Kind.TEXT and len(piece.text) == end - start:
        for match in _STRETCH.finditer(piece.text):
            yield match[0], Span(start + match.start(), start + match.end())
    elif piece.text:
        yield plain(piece.text) or piece.text, piece.span


def literal(text: str, start: int) -> Piece:
    return Piece(Kind.TEXT, text, text, span=Span(start, start + len(text)))


def fixed_break(start: int, end: int) -> Piece:
    return Piece(Kind.POINT, "", "\n", span=Span(start, end))


def split_escapes(
    raw: str, start: int, escapes: re.Pattern[str], decode: Callable[[str], str]
) -> Iterator[Piece]:
    """Cut the text at `start` into literal pieces and escapes."""
    done = 0
    for match in escapes.finditer(raw):
        yield literal(raw[done : match.start()], start + done)
        yield replace(literal(match[0], start + match.start()), text=decode(match[0]))
        done = match.end()
    yield literal(raw[done:], start + done)
