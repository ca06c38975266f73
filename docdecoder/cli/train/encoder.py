"""`docdecoder train encoder`."""

from pathlib import Path
from typing import Annotated

import typer


def train_encoder(
    data: Annotated[Path, typer.Argument(help="The folder with coref/, parallel/ and speech/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    work: Annotated[
        Path, typer.Option(help="A folder for 1 GB of readings and the checkpoints to resume from.")
    ],
    base: Annotated[
        str, typer.Option(help="The BERT model to start from, by hub name or folder.")
    ] = "intfloat/e5-small-v2",
    layers: Annotated[int, typer.Option(min=1, help="How many of its layers are kept.")] = 10,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the readings.")] = 2,
    seed: Annotated[int, typer.Option(min=0, help="For the passages and batches.")] = 0,
) -> None:
    """Teach the resolver's small encoder to read as the large one does."""
    from docdecoder.training.distillation.train import distil

    distil(data, output, work, base=base, layers=layers, epochs=epochs, seed=seed)
