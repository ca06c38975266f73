"""Matching the strings of a JSON Lines draft with its source's segments, by the records' ids.

The draft is read only as far as is needed, so memory grows with how much the two orders differ.
"""

import json
import re
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

from docdecoder.core.document import Location, Replacement, TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath
from docdecoder.formats.base import PlacedDocument
from docdecoder.formats.drafts import Draft, Match
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.editing.plaintext import PlainText, split_escapes
from docdecoder.formats.editing.splicing import spliced_draft
from docdecoder.formats.lines import at_line
from docdecoder.formats.markup.inline import Piece

_ESCAPE = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.")

Key = tuple[str | None, ...]  # the ids of a document and of a record in it


class Place(NamedTuple):
    """A segment of the source: a line of a string."""

    key: Key
    line: int
    blanks: tuple[Key, ...]  # of the empty strings just before, which are no segments


class Value(NamedTuple):
    """A string of the draft, or a null."""

    key: Key
    line: int
    line_start: int
    start: int
    raw: str  # with its quotation marks

    def pieces(self) -> Iterator[Piece]:
        inside = "" if self.raw == "null" else self.raw[1:-1]
        return split_escapes(inside, self.start + 1, _ESCAPE, lambda one: json.loads(f'"{one}"'))

    def lines(self) -> list[PlainText]:
        lines = groupby(self.pieces(), lambda piece: piece.text == "\n")
        return [text for _, line in lines if (text := PlainText(line)).text]

    def escape(self, text: str) -> str:
        """Write new text in ASCII if the string's writer did so."""
        return json.dumps(text, ensure_ascii=self.raw.isascii() and "\\u" in self.raw)[1:-1]


class _Entry(NamedTuple):
    value: Value
    text: PlainText | None  # one of its lines; None if it is empty


class _Shelf:
    """The draft's lines of text that have been read and not yet been asked for."""

    def __init__(self, values: Iterator[Value], id_count: int) -> None:
        self._values = values
        self._id_count = id_count
        self._by_key: dict[Key, deque[_Entry]] = {}
        self._in_order: OrderedDict[int, _Entry] = OrderedDict()
        self._last_line_start = 0

    @property
    def settled(self) -> int:
        return next((e.value.line_start for e in self._in_order.values()), self._last_line_start)

    def peek(self, key: Key) -> _Entry | None:
        key = key[: self._id_count]
        while key not in self._by_key and self._read():
            pass
        return self._by_key[key][0] if key in self._by_key else None

    def take(self, key: Key) -> _Entry | None:
        if entry := self.peek(key):
            key = key[: self._id_count]
            del self._in_order[id(self._by_key[key].popleft())]
            if not self._by_key[key]:
                del self._by_key[key]
        return entry

    def take_string(self, key: Key) -> _Entry | None:
        """Take all the lines of a string as one text, which is wrapped."""
        entry = self.take(key)
        while entry and (waiting := self._by_key.get(key[: self._id_count])):
            if waiting[0].value is not entry.value:
                break
            self.take(key)
        return entry and _Entry(entry.value, entry.text and PlainText(entry.value.pieces()))

    def surplus(self) -> Value | None:
        waiting = (entry.value for entry in self._in_order.values())
        return next((v for v in chain(waiting, self._values) if v.lines()), None)

    def _read(self) -> bool:
        if (value := next(self._values, None)) is None:
            return False
        self._last_line_start = value.line_start
        for entry in [_Entry(value, text) for text in value.lines()] or [_Entry(value, None)]:
            self._by_key.setdefault(value.key[: self._id_count], deque()).append(entry)
            self._in_order[id(entry)] = entry
        return True


def match_values(
    path: FilePath, documents: Iterator[PlacedDocument], values: Callable[[], Iterator[Value]]
) -> Iterator[Match]:
    first = next(documents)
    key = first.places[0].key
    # Only the ids count that the draft shares with its source. With none, the order does.
    id_count = next((n for n in (2, 1) if any(v.key[:n] == key[:n] for v in values())), 0)
    parent = _Shelf(values(), id_count)
    for document in chain([first], documents):
        drafts = []
        entry = None
        counts = Counter(place.key[:id_count] for place in document.places)
        for place, segment in zip(document.places, document.segments, strict=True):
            for blank in place.blanks:
                if (waiting := parent.peek(blank)) and waiting.text is None:
                    parent.take(blank)
            continues_empty = place.line > 0 and entry is not None and entry.text is None
            if not continues_empty:
                is_alone = any(place.key[:id_count]) and counts[place.key[:id_count]] == 1
                entry = parent.take_string(place.key) if is_alone else parent.take(place.key)
            if entry is None:
                record = "/".join(dict.fromkeys(name for name in place.key[:id_count] if name))
                cause = f"has no translation of the source's {segment.locate(0)}"
                raise InputError(path, None, cause + f" (id '{record}')" * bool(record))
            drafts.append(_draft(entry, continues_empty))
        yield Match(document, drafts, parent.settled)
    if surplus := parent.surplus():
        raise InputError(path, surplus.line, "has more text here than the source has")


def _draft(entry: _Entry, continues: bool) -> Draft:
    value, text = entry
    if text:
        return spliced_draft(
            text, lambda _: Location.at_line(value.line), lambda new, _: value.escape(new)
        )

    def fill(translation: TranslatedSegment) -> Iterator[Replacement]:
        if not translation.text:
            return
        new = value.escape("\n" * continues + plain(translation.text))
        if value.raw != "null":
            yield Replacement(value.start + 1, value.start + 1, new)
        elif continues:
            yield Replacement(value.start, value.start, new)
        else:
            yield Replacement(value.start, value.start, f'"{new}')
            yield Replacement(value.start, value.start + len(value.raw), '"')

    return Draft("", fill, locations=at_line(value.line))
