"""Which entries of a catalogue are marked for review, and which lose that mark."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from docdecoder.core.document import Replacement


class ReviewState(NamedTuple):
    """How the state of a string's entry is written. Plural forms or segments may share one."""

    entry: Hashable
    mark: Callable[[Sequence[str]], Iterable[Replacement]]  # for review, with notes
    approve: Callable[[], Iterable[Replacement]]


class Reviews:
    """An entry is approved if a person has reviewed some of it, and all of it that has changed."""

    def __init__(self) -> None:
        self._marks: dict[Hashable, list[Replacement]] = defaultdict(list)
        self._approvals: dict[Hashable, list[Replacement]] = defaultdict(list)

    def mark(self, state: ReviewState, notes: Sequence[str]) -> None:
        self._marks[state.entry] += state.mark(notes)

    def approve(self, state: ReviewState) -> None:
        self._approvals[state.entry] += state.approve()

    def edits(self) -> Iterator[Replacement]:
        return (edit for own in (self._approvals | self._marks).values() for edit in own)

    def clear(self) -> None:
        self._marks.clear()
        self._approvals.clear()
