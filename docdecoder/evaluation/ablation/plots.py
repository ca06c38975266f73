"""An ablation's sweeps, and its score against the search's steps."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.transforms import ScaledTranslation

from docdecoder.core.errors import UsageError
from docdecoder.core.files import atomic_output
from docdecoder.evaluation.ablation.experiment import ResultRow
from docdecoder.evaluation.ablation.settings import FULL_ROW, SEED_ROW
from docdecoder.evaluation.ablation.tables import Ablation, heading
from docdecoder.evaluation.scores.measures import ScoreGap

_FORMATS = (".png", ".svg", ".pdf")
_MOST_MEASURES = 4
_PANEL_INCHES = (3.0, 2.8)
_ROW_INCHES = 0.22
_NAME_INCHES = 1.8
_MOST_CURVES = 8  # in one panel; a larger grid is drawn row by row alone
_MARKERS = "os^vDP<>"
_DODGE_POINTS = 3  # between the curves of a grid, so that their bars do not cover each other

Curves = dict[str, list[ResultRow]]  # by the other weights of a grid


def check_plot_name(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"--plot takes a name that ends in {', '.join(_FORMATS)}, not {path}")


def draw(ablation: Ablation, path: Path) -> None:
    """Each row against full, a line of panels for each swept weight, and the search."""
    rows, measures = ablation.rows, ablation.columns[:_MOST_MEASURES]
    compared = [row for row in rows if row.differences]
    sweeps = _sweeps(rows)
    # Scores under different weights cannot be compared.
    searched = [
        row
        for row in rows
        if row.outcome.steps
        and (
            row.setting.name == FULL_ROW
            or (row.differs_in and row.setting.options.disabled_operations)
        )
    ]
    heights = [
        0.9 + _ROW_INCHES * len(compared),
        *[_PANEL_INCHES[1]] * (len(sweeps) + bool(searched)),
    ]
    width = _NAME_INCHES + _PANEL_INCHES[0] * max(2, len(measures))
    figure = Figure((width, sum(heights)), layout="constrained")
    bands = iter(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
    _draw_differences(next(bands), compared, measures)
    for feature, curves in sweeps.items():
        _draw_sweep(next(bands), feature, curves, measures, rows)
    if searched:
        _draw_search(next(bands).subplots(), searched)
    save_figure(figure, path)


def save_figure(figure: Figure, path: Path) -> None:
    with atomic_output(path) as out:
        figure.savefig(out, format=path.suffix[1:].lower(), dpi=90)


def _sweeps(rows: Sequence[ResultRow]) -> dict[str, Curves]:
    found: dict[str, Curves] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for feature in row.setting.swept:
            others = " ".join(f"{n}={w:g}" for n, w in row.setting.swept.items() if n != feature)
            found[feature][others].append(row)
    return {
        feature: curves
        for feature, curves in found.items()
        if len(curves) <= _MOST_CURVES and any(len(own) > 1 for own in curves.values())
    }


def _gap(row: ResultRow, measure: str) -> ScoreGap:
    return row.differences.get(measure, ScoreGap(0, 0, 0, 1))


def _draw_differences(band: SubFigure, rows: Sequence[ResultRow], measures: Sequence[str]) -> None:
    panels = band.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for height, row in enumerate(rows):
            delta, low, high, p = _gap(row, measure)
            axes.plot([low, high], [height, height], color="C0")
            axes.plot(delta, height, "o", color="C0", markerfacecolor="C0" if p < 0.05 else "white")
        axes.axvline(0, color="grey", linestyle=":")
        axes.grid(axis="y", color="0.92")
        axes.locator_params("x", nbins=4)
        axes.set_xlabel(f"{heading(measure)} against full")
    names = [row.setting.name + (" *" if row.note else "") for row in rows]
    panels[0].set_yticks(range(len(rows)), names, fontsize="small")
    panels[0].set_ylim(max(len(rows), 1) - 0.4, -0.6)
    footnote = "; * has a note in the table" if any(row.note for row in rows) else ""
    band.suptitle(f"95% intervals; filled if p < 0.05{footnote}", fontsize="small")


def _draw_sweep(
    band: SubFigure,
    feature: str,
    curves: Curves,
    measures: Sequence[str],
    rows: Sequence[ResultRow],
) -> None:
    """A bar is the interval of the point's difference from full."""
    panels = band.subplots(1, len(measures), squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for number, (others, own) in enumerate(curves.items()):
            own = sorted(own, key=lambda row: row.setting.swept[feature])
            weights = [row.setting.swept[feature] for row in own]
            scores = np.array([row.outcome.measures[measure].score for row in own])
            delta, low, high, _ = np.transpose([_gap(row, measure) for row in own])
            bars = axes.errorbar(
                weights,
                scores,
                np.maximum([delta - low, high - delta], 0),
                marker=_MARKERS[number],
                markersize=4,
                capsize=2,
                label=others,
            )
            shift = _DODGE_POINTS * (number - (len(curves) - 1) / 2) / 72
            dodged = axes.transData + ScaledTranslation(shift, 0, band.dpi_scale_trans)
            for artist in bars.get_children():
                artist.set_transform(dodged)
        for row in rows:
            if style := {SEED_ROW: ":", FULL_ROW: "--"}.get(row.setting.name):
                score = row.outcome.measures[measure].score
                axes.axhline(
                    score, color="grey", linestyle=style, linewidth=1, label=row.setting.name
                )
        axes.set(xlabel=f"weight of {feature}", ylabel=heading(measure))
    panels[-1].legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))


def _draw_search(axes: Axes, rows: Sequence[ResultRow]) -> None:
    for row in rows:
        axes.plot(*zip(*row.outcome.curve, strict=True), label=row.setting.name)
    axes.set(xlabel="steps per document", ylabel="score gained over the seed")
    axes.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
