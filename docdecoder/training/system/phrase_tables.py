"""Writing a phrase table and its reordering table in Moses's text formats."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from docdecoder.training.corpus.columns import Column, ColumnWriter, chunks, join_rows, table_output
from docdecoder.training.corpus.links import AlignedCorpus
from docdecoder.training.system.extraction import unpack_links
from docdecoder.training.system.phrase_scoring import PhraseTable


def write_tables(
    phrase_path: Path, reordering_path: Path, table: PhraseTable, corpus: AlignedCorpus
) -> None:
    """Both files get the same pairs in the same order."""
    source = ColumnWriter(corpus.source.vocabulary, corpus.source.tokens)
    target = ColumnWriter(corpus.target.vocabulary, corpus.target.tokens)
    with table_output(phrase_path) as phrases, table_output(reordering_path) as reordering:
        for rows in chunks(len(table.examples)):
            examples = table.examples[rows]
            pair: list[Column | str] = [
                *source.spell(examples["source_start"], examples["source_length"]),
                " ||| ",
                *target.spell(examples["target_start"], examples["target_length"]),
                " |||",
            ]
            links = _link_column(examples["links"])
            phrases.write(join_rows([*pair, *_numbers(table.scores[rows]), " ||| ", links, "\n"]))
            reordering.write(join_rows([*pair, *_numbers(table.reordering[rows]), "\n"]))


def _numbers(rows: NDArray[np.floating]) -> list[Column | str]:
    return [part for values in rows.T for part in (" ", Column.of_numbers(values))]


def _link_column(links: NDArray[np.int64]) -> Column:
    distinct, rows = np.unique(links, return_inverse=True)
    spellings = [
        " ".join(f"{source}-{target}" for source, target in unpack_links(bits))
        for bits in distinct.tolist()
    ]
    return Column.of_strings(spellings).take(rows)
