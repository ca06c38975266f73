"""`docdecoder translate`."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.cli import display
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
from docdecoder.core.errors import InputError, UsageError
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.core.results import DocumentResult

EXPLAIN = "Explain"
_NBEST_SIZE = 100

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
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="English files or folders; '-' is standard input."),
    ],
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
    from docdecoder.cli.outcome import Reporter
    from docdecoder.core.files import atomic_output
    from docdecoder.formats.base import FormatOptions
    from docdecoder.formats.side.decisions import load_decisions
    from docdecoder.formats.sources import open_source
    from docdecoder.pipeline.jobs.files import plan_outputs, refuse_overwriting, translate_file
    from docdecoder.pipeline.jobs.inputs import Input, SideFiles, given_gender

    people = [given_gender(setting) for setting in gender or ()]
    side = SideFiles(nbest, draft, people, genders, annotations, load_decisions(decisions))
    plan = plan_outputs(inputs, output)
    if len(plan) > 1 and (side.give_hypotheses or genders or annotations):
        raise UsageError("--nbest, --draft, --genders and --annotations belong to one input file")
    if resume and output is None:
        raise UsageError("--resume needs the -o of the job that was stopped")
    read = [*(path for path, _ in plan), *side.files, *options.files]
    refuse_overwriting(read, [*(path for _, path in plan), report, write_nbest])
    outcome = Reporter("translate", side, report)
    layout = FormatOptions(write_nbest is None, line_length, track_changes)
    sources = [Input(open_source(path, format), side, options=layout) for path, _ in plan]
    if output is None and sources[0].source.is_binary and sys.stdout.isatty():
        raise UsageError("a Word document cannot be shown here; name a file with -o")
    size = _NBEST_SIZE if write_nbest else 0
    options = replace(options, has_hypotheses=side.give_hypotheses, nbest_size=size)
    suggestions = display.Suggestions()
    numbers = count()

    def on_result(path: Path, result: "DocumentResult") -> None:
        findings = outcome.add(path, result)
        if nbest_file:
            for lines, number in zip(result.nbest, numbers, strict=False):
                nbest_file.write("".join(f"{number} {line.rstrip()}\n" for line in lines).encode())
        if explain:
            display.explain(str(path), result, findings)
        else:
            suggestions.add(findings)

    with ExitStack() as stack:
        nbest_file = stack.enter_context(atomic_output(write_nbest)) if write_nbest else None
        run = stack.enter_context(outcome.running(options, ray))
        total = sum(source.segments for source in sources)
        progress = stack.enter_context(display.progress_bar("translating", total))
        for source, (path, target) in zip(sources, plan, strict=True):
            if options.system is None:  # which may translate from any language
                source.warn_unless_english()
            if output and target != output:
                _make_folder(target.parent)
            on_own_result = partial(on_result, path)
            translate_file(
                run,
                outcome.signature,
                source,
                target,
                resume=resume,
                on_result=on_own_result,
                progress=progress,
            )
    suggestions.show()
    if outcome.has_failed:
        raise typer.Exit(1)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(folder, None, f"cannot be made: {error.strerror}") from error
