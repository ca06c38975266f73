"""One segment a line, with a blank line after each document. Streams in constant memory."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import BinaryIO

from docdecoder.core.document import Document, Location, Replacement, Segment, TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.core.files import BYTE_ORDER_MARK
from docdecoder.formats.base import PlacedDocument, SourceFile, Translations
from docdecoder.formats.drafts import Draft, Match, count_mismatch
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.editing.plaintext import PlainText, literal
from docdecoder.formats.editing.splicing import splice, unescaped


class LinesFile(SourceFile):
    format = "lines"

    def documents(self) -> Iterator[Document]:
        runs = groupby(enumerate(self._texts(), 1), key=lambda numbered: bool(numbered[1]))
        for number, lines in enumerate((list(run) for has_text, run in runs if has_text), 1):
            segments = tuple(Segment(text, locations=at_line(line)) for line, text in lines)
            places = tuple(line for line, _ in lines)
            yield PlacedDocument(str(number), segments, self.format, places)

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        documents = iter(translations)
        for has_text, run in groupby(self._input.lines(), key=lambda line: bool(_body(line))):
            lines = list(run)
            if has_text:
                pairs = zip(lines, next(documents), strict=True)
                lines = [replace_line(line, translation.text) for line, translation in pairs]
            out.write("".join(lines).encode())
            out.flush()
        if next(documents, None) is not None:  # also lets the producer finish its own checks
            raise ValueError("more translations than documents")

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        """Pair lines. The draft may omit the blank lines, or have empty translations, not both."""
        lines = self._drafts()
        missing = (0, Draft(""), 0)
        wanted = source_line = 0
        has_empty = has_shifted = False
        for document in documents:
            drafts = []
            for place in document.places:
                number, draft, end = next(lines, missing)
                for _ in range(place - source_line - 1):  # the source's blank lines
                    if not draft.text:
                        number, draft, end = next(lines, missing)
                source_line = place
                has_empty |= not draft.text
                has_shifted |= number != place
                drafts.append(draft)
            wanted += len(drafts)
            if has_empty and has_shifted:
                break
            yield Match(document, drafts, end)
        if (has_empty and has_shifted) or any(draft.text for _, draft, _ in lines):
            wanted += sum(len(document.segments) for document in documents)
            found = sum(map(bool, self._texts()))
            if found == wanted:
                raise InputError(self.path, None, "has blank lines where the source has none")
            raise InputError(self.path, None, count_mismatch(found, wanted, "segment"))

    def _drafts(self) -> Iterator[tuple[int, Draft, int]]:
        """Yield each line's number, its draft and the offset of its end."""
        end = 0
        for number, line in enumerate(self._input.lines(), 1):
            end += len(line)
            line = line.removeprefix(BYTE_ORDER_MARK)
            edits = partial(_edit_line, line, end - len(line))
            yield number, Draft(plain(line), edits, locations=at_line(number)), end

    def _texts(self) -> Iterator[str]:
        return (plain(_body(line)) for line in self._input.lines())


def at_line(number: int) -> tuple[Location, ...]:
    return (Location.at_line(number),)


def _edit_line(line: str, start: int, translation: TranslatedSegment) -> list[Replacement]:
    if not line.strip():
        return [Replacement(start, start, plain(translation.text))]
    return splice(PlainText([literal(line, start)]), translation, unescaped)


def replace_line(line: str, text: str) -> str:
    """Put `text` between a line's margins."""
    body = _body(line)
    return line if plain(body) == text else line.replace(body, plain(text), 1)


def _body(line: str) -> str:
    return line.removeprefix(BYTE_ORDER_MARK).strip()
