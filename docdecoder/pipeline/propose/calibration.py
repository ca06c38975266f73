"""What each signal is worth in nats, as `train calibration` fits it."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from docdecoder.core.locations import shipped
from docdecoder.core.logistic import sigmoid

CALIBRATION_VERSION = 2
DEFAULT_CONFIDENCE = 0.65  # the least probability of a change that is made
LEAST_SUGGESTED = 0.25
# What a variable pays for a place that does not move with it, in nats. A place with more than this
# against it is taken to belong to something else.
STRAY_COST = 2.0
ERROR_KINDS = ("pronoun", "gender", "clash")  # their number tells how far a seed can be trusted
_TRUST_ROUNDS = 4
_PRIOR_ERRORS = 0.5  # the weight of the usual error rate, as a number of errors seen

Signals = Mapping[str, float]  # one that is not named is 0


class Doubt(NamedTuple):
    """A variable that the seed may have got wrong."""

    evidence: float  # in nats, without the seed's cost
    slips: int  # its places that have been counted as right words


@dataclass(frozen=True)
class Calibration:
    """docs/internals/confidence.md has the signals and the training."""

    tables: Mapping[str, Mapping[str, float]]  # by kind of edit, each signal's weight
    error_odds: float  # errors for each word that a usual draft gets right against the default

    def nats(self, kind: str, signals: Signals) -> dict[str, float]:
        table = self.tables[kind]
        return {name: table.get(name, 0.0) * value for name, value in signals.items()}

    def seed_cost(self, errors: float = 0.0, right: float = 0.0) -> float:
        """The log-odds against an error, in a seed with so many errors and right words elsewhere.

        The odds are the mean of a gamma posterior, so a short text keeps the usual ones.
        """
        return math.log((_PRIOR_ERRORS / self.error_odds + right) / (_PRIOR_ERRORS + errors))

    def seed_costs(self, doubts: Sequence[Doubt], right: int, *, is_draft: bool) -> list[float]:
        """For each of a document's doubts, and last for any other, given all the rest.

        Each one's chance of being an error bears on the others' costs, so they are iterated.
        Any seed can lose trust. Only a draft can earn it, as no other has seen the document.
        """
        doubts = [*doubts, Doubt(-math.inf, 0)]
        evidence, slips = np.array(doubts, float).T
        most = math.inf if is_draft else self.seed_cost()
        costs = [min(self.seed_cost(0, right), most)] * len(doubts)
        for _ in range(_TRUST_ROUNDS):
            errors = sigmoid(evidence - costs)
            # Any long text has many faint doubts, which must not add up to distrust.
            errors *= errors >= LEAST_SUGGESTED
            still_right = np.maximum(right - errors @ slips + errors * slips, 0)
            costs = [
                min(one, most) for one in map(self.seed_cost, errors.sum() - errors, still_right)
            ]
        return costs

    def serialize(self) -> bytes:
        stored = {"version": CALIBRATION_VERSION, **asdict(self)}
        return f"{json.dumps(stored, indent=1)}\n".encode()


def combined(shared: float, places: Sequence[float]) -> float:
    """What a variable gains by changing, if it has no rivals."""
    return shared + sum(max(place, -STRAY_COST) for place in places)


@cache
def load_calibration() -> Calibration:
    stored = json.loads(shipped("models/calibration.json").read_text(encoding="utf-8"))
    del stored["version"]
    return Calibration(**stored)
