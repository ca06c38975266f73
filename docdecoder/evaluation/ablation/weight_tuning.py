"""Tuning the document features' weights for one score, under a bound on the BLEU that is lost."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace

from docdecoder.core.errors import UsageError, describe_unknown
from docdecoder.evaluation.ablation.experiment import Outcome
from docdecoder.evaluation.ablation.settings import Sweeps, with_weights
from docdecoder.features.registry import document_feature_names
from docdecoder.pipeline.options import DecoderOptions

_log = logging.getLogger(__name__)

_FACTORS = (0.0, 0.25, 0.5, 1.0, 2.0, 4.0)  # of a weight, where the user gives no values to try
_PASSES = 2
_LOWER_IS_BETTER = ("inconsistent_terms", "clashes", "spread", "undecided")


def default_sweeps(weights: Mapping[str, float]) -> dict[str, list[float]]:
    """Around the weights of the document features that are on. A glossary is simply obeyed."""
    names = (name for name in document_feature_names() if weights.get(name) and name != "glossary")
    return {name: [weights[name] * factor for factor in _FACTORS] for name in names}


def tune_weights(
    run: Callable[[DecoderOptions], Outcome],
    options: DecoderOptions,
    start: Mapping[str, float],
    sweeps: Sweeps,
    objective: str,
    max_bleu_loss: float,
) -> tuple[dict[str, float], Outcome, Outcome]:
    """Coordinate ascent from `start`. Gives the weights, their outcome and the seed's."""
    seed = run(replace(options, steps=0))
    if objective not in seed.measures:
        raise UsageError(describe_unknown("score", objective, seed.measures))
    # A test set without whole references has chrF or nothing to bound.
    guard = next((name for name in ("bleu", "chrf") if name in seed.measures), None)
    sign = -1 if objective in _LOWER_IS_BETTER else 1
    outcomes: dict[tuple[float, ...], Outcome] = {}

    def outcome_of(weights: dict[str, float]) -> Outcome:
        key = tuple(weights.values())
        if key not in outcomes:
            outcomes[key] = run(with_weights(options, weights))
            _log.info("%s: %s %.2f", weights, objective, outcomes[key].measures[objective].score)
        return outcomes[key]

    def merit(weights: dict[str, float]) -> tuple[float, float]:
        measures = outcome_of(weights).measures
        loss = seed.measures[guard].score - measures[guard].score if guard else 0.0
        return -max(0.0, loss - max_bleu_loss), sign * measures[objective].score

    best = {name: start.get(name, 0.0) for name in sweeps}
    for _ in range(_PASSES):
        for name, values in sweeps.items():
            best = max([best, *(best | {name: value} for value in values)], key=merit)
    if merit(best)[0] < 0:
        raise UsageError(
            f"every setting that was tried loses more than {max_bleu_loss:g} of {guard}"
        )
    return best, outcome_of(best), seed
