"""The character references and CDATA sections of HTML and XML, as pieces with exact places."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from docdecoder.formats.editing.plaintext import literal, split_escapes
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.markup.xmltree import escape

_REFERENCE = re.compile(r"&#?\w+;?")
_NOT_CHARACTER_DATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<\?.*?\?>", re.DOTALL)
_CDATA = "#cdata"


def split_references(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Make each reference in the text of HTML or WebVTT a piece of its own."""
    for piece in pieces:
        if piece.kind is Kind.TEXT and "&" in piece.raw and piece.raw != piece.text:
            yield from split_escapes(piece.raw, piece.span.start, _REFERENCE, html.unescape)
        else:
            yield piece


def character_data(text: str, start: int, end: int) -> Iterator[Piece]:
    """Cut up the well-formed XML between two tags."""
    for match in _NOT_CHARACTER_DATA.finditer(text, start, end):
        yield from split_escapes(text[start : match.start()], start, _REFERENCE, html.unescape)
        if match[1]:
            yield replace(literal(match[1], match.start(1)), name=_CDATA)
        start = match.end()
    yield from split_escapes(text[start:end], start, _REFERENCE, html.unescape)


def escape_in(text: str, piece: Piece) -> str:
    """Make text safe at the place of a piece."""
    escaped = escape(text)
    if piece.name != _CDATA or (escaped == text and "]" not in text):
        return escaped
    return f"]]>{escaped}<![CDATA[" if set(text) & set("]>") else html.unescape(escaped)
