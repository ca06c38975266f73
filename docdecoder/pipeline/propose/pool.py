"""One sentence's translations: the seed, its rivals, and the text as it is edited."""

from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np

from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.features.context import WordLink
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Reading
from docdecoder.pipeline.propose.candidates import Candidate, TargetLanguage
from docdecoder.pipeline.propose.edits import borrowed_edit, edit_by_rule, merge_edits
from docdecoder.seeds.units import Hypothesis, Unit

_MOST_HYPOTHESES = 64


class SentencePool:
    """`in_context` says that the seed's model can read it after the sentence before.

    A draft is taken to have been written with the document in view, and no other seed is.
    `is_generated` says that the seed is from a model or a system that runs here.
    """

    def __init__(
        self,
        unit: Unit,
        hypotheses: Sequence[Hypothesis],
        language: TargetLanguage,
        *,
        is_draft: bool = False,
        is_generated: bool = False,
        in_context: bool = False,
    ) -> None:
        self.unit = unit
        self.is_draft, self.is_generated, self.in_context = is_draft, is_generated, in_context
        self._language = language
        self.seed, *self._others = map(self._candidate, hypotheses[: _MOST_HYPOTHESES + 1])
        self.seed.replacements = ()
        self.candidates = {self.seed.text: self.seed}  # that the search over sentences may choose
        self.wording = self.seed  # the one that it has chosen
        self.current = self.seed  # that one, with the edits made so far
        self.settled: set[tuple[int, str]] = set()  # the source words and kinds of those edits
        self.history: set[str] = set()  # the texts that they have replaced
        self.watched: set[int] = set()  # source words that factors look at
        self.is_typed = False  # `current` is the user's own, and final
        self._is_open = False
        # The search may be run again, and then finds the candidates that it has read already.
        self._edited, self._typed = cache(Candidate.edited), cache(self._as_typed)
        self._rule_edits: dict[Hashable, tuple[Edit, bool]] = {}
        self._keeps_all = cache(lambda text: unit.allows(self.seed.text, text, language.code))
        self.edit_signals: dict[Hashable, dict[str, float]] = {}  # see `propose`

    def restart(self, typed: str | None) -> None:
        """Undo the edits, and go on from the user's own translation if there is one."""
        self.is_typed = typed is not None
        self.current = self.wording if typed is None else self._typed(typed)
        self.settled, self.history = set(), set()

    def adopt(self, hypothesis: Hypothesis) -> None:
        """Go on from a translation that an earlier search found better than the seed."""
        self.wording = self.current = self.candidates[hypothesis.text] = self._candidate(hypothesis)

    def add_hypotheses(self, *, to_all: bool) -> None:
        """Admit the seed's other hypotheses: all, or those that offer a watched word anew."""
        if self.unit.locked or self._is_open:
            return
        self._is_open = True
        if not to_all:
            self._language.analyse(self._others)
        seen = set() if to_all else {self._traits(self.seed)}
        for candidate in self._others:
            traits = candidate.text if to_all else self._traits(candidate)
            if traits not in seen and candidate.text not in self.candidates:
                seen.add(traits)
                candidate.verified &= not self.in_context
                self.candidates[candidate.text] = candidate

    def add_variant(self, edit: Edit, cost: float, is_verified: bool) -> None:
        variant = self.current.edited(edit)
        variant.score, variant.verified = variant.score - cost, is_verified
        if self.allows(variant.text):
            self.candidates.setdefault(variant.text, variant)

    def edit_for(self, repair: Repair) -> tuple[Edit, bool]:
        """An edit of the current translation, and whether it is borrowed from a hypothesis."""
        if repair.ready or repair.probability is not None:
            return self._edit_for(repair)
        key = self.current, repair.word, repair.kind, repair.decision, repair.reason
        if key not in self._rule_edits:
            self._rule_edits[key] = self._edit_for(repair)
        return self._rule_edits[key]

    def _edit_for(self, repair: Repair) -> tuple[Edit, bool]:
        word = repair.word.word
        edit = merge_edits(repair.ready) or edit_by_rule(repair, self.current)
        if edit or repair.is_met is None:
            return edit, False
        for other in self._others:
            edit = borrowed_edit(self.current, word, other.text)
            if edit and repair.is_met(other.reading(word), other.sentence):
                return edit, True
        return (), False

    def make(self, edit: Edit) -> None:
        self.history.add(self.current.text)
        self.current = self._edited(self.current, edit)

    def allows(self, text: str) -> bool:
        """No edit may undo another, or lose what the seed has kept."""
        return self._keeps_all(text) and text not in self.history

    def _candidate(self, own: Hypothesis) -> Candidate:
        source = self.unit.source.sentence
        return Candidate(source, self._language, own.text, own.score, own.scored, own.links)

    def _as_typed(self, text: str) -> Candidate:
        return self._candidate(Hypothesis(text, self.seed.score))

    def _traits(self, candidate: Candidate) -> Hashable:
        readings = (candidate.reading(word) for word in sorted(self.watched))
        return tuple(reading and (reading.lemma, reading.gender) for reading in readings)


class PoolTranslations:
    """The pools as features see them."""

    def __init__(self, pools: Sequence[SentencePool]) -> None:
        self._pools = pools

    def current(self, word: WordRef) -> Reading | None:
        return self._pools[word.sentence].current.reading(word.word)

    def is_typed(self, word: WordRef) -> bool:
        pool = self._pools[word.sentence]
        if not pool.is_typed or (own := pool.current.reading(word.word)) is None:
            return False
        was = pool.seed.reading(word.word)
        return was is None or (was.form, was.gender) != (own.form, own.gender)

    def text(self, index: int) -> str:
        return self._pools[index].current.text

    def sentence(self, index: int) -> Sentence:
        return self._pools[index].current.sentence

    def link(self, word: WordRef) -> WordLink:
        return self._pools[word.sentence].current.link(word.word)

    def link_probabilities(self, index: int) -> np.ndarray:
        return self._pools[index].current.link_probabilities
