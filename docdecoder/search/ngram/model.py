"""N-gram models: ARPA files, compiled once into the cache, and KenLM's binary files."""

import hashlib
import json
import logging
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import InputError, ModelError
from docdecoder.core.locations import cached_folder
from docdecoder.search.ngram.arpa import UNKNOWN_SPELLINGS, NgramArrays, look_up, read_arpa
from docdecoder.search.ngram.binary import KENLM_MAGIC, KenlmStore
from docdecoder.search.ngram.query import EMPTY_CONTEXT, Table, score_words

_logger = logging.getLogger(__name__)

_FORMAT_VERSION = 3  # part of the cached folder's name, so another version's is never opened
_SMALLEST_CACHED_BYTES = 1 << 16  # a smaller file is parsed as fast as it is found


class _Store(Protocol):
    order: int
    start_state: int
    unknown_word: int

    def find(self, word: str) -> int: ...
    def table(self) -> Table: ...


class NgramModel:
    """A back-off model in natural logs. Threads may share it."""

    def __init__(self, store: _Store) -> None:
        self._store = store
        self._known: dict[str, int] = {}
        self.order = store.order
        self.start_state = store.start_state  # after <s>
        self.unknown_word = store.unknown_word
        self.end_word = self.word_id("</s>")

    def __contains__(self, word: str) -> bool:
        return self.word_id(word) != self.unknown_word

    def word_id(self, word: str) -> int:
        """A positive number for the word; all words that the model lacks get `unknown_word`."""
        number = self._known.get(word) or self._store.find(word)
        if not number:
            return self.unknown_word
        self._known[word] = number
        return number

    def word_ids(self, words: Iterable[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.word_id, words), np.int32)

    def table(self) -> Table:
        """The array that `query` needs, for use in this thread. States belong to their table."""
        return self._store.table()

    def score(self, words: Iterable[str], *, start: bool = True, end: bool = True) -> float:
        """The log probability of a sentence, by default between <s> and </s>."""
        numbers = self.word_ids([*words, "</s>"] if end else words)
        state = self.start_state if start else EMPTY_CONTEXT
        return score_words(self.table(), state, numbers, 0, len(numbers))[0]


class _ArpaStore:
    def __init__(self, arrays: NgramArrays) -> None:
        self.order, self._table, self._vocabulary = arrays
        self.unknown_word = next(filter(None, map(self.find, UNKNOWN_SPELLINGS)))
        start = np.array([self.find("<s>") or self.unknown_word], np.int32)
        self.start_state = score_words(self._table, EMPTY_CONTEXT, start, 0, 1)[1]

    def find(self, word: str) -> int:
        return look_up(self._vocabulary, word)

    def table(self) -> Table:
        return self._table


def load_ngram_model(path: str | PathLike[str]) -> NgramModel:
    """Open an ARPA file, gzipped or not, or any of KenLM's binary formats."""
    path = Path(path)
    try:
        if path.is_fifo():  # can be read only once, and has no identity to cache it by
            return NgramModel(_ArpaStore(read_arpa(path)))
        with path.open("rb") as file:
            is_binary = file.read(len(KENLM_MAGIC)) == KENLM_MAGIC
        status = path.stat()
    except OSError as error:
        raise InputError(path, None, error.strerror or str(error)) from None
    if is_binary:
        return NgramModel(KenlmStore(path))
    if status.st_size < _SMALLEST_CACHED_BYTES:
        return NgramModel(_ArpaStore(read_arpa(path)))
    identity = repr((str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    name = f"ngram/v{_FORMAT_VERSION}-{hashlib.sha256(identity.encode()).hexdigest()[:24]}"
    return NgramModel(_ArpaStore(_map(cached_folder(name, lambda folder: _compile(path, folder)))))


def _compile(path: Path, folder: Path) -> None:
    _logger.info("compiling %s; this happens once", path)
    arrays = read_arpa(path)
    np.save(folder / "table.npy", arrays.table)
    np.save(folder / "vocabulary.npy", arrays.vocabulary)
    about = {"version": _FORMAT_VERSION, "order": arrays.order, "source": str(path.resolve())}
    (folder / "model.json").write_text(json.dumps(about), encoding="utf-8")


def _map(folder: Path) -> NgramArrays:
    try:
        order = json.loads((folder / "model.json").read_text(encoding="utf-8"))["order"]
        # Copy-on-write, as numba would compile everything a second time for read-only arrays.
        table = np.asarray(np.load(folder / "table.npy", mmap_mode="c"))
        vocabulary = np.asarray(np.load(folder / "vocabulary.npy", mmap_mode="c"))
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise ModelError(f"cannot open the compiled model {folder} ({error}); delete it") from None
    return NgramArrays(order, table, vocabulary)
