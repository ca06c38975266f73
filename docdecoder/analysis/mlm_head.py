"""A masked language model's states, and the layer between them and its embeddings, in NumPy."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

_LAYER_NORM_EPSILON = 1e-5


def hidden_states(encoder: Any, pieces: list[int]) -> np.ndarray:
    """[position, hidden] of one input alone: with int8, padding changes them on some processors."""
    return np.array(encoder.forward_batch([pieces]).last_hidden_state)[0]


def predict_embedding(head: Mapping[str, np.ndarray], state: np.ndarray) -> np.ndarray:
    """[hidden] what a gap's state is compared with each piece's embedding by."""
    predicted = _gelu(head["dense.weight"] @ state + head["dense.bias"])
    predicted = (predicted - predicted.mean()) / np.sqrt(predicted.var() + _LAYER_NORM_EPSILON)
    return predicted * head["layer_norm.weight"] + head["layer_norm.bias"]


def _gelu(values: np.ndarray) -> np.ndarray:
    return values * (1 + np.array([math.erf(value / math.sqrt(2)) for value in values])) / 2
