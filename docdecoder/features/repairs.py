"""The wishes of the built-in features, which come with their reason and their evidence."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.document import Span
from docdecoder.features.context import Wish, WordLink
from docdecoder.languages.forms import Edit, Reading

# Where a model's prejudice must have no say, it sees only the "grammar": not who is meant.
Judging = Literal["in context", "grammar", "not"]


@dataclass(frozen=True, kw_only=True)
class Repair(Wish):
    """A wish with its evidence. The search turns that into the probability of its edit.

    Those that are `together` are judged as one change, so that no wrong word vouches for another.
    """

    kind: str  # which of the calibration's tables weighs it, unless it has a probability
    # Repairs anywhere in the document with one such key are the places of one variable.
    decision: Hashable | None = None
    signals: Mapping[str, float] = field(default_factory=dict)  # about this place
    shared_signals: Mapping[str, float] = field(default_factory=dict)  # about the whole variable
    judged: Judging = "in context"
    # It follows from something that the seed never saw: the user's word, or an edit already made.
    # So trust in the seed is no argument against it.
    stated: bool = False
    # The gender that it replaces is not the one that systems fall back on, so somebody chose it.
    is_slip: bool = False
    advisory: bool = False  # a matter of taste, made only if the user accepts it
    # By another of the seed's hypotheses, from which the edit may be borrowed.
    is_met: Callable[[Reading | None, Sentence], bool] | None = None
    ready: Sequence[Edit] = ()  # in place of `edit`: parts of one, of the current translation
    suspect: tuple[Span, ...] = ()  # what to point at in that translation if there is no edit
    other: WordRef | None = None  # a word whose translation it follows: {other} in the reason
    about: frozenset[int] = frozenset()  # other words of the sentence for the same referent
    evidence: WordRef | None = None


def lexical_signals(link: WordLink) -> dict[str, float]:
    """How usual a translation the word is that would be replaced."""
    return {"affinity": math.log1p(link.affinity) / 4, "unexpected": link.is_unexpected}
