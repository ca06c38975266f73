"""The people of a document, each with a gender and the words that may show it."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.identity import Referent, find_referents, shared_surnames
from docdecoder.analysis.coref.linking import Pronoun, gendered_words, link_pronouns
from docdecoder.analysis.coref.pointers import find_pointers
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.entities import Mention, Person
from docdecoder.analysis.english.evidence import Clue, Evidence
from docdecoder.analysis.english.groups import FindAnaphors, Group, group_words
from docdecoder.analysis.english.nominals import nominal_words
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.english.predicates import find_predicates, is_active
from docdecoder.analysis.english.relations import mutual_clues
from docdecoder.analysis.english.stated import StatedGenders
from docdecoder.analysis.speech.participants import Participants, participant_of
from docdecoder.analysis.speech.parties import Parties
from docdecoder.analysis.speech.turns import Line, find_turns
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.document import PersonGender
from docdecoder.core.project import Character

_DOUBTFUL_NOUN = 0.7  # "she is a valkyrie", but also "she is a mystery"
_ADDED_PRONOUN = 0.85  # that a pronoun which the English lacks stands for the verb's subject
_SHARED_SURNAME = 0.6  # that it means its first bearer, and not another of the family
_OF_THEMSELVES = 0.01  # a factor on the odds that speakers call themselves he or she

_Rows = list[tuple[Mention, Clue | None]]


class _Several(NamedTuple):
    name: str
    word: WordRef | None = None  # that first names the members


def find_people(
    sentences: Sequence[Sentence],
    *,
    given: Sequence[Character] = (),
    lines: Sequence[Line] = (),
    anaphors: FindAnaphors = lambda _: (),
    chains: Sequence[Chain] | None = None,
    reader: Reader | None = None,
) -> list[Person]:
    cast = Cast(Text(sentences), given, lines, chains, reader or Reader())
    return cast.people(anaphors)


class Cast:
    """Who is in an English document.

    `lines` has an entry for each sentence. `chains` come from another resolver and replace our
    resolution of pronouns.
    """

    def __init__(
        self,
        text: Text,
        given: Sequence[Character],
        lines: Sequence[Line],
        chains: Sequence[Chain] | None,
        reader: Reader,
    ) -> None:
        lines = lines or [Line()] * len(text.sentences)
        self.text = text
        self.referents = find_referents(self.text)
        self._predicates = list(find_predicates(text))
        self.evidence = Evidence(dict.fromkeys(self.referents.values()))
        segments = [line.segment for line in lines]
        self.stated = StatedGenders(given, self.text, self.referents, segments)
        self.pronouns: list[Pronoun] = []  # each he and she, if we resolved them
        if chains is None:
            self._resolve(lines, reader)
        else:
            self.evidence.add_chains(chains, self.text, self.referents)
        for referent, clue in list(mutual_clues(text, self.referents, self.evidence)):
            self.evidence.add_clue(referent, clue)
        self.stated.join(self.evidence)
        parties = Parties(self.text, self.referents, self.evidence)
        self.participants = Participants(parties, lines, self.stated)

    def _resolve(self, lines: Sequence[Line], reader: Reader) -> None:
        text, referents, stated = self.text, self.referents, self.stated.of_referent
        if self.stated:  # a screen knows only the genders that the English gives
            reader = reader.unscreened
        pointers = find_pointers(text, referents, self._predicates, reader)
        pronouns = link_pronouns(pointers, referents, stated)
        for turn in find_turns(text, lines) if pronouns else ():
            if turn.attribution and turn.kind == "quoted":
                for phrase in (p for p in map(text.phrase_at, turn.words) if p and p in pronouns):
                    pronouns[phrase].weigh({referents[turn.attribution.speaker]: _OF_THEMSELVES})
        self.pronouns = list(pronouns.values())
        self.evidence.add_pronouns(self.pronouns, referents)
        shown = gendered_words(pointers, text, referents, pronouns)
        self.evidence.add_gendered_words(shown, referents)
        self.evidence.add_names(pointers, referents)

    def people(self, anaphors: FindAnaphors) -> list[Person]:
        """In the order of their first mention."""
        found: dict[tuple[Hashable, PersonGender | None], _Rows] = defaultdict(list)
        shared = shared_surnames(self.referents.values())
        for phrase, word, trust in self._words():
            name = phrase.describes or phrase
            if name.kind == "name" and not name.gender and name.words in shared:
                trust *= _SHARED_SURNAME
            if identified := self._identify(self.referents[phrase], word):
                who, clue = identified
                confidence = trust * clue.confidence if clue else trust
                is_participant = bool(participant_of(self.referents[phrase]))
                mention = Mention(
                    word, confidence, is_participant, self.participants.narrates(word)
                )
                found[who, clue.gender if clue else None].append((mention, clue))
        people = [self._person(who, gender, rows) for (who, gender), rows in found.items()]
        people += self._groups(anaphors)
        known = {mention.word for person in people for mention in person.mentions}
        for word, stated in (one for one in self.stated.unparsed if one[0] not in known):
            people.append(Person(self.text.node(word).form, stated, (Mention(word, 1.0),)))
        return sorted(people, key=lambda person: person.mentions[0].word)

    def _groups(self, anaphors: FindAnaphors) -> Iterator[Person]:
        """Those whose gender the user states, and those whose members' genders are known."""
        found: dict[tuple[_Several, PersonGender], _Rows] = defaultdict(list)
        for nominal, word in nominal_words(self.text) if self.stated else ():
            stated = self.stated.of_plural(
                self.text.node(nominal.word), nominal.name, word.sentence
            )
            if stated and nominal.is_plural and nominal.name != "you":
                mention = Mention(word, 1.0, is_participant=True)
                found[_Several(nominal.name), stated].append((mention, Clue(None, stated, 1.0)))
        known = {mention.word for rows in found.values() for mention, _ in rows}
        speakers = self.participants.speakers
        for group, word in group_words(self.text, speakers, anaphors, self._group_clue):
            if word not in known and (clue := self._group_clue(group)):
                confidence = group.confidence * clue.confidence
                mention = Mention(word, confidence, True, self.participants.narrates(word))
                found[_Several("the group", group.word), clue.gender].append((mention, clue))
        return (self._person(who, gender, rows) for (who, gender), rows in found.items())

    def _words(self) -> Iterator[tuple[Phrase, WordRef, float]]:
        """Each word that may show gender, its phrase, and how sure the link between them is."""
        for phrase in self.text:
            # A possessive agrees with what is owned, and a reflexive with nothing.
            is_silent = phrase.kind == "pronoun" and (
                phrase.role == "possessor" or phrase.words[0].endswith(("self", "hers", "his"))
            )
            is_silent |= phrase.words[0] in ("anyone", "anybody")
            if not (phrase.plural or is_silent or _is_namesake(phrase)):
                is_doubtful = phrase.animacy == "thing" and (
                    phrase.describes or not self.referents[phrase].is_person
                )
                yield phrase, phrase.ref, _DOUBTFUL_NOUN if is_doubtful else 1.0
        for phrase, word in self._predicates:
            # "The ship was old, but she was fast": the adjective follows the noun's own gender.
            is_person = phrase.animacy != "thing" or self.referents[phrase].is_person
            if is_person and not phrase.plural and not _is_namesake(phrase):
                node = self.text.node(word)
                yield phrase, word, _ADDED_PRONOUN if is_active(node) else 1.0

    def _identify(self, referent: Referent, word: WordRef) -> tuple[Hashable, Clue | None] | None:
        """Who a referent is and what decides their gender; None if it is nobody."""
        if pronoun := participant_of(referent):
            return self.participants.identify(pronoun, word)
        clue = self.participants.clue(referent, word)
        return (self.evidence.person(referent), clue) if clue or referent.is_person else None

    def _group_clue(self, group: Group) -> Clue | None:
        """One man makes a group masculine, and it takes every member to make it feminine."""
        clues = [self._member_clue(one) for one in group.members]
        clues = clues or self.participants.pair(group.word)
        if men := [one for one in clues if one and one.gender == "male"]:
            return max(men, key=lambda clue: clue.confidence)
        women = [one for one in clues if one and one.gender == "female"]
        if not women or len(women) < len(clues):
            return None
        shown = next((one for one in women if one.word), women[0])
        return shown._replace(confidence=math.prod(one.confidence for one in women))

    def _member_clue(self, member: Phrase) -> Clue | None:
        if member.plural:
            gender = lexicon.noun_gender(member.words[0])
            return Clue(member.ref, gender, 1.0) if gender else None
        identified = self._identify(self.referents[member], member.ref)
        return identified[1] if identified else None

    def _person(self, who: Hashable, gender: PersonGender | None, rows: _Rows) -> Person:
        rows.sort(key=lambda row: row[0].word)
        mentions, clue = tuple(row[0] for row in rows), rows[0][1]
        if isinstance(who, _Several):
            name = who.name
        else:
            name = self.participants.name(who) if isinstance(who, Referent) else str(who)
        word, label = (clue.word, clue.label) if clue else (None, "")
        return Person(name, gender, mentions, word, label, isinstance(who, _Several))


def _is_namesake(phrase: Phrase) -> bool:
    """One mistagged mention must not make a person of a firm, or of "the Law"."""
    is_firm = phrase.animacy == "thing" and phrase.node.entity == "ORG"
    has_article = [word.lemma for word in phrase.node.dependents] == ["the"]
    return phrase.kind == "name" and (is_firm or has_article)
