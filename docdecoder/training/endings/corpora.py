"""Which words stand before which, in a language's corpora."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

_CORPORA = ["newstest200[89]", "newstest201[01]", "tatoeba-*", "ted-train*", "europarl-200[07]*"]
_LINES_PER_CORPUS = 40_000
Neighbours = dict[str, Counter[str]]  # word -> the words just before it


def read_rows(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.split() for line in lines)


def count_neighbours(data: Path, language: str) -> Neighbours:
    before: Neighbours = defaultdict(Counter)
    for pattern in _CORPORA:
        for path in sorted(data.glob(f"parallel/en-{language}/{pattern}.{language}.gz")):
            for row in islice(read_rows(path), _LINES_PER_CORPUS):
                words = re.findall(r"[\w-]+'?|\S", " ".join(row).replace("’", "'"))
                for previous, word in pairwise(words):
                    before[word][previous.lower()] += 1
    return before
