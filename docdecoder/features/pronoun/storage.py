"""Pronoun networks as safetensors files."""

import json
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.locations import shipped
from docdecoder.features.pronoun.inputs import WINDOW_REACH
from docdecoder.features.pronoun.network import TABLES, PronounNetwork
from docdecoder.languages.registry import pronoun_classes

FORMAT_VERSION = 1  # goes up when the names of the inputs change, too

_HEADER_KEY = "docdecoder-pronouns"
_NAMES_SUFFIX = ".names"


def write_network(network: PronounNetwork, out: BinaryIO) -> None:
    tensors = {name: array.astype(np.float16) for name, array in network.weights.items()}
    for table, names in network.vocabularies.items():
        text = json.dumps(list(names), ensure_ascii=False, separators=(",", ":"))
        tensors[table + _NAMES_SUFFIX] = np.frombuffer(text.encode(), np.uint8)
    header = {"version": FORMAT_VERSION, "language": network.language, "form": network.form}
    out.write(save(tensors, {_HEADER_KEY: json.dumps(header)}))


def find_network(language: str, name: str | Path = "") -> PronounNetwork:
    """The network in a file, checked to serve a language. Without a file, the shipped one."""
    path = Path(name) if name else shipped(f"models/pronouns-{language}.safetensors")
    network = load_network(path)
    if network.language != language:
        cause = f"this network predicts pronouns for '{network.language}', not for '{language}'"
        raise InputError(path, None, cause)
    return network


def load_network(path: Path) -> PronounNetwork:
    if not path.is_file():
        raise InputError(path, None, "no such file")
    return _load(path, path.stat().st_mtime_ns)


@cache
def _load(path: Path, _modified: int) -> PronounNetwork:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()[_HEADER_KEY])
            if header["version"] != FORMAT_VERSION:
                cause = f"network version {header['version']} is not {FORMAT_VERSION}"
                raise InputError(path, None, f"{cause}; upgrade docdecoder or train it again")
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        vocabularies = {
            table: json.loads(tensors.pop(table + _NAMES_SUFFIX).tobytes())
            for table in TABLES[header["form"]]
        }
        weights = {name: array.astype(np.float32) for name, array in tensors.items()}
        network = PronounNetwork(header["language"], header["form"], vocabularies, weights)
        if not _is_whole(network):
            raise InputError(path, None, "the network's weights are damaged; train it again")
    except OSError as error:
        raise InputError(path, None, str(error.strerror or error)) from error
    except (SafetensorError, UsageError, LookupError, TypeError, ValueError) as error:
        raise InputError(path, None, "not a network from `docdecoder train pronouns`") from error
    return network


def _is_whole(network: PronounNetwork) -> bool:
    weights = network.weights
    hidden, embedding = weights["from_antecedents.weight"].shape
    (link_hidden,) = weights["link_bias"].shape
    outputs = {"genders": 2 * len(pronoun_classes(network.language).genders)}
    if network.form == "default":
        outputs["classes"] = len(pronoun_classes(network.language).names)
    shapes = {
        "link_bias": (link_hidden,),
        "link_score.weight": (1, link_hidden),
        "from_words.bias": (hidden,),
    }
    for table, names in network.vocabularies.items():
        shapes[f"{table}.weight"] = len(names) + 1, link_hidden if table == "links" else embedding
        if table != "links":
            slots = 2 * WINDOW_REACH + 1 if table == "words" else 1
            shapes[f"from_{table}.weight"] = hidden, slots * embedding
    for layer, size in outputs.items():
        shapes |= {f"{layer}.weight": (size, hidden), f"{layer}.bias": (size,)}
    actual = {name: array.shape for name, array in weights.items()}
    return actual == shapes and all(np.isfinite(array).all() for array in weights.values())
