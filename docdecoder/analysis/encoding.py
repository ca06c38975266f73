"""Running a transformer encoder with CTranslate2, and a masked language model's head in NumPy."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from docdecoder.core.errors import ModelError, first_line
from docdecoder.core.threads import usable_threads

_PRECISION = "int8"
_LAYER_NORM_EPSILON = 1e-5
_erf = np.vectorize(math.erf, otypes=[np.float32])


def open_encoder(folder: Path) -> Any:
    """Its workers share the weights, and only as many work as there are callers."""
    import ctranslate2

    try:
        return ctranslate2.Encoder(
            str(folder), compute_type=_PRECISION, inter_threads=usable_threads(), intra_threads=1
        )
    except (RuntimeError, ValueError) as error:
        raise ModelError(f"cannot load the model in {folder} ({first_line(error)})") from error


def hidden_states(
    encoder: Any, inputs: Sequence[list[int]], types: Sequence[list[int]] | None = None
) -> np.ndarray:
    """[input, position, hidden]. The inputs have one length: with int8, padding changes states."""
    return np.array(encoder.forward_batch(inputs, token_type_ids=types).last_hidden_state)


def predict_embedding(head: Mapping[str, np.ndarray], states: np.ndarray) -> np.ndarray:
    """[..., hidden] what a gap's state is compared with each piece's embedding by."""
    values = states @ head["dense.weight"].T + head["dense.bias"]
    values = values * (1 + _erf(values / math.sqrt(2))) / 2
    mean, variance = values.mean(-1, keepdims=True), values.var(-1, keepdims=True)
    normal = (values - mean) / np.sqrt(variance + _LAYER_NORM_EPSILON)
    return normal * head["layer_norm.weight"] + head["layer_norm.bias"]
