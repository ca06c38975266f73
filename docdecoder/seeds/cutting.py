"""Cutting sentences that are too long for a model, and joining their translations again."""

from bisect import bisect_left
from dataclasses import replace
from itertools import pairwise

import regex

from docdecoder.analysis.syntax import ROOT, Sentence
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Span
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import language_of
from docdecoder.seeds.source import EMOJI, Source

_MOST_WORDS = 80
_MOST_NUMBERS = 10  # models lose count in long lists
_MOST_CHARACTERS = 600
_EMOJI_BEFORE_SENTENCE = regex.compile(rf"\w\W*?{EMOJI}\s+(?=\p{{Lu}})")
# How good a place to cut follows each mark.
_MARKS = {".": 4, "!": 4, "?": 4, ";": 3, ":": 3, "—": 2.5, "–": 2.5, "--": 2.5, ",": 2}
_OPEN_ENDS = (",", ";", ":")
_FULL_STOP = regex.compile(r"(?<!\b(?:etc|usw|Mio|Mrd|\w)|\.)\.$")  # not that of an abbreviation


def cut_to_size(source: Source) -> list[tuple[int, Source]]:
    """Parts that a model can take whole, each with its offset in the sentence."""
    too_long = len(source.sentence.words) > _MOST_WORDS or len(source.text) > _MOST_CHARACTERS
    too_long |= len(source.numbers) > _MOST_NUMBERS
    place = _after_emoji(source) or (_best_cut(source) if too_long else None)
    if place is None:
        return [(0, source)]
    return [
        (offset + inner, part)
        for offset, half in _cut(source, place)
        for inner, part in cut_to_size(half)
    ]


def cut_by_text(source: Source) -> list[tuple[int, Source]]:
    """Like `cut_to_size`, but at the same places whether or not the sentence is parsed."""
    parts = cut_to_size(replace(source, sentence=plain_sentence(source.text)))
    if len(parts) == 1:
        return [(0, source)]
    starts = [word.start for word in source.sentence.words]
    places = sorted({len(starts), *(bisect_left(starts, offset) for offset, _ in parts)})
    return [_part(source, first, stop) for first, stop in pairwise(places)]


def halve(source: Source) -> list[tuple[int, Source]] | None:
    """Two parts, cut at the best place near the middle; None if there is no such place."""
    place = _best_cut(source)
    return None if place is None else _cut(source, place)


def fit_ends(source: str, translation: str) -> str:
    """Undo the punctuation that a model puts around a heading or a part of a sentence."""
    if source[:1].isalnum():
        translation = translation.lstrip(",;: ")
    if source.endswith(_OPEN_ENDS) and not translation.endswith(_OPEN_ENDS):
        return translation.removesuffix(".") + source[-1]
    if source[-1:].isalnum() and _FULL_STOP.search(translation):
        return translation[:-1]
    return translation


def match_case(source: str, translation: str, language: str) -> str:
    """Undo the capital that a model gives to the second part of a sentence."""
    first = translation.partition(" ")[0]
    if not source[:1].islower() or not first.istitle() or first in source:
        return translation
    known = word_list(language)
    is_noun = first.lower() not in known or known.lemma(first.lower()).istitle()
    if language_of(language).capitalizes_nouns and is_noun:
        return translation
    return translation[0].lower() + translation[1:]


def _cuts(source: Source) -> list[int]:
    """The words that a part may start with: those after a space and outside verbatim spans."""
    words = source.sentence.words
    inside = {place for start, end in source.verbatim for place in range(start + 1, end)}
    return [
        index
        for index in range(1, len(words))
        if words[index - 1].end < words[index].start and words[index].start not in inside
    ]


def _after_emoji(source: Source) -> int | None:
    """Where an emoji stands in for a full stop."""
    starts = {match.end() for match in _EMOJI_BEFORE_SENTENCE.finditer(source.text)}
    words = source.sentence.words
    places = (index for index in _cuts(source) if words[index].start in starts) if starts else ()
    return next((index for index in places if words[index].upos != "PROPN"), None)


def _best_cut(source: Source) -> int | None:
    words = source.sentence.words
    emoji_ends = {found.end() for found in regex.finditer(EMOJI, source.text)}

    def merit(index: int) -> float:
        opens_clause = words[index].upos in ("CCONJ", "SCONJ")
        off_centre = abs(index / len(words) - 0.5)
        before = words[index - 1]
        mark = _MARKS.get("," if before.end in emoji_ends else before.form, 0)
        return mark + opens_clause - 20 * off_centre**2

    return max(_cuts(source), key=merit, default=None)


def _cut(source: Source, place: int) -> list[tuple[int, Source]]:
    return [_part(source, 0, place), _part(source, place, len(source.sentence.words))]


def _part(source: Source, first: int, stop: int) -> tuple[int, Source]:
    words = source.sentence.words[first:stop]
    start, end = words[0].start, words[-1].end
    moved = tuple(
        replace(
            word,
            start=word.start - start,
            end=word.end - start,
            head=word.head - first if first <= word.head < stop else ROOT,
        )
        for word in words
    )
    sentence = Sentence(source.text[start:end], moved)
    protected = spans_within(source.protected, start, end)
    return start, Source(sentence, protected, source.kept and spans_within(source.kept, start, end))


def spans_within(spans: tuple[Span, ...], start: int, end: int) -> tuple[Span, ...]:
    """The spans' shares of a stretch of text, counted from its start."""
    return tuple(
        Span(max(span.start, start) - start, min(span.end, end) - start)
        for span in spans
        if span.start < end and start < span.end
    )
