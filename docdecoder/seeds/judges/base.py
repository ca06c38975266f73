"""What a judge is asked, and what every judge offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from docdecoder.seeds.source import Source


class Comparison(NamedTuple):
    """Two translations of a sentence that differ in a few words."""

    source: Source
    old: str
    new: str
    focus: int  # the character of `old` at which the word in question starts
    context: tuple[tuple[Source, str], ...]  # the sentences before, with their translations


class Gaps(NamedTuple):
    """A translation with words left out."""

    english: str
    parts: tuple[str, ...]  # the text around the gaps, so one more than there are gaps
    choices: tuple[tuple[str, ...], ...]  # for every gap alike, each with its spellings


class Slot(NamedTuple):
    """A place in a translation that either of two wordings could fill."""

    before: str
    old: str
    new: str
    after: str


class Judge(Protocol):
    name: str | None = None  # of its model

    def load(self) -> None:
        """Get ready now, and not at the first question."""
        return

    def margins(self, comparisons: Sequence[Comparison]) -> list[float | None]:
        """The nats by which each new text leads its old one; None where it cannot tell."""

    def fillings(self, questions: Sequence[Gaps]) -> list[list[list[float]] | None]:
        """For each gap, each choice's score in nats; None where it cannot tell."""
        return [None] * len(questions)

    def preferences(self, slots: Sequence[Slot]) -> list[float]:
        """The nats by which each new wording leads the old one. Without a model, all are 0."""
        return [0.0] * len(slots)


class NoJudge(Judge):
    def __init__(self, name: str, **_: object) -> None: ...

    def margins(self, comparisons: Sequence[Comparison]) -> list[float | None]:
        return [None] * len(comparisons)
