"""The network that shares an it or they among its candidates, from the encoder's vectors."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from docdecoder.analysis.coref.person_network import Array
from docdecoder.analysis.coref.pieces import Encoder
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.weights import load_network
from docdecoder.analysis.coref.windows import Window
from docdecoder.core.document import Span

_FILE = "models/coreference-things.safetensors"

# A text, and for each question the spans of its pronoun and candidates, and their cues.
_Passage = tuple[str, list[tuple[list[Span], list[list[str]]]]]


class AntecedentNetwork:
    """An ensemble, whose members lie along each weight's first axis."""

    def __init__(self, weights: dict[str, np.ndarray], cues: Sequence[str]) -> None:
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._cue_rows = {name: row for row, name in enumerate(cues)}

    def chances(
        self, pronoun: np.ndarray, candidates: np.ndarray, cues: Sequence[Sequence[str]]
    ) -> np.ndarray:
        """[candidates + 1], the last for none. Vectors are [hidden] and [candidates, hidden]."""
        scores = link_scores(np, self.weights, pronoun, candidates, self.cued(cues))
        return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)).mean(axis=0)

    def cued(self, cues: Sequence[Sequence[str]]) -> np.ndarray:
        """[members, candidates + 1, 1 + size] what the cues add to the score and hidden layer."""
        rows = ([self._cue_rows[one] for one in own if one in self._cue_rows] for own in cues)
        return np.stack([self.weights["cues"][:, own].sum(axis=1) for own in rows], axis=1)


def link_scores(
    xp: Any, w: Mapping[str, Array], pronoun: Array, candidates: Array, cued: Array
) -> Array:
    """[members, candidates + 1]. `xp` is NumPy or PyTorch."""
    pronoun, candidates = ((one - w["mean"]) / w["deviation"] for one in (pronoun, candidates))
    asked = xp.tanh(pronoun @ w["pronoun"])[:, None]  # [members, 1, size]
    offered = xp.concatenate([xp.tanh(candidates @ w["candidate"]), w["none"]], 1)
    likeness = xp.concatenate([candidates @ pronoun / len(pronoun), xp.zeros(1)])[:, None]
    inputs = asked @ w["asked"] + offered @ w["offered"] + (asked * offered) @ w["paired"]
    hidden = (inputs + likeness * w["likeness"] + cued[..., 1:]).clip(0, None)
    return (hidden @ w["output"])[..., 0] + cued[..., 0]


def window_chances(windows: Sequence[Window], reader: Reader) -> list[list[list[float]]]:
    """For each question of each window, the chance of each candidate and last of none."""
    keys = [
        (
            window.text,
            [
                ([window.spans[p.ref] for p in (q.pronoun, *q.candidates)], q.cues)
                for q in window.questions
            ],
        )
        for window in windows
    ]
    return reader.answers(_FILE, _read, keys)


def _read(encoder: Encoder, passage: _Passage) -> list[list[float]]:
    text, questions = passage
    spans = list(dict.fromkeys(span for own, _ in questions for span in own))
    state_of = dict(zip(spans, encoder.read(text, spans), strict=True))
    vectors = ((np.array([state_of[span] for span in own]), cues) for own, cues in questions)
    return [
        antecedent_network().chances(own[0], own[1:], cues).astype(float).round(4).tolist()
        for own, cues in vectors
    ]


@cache
def antecedent_network() -> AntecedentNetwork:
    return load_network(_FILE, AntecedentNetwork)
