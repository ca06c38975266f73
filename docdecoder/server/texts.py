"""A list of texts, plain or tagged, translated as one document."""

import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from docdecoder.core.document import Document, Segment
from docdecoder.formats.base import FormatOptions, PlacedDocument, SourceFile, Translations
from docdecoder.formats.drafts import Match
from docdecoder.formats.origin import Origin
from docdecoder.formats.sources import source_from_text
from docdecoder.pipeline.jobs.inputs import Input, SideFiles
from docdecoder.server import limits
from docdecoder.server.backend import Backend
from docdecoder.server.detection import base_language
from docdecoder.server.errors import refuse_failures
from docdecoder.server.steering import Steering


def is_connection_test(backend: Backend, texts: Sequence[str], target: str) -> bool:
    """Weblate asks for "test" in German before it saves a server, whatever languages that has."""
    return [*texts] == ["test"] and base_language(target) == "de" and "de" not in backend.translated


def open_text(text: str, format: str) -> SourceFile:
    source = source_from_text(text, format)
    source.options = FormatOptions(attributes=True)
    return source


def translate_texts(
    backend: Backend,
    sources: Sequence[SourceFile],
    language: str,
    steering: Steering,
    context: str = "",
) -> list[str]:
    texts = _TextList(sources, context)
    refuse_failures(backend.process(Input(texts, SideFiles()), language, steering).errors)
    return texts.written


class _TextList(SourceFile):
    """The context is translated too, as a pronoun takes the gender of its noun's translation."""

    format = "texts"

    def __init__(self, sources: Sequence[SourceFile], context: str) -> None:
        super().__init__(Origin("text", ""))
        self.needs_links = any(source.needs_links for source in sources)
        self.written: list[str] = []  # the translation of each text
        self._texts = [(source, list(source.documents())) for source in sources]
        self._own = [one for _, documents in self._texts for d in documents for one in d.segments]
        self._before, self._after = _around(context, self._own)

    def documents(self) -> Iterator[Document]:
        if self._own:
            yield Document("1", (*self._before, *self._own, *self._after))

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        translated = iter([*chain.from_iterable(translations)][len(self._before) :])
        for source, documents in self._texts:
            text = io.BytesIO()
            source.write([[*islice(translated, len(d.segments))] for d in documents], text, None)
            self.written.append(text.getvalue().decode())

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        return self._match_segments(documents)


def _around(context: str, segments: Sequence[Segment]) -> tuple[list[Segment], list[Segment]]:
    """A context comes before the texts, unless it holds them and so shows their place."""
    own = " ".join(" ".join(one.text for one in segments).split())
    before, _, after = " ".join(context.split()).partition(own or "\0")
    sides = before[-limits.CONTEXT_CHARACTERS :], after[: limits.CONTEXT_CHARACTERS]
    first, second = (
        [one for document in source_from_text(side).documents() for one in document.segments]
        for side in sides
    )
    return first, second
