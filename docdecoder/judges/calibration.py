"""From an edit's signals to the probability that it is an improvement."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Literal, Self

from docdecoder.errors import InputError
from docdecoder.formats.files import read_text
from docdecoder.models.locations import shipped

CALIBRATION_VERSION = 1
MASKED, NMT, CONTEXT = "judge", "nmt", "context"  # the judges, by the names of their signals

Signals = Mapping[str, float]  # one that is not named is 0
# "generated" is from a model or system run here, "nbest" from another; both saw single sentences.
SeedKind = Literal["draft", "nbest", "generated"]


def table_name(kind: str, signals: Signals) -> str:
    """Each kind of edit has a table for each set of judges that may answer."""
    return " ".join([kind, *(judge for judge in (MASKED, NMT) if judge in signals)])


@dataclass(frozen=True)
class Calibration:
    """Logistic models. docs/confidence.md names the signals and says how they are learnt."""

    tables: Mapping[str, Mapping[str, float]]  # each signal's weight, with "bias"
    lines: Mapping[str, float]  # by kind of seed: the least probability of a change that is made
    floor: float  # the least probability of a suggestion

    def probability(self, kind: str, signals: Signals) -> float:
        table = self.tables[table_name(kind, signals)]
        log_odds = table["bias"] + sum(table.get(n, 0.0) * value for n, value in signals.items())
        return 0.5 + 0.5 * math.tanh(log_odds / 2)

    def serialize(self) -> bytes:
        return (
            json.dumps({"version": CALIBRATION_VERSION, **asdict(self)}, indent=1) + "\n"
        ).encode()

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(read_text(path))
            if (version := stored.pop("version")) != CALIBRATION_VERSION:
                cause = f"calibration version {version!r} is not {CALIBRATION_VERSION}"
                raise InputError(path, None, f"{cause}, which this release reads")
            return cls(**stored)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = "not a file that 'docdecoder train calibration' wrote"
            raise InputError(path, getattr(error, "lineno", None), cause) from None


@cache
def load_calibration(path: str = "") -> Calibration:
    """The user's, or else the shipped one."""
    return Calibration.read(Path(path) if path else shipped("models/calibration.json"))
