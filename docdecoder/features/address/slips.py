"""Slips of register in talk that names no speakers, told by the lines around them.

A hidden Markov model follows the talk, which is familiar, formal, or rightly mixed, as between a
pupil and a teacher. How often the draft slips is a second hidden variable, for the whole document.
"""

import json
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from docdecoder.core.locations import shipped
from docdecoder.core.logistic import sigmoid
from docdecoder.features.address.sites import Site

_STATES = np.array([0.45, 0.45, 0.1])  # shares of familiar, formal and mixed talk
_LASTS = 0.95  # that the same people are talking a sentence later, with no long pause
_SLIP_RATES = np.array([0.005, 0.05, 0.12])  # in a sound draft, and in two faulty ones
_DRAFTS = np.array([0.7, 0.15, 0.15])  # their shares
_FARTHEST = 20  # sentences to a line that is quoted as evidence


class Suspect(NamedTuple):
    site: Site
    evidence: Site  # the nearest in the other register
    signals: Mapping[str, float]

    @property
    def probability(self) -> float:
        weights = _weights()
        return sigmoid(sum(weights[name] * value for name, value in self.signals.items()))


@cache
def _weights() -> Mapping[str, float]:
    stored = json.loads(shipped("models/address.json").read_text(encoding="utf-8"))
    weights: Mapping[str, float] = stored["weights"]
    return weights


def find_suspects(sites: Sequence[Site], plurals: Collection[int]) -> Iterator[Suspect]:
    """Each site near one in the other register. `plurals` are sentences said to several people."""
    talk = [one for one in sites if one.exchange.scene is not None]
    talk = [one for one in talk if one.word.sentence not in plurals]
    for at, chance in enumerate(slip_chances(talk).tolist() if talk else ()):
        site = talk[at]
        others = {
            abs(one.word.sentence - site.word.sentence): one
            for one in talk[max(at - _FARTHEST, 0) : at + _FARTHEST]
            if one.register != site.register and one.exchange.scene == site.exchange.scene
        }
        if others and min(others) <= _FARTHEST:
            signals = {
                "bias": 1.0,
                "chain": math.log(chance / (1 - chance)),
                "called so": site.exchange.called == site.register,
                "unsure": 1 - site.certainty,
            }
            yield Suspect(site, others[min(others)], signals)


def slip_chances(talk: Sequence[Site]) -> np.ndarray:
    """For each site, by the forward-backward algorithm."""
    is_formal = np.array([one.register == "formal" for one in talk])
    against = np.stack([is_formal, ~is_formal, np.zeros_like(is_formal)], axis=-1)[:, None]
    fit = np.where(
        against, _SLIP_RATES[:, None], 1 - _SLIP_RATES[:, None]
    )  # [sites, rates, states]
    fit[..., -1] = 1 / 2
    lasts = [
        _LASTS ** abs(own.word.sentence - before.word.sentence)
        * (own.exchange.scene == before.exchange.scene)
        for before, own in pairwise(talk)
    ]
    steps = [one * np.eye(len(_STATES)) + (1 - one) * _STATES for one in lasts]
    forward, drafts = np.empty_like(fit), np.log(_DRAFTS)
    for at, own in enumerate(fit):
        weights = (forward[at - 1] @ steps[at - 1] if at else _STATES) * own
        forward[at] = _normalised(weights)
        drafts += np.log(weights.sum(axis=-1))
    backward = np.ones_like(fit)
    for at in reversed(range(len(steps))):
        backward[at] = _normalised((backward[at + 1] * fit[at + 1]) @ steps[at].T)
    slipped = (_normalised(forward * backward) * against).sum(axis=-1)  # [sites, rates]
    return slipped @ _normalised(np.exp(drafts - drafts.max()))


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=-1, keepdims=True)
