"""Fitting the probability that an edit is an improvement, and the lines drawn through it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from docdecoder.core.errors import UsageError
from docdecoder.features.repairs import log_odds
from docdecoder.pipeline.propose.calibration import (
    CONTEXT,
    MASKED,
    NMT,
    OBJECTION,
    Calibration,
    Signals,
    table_name,
    terms,
)
from docdecoder.training.calibration.examples import ERROR_RATES, LabelledEdit

KINDS = ("pronoun", "gender", "clash", "term", "glossary")

# The examples are few, so what is known of a signal's sign is not left to them.
_FOR = {MASKED, NMT, CONTEXT, "aligned", "link", "network", "network_lead", "network_link"}
_FOR |= {"no rival", "noun aligned", "fit", "fit share", "evidence", "same sentence", "agreeing"}
_FOR |= {"uses", "definite", "use aligned", "use affinity", "person noun", "joins earlier"}
_AGAINST = {
    "unknown word",
    "rival link",
    "no link",
    "nearer rival",
    "far",
    "nouns",
    "leaves earlier",
}
_AGAINST |= {"crowd", "crowd at evidence", "other gender near"}
_AGAINST |= {OBJECTION, "bystander", "stray", "guessed"}
_AGAINST |= {"disagreeing", "own uses", "distance", "translations", "other noun", "other class"}
_EXPECTED = {"stray": -4.0, "bystander": -2.0}  # rare and damning; other weights start from 0
_PENALTY = 0.3  # on the square of a weight's distance from that
_OFFSETS = ("bias", "unaware")
_SLIGHT_PENALTY = 0.05  # on theirs, only so that they stay finite
# Whoever states a gender expects it to be wrong as often as not, so the rate of errors drops out.
_STATED = round(-log_odds(min(ERROR_RATES["gender"])), 3)
# A sentence hardly ever shows who "I" or "you" is, so these are wrong as often as pronouns are.
# The data have too little dialogue to learn that from, and the lines leave room for its harm.
_PARTICIPANT = round(
    log_odds(max(ERROR_RATES["pronoun"])) - log_odds(max(ERROR_RATES["gender"])), 3
)

_LEAST_LINE = 0.5  # a change has to be likelier to help than not
_HARM_PER_1000 = 1.25  # right sentences that may change
_IMPROVEMENTS = 0.7  # the share of edits that the reference bears out; it misses some right ones
_FLOOR = 0.25
_STEP = 0.01


def fit_calibration(examples: Sequence[LabelledEdit], right_sentences: int) -> Calibration:
    examples = [one for one in examples if "participant" not in one.proposal.signals]
    tables = {}
    for kind in KINDS:
        own = [example for example in examples if example.proposal.kind == kind]
        if len({example.improves for example in own}) < 2:
            raise UsageError(f"the data hold too few edits of the kind '{kind}' to learn from")
        for masked, nmt in product((False, True), repeat=2):
            unheard = [MASKED] * (not masked) + [NMT, CONTEXT] * (not nmt)
            judges = dict.fromkeys([MASKED] * masked + [NMT] * nmt, 0.0)
            # A kind of edit that the judge is never asked about needs no table with it.
            if heard := [one for one in own if not masked or MASKED in one.proposal.signals]:
                tables[table_name(kind, judges)] = _fit_table(heard, unheard)
            if kind in ("gender", "clash") and heard:
                tables[table_name(kind, judges)]["stated"] = _STATED
    unlined = Calibration(tables, {}, _FLOOR)
    draft = _draft_line(unlined, examples, right_sentences)
    lines = {"draft": draft, "nbest": draft, "generated": _generated_line(unlined, examples)}
    for name in (name for name in tables if name.startswith("gender")):
        tables[name]["participant"] = _PARTICIPANT
    return replace(unlined, lines=lines)


def _fit_table(examples: Sequence[LabelledEdit], unheard: Sequence[str]) -> dict[str, float]:
    """Weighted logistic regression, with bounds."""
    try:
        from scipy.optimize import minimize
    except ImportError:
        raise UsageError("this needs SciPy: install docdecoder with its extra 'train'") from None
    rows = [terms(_without(example.proposal.signals, unheard)) for example in examples]
    names = sorted({name for row in rows for name, value in row.items() if value})
    values = np.array([[row.get(name, 0.0) for name in names] for row in rows])  # [example, name]
    labels = np.array([example.improves for example in examples], float)
    counts = np.array([example.weight for example in examples])
    penalties = np.array([_SLIGHT_PENALTY if name in _OFFSETS else _PENALTY for name in names])
    expected = np.array([_EXPECTED.get(name, 0.0) for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, moved = values @ weights, weights - expected
        errors = 0.5 + 0.5 * np.tanh(logits / 2) - labels
        total = counts @ (np.logaddexp(0, logits) - labels * logits) + penalties @ moved**2
        return total, values.T @ (counts * errors) + 2 * penalties * moved

    bounds = [(0 if name in _FOR else None, 0 if name in _AGAINST else None) for name in names]
    best = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, method="L-BFGS-B").x
    return {name: round(float(w), 3) for name, w in zip(names, best, strict=True) if round(w, 3)}


def _without(signals: Signals, names: Sequence[str]) -> Signals:
    return {name: value for name, value in signals.items() if name not in names}


def _chances(calibration: Calibration, examples: Sequence[LabelledEdit]) -> np.ndarray:
    proposals = (example.proposal for example in examples)
    return np.array([calibration.probability(one.kind, one.signals) for one in proposals])


def _lines_from(lowest: float) -> Iterator[float]:
    return (round(float(line), 2) for line in np.arange(lowest, 1, _STEP))


def _draft_line(
    calibration: Calibration, examples: Sequence[LabelledEdit], sentences: int
) -> float:
    """The lowest that leaves references alone often enough."""
    chances = _chances(calibration, [one for one in examples if one.origin == "right"])
    allowed = _HARM_PER_1000 * sentences / 1000
    return next((line for line in _lines_from(_LEAST_LINE) if sum(chances >= line) <= allowed), 1.0)


def _generated_line(calibration: Calibration, examples: Sequence[LabelledEdit]) -> float:
    """The lowest from which enough of the edits of a model's own output are improvements."""
    own = [one for one in examples if one.origin == "generated" and one.proposal.kind != "glossary"]
    chances = _chances(calibration, own)
    surplus = np.array([example.improves - _IMPROVEMENTS for example in own])
    return next(line for line in (*_lines_from(_FLOOR), 1.0) if surplus[chances >= line].sum() >= 0)
