"""How the `eval` commands print their scores: as tables, or as one JSON object."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.version import __version__

if TYPE_CHECKING:
    from docdecoder.evaluation.scores.measures import Measure

_JSON_VERSION = 1

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
Baseline = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Another system's output, to compare by paired bootstrap."),
]
Output = Annotated[str, typer.Argument(help="The system's output; - is standard input.")]


def print_json(scores: Mapping[str, object], signature: Mapping[str, object]) -> None:
    report = {"version": _JSON_VERSION, "signature": {"docdecoder": __version__, **signature}}
    print(json.dumps({**report, **scores}, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column holds names, and the others numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="right" if column else "left", overflow="fold")
    for row in rows:
        table.add_row(*(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row))
    console = Console(markup=False, highlight=False, emoji=False)
    with console.capture() as drawn:
        console.print(table)
    # An ASCII terminal has no ç.
    print(drawn.get().encode(console.encoding, "replace").decode(console.encoding), end="")


def print_measures(
    measures: Mapping[str, "Measure"],
    baseline: Mapping[str, "Measure"] | None,
    signature: Mapping[str, object],
    as_json: bool,
) -> None:
    from docdecoder.evaluation.scores.measures import (
        BOOTSTRAP_SAMPLES,
        BOOTSTRAP_SEED,
        paired_bootstrap,
    )

    items = len(next(iter(measures.values())).statistics)
    scores = {name: measure.score for name, measure in measures.items()}
    compared = {
        name: (measure.score, paired_bootstrap(measures[name], measure))
        for name, measure in (baseline or {}).items()
    }
    if as_json:
        report: dict[str, object] = {"items": items, **scores}
        if compared:
            report["baseline"] = {
                name: {"score": score, **difference._asdict()}
                for name, (score, difference) in compared.items()
            }
            bootstrap = {"samples": BOOTSTRAP_SAMPLES, "seed": BOOTSTRAP_SEED}
            signature = {**signature, "bootstrap": bootstrap}
        print_json(report, signature)
    elif compared:
        print_table(
            (f"{items:,} items", "%", "baseline", "change", "95% interval"),
            (
                (name, scores[name], score, f"{delta:+.2f}", f"{low:+.2f} to {high:+.2f}")
                for name, (score, (delta, low, high)) in compared.items()
            ),
        )
    else:
        print_table((f"{items:,} items", "%"), scores.items())
