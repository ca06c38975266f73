"""What a document says about each referent's gender."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.linking import Pronoun
from docdecoder.analysis.coref.scenes import Pointers
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender

_LEAST_CONFIDENCE = 0.3
_SAME_PERSON = 0.8  # from here on, a description and a name are one person
_EXTERNAL_CONFIDENCE = 0.9  # other resolvers give none of their own
_AS_GOOD = 0.7  # the share of the best clue's confidence at which a nearer clue replaces it


class Clue(NamedTuple):
    word: WordRef | None  # None for the user's setting
    gender: PersonGender
    confidence: float
    label: str = ""  # a speaker's label that shows it, before `word`


class Evidence:
    """Clues by referent. Referents that turn out to be one person share theirs."""

    def __init__(self, referents: Iterable[Referent]) -> None:
        self._clues: dict[Referent, list[Clue]] = defaultdict(list)
        self._same_as: dict[Referent, Referent] = {}
        self._verdicts: dict[Referent, list[Clue]] = {}
        for referent in referents:
            if (marked := referent.marked) and marked.gender:
                self._clues[referent].append(Clue(marked.evidence, marked.gender, 1.0))

    def person(self, referent: Referent) -> Referent:
        """The referent that stands for all those that are the same person."""
        while referent in self._same_as:
            referent = self._same_as[referent]
        return referent

    def join(self, referent: Referent, main: Referent, confidence: float = 1.0) -> None:
        referent, main = self.person(referent), self.person(main)
        if referent is not main:
            self._same_as[referent] = main
            self._add(main, self._clues.pop(referent, []), confidence)

    def add_clue(self, referent: Referent, clue: Clue) -> None:
        self._add(referent, [clue], 1.0)

    def add_pronouns(self, pronouns: Iterable[Pronoun], own: Mapping[Phrase, Referent]) -> None:
        for pronoun in pronouns:
            referent, confidence = pronoun.best
            if confidence >= _LEAST_CONFIDENCE:
                self.join(own[pronoun.phrase], referent, confidence)

    def add_gendered_words(
        self, links: Iterable[tuple[Phrase, Phrase, float]], own: Mapping[Phrase, Referent]
    ) -> None:
        for mention, shown, confidence in links:
            marked = shown if shown.gender else own[shown].marked
            if confidence >= _LEAST_CONFIDENCE and marked and marked.gender:
                self.add_clue(own[mention], Clue(marked.evidence, marked.gender, confidence))

    def add_names(self, pointers: Iterable[Pointers], own: Mapping[Phrase, Referent]) -> None:
        """A description has its name's gender, wherever in the document that is shown."""
        found = []
        for mention, _, nouns, _ in pointers:
            chances: dict[Referent, float] = defaultdict(float)
            for name, chance in nouns.items() if not own[mention].name else ():
                chances[own[name]] += chance
            if chances and mention.kind == "noun":
                named = max(chances, key=lambda one: chances[one])
                found.append((own[mention], named, chances[named], self.clue(named, mention.ref)))
        for referent, named, chance, clue in found:
            if clue and chance * clue.confidence >= _LEAST_CONFIDENCE:
                self._add(referent, [clue], chance)
            if chance >= _SAME_PERSON and not self.person(referent).name:
                self.join(referent, named, chance)

    def add_chains(
        self, chains: Sequence[Chain], text: Text, referents: Mapping[Phrase, Referent]
    ) -> None:
        for chain in chains:
            phrases = [p for ref in chain if (p := text.phrase_at(ref)) and not p.plural]
            members = [referents[phrase] for phrase in phrases]
            if any(member.is_person for member in members):
                main = max(members, key=lambda m: (len(m.name), m.phrases[0].kind != "pronoun"))
                for member in members:
                    self.join(member, main, _EXTERNAL_CONFIDENCE)

    def clue(self, referent: Referent, near: WordRef) -> Clue | None:
        """The clue that decides the gender at one place in the text."""
        if (marked := referent.marked) and marked.gender:
            return Clue(marked.evidence, marked.gender, 1.0)
        person = self.person(referent)
        if person not in self._verdicts:
            self._verdicts[person] = _decisive(self._clues[person], is_named=bool(person.name))
        clues = self._verdicts[person]
        place = bisect_left(clues, near, key=lambda clue: clue.word or near)
        # On a tie the later clue wins, since a pronoun follows its noun.
        return min(
            reversed(clues[max(place - 1, 0) : place + 1]),
            key=lambda clue: abs((clue.word or near).sentence - near.sentence),
            default=None,
        )

    def _add(self, referent: Referent, clues: Iterable[Clue], confidence: float) -> None:
        self._verdicts.pop(self.person(referent), None)
        self._clues[self.person(referent)] += [
            clue._replace(confidence=clue.confidence * confidence) for clue in clues
        ]


def _decisive(clues: Sequence[Clue], *, is_named: bool) -> list[Clue]:
    """One clue, or several in text order where "the driver" is now a man and now a woman."""
    if not clues:
        return []
    most = max(clue.confidence for clue in clues)
    strong = sorted(clue for clue in clues if clue.confidence >= _AS_GOOD * most)
    if not is_named and len({clue.gender for clue in strong}) > 1:
        return strong
    votes: dict[PersonGender, float] = defaultdict(float)
    for clue in clues:
        votes[clue.gender] += clue.confidence**2
    gender = max(votes, key=lambda gender: votes[gender])
    best = max((clue for clue in clues if clue.gender == gender), key=lambda c: c.confidence)
    # A name that is often mentioned always draws a few pronouns of other people.
    shares = {own: vote ** (1 + is_named) for own, vote in votes.items()}
    return [best._replace(confidence=best.confidence * shares[gender] / sum(shares.values()))]
