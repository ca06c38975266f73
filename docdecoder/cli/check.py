"""`docdecoder check`."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from docdecoder.cli import display
from docdecoder.cli.experiments import open_runner
from docdecoder.cli.options import (
    Annotations,
    Draft,
    Format,
    Gender,
    Genders,
    Ray,
    flag,
    with_decoder_options,
)
from docdecoder.cli.translate import EXPLAIN, DecisionsFile, Inputs, ReportFile
from docdecoder.core.errors import UsageError
from docdecoder.pipeline.options import DecoderOptions

_HAS_FINDINGS = 3


@with_decoder_options
def check(
    options: DecoderOptions,
    inputs: Inputs,
    format: Format = None,
    draft: Draft = None,
    gender: Gender = None,
    genders: Genders = None,
    annotations: Annotations = None,
    decisions: DecisionsFile = None,
    ray: Ray = None,
    report: ReportFile = None,
    explain: Annotated[
        bool, flag(EXPLAIN, None, "Print each finding's sentences too.", "--explain")
    ] = False,
    as_json: Annotated[
        bool, flag(EXPLAIN, None, "Print JSON, which can serve as --decisions.", "--json")
    ] = False,
    open_genders: Annotated[
        bool,
        flag(EXPLAIN, None, "List the genders that the English leaves open.", "--open-genders"),
    ] = False,
    terms: Annotated[
        Path | None,
        flag(EXPLAIN, "FILE.csv", "Write the recurring terms and names, as a glossary to edit."),
    ] = None,
) -> None:
    """List what looks wrong in a translation, and change nothing.

    The exit status is 3 if there are findings, other than matters of taste.
    No NMT model runs unless --model names one.
    """
    from docdecoder.core.files import atomic_output
    from docdecoder.formats.reports.findings import findings_json
    from docdecoder.formats.side.decisions import load_decisions
    from docdecoder.pipeline.jobs.files import refuse_overwriting
    from docdecoder.pipeline.jobs.folders import find_files
    from docdecoder.pipeline.jobs.inputs import SideFiles, given_gender, open_inputs
    from docdecoder.pipeline.jobs.processing import process
    from docdecoder.pipeline.jobs.request import Request

    if options.system is not None:
        raise UsageError("check takes no --system; give its output as --draft")
    people = [given_gender(setting) for setting in gender or ()]
    side = SideFiles(None, draft, people, genders, annotations, load_decisions(decisions))
    files = find_files(inputs, draft, options.to)
    paths = [path for one in files for path in (one.source, one.draft)]
    refuse_overwriting([*paths, *side.files, *options.files], [report, terms])
    sources = open_inputs(files, format, side)
    options = replace(options, open_genders=open_genders, lists_terms=terms is not None)
    with (
        atomic_output(terms) if terms else nullcontext() as terms_file,
        open_runner(ray, options) as runner,
        display.progress_bar("checking", sum(one.segments for one in sources)) as progress,
    ):
        response = process(
            runner,
            Request("check", options, sources, report=report),
            progress=progress,
            on_warning=display.warn,
            on_document=lambda *_: None,  # only the findings are kept
        )
        if terms_file:
            terms_file.write(response.terms.as_csv())
    findings = response.findings
    open_findings = [one for one in findings if one.finding.status != "rejected"]
    if as_json:
        display.output([findings_json(findings, side.decisions, response.signature)])
    else:
        display.output(display.finding_lines(open_findings, sentences=explain))
    if findings or not response.errors:
        display.say(display.tally(findings) or "no findings")
    has_faults = any(not one.finding.advisory for one in open_findings)
    raise typer.Exit(1 if response.errors else _HAS_FINDINGS if has_faults else 0)
