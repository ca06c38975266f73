"""Plain text whose line breaks are written `<br />`, as Subtitle Edit sends its cues."""

import re
from collections.abc import Iterable, Iterator

from docdecoder.core.document import Span
from docdecoder.formats.base import PlacedDocument, Slot, SplicedFile
from docdecoder.formats.drafts import Match
from docdecoder.formats.markup.inline import Inline, Kind, Piece
from docdecoder.formats.origin import Origin

BREAK = re.compile(r"((?:<br ?/?>)+)")
# After a word or a comma the sentence goes on, unless another speaker or a song begins.
_WITHIN_SENTENCE = r"(?<=[\w,])<br ?/?>(?=\w)"
_SEGMENT = re.compile(rf"{BREAK.pattern}|(?P<text>(?:{_WITHIN_SENTENCE}|(?!<br ?/?>).)+)")


class BrokenLines(SplicedFile):
    """A sentence that runs over a break is translated whole, and broken again at the same word."""

    format = "lines"
    needs_links = True

    def __init__(self, text: str) -> None:
        super().__init__(Origin("text", text))

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        return [("1", [_slot(one) for one in _SEGMENT.finditer(self._text) if _has_text(one)])]

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        return self._match_segments(documents)


def _has_text(segment: re.Match[str]) -> bool:
    return bool((segment["text"] or "").strip())


def _slot(segment: re.Match[str]) -> Slot:
    inline = Inline(
        [
            Piece(Kind.POINT, part, "\n") if index % 2 else Piece(Kind.TEXT, part, part)
            for index, part in enumerate(BREAK.split(segment[0]))
        ]
    )
    span = Span(*segment.span())
    return Slot.in_place(
        inline.segment(()), span, lambda translated: " ".join(inline.render(translated, str)), None
    )
