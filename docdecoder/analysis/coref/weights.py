"""The files that the coreference models' weights are kept in."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from docdecoder.core.errors import ModelError

_VERSION = 1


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
