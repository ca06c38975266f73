"""Plain text: paragraphs, hard-wrapped or not."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from docdecoder.core.document import Document, Segment, Span, TranslatedSegment
from docdecoder.formats.base import PlacedDocument, Slot, SplicedFile
from docdecoder.formats.drafts import Match, choose_readings
from docdecoder.formats.editing.layout import ends_sentence, plain, split_lines, wrap
from docdecoder.formats.editing.plaintext import PlainText, literal
from docdecoder.formats.editing.splicing import spliced_draft, unescaped
from docdecoder.formats.markup.inline import Kind, Piece

_MARGIN = re.compile(r"(?:\s*>)*\s*(?P<bullet>(?:[-*+•–]|#{1,6}|\(?\d{1,3}[.)]|\(?[a-z]\))\s+)?")
_OPEN_ENDING = re.compile(r"\b(?:the|an?|of|to|in|on|at|by|for|from|with|and|or|that|Mrs?\.|Dr\.)$")
_USUAL_WIDTHS = range(50, 133)  # columns
_FULL_LINE_SHARE = 0.85  # people who wrap by hand stop short of the margin


class _Line(NamedTuple):
    offset: int
    margin: str  # indent, quotation marks and bullet
    body: str
    bullet: str  # the end of the margin, or empty

    @property
    def has_bullet(self) -> bool:
        return bool(self.bullet)

    def without_bullet(self) -> "_Line":
        """Read the line as one that only seems to have a bullet, as "3. Mai" does."""
        return _Line(
            self.offset, self.margin.removesuffix(self.bullet), self.bullet + self.body, ""
        )

    @property
    def width(self) -> int:
        return len(self.margin) + len(self.body)


class _Place(NamedTuple):
    block: int
    has_bullet: bool


class TextFile(SplicedFile):
    """One document. A segment is a paragraph, a list item or a line that stands by itself."""

    format = "text"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        blocks = enumerate(_blocks(self._text))
        return [("1", [self._slot(lines, n) for n, block in blocks for lines in _passages(block)])]

    def _slot(self, lines: list[_Line], block: int) -> Slot:
        first, last = lines[0], lines[-1]

        def render(translation: TranslatedSegment) -> str:
            text = plain(translation.text)
            if len(lines) == 1:
                return text
            width = max(line.width for line in lines)
            wrapped = wrap(text.split(" "), width, len(first.margin), len(last.margin))
            return (self._line_end + last.margin).join(wrapped)

        text = _plain_text(lines, first.has_bullet)
        segment = Segment(text.text, locations=text.locations(self._locate))
        span = Span(first.offset + len(first.margin), last.offset + last.width)
        return Slot.in_place(segment, span, render, _Place(block, first.has_bullet))

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        sources = list(documents)
        return self._match(sources, [place for source in sources for place in source.places])

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Match]:
        sources = list(documents)
        count = sum(len(source.segments) for source in sources)
        return self._match(sources, [_Place(index, has_bullet=True) for index in range(count)])

    def _match(self, sources: Sequence[Document], places: list[_Place]) -> Iterator[Match]:
        # Which line breaks are mere wrapping and what is a bullet are guesses. The source knows.
        blocks = list(_blocks(self._text))
        passages = choose_readings(
            self.path,
            [place.block for place in places],
            [self._line(block[0].offset) for block in blocks],
            [_readings(block) for block in blocks],
        )
        drafts = (
            spliced_draft(_plain_text(lines, place.has_bullet), self._locate, unescaped)
            for lines, place in zip(passages, places, strict=True)
        )
        return self._share_out(drafts, sources)


def _plain_text(lines: list[_Line], has_bullet: bool) -> PlainText:
    pieces: list[Piece] = []
    for line in lines:
        line = line if has_bullet and not pieces else line.without_bullet()
        body = literal(line.body, line.offset + len(line.margin))
        if pieces:  # the next line's margin belongs to the line break
            pieces.append(
                Piece(Kind.TEXT, "", "\n", span=Span(pieces[-1].span.end, body.span.start))
            )
        pieces.append(body)
    return PlainText(pieces)


def _readings(block: list[_Line]) -> list[list[list[_Line]]]:
    def cut(parts: Callable[[_Line, _Line], bool]) -> list[list[_Line]]:
        cuts = [index for index, pair in enumerate(pairwise(block), 1) if parts(*pair)]
        return [block[start:end] for start, end in pairwise([0, *cuts, len(block)])]

    def starts_item(line: _Line, after: _Line) -> bool:
        """A number is taken for a bullet only if a list may begin or go on with it."""
        number = after.bullet.strip("(.) \t")
        return after.has_bullet and (not number.isdigit() or int(number) - 1 in numbers)

    bullets = (line.bullet.strip("(.) \t") for line in block)
    numbers = {0, *(int(bullet) for bullet in bullets if bullet.isdigit())}
    return [
        _passages(block),
        [block],
        cut(lambda line, after: after.has_bullet),
        cut(starts_item),
        cut(lambda line, after: ends_sentence(line.body)),
        cut(lambda line, after: True),
    ]


def _lines(text: str) -> Iterator[_Line]:
    offset = 0
    for line, end in split_lines(text):
        margin = _MARGIN.match(line)
        assert margin is not None
        yield _Line(offset, margin[0], line[margin.end() :].rstrip(), margin["bullet"] or "")
        offset += len(line) + len(end)


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Group the lines between blank lines and rules."""
    for has_text, lines in groupby(_lines(text), lambda line: any(map(str.isalnum, line.body))):
        if has_text:
            yield list(lines)


def _passages(block: list[_Line]) -> list[list[_Line]]:
    """Join the lines that only wrapping has parted."""
    width = max(line.width for line in block)
    is_wrapped = any(_breaks_sentence(line, after, width) for line, after in pairwise(block))
    passages = [[block[0]]]
    for line, after in pairwise(block):
        is_new_paragraph = len(after.margin) > len(line.margin) and not line.has_bullet
        runs_on = is_wrapped and _is_full(line, after, width) and not is_new_paragraph
        if _may_join(line, after) and (runs_on or _breaks_sentence(line, after, width)):
            passages[-1].append(after)
        else:
            passages.append([after])
    return passages


def _may_join(line: _Line, after: _Line) -> bool:
    return not after.has_bullet and line.margin.count(">") == after.margin.count(">")


def _is_full(line: _Line, after: _Line, width: int) -> bool:
    return line.width + 1 + len(after.body.split(maxsplit=1)[0]) > _FULL_LINE_SHARE * width


def _breaks_sentence(line: _Line, after: _Line, width: int) -> bool:
    if ends_sentence(line.body) or not _may_join(line, after):
        return False
    is_full = _is_full(line, after, width)
    if after.body[0].islower():
        return is_full or not line.body.endswith(",")  # a short line with a comma is a greeting
    return (is_full and width in _USUAL_WIDTHS) or bool(_OPEN_ENDING.search(line.body[-8:]))
