"""`docdecoder eval marked`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.cli.display import progress_bar
from docdecoder.cli.eval.output import AsJson, print_json, print_table
from docdecoder.cli.options import with_options_for_each_language
from docdecoder.core.errors import DocdecoderError, UsageError
from docdecoder.core.process import keep_torch_out
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.evaluation.marked.scores import Comparison


@with_options_for_each_language
def marked(
    options: list[DecoderOptions],
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Marked translations, as JSON Lines.")
    ],
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="About N segments of each set.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find and mend the errors that translators marked in systems' output."""
    keep_torch_out()
    from docdecoder.evaluation.marked.scores import Comparison
    from docdecoder.evaluation.marked.sets import read_set
    from docdecoder.pipeline.service import Service, decode
    from docdecoder.pipeline.tasks import make_tasks

    sets = [read_set(path, limit) for path in files]
    if len({one.name for one in sets}) < len(sets):
        raise UsageError("a set is known by its file's name, and two of these have the same")
    documents = [(one.name, document) for one in sets for document in one.documents]
    by_language = {own.to: replace(own, has_hypotheses=True) for own in options}
    documents = [(name, one) for name, one in documents if one.language in by_language]
    if not documents:
        raise UsageError("no document is in the language that --to names")
    service, signatures = Service(), {}
    comparisons = {one.name: Comparison(one.least_raters) for one in sets}
    with progress_bar("checking", sum(len(one.marks) for _, one in documents)) as progress:
        for language in dict.fromkeys(one.language for _, one in documents):
            own = [(name, one) for name, one in documents if one.language == language]
            tasks = make_tasks([one.document for _, one in own])
            results = decode(service, by_language[language], tasks, progress)
            for (name, one), result in zip(own, results, strict=True):
                if result.error:  # leaving it out would bend the scores
                    raise DocdecoderError(f"{name}, document {result.id}: {result.error}")
                comparisons[name].add(one, result)
            signatures[language] = service.signature(by_language[language])
    comparisons = {name: one for name, one in comparisons.items() if one.segments}
    if as_json:
        report = {name: _as_json(one) for name, one in comparisons.items()}
        print_json({"sets": report}, {"limit": limit, "languages": signatures})
    else:
        _print_tables(comparisons)


def _as_json(comparison: "Comparison") -> dict[str, object]:
    return {
        "segments": comparison.segments,
        "least_raters": comparison.least_raters,
        "kinds": comparison.by_kind(),
        **comparison.by_status(),
        "errors": [one._asdict() for one in comparison.errors],
        "findings": [one._asdict() for one in comparison.findings],
    }


def _print_tables(comparisons: Mapping[str, "Comparison"]) -> None:
    errors, findings = [], []
    for name, comparison in comparisons.items():
        for kind, row in comparison.by_kind().items():
            shares = (_share(row[key], row["marked"]) for key in ("found", "mended"))
            errors.append((f"{name}, {kind}", row["marked"], *shares))
        for status, row in comparison.by_status().items():
            findings.append(
                (f"{name}, {status}", row["count"], _share(row["on_mark"], row["count"]))
            )
    print_table(("errors", "marked", "found", "mended"), errors)
    print_table(("findings", "count", "on a mark"), findings)
    if agreed := [name for name, one in comparisons.items() if one.least_raters > 1]:
        print(f"In {', '.join(agreed)}, an error counts if two raters marked it.")


def _share(part: int, whole: int) -> str:
    return f"{part} ({part / whole:.0%})" if whole else "0"
