"""The verify loop: propose, anneal on optimistic estimates, rescore the picks, anneal again."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.progress import Stopwatch
from docdecoder.features.context import Wish
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.annealer import ROUNDS
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.pipeline.anneal.greedy import rerank
from docdecoder.pipeline.anneal.measures import WordModel, puts_all_at_stake
from docdecoder.pipeline.anneal.pieces import SentencePieces, Stretch
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.pool import PoolTranslations, SentencePool
from docdecoder.pipeline.state import DocumentState
from docdecoder.search.problem import NgramStream, Options, Problem
from docdecoder.seeds.rescoring import Question
from docdecoder.seeds.units import Hypothesis

_UNSCORABLE = -1e6
_COSTLY = 3.0  # nats below the seed; a mix that costs less has no part that is much to blame


class DocumentSearch:
    """Leaves the best verified candidate in each pool's `current`."""

    def __init__(self, document: DocumentState, stopwatch: Stopwatch) -> None:
        self._document = document
        self._pools, self._context, self._scorer = document.pools, document.context, document.scorer
        self._annealer = document.annealer
        self._stopwatch = stopwatch

    def run(self) -> None:
        with self._stopwatch.step("analyse"):
            # Read in a run, a sentence's words share one analysis of its grammar.
            for pool in self._pools:
                for word in pool.watched:
                    pool.seed.reading(word)
        searched = self._size()  # how many candidates the last search had
        if puts_all_at_stake(self._scorer.weights):
            for pool in self._pools:
                pool.add_hypotheses(to_all=True)
        learnt = False
        for _ in range(ROUNDS):
            self._expand()
            size = self._size()
            if size == searched and not learnt:
                return
            searched = size
            chosen, exact = self._anneal(optimistic=True)
            learnt = self._verify(chosen)
            if not exact:
                chosen, _ = self._anneal(optimistic=False)
            self._annealer.keep_last()
            for pool, candidate in zip(self._pools, chosen, strict=True):
                learnt |= pool.current is not candidate
                pool.current = candidate
        self._expand()  # so that what is left unmade is told of the final document

    def _size(self) -> int:
        return sum(len(pool.candidates) for pool in self._pools)

    def _expand(self) -> None:
        translations = PoolTranslations(self._pools)
        reinflect = self._context.method.reinflect
        repairs = []
        with self._stopwatch.step("expand"):
            for feature in self._document.setup.features:
                wishes: dict[int, list[Wish]] = defaultdict(list)
                for wish in feature.wishes(self._context, translations):
                    if reinflect and isinstance(wish, Repair):
                        repairs.append((feature.name, wish))
                    else:
                        wishes[wish.word.sentence].append(wish)
                for sentence, own in wishes.items():
                    self._pools[sentence].add_hypotheses(to_all=False)
                    if reinflect:
                        self._pools[sentence].add_variants(own)
        with self._stopwatch.step("judge"):
            self._document.gate.review(repairs)

    def _anneal(self, *, optimistic: bool) -> tuple[list[Candidate], bool]:
        """The best candidates, and whether the search knew their true scores.

        An optimistic search may choose unverified candidates and put new ones together.
        """
        if self._context.method.greedy:
            with self._stopwatch.step("search"):
                chosen = rerank(self._pools, self._scorer, optimistic=optimistic)
            return chosen, all(candidate.verified for candidate in chosen)
        recombine = self._context.method.reinflect
        with self._stopwatch.step("compile"):
            sentences = [
                SentencePieces(p, optimistic=optimistic, recombine=recombine) for p in self._pools
            ]
            first = np.cumsum([0, *(len(sentence.pieces) for sentence in sentences)]).tolist()
            problem = self._compile(sentences, first)
        start = [
            [offset + number for number in sentence.state_of(pool.current)]
            for sentence, pool, offset in zip(sentences, self._pools, first, strict=False)
        ]
        with self._stopwatch.step("search"):
            state = self._annealer.run(problem, start)
        chosen, exact = [], True
        for pool, sentence, options, offset in zip(
            self._pools, sentences, state, first, strict=False
        ):
            numbers = [option - offset for option in options]
            changed = [sentence.pieces[n] for n in numbers if sentence.pieces[n].share]
            if len(changed) <= 1 and all(piece.share == 1 for piece in changed):
                chosen.append(changed[0].candidate if changed else pool.seed)
                exact &= chosen[-1].verified
            else:
                chosen.append(_put_together(pool, sentence, numbers, changed))
                exact = False
        return chosen, exact

    def _compile(self, sentences: Sequence[SentencePieces], first: Sequence[int]) -> Problem:
        rows = [
            (index, piece) for index, sentence in enumerate(sentences) for piece in sentence.pieces
        ]

        def gain(index: int, piece: Stretch) -> float:
            return sentences[index].gain(piece, lambda one: self._scorer.option_score(index, one))

        def choices(word: WordRef) -> list[tuple[int, Reading | None]]:
            sentence = sentences[word.sentence]
            position = sentence.position(word.word)
            return [
                (first[word.sentence] + number, piece.candidate.reading(word.word))
                for number, piece in enumerate(sentence.pieces)
                if piece.start <= position < piece.end
            ]

        # A sentence with no choice adds a constant, so the n-gram models need not see it.
        texts = [piece.text if len(sentences[index].pieces) > 1 else "" for index, piece in rows]
        problem = Problem(
            lengths=np.array([sentence.length for sentence in sentences], np.int32),
            options=Options(
                sentence=np.array([index for index, _ in rows], np.int32),
                start=np.array([piece.start for _, piece in rows], np.int32),
                end=np.array([piece.end for _, piece in rows], np.int32),
                score=np.array([gain(index, piece) for index, piece in rows], float),
            ),
            streams=tuple(
                _stream(model, self._scorer.weights[name], texts)
                for name, model in self._scorer.word_models.items()
            ),
        )
        return add_factors(problem, self._scorer.weighted_factors(), choices)

    def _verify(self, chosen: Sequence[Candidate]) -> bool:
        """Replace estimates by the model's scores. False if there were none."""
        waiting = [
            (index, candidate)
            for index, pick in enumerate(chosen)
            for candidate in _in_doubt(pick, self._pools[index].seed)
        ]
        rescorer = self._document.setup.seeder.rescorer
        if rescorer is None or not waiting:
            return False
        with self._stopwatch.step("verify"):
            verdicts = rescorer.rescore([self._question(chosen, *one) for one in waiting])
        for (_, candidate), verdict in zip(waiting, verdicts, strict=True):
            candidate.score, candidate.context = verdict or (_UNSCORABLE, 0.0)
            candidate.verified = True
        return True

    def _question(self, chosen: Sequence[Candidate], index: int, candidate: Candidate) -> Question:
        pool = self._pools[index]
        before = (self._pools[index - 1].unit.source, chosen[index - 1].text)
        seed = Hypothesis(pool.seed.text, pool.seed.score)
        return Question(pool.unit.source, seed, candidate.text, before if pool.in_context else None)


def _in_doubt(pick: Candidate, seed: Candidate) -> list[Candidate]:
    """A costly mix is picked again and again until its parts have their true scores too."""
    if not pick.verified:
        return [pick]
    is_costly = pick.score < seed.score - _COSTLY
    return [part for part in pick.parts if is_costly and not part.verified]


def _put_together(
    pool: SentencePool, sentence: SentencePieces, numbers: Sequence[int], changed: Sequence[Stretch]
) -> Candidate:
    estimate = pool.seed.score + sum(
        sentence.gain(piece, lambda one: one.score) for piece in changed
    )
    parts = tuple(dict.fromkeys(piece.candidate for piece in changed))
    proposals = {proposal.id: proposal for part in parts for proposal in part.proposals}
    mix = pool.add(
        sentence.spell(numbers),
        estimate,
        pool.seed if all(part.parent is pool.seed for part in parts) else None,
        tuple(proposals.values()),
        is_reranked=any(part.is_reranked for part in parts),
    )
    if mix is None:
        return pool.seed
    mix.parts = parts
    return mix


def _stream(words: WordModel, weight: float, texts: Sequence[str]) -> NgramStream:
    tokens = [words.tokenize(text) if text else [] for text in texts]
    offsets = np.cumsum([0, *map(len, tokens)], dtype=np.int32)
    numbers = words.model.word_ids([token for option in tokens for token in option])
    return NgramStream(words.model, weight, offsets, numbers)
