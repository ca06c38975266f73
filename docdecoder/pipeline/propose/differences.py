"""Where two hypotheses for a sentence differ."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple


class Difference(NamedTuple):
    """A run of the seed's chunks, and the run that a candidate has in its place."""

    start: int
    end: int
    new_start: int
    new_end: int


def chunks(text: str) -> list[str]:
    return re.findall(r"\s*\S+\s+", text + " ") or [text]


def differences(seed: str, other: str) -> list[Difference]:
    """Where two texts differ, in chunks between spaces. No side of a difference is empty."""
    old, new = chunks(seed), chunks(other)
    found: list[Difference] = []
    for tag, *bounds in SequenceMatcher(None, old, new, False).get_opcodes():
        if tag == "equal":
            continue
        start, end, new_start, new_end = bounds
        if tag != "replace":  # take in an unchanged neighbour
            back = int(start > 0 and new_start > 0)
            start, new_start = start - back, new_start - back
            end, new_end = end + 1 - back, new_end + 1 - back
        if found and start < found[-1].end:
            start, _, new_start, _ = found.pop()
        found.append(Difference(start, end, new_start, new_end))
    return found
