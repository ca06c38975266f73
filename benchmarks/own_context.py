"""How often t5-small's output has the reference's pronoun, when it translates the context too.

    python benchmarks/own_context.py DATA [--limit 1000]

The model may choose a noun of another gender than the reference's. A pronoun that agrees with it
then counts as wrong.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from docdecoder.core.document import Segment
from docdecoder.evaluation.suites.contrastive import ContrastiveSet
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import make_tasks

SETS = {"fr": "lopes-en-fr", "de": "contrapro-en-de"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int, default=1000)
    given, service = parser.parse_args(), Service()
    for language, name in SETS.items():
        path = given.data / "pronouns" / name / "examples.jsonl.gz"
        suite = ContrastiveSet.read(path).sample(given.limit)
        documents = [
            replace(one, segments=tuple(Segment(part.text) for part in one.segments))
            for one in suite.documents()
        ]
        for row, steps in (("seed", 0), ("full", None)):
            options = DecoderOptions(to=language, model="google-t5/t5-small", steps=steps)
            results = decode(service, options, make_tasks(documents))
            measures = suite.measure([[part.text for part in one.segments] for one in results])
            print(name, row, *(f"{score} {one.score:.2f}" for score, one in measures.items()))


if __name__ == "__main__":
    main()
