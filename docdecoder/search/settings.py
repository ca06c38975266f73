"""How long and how the annealer searches."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from docdecoder.core.errors import UsageError, check_number, describe_unknown

_DEFAULT_PROPORTIONS = {
    "change-phrase-translation": 0.25,
    "swap-phrases": 0.3,
    "resegment": 0.35,
    "crossover": 0.01,
    "restore-best": 0.01,
    "change-group": 0.1,
}
OPERATIONS = tuple(_DEFAULT_PROPORTIONS)
MAX_STEPS = 1 << 50


@dataclass(frozen=True)
class SearchSettings:
    """The annealer's budget, schedule and proposals.

    By default it goes through the document in rounds. At each sentence it cools from about
    `temperature` and then returns to the best state so far. With `decay` it follows Hardmeier
    (2015) instead: one run over the whole document, cooler after each accepted step.
    """

    steps: int | None = None  # per document; if not given, `effort` for each choice it offers
    effort: float = 100.0
    temperature: float = 0.7  # at the start, in units of score; 0 is hill climbing
    decay: float | None = None
    patience: int | None = None  # stop after so many rounds without a better state
    informed: bool = True  # propose promising options more often than others
    # Shares of the operations. They need not sum to 1, and one that is not named has none.
    proportions: Mapping[str, float] = field(default_factory=_DEFAULT_PROPORTIONS.copy)

    def __post_init__(self) -> None:
        if self.steps is not None:
            check_number("steps", self.steps, 0, MAX_STEPS, whole=True)
        if self.patience is not None:
            check_number("patience", self.patience, 1, MAX_STEPS, whole=True)
        if self.decay is not None:
            check_number("decay", self.decay, 0, 1)
        check_number("effort", self.effort, 0, 10**6)
        check_number("temperature", self.temperature, 0, 10**6)
        if not isinstance(self.informed, bool):
            raise UsageError(f"informed must be true or false, not {self.informed!r}")
        _check_proportions(self.proportions)

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> Self:
        """The settings in a profile's [search] table."""
        known = [setting.name for setting in fields(cls)]
        for name in table:
            if name not in known:
                raise UsageError(describe_unknown("search setting", name, known))
        return cls(**table)


def _check_proportions(proportions: object) -> None:
    if not isinstance(proportions, Mapping):
        raise UsageError("proportions must be a table of operations and their shares")
    for name, share in proportions.items():
        if name not in OPERATIONS:
            raise UsageError(describe_unknown("operation", name, OPERATIONS))
        check_number(f"the share of {name}", share, 0, 10**6)
    if math.fsum(proportions.values()) == 0:
        raise UsageError("at least one operation needs a share above 0")
