"""`docdecoder train aligner`."""

from pathlib import Path
from typing import Annotated

import typer


def train_aligner(
    corpora: Annotated[
        list[Path],
        typer.Argument(help="Parallel corpora: NAME for NAME.en and NAME.fr, with or without .gz."),
    ],
    to: Annotated[str, typer.Option(help="The target language.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write.")],
    limit: Annotated[
        int | None, typer.Option(min=1, help="Take at most this many pairs from each corpus.")
    ] = None,
) -> None:
    """Train the word aligner's lexical table."""
    from docdecoder.analysis.alignment.lexicon import serialize_lexicon
    from docdecoder.core.files import atomic_output
    from docdecoder.training.aligner.train import sample_pairs, train_lexicon
    from docdecoder.training.corpus.preparation import find_corpora

    pairs = sample_pairs(find_corpora(corpora, ("en", to)), limit)
    with atomic_output(output) as out:
        out.write(serialize_lexicon(train_lexicon(pairs)))
