"""The files that the coreference models' weights are kept in."""

import hashlib
import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from docdecoder.core.errors import ModelError
from docdecoder.core.locations import shipped

_VERSION = 1

_Network = TypeVar("_Network")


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


def load_network(file: str, build: Callable[[dict[str, np.ndarray], Any], _Network]) -> _Network:
    """From a shipped file's weights and the names of its cues."""
    weights, metadata = read_weights(shipped(file))
    return build(weights, json.loads(metadata["cues"]))


@cache
def digest_of(file: str) -> str:
    """It names a shipped model's results in the cache, so that new weights find no old ones."""
    return hashlib.sha256(shipped(file).read_bytes()).hexdigest()[:16]
