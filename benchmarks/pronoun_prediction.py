"""The DiscoMT 2015 prediction task, with what each model adds.

    python benchmarks/pronoun_prediction.py DATA [--network FILE] [--fit]

With --fit, the weights of the evidence are fitted on the development set and printed instead.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from docdecoder.evaluation.scores.prediction import Confusion
from docdecoder.features.pronoun.prediction import EVIDENCE_WEIGHTS, ClassScores, Predictor
from docdecoder.features.pronoun.task_files import read_documents
from docdecoder.languages.registry import pronoun_classes

SETS = {"TEDdev": ("TEDdev.tsv", "TEDdev.doc-ids"), "test": ("test.gold.tsv", "test.doc-ids")}
RARE_CLASS_POWER = 0.5  # macro-F counts every class alike, so the fit weighs rare ones up


class Weighed(NamedTuple):
    evidence: np.ndarray  # [placeholders, kinds of evidence, classes]
    gold: np.ndarray  # [placeholders]


def weigh(predictor: Predictor, data: Path, name: str, *, slots: bool = True) -> Weighed:
    evidence, gold = [], []
    for document in read_documents(*(data / "discomt/prediction" / file for file in SETS[name])):
        evidence += [one for line in predictor.weigh(document, slots=slots) for one in line]
        gold += [
            pronoun_classes("fr").names.index(label) for line in document for label in line.classes
        ]
    return Weighed(np.array(evidence), np.array(gold))


def fit(weighed: Weighed) -> np.ndarray:
    """Log-linear weights of the highest class-weighted likelihood."""
    evidence, gold = map(torch.from_numpy, weighed)
    class_weights = torch.bincount(gold).double() ** -RARE_CLASS_POWER
    weights = torch.zeros(evidence.shape[1], dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = torch.nn.functional.cross_entropy(weights @ evidence, gold, class_weights)
        value.backward()
        return value

    optimizer.step(loss)
    return weights.detach().numpy()


def report(name: str, weighed: Weighed, weights: np.ndarray) -> None:
    names = pronoun_classes("fr").names
    counts = np.zeros((1, len(names), len(names)), np.int64)
    np.add.at(counts[0], (weighed.gold, (weights @ weighed.evidence).argmax(axis=1)), 1)
    summary = {score: one.score for score, one in Confusion(names, counts).measures().items()}
    print(f"  {name:28} macro-F {summary['macro_f']:5.1f}  accuracy {summary['accuracy']:5.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--network", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    full = Predictor("fr", network=arguments.network)
    if arguments.fit:
        weights = fit(weigh(full, arguments.data, "TEDdev")).round(2).tolist()
        print(dict(zip(ClassScores._fields, weights, strict=True)))
        return
    alone = Predictor("fr", network=arguments.network, network_only=True)
    network, fluency, resolver, _, other = np.diag(EVIDENCE_WEIGHTS)
    for name in SETS:
        print(name)
        report(
            "network, without the slot", weigh(alone, arguments.data, name, slots=False), network
        )
        weighed = weigh(full, arguments.data, name)
        report("n-gram model", weighed, fluency)
        report("network", weighed, network)
        report("+ n-gram model", weighed, network + fluency + other)
        report("+ resolver", weighed, network + fluency + other + resolver)
        report("+ judge", weighed, EVIDENCE_WEIGHTS)


if __name__ == "__main__":
    main()
