"""Learn which variations of a term translators mark, and score that on held-out documents.

    python benchmarks/consistency.py DATA [--fit]

A source document is held out with all its systems' translations. `--fit` writes the weights.
"""

import argparse
import json
import math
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
from docdecoder.core.logistic import sigmoid
from docdecoder.features.consistency.uses import Use
from docdecoder.features.consistency.variants import LEAST_PROBABILITY, VariantReader
from docdecoder.features.consistency.weights import Signals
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
    ("de", "ntrex128", 60),
    ("de", "ted-tst2010", 5),
    ("fr", "ted-tst2010", 5),
    ("fr", "europarl-dev", 120),
)
FALSE_ALARMS = 2  # variations in 1,000 sentences of human translations
FOLDS, RIDGE = 5, 3.0
UNMARKED = 0.15  # the weight of a system's variation that no rater marked, as raters miss many
SERVICE = Service()

Pairs = Sequence[Sequence[str]]  # English and translation


class Mark(NamedTuple):
    set: str
    document: str
    system: str
    segment: int
    start: int
    end: int


class Example(NamedTuple):
    document: str
    signals: Signals
    weight: float
    is_human: bool
    found: set[Mark]  # at the places that get a finding
    named: set[Mark]  # at any place of the two wordings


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


def examples(
    id: str, state: DocumentState, marks: set[Mark] | None = None, share: float = 1.0
) -> Iterator[Example]:
    def on(uses: Iterable[Use]) -> Iterator[Mark]:
        for use in uses:
            unit = state.passage.units[use.place.sentence]
            start, end = (unit.draft_offset + at for at in use.rendering.span)
            own = (one for one in marks or () if one.segment == unit.segment)
            yield from (one for one in own if one.start < end and start < one.end)

    state.setup.target.analyse(pool.seed for pool in state.pools)
    reader = VariantReader(state.context)
    for strays, usual, signals, is_tie in reader.variations(PoolTranslations(state.pools)):
        named = set(on([*strays, *usual]))
        found = named if is_tie else set(on(strays))
        weight = share * (UNMARKED if marks and not named else 1)
        yield Example(id, signals, weight, marks is None, found, named)


def collect(data: Path) -> tuple[list[Example], Counter[str], int]:
    """With each set's number of marks, and the number of human sentences."""
    found, marked, sentences = [], Counter[str](), 0
    for language, name, count in HUMAN:
        ids, texts = zip(*islice(human(data, language, name), count), strict=True)
        for id, state in zip(ids, inspect(None, language, texts), strict=True):
            found += examples(id, state)
            sentences += len(state.pools)
    for path in sorted((data / "marked").glob("*.jsonl.gz")):
        name, documents = path.name.partition(".")[0], []
        for row in map(json.loads, iter_lines(path)):
            segments = [one for one in row["segments"] if one["target"].strip()]
            marks = {
                Mark(name, row["id"], row["system"], at, mark["start"], mark["end"])
                for at, segment in enumerate(segments)
                for mark in segment["marks"]
                if mark["kind"] == "consistency" and mark["start"] is not None
            }
            pairs = [(one["source"], one["target"]) for one in segments]
            documents += [(row, pairs, marks)] * bool(marks)
        systems = Counter(row["id"] for row, _, _ in documents)  # they share a source's weight
        for row, pairs, marks in documents:
            (state,) = inspect(None, row["to"], [pairs])
            found += examples(row["id"], state, marks, 1 / math.sqrt(systems[row["id"]]))
            marked[name] += len(marks)
    return found, marked, sentences


def learn(found: Iterable[Example]) -> dict[str, float]:
    """Logistic regression, by Newton's method."""
    found = [one for one in found if one.signals]
    x = np.array([list(one.signals.values()) for one in found], float)
    y, share = np.array([(bool(one.named), one.weight) for one in found]).T
    ridge = np.diag([RIDGE * (name != "bias") for name in found[0].signals])
    weights = np.zeros(len(ridge))
    for _ in range(15):
        p = sigmoid(x @ weights)
        curvature = (x.T * (share * p * (1 - p))) @ x + ridge
        weights -= np.linalg.solve(curvature, x.T @ (share * (p - y)) + ridge @ weights)
    return dict(zip(found[0].signals, weights.tolist(), strict=True))


def report(found: Sequence[Example], marked: Counter[str], sentences: int) -> float:
    """Returns the score from which a variation is suggested."""

    def fold(example: Example) -> int:
        return zlib.crc32(example.document.encode()) % FOLDS

    def score(example: Example) -> float:
        weights, signals = models[fold(example)], example.signals
        return sum(weights[name] * one for name, one in signals.items()) if signals else math.inf

    models = [learn(one for one in found if fold(one) != held) for held in range(FOLDS)]
    people = sorted(score(one) for one in found if one.is_human)
    threshold = people[-1 - FALSE_ALARMS * sentences // 1000]
    chosen = [one for one in found if score(one) > threshold and not one.is_human]
    hits = Counter(mark.set for mark in set().union(*(one.found for one in chosen)))
    named = Counter(mark.set for mark in set().union(*(one.named for one in chosen)))
    print(f"With {FALSE_ALARMS} variations in 1,000 of {sentences} human sentences:")
    for name, count in marked.items():
        print(f"{name}: {hits[name]} of {count} marks found; {named[name]} in either wording")
    print(f"all: {hits.total()} of {marked.total()}; {named.total()} in either wording")
    print(f"{sum(bool(one.named) for one in chosen)} of {len(chosen)} variations are marked")
    return threshold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    found, marked, sentences = collect(given.data)
    threshold = report(found, marked, sentences)
    if given.fit:
        weights = learn(found)
        weights["bias"] += math.log(LEAST_PROBABILITY / (1 - LEAST_PROBABILITY)) - threshold
        store_weights("variants", weights)


if __name__ == "__main__":
    main()
