"""Plain text with the markup that LibreTranslate's clients put in it.

Subtitle Edit writes a line break as `<br />`, and Weblate a variable as `[X12X]`. Both send tags.
"""

import re
from collections.abc import Iterable, Iterator

from docdecoder.core.document import Span
from docdecoder.formats.base import PlacedDocument, Slot, SplicedFile
from docdecoder.formats.drafts import Match
from docdecoder.formats.markup.inline import Inline, Kind, Piece
from docdecoder.formats.origin import Origin
from docdecoder.server.stand_ins import read_stand_ins

_BREAK = r"<br ?/?>"
_TAG = r"</?(?P<tag>a|b|em|font|i|span|strong|u)(?:\s[^<>]*)?>"
MARKUP = re.compile(rf"{_BREAK}|\[X\d+X\]|{_TAG}")
# After a word or a comma the sentence goes on, unless another speaker or a song begins.
_SEGMENT = re.compile(rf"{_BREAK}|(?P<text>(?:(?<=[\w,]){_BREAK}(?=\w)|(?!{_BREAK}).)+)")


class MarkedLines(SplicedFile):
    """A sentence is translated whole, and its markup goes back beside the same words."""

    format = "lines"
    needs_links = True

    def __init__(self, text: str) -> None:
        super().__init__(Origin("text", text))

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        segments = (one for one in _SEGMENT.finditer(self._text) if (one["text"] or "").strip())
        return [("1", list(map(_slot, segments)))]

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        return self._match_segments(documents)


def _slot(segment: re.Match[str]) -> Slot:
    inline = Inline(read_stand_ins(_pieces(segment[0])))
    span = Span(*segment.span())
    return Slot.in_place(
        inline.segment(()), span, lambda translated: " ".join(inline.render(translated, str)), None
    )


def _pieces(text: str) -> Iterator[Piece]:
    done = 0
    for found in MARKUP.finditer(text):
        raw, before, done = found[0], text[done : found.start()], found.end()
        yield Piece(Kind.TEXT, before, before)
        if name := found["tag"]:
            yield Piece(Kind.CLOSE if raw.startswith("</") else Kind.OPEN, raw, name=name)
        elif raw.startswith("<"):
            yield Piece(Kind.POINT, raw, "\n")
        else:
            yield Piece(Kind.POINT, raw, name=raw)
    yield Piece(Kind.TEXT, text[done:], text[done:])
