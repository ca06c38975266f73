"""A source file together with its draft, whose own text is the base of the output."""

from collections.abc import Iterator
from typing import BinaryIO

from docdecoder.core.document import Document
from docdecoder.formats.base import SourceFile, Translations
from docdecoder.formats.editing.edits import EditBatch


class DraftedSource:
    """Offers what a `SourceFile` offers a translator, but writes the draft with its edits."""

    def __init__(self, source: SourceFile, draft: SourceFile) -> None:
        self._source = source
        self._draft = draft
        self.needs_links = draft.needs_links_as_draft

    def documents(self) -> Iterator[Document]:
        return self._draft.as_draft_of(self._source.documents())

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        """A document with no translations at all stays as it is, empty segments included."""
        self._draft.write_edited(self._batches(translations), out, language)

    def _batches(self, translations: Translations) -> Iterator[EditBatch]:
        matches = self._draft.match(self._source.documents())
        for (document, drafts, settled), translated in zip(matches, translations, strict=True):
            segments = zip(document.segments, drafts, translated, strict=bool(translated))
            edits = [
                edit
                for segment, draft, translation in segments
                if not (segment.locked and draft.text)
                for edit in draft.edits(translation)
            ]
            yield EditBatch(edits, settled)


def with_draft(source: SourceFile, draft: SourceFile | None) -> SourceFile | DraftedSource:
    return source if draft is None else DraftedSource(source, draft)
