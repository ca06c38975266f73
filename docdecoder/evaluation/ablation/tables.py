"""An ablation's rows as Markdown, LaTeX, CSV and JSON."""

import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from docdecoder.core.errors import UsageError
from docdecoder.evaluation.ablation.experiment import ResultRow
from docdecoder.formats.side.tables import write_csv

ABLATION_VERSION = 1
LEGEND = "In brackets: the 95% paired-bootstrap interval of the difference from full."
_HEADINGS = {"bleu": "BLEU", "chrf": "chrF", "apt": "APT", "autoprf": "AutoPRF", "delta_g": "ΔG"}
_LATEX_SIGNS = {
    "\\": r"\textbackslash{}",
    "~": r"\~{}",
    "^": r"\^{}",
    "±": r"$\pm$",
    "Δ": r"$\Delta$",
}

Signature = Mapping[str, Any]
Writer = Callable[[Sequence[ResultRow], Signature], str]


def heading(measure: str) -> str:
    return _HEADINGS.get(measure, measure.replace("_", " "))


def cells(rows: Sequence[ResultRow]) -> list[list[str]]:
    """The table for people to read, its headings first."""
    names = list(rows[0].outcome.measures)

    def cell(row: ResultRow, name: str) -> str:
        text = f"{row.outcome.measures[name].score:.2f}"
        if name in row.spreads:
            text += f" ±{row.spreads[name]:.2f}"
        if (difference := row.differences.get(name)) and (difference.low or difference.high):
            text += f" [{difference.low:+.2f}, {difference.high:+.2f}]"
        return text

    return [
        ["setting", *map(heading, names), "changed", "model score"],
        *(
            [
                row.setting.name,
                *(cell(row, name) for name in names),
                str(row.outcome.changed),
                f"{row.outcome.score:.1f}",
            ]
            for row in rows
        ),
    ]


def summarise(signature: Signature) -> str:
    """The signature's chief parts on one line, in sacreBLEU's manner."""
    models = signature["models"]
    parts = {
        "docdecoder": signature["versions"]["docdecoder"],
        "model": models["nmt"] or (models["system"] or {}).get("name"),
        "to": signature["to"],
        "weights": ",".join(f"{name}={weight:g}" for name, weight in signature["weights"].items()),
        "seed": signature["seed"],
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def _record(row: ResultRow) -> dict[str, Any]:
    return {
        "name": row.setting.name,
        **{name: measure.score for name, measure in row.outcome.measures.items()},
        "changed": row.outcome.changed,
        "score": row.outcome.score,
    }


def as_json(rows: Sequence[ResultRow], signature: Signature) -> str:
    records = [
        _record(row)
        | {
            "weights": row.setting.options.weights,
            "spread": row.spreads,
            "against_full": {name: one._asdict() for name, one in row.differences.items()},
        }
        for row in rows
    ]
    table = {"version": ABLATION_VERSION, "signature": signature, "rows": records}
    return json.dumps(table, ensure_ascii=False, indent=1) + "\n"


def _as_csv(rows: Sequence[ResultRow], signature: Signature) -> str:
    records = []
    for row in rows:
        record = _record(row)
        for name in row.outcome.measures:
            _, low, high = row.differences.get(name, ("", "", ""))
            record |= {
                f"{name}_spread": row.spreads.get(name, ""),
                f"{name}_low": low,
                f"{name}_high": high,
            }
        records.append(record | {"signature": json.dumps(signature)})
    out = io.BytesIO()
    write_csv(out, [list(records[0]), *(list(record.values()) for record in records)])
    return out.getvalue().decode()


def _as_markdown(rows: Sequence[ResultRow], signature: Signature) -> str:
    headings, *body = (
        [re.sub(r"([\\|<*_`])", r"\\\1", cell) for cell in line] for line in cells(rows)
    )
    lines = [headings, ["---"] * len(headings), *body]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    comment = json.dumps(signature).replace("--", "-\\u002d")
    return f"{table}\n{LEGEND}\n\n<!-- {comment} -->\n"


def _as_latex(rows: Sequence[ResultRow], signature: Signature) -> str:
    def escape(text: str) -> str:
        return re.sub(
            r"[\\~^±Δ&%$#_{}]", lambda sign: _LATEX_SIGNS.get(sign[0], f"\\{sign[0]}"), text
        )

    table = cells(rows)
    headings, *body = (" & ".join(map(escape, line)) + r" \\" for line in table)
    lines = [
        f"% Needs the booktabs package. {LEGEND}",
        f"% {json.dumps(signature)}",
        rf"\begin{{tabular}}{{{'l' * len(table[0])}}}",
        *(r"\toprule", headings, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


_WRITERS: dict[str, Writer] = {
    ".md": _as_markdown,
    ".tex": _as_latex,
    ".csv": _as_csv,
    ".json": as_json,
}


def writer_for(path: Path) -> Writer:
    if path.suffix.lower() not in _WRITERS:
        raise UsageError(f"a table's name must end in {', '.join(_WRITERS)}, unlike {path}")
    return _WRITERS[path.suffix.lower()]
