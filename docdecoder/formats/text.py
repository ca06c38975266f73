"""Plain text: paragraphs, hard-wrapped or not."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from docdecoder.document import Document, Segment, TranslatedSegment
from docdecoder.formats.base import Slot, SplicedFile
from docdecoder.formats.layout import ends_sentence, plain, split_lines, wrap

_MARGIN = re.compile(r"(?:\s*>)*\s*(?P<bullet>(?:[-*+•–]|#{1,6}|\(?\d{1,3}[.)]|\(?[a-z]\))\s+)?")
_OPEN_ENDING = re.compile(r"\b(?:the|an?|of|to|in|on|at|by|for|from|with|and|or|that|Mrs?\.|Dr\.)$")
_USUAL_WIDTHS = range(50, 133)  # columns
_FULL_LINE_SHARE = 0.85  # people who wrap by hand stop short of the margin


class _Line(NamedTuple):
    offset: int
    margin: str  # indent, quotation marks and bullet
    body: str
    has_bullet: bool

    @property
    def width(self) -> int:
        return len(self.margin) + len(self.body)


class TextFile(SplicedFile):
    """One document. A segment is a paragraph, a list item or a line that stands by itself."""

    format = "text"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        passages = (lines for block in _blocks(self._text) for lines in _passages(block))
        return [("1", [self._slot(lines) for lines in passages])]

    def _slot(self, lines: list[_Line]) -> Slot:
        first, last = lines[0], lines[-1]

        def render(translation: TranslatedSegment) -> str:
            text = plain(translation.text)
            if len(lines) == 1:
                return text
            width = max(line.width for line in lines)
            wrapped = wrap(text.split(" "), width, len(first.margin), len(last.margin))
            return (self._line_end + last.margin).join(wrapped)

        start, end = first.offset + len(first.margin), last.offset + last.width
        return Slot.in_place(Segment(_join(lines)), start, end, render)

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Document]:
        # Which line breaks are mere wrapping is a guess, which the source's count can correct.
        sources = list(documents)
        wanted = sum(len(document.segments) for document in sources)
        blocks = list(_blocks(self._text))
        passages = [lines for block in blocks for lines in _passages(block)]
        readings = (passages, blocks, [[line] for block in blocks for line in block])
        reading = next((reading for reading in readings if len(reading) == wanted), passages)
        if len(reading) != wanted:
            raise self._count_error(len(reading), wanted, "paragraph")
        return self._share_out(map(_join, reading), sources)


def _join(lines: list[_Line]) -> str:
    return plain(" ".join(line.body for line in lines))


def _lines(text: str) -> Iterator[_Line]:
    offset = 0
    for line, end in split_lines(text):
        margin = _MARGIN.match(line)
        assert margin is not None
        yield _Line(offset, margin[0], line[margin.end() :].rstrip(), bool(margin["bullet"]))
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
