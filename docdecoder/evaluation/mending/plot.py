"""Repair against harm, as the confidence moves."""

from pathlib import Path

from matplotlib.figure import Figure

from docdecoder.evaluation.ablation.plots import save_figure
from docdecoder.evaluation.mending.trial import Trial

_POINTS = 200
_LABELLED = (0.3, 0.5, 0.9)


def draw(as_set: Trial, at_zero: Trial, title: str, path: Path) -> None:
    figure = Figure((6.4, 4.2), layout="constrained")
    axes = figure.add_subplot()
    for feature in (None, *at_zero.by_feature()):
        points = [_point(at_zero.scores(step / _POINTS, feature)) for step in range(_POINTS + 1)]
        axes.plot(
            *zip(*points, strict=True),
            label=feature or "all features",
            color=None if feature else "black",
        )
    for least in _LABELLED:
        point = _point(at_zero.scores(least))
        axes.plot(*point, ".", color="black")
        axes.annotate(f"{least:g}", point, (5, -11), textcoords="offset points", fontsize="small")
    axes.plot(*_point(as_set.scores()), "o", color="crimson", label="the confidence in force")
    axes.set(xlabel="right sentences changed, per 1,000", ylabel="errors repaired, per cent")
    axes.set_title(title, parse_math=False)
    axes.legend(fontsize="small")
    save_figure(figure, path)


def _point(scores: dict[str, float]) -> tuple[float, float]:
    return scores["harm_per_1000"], scores.get("repaired", 0.0)
