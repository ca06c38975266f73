"""A seeder's model scoring translations that it did not make."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Hypothesis

_LONGEST_PAIR = 40  # words; a model trained on sentences can read two only if they are short


class RescoringQuery(NamedTuple):
    """How does a text compare with its sentence's seed?"""

    source: Source
    seed: Hypothesis
    text: str
    before: tuple[Source, str] | None = None  # the previous sentence and its translation


class Rescored(NamedTuple):
    score: float  # on the seed's scale
    context: float  # nats that the text gains on the seed once the model sees the sentence before


def fit_together(before: Source, source: Source) -> bool:
    return len(before.sentence.words) + len(source.sentence.words) <= _LONGEST_PAIR


class Rescorer(Protocol):
    def scores(self, pairs: Sequence[tuple[Source, str]]) -> list[float]:
        """Each translation's log probability; 0 if it is too long for the model."""

    def score(self, source: Source, text: str) -> float:
        return self.scores([(source, text)])[0]

    def rescore(self, questions: Sequence[RescoringQuery]) -> list[Rescored | None]:
        """A verdict on each text, or None if it is too long for the model."""
