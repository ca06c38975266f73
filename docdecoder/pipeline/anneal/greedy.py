"""Reranking a phrase table's sentences in turn: the baseline for the document search."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.factors import SiteFactor, evaluate, words_of
from docdecoder.languages.forms import Reading
from docdecoder.search.problem import State
from docdecoder.seeds.base import PhraseChoices

_NBEST = 100


def rerank_phrases(
    phrases: PhraseChoices,
    sentences: Sequence[int],
    factors: Sequence[tuple[float, SiteFactor]],
    read: Callable[[State, WordRef], Reading | None],
    stop: threading.Event,
) -> State:
    """Each takes the best of the beam's n-best list, with all the others held as they are."""
    touching = defaultdict(list)
    for weight, factor in factors:
        for sentence in {word.sentence for word in words_of(factor)}:
            touching[sentence].append((weight, factor))
    state = list(phrases.seed)
    current = partial(read, state)
    for sentence in sentences:
        if stop.is_set():
            break
        paths, totals = [state[sentence], *phrases.nbest(sentence, _NBEST)], []
        for state[sentence], score in zip(paths, phrases.scores(paths), strict=True):
            totals.append(score + sum(w * evaluate(one, current) for w, one in touching[sentence]))
        state[sentence] = paths[totals.index(max(totals))]
    return state
