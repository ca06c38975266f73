"""What each signal is worth in nats, as `train calibration` fits it."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache

from docdecoder.core.locations import shipped

CALIBRATION_VERSION = 2
DEFAULT_CONFIDENCE = 0.65  # the least probability of a change that is made
LEAST_SUGGESTED = 0.25
# What a variable pays for a place that does not move with it, in nats. A place with more than this
# against it is taken to belong to something else.
STRAY_COST = 2.0
ERROR_KINDS = ("pronoun", "gender", "clash")  # their number tells how far a seed can be trusted
_PRIOR_ERRORS = 0.5  # the weight of the usual error rate, as a number of errors seen

Signals = Mapping[str, float]  # one that is not named is 0


@dataclass(frozen=True)
class Calibration:
    """docs/internals/confidence.md has the signals and the training."""

    tables: Mapping[str, Mapping[str, float]]  # by kind of edit, each signal's weight
    error_odds: float  # errors for each word that a usual draft gets right against the default

    def nats(self, kind: str, signals: Signals) -> dict[str, float]:
        table = self.tables[kind]
        return {name: table.get(name, 0.0) * value for name, value in signals.items()}

    def seed_cost(self, errors: float = 0.0, right: int = 0) -> float:
        """The log-odds against an error, in a seed with so many errors and right words elsewhere.

        The odds are the mean of a gamma posterior, so a short text keeps the usual ones.
        """
        return math.log((_PRIOR_ERRORS / self.error_odds + right) / (_PRIOR_ERRORS + errors))

    def expected_errors(self, evidence: Sequence[float], right: int) -> list[float]:
        """The chance that each of a document's variables is wrong, given its evidence in nats.

        Each chance bears on the cost of all the others, so they are found by iteration.
        """
        chances = [0.0] * len(evidence)
        for _ in range(4):
            total = sum(chances)
            costs = (self.seed_cost(total - own, right) for own in chances)
            chances = [sigmoid(one - cost) for one, cost in zip(evidence, costs, strict=True)]
            # Any long text has many faint doubts, which must not add up to distrust.
            chances = [chance * (chance >= LEAST_SUGGESTED) for chance in chances]
        return chances

    def serialize(self) -> bytes:
        stored = {"version": CALIBRATION_VERSION, **asdict(self)}
        return f"{json.dumps(stored, indent=1)}\n".encode()


def sigmoid(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def combined(shared: float, places: Sequence[float]) -> float:
    """What a variable gains by changing, if it has no rivals."""
    return shared + sum(max(place, -STRAY_COST) for place in places)


@cache
def load_calibration() -> Calibration:
    stored = json.loads(shipped("models/calibration.json").read_text(encoding="utf-8"))
    del stored["version"]
    return Calibration(**stored)
