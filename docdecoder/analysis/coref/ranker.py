"""Log-linear models that choose among a pronoun's candidates by their named features."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from docdecoder.core.errors import ModelError
from docdecoder.core.locations import shipped

RANKERS_FILE = "coreference-rankers.safetensors"
_VERSION = 1

Ranker = Mapping[str, float]  # each feature's weight


def probabilities(
    ranker: Ranker, candidates: Sequence[Sequence[str]], odds: Sequence[float]
) -> list[float]:
    """`odds` holds a factor for each candidate, for what the training data hardly shows."""
    scores = [sum(ranker.get(name, 0.0) for name in features) for features in candidates]
    best = max(scores)
    weights = [factor * math.exp(score - best) for score, factor in zip(scores, odds, strict=True)]
    total = sum(weights)
    return [weight / total for weight in weights]


@cache
def shipped_ranker(name: str) -> Ranker:
    """`people` resolves he and she."""
    tensors, metadata = read_weights(shipped(f"models/{RANKERS_FILE}"))
    return dict(zip(json.loads(metadata[name]), tensors[name].tolist(), strict=True))


def serialize_rankers(rankers: Mapping[str, Ranker]) -> bytes:
    return serialize_weights(
        {name: np.array(list(ranker.values()), np.float32) for name, ranker in rankers.items()},
        {name: json.dumps(list(ranker)) for name, ranker in rankers.items()},
    )


def serialize_weights(tensors: dict[str, np.ndarray], metadata: Mapping[str, str]) -> bytes:
    return save(tensors, {**metadata, "version": str(_VERSION)})


def read_weights(path: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    try:
        with safe_open(path, "np") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot read {path}: {error}") from error
    if metadata.get("version") != str(_VERSION):
        raise ModelError(
            f"{path} has format version {metadata.get('version')}, "
            f"and this docdecoder reads version {_VERSION}; upgrade docdecoder"
        )
    return tensors, metadata
