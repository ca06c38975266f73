"""Finding the phrase pairs that agree with a word alignment (Koehn et al., 2003)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.jit import compiled
from docdecoder.training.corpus.links import AlignedCorpus

MAX_SOURCE_WORDS = 5
MAX_TARGET_WORDS = 7
MONOTONE, SWAP, DISCONTINUOUS = range(3)

OCCURRENCE = np.dtype(
    [
        ("links", np.int64),  # bit source * MAX_TARGET_WORDS + target, counted within the pair
        ("source_start", np.int32),
        ("target_start", np.int32),
        ("source_length", np.uint8),
        ("target_length", np.uint8),
        ("to_previous", np.uint8),  # orientations, word-based as in Moses's wbe-msd
        ("to_next", np.uint8),
    ],
    align=True,
)


class LinkIndex(NamedTuple):
    """A corpus's links, by word. All positions count through the whole corpus."""

    source_starts: NDArray[np.int64]  # of sentences
    target_starts: NDArray[np.int64]
    link_starts: NDArray[np.int32]  # source word i has targets[link_starts[i]:link_starts[i + 1]]
    targets: NDArray[np.int32]
    first_source: NDArray[np.int32]  # of each target word; past the corpus's end if it has no link
    last_source: NDArray[np.int32]  # -1 if it has no link


def index_links(corpus: AlignedCorpus) -> LinkIndex:
    sources, targets = np.ascontiguousarray(corpus.links.T)
    source_size, target_size = len(corpus.source.tokens), len(corpus.target.tokens)
    link_starts = np.zeros(source_size + 1, np.int32)
    link_starts[1:] = np.bincount(sources, minlength=source_size).cumsum()
    first_source = np.full(target_size, source_size, np.int32)
    last_source = np.full(target_size, -1, np.int32)
    np.minimum.at(first_source, targets, sources)
    np.maximum.at(last_source, targets, sources)
    return LinkIndex(
        corpus.source.starts, corpus.target.starts, link_starts, targets, first_source, last_source
    )


def extract_occurrences(index: LinkIndex, source_length: int) -> NDArray[np.void]:
    """Every `OCCURRENCE` of a pair with this many source words."""
    found = np.empty(2 * len(index.link_starts), OCCURRENCE)
    while (size := _extract(found, source_length, *index)) > len(found):
        found = np.empty(size, OCCURRENCE)
    return found[:size]


def unpack_links(bits: int) -> list[tuple[int, int]]:
    """An occurrence's links as (source, target)."""
    return [divmod(bit, MAX_TARGET_WORDS) for bit in range(bits.bit_length()) if bits >> bit & 1]


@compiled
def _extract(
    found: NDArray[np.void],
    length: int,
    source_starts: NDArray[np.int64],
    target_starts: NDArray[np.int64],
    link_starts: NDArray[np.int32],
    targets: NDArray[np.int32],
    first_source: NDArray[np.int32],
    last_source: NDArray[np.int32],
) -> int:
    """Fill `found` as far as it goes, and return how many occurrences there are."""

    def linked(sentence: int, source: int, target: int) -> bool:
        # The places just before both sentences count as linked, and so do those just after.
        if source < source_starts[sentence]:
            return target < target_starts[sentence]
        if source == source_starts[sentence + 1]:
            return target == target_starts[sentence + 1]
        is_linked = False
        for link in range(link_starts[source], link_starts[source + 1]):
            is_linked |= targets[link] == target
        return is_linked

    def orientation(sentence: int, near: int, far: int, target: int) -> int:
        """`target` adjoins the pair; `near` adjoins it on the same side, `far` on the other."""
        straight, crossed = linked(sentence, near, target), linked(sentence, far, target)
        return DISCONTINUOUS if straight == crossed else MONOTONE if straight else SWAP

    size = 0
    for sentence in range(len(source_starts) - 1):
        for start in range(source_starts[sentence], source_starts[sentence + 1] - length + 1):
            end = start + length
            if link_starts[start] == link_starts[end]:
                continue
            low = high = targets[link_starts[start]]
            for link in range(link_starts[start], link_starts[end]):
                low, high = min(low, targets[link]), max(high, targets[link])
            if high - low >= MAX_TARGET_WORDS:
                continue
            leaks = False
            for target in range(low, high + 1):
                leaks |= first_source[target] < start or last_source[target] >= end
            if leaks:
                continue

            links = 0
            for source in range(start, end):
                for link in range(link_starts[source], link_starts[source + 1]):
                    links |= 1 << ((source - start) * MAX_TARGET_WORDS + targets[link] - low)

            # The target side may take in unlinked words at either edge.
            for first in range(low, max(target_starts[sentence] - 1, high - MAX_TARGET_WORDS), -1):
                if first < low and last_source[first] >= 0:
                    break
                for last in range(high, min(target_starts[sentence + 1], first + MAX_TARGET_WORDS)):
                    if last > high and last_source[last] >= 0:
                        break
                    if size < len(found):
                        pair = found[size]
                        pair["links"] = links << (low - first)
                        pair["source_start"], pair["source_length"] = start, length
                        pair["target_start"], pair["target_length"] = first, last - first + 1
                        pair["to_previous"] = orientation(sentence, start - 1, end, first - 1)
                        pair["to_next"] = orientation(sentence, end, start - 1, last + 1)
                    size += 1
    return size
