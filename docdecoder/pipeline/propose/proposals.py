"""The one record of an edit, from its proposal to the report."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Replacement, apply_replacements
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit
from docdecoder.pipeline.propose.calibration import LEAST_SUGGESTED
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.pipeline.propose.pool import SentencePool
from docdecoder.pipeline.propose.signals import edit_signals, seed_signals
from docdecoder.pipeline.propose.spans import compose

UNGRAMMATICAL = "No edit that is sure to be grammatical was found, so please mend this by hand"
FORBIDDEN = "The file cannot take this edit here, so please make it by hand"


@dataclass(eq=False)
class Proposal:
    """One place of a variable: an edit, its evidence, and what has become of it."""

    feature: str
    repair: Repair
    base: Candidate  # the translation that `edit` is of
    edit: Edit  # empty if there is none to offer
    words: list[int]  # all the English words that ask for the edit
    signals: dict[str, float] = field(default_factory=dict)
    shared_signals: dict[str, float] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)  # of signals that other features added
    plugin_gains: dict[str, float] = field(default_factory=dict)  # by their factors, in nats
    repeats_slip: bool = False  # an earlier place of its variable is a slip too
    obstacle: str = ""  # why the edit cannot be made
    blamed: str = ""  # the words for which the check on grammar has refused it
    id: str = ""
    accepted: bool | None = None  # by the user; None if undecided
    probability: float = 0.0
    gains: dict[str, float] = field(default_factory=dict)  # by feature, in nats, once it is made

    @property
    def word(self) -> WordRef:
        return self.repair.word

    @property
    def kind(self) -> str:
        return self.repair.kind

    @cached_property
    def variable(self) -> Hashable:
        decision = self.repair.decision
        return self.kind, self.word if decision is None else decision

    @property
    def before(self) -> str:
        return self.base.text

    @property
    def after(self) -> str:
        return apply_replacements(self.base.text, self.edit)

    @property
    def is_reported(self) -> bool:
        return self.probability >= LEAST_SUGGESTED or self.accepted is not None

    @property
    def suspect(self) -> Edit:
        """The words to look at where there is no edit, each replaced by itself."""
        return tuple(Replacement(a, b, self.before[a:b]) for a, b in self.repair.suspect)

    @property
    def is_shown(self) -> bool:
        """Whether the user is offered its edit."""
        return bool(self.edit) and self.obstacle != UNGRAMMATICAL

    @property
    def replacements(self) -> Edit:
        """Its edit or suspect words, with their spans in the seed. A reworded seed has none."""
        if (earlier := self.base.replacements) is None:
            return ()
        both = compose(earlier, self.edit or self.suspect, self.before)
        return tuple(one for one in both if one not in earlier)


def propose(
    pools: Sequence[SentencePool], repairs: Iterable[tuple[str, Repair]]
) -> Iterator[Proposal]:
    """One for each word and edit. Features that ask for the same pool their signals."""
    found: dict[tuple[WordRef, str, Hashable], Proposal] = {}
    for feature, repair in repairs:
        pool = pools[repair.word.sentence]
        if pool.unit.locked or pool.is_typed or (repair.word.word, repair.kind) in pool.settled:
            continue
        edit, is_borrowed = pool.edit_for(repair)
        if edit and not pool.allows(apply_replacements(pool.current.text, edit)):
            edit = ()
        if not (edit or repair.suspect):
            continue
        key = repair.word, repair.kind, edit or repair.suspect
        is_learnt = bool(edit) and repair.probability is None
        if key not in found:
            found[key] = Proposal(feature, repair, pool.current, edit, [repair.word.word])
            if is_learnt:
                found[key].signals = _edit_signals(pool, repair, edit, is_borrowed)
                found[key].shared_signals = seed_signals(pool, repair) | {**repair.shared_signals}
        if is_learnt:
            _add_signals(found[key], feature, repair)
    yield from found.values()


def _edit_signals(
    pool: SentencePool, repair: Repair, edit: Edit, is_borrowed: bool
) -> dict[str, float]:
    """They are the same in every round and revision that leaves the sentence as it is."""
    key = pool.current, repair.word, repair.about, repair.covers, edit, is_borrowed
    if key not in pool.edit_signals:
        pool.edit_signals[key] = edit_signals(pool, repair, edit, is_borrowed=is_borrowed)
    return dict(pool.edit_signals[key])


def _add_signals(proposal: Proposal, feature: str, repair: Repair) -> None:
    if feature != proposal.feature:
        proposal.owners |= dict.fromkeys(repair.signals.keys() - proposal.signals.keys(), feature)
    proposal.signals |= {name: float(value) for name, value in repair.signals.items()}


def merge_alike(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Several words may ask for one change, as a noun and its predicate do. The first one stays."""
    kept: dict[int, list[Proposal]] = defaultdict(list)
    for proposal in proposals:
        own = kept[proposal.word.sentence]
        if first := next((one for one in own if _are_one_change(one, proposal)), None):
            first.edit = merge_edits([first.edit, proposal.edit])
            first.words = sorted({*first.words, *proposal.words})
        else:
            own.append(proposal)
    return [proposal for sentence in sorted(kept) for proposal in kept[sentence]]


def mark_repeated_slips(proposals: Iterable[Proposal]) -> None:
    """One fallback explains a whole chain of wrong words, but each slip is an error of its own."""
    seen = set()
    for one in (one for one in proposals if one.repair.is_slip):
        one.repeats_slip = one.variable in seen
        seen.add(one.variable)


def _are_one_change(one: Proposal, other: Proposal) -> bool:
    if one.edit and (one.word, one.variable) == (other.word, other.variable):
        return True
    is_related = one.repair.together and one.repair.together == other.repair.together
    is_same = one.edit and one.edit == other.edit
    return bool(is_same or (is_related and set(one.edit) & set(other.edit)))
