"""Tokenised text as integer arrays."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import UsageError
from docdecoder.core.files import FilePath, iter_lines

MAX_TOKENS = 2**30  # of one text, so that int32 holds any position, sentence markers included


@dataclass(frozen=True)
class Corpus:
    """Sentence i is `tokens[starts[i]:starts[i + 1]]`; a token is an index into `vocabulary`."""

    vocabulary: list[str]
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, starts = array("i"), array("q", [0])
        for words in sentences:
            tokens.extend(map(numbers.__getitem__, words))
            starts.append(len(tokens))
            if len(tokens) > MAX_TOKENS:
                raise UsageError(f"the text has more than {MAX_TOKENS:,} tokens; use a part of it")
        return cls(list(numbers), np.asarray(tokens, np.int32), np.asarray(starts, np.int64))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[list[str]]:
        words = np.array(self.vocabulary, dtype=object)
        for start, end in pairwise(self.starts.tolist()):
            yield words[self.tokens[start:end]].tolist()

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def respelled(self, respell: Callable[[list[str]], Iterable[str]]) -> Self:
        """The text under a word-for-word mapping of its vocabulary. Words may fall together."""
        mapped = self.from_sentences([list(respell(self.vocabulary))])
        return type(self)(mapped.vocabulary, mapped.tokens[self.tokens], self.starts)


def read_tokenized(path: FilePath) -> Corpus:
    return Corpus.from_sentences(map(str.split, iter_lines(path)))
