"""The content of XLIFF's sources and targets as pieces: text, tags and placeholders."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count

from docdecoder.core.document import Span
from docdecoder.formats.markup.inline import Kind, Piece, find_partners
from docdecoder.formats.markup.references import character_data
from docdecoder.formats.markup.xmltree import Element, escape

_CONTAINERS = ("g", "pc", "mrk")
_STARTS = {"bx": ("rid", "id"), "bpt": ("rid", "id"), "sc": ("id",), "sm": ("id",)}
_ENDS = {"ex": ("rid", "id"), "ept": ("rid", "id"), "ec": ("startRef",), "em": ("startRef",)}
_DELETIONS = ("x-sdl-deleted", "x-sdl-feedback-deleted")
_PLACEHOLDERS = ("x", "ph")
_LINE_BREAK_TYPES = ("lb", "xlf:lb")
_MARKUP_PLACEHOLDER = re.compile(r"START_|CLOSE_")  # Angular's ids for tags
_ANY_BREAK = re.compile(r"(\n\s*|[ \t]{2,}|\t)")
_NO_TRANSLATE = re.compile(r"""\stranslate\s*=\s*["']no""")
_UNINDENTED_BREAK = re.compile(r"(\n+(?=\S))")  # an indented one is only the XML's layout

_ReadText = Callable[[str | None, Span], Iterable[Piece]]  # given parsed text and its place


class InlineReader:
    def __init__(self, text: str, line_end: str, root: Element) -> None:
        self._text = text
        self._line_end = line_end
        preserves_space = any(element.get("xml:space") == "preserve" for element in root.iter())
        self._kept_break = _ANY_BREAK if preserves_space else _UNINDENTED_BREAK

    def source(self, element: Element) -> list[Piece]:
        """Read content whose markup a translation is to copy."""
        pieces = _protect_marked(list(self._pieces(element, self._source_text)))
        return list(map(_as_point, pieces)) if _has_fixed_order(element) else pieces

    def target(self, element: Element) -> list[Piece]:
        """Read content that is edited where it stands."""
        read = self._pieces(element, lambda _, span: character_data(self._text, *span))
        return _protect_marked(list(read))

    def _pieces(self, parent: Element, read_text: _ReadText) -> Iterator[Piece]:
        text, start = parent.text, parent.content_start
        for child in parent.children():
            yield from read_text(text, Span(start, child.start))
            span = Span(child.start, child.end)
            raw = self._text[child.start : child.end]
            is_protected = child.get("translate") == "no" or child.get("mtype") == "protected"
            if _is_deleted(child):
                yield Piece(Kind.POINT, "", span=span)
            elif is_protected and child.tag != "sm":
                shown = "".join(child.itertext())
                yield Piece(Kind.VERBATIM if shown.strip() else Kind.POINT, raw, shown, span=span)
            elif child.tag in _CONTAINERS and child.content_start < child.end:
                start_tag, end_tag = child.tags(self._text)
                yield Piece(
                    Kind.OPEN, start_tag, "", child.tag, Span(child.start, child.content_start)
                )
                yield from self._pieces(child, read_text)
                yield Piece(Kind.CLOSE, end_tag, "", child.tag, Span(child.content_end, child.end))
            else:
                yield _code_piece(child, raw, span)
            text, start = child.tail, child.end
        yield from read_text(text, Span(start, parent.content_end))

    def _source_text(self, text: str | None, span: Span) -> Iterator[Piece]:
        for index, part in enumerate(self._kept_break.split(text or "")):
            raw = escape(part).replace("\n", self._line_end)
            if index % 2:
                yield Piece(Kind.POINT, raw, "\n", span=span)
            elif part:
                yield Piece(Kind.TEXT, raw, part, span=span)


def _is_deleted(mark: Element) -> bool:
    """A tracked deletion of Trados or memoQ."""
    return mark.get("mtype") in _DELETIONS or mark.get_local("tctype") == "del"


def _protect_marked(pieces: list[Piece]) -> list[Piece]:
    """Make the text between <sm translate="no"/> and its <em/> verbatim."""
    for start, end in find_partners(pieces).items():
        if _NO_TRANSLATE.search(pieces[start].raw):
            pieces[start:end] = [
                replace(one, kind=Kind.VERBATIM) if one.is_visible else one
                for one in pieces[start:end]
            ]
    return pieces


def _has_fixed_order(element: Element) -> bool:
    return any(code.get("canReorder") in ("no", "firstNo") for code in element.iter())


def _as_point(piece: Piece) -> Piece:
    """Nameless points keep their order."""
    is_code = piece.kind not in (Kind.TEXT, Kind.VERBATIM)
    return replace(piece, kind=Kind.POINT, name="") if is_code else piece


def _code_piece(code: Element, raw: str, span: Span) -> Piece:
    for kind, table in ((Kind.OPEN, _STARTS), (Kind.CLOSE, _ENDS)):
        if code.tag in table:
            name = next(filter(None, map(code.get, table[code.tag])), "")
            return Piece(kind, raw, name=f"#{name}", span=span)
    if code.get("ctype", code.get("subType")) in _LINE_BREAK_TYPES:
        return Piece(Kind.POINT, raw, "\n", span=span)
    identifier = code.get("id", raw)
    is_value = code.tag in _PLACEHOLDERS and not _MARKUP_PLACEHOLDER.match(identifier)
    return Piece(Kind.POINT, raw, name=identifier if is_value else "", span=span)


def label_placeholders(pieces: list[Piece]) -> dict[str, str]:
    """Name "{1}", "{2}"... the codes that stand where a word would, so that grammar sees them."""
    text = "".join(piece.text for piece in pieces)
    unused = (label for number in count(1) if (label := f"{{{number}}}") not in text)
    labels: dict[str, str] = {}
    position = 0
    for piece in pieces:
        before, after = text[position - 1 : position], text[position : position + 1]
        is_word = re.fullmatch(r"[\s(\[\"“‘$€£#]?", before) and not after.isalnum()
        if piece.kind is Kind.POINT and piece.name and is_word and piece.name not in labels:
            labels[piece.name] = next(unused)
        position += len(piece.text)
    return labels if text.strip() else {}


def with_labels(pieces: Iterable[Piece], labels: dict[str, str]) -> list[Piece]:
    return [
        replace(piece, kind=Kind.VERBATIM, text=labels[piece.name])
        if piece.kind is Kind.POINT and piece.name in labels
        else piece
        for piece in pieces
    ]
