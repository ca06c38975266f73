"""`docdecoder train lm`."""

from pathlib import Path
from typing import Annotated

import typer


def train_lm(
    texts: Annotated[list[Path], typer.Argument(help="Text files of one sentence a line.")],
    to: Annotated[str, typer.Option(help="The text's language, for the tokeniser.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The ARPA file to write; .gz compresses it.")
    ],
    order: Annotated[int, typer.Option(help="The longest n-grams, from 2 to 9.")] = 4,
    smoothing: Annotated[str, typer.Option(help="kneser-ney or witten-bell.")] = "kneser-ney",
    max_ngrams: Annotated[
        int, typer.Option(min=1, help="Drop the rarest n-grams until at most this many remain.")
    ] = 10_000_000,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="The text is tokenised already.")
    ] = False,
) -> None:
    """Train an n-gram model of words, for --lm."""
    from docdecoder.training.lm.train import train_language_model

    train_language_model(
        texts,
        to,
        output,
        order=order,
        smoothing=smoothing,
        max_ngrams=max_ngrams,
        tokenized=tokenized,
    )
