"""Where two translations of a sentence differ."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

_WORD_OR_SIGN = regex.compile(r"[\p{L}\p{M}\p{N}]+['’]?|\X")


class Difference(NamedTuple):
    """A run of the seed's chunks, and the run that a candidate has in its place."""

    start: int
    end: int
    new_start: int
    new_end: int


def chunks(text: str) -> list[str]:
    return re.findall(r"\s*\S+\s+", text + " ") or [text]


def changed_words(before: str, after: str) -> tuple[str, str]:
    """The words that go and those that come, with "…" between those that are not neighbours."""
    old, new = _WORD_OR_SIGN.findall(before), _WORD_OR_SIGN.findall(after)
    runs: list[Difference] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, False).get_opcodes():
        if tag != "equal":
            if runs and not "".join(old[runs[-1].end : start]).strip():
                start, _, new_start, _ = runs.pop()
            runs.append(Difference(start, end, new_start, new_end))
    return (
        " … ".join("".join(old[run.start : run.end]).strip() for run in runs),
        " … ".join("".join(new[run.new_start : run.new_end]).strip() for run in runs),
    )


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
