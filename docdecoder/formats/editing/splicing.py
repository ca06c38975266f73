"""Turning an edited plain text into the least changes to its file. Every format's drafts use it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from docdecoder.core.document import (
    Location,
    Replacement,
    Span,
    TranslatedSegment,
    apply_replacements,
)
from docdecoder.formats.drafts import Draft
from docdecoder.formats.editing.layout import BREAKING_SPACE, plain
from docdecoder.formats.editing.plaintext import Break, Locate, PlainText
from docdecoder.formats.editing.worddiff import Pair, common_ends, pair_words
from docdecoder.formats.markup.inline import Kind, Piece

_log = logging.getLogger(__name__)

Escape = Callable[[str, Piece], str]  # writes new text for the piece in or beside which it goes


def spliced_draft(text: PlainText, locate: Locate, escape: Escape) -> Draft:
    return text_draft(text, partial(splice, text, escape=escape), text.locations(locate))


def text_draft(
    text: PlainText,
    edits: Callable[[TranslatedSegment], Iterable[Replacement]],
    locations: tuple[Location, ...],
) -> Draft:
    has_markup = any(piece.kind is not Kind.TEXT for piece in text.pieces) or text.protected()
    allows = partial(can_splice, text) if has_markup else None
    return Draft(text.text, edits, text.protected(), locations, allows=allows)


def can_splice(old: PlainText, replacements: Sequence[Replacement]) -> bool:
    """Whether edits leave all protected text whole, and a word on each side of every break."""
    return splice_replacements(old, replacements, unescaped) is not None


def splice(old: PlainText, new: TranslatedSegment, escape: Escape) -> list[Replacement]:
    """Make `old` read as `new`. The search has asked `can_splice` of each edit."""
    if not new.text.strip() or new.text == old.text:
        return []
    replacements = new.replacements or [Replacement(0, len(old.text), plain(new.text))]
    edits = splice_replacements(old, replacements, escape)
    if edits is None:
        _log.warning("an edit is left out, as it would damage code, a tag or a cue")
    return edits or []


def unescaped(text: str, _: Piece) -> str:
    return text


def splice_replacements(
    old: PlainText, replacements: Sequence[Replacement], escape: Escape
) -> list[Replacement] | None:
    """The edits of the file, or None if it cannot take them."""
    replacements = [one._replace(text=BREAKING_SPACE.sub(" ", one.text)) for one in replacements]
    new = apply_replacements(old.text, replacements)
    pairs = pair_words(old.text, new, replacements, old.protected()) if new.strip() else None
    return None if pairs is None else _Splice(old, new, escape).edits(pairs)


class _Splice:
    def __init__(self, old: PlainText, new: str, escape: Escape) -> None:
        self._old = old.text
        self._new = new
        self._escape = escape
        self._characters = old.characters()
        self._protected = set(old.protected())
        self._end_tags = dict(piece.span for piece in old.pieces if piece.kind is Kind.CLOSE)

    def edits(self, words: list[Pair]) -> list[Replacement] | None:
        old_end, new_end = len(self._old), len(self._new)
        first, last = Span(0, 0), Pair(Span(old_end, old_end), Span(new_end, new_end))
        edits: list[Replacement] = []
        for left, right in pairwise(self._keep_breaks([Pair(first, first), *words, last])):
            fixed = self._breaks(left.old.end, right.old.start).count(Break.FIXED)
            if fixed > self._has_space(left, right):
                return None
            edits += [*self._gap(left, right), *self._word(right)]
        return edits

    def _breaks(self, start: int, end: int) -> list[Break]:
        return [one.parting for one in self._characters[start:end] if one.parting]

    def _keep_breaks(self, pairs: list[Pair]) -> list[Pair]:
        """Where words are joined over a break ("le", "ami"), unpair one side, so that it moves."""
        kept = pairs[:1]
        index = 1
        while index < len(pairs):
            left, right = kept[-1], pairs[index]
            breaks = self._breaks(left.old.end, right.old.start)
            if breaks and not self._has_space(left, right):
                start, end = len(kept) - 1, index + 1
                while start > 0 and not self._has_space(kept[start - 1], kept[start]):
                    start -= 1
                while end < len(pairs) and not self._has_space(pairs[end - 1], pairs[end]):
                    end += 1
                is_fixed = Break.FIXED in breaks
                if start > 0 and self._may_move(kept[start:], kept[start - 1], is_fixed):
                    del kept[start:]
                elif is_fixed and end < len(pairs) and self._may_move(pairs[index:end], pairs[end]):
                    index = end
            kept.append(pairs[index])
            index += 1
        return kept

    def _has_space(self, left: Pair, right: Pair) -> bool:
        return " " in self._new[left.new.end : right.new.start]

    def _may_move(self, words: list[Pair], neighbour: Pair, over_tags: bool = True) -> bool:
        """Words may leave a line on which their neighbour stays."""
        start = min(words[0].old.start, neighbour.old.end)
        end = max(words[-1].old.end, neighbour.old.start)
        passed = pairwise(self._characters[start : end + 1])
        return (
            not self._breaks(start, end)
            and not any(word.old in self._protected for word in words)
            and (over_tags or all(one.end == after.start for one, after in passed))
        )

    def _is_changed(self, word: Pair) -> bool:
        return self._old[slice(*word.old)] != self._new[slice(*word.new)]

    def _word(self, word: Pair) -> Iterator[Replacement]:
        old, new = self._old[slice(*word.old)], self._new[slice(*word.new)]
        prefix, suffix = common_ends(old, new)
        start, end = word.old.start + prefix, word.old.end - suffix
        text = new[prefix : len(new) - suffix]
        if start == end and prefix:
            yield from self._after(start - 1, text)
        else:
            yield from self._before(start, text)
        yield from self._delete(start, end)

    def _gap(self, left: Pair, right: Pair) -> Iterator[Replacement]:
        """Edit what lies between two paired words: spaces, and words that come or go."""
        start, end = left.old.end, right.old.start
        old, new = self._old[start:end], self._new[left.new.end : right.new.start]
        if old == new:
            return
        # Words that come with a changed word share its markup: "<b>au</b>", "<b>à la</b>".
        are_added = not old.strip() and any(map(str.isalnum, new))
        joins_left = are_added and self._is_changed(left)
        joins_right = are_added and self._is_changed(right) and not joins_left
        if " " in old and " " in new:
            spaces = (index for index in range(start, end) if self._old[index] == " ")
            space = min(spaces, key=self._expendability)
            head, _, tail = new.partition(" ") if joins_right else new.rpartition(" ")
            yield from self._after(start - 1, head) if joins_left else self._before(space, head)
            yield from self._delete(start, space)
            yield from self._delete(space + 1, end)
            yield from self._before(end, tail) if joins_right else self._after(space, tail)
            return
        if start == 0 or (joins_right and not new.startswith(" ")):
            yield from self._before(min(end, len(self._old) - 1) if start else 0, new)
        else:
            yield from self._after(start - 1, new, outside=not joins_left or new.endswith(" "))
        yield from self._delete(start, end)

    def _expendability(self, index: int) -> tuple[bool, int, bool]:
        """Of several spaces, one outside the tags stays, as a space just within them looks odd."""
        space = self._characters[index]
        return space.parting is not Break.FIXED, space.depth, space.parting is not Break.WRAP

    def _before(self, index: int, text: str) -> Iterator[Replacement]:
        if text:
            character = self._characters[index]
            yield Replacement(character.start, character.start, self._escape(text, character.piece))

    def _after(self, index: int, text: str, *, outside: bool = False) -> Iterator[Replacement]:
        if text:
            character = self._characters[index]
            offset = character.end
            while outside and offset in self._end_tags:
                offset = self._end_tags[offset]
            yield Replacement(offset, offset, self._escape(text, character.piece))

    def _delete(self, start: int, end: int) -> Iterator[Replacement]:
        return (Replacement(*span, "") for one in self._characters[start:end] for span in one.spans)
