"""Asking the judges how much better an edited sentence reads."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from docdecoder.analysis.syntax import Sentence
from docdecoder.core.document import apply_replacements
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Edit, Replacement
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.pipeline.propose.pool import SentencePool
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.seeds.judges.base import Comparison, Judge
from docdecoder.seeds.source import Source

MASKED, NMT, CONTEXT = "judge", "nmt", "context"  # the judges, by the names of their signals
OBJECTION = "objection"  # the masked judge's, to an edit's grammar alone
JUDGED = "judged"  # 1 where the masked judge has answered
APPROVAL = "approval"  # its margin if that is for an edit, which tells more than one against
WIDEST_MARGIN = 6.0  # nats; beyond it a judge is no surer, and it must not decide alone
_MERE_PREFERENCE = 3.0  # nats; a judge likes the commoner gender this much better anyway
_CONTEXT_SENTENCES = 2
_ANYBODY = "X"
_NO_SOURCE = Source(Sentence("", ()))


class Panel:
    """A document's judges, by the name of the signal that each gives. Nothing is asked twice."""

    def __init__(self, pools: Sequence[SentencePool], judges: Mapping[str, Judge]) -> None:
        self._pools = pools
        self._judges = judges
        self._margins: dict[Hashable, float | None] = {}

    def judges_of(self, proposal: Proposal) -> list[str]:
        repair = proposal.repair
        if repair.judged != "in context":
            return [OBJECTION] * (repair.judged == "grammar")
        # The NMT model's margins are calibrated on its own output.
        is_own = self._pools[repair.word.sentence].is_generated and repair.probability is None
        return [one for one in (MASKED, *(NMT, CONTEXT) * is_own) if one in self._judges]

    def consult(
        self, signal: str, asked: Iterable[Proposal], proposals: Iterable[Proposal]
    ) -> None:
        """Add one judge's signals to those of the `proposals` that are `asked` about."""
        together = defaultdict(list)
        for one in proposals:
            if one.repair.together:
                together[one.word.sentence, one.repair.together].append(one.edit)
        pose = self._grammar_alone if signal == OBJECTION else self._in_context
        posed = {}
        for one in (one for one in asked if signal in self.judges_of(one)):
            edit = merge_edits([one.edit, *together[one.word.sentence, one.repair.together]])
            if comparison := pose(one.repair, edit):
                posed[one] = _key(signal, comparison), comparison
        if new := {key: one for key, one in posed.values() if key not in self._margins}:
            margins = self._judges[signal].margins(list(new.values()))
            self._margins.update(zip(new, margins, strict=True))
        for one, (key, _) in posed.items():
            if (margin := self._margins[key]) is not None:
                one.signals |= margin_signals(signal, margin, one.kind)

    def _in_context(self, repair: Repair, edit: Edit) -> Comparison:
        number = repair.word.sentence
        first = max(number - _CONTEXT_SENTENCES, 0)
        if repair.other:  # what comes before the word that it follows only distracts
            first = max(first, min(repair.other.sentence, number - 1))
        current = self._pools[number].current
        return Comparison(
            self._pools[number].unit.source,
            current.text,
            apply_replacements(current.text, edit),
            current.offset(repair.word.word),
            tuple((one.unit.source, one.current.text) for one in self._pools[first:number]),
        )

    def _grammar_alone(self, repair: Repair, edit: Edit) -> Comparison | None:
        """With no English, no context, no names and no noun for the person.

        The judge can then object to "une enquête mené", but not to a woman who is an engineer.
        None if the edit turns the person's noun into another, which could not be hidden.
        """
        current = self._pools[repair.word.sentence].current
        words = current.sentence.words
        anchors = {current.anchor(word) for word in (repair.word.word, *repair.about)}
        nouns = {index for index in anchors if index is not None and words[index].upos == "NOUN"}
        edited = set(current.edited_words(edit))
        if nouns & edited:
            return None
        names = {index for index, word in enumerate(words) if word.upos == "PROPN"}
        hidden = [
            Replacement(words[at].start, words[at].end, _ANYBODY) for at in (nouns | names) - edited
        ]
        offset = current.offset(repair.word.word)
        shift = sum(len(one.text) - (one.end - one.start) for one in hidden if one.end <= offset)
        old, new = (apply_replacements(current.text, [*hidden, *own]) for own in ((), edit))
        return Comparison(_NO_SOURCE, old, new, offset + shift, ())


def margin_signals(judge: str, margin: float, kind: str) -> dict[str, float]:
    """A judge's answer, bounded and halved to the size of the other signals."""
    if judge == OBJECTION:
        return {judge: max(0.0, min(-margin - _MERE_PREFERENCE, WIDEST_MARGIN)) / 2}
    # Beyond that, what a judge holds against a person's gender would be a stereotype.
    least = -_MERE_PREFERENCE if (judge, kind) == (MASKED, "gender") else -WIDEST_MARGIN
    bounded = max(least, min(margin, WIDEST_MARGIN))
    masked = {JUDGED: 1.0, APPROVAL: max(bounded, 0.0) / 2} if judge == MASKED else {}
    return {judge: bounded / 2} | masked


def _key(judge: str, comparison: Comparison) -> Hashable:
    source, old, new, focus, context = comparison
    return judge, source.text, old, new, focus, tuple(text for _, text in context)
