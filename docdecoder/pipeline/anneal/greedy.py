"""Sentence-by-sentence reranking: the baseline that shows what the document search is worth."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.factors import SiteFactor, evaluate, words_of
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.scoring import Scorer, acceptance_bonus
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.pool import SentencePool
from docdecoder.search.problem import State
from docdecoder.seeds.base import PhraseChoices

_NBEST = 100


def rerank(pools: Sequence[SentencePool], scorer: Scorer, *, optimistic: bool) -> list[Candidate]:
    """Give each sentence in turn its best candidate, with all the others held as they are."""
    chosen = [pool.current for pool in pools]
    for sentence, pool in enumerate(pools):
        allowed = [one for one in pool.candidates.values() if optimistic or one.verified]
        if len(allowed) > 1:
            gains = []
            for chosen[sentence] in allowed:
                gain = sum(scorer.gains(chosen, sentence).values())
                gains.append(gain + acceptance_bonus(chosen[sentence]))
            chosen[sentence] = allowed[gains.index(max(gains))]
    return chosen


def rerank_phrases(
    phrases: PhraseChoices,
    sentences: Sequence[int],
    factors: Sequence[tuple[float, SiteFactor]],
    read: Callable[[State, WordRef], Reading | None],
    stop: threading.Event,
) -> State:
    """The same over a phrase table, whose candidates are the beam's n-best list."""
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
