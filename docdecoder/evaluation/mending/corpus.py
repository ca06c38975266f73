"""Parallel documents, as documents whose drafts are their reference translations."""

import math
import re
from itertools import accumulate, groupby
from pathlib import Path

from docdecoder.core.document import Document
from docdecoder.core.errors import InputError
from docdecoder.core.files import iter_lines
from docdecoder.evaluation.scores.bitext import read_counterparts, read_source
from docdecoder.formats.base import Role


def read_documents(source: Path, format: str | None = None) -> list[Document]:
    """If NAME.docids lies beside NAME.en, a run of equal ids in it is a document."""
    documents = read_source(source, format)
    if ids := _ids_beside(source):
        segments = [segment for document in documents for segment in document.segments]
        names = [name for line in iter_lines(ids) if (name := line.strip())]
        if len(names) != len(segments):
            cause = f"has {len(names):,} ids, but {source} has {len(segments):,} lines"
            raise InputError(ids, None, cause)
        runs = groupby(zip(names, segments, strict=True), lambda pair: pair[0])
        documents = [Document(name, tuple(segment for _, segment in run)) for name, run in runs]
    return documents


def first_documents(documents: list[Document], segments: int | None) -> list[Document]:
    """As many as it takes to hold some number of segments."""
    before = accumulate((len(document.segments) for document in documents), initial=0)
    return [one for one, n in zip(documents, before, strict=False) if n < (segments or math.inf)]


def with_translation(
    documents: list[Document], path: Path, format: str | None, role: Role = "reference"
) -> list[Document]:
    texts = read_counterparts(documents, path, format, role)
    return [document.with_drafts(own) for document, own in zip(documents, texts, strict=True)]


def _ids_beside(source: Path) -> Path | None:
    stem = re.fullmatch(r"(.+)\.en(\.gz)?", source.name)
    names = (f"{stem[1]}.docids", f"{stem[1]}.docids.gz") if stem else ()
    return next((path for name in names if (path := source.with_name(name)).is_file()), None)
