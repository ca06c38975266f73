"""What all test sets share: documents to translate, and a way to score the translations."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Protocol, TypeVar

from docdecoder.core.document import Document, GivenGender
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines
from docdecoder.evaluation.scores.measures import Measure

_Item = TypeVar("_Item")

# For each document, the translation of each segment.
Translations = Sequence[Sequence[str]]


class Suite(Protocol):
    def documents(self) -> list[Document]:
        """What to translate."""

    def genders(self) -> Mapping[str, Sequence[GivenGender]]:
        """What the decoder is told about the people, by document id."""

    def measure(self, translations: Translations) -> dict[str, Measure]:
        """The scores by name, the chief one first. All are in per cent."""


def spread_sample(items: Sequence[_Item], limit: int | None, run: int = 1) -> list[_Item]:
    """About `limit` items, evenly spread, in whole runs of `run` neighbours.

    Test sets balance neighbouring items against each other, and a fixed stride through single
    items could pick the same kind every time.
    """
    if limit is None or limit >= len(items):
        return list(items)
    runs, wanted = -(-len(items) // run), -(-limit // run)
    starts = (number * runs // wanted * run for number in range(wanted))
    return [item for start in starts for item in items[start : start + run]][:limit]


def read_item_translations(path: FilePath, *counts: int) -> list[str]:
    """One translation for each item of a test set, which has one of `counts` items.

    The file has a line for each, or else a document for each, with blank lines between them,
    whose last line is the one that is scored.
    """
    lines = [line.strip() for line in iter_lines(path)]
    documents = [list(group) for filled, group in groupby(lines, bool) if filled]
    if len(documents) in counts and len(documents) > 1:
        return [document[-1] for document in documents]
    while len(lines) not in counts and lines and not lines[-1]:
        lines.pop()
    if len(lines) not in counts:
        expected = " or ".join(f"{count:,}" for count in dict.fromkeys(counts))
        raise InputError(path, None, f"has {len(lines):,} lines, but there are {expected} items")
    return lines
