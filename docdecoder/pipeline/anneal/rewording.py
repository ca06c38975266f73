"""The search over whole sentences: the seed's other hypotheses, and those that plug-ins make.

It runs only for `--lm`, a penalty, a plug-in, or a profile that makes no edits.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import apply_replacements
from docdecoder.core.progress import Stopwatch
from docdecoder.features.context import Wish
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.annealer import ROUNDS
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.pipeline.anneal.measures import reranks_every_sentence
from docdecoder.pipeline.check.grammar import Trial
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.edits import edit_by_rule, merge_edits
from docdecoder.pipeline.state import DocumentState
from docdecoder.search.problem import one_of_each
from docdecoder.seeds.rescoring import RescoringQuery
from docdecoder.seeds.units import Hypothesis

_UNSCORABLE = -1e6
_OPTIMISTIC_COST = 0.01  # nats, for a variant that a model has yet to score, so that it is tried


class WordingSearch:
    """Leaves the best verified candidate in each pool's `wording`."""

    def __init__(self, document: DocumentState, stopwatch: Stopwatch) -> None:
        self._document, self._pools, self._scorer = document, document.pools, document.scorer
        self._stopwatch = stopwatch

    def run(self) -> None:
        searched, is_stale = self._size(), False
        if reranks_every_sentence(self._scorer.weights):
            for pool in self._pools:
                pool.add_hypotheses(to_all=True)
        for _ in range(ROUNDS):
            with self._stopwatch.step("expand"):
                self._expand()
            if self._size() == searched and not is_stale:
                break
            searched, chosen = self._size(), self._anneal(optimistic=True)
            if is_stale := self._verify(chosen):
                chosen = self._anneal(optimistic=False)
            self._document.annealer.keep_last()
            for pool, candidate in zip(self._pools, chosen, strict=True):
                pool.wording = pool.current = candidate
        if any(pool.wording is not pool.seed for pool in self._pools):
            self._keep_the_better()

    def _size(self) -> int:
        return sum(len(pool.candidates) for pool in self._pools)

    def _expand(self) -> None:
        edits = self._document.context.method.reinflect
        groups: dict[object, list[Wish]] = defaultdict(list)
        for _, wish in self._document.wishes():
            if not (edits and isinstance(wish, Repair)):
                self._pools[wish.word.sentence].add_hypotheses(to_all=False)
                groups[wish.word.sentence, wish.together or id(wish)].append(wish)
        if edits:
            self._add_variants(list(groups.values()))

    def _add_variants(self, groups: Sequence[Sequence[Wish]]) -> None:
        """One for each group of wishes, and one that grants all of a sentence's."""
        granted = defaultdict(list)
        trials = list(self._trials(groups))
        verdicts = self._document.setup.grammar.check([trial for trial, _ in trials])
        for (_, wishes), checked in zip(trials, verdicts, strict=True):
            if checked.edit:
                granted[wishes[0].word.sentence].append((checked.edit, max(w.risk for w in wishes)))
        setup = self._document.setup
        for sentence, own in granted.items():
            all_of_them = merge_edits(edit for edit, _ in own), sum(risk for _, risk in own)
            for edit, risk in (*own, all_of_them):
                cost = _OPTIMISTIC_COST if setup.seeder.rescorer else risk
                self._pools[sentence].add_variant(edit, setup.nat * cost, not setup.seeder.rescorer)

    def _trials(self, groups: Sequence[Sequence[Wish]]) -> Iterator[tuple[Trial, Sequence[Wish]]]:
        for wishes in groups:
            pool = self._pools[wishes[0].word.sentence]
            edits = (edit_by_rule(wish, pool.current) for wish in wishes)
            edit = merge_edits(
                e for e in edits if pool.allows(apply_replacements(pool.current.text, e))
            )
            if edit:
                about = frozenset(
                    word for wish in wishes for word in (wish.word.word, *wish.covers)
                )
                yield Trial(pool.current, edit, wishes[0].word.word, "plug-in", about), wishes

    def _anneal(self, *, optimistic: bool) -> list[Candidate]:
        """Only an optimistic search may choose candidates whose scores are estimates."""
        offered = [
            [
                one
                for one in pool.candidates.values()
                if one is pool.current
                or ((optimistic or one.verified) and self._document.file_takes(index, one))
            ]
            for index, pool in enumerate(self._pools)
        ]
        first = list(accumulate(map(len, offered), initial=0))

        def choices(word: WordRef) -> list[tuple[int, Reading | None]]:
            numbered = enumerate(offered[word.sentence], first[word.sentence])
            return [(option, candidate.reading(word.word)) for option, candidate in numbered]

        with self._stopwatch.step("compile"):
            scores = [
                [self._scorer.sentence_score(index, one) if own[1:] else 0.0 for one in own]
                for index, own in enumerate(offered)
            ]
            problem = add_factors(one_of_each(scores), self._scorer.weighted_factors(), choices)
        start = [
            [offset + own.index(pool.current)]
            for pool, own, offset in zip(self._pools, offered, first, strict=False)
        ]
        with self._stopwatch.step("search"):
            state = self._document.annealer.run(problem, start)
        return [own[one - at] for own, (one,), at in zip(offered, state, first, strict=False)]

    def _verify(self, chosen: Sequence[Candidate]) -> bool:
        """Replace estimates by the model's scores. False if there were none."""
        waiting = [(index, one) for index, one in enumerate(chosen) if not one.verified]
        if not waiting or (rescorer := self._document.setup.seeder.rescorer) is None:
            return False
        with self._stopwatch.step("verify"):
            verdicts = rescorer.rescore([self._question(chosen, *one) for one in waiting])
        for (_, candidate), verdict in zip(waiting, verdicts, strict=True):
            candidate.score, candidate.context = verdict or (_UNSCORABLE, 0.0)
            candidate.verified = True
        return True

    def _question(
        self, chosen: Sequence[Candidate], index: int, candidate: Candidate
    ) -> RescoringQuery:
        pool = self._pools[index]
        before = (self._pools[index - 1].unit.source, chosen[index - 1].text)
        seed = Hypothesis(pool.seed.text, pool.seed.score)
        return RescoringQuery(
            pool.unit.source, seed, candidate.text, before if pool.in_context else None
        )

    def _keep_the_better(self) -> None:
        """A search from a random start may end below the seed."""
        scorer, chosen = self._scorer, [pool.wording for pool in self._pools]
        if scorer.total(scorer.values(chosen)) < scorer.total(scorer.values(scorer.seeds)):
            for pool in self._pools:
                pool.wording = pool.current = pool.seed
