"""`docdecoder train coreference`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class _Part(StrEnum):
    ADAPTER = "adapter"
    THINGS = "things"
    PEOPLE = "people"


def train_coreference(
    part: Annotated[_Part, typer.Argument(help="Which of the resolver's models.")],
    data: Annotated[
        Path,
        typer.Argument(help="The folder that holds dpr/, gap/, gum/, litbank/ and winogrande/."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The weights to write.")],
    seed: Annotated[int, typer.Option(min=0, help="For the start and batches.")] = 0,
) -> None:
    """Train a part of the coreference resolver."""
    from docdecoder.core.files import atomic_output
    from docdecoder.training.coreference import train

    trainers = {
        _Part.ADAPTER: train.train_transformer,
        _Part.THINGS: train.train_things,
        _Part.PEOPLE: train.train_people,
    }
    with atomic_output(output) as out:
        out.write(trainers[part](data, seed))
