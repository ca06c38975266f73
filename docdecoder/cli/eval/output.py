"""How the `eval` commands print their scores: as tables, or as one JSON object."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.version import __version__

if TYPE_CHECKING:
    from docdecoder.evaluation.scores.measures import Bootstrap, Measure, ScoreGap

_JSON_VERSION = 1
_WIDEST_TABLE = 1000  # characters

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
Baseline = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Another system's output, to compare by paired bootstrap."),
]
Resample = Annotated[
    str, typer.Option(metavar="segment|document", help="What the paired bootstrap draws.")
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
        table.add_column(heading, justify="right" if column else "left")
    for row in rows:
        table.add_row(*(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row))
    # Squeezed into a narrow window, a number would be folded over two lines.
    console = Console(markup=False, highlight=False, emoji=False, width=_WIDEST_TABLE)
    with console.capture() as drawn:
        console.print(table)
    # An ASCII terminal has no ç.
    print(drawn.get().encode(console.encoding, "replace").decode(console.encoding), end="")


def print_measures(
    measures: Mapping[str, "Measure"],
    baseline: Mapping[str, "Measure"] | None,
    signature: Mapping[str, object],
    as_json: bool,
    bootstrap: "Bootstrap | None" = None,
    *,
    items: int | None = None,
    extra: Mapping[str, object] | None = None,
) -> None:
    """`extra` goes into the JSON alone."""
    from docdecoder.evaluation.scores.measures import Bootstrap

    bootstrap = bootstrap or Bootstrap()
    items = items or len(next(iter(measures.values())).statistics)
    scores = {name: measure.score for name, measure in measures.items()}
    gaps = bootstrap.compare(measures, baseline) if baseline else {}
    if as_json:
        report: dict[str, object] = {"items": items, **scores, **(extra or {})}
        if baseline:
            report["baseline"] = {
                name: {"score": measure.score, **(gaps[name]._asdict() if name in gaps else {})}
                for name, measure in baseline.items()
            }
            signature = {**signature, "bootstrap": bootstrap.signature()}
        print_json(report, signature)
    elif baseline:
        print_table(
            (f"{items:,} items", "score", "baseline", "change", "95% interval", "p"),
            ((n, scores[n], one.score, *_gap_cells(gaps.get(n))) for n, one in baseline.items()),
        )
    else:
        print_table((f"{items:,} items", "score"), scores.items())


def _gap_cells(gap: "ScoreGap | None") -> tuple[str, ...]:
    if gap is None:
        return ()
    return f"{gap.delta:+.2f}", f"{gap.low:+.2f} to {gap.high:+.2f}", f"{gap.p:.3f}"
