"""Those who speak and listen, as referents among the others."""

from collections.abc import Mapping
from typing import NamedTuple

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.evidence import Clue, Evidence
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.speech.vocatives import Address
from docdecoder.analysis.syntax import WordRef


class Role(NamedTuple):
    party: Referent
    confidence: float  # that this is who has the role

    def times(self, chance: float) -> "Role":
        return Role(self.party, self.confidence * chance)


class Roles(NamedTuple):
    speaker: Role
    listener: Role | None = None


class Parties:
    def __init__(
        self, text: Text, referents: Mapping[Phrase, Referent], evidence: Evidence
    ) -> None:
        self.text, self.referents, self.evidence = text, referents, evidence
        self.labels: dict[Referent, str] = {}  # as `--gender` would name them
        self._nameless: set[Referent] = set()
        self._by_name: dict[tuple[str, ...], Referent] = {}
        for referent in referents.values():
            if referent.is_person and referent.name:
                for name in (referent.name, referent.name[:1], referent.name[-1:]):
                    self._by_name.setdefault(name, referent)

    def somebody(self, label: str = "") -> Referent:
        """One who may yet turn out to be one of the others."""
        party = Referent(is_person=True)
        self._nameless.add(party)
        if label:
            self.labels[party] = label
        return party

    def labelled(self, label: str, place: WordRef) -> Referent:
        """A label such as "MOTHER" shows a gender, though it is no word of the text."""
        words = tuple(label.lower().split())
        party = self._by_name.setdefault(words, Referent(name=words, is_person=True))
        if party not in self.labels:
            self.labels[party] = label
            if gender := next(filter(None, map(lexicon.title_gender, words)), None):
                self.evidence.add_clue(party, Clue(place, gender, 1.0, label))
        return party

    def addressed(self, address: Address) -> Referent:
        phrases = (self.text.phrase_at(place) for place in address.words)
        named = next((one for one in phrases if one and one.kind == "name"), None)
        if named and address.name:
            party = self.referents[named]
        elif address.name:
            party = self.labelled(" ".join(address.name).title(), address.words[0])
        else:
            party = self.somebody()
        if address.gender:
            self.evidence.add_clue(party, Clue(address.evidence, address.gender, 1.0))
        return party

    def are_one(self, one: Role | None, other: Role | None) -> bool:
        person = self.evidence.person
        return bool(one and other and person(one.party) is person(other.party))

    def is_nameless(self, role: Role) -> bool:
        return self.evidence.person(role.party) in self._nameless

    def identify(self, one: Role, other: Role, chance: float) -> None:
        """Make two one, if either is nameless."""
        if self.is_nameless(other):
            one, other = other, one
        if self.is_nameless(one):
            self.evidence.join(
                one.party, other.party, chance * min(one.confidence, other.confidence)
            )
