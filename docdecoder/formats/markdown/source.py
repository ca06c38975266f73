"""Markdown: CommonMark with tables, by markdown-it-py. Code and front matter stay as they are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, BinaryIO
from urllib.parse import unquote

from markdown_it.token import Token

from docdecoder.core.document import Replacement, Span
from docdecoder.formats.base import ParseError
from docdecoder.formats.editing.edits import EditBatch
from docdecoder.formats.html.attributes import attribute_slots
from docdecoder.formats.html.source import html_blocks
from docdecoder.formats.html.tokenizer import Tokenizer
from docdecoder.formats.markdown.block import MarkdownBlock
from docdecoder.formats.markdown.inline import MAX_NESTING, PARSER, inline_pieces
from docdecoder.formats.markup.blocks import BlockFile, MarkedBlock

_LINE_BREAK = re.compile(r"\r\n|\r|\n")  # CommonMark's
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=\S|\s*[\w-]+ ?[:=]).*?^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M
)
# MkDocs indents what an admonition or a tab holds, and CommonMark would take that for code.
_ADMONITION = re.compile(r"^((?:!!!|\?\?\?\+?|===) .*\n)((?:(?: {4}.*|[ \r]*)(?:\n|\Z))*+)", re.M)
_LINK_TARGET = re.compile(r"""(?:\]\(<?|\]: *|href=["'])#([^\s)>"']+)""")
_MIN_WRAP_WIDTH = 40  # columns


class MarkdownFile(BlockFile):
    """One document. A segment is a paragraph, a heading or a table's cell."""

    format = "markdown"

    def _read_blocks(self) -> Iterable[MarkedBlock]:
        self._lines = _LINE_BREAK.split(self._text)
        self._line_starts = [0, *(end.end() for end in _LINE_BREAK.finditer(self._text))]
        self._line_starts.append(len(self._text))
        self._definitions: dict[str, Any] = {}  # of reference links
        body = self._text
        if front_matter := _FRONT_MATTER.match(body):
            body = "\n" * front_matter[0].count("\n") + body[front_matter.end() :].lstrip("\r")
        tokens = PARSER.parse(_ADMONITION.sub(_dedent, body), self._definitions)
        self._headings: list[MarkdownBlock] = []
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
                yield from self._html_blocks(token, Span(start, end))
            elif token.type == "inline" and token.content:
                is_cell = before.type in ("td_open", "th_open")
                block = self._block(token.content, token.map[0], column if is_cell else None)
                column = block.offsets[0] - start + len(block.text)
                self._attributes += block.attributes()
                if before.type == "heading_open":
                    self._headings.append(block)
                if any(piece.is_visible for piece in block.pieces):
                    yield block

    def _relabel(self, language: str | None) -> Iterator[Replacement]:
        yield from super()._relabel(language)
        yield from self._anchors(self._headings if language else [])

    def write_edited(
        self, batches: Iterable[EditBatch], out: BinaryIO, language: str | None
    ) -> None:
        edits = [edit for batch in batches for edit in batch.edits]
        edited = [one for one in self._headings if any(one.holds(edit.start) for edit in edits)]
        super().write_edited([EditBatch([*edits, *self._anchors(edited)], 0)], out, language)

    def _anchors(self, changed: list[MarkdownBlock]) -> Iterator[Replacement]:
        """A heading's anchor is made of its words, so one that is linked to gets a fixed one."""
        linked = {unquote(target).lower() for target in _LINK_TARGET.findall(self._text)}
        starts = {heading.start for heading in changed}
        seen: Counter[str] = Counter()
        for heading in self._headings:
            words = "".join(piece.text for piece in heading.pieces).strip().lower()
            slug = re.sub(r"[^\w -]", "", unicodedata.normalize("NFC", words)).replace(" ", "-")
            # GitHub keeps accents and runs of hyphens, and MkDocs does not.
            plain = unicodedata.normalize("NFKD", slug).encode("ascii", "ignore").decode()
            names = {slug, re.sub("-+", "-", plain)}
            if seen[slug]:
                names = {f"{name}{sign}{seen[slug]}" for name in names for sign in "-_"}
            seen[slug] += 1
            for name in sorted(names & linked) if heading.start in starts else ():
                if not re.search(rf"\{{#|(?:id|name)=.{name}\b", heading.text):
                    yield heading.anchor(name)

    def _html_blocks(self, token: Token, span: Span) -> list[MarkedBlock]:
        if token.level and self._text[slice(*span)].lstrip().startswith(">"):
            return []  # the quotation marks of later lines would be taken for text
        try:
            pieces = Tokenizer(self._text, span).pieces()
        except ParseError:  # a blank line may cut an element into several blocks
            return []
        self._attributes += attribute_slots(pieces, self._locate)
        return html_blocks(pieces, self._text, self._line_end, self._locate)

    def _block(self, content: str, first_line: int, column: int | None) -> MarkdownBlock:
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
        text = "\n".join(parts)
        return MarkdownBlock(
            text=text,
            pieces=inline_pieces(text, self._definitions),
            definitions=self._definitions,
            line_end=self._line_end,
            locate_in_file=self._locate,
            starts=list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0)),
            offsets=[self._line_starts[first_line + i] + at for i, at in enumerate(columns)],
            margin=lines[-1][: columns[-1]],
            width=max(_MIN_WRAP_WIDTH, *map(len, lines)),
            is_cell=column is not None,
        )


def _dedent(admonition: re.Match[str]) -> str:
    return admonition[1] + re.sub(r"(?m)^ {4}", "", admonition[2])
