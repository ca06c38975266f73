"""A fragment of XML, with DeepL's lists of tags that say how to read it."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import NamedTuple

from docdecoder.core.document import Replacement, TranslatedSegment
from docdecoder.formats.base import PlacedDocument, Slot, SplicedFile
from docdecoder.formats.drafts import Match
from docdecoder.formats.html.elements import DIVIDER
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.markup.xmltree import Element, escape, parse_xml
from docdecoder.formats.origin import Origin
from docdecoder.formats.strings.message import Message
from docdecoder.server.stand_ins import read_stand_ins

_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_ROOT = "fragment"
_BREAK = re.compile(r"(\s*\n\s*)")


class TagRules(NamedTuple):
    ignored: frozenset[str]
    splitting: frozenset[str]
    non_splitting: frozenset[str]
    detects_outline: bool  # an element with no text beside it is then structure


class XmlFragment(SplicedFile):
    format = "xml"

    def __init__(self, text: str, rules: TagRules) -> None:
        self._rules = rules
        super().__init__(Origin("text", text))

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        declared = _DECLARATION.match(self._text)
        start = declared.end() if declared else 0
        self._wrapped = f"<{_ROOT}>{self._text[start:]}</{_ROOT}>"
        pieces = read_stand_ins(self._pieces(parse_xml(self.path, self._wrapped)))
        message = Message(pieces, escape)
        self.needs_links = any(run.inline.needs_links for run in message.runs)

        def edits(translations: Iterable[TranslatedSegment]) -> list[Replacement]:
            return [Replacement(start, len(self._text), message.render(list(translations)))]

        segments = [run.inline.segment(()) for run in message.runs]
        return [("1", Slot.together(segments, edits, repeat(None)))]

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        return self._match_segments(documents)

    def _pieces(self, parent: Element) -> Iterator[Piece]:
        rules = self._rules
        has_text = any((text or "").strip() for text in (parent.text, *(c.tail for c in parent)))
        yield from _text_pieces(parent.text)
        for child in parent.children():
            name, shown = child.prefix + child.tag, "".join(child.itertext())
            raw = self._wrapped[child.start : child.end]
            is_outline = rules.detects_outline and not has_text and name not in rules.non_splitting
            splits = is_outline or name in rules.splitting
            if name in rules.ignored and shown.strip() and not splits:
                yield Piece(Kind.VERBATIM, raw, shown)
            elif name in rules.ignored or not shown.strip():
                yield Piece(Kind.POINT, raw, name=DIVIDER if splits else str(child.start))
            else:
                start_tag, end_tag = child.tags(self._wrapped)
                yield _tag(Kind.OPEN, start_tag, name, splits)
                yield from self._pieces(child)
                yield _tag(Kind.CLOSE, end_tag, name, splits)
            yield from _text_pieces(child.tail)


def _tag(kind: Kind, raw: str, name: str, splits: bool) -> Piece:
    return Piece(Kind.POINT, raw, name=DIVIDER) if splits else Piece(kind, raw, name=f"<{name}")


def _text_pieces(text: str | None) -> Iterator[Piece]:
    for index, part in enumerate(_BREAK.split(text or "")):
        yield Piece(Kind.POINT, part, "\n") if index % 2 else Piece(Kind.TEXT, escape(part), part)
