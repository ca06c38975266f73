"""Which repairs reach the search: those likely enough to be improvements. The rest are dropped,
or kept as suggestions."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, apply_edit
from docdecoder.pipeline.check.grammar import GrammarCheck, Trial
from docdecoder.pipeline.propose.calibration import (
    CONTEXT,
    MASKED,
    NMT,
    OBJECTION,
    Calibration,
    after_judge,
)
from docdecoder.pipeline.propose.comparisons import grammar_alone, in_context
from docdecoder.pipeline.propose.differences import changed_words
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.pipeline.propose.pool import SentencePool
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.propose.signals import edit_signals
from docdecoder.seeds.judges.base import Comparison, Judge

_CONTEXT_SENTENCES = 2


@dataclass
class _Case:
    """A repair with its edit of the current translation, while signals are gathered."""

    feature: str
    repair: Repair
    edit: Edit
    signals: dict[str, float]


@dataclass
class Gate:
    pools: Sequence[SentencePool]
    judges: Mapping[str, Judge]  # by the name of the signal that each gives, in their turn
    calibration: Calibration
    confidence: float | None  # in place of the calibration's lines
    decisions: Mapping[str, bool]
    asks_all: bool = False  # even what cannot matter by this calibration, for learning another
    # All that the last review left unmade, however unlikely.
    unmade: list[Proposal] = field(default_factory=list)

    def __post_init__(self) -> None:
        seen: Counter[str] = Counter()
        self._names = []  # of the sentences, by their text and not their place
        for pool in self.pools:
            seen[pool.unit.source.text] += 1
            self._names.append((pool.unit.source.text, seen[pool.unit.source.text]))
        self._surest: dict[Hashable, float] = {}  # by decision
        self._margins: dict[Hashable, float | None] = {}

    def review(self, repairs: Sequence[tuple[str, Repair]]) -> None:
        """Weigh features' repairs of the current document, and add the sure ones to the pools."""
        by_sentence = defaultdict(list)
        for feature, repair in repairs:
            by_sentence[repair.word.sentence].append((feature, repair))
        cases = {number: self._cases(number, own) for number, own in by_sentence.items()}
        self._consult_judges(cases)
        weighed = self._decide([pair for own in cases.values() for pair in self._weigh(own)])
        self.unmade = [proposal for _, proposal in weighed]
        unsettled: set[WordRef] = set()
        for case, proposal in sorted(weighed, key=lambda pair: pair[0].repair.other is not None):
            # A word that follows another waits a round, to see what becomes of that.
            if self._is_sure(proposal) and case.repair.other not in unsettled:
                pool = self.pools[proposal.word.sentence]
                if pool.add_proposal(proposal):
                    unsettled.add(proposal.word)

    def _decide(self, weighed: list[tuple[_Case, Proposal]]) -> list[tuple[_Case, Proposal]]:
        """The edits of one decision are as sure as the surest, but for any that is unsound."""
        for case, proposal in weighed:
            if (key := case.repair.decision) is not None and proposal.accepted is not False:
                self._surest[key] = max(self._surest.get(key, 0.0), proposal.probability)
        return [
            (
                case,
                replace(
                    one,
                    probability=max(one.probability, self._surest.get(case.repair.decision, 0.0)),
                ),
            )
            if one.probability >= self.calibration.floor
            else (case, one)
            for case, one in weighed
        ]

    def _is_sure(self, proposal: Proposal) -> bool:
        if proposal.accepted is not None:
            return proposal.accepted
        line = self.calibration.lines[self.pools[proposal.word.sentence].seed_kind]
        line = line if self.confidence is None else self.confidence
        return proposal.probability >= max(line, self.calibration.floor)

    def _cases(self, number: int, repairs: Sequence[tuple[str, Repair]]) -> list[_Case]:
        """One for each word and edit. Features that ask for the same pool their signals."""
        pool = self.pools[number]
        made = pool.current.proposals
        cases: dict[tuple[int, Edit], _Case] = {}
        for feature, repair in repairs:
            if any((one.word, one.kind) == (repair.word, repair.kind) for one in made):
                continue
            edit, is_borrowed = pool.edit_for(repair)
            about = repair.about.union(repair.covers)
            trial = Trial(pool.current, edit, repair.word.word, repair.kind, about)
            edit = GrammarCheck(self.judges[MASKED]).check([trial])[0].edit
            after = apply_edit(pool.current.text, edit)
            if edit and pool.allows(after) and all(one.before != after for one in made):
                if (key := (repair.word.word, edit)) not in cases:
                    signals = edit_signals(pool, repair, edit, is_borrowed=is_borrowed)
                    cases[key] = _Case(feature, repair, edit, signals)
                cases[key].signals |= {name: float(v) for name, v in repair.signals.items()}
                if repair.costly_signals:
                    cases[key].signals |= repair.costly_signals()
        return list(cases.values())

    def _consult_judges(self, cases: Mapping[int, Sequence[_Case]]) -> None:
        """One after another, so that each is asked only what those before have left open."""
        posed = [
            (case, {s: one for s, one in self._questions(number, case, own) if s in self.judges})
            for number, own in cases.items()
            for case in own
        ]
        for signal, judge in self.judges.items():
            asked = [
                (c, own[signal]) for c, own in posed if signal in own and self._asks(c, [*own])
            ]
            keyed = {_key(signal, comparison): comparison for _, comparison in asked}
            if new := {key: one for key, one in keyed.items() if key not in self._margins}:
                self._margins.update(zip(new, judge.margins(list(new.values())), strict=True))
            for case, comparison in asked:
                if (margin := self._margins[_key(signal, comparison)]) is not None:
                    case.signals[signal] = margin
            for _, own in posed:
                own.pop(signal, None)

    def _asks(self, case: _Case, waiting: Sequence[str]) -> bool:
        if case.repair.probability is not None:
            return MASKED in waiting
        return self.asks_all or self.calibration.hangs_on(case.repair.kind, case.signals, waiting)

    def _questions(
        self, number: int, case: _Case, cases: Sequence[_Case]
    ) -> Iterator[tuple[str, Comparison]]:
        pool, repair = self.pools[number], case.repair
        others = (
            one.edit for one in cases if repair.together and one.repair.together == repair.together
        )
        edit = merge_edits([case.edit, *others])
        if repair.judged == "in context":
            first = max(number - _CONTEXT_SENTENCES, 0)
            if repair.other:  # what comes before the word that it follows only distracts
                first = max(first, min(repair.other.sentence, number - 1))
            before = self.pools[first:number]
            comparison = in_context(pool, repair, edit, before)
            yield MASKED, comparison
            if pool.seed_kind == "generated":  # its margins are calibrated on its own output
                yield from ((NMT, comparison), (CONTEXT, comparison))
        elif repair.judged == "grammar" and (anonymous := grammar_alone(pool, repair, edit)):
            yield OBJECTION, anonymous

    def _weigh(self, cases: Sequence[_Case]) -> Iterator[tuple[_Case, Proposal]]:
        """A sentence's proposals. Edits that share a change are one, as sure as the surest."""
        waiting = sorted(
            ((self._probability(one), one) for one in cases), key=lambda pair: -pair[0]
        )
        while waiting:
            probability, case = waiting[0]
            alike = [one for _, one in waiting if _are_one_change(case, one)]
            waiting = [pair for pair in waiting if not any(pair[1] is one for one in alike)]
            edit = merge_edits(one.edit for one in alike)
            proposal = self.proposal(case.feature, case.repair, edit, probability)
            yield case, replace(proposal, signals=case.signals)

    def _probability(self, case: _Case) -> float:
        if (own := case.repair.probability) is not None:
            return after_judge(own, case.signals)
        return self.calibration.probability(case.repair.kind, case.signals)

    def proposal(self, feature: str, repair: Repair, edit: Edit, probability: float) -> Proposal:
        """For an edit of the current translation."""
        word = repair.word
        current = self.pools[word.sentence].current
        after = apply_edit(current.text, edit)
        offset = current.offset(word.word)
        own = [one for one in edit if one.start <= offset < one.end] or edit
        reason = repair.reason.replace("{word}", (own and own[0].text.strip(" -")) or "the wording")
        if repair.other:
            other = self.pools[repair.other.sentence].current.reading(repair.other.word)
            reason = reason.replace("{other}", other.form if other else "the wording")
        if repair.evidence:
            reason += f", sentence {repair.evidence.sentence + 1}"
        identity = (*self._names[word.sentence], *changed_words(current.text, after), word.word)
        name = hashlib.blake2b(repr(identity).encode(), digest_size=6).hexdigest()
        return Proposal(
            name,
            feature,
            repair.kind,
            word,
            current.text,
            after,
            offset,
            reason,
            repair.evidence,
            {},
            probability,
            self.decisions.get(name),
        )


def _key(judge: str, comparison: Comparison) -> Hashable:
    source, old, new, focus, context = comparison
    return judge, source.text, old, new, focus, tuple(text for _, text in context)


def _are_one_change(case: _Case, other: _Case) -> bool:
    is_related = case.repair.together and case.repair.together == other.repair.together
    return case.edit == other.edit or bool(is_related and set(case.edit) & set(other.edit))
