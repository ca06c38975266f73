"""HTML cut into pieces by the standard library's parser."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise

from docdecoder.core.document import Span
from docdecoder.formats.base import ParseError
from docdecoder.formats.html.elements import tag_piece
from docdecoder.formats.markup.inline import Kind, Piece

TEMPLATE_EXPRESSION = r"\{\{[^{}]{1,200}\}\}"
TEMPLATE_STATEMENT = r"\{%[^{}]{1,200}%\}"

_TEMPLATE = re.compile(f"({TEMPLATE_EXPRESSION})|{TEMPLATE_STATEMENT}")
_LONG_NUMBER_REFERENCE = re.compile(r"&#\d{100}")  # more than int() may be asked to read


class Tokenizer(HTMLParser):
    """Cuts HTML into pieces. The parser reports where each starts, which is where the last ends."""

    def __init__(self, text: str, span: Span) -> None:
        super().__init__(convert_charrefs=True)
        self._text = text
        self._span = span
        breaks = re.finditer("\n", text[span.start : span.end] + "\n")
        self._line_starts = [span.start, *(span.start + match.end() for match in breaks)]
        self._starts: list[tuple[int, bool]] = []  # offset, and whether it is text

    def pieces(self) -> list[Piece]:
        if reference := _LONG_NUMBER_REFERENCE.search(self._text, *self._span):
            raise ParseError(reference.start(), "a character reference of over 100 digits")
        try:
            # The line end flushes the last text. close() would instead retry every "<" of an
            # unfinished tag, in quadratic time.
            self.feed(self._text[self._span.start : self._span.end] + "\n")
        except AssertionError as error:  # its way to refuse "<![...": not a bug here
            raise ParseError(self._position(), "malformed HTML declaration") from error
        if self._position() < self._span.end:
            raise ParseError(self._position(), "a tag, comment or script here is never closed")
        pieces: list[Piece] = []
        for (start, is_text), (end, _) in pairwise([*self._starts, (self._span.end, False)]):
            if is_text:
                pieces += self._text_pieces(start, end)
            else:
                pieces.append(tag_piece(self._text[start:end], Span(start, end)))
        return pieces

    def _text_pieces(self, start: int, end: int) -> Iterator[Piece]:
        for template in _TEMPLATE.finditer(self._text, start, end):
            yield self._text_piece(start, template.start())
            raw, span = template[0], Span(*template.span())
            if template[1]:
                yield Piece(Kind.VERBATIM, raw, raw, span=span)
            else:
                yield Piece(Kind.POINT, raw, name="template", span=span)
            start = template.end()
        yield self._text_piece(start, end)

    def _text_piece(self, start: int, end: int) -> Piece:
        raw = self._text[start:end]
        return Piece(Kind.TEXT, raw, html.unescape(raw), span=Span(start, end))

    def _position(self) -> int:
        line, column = self.getpos()
        return min(self._line_starts[line - 1] + column, self._span.end)

    def handle_data(self, data: str) -> None:
        if not self._starts or not self._starts[-1][1]:
            self._starts.append((self._position(), True))

    def _handle_markup(self, *_: object) -> None:
        self._starts.append((self._position(), False))

    handle_starttag = handle_endtag = handle_startendtag = _handle_markup  # type: ignore[assignment]
    handle_comment = handle_decl = handle_pi = unknown_decl = _handle_markup  # type: ignore[assignment]
