"""A document with all that the user gave for it: the unit of work."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike

from docdecoder.analysis.coref.annotations import Annotations
from docdecoder.core.document import Document, GivenGender
from docdecoder.core.errors import InputError
from docdecoder.formats.side.nbest import NbestEntry, read_nbest

BATCH_SEGMENTS = 256  # enough to fill the NMT model's batches; small enough to stream


@dataclass(frozen=True)
class Task:
    document: Document
    genders: tuple[GivenGender, ...] = ()  # later ones override earlier ones
    nbest: tuple[Sequence[NbestEntry], ...] | None = None  # for each segment
    annotations: Annotations | None = None  # another tool's parse or coreference
    aligned: bool = False  # the result needs word links, for inline markup
    decisions: Mapping[str, bool] = field(default_factory=dict)  # by finding's id; True accepts
    typed: Mapping[str, str] = field(default_factory=dict)  # the user's sentences, by their id
    name: str = ""  # of the file that the document is in, without its folder


def make_tasks(
    documents: Iterable[Document],
    genders: Sequence[GivenGender] = (),
    genders_by_document: Mapping[str, Sequence[GivenGender]] | None = None,
    *,
    aligned: bool = False,
) -> Iterator[Task]:
    for document in documents:
        own = (genders_by_document or {}).get(document.id, ())
        yield Task(document, (*genders, *own), aligned=aligned)


def drafts_only(tasks: Iterable[Task]) -> Iterator[Task]:
    """For checking: a segment with no draft is mere context, and no markup has to be placed."""
    for task in tasks:
        segments = tuple(
            segment if segment.draft else replace(segment, draft=segment.text, locked=True)
            for segment in task.document.segments
        )
        yield replace(task, document=replace(task.document, segments=segments), aligned=False)


def attach_annotations(
    tasks: Iterable[Task], annotations: Sequence[Annotations], path: str
) -> Iterator[Task]:
    count = 0
    for count, task in enumerate(tasks, 1):
        if count <= len(annotations):
            yield replace(task, annotations=annotations[count - 1])
    if count != len(annotations):
        raise InputError(path, None, f"has {len(annotations)} documents but the input has {count}")


def attach_nbest(tasks: Iterable[Task], path: str | PathLike[str]) -> Iterator[Task]:
    """Give each segment its list. The ids count segments through the whole input."""
    lists, tasks = read_nbest(path), iter(tasks)
    segments = 0
    for task in tasks:
        own = tuple(islice(lists, len(task.document.segments)))
        if len(own) < len(task.document.segments):
            total = segments + sum(len(rest.document.segments) for rest in (task, *tasks))
            raise _count_error(path, segments + len(own), total)
        segments += len(own)
        yield replace(task, nbest=own)
    if surplus := sum(1 for _ in lists):
        raise _count_error(path, segments + surplus, segments)


def _count_error(path: str | PathLike[str], listed: int, segments: int) -> InputError:
    cause = (
        f"the n-best list covers {listed} segments but the input has {segments}"
        " (with --format lines, each line is a segment)"
    )
    return InputError(path, None, cause)


def batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """Runs of whole documents that are seeded together. They follow from the input alone."""
    batch: list[Task] = []
    segments = 0
    for task in tasks:
        batch.append(task)
        # A catalogue's drafted strings stay together, to be compared with each other.
        segments += sum(one.voice != "interface" or not one.draft for one in task.document.segments)
        if segments >= BATCH_SEGMENTS:
            yield batch
            batch, segments = [], 0
    if batch:
        yield batch
