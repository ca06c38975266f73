"""`docdecoder translate`."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.cli import display
from docdecoder.cli.experiments import open_runner
from docdecoder.cli.options import (
    SEARCH,
    SEED,
    STEER,
    TEXT,
    Annotations,
    Draft,
    Format,
    Gender,
    Genders,
    Nbest,
    Ray,
    flag,
    with_decoder_options,
)
from docdecoder.core.errors import UsageError
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.core.results import DocumentResult
    from docdecoder.formats.reports.findings import FiledFinding
    from docdecoder.pipeline.jobs.inputs import Input

EXPLAIN = "Explain"
_NBEST_SIZE = 100

Inputs = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="English files or folders; '-' is standard input."),
]
DecisionsFile = Annotated[
    Path | None,
    flag(STEER, "FILE", "Findings that you accepted or rejected, as 'check --json' lists them."),
]
ReportFile = Annotated[
    Path | None,
    flag(EXPLAIN, "FILE", "Write every finding and its reason to a .json or .html file."),
]


@with_decoder_options
def translate(
    options: DecoderOptions,
    inputs: Inputs,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, or a folder for several inputs. The default is standard output.",
        ),
    ] = None,
    format: Format = None,
    line_length: Annotated[
        int, flag(TEXT, "N", "The most characters in a line of subtitles. The default is 42.")
    ] = 42,
    track_changes: Annotated[
        bool,
        flag(TEXT, None, "Mark the edits of a Word --draft, with comments.", "--track-changes"),
    ] = False,
    nbest: Nbest = None,
    draft: Draft = None,
    gender: Gender = None,
    genders: Genders = None,
    annotations: Annotations = None,
    decisions: DecisionsFile = None,
    write_nbest: Annotated[
        Path | None,
        flag(
            SEED, "FILE", f"Write a --system's {_NBEST_SIZE} best for each segment, as Moses does."
        ),
    ] = None,
    resume: Annotated[
        bool, flag(SEARCH, None, "Go on with a job that was stopped.", "--resume")
    ] = False,
    ray: Ray = None,
    report: ReportFile = None,
    explain: Annotated[
        bool,
        flag(EXPLAIN, None, "Print every change and suggestion, with its reason.", "--explain"),
    ] = False,
) -> None:
    """Translate English documents, each as a whole."""
    from docdecoder.core.files import atomic_output, make_folder
    from docdecoder.formats.base import FormatOptions
    from docdecoder.formats.side.decisions import load_decisions
    from docdecoder.pipeline.jobs.files import plan_outputs, refuse_overwriting
    from docdecoder.pipeline.jobs.folders import find_files
    from docdecoder.pipeline.jobs.inputs import SideFiles, given_gender, open_inputs
    from docdecoder.pipeline.jobs.processing import process
    from docdecoder.pipeline.jobs.request import Request

    people = [given_gender(setting) for setting in gender or ()]
    side = SideFiles(nbest, draft, people, genders, annotations, load_decisions(decisions))
    files = find_files(inputs, draft, options.to, output=output)
    targets = plan_outputs(inputs, files, output)
    if resume and output is None:
        raise UsageError("--resume needs the -o of the job that was stopped")
    paths = [path for one in files for path in (one.source, one.draft)]
    refuse_overwriting([*paths, *side.files, *options.files], [*targets, report, write_nbest])
    layout = FormatOptions(write_nbest is None, line_length, track_changes)
    sources = open_inputs(files, format, side, layout)
    if output is None and sources[0].source.is_binary and sys.stdout.isatty():
        raise UsageError(f"{inputs[0]} is no text that can be shown here; name a file with -o")
    options = replace(options, nbest_size=_NBEST_SIZE if write_nbest else 0)
    numbers = count()

    def on_document(
        source: "Input", result: "DocumentResult", findings: list["FiledFinding"]
    ) -> None:
        if nbest_file:
            for lines, number in zip(result.nbest, numbers, strict=False):
                nbest_file.write("".join(f"{number} {line.rstrip()}\n" for line in lines).encode())
        if explain:
            display.explain(str(source.source.path), result, findings)

    for folder in {target.parent for target in targets if output and target != output}:
        make_folder(folder)
    with (
        atomic_output(write_nbest) if write_nbest else nullcontext() as nbest_file,
        open_runner(ray, options) as runner,
        display.progress_bar("translating", sum(one.segments for one in sources)) as progress,
    ):
        request = Request("translate", options, sources, targets, report, resume)
        response = process(
            runner, request, progress=progress, on_warning=display.warn, on_document=on_document
        )
    if not explain:
        display.show_suggestions(response.findings)
    if response.errors:
        raise typer.Exit(1)
