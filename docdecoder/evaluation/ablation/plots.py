"""An ablation's sweeps, and its score against the search's steps."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from docdecoder.core.errors import UsageError
from docdecoder.core.files import atomic_output
from docdecoder.evaluation.ablation.experiment import ResultRow
from docdecoder.evaluation.ablation.tables import heading

_FORMATS = (".png", ".svg", ".pdf")
_MOST_MEASURES = 4
_PANEL_INCHES = (3.4, 2.8)
_COLOURS = 10  # in Matplotlib's cycle
_LINE_STYLES = ("-", "--", ":")


def check_plot_name(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"--plot takes a name that ends in {', '.join(_FORMATS)}, not {path}")


def draw(rows: Sequence[ResultRow], path: Path) -> None:
    """A line of panels for each swept feature, or one of the differences, then the search."""
    measures = list(rows[0].outcome.measures)[:_MOST_MEASURES]
    swept = list(dict.fromkeys(name for row in rows for name in row.setting.swept))
    lines = max(1, len(swept)) + 1
    figure = Figure(
        (_PANEL_INCHES[0] * max(2, len(measures)), _PANEL_INCHES[1] * lines), layout="constrained"
    )
    grid = figure.add_gridspec(lines, len(measures))
    for column, measure in enumerate(measures):
        for line, feature in enumerate(swept):
            _draw_sweep(figure.add_subplot(grid[line, column]), rows, feature, measure)
        if not swept:
            _draw_differences(
                figure.add_subplot(grid[0, column]), rows, measure, labels=column == 0
            )
    _draw_search(figure.add_subplot(grid[-1, :]), rows)
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path) -> None:
    with atomic_output(path) as out:
        figure.savefig(out, format=path.suffix[1:].lower(), dpi=90)


def _draw_sweep(axes: Axes, rows: Sequence[ResultRow], feature: str, measure: str) -> None:
    curves = defaultdict(list)  # by the other weights of a grid
    for row in rows:
        if feature in row.setting.swept:
            others = " ".join(f"{n}={w:g}" for n, w in row.setting.swept.items() if n != feature)
            curves[others].append((row.setting.swept[feature], row.outcome.measures[measure].score))
    for others, points in curves.items():
        axes.plot(*zip(*sorted(points), strict=True), marker="o", label=others)
    axes.axhline(rows[0].outcome.measures[measure].score, color="grey", linestyle=":", label="seed")
    axes.set(xlabel=f"weight of {feature}", ylabel=heading(measure))
    axes.legend(fontsize="small")


def _draw_differences(axes: Axes, rows: Sequence[ResultRow], measure: str, *, labels: bool) -> None:
    compared = [row for row in reversed(rows) if row.differences]
    for height, row in enumerate(compared):
        delta, low, high = row.differences[measure]
        axes.plot([low, high], [height, height], color="C0")
        axes.plot(delta, height, "o", color="C0")
    axes.axvline(0, color="grey", linestyle=":")
    axes.set_yticks(range(len(compared)), [row.setting.name * labels for row in compared])
    axes.locator_params("x", nbins=4)
    axes.set_xlabel(f"{heading(measure)} against full")


def _draw_search(axes: Axes, rows: Sequence[ResultRow]) -> None:
    searched = [row for row in rows if row.outcome.curve[-1][0]]
    for number, row in enumerate(searched):
        style = _LINE_STYLES[number // _COLOURS % len(_LINE_STYLES)]
        axes.plot(*zip(*row.outcome.curve, strict=True), style, label=row.setting.name)
    axes.set(xlabel="steps per document", ylabel="score gained over the seed")
    if searched:
        axes.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
