"""The network that shares an it or they among its candidates, from the encoder's vectors."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from docdecoder.analysis.coref.person_network import Array
from docdecoder.analysis.coref.pieces import Encoder
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.weights import load_network
from docdecoder.analysis.coref.windows import Window
from docdecoder.core.document import Span

_FILE = "models/coreference-things.safetensors"


class Link(NamedTuple):
    rows: list[int]  # of a passage's spans: an it or they, then its candidates
    cues: list[list[str]]  # for each candidate, and last for none of them


_Passage = tuple[str, list[Span], list[Link]]


class Projection(NamedTuple):
    states: Array  # [spans, hidden] standardised
    as_pronouns: Array  # [members, spans, size]
    as_candidates: Array


class AntecedentNetwork:
    """An ensemble, whose members lie along each weight's first axis."""

    def __init__(self, weights: dict[str, np.ndarray], cues: Sequence[str]) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._cue_rows = {name: row for row, name in enumerate(cues)}

    def chances(self, states: np.ndarray, links: Sequence[Link]) -> list[np.ndarray]:
        """For each link [candidates + 1], the last for none. `states` are [spans, hidden]."""
        spans = project(np, self.weights, states)
        scores = (link_scores(np, self.weights, spans, rows, self.cued(c)) for rows, c in links)
        return [
            np.exp(one - np.logaddexp.reduce(one, axis=1, keepdims=True)).mean(axis=0)
            for one in scores
        ]

    def cued(self, cues: Sequence[Sequence[str]]) -> np.ndarray:
        """[members, candidates + 1, 1 + size] what the cues add to the score and hidden layer."""
        rows = ([self._cue_rows[one] for one in own if one in self._cue_rows] for own in cues)
        return np.stack([self.weights["cues"][:, own].sum(axis=1) for own in rows], axis=1)


def project(xp: Any, w: Mapping[str, Array], states: Array) -> Projection:
    """`xp` is NumPy or PyTorch. This is most of the work, and a passage's links share it."""
    states = (states - w["mean"]) / w["deviation"]
    return Projection(states, xp.tanh(states @ w["pronoun"]), xp.tanh(states @ w["candidate"]))


def link_scores(
    xp: Any, w: Mapping[str, Array], spans: Projection, rows: Sequence[int], cued: Array
) -> Array:
    """[members, candidates + 1] for the `rows` of a link."""
    row, *others = rows
    pronoun, candidates = spans.states[row], spans.states[others]
    asked = spans.as_pronouns[:, row, None]  # [members, 1, size]
    offered = xp.concatenate([spans.as_candidates[:, others], w["none"]], 1)
    likeness = xp.concatenate([candidates @ pronoun / len(pronoun), xp.zeros(1)])[:, None]
    inputs = asked @ w["asked"] + offered @ w["offered"] + (asked * offered) @ w["paired"]
    hidden = (inputs + likeness * w["likeness"] + cued[..., 1:]).clip(0, None)
    return (hidden @ w["output"])[..., 0] + cued[..., 0]


def as_passage(window: Window) -> _Passage:
    """Its text, the spans to read in it, and its questions as links between those."""
    row_of = {word: row for row, word in enumerate(window.spans)}
    links = [
        Link([row_of[one.ref] for one in (pronoun, *candidates)], cues)
        for pronoun, candidates, cues in window.questions
    ]
    return window.text, list(window.spans.values()), links


def window_chances(windows: Sequence[Window], reader: Reader) -> list[list[list[float]]]:
    """For each question of each window, the chance of each candidate and last of none."""
    return reader.answers(_FILE, _read, list(map(as_passage, windows)))


def _read(encoder: Encoder, passage: _Passage) -> list[list[float]]:
    text, spans, links = passage
    chances = antecedent_network().chances(encoder.read(text, spans), links)
    return [own.astype(float).round(4).tolist() for own in chances]


@cache
def antecedent_network() -> AntecedentNetwork:
    return load_network(_FILE, AntecedentNetwork)
