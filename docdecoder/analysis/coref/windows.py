"""A document cut into passages that the encoder reads once each, with the pronouns in them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span

_USUAL_WORDS = 260  # a longer window repeats less context, but RoBERTa takes 512 pieces

Respell = Callable[[WordRef], str | None]  # what the encoder reads in a word's place


class Question(NamedTuple):
    pronoun: Phrase
    candidates: list[Phrase]
    cues: list[list[str]]  # for each candidate, and last for none of them


class Window(NamedTuple):
    text: str
    questions: list[Question]
    spans: dict[WordRef, Span]  # of their pronouns and candidates


def windows(text: Text, questions: Iterable[Question]) -> Iterator[Window]:
    return (window_of(text, own) for own in neighbours(text, questions))


def neighbours(text: Text, questions: Iterable[Question]) -> Iterator[list[Question]]:
    """Those that can share a window. They come in text order; one with no candidate is left out."""
    words_before = list(accumulate((len(one.words) for one in text.sentences), initial=0))
    waiting: list[Question] = []
    first = 0
    for question in (one for one in questions if one.candidates):
        start = min(candidate.ref.sentence for candidate in question.candidates)
        own = question.pronoun.ref.sentence
        last = waiting[-1].pronoun.ref.sentence if waiting else own
        is_full = words_before[own + 1] - words_before[min(first, start)] > _USUAL_WORDS
        if own > last and (is_full or start > last):
            yield waiting
            waiting = []
        first = min(first, start) if waiting else start
        waiting.append(question)
    if waiting:
        yield waiting


def window_of(text: Text, questions: list[Question]) -> Window:
    """From the sentence of the first candidate to that of the last pronoun."""
    first = min(candidate.ref.sentence for one in questions for candidate in one.candidates)
    written, spans = spell_out(text, range(first, questions[-1].pronoun.ref.sentence + 1))
    asked = (one.ref for own in questions for one in (own.pronoun, *own.candidates))
    return Window(written, questions, {place: spans[place] for place in asked})


def spell_out(
    text: Text, sentences: range, respell: Respell = lambda _: None
) -> tuple[str, dict[WordRef, Span]]:
    """Some sentences as one string, and where each word is in it."""
    written, spans = "", {}
    for number in sentences:
        sentence, end = text.sentences[number], 0
        for index, word in enumerate(sentence.words):
            place = WordRef(number, index)
            written += sentence.text[end : word.start]
            form = respell(place) or sentence.text[word.start : word.end]
            spans[place] = Span(len(written), len(written) + len(form))
            written, end = written + form, word.end
        written += sentence.text[end:] + " "
    return written[:-1], spans
