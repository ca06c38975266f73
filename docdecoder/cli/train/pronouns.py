"""`docdecoder train pronouns`."""

from pathlib import Path
from typing import Annotated

import typer


def train_pronouns(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            help="Parallel corpora: NAME for NAME.en, NAME.fr and NAME.docids, with or without .gz."
        ),
    ],
    to: Annotated[str, typer.Option(help="The target language: fr or de.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The weights file to write.")],
    extra: Annotated[
        list[Path] | None,
        typer.Option(help="A corpus of another domain, of which a balanced sample is taken."),
    ] = None,
    form: Annotated[
        str, typer.Option(help="default, or paper for the network of 2015.")
    ] = "default",
    links_from: Annotated[
        Path | None, typer.Option(help="Start from the links of a network for any language.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Of the random numbers.")] = 0,
) -> None:
    """Train the pronoun network. It needs no coreference labels."""
    from docdecoder.training.pronouns.train import train_from_corpora

    train_from_corpora(
        corpora, extra or [], to, output, form=form, links_from=links_from, seed=seed
    )
