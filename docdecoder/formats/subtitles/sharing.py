"""Cutting a translated sentence into its cues."""

import re
from bisect import bisect_left
from itertools import accumulate, pairwise

from docdecoder.core.document import Span, TranslatedSegment
from docdecoder.formats.editing.layout import CLAUSE_END, unbreakable_runs
from docdecoder.formats.markup.projection import Projection

# Costs of a cut, against 1 for each word that it puts into another cue than its source's.
_COST_PER_CHARACTER_OFF = 0.06
_CLAUSE_END_BONUS = 0.9


def share_out(sources: list[str], translation: TranslatedSegment) -> list[TranslatedSegment]:
    """Cut a translation into one part for each source part, none of them empty."""
    if len(sources) == 1:
        return [translation]
    words = _word_spans(translation.text)
    source_starts = list(accumulate((len(source) + 1 for source in sources), initial=0))
    if len(words) < len(sources):  # a word stays on screen through several cues
        parts = [words[index * len(words) // len(sources)] for index in range(len(sources))]
    else:
        cuts = _choose_cuts(" ".join(sources), source_starts, translation, words)
        parts = [Span(words[first].start, words[stop - 1].end) for first, stop in pairwise(cuts)]
    return [
        _excerpt(translation, Span(start, end - 1), part)
        for (start, end), part in zip(pairwise(source_starts), parts, strict=True)
    ]


def _word_spans(text: str) -> list[Span]:
    words = list(re.finditer(r"\S+(?:[\u00a0\u202f]\S+)*", text))
    spans = []
    first = 0
    for run in unbreakable_runs([word[0] for word in words]):
        last = first + run.count(" ")
        spans.append(Span(words[first].start(), words[last].end()))
        first = last + 1
    return spans


def _choose_cuts(
    source: str, source_starts: list[int], translation: TranslatedSegment, words: list[Span]
) -> list[int]:
    """Return the index of each part's first word, and the number of words."""
    projection = Projection(source, translation)
    token_starts = [token.start for token in projection.tokens]
    inner_starts = source_starts[1:-1]
    cuts = [0]
    for done, position in enumerate(inner_starts):
        crossings = projection.crossings(position, range(len(token_starts)))
        even = position * len(translation.text) / len(source)
        costs = {
            cut: crossings[bisect_left(token_starts, words[cut].start)]
            + _COST_PER_CHARACTER_OFF * abs(words[cut].start - even)
            - _CLAUSE_END_BONUS * bool(CLAUSE_END.search(translation.text, *words[cut - 1]))
            for cut in range(cuts[-1] + 1, len(words) - (len(inner_starts) - done) + 1)
        }
        cuts.append(min(costs, key=costs.__getitem__))
    return [*cuts, len(words)]


def _excerpt(translation: TranslatedSegment, source: Span, target: Span) -> TranslatedSegment:
    def shifted(span: Span, part: Span) -> Span:
        return Span(span.start - part.start, min(span.end, part.end) - part.start)

    links = tuple(
        (shifted(s, source), shifted(t, target))
        for s, t in translation.links
        if source.start <= s.start < source.end and target.start <= t.start < target.end
    )
    return TranslatedSegment(translation.text[target.start : target.end], links)
