"""From an edit's signals to the probability that it is an improvement."""

import json
import math
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product
from typing import Literal

from docdecoder.core.locations import shipped

CALIBRATION_VERSION = 1
MASKED, NMT, CONTEXT = "judge", "nmt", "context"  # the judges, by the names of their signals
_WIDEST_MARGIN = 6.0  # nats; beyond it a judge is no surer, and it must not decide alone
OBJECTION = "objection"  # the masked judge's, to an edit's grammar alone
_MERE_PREFERENCE = 3.0  # nats; a judge likes the commoner gender this much better anyway
_UNLEARNT_WEIGHT = 0.25

Signals = Mapping[str, float]  # one that is not named is 0
# "generated" is from a model or system run here, "nbest" from another; both saw single sentences.
SeedKind = Literal["draft", "nbest", "generated"]


def table_name(kind: str, signals: Signals) -> str:
    """Each kind of edit has a table for each set of judges that may answer."""
    return " ".join([kind, *(judge for judge in (MASKED, NMT) if judge in signals)])


def terms(signals: Signals) -> dict[str, float]:
    """What a table weighs: the signals, with the judges' margins bounded."""
    own = dict(signals)
    for judge in own.keys() & {MASKED, NMT, CONTEXT}:
        own[judge] = max(-_WIDEST_MARGIN, min(own[judge], _WIDEST_MARGIN)) / 2
    if OBJECTION in own:
        own[OBJECTION] = max(0.0, min(-own[OBJECTION] - _MERE_PREFERENCE, _WIDEST_MARGIN)) / 2
    return own | {"bias": 1.0}


def after_judge(probability: float, signals: Signals) -> float:
    """For an edit whose feature knows its probability, so that no table weighs the judge."""
    odds = math.exp(_UNLEARNT_WEIGHT * terms(signals).get(MASKED, 0.0))
    return probability * odds / (probability * odds + 1 - probability)


@dataclass(frozen=True)
class Calibration:
    """Logistic models. docs/internals/confidence.md has the signals and the training."""

    tables: Mapping[str, Mapping[str, float]]  # each signal's weight, with "bias"
    lines: Mapping[str, float]  # by kind of seed: the least probability of a change that is made
    floor: float  # the least probability of a suggestion

    def probability(self, kind: str, signals: Signals) -> float:
        table = self.tables[table_name(kind, signals)]
        log_odds = sum(table.get(name, 0.0) * value for name, value in terms(signals).items())
        return 0.5 + 0.5 * math.tanh(log_odds / 2)

    def hangs_on(self, kind: str, signals: Signals, judges: Sequence[str]) -> bool:
        """Whether these judges' answers could move an edit's probability, to the floor at least."""
        answers = ([{}, {judge: -math.inf}, {judge: math.inf}] for judge in judges)
        outcomes = {
            self.probability(kind, ChainMap(*own, {**signals})) for own in product(*answers)
        }
        return len(outcomes) > 1 and max(outcomes) >= self.floor

    def serialize(self) -> bytes:
        return (
            json.dumps({"version": CALIBRATION_VERSION, **asdict(self)}, indent=1) + "\n"
        ).encode()


@cache
def load_calibration() -> Calibration:
    stored = json.loads(shipped("models/calibration.json").read_text(encoding="utf-8"))
    del stored["version"]
    return Calibration(**stored)
