"""Reading an ARPA file of any order into the arrays that `query` searches."""

import logging
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docdecoder.core.errors import InputError
from docdecoder.core.files import iter_lines
from docdecoder.search.ngram import building
from docdecoder.search.ngram.building import Vocabulary
from docdecoder.search.ngram.query import ENTRY, Table

_logger = logging.getLogger(__name__)

MAX_NGRAMS = 1_000_000_000  # slots are numbered in 31 bits
UNKNOWN_SPELLINGS = ("<unk>", "<UNK>")

_SLOTS_PER_NGRAM = 1.75
_BATCH_LINES = 1 << 16
_MAX_PREAMBLE_LINES = 1000
_COUNT = re.compile(r"ngram\s+([0-9]{1,9})\s*=\s*([0-9]{1,18})")
_DEFAULT_UNKNOWN = "-100 <unk>"  # as in KenLM
_CAUSES = {
    building.BAD_NUMBER: "the line must start with a log probability",
    building.BAD_LENGTH: "expected a log probability, {order} word(s) and perhaps a back-off",
    building.UNKNOWN_WORD: "a word of this {order}-gram is not among the 1-grams",
    building.NO_CONTEXT: "this {order}-gram without its last word must be in the model too",
}


class NgramArrays(NamedTuple):
    order: int
    table: Table
    vocabulary: Vocabulary


def read_arpa(path: Path) -> NgramArrays:
    return _Reader(path).read()


def look_up(vocabulary: Vocabulary, word: str) -> int:
    """A word's number, or 0 if the model lacks it."""
    text = _as_bytes(word)
    return building.find_word(vocabulary, text, 0, len(text), False)


def _as_bytes(text: str) -> building.Bytes:
    return np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines = iter(iter_lines(path))
        self._number = 0  # of the last line taken

    def read(self) -> NgramArrays:
        counts, heading = self._read_counts()
        arrays = self._allocate(counts)
        for order, count in enumerate(counts, 1):
            self._expect(heading, f"\\{order}-grams:")
            self._read_section(arrays, order, count)
            if order == 1:
                self._complete_vocabulary(arrays)
            heading = self._next_filled_line()
        self._expect(heading, "\\end\\")
        building.shorten_suffixes(arrays.table)
        return arrays

    def _error(self, cause: str) -> InputError:
        return InputError(self._path, self._number or None, cause)

    def _next_filled_line(self) -> str:
        for line in self._lines:
            self._number += 1
            if line.strip():
                return line.strip()
        raise self._error("the ARPA file ends before \\end\\")

    def _expect(self, line: str, heading: str) -> None:
        if line != heading:
            raise self._error(f"expected {heading} here; do the header's counts match the file?")

    def _read_counts(self) -> tuple[list[int], str]:
        for line in islice(self._lines, _MAX_PREAMBLE_LINES):
            self._number += 1
            if line.strip() == "\\data\\":
                break
        else:
            raise InputError(self._path, None, "neither ARPA (no \\data\\ line) nor a KenLM binary")
        counts: list[int] = []
        line = self._next_filled_line()
        while (match := _COUNT.fullmatch(line)) and int(match[1]) == len(counts) + 1:
            counts.append(int(match[2]))
            line = self._next_filled_line()
        if not counts or line.startswith("ngram"):
            raise self._error(f"expected 'ngram {len(counts) + 1}=COUNT'")
        return counts, line

    def _allocate(self, counts: list[int]) -> NgramArrays:
        total = sum(counts)
        advice = "prune the model or convert it with KenLM's build_binary"
        if total > MAX_NGRAMS:
            raise self._error(f"{total:,} n-grams are over the limit of {MAX_NGRAMS:,}; {advice}")
        try:
            table = np.zeros(int(total * _SLOTS_PER_NGRAM) + 8, ENTRY)
            return NgramArrays(len(counts), table, np.zeros(2 * counts[0] + 8, np.uint64))
        except MemoryError:
            raise self._error(f"{total:,} n-grams do not fit in memory; {advice}") from None

    def _read_section(self, arrays: NgramArrays, order: int, count: int) -> None:
        done = 0
        while done < count:
            batch = list(islice(self._lines, min(count - done, _BATCH_LINES)))
            entered, fault = _add(arrays, batch, order) if batch else (0, building.FINE)
            done += entered
            self._number += entered
            if not batch or fault != building.FINE:
                self._number += bool(batch)
                if not batch or batch[entered].strip()[:1] in ("", "\\"):
                    raise self._error(f"only {done} of the header's {count} {order}-grams are here")
                raise self._error(_CAUSES[fault].format(order=order))

    def _complete_vocabulary(self, arrays: NgramArrays) -> None:
        for marker in ("<s>", "</s>"):
            if not look_up(arrays.vocabulary, marker):
                _logger.warning("%s has no %s; it counts as an unknown word", self._path, marker)
        if not any(look_up(arrays.vocabulary, word) for word in UNKNOWN_SPELLINGS):
            _add(arrays, [_DEFAULT_UNKNOWN], 1)


def _add(arrays: NgramArrays, lines: list[str], order: int) -> tuple[int, int]:
    text = _as_bytes("\n".join(lines) + "\n")
    return building.add_ngrams(arrays.table, arrays.vocabulary, text, order, order == arrays.order)
