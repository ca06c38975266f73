"""`docdecoder check`."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, get_args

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
from docdecoder.core.errors import UsageError, describe_unknown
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
    output_format: Annotated[
        str,
        flag(EXPLAIN, "NAME", "What to print: text (the default), json, sarif, github or gitlab."),
    ] = "text",
    fail_on: Annotated[
        str,
        flag(
            EXPLAIN,
            "KINDS",
            "The findings that give exit status 3: none, or some of change, fault, suggestion and"
            " taste. The default is change,fault,suggestion.",
        ),
    ] = "change,fault,suggestion",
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

    The exit status is 3 if there are findings of a kind that --fail-on names.
    No NMT model runs unless --model names one.
    """
    from docdecoder.core.files import atomic_output
    from docdecoder.formats.reports.ci import CI_FORMATS
    from docdecoder.formats.reports.findings import Severity, findings_json, severity_of
    from docdecoder.formats.side.decisions import load_decisions
    from docdecoder.pipeline.jobs.files import refuse_overwriting
    from docdecoder.pipeline.jobs.folders import find_files
    from docdecoder.pipeline.jobs.inputs import SideFiles, given_gender, open_inputs
    from docdecoder.pipeline.jobs.processing import process
    from docdecoder.pipeline.jobs.request import Request

    if options.system is not None:
        raise UsageError("check takes no --system; give its output as --draft")
    if as_json and output_format not in ("text", "json"):
        raise UsageError("give --json or --output-format, not both")
    _require_known("--output-format", [output_format], ["text", "json", *CI_FORMATS])
    failing = [kind.strip() for kind in fail_on.split(",")]
    _require_known("--fail-on", failing, ["none", *get_args(Severity)])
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
    if output_format in CI_FORMATS:
        display.output(CI_FORMATS[output_format](open_findings))
    elif as_json or output_format == "json":
        display.output([findings_json(findings, side.decisions, response.signature)])
    else:
        display.output(display.finding_lines(open_findings, sentences=explain))
    if findings or not response.errors:
        display.say(display.tally(findings) or "no findings")
    fails = any(severity_of(one.finding) in failing for one in open_findings)
    raise typer.Exit(1 if response.errors else _HAS_FINDINGS if fails else 0)


def _require_known(option: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise UsageError(describe_unknown(option, name, known))
