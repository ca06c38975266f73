"""A Word paragraph as pieces, and back.

Word has no inline tags: each run states its whole formatting. So the commonest formatting counts
as none, any other as a pair of tags, and the pieces hold numbered marks from which runs are made.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from docdecoder.core.document import Span
from docdecoder.formats.html.elements import DIVIDER
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.markup.references import character_data
from docdecoder.formats.markup.xmltree import Element, escape

_CONTAINERS = ("hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "dir", "bdo")
_PROPERTIES = ("pPr", "rPr", "smartTagPr", "customXmlPr")
_LEFT_BY_LAYOUT = ("proofErr", "lastRenderedPageBreak", "softHyphen")
_BREAKS = {"br": "br", "cr": "br", "tab": DIVIDER, "ptab": DIVIDER}  # with their names as pieces
_MARK = re.compile(r"\x01(\d+)\x02")  # XML cannot hold these characters
# Runs that differ only in these look the same.
_INVISIBLE_PROPERTY = re.compile(
    r"<(?:\w+:)?(?:lang|noProof)\b[^>]*/>|\s\w+:hint=\S\w+\S|</?(?:\w+:)?rPr/?>|<\w+:rFonts/>"
)


class TextElement(NamedTuple):
    """A `t`, with what is around it."""

    element: Element
    formatting: str  # its run's `rPr`, as written
    holder: Element  # of its run


@dataclass(frozen=True)
class _Item:
    """One thing in a paragraph, with the XML that writes it again."""

    piece: Piece
    xml: str = ""
    formatting: str = ""  # of text
    role: str = ""  # in a field: begin, separate or end


class Paragraph:
    def __init__(self, text: str, element: Element, hidden_styles: Collection[str]) -> None:
        self._text = text
        self._hidden_styles = hidden_styles
        self.prefix = element.prefix
        self.texts: list[TextElement] = []
        properties = element.child("pPr")
        self.span = Span(
            properties.end if properties is not None else element.content_start, element.content_end
        )
        items = list(_join_fields(list(self._items(element))))
        lengths: Counter[str] = Counter()
        for item in items:
            lengths[item.formatting] += len(item.piece.text.strip()) * (not item.xml)
        self._usual = max(lengths, key=lengths.__getitem__, default="")
        self._marks: list[tuple[str, str | None]] = []  # XML, and the formatting that it starts
        self.pieces = list(self._pieces(items))

    def as_xml(self, marked: str) -> str:
        """Make runs of escaped text and the pieces' marks."""
        parts, formatting = [], self._usual
        for index, part in enumerate(_MARK.split(marked)):
            if index % 2:
                xml, started = self._marks[int(part)]
                parts.append(xml)
                formatting = formatting if started is None else started
            elif part:
                parts.append(text_run(self.prefix, formatting, part))
        return "".join(parts)

    def _mark(self, xml: str, formatting: str | None = None) -> str:
        self._marks.append((xml, formatting))
        return f"\x01{len(self._marks) - 1}\x02"

    def _pieces(self, items: list[_Item]) -> Iterator[Piece]:
        current = usual = _look(self._usual)
        for item in [*items, _Item(Piece(Kind.CLOSE, ""))]:
            piece, look = item.piece, current
            if piece.kind in (Kind.OPEN, Kind.CLOSE) or piece.name == DIVIDER:
                look = usual
            elif piece.kind is Kind.TEXT and (piece.is_visible or current != usual):
                look = _look(item.formatting)
            if look != current and current != usual:
                yield Piece(Kind.CLOSE, self._mark("", self._usual), name="span")
            if look != current and look != usual:
                yield Piece(Kind.OPEN, self._mark("", item.formatting), name="span")
            current = look
            if item.xml:
                # Text must never be put behind an end tag, where no `t` is.
                span = Span(0, 0) if piece.kind is Kind.CLOSE else piece.span
                yield replace(piece, raw=self._mark(item.xml), span=span)
            elif piece.text:
                yield replace(piece, raw=escape(piece.text))

    def _items(self, parent: Element) -> Iterator[_Item]:
        for child in parent.children():
            tag = child.tag if child.prefix == self.prefix else ""
            content = child.child("sdtContent") if tag == "sdt" else child
            is_container = tag in _CONTAINERS or (tag == "fldSimple" and _is_link(self._raw(child)))
            if tag == "r":
                yield from self._run_items(child, parent)
            elif is_container and content is not None and len(content):
                yield from self._container_items(child, content)
            elif tag not in (*_PROPERTIES, *_LEFT_BY_LAYOUT):
                texts = child.descendants("t") if tag == "fldSimple" else []
                shown = "".join(one.text or "" for one in texts)
                yield _Item(_value(shown, Span(child.start, child.end)), self._raw(child))

    def _container_items(self, container: Element, content: Element) -> Iterator[_Item]:
        start = max(
            (one.end for one in content.children(*_PROPERTIES)), default=content.content_start
        )
        name = "a" if container.tag in ("hyperlink", "fldSimple") else "ins"
        yield _Item(Piece(Kind.OPEN, "", name=name), self._text[container.start : start])
        yield from self._items(content)
        yield _Item(
            Piece(Kind.CLOSE, "", name=name), self._text[content.content_end : container.end]
        )

    def _run_items(self, run: Element, holder: Element) -> Iterator[_Item]:
        formatting = "".join(map(self._raw, run.children("rPr")))
        start_tag, end_tag = run.tags(self._text)
        is_shown = not is_hidden(run, self._hidden_styles)
        for child in run.children():
            span = Span(child.start, child.end)
            if child.tag == "t" and is_shown:
                self.texts.append(TextElement(child, formatting, holder))
                pieces = character_data(self._text, child.content_start, child.content_end)
                yield from (_Item(piece, "", formatting) for piece in pieces)
            elif child.tag == "noBreakHyphen" and is_shown:
                yield _Item(Piece(Kind.TEXT, "", "‑", span=span), "", formatting)
            elif child.tag not in (*_PROPERTIES, *_LEFT_BY_LAYOUT):
                name = _BREAKS.get(child.tag, "") if is_shown else ""
                piece = Piece(Kind.POINT, "", "\n" if name else "", name, span)
                role = child.get(f"{self.prefix}fldCharType", "")
                yield _Item(piece, start_tag + formatting + self._raw(child) + end_tag, role=role)

    def _raw(self, element: Element) -> str:
        return self._text[element.start : element.end]


def is_hidden(owner: Element, hidden_styles: Collection[str]) -> bool:
    """Of a run or a style. Its own formatting overrides that of the style that it names."""
    properties = [one for group in owner.children("rPr") for one in group.children()]
    values = {one.tag: one.get_local("val") for one in [*owner.children("basedOn"), *properties]}
    if "vanish" in values:
        return values["vanish"] not in ("0", "false", "off")
    return values.get("rStyle", values.get("basedOn")) in hidden_styles


def text_run(prefix: str, formatting: str, escaped: str, tag: str = "t") -> str:
    text = f'<{prefix}{tag} xml:space="preserve">{escaped}</{prefix}{tag}>'
    return f"<{prefix}r>{formatting}{text}</{prefix}r>"


def _look(formatting: str) -> str:
    return _INVISIBLE_PROPERTY.sub("", _INVISIBLE_PROPERTY.sub("", formatting))


def _is_link(xml: str) -> bool:
    return "HYPERLINK" in xml


def _value(shown: str, span: Span) -> Piece:
    return Piece(Kind.VERBATIM if shown.strip() else Kind.POINT, "", shown.strip(), span=span)


def _join_fields(items: list[_Item]) -> Iterator[_Item]:
    """Word works out what a field shows, so it is one value. The words of a link are text.

    A field that runs over paragraphs, such as a table of contents, is left as single points.
    """
    ends: dict[int, int] = {}
    opened: list[int] = []
    for index, item in enumerate(items):
        if item.role == "begin":
            opened.append(index)
        elif item.role == "end" and opened:
            ends[opened.pop()] = index
    closers: set[int] = set()
    index = 0
    while index < len(items):
        item, end = items[index], ends.get(index, index)
        field = items[index : end + 1]
        code = next((at for at, one in enumerate(field, 1) if one.role == "separate"), None)
        if code and _is_link(xml := "".join(one.xml for one in field[:code])):
            closers.add(end)
            item, end = _Item(Piece(Kind.OPEN, "", name="a"), xml), index + code - 1
        elif index in closers:
            item = _Item(Piece(Kind.CLOSE, "", name="a"), item.xml)
        elif end > index:
            item = _whole_field(field)
        yield item
        index = end + 1


def _whole_field(field: list[_Item]) -> _Item:
    found = re.match(r"<(\w+:)?", field[0].xml)
    prefix = (found and found[1]) or ""
    xml = (one.xml or text_run(prefix, one.formatting, escape(one.piece.text)) for one in field)
    shown = "".join(one.piece.text for one in field)
    return _Item(
        _value(shown, Span(field[0].piece.span.start, field[-1].piece.span.end)), "".join(xml)
    )
