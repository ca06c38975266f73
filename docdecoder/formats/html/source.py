"""HTML pages and fragments. Code and scripts are left as they are."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from docdecoder.core.document import Replacement, Span, TranslatedSegment
from docdecoder.formats.base import Slot
from docdecoder.formats.drafts import Draft
from docdecoder.formats.editing.layout import margins, wrap
from docdecoder.formats.editing.plaintext import Locate, PlainText
from docdecoder.formats.editing.splicing import spliced_draft
from docdecoder.formats.html.attributes import attribute_slots, language_edits, option_values
from docdecoder.formats.html.elements import readings, split_blocks, split_lines
from docdecoder.formats.html.initials import find_initial
from docdecoder.formats.html.tokenizer import Tokenizer
from docdecoder.formats.markup.blocks import BlockFile, MarkedBlock
from docdecoder.formats.markup.inline import Inline, Piece, peel
from docdecoder.formats.markup.references import escape_in, split_references
from docdecoder.formats.markup.xmltree import declare_utf8, escape

_CHARSET = re.compile(r"""<meta\b[^<>]{0,200}?charset\s*=\s*["']?([-\w]+)""", re.IGNORECASE)
_OPENING = ("head", "html", "!doctype")  # a page's encoding is declared after the first it has
_MIN_WRAP_WIDTH = 60  # columns


class HtmlFile(BlockFile):
    """One document. A segment is the text between two block-level tags."""

    format = "html"

    def _read_blocks(self) -> Iterable[MarkedBlock]:
        self._pieces = Tokenizer(self._text, Span(0, len(self._text))).pieces()
        self._attributes += attribute_slots(self._pieces, self._locate)
        return html_blocks(self._pieces, self._text, self._line_end, self._locate)

    def _relabel(self, language: str | None) -> Iterator[Replacement]:
        yield from super()._relabel(language)
        if language:
            yield from language_edits(self._pieces, language)
            yield from option_values(self._pieces)

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        is_declared = self._mark or _CHARSET.search(self._text) or self._text.startswith("<?xml")
        if not is_declared and self._text.isascii() and not all(e.text.isascii() for e in edits):
            tags = (re.search(rf"(?i)<{name}(?:\s[^<>]*)?>", self._text) for name in _OPENING)
            if opening := next(filter(None, tags), None):  # a fragment has its page's encoding
                edits = [
                    Replacement(opening.end(), opening.end(), '<meta charset="utf-8"/>'),
                    *edits,
                ]
        super()._write_text(edits, out)

    def _declare(self, language: str | None) -> Iterable[Replacement]:
        return [*declare_utf8(self._text), *declare_charset(self._text)]


def declare_charset(text: str) -> Iterator[Replacement]:
    """Correct a `meta` element that names another encoding than the one we write."""
    declared = _CHARSET.search(text)
    if declared and declared[1].lower() not in ("utf-8", "utf8"):
        yield Replacement(*declared.span(1), "utf-8")


@dataclass(frozen=True)
class _HtmlBlock:
    pieces: list[Piece]
    text: str  # of the file
    line_end: str
    locate: Locate

    @property
    def start(self) -> int:
        return next(piece.span.start for piece in self.pieces if piece.is_visible)

    def runs(self) -> Iterable[list[Piece]]:
        return split_lines(self.pieces)

    def readings(self) -> list[list[list[Piece]]]:
        return readings(self.pieces, self.runs())

    def draft(self, run: list[Piece]) -> Draft:
        return spliced_draft(PlainText(split_references(peel(run)[1])), self.locate, escape_in)

    def slot(self, run: list[Piece], inline: Inline, place: int) -> Slot:
        span = Span(run[0].span.start, run[-1].span.end)

        def render(translation: TranslatedSegment) -> str:
            if initial := find_initial(run):
                plain = Inline([piece for piece in run if piece not in initial])
                words = plain.render(translation, escape)
                words[0] = initial.put_back(words[0])
            else:
                words = inline.render(translation, escape)
            raw = self.text[span.start : span.end]
            if "&nbsp;" in raw and "\u00a0" not in raw:
                words = [word.replace("\u00a0", "&nbsp;") for word in words]
            lines = raw.strip().splitlines()
            if len(lines) == 1 or not inline.is_wrapped:
                return " ".join(words)
            indent = lines[-1][: margins(lines[-1])[0]]
            width = max(_MIN_WRAP_WIDTH, len(indent + lines[0]), *map(len, lines))
            return (self.line_end + indent).join(wrap(words, width, len(indent), len(indent)))

        locations = PlainText(split_references(run)).locations(self.locate)
        return Slot.in_place(inline.segment(locations), span, render, place)


def html_blocks(pieces: list[Piece], text: str, line_end: str, locate: Locate) -> list[MarkedBlock]:
    runs = (run for run in split_blocks(pieces) if any(piece.is_visible for piece in run))
    return [_HtmlBlock(run, text, line_end, locate) for run in runs]
