"""A translation of one sentence, as every kind of seed gives it."""

from dataclasses import dataclass

from docdecoder.core.document import Span


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float = 0.0  # by the seed's model, a natural log
    # (source characters, target characters), where the seed knows its own word alignment
    links: tuple[tuple[Span, Span], ...] | None = None
    scored: bool = True  # False if the model that judges has yet to give it a score
