"""Quotation marks, names and terms: on human translations, and on errors that translators marked.

    python benchmarks/consistency.py DATA       the weights of the `variants` feature

`docdecoder eval marked` gives the share of the marked errors that is found.
"""

import argparse
import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docdecoder.core.document import Document, Segment
from docdecoder.core.files import iter_lines
from docdecoder.core.locations import shipped
from docdecoder.features.consistency.variants import Use, find_variations
from docdecoder.features.registry import document_feature_names
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.state import DocumentState
from docdecoder.pipeline.tasks import Task

HUMAN = (
    ("de", "newstest2012", 45),
    ("fr", "newstest2012", 45),
    ("es", "ntrex128", 60),
    ("de", "ted-tst2010", 5),
    ("fr", "ted-tst2010", 5),
)
FALSE_ALARMS = 2.4  # groups in 1,000 sentences of human translations
FOLDS, RIDGE, MOST_EXAMPLES = 5, 0.5, 5  # the last is for each source, which many systems share
SERVICE = Service()

Pairs = Sequence[Sequence[str]]  # English and translation


class Example(NamedTuple):
    document: str
    signals: dict[str, float]
    is_human: bool
    found: set[tuple]  # the marks on its strays
    is_marked: bool  # at those or at the place that they should follow


def human(data: Path, language: str, name: str) -> Iterator[tuple[str, Pairs]]:
    stem = data / "parallel" / f"en-{language}" / name
    rows = zip(
        *(iter_lines(f"{stem}.{side}.gz") for side in ("docids", "en", language)), strict=True
    )
    for id, own in groupby(rows, lambda row: row[0]):
        yield id, [row[1:] for row in own if all(row)]


def inspect(feature: str | None, language: str, texts: Iterable[Pairs]) -> Iterator[DocumentState]:
    """Drafts, mended with one feature alone."""
    weights = {name: 0.0 for name in document_feature_names() if name != feature}
    options = DecoderOptions(
        to=language, has_hypotheses=True, judge=None, weights=weights, threads=1
    )
    segments = (tuple(Segment(english, draft=draft) for english, draft in own) for own in texts)
    return SERVICE.inspect(options, (Task(Document("", own)) for own in segments))


def store_weights(table: str, weights: Mapping[str, float]) -> None:
    path = shipped("models/consistency.json")
    stored = json.loads(path.read_text(encoding="utf-8"))
    stored["weights"][table] = {name: round(float(one), 3) for name, one in weights.items()}
    path.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


def examples(id: str, state: DocumentState, marks: set[tuple] | None) -> Iterator[Example]:
    """A mark is its document and system, its segment, its start and its end."""

    def on(use: Use) -> set[tuple]:
        unit = state.passage.units[use.place.sentence]
        start, end = (unit.draft_offset + at for at in use.rendering.span)
        return {m for m in marks or () if m[1] == unit.segment and m[2] < end and start < m[3]}

    for strays, model, signals in find_variations(state.context, PoolTranslations(state.pools)):
        found = set().union(*map(on, strays))
        yield Example(id, signals, marks is None, found, bool(found or on(model)))


def collect(data: Path) -> tuple[list[Example], int, int]:
    """With the number of marks, and of human sentences."""
    found, marked, sentences = [], 0, 0
    for language, name, count in HUMAN:
        for id, pairs in islice(human(data, language, name), count):
            (state,) = inspect("variants", language, [pairs])
            found += examples(id, state, None)
            sentences += len(state.pools)
    for path in sorted((data / "marked").glob("*.jsonl.gz")):
        for row in map(json.loads, iter_lines(path)):
            segments = [one for one in row["segments"] if one["target"].strip()]
            marks = {
                ((row["id"], row["system"], row["to"]), at, mark["start"], mark["end"])
                for at, segment in enumerate(segments)
                for mark in segment["marks"]
                if mark["kind"] == "consistency" and mark["start"] is not None
            }
            if marks:
                pairs = [(one["source"], one["target"]) for one in segments]
                (state,) = inspect("variants", row["to"], [pairs])
                found += examples(row["id"], state, marks)
                marked += len(marks)
    return found, marked, sentences


def fit(found: Sequence[Example], marked: int, sentences: int) -> None:
    """Logistic regression of marked variations against human ones. Unmarked ones tell nothing."""
    names = sorted({name for one in found for name in one.signals})
    signals = np.array([[one.signals.get(name, 0) for name in names] for one in found], float)
    is_human = np.array([one.is_human for one in found])
    is_marked = np.array([one.is_marked for one in found])
    is_learnt = (is_human | is_marked) & [bool(one.signals) for one in found]
    sizes = Counter(one.document for one in found if one.is_marked)
    shares = np.array([min(1, MOST_EXAMPLES / max(sizes[one.document], 1)) for one in found])

    def learn(rows: np.ndarray) -> np.ndarray:
        x, y, share, weights = signals[rows], is_marked[rows], shares[rows], np.zeros(len(names))
        ridge = np.diag([RIDGE * (name != "bias") for name in names])
        for _ in range(15):  # Newton's method
            p = 1 / (1 + np.exp(-x @ weights))
            curvature = (x.T * (share * p * (1 - p))) @ x + ridge
            weights -= np.linalg.solve(curvature, x.T @ (share * (p - y)) + ridge @ weights)
        return weights

    folds = np.array([zlib.crc32(one.document.encode()) % FOLDS for one in found])
    scores = np.zeros(len(found))
    for fold in range(FOLDS):
        scores[folds == fold] = signals[folds == fold] @ learn((folds != fold) & is_learnt)
    scores[[not one.signals for one in found]] = np.inf
    for rate in (12, 6, 3, FALSE_ALARMS):
        threshold = np.sort(scores[is_human])[-1 - int(rate * sentences / 1000)]
        own = set().union(
            *(one.found for one, s in zip(found, scores, strict=True) if s > threshold)
        )
        print(f"{rate} in 1,000 human sentences: {len(own)} of {marked} marks, held out")
    weights = dict(zip(names, learn(is_learnt).tolist(), strict=True))
    weights["bias"] += np.log(1 / 3) - threshold  # where suggestions start
    print({name: round(float(weight), 2) for name, weight in weights.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    fit(*collect(parser.parse_args().data))


if __name__ == "__main__":
    main()
