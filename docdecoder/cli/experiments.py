"""What `ablate` and `tune` share: a test set, named on the command line, and a way to run it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO, cast

import typer

from docdecoder.cli.options import flag
from docdecoder.core.errors import UsageError
from docdecoder.core.process import keep_torch_out
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.evaluation.ablation.experiment import Experiment
    from docdecoder.pipeline.jobs.inputs import SideFiles
    from docdecoder.pipeline.service import Runner

TEST_SET = "Test set"

Source = Annotated[
    Path, typer.Argument(metavar="INPUT", help="English documents, or the file of a --suite.")
]
Reference = Annotated[
    Path | None, flag(TEST_SET, "FILE", "INPUT's reference translation.", "--ref")
]
SuiteName = Annotated[
    str | None,
    flag(
        TEST_SET,
        "NAME",
        "In place of --ref: discomt, winomt, winomt-oracle, winobias, geneval, bawden, lopes"
        " or contrapro.",
    ),
]
Limit = Annotated[
    int | None, flag(TEST_SET, "N", "Use an evenly spread sample of a suite's items.")
]
Sweep = Annotated[
    list[str] | None, flag("Score", "FEATURE=A,B,...", "Weights to try. Can be repeated.")
]


@contextmanager
def open_runner(ray: str | None, options: DecoderOptions) -> Iterator["Runner"]:
    if ray is None:
        from docdecoder.pipeline.service import Service

        keep_torch_out()
        yield Service()
        return
    from docdecoder.pipeline.jobs.cluster import ClusterRunner

    cluster = ClusterRunner(ray, options.threads, options.device)
    with redirect_stdout(cast(TextIO, _MainThreadOutput(sys.stdout))), closing(cluster):
        yield cluster


class _MainThreadOutput:
    """Ray prints a worker's death to standard output from a thread, amid the translation."""

    def __init__(self, output: TextIO) -> None:
        self._output = output

    def __getattr__(self, name: str) -> Any:
        is_main = threading.current_thread() is threading.main_thread()
        return getattr(self._output if is_main else sys.stderr, name)


@contextmanager
def open_experiment(
    options: DecoderOptions,
    source: Path,
    reference: Path | None,
    suite: str | None,
    side: "SideFiles",
    *,
    format: str | None,
    limit: int | None,
    ray: str | None = None,
    aligned: bool = False,
) -> Iterator["Experiment"]:
    """`aligned` is for translations that will be written out, with their markup."""
    from docdecoder.evaluation.ablation.experiment import Experiment
    from docdecoder.evaluation.ablation.test_sets import named_set, reference_set
    from docdecoder.pipeline.jobs.inputs import Input

    if limit is not None and (limit < 1 or suite is None or side.give_hypotheses):
        raise UsageError("--limit takes a number from 1, with a --suite that a model translates")
    if (suite is None) == (reference is None):
        raise UsageError("give either --ref or --suite")
    text = Input.open(source, format, side) if reference else None
    is_seeded = not text.needs_translating if text else side.give_hypotheses
    options = replace(options, has_hypotheses=is_seeded)
    with open_runner(ray, options) as runner:
        signature = runner.signature(options)
        if text and reference:
            test_set = reference_set(text, reference, signature["to"], aligned=aligned)
        else:
            test_set = named_set(suite or "", source, signature["to"], limit, side)
        yield Experiment(runner, options, signature, *test_set, text)
