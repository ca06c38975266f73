"""Sentence-by-sentence reranking: the baseline that shows what the document search is worth."""

from collections.abc import Sequence

from docdecoder.pipeline.anneal.scoring import Scorer, acceptance_bonus
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.pool import SentencePool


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
