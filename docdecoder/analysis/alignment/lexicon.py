"""The aligner's lexical table: how often words, and their stems, were linked in a corpus."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from docdecoder.core.errors import ModelError

_VERSION = 1
_UNSEEN_COUNT = 0.5
_UNLINKED_SHARE = 0.1  # of the occurrences of a word that the corpus says nothing about


class Vocabulary(NamedTuple):
    """One language's keys. Number 0 stands for every key that is not listed."""

    numbers: dict[str, int]
    occurrences: NDArray[np.uint32]  # [number]
    unlinked: NDArray[np.uint32]  # [number] occurrences without a link

    def look_up(self, keys: Sequence[str]) -> NDArray[np.int64]:
        return np.array([self.numbers.get(key, 0) for key in keys], dtype=np.int64)

    def unlinked_odds(self, numbers: NDArray[np.int64]) -> NDArray[np.float64]:
        share = (self.unlinked[numbers] + 5 * _UNLINKED_SHARE) / (self.occurrences[numbers] + 5)
        return share / (1 - share)


@dataclass(frozen=True)
class LinkCounts:
    source: Vocabulary
    target: Vocabulary
    pairs: NDArray[np.uint32]  # sorted; source number * target vocabulary size + target number
    counts: NDArray[np.uint16]  # [pair] links, saturating
    total: int  # words in the corpus's source side

    def affinity(
        self,
        source: NDArray[np.int64],
        target: NDArray[np.int64],
        prior: NDArray[np.float64] | float,
        prior_strength: float,
    ) -> NDArray[np.float64]:
        """[source, target] how many times likelier than chance each two keys are to be linked.

        This is the posterior mean of a Poisson rate under a Gamma prior. Frequent words that
        were never linked repel each other, and of rare words the prior alone speaks.
        """
        wanted = (source[:, None] * len(self.target.occurrences) + target).astype(np.uint32)
        places = np.minimum(np.searchsorted(self.pairs, wanted), len(self.pairs) - 1)
        seen = np.where(self.pairs[places] == wanted, self.counts[places], 0)
        by_chance = np.outer(
            self.source.occurrences[source] + _UNSEEN_COUNT,
            (self.target.occurrences[target] + _UNSEEN_COUNT) / self.total,
        )
        return (seen + prior_strength * prior) / (by_chance + prior_strength)


class LinkTable(NamedTuple):
    forms: LinkCounts
    stems: LinkCounts


def serialize_lexicon(lexicon: LinkTable) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    for level, table in lexicon._asdict().items():
        arrays[f"{level}.pairs"] = table.pairs
        arrays[f"{level}.counts"] = table.counts
        arrays[f"{level}.total"] = np.array([table.total], dtype=np.int64)
        for side, vocabulary in (("source", table.source), ("target", table.target)):
            parts = {
                "keys": "\n".join(vocabulary.numbers).encode(),
                "occurrences": vocabulary.occurrences.astype("<u4").tobytes(),
                "unlinked": vocabulary.unlinked.astype("<u4").tobytes(),
            }
            for name, data in parts.items():  # deflated, they take a third of the room
                arrays[f"{level}.{side}.{name}"] = np.frombuffer(zlib.compress(data), np.uint8)
    return save(arrays, metadata={"version": str(_VERSION)})


def load_lexicon(path: Path) -> LinkTable:
    try:
        with safe_open(path, framework="numpy") as file:
            if int((file.metadata() or {})["version"]) > _VERSION:
                raise ModelError(f"{path} was written by a newer docdecoder; please upgrade")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        return LinkTable(*(_read_counts(arrays, level) for level in LinkTable._fields))
    except (OSError, SafetensorError, KeyError, ValueError, zlib.error) as error:
        raise ModelError(f"{path} is not an aligner's table ({error})") from error


def _read_counts(arrays: dict[str, np.ndarray], level: str) -> LinkCounts:
    def vocabulary(side: str) -> Vocabulary:
        keys, occurrences, unlinked = (
            zlib.decompress(arrays[f"{level}.{side}.{name}"].tobytes())
            for name in ("keys", "occurrences", "unlinked")
        )
        return Vocabulary(
            dict(zip(keys.decode().split("\n"), count(1))),
            np.frombuffer(occurrences, "<u4"),
            np.frombuffer(unlinked, "<u4"),
        )

    return LinkCounts(
        vocabulary("source"),
        vocabulary("target"),
        arrays[f"{level}.pairs"],
        arrays[f"{level}.counts"],
        int(arrays[f"{level}.total"][0]),
    )
