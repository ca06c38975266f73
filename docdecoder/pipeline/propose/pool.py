"""The candidates of a document's sentences, and how they grow where something is at stake."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.features.context import Wish, WordLink
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Reading, apply_edit
from docdecoder.pipeline.propose.calibration import SeedKind
from docdecoder.pipeline.propose.candidates import Candidate, TargetLanguage
from docdecoder.pipeline.propose.edits import borrowed_edit, edit_by_rule, merge_edits
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.seeds.units import Hypothesis, Unit

# A variant is first taken to cost almost nothing, so the search tries all that could help.
_OPTIMISTIC_COST = 0.01
_MOST_CANDIDATES = 64


class SentencePool:
    """One sentence's candidates. Until it is opened, the seed is the only one."""

    def __init__(
        self,
        unit: Unit,
        hypotheses: Sequence[Hypothesis],
        language: TargetLanguage,
        *,
        judged: bool,
        seed_kind: SeedKind = "generated",
        in_context: bool = False,
        nat: float = 1.0,
    ) -> None:
        """`judged` says that a model will score whatever is not yet verified.

        `in_context` says that it will also do so with the previous sentence in view.
        `nat` is one nat in units of the hypotheses' scores.
        """
        self.unit = unit
        self.judged = judged
        self.seed_kind = seed_kind
        self.in_context = in_context
        self._nat = nat
        self._language = language
        self.seed, *self._others = map(self._candidate, hypotheses)
        self.seed.is_reranked = False
        self._is_open = False
        self.current = self.seed
        self.candidates = {self.seed.text: self.seed}
        self.from_beam: list[Candidate] = []  # the seed's other hypotheses that are in play
        self.watched: set[int] = set()  # source words that factors look at

    def adopt(self, hypothesis: Hypothesis) -> None:
        """Go on from a translation that an earlier search found better than the seed."""
        self.current = self.candidates[hypothesis.text] = self._candidate(hypothesis)

    def add_hypotheses(self, *, to_all: bool) -> None:
        """Admit the seed's other hypotheses: all, or those that offer a watched word anew."""
        if self.unit.locked or self._is_open:
            return
        self._is_open = True
        others = self._others[:_MOST_CANDIDATES]
        if not to_all:
            self._language.analyse(others)
        seen = set() if to_all else {self._traits(self.seed)}
        for candidate in others:
            traits = candidate.text if to_all else self._traits(candidate)
            if traits not in seen and candidate.text not in self.candidates:
                seen.add(traits)
                candidate.verified &= not self.in_context
                self.candidates[candidate.text] = candidate
                self.from_beam.append(candidate)

    def add_variants(self, wishes: Iterable[Wish]) -> None:
        """Add the variants of the current translation that the wishes ask for."""
        groups: dict[Hashable, list[Wish]] = defaultdict(list)
        for wish in wishes:
            groups[wish.together or id(wish)].append(wish)
        base = self.current
        for group in groups.values():
            edits = (edit_by_rule(wish, base) for wish in group)
            edit = merge_edits(one for one in edits if self.allows(apply_edit(base.text, one)))
            if edit and len(self.candidates) < _MOST_CANDIDATES:
                cost = _OPTIMISTIC_COST if self.judged else max(wish.risk for wish in group)
                text, estimate = apply_edit(base.text, edit), base.score - self._nat * cost
                self.add(text, estimate, base, base.proposals, is_reranked=True)

    def edit_for(self, repair: Repair) -> tuple[Edit, bool]:
        """An edit of the current translation, and whether it is borrowed from a hypothesis."""
        if self.unit.locked:
            return (), False
        word = repair.word.word
        edit = merge_edits(repair.ready) or edit_by_rule(repair, self.current)
        if edit or repair.is_met is None:
            return edit, False
        for other in self._others[:_MOST_CANDIDATES]:
            edit = borrowed_edit(self.current, word, other.text)
            if edit and repair.is_met(other.reading(word), other.sentence):
                return edit, True
        return (), False

    def add_proposal(self, proposal: Proposal) -> bool:
        """Add the current translation with a proposal made in it. False if that is nothing new."""
        base = self.current
        if proposal.after in self.candidates or len(self.candidates) >= _MOST_CANDIDATES:
            return False
        estimate, proposals = base.score - self._nat * _OPTIMISTIC_COST, (*base.proposals, proposal)
        return bool(
            self.add(proposal.after, estimate, base, proposals, is_reranked=base.is_reranked)
        )

    def add(
        self,
        text: str,
        estimate: float,
        parent: Candidate | None,
        proposals: tuple[Proposal, ...],
        *,
        is_reranked: bool,
    ) -> Candidate | None:
        """The candidate with a text, made if it is new. None if the text is not allowed."""
        if text not in self.candidates and self.allows(text):
            self.candidates[text] = Candidate(
                self.seed.source,
                self._language,
                text,
                estimate,
                verified=not self.judged,
                parent=parent,
                proposals=proposals,
                is_reranked=is_reranked,
            )
        return self.candidates.get(text)

    def allows(self, text: str) -> bool:
        return self.unit.allows(self.seed.text, text, self._language.code)

    def _candidate(self, own: Hypothesis) -> Candidate:
        source = self.unit.source.sentence
        return Candidate(
            source, self._language, own.text, own.score, own.scored, own.links, is_reranked=True
        )

    def _traits(self, candidate: Candidate) -> Hashable:
        readings = (candidate.reading(word) for word in sorted(self.watched))
        return tuple(reading and (reading.lemma, reading.gender) for reading in readings)


class PoolTranslations:
    """The pools as features see them."""

    def __init__(self, pools: Sequence[SentencePool]) -> None:
        self._pools = pools

    def current(self, word: WordRef) -> Reading | None:
        return self._pools[word.sentence].current.reading(word.word)

    def sentence(self, index: int) -> Sentence:
        return self._pools[index].current.sentence

    def link(self, word: WordRef) -> WordLink:
        return self._pools[word.sentence].current.link(word.word)

    def link_probabilities(self, index: int) -> np.ndarray:
        return self._pools[index].current.link_probabilities
