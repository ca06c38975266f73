"""A list of texts, plain or tagged, translated as one document."""

import io
from collections.abc import Sequence
from itertools import islice

from docdecoder.core.document import Document, Segment
from docdecoder.formats.base import FormatOptions, SourceFile
from docdecoder.formats.sources import source_from_text
from docdecoder.pipeline.tasks import Task
from docdecoder.server import limits
from docdecoder.server.backend import Backend, Wishes
from docdecoder.server.errors import Refusal


def open_text(text: str, format: str) -> SourceFile:
    source = source_from_text(text, format)
    source.options = FormatOptions(attributes=True)
    return source


def translate_texts(
    backend: Backend, sources: Sequence[SourceFile], wishes: Wishes, context: str = ""
) -> list[str]:
    """The context is translated too, as a pronoun takes the gender of its noun's translation."""
    own = [list(source.documents()) for source in sources]
    segments = [one for documents in own for document in documents for one in document.segments]
    before, after = _around(context, segments)
    is_aligned = any(source.needs_links for source in sources)
    task = Task(Document("1", (*before, *segments, *after)), wishes.genders, aligned=is_aligned)
    results = backend.decode([task] if segments else [], wishes)
    if results and results[0].error:
        raise Refusal(f"the translation failed: {results[0].error}", 500)
    translated = iter(results[0].segments[len(before) :] if results else ())
    written = []
    for source, documents in zip(sources, own, strict=True):
        out = io.BytesIO()
        source.write([[*islice(translated, len(one.segments))] for one in documents], out, None)
        written.append(out.getvalue().decode())
    backend.characters += sum(len(one.text) for one in segments)
    return written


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
