"""What every document format offers, and the splicing that keeps the rest of a file as it was."""

import json
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, ClassVar, Literal, NamedTuple, cast

from docdecoder.document import Document, Segment, TranslatedSegment
from docdecoder.errors import InputError
from docdecoder.formats.files import BYTE_ORDER_MARK, FilePath, iter_lines, read_text
from docdecoder.formats.layout import split_lines

Translations = Iterable[Sequence[TranslatedSegment]]  # one sequence per document
Role = Literal["hypothesis", "reference"]  # which translation is meant, in a file that has both


class Input:
    """A file, a pipe or a string, which can be read any number of times, line ends included."""

    def __init__(self, path: FilePath, text: str | None = None) -> None:
        self.path = path
        self._text = text
        is_pipe = text is None and (str(path) == "-" or not Path(path).is_file())
        self._replay = _Replay(iter_lines(path, verbatim=True)) if is_pipe else None

    def text(self) -> str:
        if self._text is None:
            replay = self._replay
            self._text = "".join(replay) if replay else read_text(self.path, verbatim=True)
        return self._text

    def lines(self) -> Iterator[str]:
        if self._text is not None:
            return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", self._text))
        return iter(self._replay) if self._replay else iter_lines(self.path, verbatim=True)


class _Replay:
    """Lines that come only once, kept on disk for later readers so that memory stays constant."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._spool = tempfile.SpooledTemporaryFile(max_size=1 << 20)  # noqa: SIM115

    def __del__(self) -> None:
        self._spool.close()

    def __iter__(self) -> Iterator[str]:
        offset = 0
        while True:
            self._spool.seek(offset)
            if stored := self._spool.readline():
                line = json.loads(stored)
            elif line := next(self._lines, None):
                self._spool.write(json.dumps(line).encode() + b"\n")
            else:
                return
            offset = self._spool.tell()
            yield line


@dataclass(frozen=True)
class PlacedDocument(Document):
    """A document that knows its lines or cues, by which a parallel file is matched with it."""

    format: str
    places: tuple[range, ...]  # per segment, from 0


class SourceFile(ABC):
    """A file to translate. Its documents have at least one segment and can be read repeatedly."""

    format: ClassVar[str]
    needs_links = False  # whether `write` has markup or cues to place by TranslatedSegment.links

    def __init__(self, source: Input, role: Role = "hypothesis") -> None:
        self._input = source
        self._role = role
        self.path = source.path

    @abstractmethod
    def documents(self) -> Iterator[Document]: ...

    @abstractmethod
    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        """Write the file in UTF-8 with its text translated, consuming `translations` lazily."""

    def target_documents(self) -> Iterator[Document]:
        """Read the file as a translation: the target side if it has two, or else its text."""
        return self.documents()

    def as_draft_of(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Give each segment of `documents` its counterpart in this file as its draft."""
        documents = iter(documents)
        first = next(documents, None)
        documents = chain([first] if first else [], documents)
        if isinstance(first, PlacedDocument) and first.format == self.format:
            yield from self._match_places(cast(Iterator[PlacedDocument], documents))
        else:
            yield from self._match_segments(documents)

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Document]:
        return self._match_segments(documents)

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Document]:
        texts = (s.text for document in self.target_documents() for s in document.segments)
        return self._share_out(texts, documents)

    def _share_out(self, texts: Iterator[str], documents: Iterable[Document]) -> Iterator[Document]:
        documents = iter(documents)
        found = wanted = 0
        for document in documents:
            drafts = list(islice(texts, len(document.segments)))
            found += len(drafts)
            wanted += len(document.segments)
            if found < wanted:
                break
            yield with_drafts(document, drafts)
        found += sum(1 for _ in texts)
        wanted += sum(len(document.segments) for document in documents)
        if found != wanted:
            raise self._count_error(found, wanted, "segment")

    def _count_error(self, found: int, wanted: int, unit: str) -> InputError:
        count = f"{found} {unit}" + ("" if found == 1 else "s")
        return InputError(self.path, None, f"has {count}, but the source has {wanted}")


def with_drafts(document: Document, drafts: Iterable[str]) -> Document:
    """Fill in drafts. An empty one is none, and a locked segment keeps its own."""
    segments = tuple(
        replace(segment, draft=draft) if draft and not segment.locked else segment
        for segment, draft in zip(document.segments, drafts, strict=True)
    )
    return replace(document, segments=segments)


class Edit(NamedTuple):
    """Text to put in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


class Slot(NamedTuple):
    """A segment, and the edits that put its translation into the file."""

    segment: Segment
    edits: Callable[[TranslatedSegment], Iterable[Edit]]
    place: range | None = None  # see PlacedDocument

    @classmethod
    def in_place(
        cls, segment: Segment, start: int, end: int, render: Callable[[TranslatedSegment], str]
    ) -> "Slot":
        """Make a slot whose translation replaces it. Text that stays the same is not touched."""

        def edits(translation: TranslatedSegment) -> list[Edit]:
            unchanged = translation.text == segment.text
            return [] if unchanged else [Edit(start, end, render(translation))]

        return cls(segment, edits)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join(parts) + text[position:]


def fill_slots(slots: Iterable[Slot], translated: Iterable[TranslatedSegment]) -> list[Edit]:
    pairs = zip(slots, translated, strict=True)
    return [edit for slot, translation in pairs for edit in slot.edits(translation)]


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

    def __init__(self, source: Input, role: Role = "hypothesis") -> None:
        super().__init__(source, role)
        text = source.text()
        self._text = text.removeprefix(BYTE_ORDER_MARK)
        self._mark = text[: len(text) - len(self._text)]
        self._line_end = next(split_lines(self._text), ("", ""))[1] or "\n"
        try:
            parsed = list(self._parse()) if self._text.strip() else []
        except ParseError as error:
            line = self._text.count(self._line_end[-1], 0, error.offset) + 1
            raise InputError(self.path, line, error.cause) from error
        self._documents = [(name, slots) for name, slots in parsed if slots]

    @abstractmethod
    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        """Find each document's id and slots in `self._text`."""

    def _relabel(self, language: str | None) -> Iterable[Edit]:
        """Give the edits that a translated file needs outside its segments."""
        return ()

    def documents(self) -> Iterator[Document]:
        for name, slots in self._documents:
            segments = tuple(slot.segment for slot in slots)
            if places := tuple(slot.place for slot in slots if slot.place):
                yield PlacedDocument(name, segments, self.format, places)
            else:
                yield Document(name, segments)

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        edits = list(self._relabel(language)) if self._documents else []
        for (_, slots), translated in zip(self._documents, translations, strict=True):
            edits += fill_slots(slots, translated)
        out.write((self._mark + apply_edits(self._text, edits)).encode())
