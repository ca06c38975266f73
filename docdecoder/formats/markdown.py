"""Markdown: CommonMark with tables, by markdown-it-py. Code and front matter stay as they are."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Any

from markdown_it.token import Token

from docdecoder.document import Span, TranslatedSegment
from docdecoder.formats.base import ParseError, Slot, SplicedFile
from docdecoder.formats.html import html_slots, split_runs
from docdecoder.formats.inline import Inline, Kind, Piece
from docdecoder.formats.layout import wrap
from docdecoder.formats.markdown_inline import MAX_NESTING, PARSER, inline_pieces

_LINE_BREAK = re.compile(r"\r\n|\r|\n")  # CommonMark's
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n(?=\S).*?^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M)
_SPECIAL = re.compile(r"[\\`*\[\]<~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(
    r"(?:-+|=+|\*+|_+|\+|#{1,6}|\d{1,9}[.)])$|[>|]|```|~~~|:?-+:?\||<[/!?a-zA-Z]"
)
_EMPHASIS = {"em", "strong", "s"}
_MIN_WRAP_WIDTH = 40  # columns


@dataclass(frozen=True)
class _Block:
    """The inline text of a paragraph, heading or cell, without the marks of its containers."""

    text: str
    starts: list[int]  # of each line, in `text`
    offsets: list[int]  # of each line, in the file
    margin: str  # what precedes a continuation line
    width: int
    is_cell: bool

    def offset(self, position: int) -> int:
        line = bisect_right(self.starts, position) - 1
        return self.offsets[line] + position - self.starts[line]


class MarkdownFile(SplicedFile):
    """One document. A segment is a paragraph, a heading or a table's cell."""

    format = "markdown"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        self._lines = _LINE_BREAK.split(self._text)
        self._line_starts = [0, *(end.end() for end in _LINE_BREAK.finditer(self._text))]
        self._line_starts.append(len(self._text))
        self._definitions: dict[str, Any] = {}  # of reference links
        body = self._text
        if front_matter := _FRONT_MATTER.match(body):
            body = "\n" * front_matter[0].count("\n") + body[front_matter.end() :].lstrip("\r")
        return [("1", list(self._slots(PARSER.parse(body, self._definitions))))]

    def _slots(self, tokens: list[Token]) -> Iterator[Slot]:
        column = 0  # up to which a table's row has been read
        for before, token in pairwise([Token("", "", 0), *tokens]):
            if token.map is None:
                continue
            start, end = (self._line_starts[line] for line in token.map)
            if token.level >= MAX_NESTING - 1:
                raise ParseError(start, "lists or quotations are nested too deeply")
            if token.type == "tr_open":
                column = 0
            elif token.type == "html_block":
                yield from self._html_slots(token, Span(start, end))
            elif token.type == "inline" and token.content:
                is_cell = before.type in ("td_open", "th_open")
                block = self._locate(token.content, token.map[0], column if is_cell else None)
                column = block.offsets[0] - start + len(block.text)
                yield from self._block_slots(block)

    def _html_slots(self, token: Token, span: Span) -> Iterator[Slot]:
        if token.level and self._text[slice(*span)].lstrip().startswith(">"):
            return  # the quotation marks of later lines would be taken for text
        try:
            found = list(html_slots(self._text, span, self._line_end))
        except ParseError:  # a blank line may cut an element into several blocks
            return
        for slot, needs_links in found:
            self.needs_links |= needs_links
            yield slot

    def _locate(self, content: str, first_line: int, column: int | None) -> _Block:
        """Find a block's text in the file. For a cell, `column` is where to start looking."""
        parts = [line.lstrip() for line in content.split("\n")]
        lines = self._lines[first_line : first_line + len(parts)]
        if column is None:
            columns = [line.rfind(part) for line, part in zip(lines, parts, strict=True)]
        else:
            parts = [parts[0].replace("|", "\\|")]
            columns = [lines[0].find(parts[0], column)]
        if min(columns) < 0:
            raise ParseError(self._line_starts[first_line], "this Markdown cannot be kept intact")
        return _Block(
            text="\n".join(parts),
            starts=list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0)),
            offsets=[self._line_starts[first_line + i] + at for i, at in enumerate(columns)],
            margin=lines[-1][: columns[-1]],
            width=max(_MIN_WRAP_WIDTH, *map(len, lines)),
            is_cell=column is not None,
        )

    def _block_slots(self, block: _Block) -> Iterator[Slot]:
        for run in split_runs(inline_pieces(block.text, self._definitions)):
            run = _trim(run)
            if not run:
                continue
            span = Span(block.offset(run[0].span.start), block.offset(run[-1].span.end))
            inline = Inline([replace(piece, span=span) for piece in run])
            if inline.has_words:
                self.needs_links |= inline.needs_links
                yield self._slot(block, run, inline, span)

    def _slot(self, block: _Block, run: list[Piece], inline: Inline, span: Span) -> Slot:
        def render(translation: TranslatedSegment) -> str:
            words = self._render_words(run, inline, translation)
            if block.is_cell:
                return re.sub(r"(?<!\\)\|", r"\\|", " ".join(words))
            if run[0].span.start in block.starts and not words[0].startswith("<"):
                words[0] = _escape_block_start(words[0])
            if not inline.is_wrapped:
                return " ".join(words)
            margin = len(block.margin)
            lines = wrap(_glue_block_starts(words), block.width, margin, margin)
            return (self._line_end + block.margin).join(lines)

        return Slot.in_place(inline.segment(), *span, render)

    def _render_words(
        self, run: list[Piece], inline: Inline, translation: TranslatedSegment
    ) -> list[str]:
        """Write the plainest Markdown that parses to the source's markup and the right text."""
        wanted = self._markup("".join(piece.raw for piece in run))
        for escape in (_escape_ambiguous, _escape):
            words = inline.render(translation, escape)
            if self._markup(" ".join(words)) == wanted:
                return words
        # Whether * opens or closes depends on its neighbours. HTML's tags always do.
        return Inline([_as_html(piece) for piece in run]).render(translation, _escape)

    def _markup(self, text: str) -> Counter[tuple[Kind, str]]:
        pieces = inline_pieces(text, self._definitions)
        return Counter((p.kind, p.name) for p in pieces if p.kind is not Kind.TEXT)


def _trim(run: list[Piece]) -> list[Piece]:
    """Leave out the line ends around a run, behind which lie the marks of containers."""
    kept = [i for i, piece in enumerate(run) if piece.kind is not Kind.TEXT or piece.raw.strip()]
    return run[kept[0] : kept[-1] + 1] if kept else []


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _escape_ambiguous(text: str) -> str:
    """Escape only what would vanish without showing up as markup."""
    return re.sub(r"\\|&(?=#?\w+;)", r"\\\g<0>", text)


def _escape_block_start(word: str) -> str:
    if not _BLOCK_START.match(word):
        return word
    return f"{word[:-1]}\\{word[-1]}" if word[0].isdigit() else f"\\{word}"


def _glue_block_starts(words: list[str]) -> list[str]:
    """Keep from the start of a line the words that would open a list or a heading there."""
    glued = words[:1]
    for word in words[1:]:
        if _BLOCK_START.match(word):
            glued[-1] += " " + word
        else:
            glued.append(word)
    return glued


def _as_html(piece: Piece) -> Piece:
    if piece.name not in _EMPHASIS or piece.raw.startswith("<"):
        return piece
    return replace(piece, raw=f"<{'/' * (piece.kind is Kind.CLOSE)}{piece.name}>")
