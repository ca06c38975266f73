"""The search over edits: propose, judge, check, anneal, and make those that are sure enough."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from itertools import chain

from docdecoder.core.logistic import sigmoid
from docdecoder.core.progress import Stopwatch
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit
from docdecoder.pipeline.anneal.annealer import ROUNDS
from docdecoder.pipeline.anneal.evidence import Evidence
from docdecoder.pipeline.anneal.variables import Place, find_margins
from docdecoder.pipeline.check.grammar import Trial
from docdecoder.pipeline.propose.calibration import LEAST_SUGGESTED, STRAY_COST
from docdecoder.pipeline.propose.judging import Panel
from docdecoder.pipeline.propose.proposals import (
    FORBIDDEN,
    UNGRAMMATICAL,
    Proposal,
    mark_repeated_slips,
    merge_alike,
    propose,
)
from docdecoder.pipeline.propose.signals import fluency_signal
from docdecoder.pipeline.propose.spans import are_apart
from docdecoder.pipeline.state import DocumentState

Variables = list[list[Proposal]]  # each with its places


class EditSearch:
    """Edits the document's pools, and fills its `made` and `unmade`.

    One edit can call for another, as a new noun does for its pronouns, or stand in another's way.
    So the search goes in rounds, each on the text that the last has left.
    """

    def __init__(self, document: DocumentState, stopwatch: Stopwatch) -> None:
        self._document, self._setup, self._pools = document, document.setup, document.pools
        self._stopwatch = stopwatch
        self._panel = Panel(self._pools, self._setup.judges)
        self._evidence = Evidence(
            self._setup.calibration, self._setup.strengths, document.right_words, document.is_draft
        )

    def run(self) -> None:
        for number in range(ROUNDS + 1):
            with self._stopwatch.step("expand"):
                proposals = self._document.unmade = self._propose()
            edits = [one for one in proposals if one.edit and one.accepted is not False]
            variables = self._variables(edits)
            with self._stopwatch.step("judge"):
                self._judge(variables)
                if number == 0 and self._evidence.infer_trust(variables):
                    self._judge(variables)  # less trust has brought more of them within reach
            with self._stopwatch.step("check"):
                variables = self._check([one for one in variables if self._is_in_reach(one)])
            if number == 0:  # what has failed the check was no error of the seed's
                self._evidence.infer_trust(variables)
            if self._setup.options.all_signals:
                return
            with self._stopwatch.step("search"):
                self._anneal(variables)
            if number == ROUNDS or not self._make(filter(self._is_sure, chain(*variables))):
                return

    def _propose(self) -> list[Proposal]:
        document, fluency = self._document, self._setup.word_models.get("fluency")
        repairs = [(name, one) for name, one in document.wishes() if isinstance(one, Repair)]
        proposals = list(propose(self._pools, repairs))
        for one in (one for one in proposals if one.edit):
            one.plugin_gains = self._plugin_gains(one)
            key = "fluency", one.repair.judged, one.repair.probability, one.before, one.after
            signal = partial(fluency_signal, one.repair, one.before, one.after, fluency)
            one.signals |= document.once(key, signal)
        proposals = merge_alike(sorted(proposals, key=lambda one: -self._evidence.gain([one])))
        if not self._setup.profile.method.greedy:  # or else every place pays for itself already
            mark_repeated_slips(proposals)
        for one in proposals:
            document.verdicts.attach(one)
            if one.accepted is False or not one.edit:  # the search will not see it
                one.probability = sigmoid(self._evidence.gain([one]))
        return proposals

    def _plugin_gains(self, proposal: Proposal) -> dict[str, float]:
        """A plug-in's own edit has a probability, which already holds what its factors say."""
        names = [name for name in self._setup.plugins if name != proposal.feature]
        if not names:
            return {}
        chosen = [pool.current for pool in self._pools]
        chosen[proposal.word.sentence] = proposal.base.edited(proposal.edit)
        gains = self._document.scorer.gains(chosen, proposal.word.sentence, proposal.base)
        return {name: gains.get(name, 0.0) / self._setup.nat for name in names}

    def _variables(self, edits: Iterable[Proposal]) -> Variables:
        """Each with its places. One that brings its own probability has had its evidence added."""
        places: dict[Hashable, list[Proposal]] = defaultdict(list)
        for one in edits:
            stands_alone = self._setup.profile.method.greedy or one.repair.probability is not None
            places[one if stands_alone else one.variable].append(one)
        return list(places.values())

    def _is_in_reach(self, places: Sequence[Proposal], *, unjudged: bool = False) -> bool:
        """Whether a variable could become a finding. No model's time is spent on any other."""
        if self._setup.options.all_signals or any(one.accepted for one in places):
            return True
        gain = self._evidence.gain(places, self._panel.judges_of if unjudged else lambda _: ())
        return sigmoid(gain) >= LEAST_SUGGESTED

    def _judge(self, variables: Variables) -> None:
        """One judge at a time, since each answer may put a variable out of the others' reach."""
        for signal in self._setup.judges:
            asked = (own for own in variables if self._is_in_reach(own, unjudged=True))
            self._panel.consult(signal, chain(*asked), chain(*variables))

    def _anneal(self, variables: Variables) -> None:
        evidence = self._evidence
        numbered = [(number, one) for number, own in enumerate(variables) for one in own]
        places = [Place(n, (one.word, one.kind), evidence.place_score(one)) for n, one in numbered]
        if places:
            shared = [evidence.shared_score(own[0]) for own in variables]
            margins = find_margins(shared, places, self._document.annealer.run)
            for (_, one), margin in zip(numbered, margins, strict=True):
                one.probability = 0.0 if margin is None else sigmoid(margin)

    def _check(self, variables: Variables) -> Variables:
        """Less the places whose edits are ungrammatical, which keep the probability they had."""
        proposals = list(chain(*variables))
        trials = [
            Trial(
                one.base, one.edit, one.word.word, one.kind, one.repair.about | {*one.repair.covers}
            )
            for one in proposals
        ]
        for one, checked in zip(proposals, self._setup.grammar.check(trials), strict=True):
            if checked.edit:
                one.edit = checked.edit
            elif not one.accepted:
                one.obstacle, one.blamed = UNGRAMMATICAL, checked.suspect
                self._document.verdicts.attach(one)
            if not (one.obstacle or self._can_take(one.word.sentence, one.edit)):
                one.obstacle = FORBIDDEN
        for places in variables:
            for one in (one for one in places if not one.is_shown):
                is_stray = self._evidence.place_score(one) <= -STRAY_COST
                one.probability = 0.0 if is_stray else sigmoid(self._evidence.gain(places))
        return self._variables(one for one in proposals if one.is_shown)

    def _can_take(self, sentence: int, edit: Edit) -> bool:
        edited = self._pools[sentence].current.edited(edit)
        is_allowed = self._pools[sentence].allows(edited.text)
        return is_allowed and self._document.file_takes(sentence, edited)

    def _is_sure(self, proposal: Proposal) -> bool:
        if proposal.obstacle or proposal.accepted is not None:
            return bool(proposal.accepted and not proposal.obstacle)
        return not proposal.repair.advisory and proposal.probability >= self._setup.confidence

    def _make(self, sure: Iterable[Proposal]) -> bool:
        """Those that can be made at once. Returns whether there were any."""
        waiting = sorted(sure, key=lambda one: -one.probability)
        unsettled = {one.word._replace(word=word) for one in waiting for word in one.words}
        edits: dict[int, Edit] = defaultdict(tuple)
        made = []
        for one in waiting:
            pool, others = self._pools[one.word.sentence], edits[one.word.sentence]
            # A word that follows another waits a round, to see what becomes of that.
            if one.repair.other in unsettled or (one.word.word, one.kind) in pool.settled:
                continue
            both = tuple(sorted(one.edit + others))
            if not others or (
                are_apart(one.edit, others) and self._can_take(one.word.sentence, both)
            ):
                edits[one.word.sentence] = both
                pool.settled.update((word, one.kind) for word in one.words)
                made.append(one)
        for sentence, edit in edits.items():
            if edit:
                self._pools[sentence].make(edit)
        for places in self._variables(made):
            self._evidence.book(places)
        self._document.made += made
        return bool(made)
