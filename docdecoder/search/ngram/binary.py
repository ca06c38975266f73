"""KenLM's probing, trie and quantised files, queried through kenlm behind a memo table."""

import itertools
import threading
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from docdecoder.core.errors import InputError, ModelError
from docdecoder.search.ngram.query import ENTRY, MEMO_SOURCES, Table

KENLM_MAGIC = b"mmap lm "

_MEMO_SLOTS = 1 << 19
_MAX_STATES = 1 << 19  # a thread's memo starts afresh between searches once it has seen more
_memo_keys = itertools.count(1)


class KenlmStore:
    """Numbers the words and states, which kenlm's binding keeps to itself."""

    start_state = 1
    unknown_word = 1

    def __init__(self, path: Path) -> None:
        try:
            import kenlm
        except ImportError:
            raise ModelError(
                f"{path} is a KenLM binary file; install docdecoder[kenlm] or give the ARPA file"
            ) from None
        config = kenlm.Config()
        config.show_progress = False
        try:
            self._model = kenlm.Model(str(path), config)
        except OSError as error:
            raise InputError(path, None, " ".join(str(error).split())) from None
        self.order: int = self._model.order
        self._new_state = kenlm.State
        self._words = ["", "<unk>"]
        self._numbers: dict[str, int] = {}
        self._numbering = threading.Lock()
        self._thread = threading.local()

    def find(self, word: str) -> int:
        if "\0" in word or word not in self._model:  # kenlm would stop reading at the NUL
            return 0
        with self._numbering:
            if word not in self._numbers:
                self._numbers[word] = len(self._words)
                self._words.append(word)
            return self._numbers[word]

    def table(self) -> Table:
        """This thread's memo. Having one each, threads read and write them without a lock."""
        thread = self._thread
        if not hasattr(thread, "table") or len(thread.source.states) > _MAX_STATES:
            key = next(_memo_keys)
            thread.source = MEMO_SOURCES[key] = _Source(self._model, self._words, self._new_state)
            thread.table = np.zeros(_MEMO_SLOTS, ENTRY)
            thread.table[0]["context"] = key
            weakref.finalize(thread.table, MEMO_SOURCES.pop, key)
        return thread.table


class _Source:
    """Answers one memo table's misses."""

    def __init__(self, model: Any, words: list[str], new_state: type) -> None:
        self._model = model
        self._words = words
        self._new_state = new_state
        empty, start = new_state(), new_state()
        model.NullContextWrite(empty)
        model.BeginSentenceWrite(start)
        self.states = [empty, start]
        self._numbers = {empty: 0, start: 1}

    def __call__(self, state: int, word: int) -> tuple[float, int]:
        following = self._new_state()
        log10 = self._model.BaseScore(self.states[state], self._words[word], following)
        number = self._numbers.setdefault(following, len(self.states))
        if number == len(self.states):
            self.states.append(following)
        return log10, number
