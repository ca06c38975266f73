"""`docdecoder train speakers`."""

from pathlib import Path
from typing import Annotated

import typer


def train_speakers(
    data: Annotated[Path, typer.Argument(help="The folder that holds pdnc/ and meld/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The weights to write.")],
    seed: Annotated[int, typer.Option(min=0, help="For the start and batches.")] = 0,
) -> None:
    """Train the network that finds who speaks to whom."""
    from docdecoder.core.files import atomic_output
    from docdecoder.training.speech import train

    with atomic_output(output) as out:
        out.write(train.train_speakers(data, seed))
