"""The check's steps in order. docs/internals/check.md has the method."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from docdecoder.languages.forms import Edit, Replacement
from docdecoder.pipeline.check.agreement import Straggler, clashing_nouns, stragglers
from docdecoder.pipeline.check.doubts import LIMIT, doubts_about, is_term, needs_judge
from docdecoder.pipeline.check.edited import Change, Edited
from docdecoder.pipeline.check.followers import following_pronouns
from docdecoder.pipeline.check.trials import Checked, Trial
from docdecoder.pipeline.propose.spans import are_apart
from docdecoder.seeds.judges.base import Judge

__all__ = ["Checked", "GrammarCheck", "Trial"]

_AGREES = 3.0  # nats: a straggler's other form must lead by this, and owe as much to the edit
_MERE_TASTE = 3.0  # nats; a judge likes the commoner gender or register this much better anyway
_ATTACHED = ("DET", "ADP", "SCONJ", "CCONJ")


class Objection(NamedTuple):
    change: Change
    weight: float  # in nats; from `LIMIT` on, the word fails
    causes: tuple[str, ...]


class GrammarCheck:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def check(self, trials: Sequence[Trial]) -> list[Checked]:
        """Each answer depends on its own trial alone."""
        edits = [Edited(trial, trial.edit) for trial in trials]
        for one in edits[:1]:
            one.before.language.analyse(own.after for own in edits if own.changes)
        return [self._check(one) if one.changes else Checked(one.edit) for one in edits]

    def objections(self, edited: Edited) -> list[Objection]:
        """To each changed word. The judge is asked only about those that are in doubt."""
        found = []
        for change in edited.changes:
            doubts = doubts_about(edited, change)
            weight = sum(doubts.values())
            if needs_judge(doubts):
                (lead,) = self._judge.preferences([edited.slot(change.replacement)])
                weight -= lead if lead > 0 else min(lead + _MERE_TASTE, 0.0)
            found.append(Objection(change, weight, tuple(doubts)))
        return found

    def _check(self, edited: Edited) -> Checked:
        if failing := self._failing(edited):
            rest = Edited(edited.trial, _without(edited, failing))
            if not rest.changes or self._failing(rest):
                return _refusal(edited, (one.change.word for one in failing))
            edited = rest
        if clashing := list(clashing_nouns(edited)):
            return _refusal(edited, clashing)
        edit = edited.edit
        for pronoun, mend in following_pronouns(edited):
            if mend is None or (joined := _joined(edit, mend)) is None:
                return _refusal(edited, [pronoun])
            edit = joined
        for straggler in stragglers(edited):
            if form := self._agreeing_form(edited, straggler):
                edit = _joined(edit, [form]) or edit
        return Checked(edit)

    def _failing(self, edited: Edited) -> list[Objection]:
        return [one for one in self.objections(edited) if one.weight >= LIMIT]

    def _agreeing_form(self, edited: Edited, straggler: Straggler) -> Replacement | None:
        """The judge is asked with the edit and without, so that its taste for a form cancels."""
        if straggler.is_sure:
            return straggler.forms[0]
        leads = self._judge.preferences([edited.slot(form) for form in straggler.forms])
        lead, form = max(zip(leads, straggler.forms, strict=True))
        if lead < _AGREES:
            return None
        anyway = self._judge.preferences([edited.slot(form, is_alone=True)])[0]
        return form if lead - anyway >= _AGREES else None


def _without(edited: Edited, failing: Sequence[Objection]) -> Edit:
    """The edit less some words, and those that change only for their sake.

    Nothing is left if one of them cannot be spared.
    """
    words, gone = edited.words, {one.change.word for one in failing}
    if not all(_can_spare(edited, one) for one in failing):
        return ()
    for _, index in reversed(edited.changes):
        word = words[index]
        is_modifier = word.deprel in ("det", "amod") and word.head in gone
        if is_modifier or (word.upos in _ATTACHED and index + 1 in gone):
            gone.add(index)
    dropped = {one.replacement for one in edited.changes if one.word in gone}
    return tuple(one for one in edited.edit if one not in dropped)


def _can_spare(edited: Edited, objection: Objection) -> bool:
    """The rest serves a term or a pronoun, and a verb that stayed would leave two registers."""
    change = objection.change
    if edited.trial.kind == "address":
        return objection.weight >= 2 * LIMIT
    if edited.before.sentence.children(change.word, "acl:relcl"):
        return False  # its clause may have changed with it
    return not is_term(edited, change) and edited.old_reading(change.word).upos != "PRON"


def _joined(edit: Edit, more: Iterable[Replacement]) -> Edit | None:
    """None if they overlap."""
    new = set(more) - set(edit)
    return tuple(sorted({*edit, *new})) if are_apart(new, edit) else None


def _refusal(edited: Edited, words: Iterable[int]) -> Checked:
    """It names the first run of words among those to blame."""
    places = sorted(words)
    last = next(at for at in places if at + 1 not in places)
    return Checked((), edited.before.text[edited.words[places[0]].start : edited.words[last].end])
