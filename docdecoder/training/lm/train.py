"""Training n-gram models and writing them as ARPA files."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.training.corpus.columns import Column, ColumnWriter, chunks, join_rows, table_output
from docdecoder.training.corpus.preparation import check_language, iter_tokens
from docdecoder.training.corpus.text import Corpus
from docdecoder.training.lm.smoothing import MAX_ORDER, EstimatedModel, Smoothing, estimate

_LOG_OF_ZERO = -99  # by ARPA's convention

_log = logging.getLogger(__name__)


def train_language_model(
    paths: Sequence[Path],
    language: str,
    output: Path,
    *,
    order: int,
    smoothing: str,
    max_ngrams: int,
    tokenized: bool = False,
) -> None:
    """Train a word model on files of one sentence a line."""
    check_language(language)
    if smoothing not in list(Smoothing):
        raise UsageError(describe_unknown("smoothing", smoothing, map(str, Smoothing)))
    if not 2 <= order <= MAX_ORDER:
        raise UsageError(f"the order has to be from 2 to {MAX_ORDER}, not {order}")
    if str(output) != "-" and output.resolve() in [path.resolve() for path in paths]:
        raise InputError(output, None, "is an input too; name another output")
    with table_output(output, compression=6) as out:  # first, so that a bad name fails at once
        text = Corpus.from_sentences(iter_tokens(paths, language, tokenized))
        if not text.vocabulary:
            raise InputError(paths[0], None, "holds no words")
        write_arpa(out, estimate(text, order, Smoothing(smoothing), max_ngrams))


def write_arpa(out: BinaryIO, model: EstimatedModel) -> None:
    sizes = [len(estimates.positions) for estimates in model.orders]
    _log.info("writing %s n-grams", " + ".join(f"{size:,}" for size in sizes))
    header = "".join(f"ngram {order}={size}\n" for order, size in enumerate(sizes, 1))
    out.write(f"\\data\\\n{header}".encode())

    speller = ColumnWriter(model.text.vocabulary, model.text.tokens)
    for order, estimates in enumerate(model.orders, 1):
        out.write(f"\n\\{order}-grams:\n".encode())
        for rows in chunks(len(estimates.positions)):
            backoffs = estimates.backoffs[rows]
            has_backoff = backoffs != 1
            parts: list[Column | str] = [
                _log_column(estimates.probabilities[rows]),
                "\t",
                *speller.spell(estimates.positions[rows], order),
                Column.of_strings(["", "\t"]).take(has_backoff.astype(np.intp)),
                _log_column(backoffs).only(has_backoff),
                "\n",
            ]
            out.write(join_rows(parts))
    out.write(b"\n\\end\\\n")


def _log_column(probabilities: NDArray[np.floating]) -> Column:
    return Column.of_numbers(np.log10(np.maximum(probabilities, 10.0**_LOG_OF_ZERO)))
