"""A repair made concrete: its edit, its reason, and the probability that it is an improvement."""

from collections.abc import Mapping
from dataclasses import dataclass

from docdecoder.analysis.syntax import WordRef


@dataclass(frozen=True)
class Proposal:
    id: str
    feature: str
    kind: str
    word: WordRef
    before: str  # the sentence without the edit, and with it
    after: str
    offset: int  # of the word's translation in `before`
    reason: str
    evidence: WordRef | None
    signals: Mapping[str, float]
    probability: float
    accepted: bool | None  # by the user; None if undecided
