"""Markdown's inline syntax as pieces.

markdown-it gives inline tokens no positions. So a first rule, which never matches, leaves a
marker at each place where the parser tries its rules.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from docdecoder.core.document import Span
from docdecoder.formats.html.elements import DIVIDER, tag_piece
from docdecoder.formats.html.tokenizer import TEMPLATE_EXPRESSION, TEMPLATE_STATEMENT
from docdecoder.formats.markup.inline import Kind, Piece

MAX_NESTING = 100  # a list takes two levels

# The common extensions, which CommonMark would take for text.
_EXTENSION = re.compile(
    rf"(?P<verbatim>{TEMPLATE_EXPRESSION}|\[\[[^\[\]\n]{{1,200}}\]\]|(?<!\w):[a-z][\w+-]{{1,40}}:(?!\w)"
    r"|(?<![\w$])\$(?=[^\s\d$])[^$\n]{1,200}(?<=\S)\$(?!\w))"
    r"|(?P<divider>\$\$[^$]{1,5000}\$\$|(?<![^\n])(?:\[\^[^\]\s]{1,80}\]:|\[![A-Za-z]{1,20}\][+-]?"
    rf"|(?::::|!!!|\?\?\?\+? |=== \")[^\n]*)|\A\[[ xX]\](?=\s)|{TEMPLATE_STATEMENT})"
    r"|(?P<point>\[\^[^\]\s]{1,80}\]|\{[#.:][^{}\n]{1,200}\})"
)
_ADDRESS = re.compile(r"(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)\]*_~'\"]")
_LONGEST_ADDRESS = 2000
_CALLOUT = re.compile(r"\[![A-Za-z]{1,20}\]")


def _mark_position(state: StateInline, silent: bool) -> bool:
    if not silent:
        state.push("position", "", 0).meta = {"start": state.pos, "limit": state.posMax}
    return False


def _extension(state: StateInline, silent: bool) -> bool:
    # When a link's text is being measured, a match would count as a link inside it.
    match = None if silent else _EXTENSION.match(state.src, state.pos, state.posMax)
    if match:
        state.push(str(match.lastgroup), "", 0)
        state.pos = match.end()
    return bool(match)


def _within_address(state: StateInline, silent: bool) -> bool:
    """An underscore in a bare address is no emphasis."""
    if silent or state.src[state.pos] != "_":
        return False
    start = max(state.pos - _LONGEST_ADDRESS, state.src.rfind(" ", 0, state.pos), 0)
    address = _ADDRESS.search(state.src, start, min(state.posMax, start + 2 * _LONGEST_ADDRESS))
    if not address or not address.start() < state.pos < address.end() or "](" in address[0]:
        return False
    state.push("text", "", 0).content = "_"
    state.pos += 1
    return True


PARSER = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
PARSER.disable("text_join")
PARSER.core.ruler.disable("inline")  # blocks are parsed one by one, once they are located
PARSER.inline.ruler.before("text", "position", _mark_position)
PARSER.inline.ruler.before("text", "extension", _extension)
PARSER.inline.ruler.before("text", "address", _within_address)


def inline_pieces(text: str, definitions: dict[str, Any]) -> list[Piece]:
    """Cut inline Markdown into pieces that are named after their HTML elements."""
    tokens = PARSER.inline.parse(text, PARSER, definitions, [])
    markers = [index for index, token in enumerate(tokens) if token.type == "position"]
    starts = [tokens[index].meta["start"] for index in markers] + [len(text)]
    pieces: list[Piece] = []
    label_start = 0
    for number, index in enumerate(markers):
        group = tokens[index + 1 : markers[number + 1] if number + 1 < len(markers) else None]
        start, end = starts[number], starts[number + 1]
        limit = min(end, tokens[index].meta["limit"])  # within a link, the end of its text
        if limit < end:
            group = group[:-1]
        elif group and group[-1].type == "link_open":
            label_start = end
        pieces += _group_pieces(text, Span(start, limit), group)
        if limit < end:
            closer = text[limit:end].replace("\n", " ")
            if closer in ("]", "][]"):  # the text was the label too, and is about to change
                closer = f"][{' '.join(text[label_start:limit].split())}]"
            pieces.append(Piece(Kind.CLOSE, closer, name="a", span=Span(limit, end)))
    if _CALLOUT.match(text) and "\n" in text:  # the rest of its first line is its title
        end = text.index("\n")
        pieces = [
            Piece(Kind.POINT, "\n", name=DIVIDER, span=one.span) if one.span.start == end else one
            for one in pieces
        ]
    return _protect_addresses(_merge_text(pieces))


def _group_pieces(text: str, span: Span, group: list[Token]) -> Iterator[Piece]:
    """Yield the pieces for the tokens that one rule made of `span`."""
    raw = text[span.start : span.end]
    one_line = raw.replace("\n", " ")
    kind = group[0].type if group else "text"
    if kind in ("softbreak", "hardbreak"):
        if raw.startswith("\\") or text.endswith("  ", 0, span.start):
            yield Piece(Kind.POINT, raw, name=DIVIDER, span=span)
        else:
            yield Piece(Kind.TEXT, " ", "\n", span=span)
    elif kind == "html_inline":
        yield tag_piece(one_line, span)
    elif kind == "link_open" and len(group) == 1:
        yield Piece(Kind.OPEN, raw, name="a", span=span)
    elif kind == "code_inline" and group[0].content.strip():
        yield Piece(Kind.VERBATIM, one_line, group[0].content, span=span)
    elif kind == "verbatim" or (kind == "link_open" and group[0].markup == "autolink"):
        yield Piece(Kind.VERBATIM, one_line, raw.strip("<>"), span=span)
    elif kind in ("image", "point", "divider", "link_open", "code_inline"):
        yield Piece(Kind.POINT, one_line, name=DIVIDER if kind == "divider" else "", span=span)
    elif kind == "text_special":  # an escape or an entity
        yield Piece(Kind.TEXT, raw, group[0].content, span=span)
    else:
        yield from _emphasis_pieces(span, group)


def _emphasis_pieces(span: Span, group: list[Token]) -> Iterator[Piece]:
    start = span.start
    for token in group:
        raw = token.markup if token.nesting else token.content
        place = Span(start, start + len(raw))
        if token.nesting:
            yield Piece(Kind.OPEN if token.nesting > 0 else Kind.CLOSE, raw, "", token.tag, place)
        elif raw:
            yield Piece(Kind.TEXT, raw, raw, span=place)
        start = place.end


def _merge_text(pieces: list[Piece]) -> Iterator[Piece]:
    """Join the stretches of literal text that the parser cut at punctuation."""
    for is_literal, run in groupby(pieces, lambda p: p.kind is Kind.TEXT and p.raw == p.text):
        parts = list(run)
        if is_literal:
            text = "".join(part.text for part in parts)
            parts = [
                Piece(Kind.TEXT, text, text, span=Span(parts[0].span.start, parts[-1].span.end))
            ]
        yield from parts


def _protect_addresses(pieces: Iterator[Piece]) -> list[Piece]:
    """Make bare addresses verbatim, as an escape inside one would break it."""
    result = []
    for piece in pieces:
        if piece.kind is not Kind.TEXT or not _ADDRESS.search(piece.text):
            result.append(piece)
            continue
        start = piece.span.start
        for index, part in enumerate(re.split(f"({_ADDRESS.pattern})", piece.text)):
            kind = Kind.VERBATIM if index % 2 else Kind.TEXT
            result.append(Piece(kind, part, part, span=Span(start, start + len(part))))
            start += len(part)
    return result
