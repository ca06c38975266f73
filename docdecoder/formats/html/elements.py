"""Kinds of elements, and the runs of text that they make."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from docdecoder.core.document import Span
from docdecoder.formats.editing.layout import ends_sentence
from docdecoder.formats.editing.plaintext import fixed_break
from docdecoder.formats.markup.inline import Kind, Piece, find_partners, has_words

DIVIDER = "divider"  # the name of a point at which a segment ends
BLOCKS = {
    *("p", "div", "ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tr", "td", "th"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "blockquote", "html", "head", "title", "body"),
}
_CODE = {"code", "kbd", "samp", "var", "tt", "math"}
INLINE = _CODE | {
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
_CONTROLS = ("button", "label", "output")  # inline if they stand among words
NO_TRANSLATE = re.compile(
    r"""\stranslate\s*=\s*["']?no\b"""
    r"""|\sclass\s*=\s*(?:["'](?:[^"']{0,2000}\s)?)?notranslate(?![\w-])""",
    re.IGNORECASE,
)
PAGE_OR_NOTE_MARK = re.compile(
    r"""<[^<>]{0,2000}?\s(?:epub:type|role)\s*=\s*["'][^"']{0,200}\b(?:pagebreak|noteref)\b"""
)
_TRANSLATE = re.compile(r"""\stranslate\s*=\s*["']?yes\b""", re.IGNORECASE)
_SELF_CLOSING = re.compile(r"""(?:\A<[^\s/]*|[\s"']|\s[\w-]+)/>\Z""")  # not <a href=/a/>
_FOOTNOTE_MARK = re.compile(r"\[.{1,20}\]|[\d*†‡, ]+")


def tag_piece(raw: str, span: Span) -> Piece:
    """Classify a tag. Comments and declarations are nameless points."""
    tag = re.match(r"<(/?)([a-zA-Z][^\s/>]*)", raw)
    if tag is None:
        return Piece(Kind.POINT, raw, span=span)
    name = tag[2].lower()
    if name in _VOID or (raw.endswith("/>") and _SELF_CLOSING.search(raw)):
        return Piece(Kind.POINT, raw, "\n" if name == "br" else "", name, span)
    return Piece(Kind.CLOSE if tag[1] else Kind.OPEN, raw, "", name, span)


def split_runs(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Group pieces into the runs that are translated as one."""
    return (run for block in split_blocks(pieces) for run in split_lines(block))


def readings(pieces: Sequence[Piece], runs: Iterable[list[Piece]]) -> list[list[list[Piece]]]:
    """List the ways to part a block: as `runs`, at every line break, and not at all."""
    whole = [
        piece if _is_inline(piece) else fixed_break(*piece.span)
        for piece in seal_untranslated(pieces)
    ]
    parts = groupby(whole, lambda piece: piece.kind is Kind.POINT and piece.text == "\n")
    lines = [list(line) for _, line in parts]
    return [list(filter(has_words, runs)), list(filter(has_words, lines)), [whole]]


def _is_inline(piece: Piece) -> bool:
    return piece.kind is Kind.TEXT or piece.name in INLINE


def split_blocks(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    runs = groupby(seal_untranslated(pieces), _is_inline)
    return (list(run) for is_inline, run in runs if is_inline)


def split_lines(run: list[Piece]) -> Iterator[list[Piece]]:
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


def seal_untranslated(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Merge each element that must stay as it is into one piece."""
    partners = find_partners(pieces)
    pieces = _with_inline_controls(pieces, partners)
    resumed: dict[int, int] = {}  # where an exception ends: the end of what is sealed around it
    index = 0
    while index < len(pieces):
        piece, end = pieces[index], resumed.get(index) or partners.get(index, index) + 1
        is_sealed = piece.name in _UNTRANSLATED or NO_TRANSLATE.search(piece.raw)
        if piece.kind is Kind.OPEN and is_sealed and index not in partners and index not in resumed:
            end = _implied_end(pieces, index)
        if index in resumed or (is_sealed and piece.name not in _UNTRANSLATED):
            first = index + (index not in resumed)
            opened = (at for at in range(first, end) if partners.get(at, end) < end - 1)
            exception = next((at for at in opened if _TRANSLATE.search(pieces[at].raw)), None)
            if exception is not None:
                resumed[partners[exception] + 1] = end
            if resumed.pop(index, None) or exception is not None:
                start, index = index, exception or end
                if start < index:
                    yield _merged(pieces[start:index], Kind.POINT, "", DIVIDER)
                continue
        before = pieces[index - 1].text if index else ""
        is_mark = PAGE_OR_NOTE_MARK.match(piece.raw) or (
            piece.name == "sup" and _is_footnote(before, pieces[index : min(end, index + 20)])
        )
        if piece.kind is Kind.OPEN and (is_sealed or is_mark):
            element = pieces[index:end]
            text = "" if is_mark or piece.name == "svg" else _text(element)
            yield _merged(element, Kind.VERBATIM if text.strip() else Kind.POINT, text, piece.name)
            index = end
        else:
            yield piece
            index += 1


def _merged(pieces: Sequence[Piece], kind: Kind, text: str, name: str) -> Piece:
    raw = "".join(piece.raw for piece in pieces)
    return Piece(kind, raw, text, name, Span(pieces[0].span.start, pieces[-1].span.end))


def _with_inline_controls(pieces: Sequence[Piece], partners: dict[int, int]) -> list[Piece]:
    """Rename the controls and custom elements that are part of a sentence."""
    renamed = list(pieces)
    for start, end in partners.items():  # inner ones first
        if pieces[start].name in _CONTROLS or "-" in pieces[start].name:
            beside = [*pieces[max(start - 1, 0) : start], *pieces[end + 1 : end + 2]]
            if has_words(beside) and all(_is_inline(renamed[at]) for at in range(start + 1, end)):
                renamed[start], renamed[end] = (
                    replace(pieces[at], name="span") for at in (start, end)
                )
    return renamed


def _implied_end(pieces: Sequence[Piece], start: int) -> int:
    """An element without an end tag runs to the next block-level tag."""
    later = range(start + 1, len(pieces))
    return next((index for index in later if pieces[index].name not in INLINE), len(pieces))


def _is_footnote(before: str, element: Sequence[Piece]) -> bool:
    """Tell a note's mark from an exponent or an ordinal's ending."""
    is_linked = any(piece.name == "a" for piece in element)
    is_mark = _FOOTNOTE_MARK.fullmatch(_text(element))
    return bool(is_mark and (is_linked or re.search(r"(?:[^\W\d]{4}|[.,;:!?”])$", before[-4:])))
