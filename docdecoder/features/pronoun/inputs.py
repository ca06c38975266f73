"""What the network is told of a pronoun, in its two forms. Every input is a bag of names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from docdecoder.analysis.coref.candidates import (
    is_plural,
    is_subject,
)
from docdecoder.analysis.coref.resolvers import Resolver
from docdecoder.analysis.syntax import ROOT, Sentence, WordRef
from docdecoder.analysis.words import table_form
from docdecoder.features.pronoun.links import Features, soon_features, syntactic_features
from docdecoder.languages.forms import Reading

Form = Literal["default", "paper"]

WINDOW_REACH = 3  # words on each side
NO_ANTECEDENT = ("no antecedent",)
GAP = Reading("<gap>", "", "X", None, None)  # a target word that is hidden, or missing

_EDGE = "<edge>"
_PREDICATE_REACH = 5  # target words searched for one that shows the pronoun's gender


@dataclass(frozen=True)
class Occurrence:
    """A pronoun as the English text alone shows it."""

    word: WordRef
    plural: bool
    window: Features  # the pronoun with its neighbours, in order
    cues: Features
    candidates: tuple[WordRef | None, ...]  # None is the choice of no antecedent
    links: tuple[Features, ...]  # one for each candidate


@dataclass(frozen=True)
class AlignedPair:
    """A sentence's translation, with sorted (source, target) links."""

    target: Sequence[Reading]
    links: Sequence[tuple[int, int]]

    def positions(self, index: int) -> list[int]:
        return [target for source, target in self.links if source == index]

    def translation(self, index: int) -> list[Reading]:
        return [self.target[position] for position in self.positions(index)]


def describe(resolver: Resolver, pronoun: WordRef, form: Form) -> Occurrence:
    sentences = resolver.discourse.sentences
    phrases = resolver.candidates(pronoun, agreeing=form != "paper")
    sentence = sentences[pronoun.sentence]
    window = _window([word.form for word in sentence.words], pronoun.word)
    plural = window[WINDOW_REACH] != "it"
    if form == "paper":
        if not phrases:
            return Occurrence(pronoun, plural, window, (), (None,), (NO_ANTECEDENT,))
        links = soon_features(sentences, pronoun, phrases)
        return Occurrence(pronoun, plural, window, (), tuple(phrases), tuple(links))
    cues = tuple(_cues(sentence, pronoun.word, window))
    no_link = (*NO_ANTECEDENT, *(f"none {cue}" for cue in cues))
    links = syntactic_features(sentences, pronoun, phrases)
    return Occurrence(pronoun, plural, window, cues, (None, *phrases), (no_link, *links))


def candidate_inputs(
    occurrence: Occurrence, pairs: Sequence[AlignedPair], form: Form
) -> tuple[Features, ...]:
    return tuple(
        antecedent_inputs(pairs[place.sentence].translation(place.word), form)
        if place
        else NO_ANTECEDENT
        for place in occurrence.candidates
    )


def antecedent_inputs(translation: Sequence[Reading], form: Form) -> Features:
    """Describe a candidate by the target words aligned to its head.

    The default form sees grammar alone. So it serves for nouns that it never met, and it has no
    reason to prefer one translation of an antecedent to another of the same gender.
    """
    if form == "paper":
        return tuple(reading.form.lower() for reading in translation)
    noun = main_noun(translation)
    return (f"{noun.gender} {noun.number}",) if noun and noun.gender else ("unknown",)


def main_noun(translation: Sequence[Reading]) -> Reading | None:
    """The word that carries a phrase's gender. Out of context, many nouns pass for adjectives."""
    nouns = [word for tag in ("NOUN", "PROPN", "ADJ") for word in translation if word.upos == tag]
    return next((noun for noun in nouns if noun.gender), nouns[0] if nouns else None)


def slot_inputs(target: Sequence[Reading], position: int) -> Features:
    """Describe the gap in a translation where the pronoun goes, at `position`.

    Only the prediction task has such a gap. In translating, the seed's model judges those words.
    """
    words = _window([reading.form for reading in target], position)
    _, second_left, left, _, right, second_right, third_right = words
    names = [f"{offset - WINDOW_REACH}={word}" for offset, word in enumerate(words)]
    del names[WINDOW_REACH]
    names += [
        f"before={second_left} {left}",
        f"around={left} {right}",
        f"after={right} {second_right}",
        f"later={second_right} {third_right}",
        f"1 ends {right[-2:]}",
        f"1 ends {right[-3:]}",
        f"2 ends {second_right[-2:]}",
        f"2 ends {second_right[-3:]}",
    ]
    following = target[position + 1 : position + 1 + _PREDICATE_REACH]
    names += [f"{step} is {word.upos}" for step, word in enumerate(following[:3], 1)]
    names.append(f"then {' '.join(word.upos for word in following[:2])}")
    marked = next((word for word in following if word.gender or word.upos in ("DET", "ADP")), None)
    if marked:
        names.append(f"then {marked.upos} {marked.gender} {marked.number}")
    return tuple(names)


def _window(forms: Sequence[str], index: int) -> Features:
    return tuple(
        table_form(forms[near]) if 0 <= near < len(forms) else _EDGE
        for near in range(index - WINDOW_REACH, index + WINDOW_REACH + 1)
    )


def _cues(sentence: Sentence, index: int, window: Features) -> Iterator[str]:
    """What the pronoun's clause says of it: "it is hard to say" and "it is a car" differ."""
    word = sentence.words[index]
    left, pronoun, right, second_right = window[WINDOW_REACH - 1 : WINDOW_REACH + 3]
    yield f"{pronoun} {word.deprel}"
    yield f"{left} {pronoun}"
    yield f"{pronoun} {right}"
    yield f"{pronoun} {right} {second_right}"
    if word.head == ROOT:
        return
    head = sentence.words[word.head]
    role = f"{pronoun} {'subject' if is_subject(word) else word.deprel}"
    yield f"{role} of {head.lemma.lower()}"
    yield f"{role} of {head.upos} plural={is_plural(head)}"
    yield f"{role} in {head.deprel}"
    if word.head < index:
        yield f"{role} after its head"
    for child in sentence.children(word.head):
        sibling = sentence.words[child]
        if child != index and sibling.deprel != "punct":
            yield f"{role} of {head.upos} with {sibling.deprel}"
            if sibling.deprel in ("aux", "aux:pass", "cop", "mark", "case", "det", "advmod"):
                yield f"{pronoun} with {sibling.deprel} {sibling.form.lower()}"
            elif sibling.deprel in ("xcomp", "ccomp", "csubj", "obj"):
                yield f"{role} of {head.lemma.lower()} with {sibling.deprel}"
