"""What the antecedent network learns from: annotated chains, puzzles and parallel documents.

An example says only which candidates may be meant. Which of those is, stays latent.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.candidates import is_subject
from docdecoder.analysis.coref.identity import find_referents
from docdecoder.analysis.coref.reader import load_encoder
from docdecoder.analysis.coref.roberta import LargeEncoder
from docdecoder.analysis.coref.thing_cues import ANAPHORS, is_link, thing_question
from docdecoder.analysis.coref.windows import Question, Window, windows
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import plain_sentence
from docdecoder.features.pronoun.inputs import AlignedPair, main_noun
from docdecoder.languages.forms import Gender
from docdecoder.languages.registry import (
    language_of,
    load_aligner,
    load_morphology,
    pronoun_classes,
)
from docdecoder.training.coreference.parsing import Annotated, ParsedPuzzle


class LinkExample(NamedTuple):
    pronoun: np.ndarray  # [hidden]
    candidates: np.ndarray  # [candidates, hidden]
    cues: list[list[str]]  # for each candidate, and last for none of them
    right: list[bool]  # likewise


def _windows(text: Text, is_asked: Callable[[Phrase], bool]) -> Iterator[Window]:
    pronouns = (one for one in text if is_link(one) and is_asked(one))
    return windows(text, (thing_question(text, one) for one in pronouns))


def from_chains(document: Annotated, *, is_complete: bool) -> Iterator[LinkExample]:
    """Unless the annotation `is_complete`, a pronoun outside its chains teaches nothing."""
    chain_of = {ref: chain for chain in document.chains for ref in chain}

    def label(question: Question) -> list[bool]:
        chain = chain_of.get(question.pronoun.ref, ())
        right = [phrase.ref in chain for phrase in question.candidates]
        return [*right, not any(right)]

    text = Text(document.sentences)
    return _examples(_windows(text, lambda one: is_complete or one.ref in chain_of), label)


def from_puzzle(puzzle: ParsedPuzzle) -> Iterator[LinkExample]:
    """A made-up puzzle defeats cheap cues, so it only shows that one of its nouns is meant."""
    text = Text(puzzle.sentences)
    referents = find_referents(text)
    offered = {referents[one] for one in text if any(one.ref in own for own in puzzle.candidates)}

    def label(question: Question) -> list[bool]:
        return [*(referents[c] in offered for c in question.candidates), False]

    return _examples(_windows(text, lambda one: one.ref == puzzle.pronoun), label)


def from_translation(
    sentences: Sequence[Sentence], translations: Sequence[str], language: str
) -> Iterator[LinkExample]:
    """As in Hardmeier (2015): the antecedent is one whose translation has the pronoun's gender."""
    classes, read = pronoun_classes(language), load_morphology(language).read_alone
    default = language_of(language).pronouns.default_gender

    @cache
    def aligned(number: int) -> AlignedPair:
        target = plain_sentence(translations[number])
        links = load_aligner(language).align(sentences[number], target)
        return AlignedPair([read(word.form) for word in target.words], links)

    def gender(phrase: Phrase) -> Gender | None:
        words = aligned(phrase.ref.sentence).translation(phrase.ref.word)
        if phrase.kind != "pronoun":
            return (noun := main_noun(words)) and noun.gender
        if phrase.words[0] not in ANAPHORS or not classes.shows_gender(phrase.plural):
            return None
        is_object = not is_subject(sentences[phrase.ref.sentence].words[phrase.ref.word])
        return next(
            filter(None, (classes.gender_of(w.form, is_object=is_object) for w in words)), None
        )

    def label(question: Question) -> list[bool]:
        own = gender(question.pronoun)
        return [*(gender(one) in (own, None) for one in question.candidates), own == default]

    return _examples(_windows(Text(sentences), lambda one: gender(one) is not None), label)


def _examples(
    passages: Iterable[Window], label: Callable[[Question], list[bool]]
) -> Iterator[LinkExample]:
    for window in passages:
        states = load_encoder(LargeEncoder).read(window.text, list(window.spans.values()))
        state_of = dict(zip(window.spans, states.astype(np.float16), strict=True))
        for question in window.questions:
            if any(right := label(question)) and not all(right):
                candidates = np.array([state_of[one.ref] for one in question.candidates])
                yield LinkExample(state_of[question.pronoun.ref], candidates, question.cues, right)
