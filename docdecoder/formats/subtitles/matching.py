"""Finding the lines of a subtitle draft that translate each turn of its source."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from docdecoder.core.errors import InputError, list_some
from docdecoder.core.files import FilePath
from docdecoder.formats.drafts import count_mismatch
from docdecoder.formats.subtitles.cues import turn_readings
from docdecoder.formats.subtitles.dialects import Cue, Line

_NEIGHBOURS = 3  # source cues to each side among which the greatest overlap is sought
_LETTER = re.compile(r"^(?:<[^<>]*>|\{[^{}]*\}|[^<{])*?[^\W\d_]")  # outside the tags


class TurnPlace(NamedTuple):
    """A turn of the source."""

    cue: int
    cue_count: int  # in the file
    cue_name: str
    start: int  # milliseconds
    end: int
    turn: int
    turn_count: int  # in the cue
    has_label: bool
    text: str


class Counterpart(NamedTuple):
    place: TurnPlace
    cue: Cue  # of the draft
    lines: list[Line]  # none in an empty cue


def match_turns(
    path: FilePath,
    segments: Sequence[Sequence[TurnPlace]],
    cues: Sequence[Cue],
    line_of: Callable[[int], int],
) -> Iterator[list[Counterpart]]:
    """Pair cues by their timing, or in order if there are as many and their timing says no more.

    If one cue is lost and another added, the lost one's turn has no counterpart.
    """
    wanted = segments[0][0].cue_count
    turn_places = [place for places in segments for place in places]
    if len(cues) == wanted and not _have_moved(turn_places, cues):
        partners = {position: [cue] for position, cue in enumerate(cues)}
    else:
        partners = _by_timing(turn_places, cues)
    for places in segments:
        found = []
        for place in places:
            own = partners.get(place.cue, [])
            turns = _turns(place, own)
            if turns is None:
                count = sum(len(turn_readings(cue)[0]) for cue in own)
                cause = count_mismatch(count, place.turn_count, "speaker's turn", "the source's")
                raise InputError(path, line_of(own[0].timing_end), f"cue {own[0].name} {cause}")
            found += turns
        if not found and len(cues) != wanted:
            counts = count_mismatch(len(cues), wanted, "cue")
            raise InputError(path, None, f"{counts}, and none for its cue {places[0].cue_name}")
        yield found


def unmatched_cues(
    segments: Sequence[Sequence[TurnPlace]],
    found: Sequence[Sequence[Counterpart]],
    cues: Sequence[Cue],
) -> Iterator[str]:
    """Warn of the cues with words that only the source has, or only the draft."""
    pairs = zip(segments, found, strict=True)
    if lost := [places[0].cue_name for places, parts in pairs if not parts]:
        yield f"the draft has no translation of cue {list_some(lost)}"
    used = {part.cue.timing_end for parts in found for part in parts}
    others = (cue for cue in cues if cue.timing_end not in used)
    added = [cue.name for cue in others if any(_LETTER.search(one.text) for one in cue.lines)]
    if added and (lost or len(cues) != segments[0][0].cue_count):
        yield f"the draft's cues that the source lacks are left as they are: {list_some(added)}"


def _have_moved(places: list[TurnPlace], cues: Sequence[Cue]) -> bool:
    """Whether the draft has the source's timing, but some of it at other positions."""
    timings = {(cue.start, cue.end) for cue in cues}
    kept = [place for place in places if (place.start, place.end) in timings]
    return 2 * len(kept) >= len(places) and any(cues[one.cue].start != one.start for one in kept)


def _by_timing(places: list[TurnPlace], cues: Sequence[Cue]) -> dict[int, list[Cue]]:
    """Give each cue to the source's that it overlaps most. One without any is the draft's own."""
    sources = sorted({(place.start, place.end, place.cue) for place in places})
    partners: dict[int, list[Cue]] = {}
    for cue in cues:
        near = bisect_left(sources, (cue.start,))
        overlap, earliest = max(
            (min(end, cue.end) - max(start, cue.start), -position)
            for start, end, position in sources[max(near - _NEIGHBOURS, 0) : near + _NEIGHBOURS]
        )
        if overlap > 0:
            partners.setdefault(-earliest, []).append(cue)
    return partners


def _turns(place: TurnPlace, cues: list[Cue]) -> list[Counterpart] | None:
    readings = [
        [
            Counterpart(place, cue, lines)
            for cue, way in zip(cues, ways, strict=True)
            for lines in way
        ]
        for ways in zip(*map(turn_readings, cues), strict=True)
    ]
    if not readings or not readings[0]:
        return [Counterpart(place, cue, []) for cue in cues[:1]]
    if place.turn_count == 1:
        return readings[0]
    return next(([turns[place.turn]] for turns in readings if len(turns) == place.turn_count), None)
