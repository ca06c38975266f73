"""`docdecoder train coreference`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class _Part(StrEnum):
    RANKERS = "rankers"
    ADAPTER = "adapter"


def train_coreference(
    part: Annotated[_Part, typer.Argument(help="The rankers, or the adapter for RoBERTa.")],
    data: Annotated[
        Path, typer.Argument(help="The folder that holds dpr/, gap/, gum/ and winogrande/.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The weights to write.")],
    seed: Annotated[int, typer.Option(min=0, help="For the adapter's start and batches.")] = 0,
) -> None:
    """Train a part of the coreference resolver."""
    from docdecoder.core.files import atomic_output
    from docdecoder.training.coreference.train import train_rankers, train_transformer

    with atomic_output(output) as out:
        out.write(train_rankers(data) if part is _Part.RANKERS else train_transformer(data, seed))
