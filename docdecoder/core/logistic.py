"""Between probabilities and log-odds."""

import math
from typing import TypeVar

import numpy as np

_SUREST = 0.99

_Numbers = TypeVar("_Numbers", float, np.ndarray)


def sigmoid(log_odds: _Numbers) -> _Numbers:
    tanh = np.tanh if isinstance(log_odds, np.ndarray) else math.tanh
    return 0.5 + 0.5 * tanh(log_odds / 2)  # unlike the usual form, it cannot overflow


def log_odds(probability: float) -> float:
    """Bounded, so that no one signal can decide alone."""
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))
