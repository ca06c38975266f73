"""An ablation's rows as Markdown, LaTeX, CSV and JSON."""

import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docdecoder.core.errors import UsageError
from docdecoder.evaluation.ablation.experiment import ResultRow
from docdecoder.evaluation.scores.measures import ScoreGap
from docdecoder.formats.side.tables import write_csv

ABLATION_VERSION = 1
_WORDS = {"bleu": "BLEU", "chrf": "chrF", "apt": "APT", "autoprf": "AutoPRF"}
_LATEX_SIGNS = {
    "\\": r"\textbackslash{}",
    "~": r"\~{}",
    "^": r"\^{}",
    "±": r"$\pm$",
    "Δ": r"$\Delta$",
}


@dataclass(frozen=True)
class Ablation:
    rows: Sequence[ResultRow]
    columns: Sequence[str]  # the measures that people are shown
    signature: Mapping[str, Any]

    def cells(self, separator: str = " ") -> list[list[str]]:
        """The table, its headings first. `separator` comes before a cell's difference and its p."""
        headings = ["setting", *map(heading, self.columns), "changed", "model score", "steps"]
        body = [
            [
                row.setting.name,
                *(_cell(row, name, separator) for name in self.columns),
                str(row.outcome.changed),
                f"{row.outcome.score:.1f}",
                f"{row.outcome.steps.total():,}",
            ]
            for row in self.rows
        ]
        return [headings, *body]

    def notes(self) -> list[str]:
        """The legend, then what each row changed."""
        notes = [
            "After each score: its difference from full, the 95% interval of that and its two-sided"
            f" p-value, by paired bootstrap over {self.signature['bootstrap']['unit']}s."
        ]
        if late := [n for n in self.signature["edits_only"] if n in self.signature["weights"]]:
            notes.append(f"Not in the search on the phrase table, but after it: {', '.join(late)}.")
        for row in self.rows:
            changed = "the other document features are off" if row.setting.alone else ""
            gains = (
                f"{heading(name)} {_describe_gap(gap)}"
                for name in self.columns
                if (gap := row.against_seed.get(name))
            )
            gained = "against seed: " * bool(row.against_seed) + ", ".join(gains)
            if parts := list(
                filter(None, (changed or _describe_differences(row), gained, row.note))
            ):
                notes.append(f"{row.setting.name}: {'; '.join(parts)}")
        return notes

    def summary(self) -> str:
        """The signature's chief parts on one line, in sacreBLEU's manner."""
        own, models = self.signature, self.signature["models"]
        parts = {
            "docdecoder": own["versions"]["docdecoder"],
            "model": models["nmt"] or (models["system"] or {}).get("name"),
            "to": own["to"],
            "weights": ",".join(f"{name}={weight:g}" for name, weight in own["weights"].items()),
            "seed": own["seed"],
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items())


def heading(measure: str) -> str:
    words = measure.replace("delta_g", "ΔG").split("_")
    return " ".join(_WORDS.get(word, word) for word in words)


def _cell(row: ResultRow, name: str, separator: str) -> str:
    measure = row.outcome.measures[name]
    text = str(measure.score) if measure.role == "count" else f"{measure.score:.2f}"
    if name in row.spreads:
        text += f" ±{row.spreads[name]:.2f}"
    if (gap := row.differences.get(name)) and (gap.delta or gap.low or gap.high):
        text += separator + _describe_gap(gap, separator)
    return text


def _describe_gap(gap: ScoreGap, separator: str = " ") -> str:
    return f"{gap.delta:+.2f} [{gap.low:+.2f}, {gap.high:+.2f}]{separator}p={gap.p:.3f}"


def _describe_differences(row: ResultRow) -> str:
    def show(value: object) -> str:
        return f"{value:g}" if isinstance(value, float) else json.dumps(value)

    pairs = row.differs_in.items()
    return ", ".join(f"{name} {show(old)} -> {show(new)}" for name, (old, new) in pairs)


def _record(row: ResultRow) -> dict[str, Any]:
    return {
        "name": row.setting.name,
        **{name: measure.score for name, measure in row.outcome.measures.items()},
        "changed": row.outcome.changed,
        "score": row.outcome.score,
        "steps": row.outcome.steps.total(),
        "other_seeds": row.other_seeds,
        "note": row.note,
    }


def as_json(ablation: Ablation) -> str:
    records = [
        _record(row)
        | {
            "weights": row.setting.options.weights,
            "differs_in": {
                n: {"full": old, "row": new} for n, (old, new) in row.differs_in.items()
            },
            "operations": row.outcome.steps,
            "spread": row.spreads,
            "against_full": {name: one._asdict() for name, one in row.differences.items()},
            "against_seed": {name: one._asdict() for name, one in row.against_seed.items()},
        }
        for row in ablation.rows
    ]
    table = {"version": ABLATION_VERSION, "signature": ablation.signature, "rows": records}
    return json.dumps(table, ensure_ascii=False, indent=1) + "\n"


def _as_csv(ablation: Ablation) -> str:
    records = []
    for row in ablation.rows:
        record = _record(row) | {"differs_in": _describe_differences(row)}
        deltas: dict[str, object] = {}
        for name in (n for n, one in row.outcome.measures.items() if one.role != "count"):
            deltas[f"{name}_delta"], low, high, p = row.differences.get(name, ("",) * 4)
            own = {"spread": row.spreads.get(name, ""), "low": low, "high": high, "p": p}
            record |= {f"{name}_{suffix}": value for suffix, value in own.items()}
        records.append(record | {"signature": json.dumps(ablation.signature)} | deltas)
    out = io.BytesIO()
    write_csv(out, [list(records[0]), *(list(record.values()) for record in records)])
    return out.getvalue().decode()


def _as_markdown(ablation: Ablation) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\|<*_`])", r"\\\1", text)

    headings, *body = (list(map(escape, line)) for line in ablation.cells())
    table = "".join(
        f"| {' | '.join(line)} |\n" for line in [headings, ["---"] * len(headings), *body]
    )
    legend, *notes = map(escape, ablation.notes())
    listed = "".join(f"- {note}\n" for note in notes)
    comment = json.dumps(ablation.signature).replace("--", "-\\u002d")
    return f"{table}\n{legend}\n\n{listed}\n<!-- {comment} -->\n"


def _as_latex(ablation: Ablation) -> str:
    def escape(text: str) -> str:
        return re.sub(
            r"[\\~^±Δ&%$#_{}]", lambda sign: _LATEX_SIGNS.get(sign[0], f"\\{sign[0]}"), text
        )

    table = ablation.cells()
    headings, *body = (" & ".join(map(escape, line)) + r" \\" for line in table)
    span = rf"\multicolumn{{{len(table[0])}}}{{l}}"
    lines = [
        "% Needs the booktabs package.",
        *(f"% {note}" for note in (*ablation.notes(), json.dumps(ablation.signature))),
        rf"\begin{{tabular}}{{{'l' * len(table[0])}}}",
        *(r"\toprule", headings, r"\midrule", *body, r"\bottomrule"),
        # A caveat has to reach the page.
        *(
            rf"{span}{{\footnotesize {escape(f'{row.setting.name}: {row.note}')}}} \\"
            for row in ablation.rows
            if row.note
        ),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


_WRITERS = {".md": _as_markdown, ".tex": _as_latex, ".csv": _as_csv, ".json": as_json}


def writer_for(path: Path) -> Callable[[Ablation], str]:
    if path.suffix.lower() not in _WRITERS:
        raise UsageError(f"a table's name must end in {', '.join(_WRITERS)}, unlike {path}")
    return _WRITERS[path.suffix.lower()]
