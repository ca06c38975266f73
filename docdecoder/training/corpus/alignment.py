"""Word alignment: eflomal in both directions, joined by grow-diag-final-and."""

import logging
import subprocess
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import ModelError, UsageError
from docdecoder.core.jit import compiled
from docdecoder.training.corpus.links import AlignedCorpus, read_links
from docdecoder.training.corpus.text import Corpus

# Pairs past these limits get no links: they are slow to align and seldom true translations.
MAX_ALIGNED_TOKENS = 100
MAX_LENGTH_RATIO = 9

# Pseudo-counts of short jumps, in eflomal's format. Without them, the sampler on a small corpus
# settles on monotone links and never finds a swap such as "red car", "voiture rouge".
_JUMP_PRIORS = [f"{model}\t{jump}\t500" for model in ("HMMF", "HMMR") for jump in range(-2, 4)]

_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))
_FORWARD, _BACKWARD, _CHOSEN = 1, 2, 4  # bits of a cell in a sentence pair's grid

_log = logging.getLogger(__name__)


def require_aligner() -> None:
    if find_spec("eflomal") is None:
        raise ModelError("word alignment needs eflomal: pip install 'docdecoder[train]'")


def align_words(source: Corpus, target: Corpus) -> AlignedCorpus:
    """Align without regard to case. eflomal takes no seed, so two runs differ slightly."""
    require_aligner()
    import eflomal

    shorter = np.minimum(source.lengths, target.lengths)
    longer = np.maximum(source.lengths, target.lengths)
    usable = (shorter > 0) & (longer <= np.minimum(MAX_ALIGNED_TOKENS, MAX_LENGTH_RATIO * shorter))
    reasons = (
        f"empty, over {MAX_ALIGNED_TOKENS} tokens, or one side {MAX_LENGTH_RATIO} times longer"
    )
    if not usable.any():
        raise UsageError(f"no sentence pair can be aligned: each is {reasons}")
    if not usable.all():
        _log.info("%s pairs stay unaligned: %s", f"{np.count_nonzero(~usable):,}", reasons)

    with tempfile.TemporaryDirectory() as scratch:
        forward, backward = Path(scratch, "forward"), Path(scratch, "backward")
        try:
            eflomal.Aligner(n_samplers=1).align(
                _lines(source, usable),
                _lines(target, usable),
                str(forward),
                str(backward),
                priors_input=_JUMP_PRIORS,
            )
        except subprocess.CalledProcessError as error:
            raise ModelError(f"eflomal failed with status {error.returncode}") from error
        return symmetrize(read_links(forward, source, target), read_links(backward, source, target))


def symmetrize(forward: AlignedCorpus, backward: AlignedCorpus) -> AlignedCorpus:
    """Grow-diag-final-and (Koehn et al., 2005) over two alignments of the same sentences."""
    source, target = forward.source, forward.target
    links = _symmetrize(
        source.starts,
        target.starts,
        forward.links,
        forward.link_starts,
        backward.links,
        backward.link_starts,
    )
    return AlignedCorpus(source, target, links)


def _lines(text: Corpus, usable: NDArray[np.bool_]) -> Iterator[str]:
    return (" ".join(words) if keep else "" for words, keep in zip(text, usable, strict=True))


@compiled
def _symmetrize(
    source_starts: NDArray[np.int64],
    target_starts: NDArray[np.int64],
    forward: NDArray[np.int32],
    forward_starts: NDArray[np.int64],
    backward: NDArray[np.int32],
    backward_starts: NDArray[np.int64],
) -> NDArray[np.int32]:
    links = np.empty((len(forward) + len(backward), 2), np.int32)
    size = 0
    for sentence in range(len(source_starts) - 1):
        if forward_starts[sentence] == forward_starts[sentence + 1] and (
            backward_starts[sentence] == backward_starts[sentence + 1]
        ):
            continue  # an overlong pair's grid would be huge
        top, left = source_starts[sentence], target_starts[sentence]
        rows, columns = source_starts[sentence + 1] - top, target_starts[sentence + 1] - left
        grid = np.zeros((rows, columns), np.uint8)
        for link in range(forward_starts[sentence], forward_starts[sentence + 1]):
            grid[forward[link, 0] - top, forward[link, 1] - left] |= _FORWARD
        for link in range(backward_starts[sentence], backward_starts[sentence + 1]):
            grid[backward[link, 0] - top, backward[link, 1] - left] |= _BACKWARD
        _choose_links(grid)
        for row in range(rows):
            for column in range(columns):
                if grid[row, column] & _CHOSEN:
                    links[size, 0], links[size, 1] = top + row, left + column
                    size += 1
    return links[:size]


@compiled
def _choose_links(grid: NDArray[np.uint8]) -> None:
    rows, columns = grid.shape
    row_linked, column_linked = np.zeros(rows, np.bool_), np.zeros(columns, np.bool_)
    for row in range(rows):
        for column in range(columns):
            if grid[row, column] == _FORWARD | _BACKWARD:
                grid[row, column] |= _CHOSEN
                row_linked[row] = column_linked[column] = True

    # Grow-diag: a neighbour of a chosen link joins if either of its words is still free.
    growing = True
    while growing:
        growing = False
        for row in range(rows):
            for column in range(columns):
                if not grid[row, column] & _CHOSEN:
                    continue
                for down, across in _NEIGHBOURS:
                    i, j = row + down, column + across
                    is_link = 0 <= i < rows and 0 <= j < columns and grid[i, j] != 0
                    if is_link and not (row_linked[i] and column_linked[j]):
                        grid[i, j] |= _CHOSEN
                        row_linked[i] = column_linked[j] = growing = True

    # Final-and: any other link joins if both of its words are free.
    for direction in (_FORWARD, _BACKWARD):
        for row in range(rows):
            for column in range(columns):
                if grid[row, column] & direction and not (row_linked[row] or column_linked[column]):
                    grid[row, column] |= _CHOSEN
                    row_linked[row] = column_linked[column] = True
