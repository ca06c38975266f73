"""Quotations and their speech tags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from docdecoder.analysis.english.grammar import subject_of
from docdecoder.analysis.english.lexicon import word_list
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef

_CLOSERS = {'"': '"”', "“": '"”', "«": "»", "'": "'’", "‘": "'’"}
_APOSTROPHES = "'‘’"
_PAUSES = (",", "—", "–", "--", "-")
_STOPS = (".", "?", "!", "…", "...")
_TAG_WORDS = 9  # a tag's verb comes within so many of its quotation


class Attribution(NamedTuple):
    """A speech tag, such as "she said"."""

    speaker: Phrase
    verb: WordRef


@dataclass
class Quotation:
    mark: WordRef  # the opening one
    words: list[WordRef] = field(default_factory=list)  # without marks and inner quotations
    after: list[WordRef] = field(default_factory=list)  # the narration up to the next one
    before: list[WordRef] = field(default_factory=list)
    is_closed: bool = False
    is_nested: bool = False


def find_quotations(text: Text, places: Sequence[WordRef]) -> list[Quotation]:
    """Those of one segment, whose end closes any that is open."""
    found: list[Quotation] = []
    open_ones: list[Quotation] = []
    narration: list[WordRef] = []
    for at, place in enumerate(places):
        if open_ones and _closes(text, place, open_ones[-1].mark):
            closed = open_ones.pop()
            closed.is_closed = True
            narration = narration if open_ones else closed.after
        elif _opens(text, place, places[at + 1 :]):
            own = Quotation(place, before=[] if open_ones else narration, is_nested=bool(open_ones))
            found.append(own)
            open_ones.append(own)
        else:
            (open_ones[-1].words if open_ones else narration).append(place)
    return [one for one in found if one.words]


def _neighbours(text: Text, place: WordRef) -> tuple[str, str]:
    """The characters on either side of a word."""
    sentence = text.sentences[place.sentence]
    word = sentence.words[place.word]
    return sentence.text[max(word.start - 1, 0) : word.start], sentence.text[
        word.end : word.end + 1
    ]


def _opens(text: Text, place: WordRef, later: Sequence[WordRef]) -> bool:
    mark = text.node(place).form
    if mark not in _CLOSERS or (mark in "\"'" and _neighbours(text, place)[0].strip("( —\"'“‘")):
        return False
    return mark not in _APOSTROPHES or any(_closes(text, one, place) for one in later)


def _closes(text: Text, place: WordRef, opening: WordRef) -> bool:
    mark = text.node(place).form
    if mark not in tuple(_CLOSERS[text.node(opening).form]):
        return False
    before, after = _neighbours(text, place)
    is_possessive = before.isalpha() and after not in (",", ".", "")  # "the boys' room"
    return mark not in _APOSTROPHES or (bool(before.strip()) and not is_possessive)


def is_utterance(text: Text, quotation: Quotation) -> bool:
    """A title, or a few words inside the narrator's sentence, is none."""
    ends = (text.node(one).form for one in (quotation.words[-1], *quotation.after[:1]))
    starts_sentence = not text.node(quotation.words[0]).form.islower()
    last, *following = ends
    return not quotation.is_nested and (
        last in (*_PAUSES, *_STOPS)
        or not quotation.is_closed
        or (starts_sentence and following in ([","], ["."], []))
    )


def attributions(text: Text, quotations: Sequence[Quotation]) -> Iterator[Attribution | None]:
    """For each of one segment's quotations."""
    earlier, earlier_tag = None, []
    for at, own in enumerate(quotations):
        following = next((one for one in quotations[at + 1 :] if one.before is own.after), None)
        tag = _words_of_tag(text, own, following)
        lead = _last_sentence(own.before)
        is_inside = earlier is not None and bool(lead) and set(lead) <= set(earlier_tag)
        found = _tag_after(text, tag, own)
        if not found and is_inside:
            found = earlier
        if not found and lead and lead[-1].sentence == own.mark.sentence:
            found = _tag_before(text, lead)
        if not own.is_nested:
            earlier, earlier_tag = found, tag
        yield found


def _first_sentence(text: Text, places: Sequence[WordRef]) -> list[WordRef]:
    first = next((one.sentence for one in places if text.node(one).upos != "PUNCT"), None)
    return [one for one in places if one.sentence == first]


def _last_sentence(places: Sequence[WordRef]) -> list[WordRef]:
    return [one for one in places if one.sentence == places[-1].sentence]


def _words_of_tag(text: Text, own: Quotation, following: Quotation | None) -> list[WordRef]:
    """The narration after a quotation, if it can be its tag."""
    words, last = _first_sentence(text, own.after), text.node(own.words[-1]).form
    if not words or last in _PAUSES or text.node(own.after[0]).form == ",":
        return words
    is_capitalized = text.node(words[0]).form[0].isupper()
    # In '"Ready?" Tom replied, "Yes."' it belongs to the second.
    leads_on = (
        following is not None
        and words[-1].sentence == following.mark.sentence
        and not text.node(following.words[0]).form.islower()
    )
    is_new_sentence = last == "." or leads_on or text.node(words[0]).form in ("He", "She", "The")
    return [] if is_capitalized and is_new_sentence else words


def _tag_after(text: Text, words: Sequence[WordRef], own: Quotation) -> Attribution | None:
    near = [(at, text.node(place)) for at, place in enumerate(words[:_TAG_WORDS])]
    verbs = [at for at, node in near if is_speech_verb(node.lemma, node.form)]
    if not verbs and near and (text.node(own.words[-1]).form == "," or near[0][1].form.islower()):
        verbs = [at for at, node in near if node.upos == "VERB"]  # '"No," she smiled'
    if not verbs:
        return None
    speaker = next(_heads(text, words), None)
    return Attribution(speaker, words[verbs[0]]) if speaker else None


def _tag_before(text: Text, words: Sequence[WordRef]) -> Attribution | None:
    for at, node in reversed(list(enumerate(map(text.node, words)))):
        if is_speech_verb(node.lemma, node.form) and node.upos != "NOUN":
            subject = text.phrase_of(subject_of(node))
            is_told = subject is not None and subject.ref in words
            speaker = subject if is_told else next(_heads(text, words), None)
            return Attribution(speaker, words[at]) if speaker else None
    return None


def is_speech_verb(lemma: str, form: str) -> bool:
    verbs = word_list("speech_verbs") | word_list("reply_verbs")
    return (
        lemma in verbs or form in ("said", "told", "according") or form.removesuffix("ed") in verbs
    )


def _heads(text: Text, words: Sequence[WordRef]) -> Iterator[Phrase]:
    phrases = filter(None, map(text.phrase_at, words))
    heads = (one for one in phrases if one.node.deprel not in ("nmod:poss", "nmod:desc"))
    return (_owner(text, one) or one for one in heads if one.words[0] != "you")


def _owner(text: Text, phrase: Phrase) -> Phrase | None:
    """Who speaks in "was his reply" and "came her voice"."""
    owners = phrase.node.children("nmod:poss") if phrase.animacy == "thing" else []
    return text.phrase_of(owners[0]) if owners else None
