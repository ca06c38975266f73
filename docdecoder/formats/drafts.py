"""The segments of a draft file, and ways to find the one for each segment of its source."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from typing import NamedTuple, TypeVar

from docdecoder.core.document import (
    Document,
    Location,
    Replacement,
    Segment,
    Span,
    TranslatedSegment,
)
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath

_NUMBER = re.compile(r"[0-9]{1,18}")

_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Draft:
    """A segment's translation as it stands in a file, which may be empty."""

    text: str
    edits: Callable[[TranslatedSegment], Iterable[Replacement]] = (
        lambda _: ()
    )  # that make it this one
    protected: tuple[Span, ...] = ()
    locations: tuple[Location, ...] = ()
    locked: bool = False
    allows: Callable[[Sequence[Replacement]], bool] | None = None  # see Segment
    earlier_text: str | None = None  # likewise

    def given_to(self, segment: Segment) -> Segment:
        segment = replace(segment, locations=self.locations or segment.locations)
        if not self.text:
            return segment
        locked = segment.locked or self.locked
        return replace(
            segment,
            draft=self.text,
            draft_protected=self.protected,
            locked=locked,
            draft_allows=self.allows,
            earlier_text=self.earlier_text,
        )


class Match(NamedTuple):
    """A source document with a draft for each of its segments."""

    document: Document
    drafts: Sequence[Draft]
    settled: int = 0  # see EditBatch

    def drafted(self) -> Document:
        pairs = zip(self.drafts, self.document.segments, strict=True)
        return Document(self.document.id, tuple(draft.given_to(one) for draft, one in pairs))


def count_mismatch(found: int, wanted: int, unit: str, other: str = "the source") -> str:
    return f"has {found} {unit}{'' if found == 1 else 's'}, but {other} has {wanted}"


def find_ids(wanted: Sequence[str | None], found: Sequence[str | None]) -> list[int | None] | None:
    """Give the index in `found` of each wanted id, or None if the ids say less than the order."""
    if any(None in ids or len(set(ids)) < len(ids) for ids in (wanted, found)):
        return None
    index_of = {name: index for index, name in enumerate(found)}
    indices = [index_of.get(name) for name in wanted]
    if None in indices and all(_NUMBER.fullmatch(str(name)) for name in [*wanted, *found]):
        shifts = {
            int(str(one)) - int(str(other)) for one, other in zip(wanted, found, strict=False)
        }
        if len(shifts) == 1 and shifts != {0}:  # numbered from 0, not 1
            return None
    return None if all(index is None for index in indices) else indices


def choose_readings(
    path: FilePath,
    wanted: Sequence[int],
    lines: Sequence[int],
    readings: Sequence[Sequence[Sequence[_Part]]],
) -> list[_Part]:
    """Part a draft's blocks as its source's are parted, which corrects the guesses of a parser.

    `wanted` is the index of each source segment's block. Each block of the draft has a line, and
    its ways to be parted into segments, the likeliest first; that is empty if it has no words.
    """
    sizes = {block: len(list(run)) for block, run in groupby(wanted)}
    worded = [index for index, ways in enumerate(readings) if ways[0]]
    partners: list[int] = []
    if len(worded) == len(sizes):
        partners = worded
    elif sizes.keys() >= set(worded) and max(sizes) < len(readings):  # "1st" has become "1."
        partners = list(sizes)
    chosen = [
        next((way for way in readings[block] if len(way) == size), None)
        for block, size in zip(partners, sizes.values(), strict=False)
    ]
    if chosen and None not in chosen:
        return [part for way in chosen for part in way or ()]
    # The blank lines or the tags may differ. If the blocks pair up, a rarer reading fits by chance.
    for ways in islice(zip(*(readings[b] for b in worded), strict=True), 1 if partners else None):
        if sum(map(len, ways)) == len(wanted):
            return list(chain.from_iterable(ways))
    for block, size, way in zip(partners, sizes.values(), chosen, strict=False):
        if way is None:
            cause = count_mismatch(len(readings[block][0]), size, "part", "the source's")
            raise InputError(path, lines[block], f"this paragraph {cause}")
    found = sum(len(ways[0]) for ways in readings)
    raise InputError(path, None, count_mismatch(found, len(wanted), "paragraph"))
