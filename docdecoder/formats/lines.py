"""One segment a line, with a blank line after each document. Streams in constant memory."""

from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO

from docdecoder.document import Document, Segment
from docdecoder.errors import InputError
from docdecoder.formats.base import PlacedDocument, SourceFile, Translations, with_drafts
from docdecoder.formats.files import BYTE_ORDER_MARK
from docdecoder.formats.layout import plain


class LinesFile(SourceFile):
    format = "lines"

    def documents(self) -> Iterator[Document]:
        runs = groupby(enumerate(self._texts()), key=lambda numbered: bool(numbered[1]))
        for number, lines in enumerate((list(run) for has_text, run in runs if has_text), 1):
            segments = tuple(Segment(text) for _, text in lines)
            places = tuple(range(index, index + 1) for index, _ in lines)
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

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Document]:
        """Pair lines. The draft may omit the blank lines, or have empty translations, not both."""
        lines = enumerate(self._texts())
        wanted = source_line = 0
        has_empty = has_shifted = False
        for document in documents:
            drafts = []
            for place in document.places:
                number, text = next(lines, (-1, ""))
                for _ in range(place.start - source_line):  # the source's blank lines
                    if not text:
                        number, text = next(lines, (-1, ""))
                source_line = place.stop
                has_empty |= not text
                has_shifted |= number != place.start
                drafts.append(text)
            wanted += len(drafts)
            if has_empty and has_shifted:
                break
            yield with_drafts(document, drafts)
        if (has_empty and has_shifted) or any(text for _, text in lines):
            wanted += sum(len(document.segments) for document in documents)
            found = sum(map(bool, self._texts()))
            if found == wanted:
                raise InputError(self.path, None, "has blank lines where the source has none")
            raise self._count_error(found, wanted, "segment")

    def _texts(self) -> Iterator[str]:
        return (plain(_body(line)) for line in self._input.lines())


def replace_line(line: str, text: str) -> str:
    """Put `text` between a line's margins."""
    body = _body(line)
    return line if plain(body) == text else line.replace(body, plain(text), 1)


def _body(line: str) -> str:
    return line.removeprefix(BYTE_ORDER_MARK).strip()
