"""Whether the probabilities are true: how often the edits that are given each one are right.

    docdecoder eval marked DATA/marked/*.jsonl.gz --json > marked.json
    python benchmarks/reliability.py DATA marked.json --plot reliability.png

In references with planted errors, an edit is right if it is in a sentence with an error and gives
the reference back. In marked translations it is right if it lies on a rater's mark. Raters miss
errors, so that share is a lower bound.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from matplotlib.figure import Figure

from docdecoder.evaluation.mending.corpus import read_documents, with_translation
from docdecoder.evaluation.mending.planting import plant_errors
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.tasks import make_tasks

SETS = {"newstest2013": ("fr", "de", "es"), "discomt2015-test": ("fr", "de")}
FEATURES = ("gender", "agreement", "pronoun")
BOUNDS = (0.25, 0.4, 0.55, 0.7, 0.9, 1.01)

Outcome = tuple[float, bool]  # an edit's probability, and whether it is right


def planted(data: Path) -> Iterator[Outcome]:
    service = Service()
    for name, language in ((name, one) for name, own in SETS.items() for one in own):
        stem = data / "parallel" / f"en-{language}" / name
        documents = read_documents(Path(f"{stem}.en.gz"))
        documents = with_translation(documents, Path(f"{stem}.{language}.gz"), None)
        options = DecoderOptions(to=language, has_hypotheses=True, confidence=1.0)
        faulty = list(map(plant_errors, service.inspect(options, make_tasks(documents))))
        jobs = service.inspect(options, make_tasks(one.document for one in faulty))
        for own, job in zip(faulty, jobs, strict=True):
            for one in job.unmade:
                if one.feature in FEATURES and one.is_reported and one.is_shown:
                    error = own.errors.get(one.word.sentence)
                    yield one.probability, error is not None and one.after == error.right


def marked(path: Path) -> Iterator[Outcome]:
    for own in json.loads(path.read_text(encoding="utf-8"))["sets"].values():
        for one in own["findings"]:
            if one["feature"] in FEATURES and one["probability"] is not None:
                yield one["probability"], one["on_mark"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("marked", type=Path)
    parser.add_argument("--plot", type=Path)
    given = parser.parse_args()
    figure = Figure((4.8, 4.4), layout="constrained")
    axes = figure.add_subplot(xlabel="probability given", ylabel="share that is right")
    axes.plot((0, 1), (0, 1), ":", color="grey")
    for name, found in (("planted", planted(given.data)), ("marked", marked(given.marked))):
        outcomes, points = list(found), []
        for low, high in pairwise(BOUNDS):
            if own := [one for one in outcomes if low <= one[0] < high]:
                mean, right = (sum(column) / len(own) for column in zip(*own, strict=True))
                print(f"{name}: {len(own)} edits given {mean:.0%} are {right:.0%} right")
                points.append((mean, right))
        axes.plot(*zip(*points, strict=True), "o-", label=f"{name} errors")
    axes.legend()
    if given.plot:
        figure.savefig(given.plot, dpi=100)


if __name__ == "__main__":
    main()
