"""The HTML report: one self-contained page with no script."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, cast

from docdecoder.core.results import DocumentResult
from docdecoder.formats.reports.json import REPORT_VERSION
from docdecoder.formats.reports.templates import open_templates

_PLOT_WIDTH, _PLOT_HEIGHT = 360, 100


class HtmlReport:
    def __init__(self, out: BinaryIO, signature: Mapping[str, Any]) -> None:
        environment = open_templates()
        environment.globals |= {"plot": _plot, "quote": shlex.quote}
        self._parts = cast(Any, environment.get_template("report.html").module)
        self._out = out
        self._signature = signature
        self._documents = 0
        self._write(self._parts.opening(REPORT_VERSION))

    def add(self, file: str, result: DocumentResult) -> None:
        self._documents += 1
        self._write(self._parts.document(f"d{self._documents}", file, result, self._signature))

    def finish(self, seconds: Mapping[str, float]) -> None:
        signature = json.dumps(self._signature, ensure_ascii=False, indent=2)
        self._write(self._parts.closing(signature, seconds))

    def _write(self, html: str) -> None:
        self._out.write(html.encode(errors="replace"))


def _plot(curve: Sequence[tuple[int, float]], steps: int) -> str:
    """The points of an SVG staircase from no gain, at the bottom, to the highest."""
    top = max([1e-9, *(gain for _, gain in curve)])
    points, y = [], float(_PLOT_HEIGHT)
    for step, gain in curve:
        x = _PLOT_WIDTH * step / max(1, steps)
        points.append((x, y))
        y = _PLOT_HEIGHT * (1 - max(0.0, gain) / top)
        points.append((x, y))
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in [(0, _PLOT_HEIGHT), *points, (_PLOT_WIDTH, y)])
