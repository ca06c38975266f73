"""A phrase or reordering table, compiled once into arrays in the cache and memory-mapped."""

import hashlib
import json
import logging
import shutil
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import numpy as np

from docdecoder.core.errors import InputError, ModelError
from docdecoder.core.locations import cached_folder
from docdecoder.search.ragged import Array, Ragged, ranges
from docdecoder.seeds.phrasebased.keys import word_keys

TABLE_VERSION = 1  # in the folder's name, so that no other version's folder is ever read

_TYPES = {
    # A run is a stretch of neighbouring entries with one source. Runs are sorted by key.
    "run_keys": np.uint64,
    "run_starts": np.int64,
    "run_ends": np.int64,
    # Entries, in the order of the file's lines.
    "pair_keys": np.uint64,
    "scores": np.float32,
    "word_offsets": np.int64,
    "words": np.int32,
    "link_offsets": np.int64,
    "links": np.uint8,
    # The vocabulary, by word number, and its keys in sorted order.
    "spelling_offsets": np.int64,
    "spellings": np.uint8,
    "vocabulary_keys": np.uint64,
}
_MANIFEST = "manifest.json"

_log = logging.getLogger(__name__)


class Table:
    """Entries by source phrase. Only the pages that a document's phrases touch are read."""

    def __init__(self, path: Path, columns: int, *, scores_only: bool = False) -> None:
        place = _digest(f"{path.resolve()} {columns} {scores_only}")
        name = f"{place}-v{TABLE_VERSION}-{_digest(file_identity(path))}"
        folder = cached_folder(
            f"tables/{name}", lambda new: _compile(path, columns, scores_only, new)
        )
        for stale in folder.parent.glob(f"{place}-v{TABLE_VERSION}-*/"):
            if stale != folder:
                shutil.rmtree(stale, ignore_errors=True)
        try:
            manifest = json.loads((folder / _MANIFEST).read_bytes())
            arrays = {name: _map(folder, name, manifest["sizes"][name]) for name in _TYPES}
        except (OSError, ValueError, KeyError) as error:
            raise ModelError(f"the compiled table {folder} is damaged; delete it") from error

        self.longest_source: int = manifest["longest_source"]
        self.pair_keys = arrays["pair_keys"]
        self.scores = arrays["scores"].reshape(-1, columns)  # natural logs
        self.words = Ragged(arrays["word_offsets"], arrays["words"])
        self.links = Ragged(arrays["link_offsets"], arrays["links"].reshape(-1, 2))
        self._spellings = Ragged(arrays["spelling_offsets"], arrays["spellings"])
        self._vocabulary_keys = arrays["vocabulary_keys"]
        self._runs = arrays["run_keys"], arrays["run_starts"], arrays["run_ends"]

    def entries(self, source_keys: Array) -> Ragged:
        """The entries of each source phrase."""
        keys, starts, ends = self._runs
        runs = ranges(keys.searchsorted(source_keys), keys.searchsorted(source_keys, "right"))
        entries = ranges(starts[runs.values], ends[runs.values])
        return Ragged(entries.offsets[runs.offsets], entries.values)

    def knows(self, keys: Array) -> Array:
        """Whether each word occurs in the table, on either side."""
        known = self._vocabulary_keys
        return known.searchsorted(keys) < known.searchsorted(keys, "right")

    @cached_property
    def is_escaped(self) -> bool:
        spellings = self._spellings.values.tobytes()
        return b"&apos;" in spellings or b"&quot;" in spellings

    def spell(self, numbers: Array) -> list[str]:
        return self._spellings.take(numbers).values.tobytes().decode().split("\n")[:-1]


def file_identity(path: Path) -> str:
    """Text that changes when the file does, without reading it."""
    status = path.stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _map(folder: Path, name: str, size: int) -> Array:
    if size == 0:
        return np.empty(0, _TYPES[name])
    return np.asarray(np.memmap(folder / name, _TYPES[name], mode="c", shape=(size,)))


def _compile(path: Path, columns: int, scores_only: bool, folder: Path) -> None:
    """Write the arrays as the lines stream by; only the runs and the vocabulary are held."""
    from docdecoder.seeds.phrasebased.parsing import parse_table

    _log.info("compiling %s; this happens once", path)
    sizes = dict.fromkeys(_TYPES, 0)
    vocabulary: list[str] = []
    run_keys, run_starts = [], []
    longest_source = 0
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in _TYPES}

        def append(name: str, values: Array) -> None:
            files[name].write(np.ascontiguousarray(values, _TYPES[name]).data)
            sizes[name] += values.size

        append("word_offsets", np.zeros(1))
        append("link_offsets", np.zeros(1))
        for block in parse_table(path, columns, vocabulary):
            keys = block.source_keys
            if len(keys) == 0:
                continue
            firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
            run_keys.append(keys[firsts])
            run_starts.append(firsts + sizes["pair_keys"])
            append("pair_keys", block.pair_keys)
            append("scores", block.scores)
            source_lengths, word_counts, link_counts = block.lengths.T
            longest_source = max(longest_source, int(source_lengths.max()))
            if not scores_only:
                append("word_offsets", sizes["words"] + word_counts.cumsum())
                append("words", block.words)
                append("link_offsets", sizes["links"] // 2 + link_counts.cumsum())
                append("links", block.links.ravel())
        if not run_keys:
            raise InputError(path, None, "the table is empty")

        keys, starts = np.concatenate(run_keys), np.concatenate(run_starts)
        order = keys.argsort(kind="stable")
        append("run_keys", keys[order])
        append("run_starts", starts[order])
        append("run_ends", np.append(starts[1:], sizes["pair_keys"])[order])
        if not scores_only:
            spellings = [f"{word}\n".encode() for word in vocabulary]
            append("spelling_offsets", np.cumsum([0, *map(len, spellings)]))
            append("spellings", np.frombuffer(b"".join(spellings), np.uint8))
            append("vocabulary_keys", np.sort(word_keys(vocabulary)))
    manifest = {"version": TABLE_VERSION, "longest_source": longest_source, "sizes": sizes}
    (folder / _MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
