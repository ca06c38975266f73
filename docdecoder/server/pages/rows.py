"""A review's sentences as rows, each with the findings that are decided there."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from docdecoder.core.results import DocumentResult, FindingResult, SentenceResult


class PlacedFinding(NamedTuple):
    """A finding, with the number of its document."""

    document: int
    finding: FindingResult

    @property
    def row(self) -> str:
        return f"d{self.document}-{self.finding.sentence}"


class Stop(NamedTuple):
    """A place in its row. At the first of a group stands the card for them all."""

    place: PlacedFinding
    number: int  # within its group, from 1
    size: int  # of the group
    card: str  # the id of that first place's row
    group: tuple[PlacedFinding, ...]  # only at the first


class Row(NamedTuple):
    id: str
    document: int
    sentence: SentenceResult
    opens_segment: bool
    opens_place: bool  # a line, a cue or the like
    stops: tuple[Stop, ...]


def find_rows(results: Sequence[DocumentResult], groups: Mapping[str, str]) -> list[Row]:
    """`groups` gives those of the first run by finding, since only it saw across documents."""
    grouped: dict[str, list[PlacedFinding]] = defaultdict(list)
    for number, result in enumerate(results, 1):
        for finding in result.findings:
            grouped[groups.get(finding.group, finding.group)].append(PlacedFinding(number, finding))
    stops = defaultdict(list)
    for places in grouped.values():
        for at, place in enumerate(places):
            whole = () if at else tuple(places)
            stops[place.row].append(Stop(place, at + 1, len(places), places[0].row, whole))
    rows = []
    for number, result in enumerate(results, 1):
        segment, place_name = 0, ""
        for sentence in result.sentences:
            id = f"d{number}-{sentence.sentence}"
            opens = sentence.segment != segment
            moves = sentence.place != place_name
            rows.append(Row(id, number, sentence, opens, opens or moves, tuple(stops.get(id, ()))))
            segment, place_name = sentence.segment, sentence.place
    return rows
