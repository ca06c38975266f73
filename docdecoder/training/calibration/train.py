"""Fitting each signal's weight, so that a change's margin in the search is its log-odds."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from docdecoder.core.errors import UsageError
from docdecoder.core.logistic import sigmoid
from docdecoder.pipeline.propose.calibration import (
    ERROR_KINDS,
    STRAY_COST,
    Calibration,
    Doubt,
    Signals,
    combined,
)
from docdecoder.pipeline.propose.judging import APPROVAL, CONTEXT, JUDGED, MASKED, NMT, OBJECTION
from docdecoder.training.calibration.examples import (
    LabelledDocument,
    LabelledVariable,
)

KINDS = ("pronoun", "gender", "clash", "term", "glossary")

# The examples are few, so what is known of a signal's sign is not left to them.
_FOR = {
    MASKED, APPROVAL, NMT, CONTEXT, "fluency", "place", "aligned", "link", "network_lead",
    "no rival", "sure link", "evidence", "same sentence", "agreeing", "uses", "definite",
    "use aligned", "use affinity", "person noun", "participant", "unaware", "name agrees",
    "renderings",
}  # fmt: skip
_AGAINST = {
    OBJECTION, "unknown word", "rival share", "nearer rival", "far", "crowd", "crowd at evidence",
    "other gender near", "bystander", "stray", "guessed", "own uses", "distance", "translations",
    "other noun", "other class", "unclear", "far narrator", "name differs",
    "unlinked noun", "relative",
}  # fmt: skip
# These are too rare to be learnt from the examples alone. Other weights start from 0.
_EXPECTED = {
    "stray": -4.0, "bystander": -2.0, "sure link": 2.0, "contradiction": -1.0, "renderings": 1.0,
    "unexpected": -2.0,
}  # fmt: skip
_PENALTY = 0.3  # on the square of a weight's distance from that
_OFFSETS = ("bias", "unaware")
_SLIGHT_PENALTY = 0.05  # on theirs, only so that they stay finite
_UNJUDGED = 0.2  # the weight of each example's copy without the judges, as with --judge none


def fit_calibration(documents: Sequence[LabelledDocument]) -> Calibration:
    """The weights and the trust in each system's output depend on each other, so in two passes."""
    planted = (var for one in documents if one.origin == "planted" for var in one.variables)
    errors = sum(
        place.weight * place.improves for var in _of_errors(planted) for place in var.places
    )
    right = sum(one.right_words for one in documents if one.origin == "right")
    calibration = Calibration({}, round(errors / max(right, 1), 3) or 1.0)
    for _ in range(2):
        costs = [pair for one in documents for pair in _with_seed_costs(calibration, one)]
        tables = {kind: _fit_table(kind, costs) for kind in KINDS}
        calibration = replace(calibration, tables=tables)
    return calibration


def _of_errors(variables: Iterable[LabelledVariable]) -> list[LabelledVariable]:
    return [one for one in variables if one.kind in ERROR_KINDS and not one.stated]


def evidence_for(calibration: Calibration, variable: LabelledVariable) -> float:
    def total(signals: Signals) -> float:
        return sum(calibration.nats(variable.kind, signals).values())

    return combined(total(variable.signals), [total(one.signals) for one in variable.places])


def _with_seed_costs(
    calibration: Calibration, document: LabelledDocument
) -> list[tuple[LabelledVariable, float]]:
    """References and planted errors are weighted to make up one usual draft, at the usual cost."""
    costs, other = {}, calibration.seed_cost()
    if document.origin == "system" and calibration.tables:
        doubted = _of_errors(document.variables)
        doubts = [Doubt(evidence_for(calibration, one), one.slips) for one in doubted]
        is_draft = not any(one.signals.get("unaware") for one in document.variables)
        *own, other = calibration.seed_costs(doubts, document.right_words, is_draft=is_draft)
        costs = dict(zip(doubted, own, strict=True))
    return [(one, 0.0 if one.stated else costs.get(one, other)) for one in document.variables]


def _fit_table(kind: str, costs: Iterable[tuple[LabelledVariable, float]]) -> dict[str, float]:
    """Weighted logistic regression with bounds, in which a variable's places share one logit."""
    try:
        from scipy.optimize import minimize
    except ImportError:
        raise UsageError("this needs SciPy: install docdecoder with its extra 'train'") from None
    own = [(variable, cost) for variable, cost in costs if variable.kind == kind]
    own += [(_unjudged(variable), cost) for variable, cost in own]
    places = [place for variable, _ in own for place in variable.places]
    if len({place.improves for place in places if place.weight}) < 2:
        raise UsageError(f"the data hold too few edits of the kind '{kind}' to learn from")
    rows = [*(variable.signals for variable, _ in own), *(place.signals for place in places)]
    names = sorted({name for row in rows for name, value in row.items() if value})
    if kind == "glossary":  # a few dozen examples cannot tell the languages apart
        names = [name for name in names if not name.startswith("language")]
    values = np.array([[row.get(name, 0.0) for name in names] for row in rows])
    shared, local = values[: len(own)], values[len(own) :]  # [variable, name], [place, name]
    owners = np.repeat(np.arange(len(own)), [len(variable.places) for variable, _ in own])
    offsets = -np.array([cost for _, cost in own])
    labels = np.array([place.improves for place in places], float)
    counts = np.array([place.weight for place in places])
    penalties = np.array([_SLIGHT_PENALTY if name in _OFFSETS else _PENALTY for name in names])
    expected = np.array([_EXPECTED.get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, moved = local @ weights, weights - expected
        follows = scores > -STRAY_COST
        gains = offsets + shared @ weights + np.bincount(owners, np.maximum(scores, -STRAY_COST))
        logits = gains[owners] + np.minimum(scores + STRAY_COST, 0)
        errors = counts * (sigmoid(logits) - labels)
        by_variable = np.bincount(owners, errors)
        slope = shared.T @ by_variable + local.T @ np.where(follows, by_variable[owners], errors)
        total = counts @ (np.logaddexp(0, logits) - labels * logits) + penalties @ moved**2
        return total, slope + 2 * penalties * moved

    bounds = [(0 if name in _FOR else None, 0 if name in _AGAINST else None) for name in names]
    best = minimize(loss, expected, jac=True, bounds=bounds, method="L-BFGS-B").x
    return {name: round(float(w), 3) for name, w in zip(names, best, strict=True) if round(w, 3)}


def _unjudged(variable: LabelledVariable) -> LabelledVariable:
    places = [
        place._replace(
            signals=_without(place.signals, (MASKED, APPROVAL, JUDGED, OBJECTION)),
            weight=place.weight * _UNJUDGED,
        )
        for place in variable.places
    ]
    return replace(variable, places=places)


def _without(signals: Mapping[str, float], names: Collection[str]) -> Signals:
    return {name: value for name, value in signals.items() if name not in names}
