"""Rolling captions, in which a cue begins by repeating the last line of the one before."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from docdecoder.core.document import Replacement
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.subtitles.dialects import Cue, Line
from docdecoder.formats.subtitles.legibility import visible

_LEAST_SHARE = 1 / 3  # of cues that roll; fewer are a speaker who repeats herself
_WORD_TIMING = re.compile(r"<\d+:[\d:.]+>|</?c>")


class Echo(NamedTuple):
    line: Line
    original: Line


def take_out_echoes(cues: Sequence[Cue]) -> list[Echo]:
    """Remove the repeated lines from their cues."""
    shown = [[line for line in cue.lines if visible(line.text)] for cue in cues]
    repeats = [
        (cue, lines, before[-1])
        for cue, (before, lines) in zip(cues[1:], pairwise(shown), strict=True)
        if before and lines and visible(lines[0].text) == visible(before[-1].text)
    ]
    if sum(len(lines) > 1 for _, lines, _ in repeats) < max(_LEAST_SHARE * (len(cues) - 1), 1):
        return []
    originals: dict[Line, Line] = {}
    for cue, (line, *_), repeated in repeats:
        originals[line] = originals.get(repeated, repeated)
        cue.lines.remove(line)
    return [Echo(*pair) for pair in originals.items()]


def echo_edits(echoes: Sequence[Echo], edits: Sequence[Replacement]) -> Iterator[Replacement]:
    """Make each echo read as its original does after the edits."""
    ordered = sorted(edits, key=lambda edit: edit.start) if echoes else []
    starts = [edit.start for edit in ordered]
    for line, (offset, text) in echoes:
        own = ordered[bisect_left(starts, offset) : bisect_right(starts, offset + len(text))]
        if own:
            new = apply_edits(text, (Replacement(a - offset, b - offset, new) for a, b, new in own))
            new = new if line.text == text else _WORD_TIMING.sub("", new)
            yield Replacement(line.offset, line.offset + len(line.text), new)
