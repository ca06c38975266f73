"""How much of a sentence its translation covers, and the reverse, by the aligner's table.

Only words that are not very frequent count, as any sentence holds a partner for "the". In human
translations four in five of them have a likely partner, and in unrelated sentences one in eleven.
Those two rates turn each word into nats of evidence that it was not translated.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.syntax import Word
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Span

_FREQUENT = 1e-3  # share of a corpus's words
_LIKELY_PARTNER = 10.0  # affinity
_COVERED, _UNCOVERED = -2.2, 1.5  # nats
_MOST_WORDS = 400  # of either side; a longer text is no sentence, and the work is quadratic
_USUAL_GROWTH = 1.15  # of a text's characters, from English
# Fitted on clauses cut from development sets. Free wording also leaves a run of the target bare.
_SHORTFALL_WEIGHT, _REWORDING_WEIGHT = 2.0, 0.5


class Coverage(NamedTuple):
    """Each number is evidence of a fault, so lower is better."""

    mismatch: float = 0.0  # of the two texts as wholes
    uncovered: int = 0  # words, on both sides
    gap: float = 0.0  # that a stretch of the source is missing
    missing: Span = Span(0, 0)  # that stretch


def measure_coverage(aligner: Aligner, source: str, translation: str) -> Coverage:
    sources, targets = (_words(text) for text in (source, translation))
    if max(len(sources), len(targets)) > _MOST_WORDS:
        return Coverage()
    source_is_rare = aligner.frequencies(sources, "source") < _FREQUENT
    target_is_rare = aligner.frequencies(targets, "target") < _FREQUENT
    is_linked = aligner.affinities(sources, targets) > _LIKELY_PARTNER
    of_source = np.where(is_linked.any(axis=1), _COVERED, _UNCOVERED) * source_is_rare
    of_target = np.where(is_linked.any(axis=0), _COVERED, _UNCOVERED) * target_is_rare
    of_target[_is_said_again(targets, is_linked.sum(axis=0))] = 0.0
    (bare, missing), (added, _) = _barest_run(of_source, sources), _barest_run(of_target, targets)
    shortfall = (_USUAL_GROWTH * len(source) - len(translation)) / (len(source) + 20) ** 0.5
    return Coverage(
        float(of_source.sum() + of_target.sum()),
        int((of_source > 0).sum() + (of_target > 0).sum()),
        bare and bare + _SHORTFALL_WEIGHT * shortfall - _REWORDING_WEIGHT * added,
        missing,
    )


def _words(text: str) -> list[Word]:
    return [word for word in plain_sentence(text).words if word.form[0].isalpha()]


def _is_said_again(words: Sequence[Word], partners: NDArray[np.intp]) -> NDArray[np.bool_]:
    """More often than it has partners. A model that repeats itself must not gain by that."""
    forms = [word.form.lower() for word in words]
    earlier = np.array([forms[:at].count(form) for at, form in enumerate(forms)], np.intp)
    return (partners > 0) & (earlier >= partners)


def _barest_run(evidence: NDArray[np.float64], words: Sequence[Word]) -> tuple[float, Span]:
    """The run of words with the greatest sum (Kadane's algorithm)."""
    best, span, total, start = 0.0, Span(0, 0), 0.0, 0
    for word, own in zip(words, evidence.tolist(), strict=True):
        if total <= 0:
            total, start = 0.0, word.start
        total += own
        if total > best:
            best, span = total, Span(start, word.end)
    return best, span
