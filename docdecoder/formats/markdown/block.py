"""Writing into a Markdown paragraph, heading or cell, so that it parses as it did before."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from docdecoder.core.document import Location, Replacement, Span, TranslatedSegment
from docdecoder.formats.base import Slot
from docdecoder.formats.drafts import Draft
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.editing.layout import wrap
from docdecoder.formats.editing.plaintext import Locate, PlainText
from docdecoder.formats.editing.splicing import splice, text_draft
from docdecoder.formats.html.attributes import attribute_slots
from docdecoder.formats.html.elements import readings, seal_untranslated, split_runs
from docdecoder.formats.markdown.inline import inline_pieces
from docdecoder.formats.markup.inline import Inline, Kind, Piece, find_partners, peel

_SPECIAL = re.compile(r"[\\`*\[\]<~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(
    r"(?:-+|=+|\*+|_+|\+|#{1,6}|\d{1,9}[.)])$|[>|]|```|~~~|:?-+:?\||<[/!?a-zA-Z]"
)
_CAPTION = re.compile(
    r"!\[(?P<image>[^\[\]]+)\]"
    r'|(?:!!!|\?\?\?\+?|===|:::+)[ \w-]*"(?P<quoted>[^"]+)"'
    r"|:::+ ?[\w-]+(?:\[([^\[\]]+)\]| +(?![{:])(.*\S))"
)
_EMPHASIS = {"em", "strong", "s"}
_LONGEST_MARK = 12  # characters of a word that can open a block
_FIRST_WORD = re.compile(r"\S*")


@dataclass(frozen=True)
class MarkdownBlock:
    """The inline text of a paragraph, heading or cell, without the marks of its containers."""

    text: str
    pieces: list[Piece]  # their spans are in `text`
    starts: list[int]  # of each line, in `text`
    offsets: list[int]  # of each line, in the file
    margin: str  # what precedes a continuation line
    width: int
    is_cell: bool
    definitions: dict[str, Any]  # of reference links
    line_end: str
    locate_in_file: Locate

    @property
    def start(self) -> int:
        return self.offsets[0]

    def runs(self) -> Iterable[list[Piece]]:
        return filter(None, map(_trim, split_runs(self.pieces)))

    def readings(self) -> list[list[list[Piece]]]:
        return readings(self.pieces, split_runs(self.pieces))

    def slot(self, run: list[Piece], inline: Inline, place: int) -> Slot:
        def render(translation: TranslatedSegment) -> str:
            words = self._render_words(run, inline, translation)
            if self.is_cell:
                return _escape_bars(" ".join(words))
            if run[0].span.start in self.starts and not words[0].startswith("<"):
                words[0] = _escape_block_start(words[0])
            if not inline.is_wrapped:
                return " ".join(words)
            margin = len(self.margin)
            lines = wrap(_glue_block_starts(words), self.width, margin, margin)
            return (self.line_end + self.margin).join(lines)

        segment = inline.segment(PlainText(run).locations(self._locate))
        span = self._in_file(Span(run[0].span.start, run[-1].span.end))
        return Slot.in_place(segment, span, render, place)

    def draft(self, run: list[Piece]) -> Draft:
        text = PlainText(peel(run)[1])

        def edits(translation: TranslatedSegment) -> list[Replacement]:
            found = self._splice(run, text, translation)
            return [Replacement(*self._in_file(Span(start, end)), new) for start, end, new in found]

        return text_draft(text, edits, text.locations(self._locate))

    def attributes(self) -> Iterator[Slot]:
        """The descriptions of images, and the titles of admonitions."""
        in_file = [replace(one, span=self._in_file(one.span)) for one in self.pieces]
        on_one_line = [one for one in in_file if one.span.end - one.span.start == len(one.raw)]
        yield from attribute_slots(on_one_line, self.locate_in_file)
        for piece in seal_untranslated(on_one_line):
            if piece.kind is Kind.POINT and (found := _CAPTION.match(piece.raw)):
                yield from self._caption_slot(piece, found)

    def _caption_slot(self, piece: Piece, found: re.Match[str]) -> Iterator[Slot]:
        start, end = found.span(found.lastindex or 0)
        inline = Inline(inline_pieces(piece.raw[start:end], self.definitions))
        before, after = piece.raw[:start], piece.raw[end:]
        if found["image"] and after in ("]", "][]"):  # the description was the label too
            after = f"][{found['image']}]"

        def render(translation: TranslatedSegment) -> str:
            words = " ".join(inline.render(translation, _escape))
            words = re.sub(r'"([^"]*)"?', r"“\1”", words) if found["quoted"] else words
            return before + (_escape_bars(words) if self.is_cell else words) + after

        if inline.has_words:
            segment = inline.segment((self.locate_in_file(piece.span.start),))
            yield Slot.in_place(segment, piece.span, render, None)

    def holds(self, offset: int) -> bool:
        return self.start <= offset <= self._offset(len(self.text))

    def anchor(self, name: str) -> Replacement:
        end = self._offset(len(self.text))
        return Replacement(end, end, f'<a id="{name}"></a>')

    def _offset(self, position: int) -> int:
        line = bisect_right(self.starts, position) - 1
        return self.offsets[line] + position - self.starts[line]

    def _in_file(self, span: Span) -> Span:
        return Span(self._offset(span.start), self._offset(span.end))

    def _locate(self, position: int) -> Location:
        return self.locate_in_file(self._offset(position))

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

    def _splice(
        self, run: list[Piece], old: PlainText, new: TranslatedSegment
    ) -> list[Replacement]:
        """Make the edits. Emphasis that asterisks can no longer express is written as HTML."""
        words = splice(old, new, self._escape_new)
        if not words:
            return []
        words += self._pinned_links(run, words)
        touched = {offset for edit in words for offset in (edit.start, edit.end)}
        pairs = [(run[i], run[j]) for i, j in find_partners(run).items()]
        near = [pair for pair in pairs if touched & {*pair[0].span, *pair[1].span}]
        wanted = self._markup(self.text)
        for converted in ([], near, pairs):
            marks = (mark for pair in converted for mark in pair if _as_html(mark) is not mark)
            edits = words + [Replacement(*mark.span, _as_html(mark).raw) for mark in marks]
            if self._markup(apply_edits(self.text, edits)) == wanted:
                break
        return edits if self.is_cell else self._guard_line_starts(edits)

    def _escape_new(self, text: str, _: Piece) -> str:
        return _escape_bars(_escape(text)) if self.is_cell else _escape(text)

    def _pinned_links(self, run: list[Piece], edits: list[Replacement]) -> Iterator[Replacement]:
        """Spell out the label of a shortcut link, such as [docs], whose text is edited."""
        starts = sorted(edit.start for edit in edits)
        for opener, closer in find_partners(run).items():
            first, last = run[opener].span.start, run[closer].span.start
            is_edited = bisect_right(starts, last) > bisect_right(starts, first)
            if is_edited and self.text[slice(*run[closer].span)] in ("]", "][]"):
                yield Replacement(*run[closer].span, run[closer].raw)

    def _guard_line_starts(self, edits: list[Replacement]) -> list[Replacement]:
        """Escape a word that edits bring to a line's start, where it would open a list."""
        edits = sorted(edits, key=lambda edit: (edit.start, edit.end))
        line_starts = set(self.starts)
        guarded: list[Replacement] = []
        for edit in edits:  # neighbours become one, to show what a line begins with
            if guarded and guarded[-1].end == edit.start and edit.start not in line_starts:
                edit = Replacement(guarded[-1].start, edit.end, guarded.pop().text + edit.text)
            guarded.append(edit)
        for index, (start, end, text) in enumerate(guarded):
            limit = guarded[index + 1].start if index + 1 < len(guarded) else len(self.text)
            rest = _FIRST_WORD.findall(self.text, end, min(limit, end + _LONGEST_MARK))[0]
            word, space, others = (text + rest).partition(" ")
            is_whole = bool(space) or not self.text[end + len(rest) : end + len(rest) + 1].strip()
            if start in line_starts and is_whole and word[:1] != "<" and _BLOCK_START.match(word):
                guarded[index] = Replacement(
                    start, end + len(rest), _escape_block_start(word) + space + others
                )
        return guarded

    def _markup(self, text: str) -> Counter[tuple[Kind, str]]:
        pieces = inline_pieces(text, self.definitions)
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


def _escape_bars(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text)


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
