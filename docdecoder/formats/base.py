"""What every document format offers, and the splicing that keeps the rest of a file as it was."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, BinaryIO, ClassVar, Literal, NamedTuple, cast

from docdecoder.core.document import (
    Document,
    Location,
    Replacement,
    Segment,
    Span,
    TranslatedSegment,
)
from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.files import BYTE_ORDER_MARK
from docdecoder.formats.drafts import Draft, Match, count_mismatch
from docdecoder.formats.editing.edits import EditBatch, apply_edits, stream_edited
from docdecoder.formats.editing.layout import split_lines
from docdecoder.formats.origin import Origin

BINARY_FORMATS = ("docx", "epub")

_SHORTEST_LINE = 10

Translations = Iterable[Sequence[TranslatedSegment]]  # one sequence per document
Role = Literal["hypothesis", "reference"]  # which translation is meant, in a file that has both


@dataclass(frozen=True)
class FormatOptions:
    """What the user may choose about a file. A format heeds those that concern it."""

    attributes: bool = False  # translate `alt` and the like, each as a document after the others
    line_length: int = 42  # characters, of the subtitles that we translate
    track_changes: bool = False  # in a Word draft

    def __post_init__(self) -> None:
        if self.line_length < _SHORTEST_LINE:
            raise UsageError(f"--line-length must be at least {_SHORTEST_LINE}")


@dataclass(frozen=True)
class PlacedDocument(Document):
    """A document that knows its lines, cues or ids, by which a parallel file is matched with it."""

    format: str
    places: tuple[Any, ...]  # per segment; plain data, which only its format understands


class DeclaredLanguages(NamedTuple):
    """What a file says of itself, as it spells that. Either may be empty."""

    source: str
    target: str
    line: int


class SourceFile(ABC):
    """A file to translate. Its documents have at least one segment and can be read repeatedly."""

    format: ClassVar[str]
    drafts_may_move: ClassVar[bool] = True  # not if cues or the file's own source place them
    options = FormatOptions()
    needs_links = False  # whether `write` has markup or cues to place by TranslatedSegment.links
    needs_links_as_draft = False  # whether it has empty segments that are filled by them

    def __init__(self, source: Origin, role: Role = "hypothesis") -> None:
        self._input = source
        self._role = role
        self.path = source.path
        self.warnings: list[str] = []  # of what was last written

    @property
    def is_binary(self) -> bool:
        return self.format in BINARY_FORMATS

    @abstractmethod
    def documents(self) -> Iterator[Document]: ...

    @abstractmethod
    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        """Write the file in UTF-8 with its text translated, consuming `translations` lazily."""

    def declared_languages(self) -> Iterable[DeclaredLanguages]:
        return ()

    def target_documents(self) -> Iterator[Document]:
        """Read the file as a translation: the target side if it has two, or else its text."""
        return self.documents()

    def as_draft_of(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Give each segment of `documents` its counterpart in this file as its draft."""
        return (match.drafted() for match in self.match(documents))

    def match(self, documents: Iterable[Document]) -> Iterator[Match]:
        """Find each segment's counterpart, which can be edited if the two formats are the same."""
        documents = iter(documents)
        first = next(documents, None)
        documents = chain([first] if first else [], documents)
        if isinstance(first, PlacedDocument) and first.format == self.format:
            yield from self._match_places(cast(Iterator[PlacedDocument], documents))
        else:
            yield from self._match_segments(documents)

    def write_edited(
        self, batches: Iterable[EditBatch], out: BinaryIO, language: str | None
    ) -> None:
        """Write the file in UTF-8 with the edits of its drafts, consuming `batches` lazily."""
        stream_edited(self._input.lines(), batches, out)

    @abstractmethod
    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]: ...

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Match]:
        texts = (s.text for document in self.target_documents() for s in document.segments)
        return self._share_out(map(Draft, texts), documents)

    def _share_out(self, drafts: Iterator[Draft], documents: Iterable[Document]) -> Iterator[Match]:
        documents = iter(documents)
        found = wanted = 0
        for document in documents:
            own = list(islice(drafts, len(document.segments)))
            found += len(own)
            wanted += len(document.segments)
            if found < wanted:
                break
            yield Match(document, own)
        found += sum(1 for _ in drafts)
        wanted += sum(len(document.segments) for document in documents)
        if found != wanted:
            raise InputError(self.path, None, count_mismatch(found, wanted, "segment"))


class Slot(NamedTuple):
    """A segment, and the edits that put its translation into the file."""

    segment: Segment
    edits: Callable[[TranslatedSegment], Iterable[Replacement]]
    place: Any  # see PlacedDocument

    @classmethod
    def in_place(
        cls, segment: Segment, span: Span, render: Callable[[TranslatedSegment], str], place: Any
    ) -> "Slot":
        """Make a slot whose translation replaces it. Text that stays the same is not touched."""

        def edits(translation: TranslatedSegment) -> list[Replacement]:
            unchanged = translation.text == segment.text
            return [] if unchanged else [Replacement(*span, render(translation))]

        return cls(segment, edits, place)

    @classmethod
    def together(
        cls,
        segments: Sequence[Segment],
        edits: Callable[[Sequence[TranslatedSegment]], Iterable[Replacement]],
        places: Iterable[Any],
    ) -> list["Slot"]:
        """Make slots that are written as one, when the last of them gets its translation."""
        received = [TranslatedSegment(one.draft or one.text) for one in segments]

        def receive(index: int, translation: TranslatedSegment) -> Iterable[Replacement]:
            received[index] = translation
            return edits(received) if index == len(segments) - 1 else ()

        pairs = enumerate(zip(segments, places, strict=False))
        return [cls(segment, partial(receive, index), place) for index, (segment, place) in pairs]


class ParseError(Exception):
    """A fault at a character offset, which SplicedFile reports with its file and line."""

    def __init__(self, offset: int, cause: str) -> None:
        super().__init__(offset, cause)
        self.offset = offset
        self.cause = cause


class SplicedFile(SourceFile):
    """A file that is parsed whole, and written by splicing translations into its own text.

    Nothing is serialised from a parse tree, so all else comes back character for character.
    """

    def __init__(self, source: Origin, role: Role = "hypothesis") -> None:
        super().__init__(source, role)
        text = self._read(source)
        self._attributes: list[Slot] = []  # see FormatOptions
        self._text = text.removeprefix(BYTE_ORDER_MARK)
        self._mark = text[: len(text) - len(self._text)]
        self._line_end = next(split_lines(self._text), ("", ""))[1] or "\n"
        try:
            parsed = list(self._parse()) if self._text.strip() else []
        except ParseError as error:
            raise InputError(self.path, self._line(error.offset), error.cause) from error
        self._documents = [(name, slots) for name, slots in parsed if slots]

    def _read(self, source: Origin) -> str:
        return source.text()

    @abstractmethod
    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        """Find each document's id and slots in `self._text`."""

    def _declare(self, language: str | None) -> Iterable[Replacement]:
        """Give the edits that any output needs: it must not claim another encoding."""
        return ()

    def _relabel(self, language: str | None) -> Iterable[Replacement]:
        """Give the edits, outside its segments, that make a source file a translated one."""
        return ()

    @cached_property
    def _line_ends(self) -> list[int]:
        return [end.end() for end in re.finditer(self._line_end[-1], self._text)]

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset) + 1

    def _locate(self, offset: int) -> Location:
        return Location.at_line(self._line(offset))

    def _chosen_documents(self) -> list[tuple[str, list[Slot]]]:
        attributes = enumerate(self._attributes if self.options.attributes else (), 1)
        return [*self._documents, *((f"attribute {n}", [slot]) for n, slot in attributes)]

    def documents(self) -> Iterator[Document]:
        for name, slots in self._chosen_documents():
            segments = tuple(slot.segment for slot in slots)
            yield PlacedDocument(name, segments, self.format, tuple(slot.place for slot in slots))

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        documents = self._chosen_documents()
        edits = [*self._declare(language), *self._relabel(language)] if documents else []
        for (_, slots), translated in zip(documents, translations, strict=True):
            for slot, translation in zip(slots, translated, strict=True):
                edits += slot.edits(translation)
        self._write_text(edits, out)

    def write_edited(
        self, batches: Iterable[EditBatch], out: BinaryIO, language: str | None
    ) -> None:
        edits = list(self._declare(language)) if self._text.strip() else []
        self._write_text(edits + [edit for batch in batches for edit in batch.edits], out)

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        out.write((self._mark + apply_edits(self._text, edits)).encode())
