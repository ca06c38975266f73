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
    # In a conversation the gender can be surer than the person, as between two women.
    clue: Clue | None = None


class Roles(NamedTuple):
    speaker: Role
    listener: Role | None = None


class Parties:
    def __init__(
        self, text: Text, referents: Mapping[Phrase, Referent], evidence: Evidence
    ) -> None:
        self.text, self.referents, self.evidence = text, referents, evidence
        self._labels: dict[Referent, str] = {}  # by person
        self._by_name: dict[tuple[str, ...], Referent] = {}
        for referent in referents.values():
            if referent.is_person and referent.name:
                for name in (referent.name, referent.name[:1], referent.name[-1:]):
                    self._by_name.setdefault(name, referent)

    def label(self, party: Referent) -> str:
        """As `--gender` would name a speaker who has no name in the text."""
        return self._labels.get(self.evidence.person(party), "")

    def join(self, party: Referent, main: Referent) -> None:
        label = self.label(main) or self.label(party)
        self.evidence.join(party, main)
        self._labels[self.evidence.person(main)] = label

    def somebody(self, label: str = "") -> Referent:
        """One whom no phrase of the text stands for."""
        party = Referent(is_person=True)
        if label:
            self._labels[self.evidence.person(party)] = label
        return party

    def labelled(self, label: str, place: WordRef) -> Referent:
        """A label such as "MOTHER" shows a gender, though it is no word of the text."""
        words = tuple(label.lower().split())
        party = self._by_name.setdefault(words, Referent(name=words, is_person=True))
        if not self.label(party):
            self._labels[self.evidence.person(party)] = label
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
