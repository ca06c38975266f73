"""The network that shares an it or they among its candidates, from the encoder's vectors."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from docdecoder.analysis.coref.transformer import reading_cache_name, shipped_encoder
from docdecoder.analysis.coref.weights import load_network
from docdecoder.analysis.coref.windows import Window
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Span
from docdecoder.core.threads import map_in_threads

_FILE = "models/coreference-things.safetensors"


class AntecedentNetwork:
    """An ensemble, whose members lie along each weight's first axis."""

    def __init__(self, weights: dict[str, np.ndarray], cues: Sequence[str]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self._cue_rows = {name: row for row, name in enumerate(cues)}

    def chances(
        self, pronoun: np.ndarray, candidates: np.ndarray, cues: Sequence[Sequence[str]]
    ) -> np.ndarray:
        """[candidates + 1], the last for none. Vectors are [hidden] and [candidates, hidden]."""
        w = self._weights
        pronoun, candidates = ((one - w["mean"]) / w["deviation"] for one in (pronoun, candidates))
        asked = np.tanh(pronoun @ w["pronoun"])[:, None]  # [members, 1, size]
        offered = np.concatenate([np.tanh(candidates @ w["candidate"]), w["none"]], axis=1)
        likeness = np.append(candidates @ pronoun / len(pronoun), 0.0)[:, None]
        rows = ([self._cue_rows[one] for one in own if one in self._cue_rows] for own in cues)
        cued = np.stack([w["cues"][:, own].sum(axis=1) for own in rows], axis=1)
        inputs = asked @ w["asked"] + offered @ w["offered"] + (asked * offered) @ w["paired"]
        hidden = np.maximum(inputs + likeness * w["likeness"] + cued[..., 1:], 0)
        scores = (hidden @ w["output"])[..., 0] + cued[..., 0]  # [members, candidates + 1]
        return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)).mean(axis=0)


def window_chances(
    windows: Sequence[Window], cache: ResultCache, threads: int
) -> list[list[list[float]]]:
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
    if not keys:
        return []
    return cache.compute(
        reading_cache_name("antecedents", _FILE),
        keys,
        lambda new: map_in_threads(lambda k: _read(*k), new, threads),
    )


def _read(text: str, questions: Sequence[tuple[list[Span], list[list[str]]]]) -> list[list[float]]:
    spans = list(dict.fromkeys(span for own, _ in questions for span in own))
    state_of = dict(zip(spans, shipped_encoder().read(text, spans), strict=True))
    vectors = ((np.array([state_of[span] for span in own]), cues) for own, cues in questions)
    return [
        _shipped().chances(own[0], own[1:], cues).astype(float).round(4).tolist()
        for own, cues in vectors
    ]


@cache
def _shipped() -> AntecedentNetwork:
    return load_network(_FILE, AntecedentNetwork)
