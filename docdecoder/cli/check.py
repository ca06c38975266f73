"""`docdecoder check`."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.cli import display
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
from docdecoder.cli.translate import EXPLAIN, DecisionsFile, ReportFile
from docdecoder.core.errors import UsageError
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.formats.reports.findings import FiledFinding

_HAS_FINDINGS = 3


@with_decoder_options
def check(
    options: DecoderOptions,
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="The English file; '-' is standard input.")
    ],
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

    The exit status is 3 if there are findings. No NMT model runs unless --model names one.
    """
    from docdecoder.cli.outcome import Reporter
    from docdecoder.core.files import atomic_output
    from docdecoder.formats.reports.findings import findings_json
    from docdecoder.formats.reports.terms import TermList
    from docdecoder.formats.side.decisions import load_decisions
    from docdecoder.formats.sources import open_source
    from docdecoder.pipeline.jobs.files import refuse_overwriting
    from docdecoder.pipeline.jobs.inputs import Input, SideFiles, given_gender
    from docdecoder.pipeline.tasks import batches, drafts_only, require_drafts

    if options.system is not None:
        raise UsageError("check takes no --system; give its output as --draft")
    people = [given_gender(setting) for setting in gender or ()]
    side = SideFiles(None, draft, people, genders, annotations, load_decisions(decisions))
    refuse_overwriting([source, *side.files, *options.files], [report, terms])
    outcome = Reporter("check", side, report)
    text = Input(open_source(source, format), side)
    require_drafts(text.tasks(), draft or source)
    options = replace(
        options, has_hypotheses=True, open_genders=open_genders, lists_terms=terms is not None
    )
    findings, term_list = [], TermList()
    with (
        atomic_output(terms) if terms else nullcontext() as terms_file,
        outcome.running(options, ray) as run,
        display.progress_bar("checking", text.segments) as progress,
    ):
        text.warn_unless_english()
        text.warn_unless_drafted_in(outcome.signature["to"])
        for result in chain.from_iterable(run(batches(drafts_only(text.tasks())), progress)):
            findings += outcome.add(source, result)
            term_list.add(result.terms)
        if terms_file:
            terms_file.write(term_list.as_csv())
    open_findings = [one for one in findings if one.finding.status != "rejected"]
    if as_json:
        display.output([findings_json(findings, side.decisions, outcome.signature)])
    else:
        display.output(display.finding_lines(open_findings, sentences=explain))
    if findings or not outcome.has_failed:
        display.say(_summary(findings))
    raise typer.Exit(1 if outcome.has_failed else _HAS_FINDINGS if open_findings else 0)


def _summary(findings: Sequence["FiledFinding"]) -> str:
    from docdecoder.formats.reports.findings import kind_of

    return display.tally(Counter(kind_of(one.finding) for one in findings)) or "no findings"
