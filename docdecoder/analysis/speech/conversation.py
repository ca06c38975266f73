"""Who speaks each turn and to whom, from tags, labels, vocatives and the taking of turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from docdecoder.analysis.english.lexicon import FIRST_PERSON, word_list
from docdecoder.analysis.english.phrases import Phrase
from docdecoder.analysis.speech.letters import narration_roles
from docdecoder.analysis.speech.parties import Parties, Role, Roles
from docdecoder.analysis.speech.quotations import may_talk
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.speech.vocatives import find_vocative

# How often each step is taken to be right.
_CALLED = 0.98  # the listener is whom the turn calls by name, or whom its tag names
_ANSWERED = 0.96  # neighbours in an exchange talk to each other
_ALTERNATING = 0.94  # an untagged turn is by whom the last one was said to
_BYSTANDER = 0.9  # the listener is the one other person in the paragraph
_SIDE_BY_SIDE = 0.6  # newspapers put quotations together that answer nothing
_CROWDED = 0.8  # a factor where three or more talk

_MOST_SENTENCES_BETWEEN = 6  # two turns of one conversation
_SHORT_WORDS = 14  # people in talk are brief


@dataclass(eq=False)
class _Utterance:
    turn: Turn
    forms: list[str]
    speaker: Role | None
    listener: Role | None

    @property
    def asks(self) -> bool:
        return "?" in self.forms

    @property
    def replies(self) -> bool:
        opening = next((form for form in self.forms if form.isalpha()), "")
        tag = self.turn.attribution
        return opening in word_list("answers") or (tag is not None and tag.is_reply)


@dataclass(eq=False)
class _Speech:
    """The utterances in a row of one speaker."""

    speaker: Role
    utterances: list[_Utterance] = field(default_factory=list)
    link: float = 0.0  # the chance that this and the speech before are said to each other

    @property
    def called(self) -> Role | None:
        return next((one.listener for one in reversed(self.utterances) if one.listener), None)


def assign_roles(turns: Sequence[Turn], parties: Parties) -> dict[Turn, Roles]:
    return _Conversation(turns, parties).roles


class _Conversation:
    def __init__(self, turns: Sequence[Turn], parties: Parties) -> None:
        self._parties = parties
        self._speeches: list[_Speech] = []
        self.roles = dict(narration_roles([t for t in turns if t.kind == "narration"], parties))
        for turn in (one for one in turns if one.kind != "narration"):
            own = self._read(turn)
            if turn.kind != "aside" and any(map(str.isalpha, own.forms)):
                self._take_turn(own)
            self.roles[turn] = Roles(own.speaker or Role(parties.somebody(), 1.0), own.listener)
        self._name_the_nameless()
        for at, speech in enumerate(self._speeches):
            called = None
            for own in speech.utterances:
                listener = own.listener or called or self._partner(at, own) or self._bystander(own)
                if parties.are_one(listener, speech.speaker):  # as after "I said" twice
                    listener = None
                self.roles[own.turn] = self.roles[own.turn]._replace(listener=listener)
                called = own.listener.times(_ANSWERED) if own.listener else called

    def _read(self, turn: Turn) -> _Utterance:
        """What a turn, its label and its tag say by themselves."""
        parties, speaker, listener = self._parties, None, None
        if turn.label and turn.words:
            speaker = Role(parties.labelled(turn.label, turn.words[0]), 1.0)
        elif tag := turn.attribution:
            speaker = self._role(turn, tag.speaker, tag.confidence)
            listener = self._role(turn, tag.listener, _CALLED) if tag.listener else None
        if address := find_vocative(parties.text, turn.words):
            called = Role(parties.addressed(address), _CALLED)
            if listener:
                parties.identify(called, listener, 1.0)
            listener = listener or called
        if turn.listener and turn.words:
            listener = Role(parties.labelled(turn.listener, turn.words[0]), 1.0)
        forms = [parties.text.node(place).form.lower() for place in turn.words]
        return _Utterance(turn, forms, speaker, listener)

    def _role(self, turn: Turn, phrase: Phrase, confidence: float) -> Role:
        if phrase.words[0] in FIRST_PERSON and turn.frame:
            return Role(self.roles[turn.frame].speaker.party, confidence)
        return Role(self._parties.referents[phrase], confidence)

    def _take_turn(self, own: _Utterance) -> None:
        last = self._speeches[-1] if self._speeches else None
        link = _link(last.utterances[-1], own) if last else 0.0
        if last and self._goes_on(last, own):
            own.speaker = own.speaker or last.speaker
            last.utterances.append(own)
            return
        if last and not own.speaker and link >= _ANSWERED:
            earlier = self._speeches[-2].speaker if last.link >= _ANSWERED else None
            if addressee := last.called or earlier:
                own.speaker = Role(addressee.party, min(addressee.confidence, _ALTERNATING))
        own.speaker = own.speaker or Role(self._parties.somebody(), _ALTERNATING)
        self._speeches.append(_Speech(own.speaker, [own], link))

    def _goes_on(self, speech: _Speech, own: _Utterance) -> bool:
        last = speech.utterances[-1]
        if not _are_near(last.turn, own.turn):
            return False
        if own.speaker is None:
            is_mere_call = last.listener is not None and len(last.forms) <= 3 and not last.asks
            return own.turn.goes_on or (own.turn.kind == "unmarked" and is_mere_call)
        tag, earlier = own.turn.attribution, last.turn.attribution
        if tag and earlier and tag.is_reply and tag.speaker is not earlier.speaker:
            return False  # two women may both be "she"
        return self._parties.are_one(speech.speaker, own.speaker)

    def _name_the_nameless(self) -> None:
        identify, speeches = self._parties.identify, self._speeches
        for before, own in pairwise(speeches):
            if own.link >= _ANSWERED:
                if before.called:
                    identify(before.called, own.speaker, own.link)
                if own.utterances[0].listener:
                    identify(own.utterances[0].listener, before.speaker, own.link)
        for first, second, third in zip(speeches, speeches[1:], speeches[2:], strict=False):
            if min(second.link, third.link) >= _ANSWERED and not second.called:
                identify(first.speaker, third.speaker, _ALTERNATING)

    def _partner(self, at: int, own: _Utterance) -> Role | None:
        """The speaker before or after."""
        speech, are_one = self._speeches[at], self._parties.are_one
        sides = []  # each with its chance, and whether it is in the same paragraph and answered
        if speech.link:
            other = self._speeches[at - 1]
            is_beside = other.utterances[-1].turn.segment == own.turn.segment
            calls_another = other.called and not are_one(other.called, speech.speaker)
            chance = _SIDE_BY_SIDE if calls_another else speech.link
            sides.append((is_beside, chance, speech.utterances[0].replies, other.speaker))
        if at + 1 < len(self._speeches) and (other := self._speeches[at + 1]).link:
            is_beside = other.utterances[0].turn.segment == own.turn.segment
            sides.append((is_beside, other.link, own.asks, other.speaker))
        if not sides:
            return None
        best = max(sides, key=lambda side: side[:3])
        if len(sides) == 2 and are_one(sides[0][3], sides[1][3]):
            return best[3].times(_ANSWERED)
        is_tied = len(sides) == 2 and sides[0][:3] == sides[1][:3]
        return best[3].times(best[1] * (_CROWDED if is_tied else 1.0))

    def _bystander(self, own: _Utterance) -> Role | None:
        """The only other person whom the paragraph's narration mentions."""
        if own.turn.frame is None:
            return None
        parties = self._parties
        phrases = filter(may_talk, map(parties.text.phrase_at, own.turn.frame.words))
        roles = (self._role(own.turn, one, _BYSTANDER) for one in phrases if one)
        others = {
            parties.evidence.person(role.party): role
            for role in roles
            if role.party.is_person and not parties.are_one(role, own.speaker)
        }
        return next(iter(others.values())) if len(others) == 1 else None


def _are_near(one: Turn, other: Turn) -> bool:
    return other.words[0].sentence - one.words[-1].sentence <= _MOST_SENTENCES_BETWEEN


def _link(before: _Utterance, own: _Utterance) -> float:
    """The chance that two utterances in a row, if by two people, are said to each other."""
    if not _are_near(before.turn, own.turn):
        return 0.0
    if own.turn.kind == "unmarked":
        return _ANSWERED if before.asks and (own.replies or before.listener) else 0.0
    both = (before, own)
    is_live = own.turn.kind != "quoted" or before.turn.segment == own.turn.segment
    is_addressed = any(one.asks or one.listener for one in both) or own.replies
    is_brief = [len(one.forms) <= _SHORT_WORDS for one in both]
    is_chat = all(is_brief) or (any(is_brief) and any("you" in one.forms for one in both))
    return _ANSWERED if is_live or is_addressed or is_chat else _SIDE_BY_SIDE
