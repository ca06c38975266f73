"""A word-aligned corpus, and files of links such as `0-0 1-2`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, atomic_output
from docdecoder.training.corpus.text import Corpus, read_tokenized

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


@dataclass(frozen=True)
class AlignedCorpus:
    source: Corpus
    target: Corpus
    links: NDArray[np.int32]  # [links, 2]: positions in source.tokens and target.tokens, sorted

    @property
    def link_starts(self) -> NDArray[np.int64]:
        """Sentence i has `links[link_starts[i]:link_starts[i + 1]]`."""
        return np.searchsorted(self.links[:, 0], self.source.starts)

    def sentence_links(self) -> Iterator[list[tuple[int, int]]]:
        """Each sentence's (source, target) links, counted from its own first words."""
        origins = np.stack([self.source.starts, self.target.starts], axis=1)
        for sentence, (start, end) in enumerate(pairwise(self.link_starts.tolist())):
            yield list(zip(*(self.links[start:end] - origins[sentence]).T.tolist(), strict=True))


def read_links(path: FilePath, source: Corpus, target: Corpus) -> AlignedCorpus:
    lines = read_tokenized(path)
    if len(lines) != len(source):
        raise InputError(
            path, None, f"has {len(lines):,} lines, but the corpus has {len(source):,}"
        )
    sentences = np.repeat(np.arange(len(lines), dtype=np.int32), lines.lengths)

    def refuse(link: int, cause: str) -> InputError:
        spelling = lines.vocabulary[lines.tokens[link]]
        return InputError(path, int(sentences[link]) + 1, f"'{spelling[:40]}' {cause}")

    pairs = np.empty((len(lines.vocabulary), 2), np.int32)
    for number, spelling in enumerate(lines.vocabulary):
        if not (found := _LINK.fullmatch(spelling)):
            raise refuse(int(np.argmax(lines.tokens == number)), "is not a link such as 0-1")
        pairs[number] = int(found[1]), int(found[2])

    links = pairs[lines.tokens]
    outside = (links[:, 0] >= source.lengths[sentences]) | (
        links[:, 1] >= target.lengths[sentences]
    )
    if outside.any():
        link = int(outside.argmax())
        sizes = f"{source.lengths[sentences[link]]} and {target.lengths[sentences[link]]}"
        raise refuse(link, f"is outside sentences of {sizes} tokens (source-target, from 0)")

    keys = (links[:, 0] + source.starts[sentences]) << 32 | links[:, 1] + target.starts[sentences]
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) != 0]
    links = np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1, dtype=np.int32, casting="unsafe")
    return AlignedCorpus(source, target, links)


def write_links(path: FilePath, corpus: AlignedCorpus) -> None:
    with atomic_output(path) as out:
        for links in corpus.sentence_links():
            out.write(f"{' '.join([f'{source}-{target}' for source, target in links])}\n".encode())
