"""A book is one document, in the order of its spine."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from docdecoder.core.document import Location, Replacement, Segment, Span, TranslatedSegment
from docdecoder.core.errors import InputError, list_some
from docdecoder.formats.archive import JoinedParts
from docdecoder.formats.base import PlacedDocument, Role, Slot
from docdecoder.formats.drafts import Draft, Match
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.epub.book import Book
from docdecoder.formats.epub.labels import Headings
from docdecoder.formats.html.attributes import ENGLISH, attribute_slots, language_edits
from docdecoder.formats.html.source import declare_charset, html_blocks
from docdecoder.formats.html.tokenizer import Tokenizer
from docdecoder.formats.markup.blocks import BlockFile, MarkedBlock
from docdecoder.formats.markup.inline import Piece, has_words
from docdecoder.formats.markup.references import character_data
from docdecoder.formats.markup.xmltree import Element
from docdecoder.formats.origin import Origin

# A chapter's number or a page's, in which a model would find the pronoun "I".
_NUMERAL = re.compile(r"(?i)[(\[]?(?=\w)C{0,3}(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})[.)\]]?")
_NCX_LABELS = ("docTitle", "navInfo", "navLabel")


class EpubFile(BlockFile):
    """Its titles and the entries of its contents are labels, which are no part of the document.

    One that repeats a heading follows that. The others are translated as attributes are.
    """

    format = "epub"

    def __init__(self, source: Origin, role: Role = "hypothesis") -> None:
        with self._naming_parts():
            super().__init__(source, role)

    def _read(self, source: Origin) -> str:
        book = self._book = Book(self.path, source.data())
        self._parts = JoinedParts(book, [*book.pages, *book.ncx, book.package])
        return self._parts.text

    def _read_blocks(self) -> Iterator[MarkedBlock]:
        book, spans = self._book, self._parts.spans
        self._pages = {page: Tokenizer(self._text, spans[page]).pieces() for page in book.pages}
        self._roots = [self._parts.parse(part) for part in (book.package, *book.ncx)]
        self._labels: list[Draft] = []
        holders = (one for root in self._roots for one in root.descendants(*_NCX_LABELS))
        titles = self._roots[0].descendants("title")
        for one in [*titles, *(text for holder in holders for text in holder.children("text"))]:
            self._add_labels(list(character_data(self._text, one.content_start, one.content_end)))
        for page, pieces in self._pages.items():
            body = next((at for at, piece in enumerate(pieces) if piece.name == "body"), 0)
            start = len(pieces) if page in book.navigation else body
            self._add_labels(pieces[:start])
            yield from self._blocks_of(pieces[start:])

    def _add_labels(self, pieces: list[Piece]) -> None:
        blocks = self._blocks_of(pieces)
        labels = (block.draft(run) for block in blocks for run in block.runs() if has_words(run))
        self._labels += (label for label in labels if not _NUMERAL.fullmatch(label.text))

    def _blocks_of(self, pieces: list[Piece]) -> list[MarkedBlock]:
        line_end = "\r\n" if any("\r\n" in piece.raw for piece in pieces) else "\n"
        return html_blocks(pieces, self._text, line_end, self._locate)

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        ((name, slots),) = super()._parse()
        headings = Headings([slot.segment.text for slot in slots], self._labels)
        others = [
            Slot(Segment(one.text, one.protected, locations=one.locations), one.edits, None)
            for one in headings.other_labels
        ]
        for pieces in self._pages.values():
            others += attribute_slots(pieces, self._locate)
        self._attributes += _once_each(others)
        followed = (
            slot._replace(edits=headings.with_labels(index, slot.edits))
            for index, slot in enumerate(slots)
        )
        return [(name, list(map(_keeping_numeral, followed)))]

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        with self._naming_parts():
            matches = list(super()._match_places(documents))
        for document, drafts, _ in matches:
            headings = Headings([draft.text for draft in drafts], self._labels)
            followed = (
                replace(draft, edits=headings.with_labels(index, draft.edits))
                for index, draft in enumerate(drafts)
            )
            yield Match(document, list(followed))

    def _relabel(self, language: str | None) -> Iterator[Replacement]:
        names = list_some([self._book.short_name(page) for page in self._book.other_pages])
        self.warnings = [f"pages that are not HTML are not translated: {names}"] if names else []
        yield from super()._relabel(language)
        if language:
            for pieces in self._pages.values():
                yield from language_edits(pieces, language)
            yield from self._metadata_edits(language)

    def _metadata_edits(self, language: str) -> Iterator[Replacement]:
        declared = self._roots[0].descendants("language")
        english = [one for one in declared if ENGLISH.fullmatch((one.text or "").strip())]
        yield from (one.fill(language) for one in english or declared[:1])
        elements = (one for root in self._roots for one in root.iter() if isinstance(one, Element))
        for element in elements:
            is_translated = element.tag in ("package", "title", "ncx", *_NCX_LABELS)
            if is_translated and ENGLISH.fullmatch(element.get("xml:lang", "none")):
                yield element.set_attribute(self._text, "xml:lang", language)

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        changed = self._parts.changed_by(edits).items()
        declared = {part: apply_edits(text, declare_charset(text)) for part, text in changed}
        self._book.write(declared, out)

    def _locate(self, offset: int) -> Location:
        part, line = self._part_and_line(offset)
        return Location(0, f"{self._book.short_name(part)}, line {line}")

    def _part_and_line(self, offset: int) -> tuple[str, int]:
        part = self._parts.part_at(offset)
        return part, self._line(offset) - self._line(self._parts.spans[part].start) + 1

    @contextmanager
    def _naming_parts(self) -> Iterator[None]:
        """An error's line counts through the joined parts, and means nothing to a reader."""
        try:
            yield
        except InputError as error:
            if error.line is None or error.path != str(self.path):
                raise
            part, line = self._part_and_line([0, *self._line_ends][error.line - 1])
            raise InputError(self._book.name_of(part), line, error.cause) from error


def _once_each(slots: Sequence[Slot]) -> Iterator[Slot]:
    """Slots with the same text get the same translation."""
    alike = defaultdict(list)
    for slot in slots:
        alike[slot.segment.text].append(slot)
    return (own[0]._replace(edits=partial(_edits_of_all, own)) for own in alike.values())


def _edits_of_all(slots: Sequence[Slot], translation: TranslatedSegment) -> list[Replacement]:
    return [edit for slot in slots for edit in slot.edits(translation)]


def _keeping_numeral(slot: Slot) -> Slot:
    """It stays a segment, since a draft may have words for it."""
    text = slot.segment.text
    if not _NUMERAL.fullmatch(text):
        return slot
    return Slot(replace(slot.segment, protected=(Span(0, len(text)),)), lambda _: (), slot.place)
