"""HTML, by the standard library's parser. Attributes, code and scripts are left as they are."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import groupby, pairwise

from docdecoder.core.document import Span, TranslatedSegment
from docdecoder.formats.base import ParseError, Slot
from docdecoder.formats.drafts import Draft
from docdecoder.formats.editing.edits import Edit
from docdecoder.formats.editing.layout import ends_sentence, margins, wrap
from docdecoder.formats.editing.plaintext import Label, PlainText, fixed_break
from docdecoder.formats.editing.splicing import spliced_draft
from docdecoder.formats.markup.blocks import BlockFile, MarkedBlock
from docdecoder.formats.markup.inline import Inline, Kind, Piece, find_partners, has_words, peel
from docdecoder.formats.markup.references import escape_in, split_references
from docdecoder.formats.markup.xmltree import declare_utf8, escape

TEMPLATE_EXPRESSION = r"\{\{[^{}]{1,200}\}\}"
TEMPLATE_STATEMENT = r"\{%[^{}]{1,200}%\}"

_CODE = {"code", "kbd", "samp", "var", "tt", "math"}
_INLINE = _CODE | {
    *("a", "abbr", "acronym", "b", "bdi", "bdo", "big", "br", "cite", "data", "del", "dfn", "em"),
    *("font", "i", "img", "input", "ins", "mark", "nobr", "picture", "q", "s", "small", "source"),
    *("span", "strike", "strong", "sub", "sup", "svg", "time", "u", "wbr"),
    "",  # comments
}
_UNTRANSLATED = _CODE | {"script", "style", "pre", "svg", "textarea"}
_VOID = {
    *("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"),
    *("track", "wbr"),
}
_NO_TRANSLATE = re.compile(
    r"""\stranslate\s*=\s*["']?no\b|\sclass\s*=\s*["']?[-\w ]{0,500}\bnotranslate\b""", re.I
)
_FOOTNOTE_MARK = re.compile(r"\[.{1,20}\]|[\d*†‡, ]+")
_TEMPLATE = re.compile(f"({TEMPLATE_EXPRESSION})|{TEMPLATE_STATEMENT}")
_CHARSET = re.compile(r"""<meta\b[^<>]{0,200}?charset\s*=\s*["']?([-\w]+)""", re.IGNORECASE)
_LONG_NUMBER_REFERENCE = re.compile(r"&#\d{100}")  # more than int() may be asked to read
_MIN_WRAP_WIDTH = 60  # columns


class HtmlFile(BlockFile):
    """One document. A segment is the text between two block-level tags."""

    format = "html"

    def _read_blocks(self) -> Iterable[MarkedBlock]:
        return html_blocks(self._text, Span(0, len(self._text)), self._line_end, self._line_label)

    def _declare(self, language: str | None) -> Iterable[Edit]:
        yield from declare_utf8(self._text)
        declared = _CHARSET.search(self._text)
        if declared and declared[1].lower() not in ("utf-8", "utf8"):
            yield Edit(*declared.span(1), "utf-8")


@dataclass(frozen=True)
class _HtmlBlock:
    pieces: list[Piece]
    text: str  # of the file
    line_end: str
    label: Label

    @property
    def start(self) -> int:
        return next(piece.span.start for piece in self.pieces if piece.is_visible)

    def runs(self) -> Iterable[list[Piece]]:
        return _split_lines(self.pieces)

    def readings(self) -> list[list[list[Piece]]]:
        return readings(self.pieces, self.runs())

    def draft(self, run: list[Piece]) -> Draft:
        return spliced_draft(PlainText(split_references(peel(run)[1])), self.label, escape_in)

    def slot(self, run: list[Piece], inline: Inline, place: int) -> Slot:
        span = Span(run[0].span.start, run[-1].span.end)

        def render(translation: TranslatedSegment) -> str:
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

        locations = PlainText(split_references(run)).locations(self.label)
        return Slot.in_place(inline.segment(locations), span, render, place)


def html_blocks(text: str, span: Span, line_end: str, label: Label) -> list[MarkedBlock]:
    """Find the blocks of the HTML in `span`."""
    blocks = _split_blocks(_Tokenizer(text, span).pieces())
    return [_HtmlBlock(run, text, line_end, label) for run in blocks if _text(run).strip()]


def tag_piece(raw: str, span: Span) -> Piece:
    """Classify a tag. Comments and declarations are nameless points."""
    tag = re.match(r"<(/?)([a-zA-Z][^\s/>]*)", raw)
    if tag is None:
        return Piece(Kind.POINT, raw, span=span)
    name = tag[2].lower()
    if name in _VOID or raw.endswith("/>"):
        return Piece(Kind.POINT, raw, "\n" if name == "br" else "", name, span)
    return Piece(Kind.CLOSE if tag[1] else Kind.OPEN, raw, "", name, span)


def split_runs(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Group pieces into the runs that are translated as one."""
    return (run for block in _split_blocks(pieces) for run in _split_lines(block))


def readings(pieces: Sequence[Piece], runs: Iterable[list[Piece]]) -> list[list[list[Piece]]]:
    """List the ways to part a block: as `runs`, at every line break, and not at all."""
    whole = [
        piece if _is_inline(piece) else fixed_break(*piece.span)
        for piece in _seal_untranslated(pieces)
    ]
    parts = groupby(whole, lambda piece: piece.kind is Kind.POINT and piece.text == "\n")
    lines = [list(line) for _, line in parts]
    return [list(filter(has_words, runs)), list(filter(has_words, lines)), [whole]]


def _is_inline(piece: Piece) -> bool:
    return piece.kind is Kind.TEXT or piece.name in _INLINE


def _split_blocks(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    runs = groupby(_seal_untranslated(pieces), _is_inline)
    return (list(run) for is_inline, run in runs if is_inline)


def _split_lines(run: list[Piece]) -> Iterator[list[Piece]]:
    """Split at each <br>, unless a sentence plainly runs on over it."""
    lines: list[list[Piece]] = [[]]
    for piece in run:
        if piece.name == "br":
            lines.append([])
        lines[-1].append(piece)
    joined = [list(lines[0])]
    for line, after in pairwise(lines):
        ending, beginning = _text(line).strip(), _text(after).strip()
        if ending and beginning[:1].islower() and not ends_sentence(ending) and " " in beginning:
            joined[-1] += after
        else:
            joined.append(after[1:])
    for line in joined:
        yield from _split_menu(line)


def _split_menu(run: list[Piece]) -> Iterator[list[Piece]]:
    """Split a row of links with no words between them: it is a menu, not a sentence."""
    links: list[list[Piece]] = []
    is_in_link = False
    for piece in run:
        if piece.name == "a" and piece.kind in (Kind.OPEN, Kind.CLOSE):
            is_in_link = piece.kind is Kind.OPEN
            if is_in_link:
                links.append([])
        if is_in_link or (piece.name == "a" and links):
            links[-1].append(piece)
        elif any(map(str.isalpha, piece.text)):
            links = []
            break
    if run:
        yield from links if len(links) > 1 else [run]


def _text(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _seal_untranslated(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Merge each element that must stay as it is into one piece."""
    partners = find_partners(pieces)
    index = 0
    while index < len(pieces):
        piece, end = pieces[index], partners.get(index, index) + 1
        is_sealed = piece.name in _UNTRANSLATED or _NO_TRANSLATE.search(piece.raw)
        if piece.kind is Kind.OPEN and is_sealed and index not in partners:
            end = _implied_end(pieces, index)
        before = pieces[index - 1].text if index else ""
        is_footnote = piece.name == "sup" and _is_footnote(
            before, pieces[index : min(end, index + 20)]
        )
        if piece.kind is Kind.OPEN and (is_sealed or is_footnote):
            element = pieces[index:end]
            text = "" if is_footnote or piece.name == "svg" else _text(element)
            raw = "".join(part.raw for part in element)
            span = Span(piece.span.start, element[-1].span.end)
            yield Piece(Kind.VERBATIM if text.strip() else Kind.POINT, raw, text, piece.name, span)
            index = end
        else:
            yield piece
            index += 1


def _implied_end(pieces: Sequence[Piece], start: int) -> int:
    """An element without an end tag runs to the next block-level tag."""
    later = range(start + 1, len(pieces))
    return next((index for index in later if pieces[index].name not in _INLINE), len(pieces))


def _is_footnote(before: str, element: Sequence[Piece]) -> bool:
    """Tell a note's mark from an exponent or an ordinal's ending."""
    is_linked = any(piece.name == "a" for piece in element)
    is_mark = _FOOTNOTE_MARK.fullmatch(_text(element))
    return bool(is_mark and (is_linked or re.search(r"(?:[^\W\d]{4}|[.,;:!?”])$", before[-4:])))


class _Tokenizer(HTMLParser):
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
