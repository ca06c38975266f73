"""Changes to a file's text, by character offset."""

import heapq
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import BinaryIO, NamedTuple

from docdecoder.core.document import Replacement


class EditBatch(NamedTuple):
    edits: list[Replacement]
    settled: int  # the start of a line, before which no later batch has an edit


def apply_edits(text: str, edits: Iterable[Replacement]) -> str:
    """Insertions at one offset keep their order, and precede a replacement that starts there.

    A replacement within another, such as that of an image's description within its paragraph's,
    is made in the copy that the outer one holds.
    """
    parts: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.start >= position:
            parts += [text[position : edit.start], edit.text]
            position = edit.end
        elif edit.end > edit.start:
            parts[-1] = parts[-1].replace(text[edit.start : edit.end], edit.text, 1)
    return "".join(parts) + text[position:]


def stream_edited(lines: Iterator[str], batches: Iterable[EditBatch], out: BinaryIO) -> None:
    """Write each line as soon as it is settled. No edit may run over a line's end."""
    waiting: list[tuple[int, int, Replacement]] = []
    order = count()
    offset = 0
    for edits, settled in chain(batches, [EditBatch([], sys.maxsize)]):
        for edit in edits:
            heapq.heappush(waiting, (edit.start, next(order), edit))
        while offset < settled and (line := next(lines, None)):
            last = offset + len(line.rstrip("\r\n"))
            due = []
            while waiting and waiting[0][0] <= last:
                start, end, text = heapq.heappop(waiting)[2]
                due.append(Replacement(start - offset, end - offset, text))
            out.write(apply_edits(line, due).encode())
            offset += len(line)
        out.flush()
