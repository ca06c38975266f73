"""Who says a word to whom."""

from collections.abc import Hashable
from typing import NamedTuple

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.speech.vocatives import find_vocative
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.formality import Register

_REPORTING_SENTENCES = 2  # so far, words may go on being those that somebody "said"


class Party(NamedTuple):
    name: str  # for the report; empty for somebody whom the text does not name
    known_as: str  # in the project; else "I" for a narrator, "you" for a reader, or empty
    person: Referent | None = None


class Exchange(NamedTuple):
    pair: Hashable  # the same wherever this speaker talks to this listener
    speaker: Party
    listener: Party
    confidence: float  # that the words are that pair's
    called: Register | None  # what the turn's title or first name for the listener suggests
    is_reported: bool  # the words may be somebody's that no marks set off
    is_to_woman: bool = False
    is_narrated: bool = False
    is_interface: bool = False  # a product's words to its user
    scene: int | None = None  # of talk that does not say who speaks; long pauses part the scenes


def called_register(text: Text, turn: Turn) -> Register | None:
    address = find_vocative(text, turn.words)
    if address is None:
        return None
    forms = [text.node(place).form.lower() for place in address.words]
    if any(lexicon.is_title(form) and not lexicon.noun_gender(form) for form in forms) or {
        "sir",
        "madam",
    } & set(forms):
        return "formal"
    return "informal" if len(forms) == 1 else None


def may_be_reported(text: Text, turn: Turn, place: WordRef) -> bool:
    """As in "I said, do me a favour"."""
    if turn.frame is not None:
        return False
    first = max(place.sentence - _REPORTING_SENTENCES, 0)
    for number in range(first, place.sentence + 1):
        nodes = text.trees[number][: place.word if number == place.sentence else None]
        for node, following in zip(nodes, text.trees[number][1:], strict=False):
            is_telling = node.lemma in lexicon.word_list("speech_verbs") or node.lemma in (
                "think",
                "like",
                "go",
            )
            after = text.trees[number][node.index + 1 : node.index + 4]
            if (
                is_telling
                and following.form != "."
                and any(one.form in ",:" for one in after[: 3 if node.upos == "VERB" else 1])
            ):
                return True
    return False
