"""The narrator and the reader. A greeting begins a letter, and a signature tells whose it is."""

import re
from collections.abc import Iterator, Sequence

from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.speech.parties import Parties, Role, Roles
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.speech.vocatives import find_signature, find_vocative
from docdecoder.analysis.syntax import WordRef

_SAME_VOICE = 0.92  # that one "I" runs through a text
_READER = 0.98  # that "you" is whom the text greets or calls
_GREETING_WORDS = 4  # a greeting's name comes within so many
_SIGNATURE_WORDS = 12
_CLOSING = re.compile(
    r"(?i)(?:(?:yours|kind|best|warm|with|lots of|all my|all the|much|many) )*"
    r"(?:sincerely|faithfully|truly|yours|regards|wishes|love|best|cheers)(?:,|$)"
)


def narration_roles(turns: Sequence[Turn], parties: Parties) -> Iterator[tuple[Turn, Roles]]:
    text, writer = parties.text, parties.somebody("I")
    reader, awaits_signature = None, False
    for turn in turns:
        signed = _after_closing(text, turn.words)
        is_signature = signed is not None or (
            awaits_signature and len(turn.words) <= _SIGNATURE_WORDS
        )
        if is_signature and (signature := find_signature(text, signed or turn.words)):
            parties.join(writer, parties.addressed(signature))
        awaits_signature = signed == []
        address = None if is_signature else find_vocative(text, turn.words)
        called = address and Role(parties.addressed(address), _READER)
        if address and address.is_greeting and address.words[0] in turn.words[:_GREETING_WORDS]:
            writer, reader = parties.somebody("I") if reader else writer, called
        if turn.listener and turn.words:
            called = Role(parties.labelled(turn.listener, turn.words[0]), 1.0)
        yield turn, Roles(Role(writer, _SAME_VOICE), called or reader)


def _after_closing(text: Text, words: Sequence[WordRef]) -> list[WordRef] | None:
    """What follows words such as "Best wishes," in the last sentence, if it opens with them."""
    sentence = text.sentences[words[-1].sentence] if words else None
    closing = sentence and _CLOSING.match(sentence.text)
    if not (sentence and closing) or len(sentence.words) > _SIGNATURE_WORDS:
        return None
    own = (place for place in words if place.sentence == words[-1].sentence)
    return [place for place in own if sentence.words[place.word].start >= closing.end()]
