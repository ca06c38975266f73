"""Whether an edit of a system's output moves towards the reference or away from it."""

from typing import Literal

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.anaphora import agree
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.state import DocumentState

Direction = Literal["towards", "away", "unclear"]


class Reference:
    """The reference's readings of the words of a document that a system has translated too.

    The two need not share a word, so only the word that the edit is about is compared.
    """

    def __init__(self, reference: DocumentState, system: DocumentState) -> None:
        self._system = system
        self._pools = reference.pools
        # The two translations may cut a segment into other sentences.
        self._words = {
            (unit.segment, unit.offset + word.start): WordRef(number, index)
            for number, unit in enumerate(reference.passage.units)
            for index, word in enumerate(unit.source.sentence.words)
        }

    def direction(self, proposal: Proposal) -> Direction:
        before, after = proposal.base, proposal.base.edited(proposal.edit)
        old, new = (candidate.reading(proposal.word.word) for candidate in (before, after))
        place = self._place(proposal.word)
        if old is None or new is None or place is None:
            return "unclear"
        right = self._read(proposal.word)
        if proposal.kind in ("term", "glossary"):
            return self._term_direction(proposal, old, new, place)
        if proposal.kind == "pronoun":
            return self._pronoun_direction(proposal, old, new, right)
        if right is None or right.fixed or right.gender is None or new.gender is None:
            return "unclear"
        return "towards" if right.allows(new.gender) else "away"

    def _term_direction(
        self, proposal: Proposal, old: Reading, new: Reading, place: WordRef
    ) -> Direction:
        reference = self._pools[place.sentence].seed
        readings = (reference.reading(word) for word in range(len(reference.source.words)))
        lemmas = [reading and reading.lemma for reading in readings]
        right = lemmas[place.word]
        if old.lemma in lemmas and right != old.lemma:
            return "away"  # the word that goes is there to translate another
        if right == new.lemma:
            return "towards"
        # A glossary overrules the reference.
        return "away" if right == old.lemma and proposal.kind == "term" else "unclear"

    def _pronoun_direction(
        self, proposal: Proposal, old: Reading, new: Reading, right: Reading | None
    ) -> Direction:
        pronouns = self._system.context.target.pronouns
        default, evidence = pronouns.default_gender, proposal.repair.evidence
        if right is None or right.gender is None:
            # The translator may have seen no noun behind it.
            is_neutral = right is not None and right.form.lower() in pronouns.for_clauses
            if is_neutral and evidence is None:
                return "towards"
            return "away" if is_neutral and old.gender == default else "unclear"
        if evidence is None:
            return "towards" if right.allows(default) else "away"
        noun = self._read(evidence)
        if noun is None or noun.gender is None:
            return "unclear"
        # The reference may have a noun of another gender, so what counts is whether it agrees.
        if not agree(self._system.context, right, noun):
            return "away"
        return "unclear" if noun.gender != new.gender and noun.gender == old.gender else "towards"

    def _place(self, word: WordRef) -> WordRef | None:
        unit = self._system.passage.units[word.sentence]
        return self._words.get((unit.segment, unit.offset + self._system.context.word(word).start))

    def _read(self, word: WordRef) -> Reading | None:
        place = self._place(word)
        return place and self._pools[place.sentence].seed.reading(place.word)
