"""The words that may tell who speaks or listens: labels, vocatives and phrases for people."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english.lexicon import FIRST_PERSON, SECOND_PERSON
from docdecoder.analysis.english.phrases import Phrase
from docdecoder.analysis.speech.parties import Parties, Roles
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.speech.vocatives import find_vocative
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender

_IT = ("it", "its", "itself")
LABELS = ("label", "listener")  # the kinds of mention that settle a role, in the order of roles


class TalkMention(NamedTuple):
    kind: Literal["label", "listener", "vocative", "spoken", "narrated"]
    word: WordRef
    turn: Turn
    party: Referent | None  # None for "sir"
    gender: PersonGender | None = None  # that its own words show
    evidence: WordRef | None = None  # the word that shows it
    phrase: Phrase | None = None


def find_mentions(
    utterances: Sequence[Turn], frames: Mapping[Turn, Roles], parties: Parties
) -> list[TalkMention]:
    """In text order. `frames` are the turns around the utterances, whose roles are known."""
    found = [one for turn in utterances for one in _in_utterance(turn, parties)]
    tagged = {turn.attribution.speaker for turn in utterances if turn.attribution}
    for turn, roles in frames.items():
        for phrase in _people(turn, parties, tagged):
            if phrase.words[0].rstrip(".") in FIRST_PERSON:  # "said I." looks like an initial
                found.append(
                    TalkMention("narrated", phrase.ref, turn, roles.speaker.party, phrase=phrase)
                )
            elif phrase.words[0] not in SECOND_PERSON:
                found.append(_of_phrase("narrated", phrase, turn, parties))
    return sorted(found, key=lambda one: one.word)


def _in_utterance(turn: Turn, parties: Parties) -> Iterator[TalkMention]:
    start = turn.words[0]
    if turn.label:
        yield TalkMention("label", start, turn, parties.labelled(turn.label, start))
    if turn.listener:
        yield TalkMention("listener", start, turn, parties.labelled(turn.listener, start))
    if address := find_vocative(parties.text, turn.words):
        party = parties.addressed(address) if address.name else None
        word = address.words[-1]
        yield TalkMention("vocative", word, turn, party, address.gender, address.evidence)
    for phrase in _people(turn, parties):
        is_called = address is not None and phrase.ref in address.words
        if not is_called and phrase.words[0] not in FIRST_PERSON | SECOND_PERSON:
            yield _of_phrase("spoken", phrase, turn, parties)


def _people(turn: Turn, parties: Parties, tagged: Container[Phrase] = ()) -> Iterator[Phrase]:
    """With whatever a tag says is speaking, be it a rabbit."""
    for phrase in filter(None, map(parties.text.phrase_at, turn.words)):
        may_talk = phrase.animacy in ("person", "likely") or parties.referents[phrase].is_person
        is_other = phrase.plural or phrase.node.deprel == "nmod:desc" or phrase.words[0] in _IT
        if (may_talk and not is_other) or phrase in tagged:
            yield phrase


def _of_phrase(
    kind: Literal["spoken", "narrated"], phrase: Phrase, turn: Turn, parties: Parties
) -> TalkMention:
    party = parties.referents[phrase]
    return TalkMention(kind, phrase.ref, turn, party, phrase.gender, phrase.evidence, phrase)
