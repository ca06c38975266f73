"""Whom each "I" and "you" stands for, and what decides that person's gender."""

from collections.abc import Hashable, Sequence
from functools import cache, partial

from numpy import interp

from docdecoder.analysis.coref.cues import clause_of
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english.evidence import Clue
from docdecoder.analysis.english.grammar import marker
from docdecoder.analysis.english.lexicon import FIRST_PERSON, SECOND_PERSON
from docdecoder.analysis.english.phrases import Phrase
from docdecoder.analysis.english.stated import StatedGenders
from docdecoder.analysis.speech.conversation import Conversation
from docdecoder.analysis.speech.exchanges import Exchange, Party, called_register, may_be_reported
from docdecoder.analysis.speech.parties import Parties, Role
from docdecoder.analysis.speech.turns import Line, Turn, find_turns
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender

_UNATTRIBUTED_QUOTATION = 0.5  # that its "I" and "you" are the document's
_ANYBODY = 0.8  # that the "you" of "when you are tired" is the listener
_KNOWN = 0.6  # from here on, a role counts as its likeliest person's
# That a narrator who names no reader has the same one throughout, in a short text and a long one.
_SAME_READER = 0.9, 0.62
_SHORT_AND_LONG = 8, 24  # sentences
_SAME_USER = 0.95  # that a string of an interface speaks to its one user
_SAME_TURN = 0.9  # that one turn is said to one listener
_SUPPOSING = ("if", "unless", "when", "whenever", "whether")


def participant_of(referent: Referent) -> Phrase | None:
    """The "I" or "you" that a referent is, or is a description of."""
    pronoun = next((one for one in referent.phrases if one.kind == "pronoun"), None)
    return pronoun if pronoun and pronoun.words[0] in FIRST_PERSON | SECOND_PERSON else None


class Participants:
    def __init__(self, parties: Parties, lines: Sequence[Line], stated: StatedGenders) -> None:
        self._parties, self._stated, self._evidence = parties, stated, parties.evidence
        turns = find_turns(parties.text, lines)
        self._turn_at = {place: turn for turn in turns for place in turn.words}
        pronouns = filter(None, map(participant_of, dict.fromkeys(parties.referents.values())))
        described = [one for one in pronouns if not _is_supposed(one)]
        self.conversation = Conversation(turns, parties, self.clue, described)
        self._roles = self.conversation.roles
        self._called = cache(partial(called_register, parties.text))
        self._name = cache(self.name)
        self.speakers: dict[WordRef, Hashable] = {}
        for turn in turns:
            role = _if_known(self._roles[turn].speaker)
            speaker = self._evidence.person(role.party) if role else turn
            self.speakers |= dict.fromkeys(turn.words, speaker)

    def identify(self, pronoun: Phrase, word: WordRef) -> tuple[Hashable, Clue | None]:
        """`word` is the pronoun, or is said of it."""
        is_first, turn = pronoun.words[0] in FIRST_PERSON, self._turn_at.get(pronoun.ref)
        own, role = self._parties.referents[pronoun], self._role(pronoun)
        is_quoted = turn is not None and turn.frame is not None
        name = "I" if is_first else "you"
        label = turn.label if turn and is_first else ""
        stated = self._stated.of_name(label, word.sentence) or self._stated.of_name(
            name, word.sentence
        )
        if stated and not is_quoted:
            return label or name, Clue(None, stated, 1.0)
        who = self._evidence.person(role.party) if role else name
        if own.marked or self._stated.of_referent(own, word.sentence):
            return who, self.clue(own, word)
        if turn and role and (clue := self._role_clue(role, turn, word)):
            is_anybody = not is_first and _is_supposed(pronoun)
            return who, clue._replace(confidence=clue.confidence * (_ANYBODY if is_anybody else 1))
        is_unattributed = stated and turn and not turn.attribution
        return who, Clue(
            None, stated, _UNATTRIBUTED_QUOTATION
        ) if stated and is_unattributed else None

    def pair(self, word: WordRef) -> list[Clue | None]:
        """The speaker's and the listener's."""
        turn = self._turn_at.get(word)
        if turn is None:
            return [None, None]
        return [role and self._role_clue(role, turn, word) for role in self._roles[turn]]

    def _role_clue(self, role: Role, turn: Turn, word: WordRef) -> Clue | None:
        if turn.kind != "narration":
            return role.clue
        clue = self.clue(role.party, word)
        # Within one paragraph, no doubt about who writes comes between a clue and its word.
        is_own = clue and clue.word and self._turn_at.get(clue.word) is turn
        trust = 1.0 if is_own and role is self._roles[turn].speaker else role.confidence
        return clue and clue._replace(confidence=clue.confidence * trust)

    def narrates(self, word: WordRef) -> bool:
        return word in self._turn_at and self._turn_at[word].kind == "narration"

    def exchange(self, word: WordRef) -> Exchange:
        turn, person = self._turn_at.get(word), self._evidence.person
        if turn is None:  # a label
            return Exchange(word, Party("", ""), Party("", ""), 0.0, None, False)
        speaker, listener = map(_if_known, self._roles[turn])
        parties = self._party(speaker, word, ""), self._party(listener, word, "you")
        if turn.is_interface:
            pair: Hashable = "interface"
            confidence = _SAME_USER
        elif speaker and listener:
            pair = tuple(one.known_as or one.person for one in parties)
            confidence = min(speaker.confidence, listener.confidence)
        elif speaker and turn.kind == "narration":
            length = len(self._parties.text.sentences)
            pair = person(speaker.party)
            confidence = speaker.confidence * float(interp(length, _SHORT_AND_LONG, _SAME_READER))
        else:
            pair, confidence = turn, _SAME_TURN
        is_reported = may_be_reported(self._parties.text, turn, word)
        return Exchange(
            pair,
            *parties,
            confidence,
            None if turn.is_interface else self._called(turn),
            is_reported,
            self._listener_gender(turn, word) == "female",
            turn.kind == "narration",
            turn.is_interface,
            turn.scene if turn.kind in ("dashed", "unmarked") else None,
        )

    def _listener_gender(self, turn: Turn, word: WordRef) -> PersonGender | None:
        stated = self._stated.of_name("you", word.sentence) if turn.frame is None else None
        clue = self.pair(word)[1]
        return stated or (clue.gender if clue and clue.confidence > 1 / 2 else None)

    def _party(self, role: Role | None, word: WordRef, nobody: str) -> Party:
        if role is None:
            return Party("", nobody)
        person = self._evidence.person(role.party)
        label, name = self._parties.label(person), self._name(person)
        known_as = self._stated.name(person, label, word.sentence)
        is_named = name != "I" and (person.name or label)
        return Party(name if is_named else "", known_as or "I" * (label == "I"), person)

    def clue(self, referent: Referent, word: WordRef) -> Clue | None:
        """The user's word comes before the text's."""
        person, shown = self._evidence.person(referent), self._evidence.clue(referent, word)
        if referent.gender:  # its own words are not overruled through somebody else
            return self._stated.clue([referent], "", word.sentence, shown)
        label = self._parties.label(person)
        return self._stated.clue([referent, person], label, word.sentence, shown)

    def name(self, person: Referent) -> str:
        """As `--gender` would name them."""
        names = (
            one.spelled for one in person.phrases if one.kind == "name" and one.words == person.name
        )
        first = person.phrases[0].words[0] if person.phrases else "a speaker"
        return next(names, self._parties.label(person) or first)

    def _role(self, pronoun: Phrase) -> Role | None:
        if pronoun.ref not in self._turn_at:
            return None
        speaker, listener = self._roles[self._turn_at[pronoun.ref]]
        return speaker if pronoun.words[0] in FIRST_PERSON else listener


def _if_known(role: Role | None) -> Role | None:
    return role if role and role.confidence >= _KNOWN else None


def _is_supposed(pronoun: Phrase) -> bool:
    """In "if I were a man". "When I was a girl" is a fact."""
    clause = clause_of(pronoun.node)
    joints = [marker(clause, "mark"), *(word.lemma for word in clause.children("advmod"))]
    supposing = _SUPPOSING[:2] if pronoun.words[0] in FIRST_PERSON else _SUPPOSING
    return any(joint in supposing for joint in joints) or any(
        word.form.lower() in ("would", "'d") for word in clause.children("aux")
    )
