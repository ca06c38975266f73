"""The search over edits: propose, judge, anneal, check, and make those that are sure enough."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from docdecoder.core.progress import Stopwatch
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit
from docdecoder.pipeline.anneal.annealer import ROUNDS
from docdecoder.pipeline.anneal.evidence import Evidence
from docdecoder.pipeline.anneal.variables import Place, find_margins
from docdecoder.pipeline.check.grammar import Trial
from docdecoder.pipeline.propose.calibration import LEAST_SUGGESTED, sigmoid
from docdecoder.pipeline.propose.judging import Panel
from docdecoder.pipeline.propose.proposals import (
    FORBIDDEN,
    UNGRAMMATICAL,
    Proposal,
    merge_alike,
    propose,
)
from docdecoder.pipeline.propose.signals import fluency_signal
from docdecoder.pipeline.propose.spans import are_apart
from docdecoder.pipeline.state import DocumentState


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
            self._setup.calibration, self._setup.strengths, document.right_words
        )

    def run(self) -> None:
        for number in range(ROUNDS + 1):
            with self._stopwatch.step("expand"):
                proposals = self._document.unmade = self._propose()
            edits = [one for one in proposals if one.edit and one.accepted is not False]
            with self._stopwatch.step("judge"):
                self._judge(edits)
                if number == 0 and self._evidence.infer_trust(self._variables(edits)):
                    self._judge(edits)  # less trust has brought more edits within reach
                    self._evidence.infer_trust(self._variables(edits))
            with self._stopwatch.step("search"):
                self._anneal(proposals, self._variables(edits))
            if self._setup.options.all_signals:
                return
            with self._stopwatch.step("check"):
                self._check([one for one in edits if one.is_reported])
            if number == ROUNDS or not self._make(filter(self._is_sure, edits)):
                return

    def _propose(self) -> list[Proposal]:
        document, fluency = self._document, self._setup.word_models.get("fluency")
        repairs = [(name, one) for name, one in document.wishes() if isinstance(one, Repair)]
        proposals = list(propose(self._pools, repairs))
        for one in (one for one in proposals if one.edit):
            one.plugin_gains = self._plugin_gains(one)
            one.signals |= fluency_signal(one.repair, one.before, one.after, fluency)
        proposals = merge_alike(sorted(proposals, key=lambda one: -self._evidence.gain([one])))
        for one in proposals:
            document.verdicts.attach(one)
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

    def _variables(self, edits: Iterable[Proposal]) -> list[list[Proposal]]:
        """Each with its places. One that brings its own probability has had its evidence added."""
        places: dict[Hashable, list[Proposal]] = defaultdict(list)
        for one in edits:
            stands_alone = self._setup.profile.method.greedy or one.repair.probability is not None
            places[one if stands_alone else one.variable].append(one)
        return list(places.values())

    def _judge(self, edits: Sequence[Proposal]) -> None:
        """Only where the answer could lead to a suggestion."""
        asked = [
            one
            for places in self._variables(edits)
            if self._setup.options.all_signals
            or sigmoid(self._evidence.gain(places, self._panel.judges_of)) >= LEAST_SUGGESTED
            for one in places
        ]
        self._panel.consult(asked, edits)

    def _anneal(self, proposals: Iterable[Proposal], variables: list[list[Proposal]]) -> None:
        evidence = self._evidence
        for one in proposals:  # for those that the search does not see
            one.probability = sigmoid(evidence.gain([one]))
        variables = [own for own in variables if sigmoid(evidence.gain(own)) >= LEAST_SUGGESTED]
        numbered = [(number, one) for number, own in enumerate(variables) for one in own]
        places = [Place(n, (one.word, one.kind), evidence.place_score(one)) for n, one in numbered]
        if places:
            shared = [evidence.shared_score(own[0]) for own in variables]
            margins = find_margins(shared, places, self._document.annealer.run)
            for (_, one), margin in zip(numbered, margins, strict=True):
                one.probability = 0.0 if margin is None else sigmoid(margin)

    def _check(self, proposals: Sequence[Proposal]) -> None:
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
