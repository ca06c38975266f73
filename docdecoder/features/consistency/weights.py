"""The learnt weights of `models/consistency.json`."""

import json
from collections.abc import Mapping
from functools import cache

from docdecoder.core.locations import shipped

Signals = dict[str, float]


@cache
def _tables() -> Mapping[str, Mapping[str, float]]:
    stored = json.loads(shipped("models/consistency.json").read_text(encoding="utf-8"))
    tables: Mapping[str, Mapping[str, float]] = stored["weights"]
    return tables


def weigh(table: str, signals: Signals) -> float:
    """In nats."""
    weights = _tables()[table]
    return sum(weights[name] * value for name, value in signals.items())
