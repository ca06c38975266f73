"""Reading translations whose errors raters have marked, one document to a line of JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from docdecoder.core.document import Document, Segment, Span
from docdecoder.core.errors import InputError, describe_unknown
from docdecoder.core.files import iter_lines
from docdecoder.languages.registry import LANGUAGES


class Mark(NamedTuple):
    span: Span | None  # in the translation; None if it has no place there
    kind: str | None  # None for the many errors that are no matter of the document, such as style
    raters: frozenset[str]


class MarkedDocument(NamedTuple):
    document: Document  # with the system's translation as its draft
    system: str
    language: str
    marks: list[list[Mark]]  # by segment


class MarkedSet(NamedTuple):
    name: str
    documents: list[MarkedDocument]
    least_raters: int  # who must mark an error for it to count


def read_set(path: Path, limit: int | None = None) -> MarkedSet:
    """With a `limit`, documents from all through the file that hold about so many segments."""
    documents = []
    for number, line in enumerate(iter_lines(path), 1):
        if line.strip():
            try:
                documents.append(_document(json.loads(line)))
            except KeyError as error:
                raise InputError(path, number, f"the key {error} is missing") from error
            except (ValueError, TypeError) as error:
                raise InputError(path, number, f"not a marked document: {error}") from error
    if not documents:
        raise InputError(path, None, "it has no documents")
    raters = [len(_raters(own)) for one in documents for own in one.marks if own]
    is_rated_twice = 2 * sum(count > 1 for count in raters) > len(raters)
    segments = sum(len(one.marks) for one in documents)
    if limit and limit < segments:
        wanted = math.ceil(len(documents) * limit / segments)
        documents = [documents[at * len(documents) // wanted] for at in range(wanted)]
    name = path.name.removesuffix(".gz").removesuffix(".jsonl")
    return MarkedSet(name, documents, 2 if is_rated_twice else 1)


def _document(row: Any) -> MarkedDocument:
    if row["to"] not in LANGUAGES:
        raise ValueError(describe_unknown("target language", str(row["to"]), LANGUAGES))
    segments, marks = [], []
    for own in row["segments"]:
        source, target = own["source"], own["target"]
        if not (isinstance(source, str) and isinstance(target, str)):
            raise TypeError("a segment's source and target must be text")
        # With nothing in its place, a segment would be sent to a model to translate.
        segments.append(Segment(source, draft=target or source, locked=not target))
        marks.append([_mark(one, len(target)) for one in own["marks"]])
    document = Document(str(row["id"]), tuple(segments))
    return MarkedDocument(document, str(row.get("system", "")), row["to"], marks)


def _mark(row: Any, length: int) -> Mark:
    span = None if row["start"] is None else Span(int(row["start"]), int(row["end"]))
    if span and not 0 <= span.start <= span.end <= length:
        span = None  # published sets have a few such marks; they count, but cannot be found
    kind = row["kind"] and str(row["kind"])
    return Mark(span, kind, frozenset([str(row.get("rater", ""))]))


def _raters(marks: Sequence[Mark]) -> frozenset[str]:
    return frozenset(rater for mark in marks for rater in mark.raters)


def overlap(one: Span | None, other: Span | None) -> bool:
    """An empty span, which stands for missing words, also overlaps what it touches."""
    if one is None or other is None:
        return one is other
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared > 0 or (shared == 0 and (one.start == one.end or other.start == other.end))


def errors_in(marks: Sequence[Mark], least_raters: int) -> Iterator[Mark]:
    """A segment's errors. Marks of one kind that overlap are one error."""
    groups: list[list[Mark]] = []
    for mark in sorted((one for one in marks if one.kind), key=lambda one: one.span or (-1, -1)):
        for group in groups:
            if any(one.kind == mark.kind and overlap(one.span, mark.span) for one in group):
                group.append(mark)
                break
        else:
            groups.append([mark])
    for group in groups:
        if len(raters := _raters(group)) >= least_raters:
            ends = [end for one in group for end in one.span or ()]
            yield Mark(Span(min(ends), max(ends)) if ends else None, group[0].kind, raters)
