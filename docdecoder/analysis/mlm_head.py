"""The layer between a masked language model's encoder and its embeddings, in NumPy."""

import math
from collections.abc import Mapping

import numpy as np

_LAYER_NORM_EPSILON = 1e-5


def predict_embedding(head: Mapping[str, np.ndarray], state: np.ndarray) -> np.ndarray:
    """[hidden] what a gap's state is compared with each piece's embedding by."""
    predicted = _gelu(head["dense.weight"] @ state + head["dense.bias"])
    predicted = (predicted - predicted.mean()) / np.sqrt(predicted.var() + _LAYER_NORM_EPSILON)
    return predicted * head["layer_norm.weight"] + head["layer_norm.bias"]


def _gelu(values: np.ndarray) -> np.ndarray:
    return values * (1 + np.array([math.erf(value / math.sqrt(2)) for value in values])) / 2
