"""`docdecoder train calibration`."""

from pathlib import Path
from typing import Annotated

import typer

from docdecoder.cli import display
from docdecoder.pipeline.options import DecoderOptions


def train_calibration(
    data: Annotated[Path, typer.Argument(help="The public data; see docs/guide/data.md.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON file to write.")],
    model: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The NMT model whose output is learnt from.")
    ] = "google-t5/t5-small",
) -> None:
    """Fit what each signal is worth at the default weights, as in models/calibration.json."""
    from docdecoder.core.files import atomic_output
    from docdecoder.training.calibration.examples import LabelledEdits
    from docdecoder.training.calibration.sets import steps
    from docdecoder.training.calibration.train import fit_calibration

    planned = list(steps(data))  # a missing file is reported before any work is done
    found = []
    with atomic_output(output) as out:
        for number, step in enumerate(planned, 1):
            display.say(f"set {number} of {len(planned)}: {step.name}, into {step.language}")
            weights = {"fluency": 0.0} if step.is_in_word_model else {}
            examples = LabelledEdits(DecoderOptions(to=step.language, model=model, weights=weights))
            step.add(examples)
            found += examples.found
        out.write(fit_calibration(found).serialize())
