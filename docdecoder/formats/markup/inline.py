"""Inline markup: set aside before translation, and put back around the aligned words.

Each format cuts its text into pieces, and this module does the rest. Every tag comes back
exactly once, and tags that were nested stay nested.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from docdecoder.core.document import Location, Segment, Span, TranslatedSegment
from docdecoder.formats.base import ParseError
from docdecoder.formats.editing.layout import BREAKING_SPACE, margins, plain
from docdecoder.formats.markup.projection import Projection, token_spans

MAX_TAGS = 2000  # in one segment
_MAX_TAG_DEPTH = 100  # deeper tags keep their order instead of moving in pairs
_NOWHERE = Span(0, 0)


class Kind(Enum):
    TEXT = auto()
    VERBATIM = auto()  # shown to the translator, and written back as it was: inline code
    OPEN = auto()
    CLOSE = auto()
    POINT = auto()  # markup without a partner: an image, or a line break, whose text is "\n"


@dataclass(frozen=True)
class Piece:
    kind: Kind
    raw: str  # as it is written back
    text: str = ""  # as it is translated
    name: str = ""  # pairs an OPEN with its CLOSE
    span: Span = _NOWHERE  # in the file

    @property
    def is_visible(self) -> bool:
        return bool(self.text.strip())


@dataclass
class _Node:
    """A pair of tags, a point or a verbatim piece, over a span of the plain text."""

    piece: Piece
    start: int
    end: int
    close: Piece | None = None
    children: list["_Node"] = field(default_factory=list)
    side: int = -1  # the word that it touches: -1 the one before, 1 the one after, 0 neither


class Inline:
    """A run of text with markup."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        markup = [piece for piece in pieces if piece.kind is not Kind.TEXT]
        if len(markup) > MAX_TAGS:
            raise ParseError(pieces[0].span.start, f"over {MAX_TAGS} tags in one paragraph")
        self.has_words = has_words(pieces)
        self._prefix, inner, self._suffix = peel(pieces)
        self.text, self._marks = _flatten(_merge_points(inner))
        self._nodes = _nest(self._marks)
        self.is_wrapped = "\n" in "".join(p.text for p in inner if p.kind is Kind.TEXT).strip()

    @property
    def protected(self) -> tuple[Span, ...]:
        return tuple(Span(m.start, m.end) for m in self._marks if m.piece.kind is Kind.VERBATIM)

    @property
    def needs_links(self) -> bool:
        return any(mark.piece.kind is not Kind.VERBATIM for mark in self._marks)

    def segment(self, locations: tuple[Location, ...]) -> Segment:
        return Segment(self.text, self.protected, locations=locations)

    def render(self, translation: TranslatedSegment, escape: Callable[[str], str]) -> list[str]:
        """Return the translation with its markup, cut at the spaces where a line may break."""
        if self._marks:
            words = self._render_marked(Projection(self.text, translation, self._anchors()), escape)
        else:
            words = [escape(word) for word in plain(translation.text).split(" ")]
        words[0] = self._prefix + words[0]
        words[-1] += self._suffix
        return words

    def _anchors(self) -> Iterator[Sequence[int]]:
        """Yield the verbatim pieces, and the words that tags cut into, as in H<sub>2</sub>O."""
        protected = self.protected
        yield from protected
        cuts = sorted({mark.start for mark in self._marks})
        for token in token_spans(self.text):
            inner = cuts[bisect_right(cuts, token.start) : bisect_right(cuts, token.end - 1)]
            if inner and not any(p.start < token.end and token.start < p.end for p in protected):
                yield [token.start, *inner, token.end]

    def _render_marked(self, projection: Projection, escape: Callable[[str], str]) -> list[str]:
        copies = {
            projection.copies[mark.start]: mark.piece.raw
            for mark in self._marks
            if mark.piece.kind is Kind.VERBATIM and mark.start in projection.copies
        }
        words = [""]
        pending: list[tuple[Piece, int]] = []
        position = 0
        for item in _arrange(self._nodes, range(len(projection.tokens)), projection):
            if isinstance(item, int):
                token = projection.tokens[item]
                _fill_gap(words, projection.text[position : token.start], pending)
                words[-1] += copies[item] if item in copies else escape(projection.word(item))
                position, pending = token.end, []
            else:
                pending.append(item)
        _fill_gap(words, "", pending)
        return [word for word in words if word] or [""]


def has_words(pieces: Sequence[Piece]) -> bool:
    return any(p.kind is Kind.TEXT and any(map(str.isalpha, p.text)) for p in pieces)


def peel(pieces: Sequence[Piece]) -> tuple[str, Sequence[Piece], str]:
    """Split off the white space and the markup that surround all of the text."""
    visible = [index for index, piece in enumerate(pieces) if piece.is_visible]
    if not visible:
        return "".join(piece.raw for piece in pieces), [], ""
    start, end = visible[0], visible[-1] + 1
    for opener, closer in find_partners(pieces).items():
        if (opener < visible[0] <= closer) != (opener <= visible[-1] < closer):
            start, end = min(start, opener), max(end, closer + 1)
    inner = list(pieces[start:end])
    prefix = "".join(piece.raw for piece in pieces[:start])
    suffix = "".join(piece.raw for piece in pieces[end:])
    if inner[0].kind is Kind.TEXT:
        prefix += inner[0].raw[: margins(inner[0].raw)[0]]
    if inner[-1].kind is Kind.TEXT:
        suffix = inner[-1].raw[margins(inner[-1].raw)[1] :] + suffix
    return prefix, inner, suffix


def find_partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """Map the index of each OPEN to that of its CLOSE, if it has one."""
    partners = {}
    opened: dict[str, list[int]] = {}
    for index, piece in enumerate(pieces):
        if piece.kind is Kind.OPEN:
            opened.setdefault(piece.name, []).append(index)
        elif piece.kind is Kind.CLOSE and opened.get(piece.name):
            partners[opened[piece.name].pop()] = index
    return partners


def _merge_points(pieces: Sequence[Piece]) -> list[Piece]:
    """Make one point of neighbouring points, and of a pair around no text: a linked image."""
    merged: list[Piece] = []

    def join(start: int) -> None:
        raw = "".join(piece.raw for piece in merged[start:])
        text = "".join(piece.text for piece in merged[start:])
        merged[start:] = [Piece(Kind.POINT, raw, text)]

    def previous(index: int, *passed: Kind) -> int:
        index -= 1
        while index >= 0 and merged[index].kind in passed and not merged[index].is_visible:
            index -= 1
        return index

    for piece in pieces:
        merged.append(piece)
        if piece.kind is Kind.CLOSE:
            start = previous(len(merged) - 1, Kind.TEXT, Kind.POINT)
            if start >= 0 and (merged[start].kind, merged[start].name) == (Kind.OPEN, piece.name):
                join(start)
        if merged[-1].kind is Kind.POINT:
            start = previous(len(merged) - 1, Kind.TEXT)
            if start >= 0 and merged[start].kind is Kind.POINT:
                join(start)
    return merged


def _flatten(pieces: Sequence[Piece]) -> tuple[str, list[_Node]]:
    """Return the plain text, and each piece of markup with its place in it."""
    text = ""
    marks = []
    for piece in pieces:
        shown = BREAKING_SPACE.sub(" ", piece.text)
        if piece.kind is Kind.VERBATIM:
            shown = shown.strip()
        if piece.kind is not Kind.TEXT:
            length = len(shown) if piece.kind is Kind.VERBATIM else 0
            marks.append(_Node(piece, len(text), len(text) + length))
        text += (shown.lstrip(" ") if text.endswith(" ") else shown) if text else shown.lstrip()
        if piece.kind is Kind.POINT:
            marks[-1].side = 1 if text[marks[-1].start - 1 : marks[-1].start] in " " else -1
    text = text.rstrip()
    for mark in marks:
        mark.start, mark.end = min(mark.start, len(text)), min(mark.end, len(text))
    # A space after a point was merged with the one before it, so only the pieces still show it.
    neighbours = pairwise([*pieces, Piece(Kind.TEXT, "")])
    following = (after for piece, after in neighbours if piece.kind is not Kind.TEXT)
    for mark, after in zip(marks, following, strict=True):
        if mark.piece.kind is Kind.VERBATIM or (mark.side == 1 and after.text[:1].isspace()):
            mark.side = 0
        elif mark.piece.kind is Kind.OPEN:
            mark.side = 1
    return text, marks


def _nest(marks: list[_Node]) -> list[_Node]:
    """Build the tree of tags. If they overlap or lack partners, all stay points, in order."""
    roots: list[_Node] = []
    opened: list[_Node] = []
    for mark in marks:
        if mark.piece.kind is Kind.CLOSE:
            if not opened or opened[-1].piece.name != mark.piece.name:
                return marks
            node = opened.pop()
            node.close, node.end = mark.piece, mark.end
            continue
        node = _Node(mark.piece, mark.start, mark.end, side=mark.side)
        (opened[-1].children if opened else roots).append(node)
        if mark.piece.kind is Kind.OPEN:
            opened.append(node)
            if len(opened) > _MAX_TAG_DEPTH:
                return marks
    return marks if opened else roots


def _arrange(
    nodes: list[_Node], tokens: range, projection: Projection
) -> Iterator[int | tuple[Piece, int]]:
    """Yield the indices of `tokens` and, between them, each piece of markup with its side."""
    runs: dict[int, tuple[_Node, range]] = {}  # by first token
    free = list(tokens)
    # The narrowest choose first: a one-word link is surer of its place than a long emphasis.
    pairs = (node for node in nodes if node.close and node.end > node.start)
    for node in sorted(pairs, key=lambda node: node.end - node.start):
        if run := projection.best_run(Span(node.start, node.end), free):
            runs[run.start] = node, run
            free = [index for index in free if index not in run]

    placed = {id(node) for node, _ in runs.values()}
    boundaries = sorted([*free, *runs, tokens.stop])
    points: dict[int, list[_Node]] = {}
    for node in nodes:
        is_copied = node.piece.kind is Kind.VERBATIM and node.start in projection.copies
        if id(node) not in placed and not is_copied:
            costs = projection.crossings(node.start, tokens)
            is_break = node.piece.text.endswith("\n")
            allowed = [one for one in boundaries if not (is_break and projection.is_bound(one))]
            best = min(allowed or boundaries, key=lambda boundary: costs[boundary - tokens.start])
            points.setdefault(best, []).append(node)
            boundaries = boundaries[boundaries.index(best) :]  # points keep their order

    for boundary in sorted([*free, *runs, tokens.stop]):
        wrapped = [(node, range(0)) for node in points.get(boundary, [])]
        for node, run in wrapped + ([runs[boundary]] if boundary in runs else []):
            yield node.piece, node.side
            if node.close:
                yield from _arrange(node.children, run, projection)
                yield node.close, -1
        if boundary not in runs and boundary != tokens.stop:
            yield boundary


def _fill_gap(words: list[str], gap: str, markup: list[tuple[Piece, int]]) -> None:
    """Write the markup between two tokens, with their space on the proper side of each piece."""
    split = max((index + 1 for index, (_, side) in enumerate(markup) if side <= 0), default=0)
    for piece, side in markup[:split]:
        if side == 0:
            words.append("")
        words[-1] += piece.raw
    if any(piece.kind is Kind.POINT and piece.text.endswith("\n") for piece, _ in markup):
        gap = ""  # a line break takes the place of the space
    elif not gap and any(side == 0 for _, side in markup):
        gap = " "
    joined, *later = BREAKING_SPACE.split(gap)  # what is left are no-break spaces
    words[-1] += joined
    words += later
    words[-1] += "".join(piece.raw for piece, _ in markup[split:])
