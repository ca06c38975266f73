"""Carrying positions in a source text over to its translation, by noisy and incomplete links."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise

import regex

from docdecoder.core.document import Span, TranslatedSegment
from docdecoder.formats.editing.layout import cuts_word

# What markup must not cut into: an elided word, a placeholder, a word, number or address.
_TOKEN = regex.compile(
    r"(?i)\b(?:[cdjlmnst]|\w{0,6}qu)['’](?=\w)|\{+[^{}\s]{0,80}\}+|%[\w$]+|&#?\w+;"
    r"|\w+(?:(?:://|[-.,:/?&=#%@'’])\w+)*|(?!\s)\X"
)
_SENTENCE_ENDS = frozenset(".!?…")
_PUNCTUATION = frozenset('.,;:!?…()[]"“”„«»¿¡')
_CLOSING, _OPENING = frozenset(".,;:!?)]”»"), frozenset("([„«¿¡")
_GUESS_WEIGHT = 0.3  # of an interpolated origin, where a link weighs 1


def token_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    return [Span(*token.span()) for token in _TOKEN.finditer(text, start, end)]


class Projection:
    """A translation's tokens, each with the source spans that it is taken to come from.

    An anchor is a stretch of the source that is expected verbatim in the translation, given as
    the offsets that cut it into tokens. `copies` maps the first offset of each anchor that was
    found to its first token.
    """

    def __init__(
        self, source: str, translation: TranslatedSegment, anchors: Iterable[Sequence[int]] = ()
    ) -> None:
        self._source = source
        self.text = translation.text
        copied, first_parts = self._find_anchors(anchors, translation)
        self.tokens = sorted([*copied, *self._tokens_between(sorted(copied))])
        self._origins = [[copied[token]] if token in copied else [] for token in self.tokens]
        self.copies = {
            first_parts[token]: index
            for index, token in enumerate(self.tokens)
            if token in first_parts
        }
        self._follow_links(translation.links)
        self._match_equal_tokens()
        self._weights = [1.0 if origins else _GUESS_WEIGHT for origins in self._origins]
        self._interpolate()

    def word(self, index: int) -> str:
        return self.text[slice(*self.tokens[index])]

    def is_bound(self, boundary: int) -> bool:
        """Whether a line must not break before a token, as before a question mark."""
        if not 0 < boundary < len(self.tokens):
            return True  # it would leave a line empty
        return self.word(boundary) in _CLOSING or self.word(boundary - 1) in _OPENING

    def best_run(self, span: Span, free: Sequence[int]) -> range | None:
        """Choose, among the tokens `free`, the unbroken run that best stands for `span`."""
        best, best_score = None, 0.0
        start, score, previous = 0, 0.0, -2
        for index in free:
            if score <= 0 or index != previous + 1:
                start, score = index, 0.0
            is_inside = any(o.start < span.end and span.start < o.end for o in self._origins[index])
            # Taking in a stray word costs less than leaving out one that belongs.
            score += self._weights[index] * (1 if is_inside else -0.9)
            if score > best_score:
                best, best_score = range(start, index + 1), score
            previous = index
        if best is None and free:
            nearest = min(free, key=lambda index: self._distance(index, span))
            return range(nearest, nearest + 1)
        return best

    def crossings(self, position: int, tokens: range) -> list[float]:
        """For each boundary of `tokens`, weigh the tokens on the wrong side of `position`."""
        leans = [
            self._weights[index] * (1 if self._origins[index][0].start >= position else -1)
            for index in tokens
        ]
        return list(accumulate(leans, initial=-sum(lean for lean in leans if lean < 0)))

    def _distance(self, index: int, span: Span) -> tuple[bool, int]:
        origin = self._origins[index][0]
        return not self.word(index)[0].isalnum(), abs(sum(origin) - sum(span))

    def _find_anchors(
        self, anchors: Iterable[Sequence[int]], translation: TranslatedSegment
    ) -> tuple[dict[Span, Span], dict[Span, int]]:
        copied: dict[Span, Span] = {}  # target token: its source
        first_parts: dict[Span, int] = {}
        unclaimed = self.text
        for cuts in sorted(anchors, key=lambda cuts: cuts[0] - cuts[-1]):  # longest first
            text = self._source[cuts[0] : cuts[-1]]
            linked = [t.start for s, t in translation.links if cuts[0] < s.end <= cuts[-1] + 1]
            expected = linked[0] if linked else cuts[0] * len(self.text) // len(self._source)
            found = _find_nearest(unclaimed, text, expected, inside_words=len(cuts) == 2)
            if found is None and len(cuts) > 2 and self._source[cuts[0] : cuts[1]].isdigit():
                cuts = cuts[:2]  # of 1<sup>st</sup> the number stays, with another ending
                text = self._source[cuts[0] : cuts[1]]
                ordinal = regex.search(rf"\b{text}(?=\p{{L}})", unclaimed)
                found = ordinal.start() if ordinal else None
            if found is not None:
                unclaimed = unclaimed[:found] + "\0" * len(text) + unclaimed[found + len(text) :]
                shift = found - cuts[0]
                copied |= {Span(a + shift, b + shift): Span(a, b) for a, b in pairwise(cuts)}
                first_parts[Span(found, cuts[1] + shift)] = cuts[0]
        return copied, first_parts

    def _tokens_between(self, taken: list[Span]) -> Iterable[Span]:
        bounds = [0, *(offset for span in taken for offset in span), len(self.text)]
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            yield from token_spans(self.text, start, end)

    def _follow_links(self, links: Iterable[tuple[Span, Span]]) -> None:
        ends = [token.end for token in self.tokens]
        is_copy = [bool(origins) for origins in self._origins]
        for source, target in links:
            index = bisect_right(ends, target.start)
            links_word = any(map(str.isalnum, self.text[target.start : target.end]))
            while index < len(ends) and self.tokens[index].start < target.end:
                # A link of "door." says nothing about the full stop.
                if not is_copy[index] and (
                    not links_word or self.word(index)[-1:] not in _PUNCTUATION
                ):
                    self._origins[index].append(source)
                index += 1

    def _match_equal_tokens(self) -> None:
        """Link numbers, names and punctuation that occur equally often on both sides."""
        in_source = defaultdict(list)
        for span in token_spans(self._source):
            in_source[self._source[span.start : span.end].casefold()].append(span)
        in_target = defaultdict(list)
        for index in range(len(self.tokens)):
            in_target[self.word(index).casefold()].append(index)
        for word, indices in in_target.items():
            is_false_friend = word.isalpha() and len(word) <= 3  # "a", "on", "die"
            if len(in_source[word]) == len(indices) and not is_false_friend:
                for index, span in zip(indices, in_source[word], strict=True):
                    self._origins[index] = self._origins[index] or [span]

    def _interpolate(self) -> None:
        """Spread each run of unlinked tokens over the source between its neighbours' origins."""
        runs = groupby(range(len(self.tokens)), key=lambda index: bool(self._origins[index]))
        for run in [list(run) for is_linked, run in runs if not is_linked]:
            before, after = run[0] - 1, run[-1] + 1
            left = self._origins[before][-1].end if before >= 0 else 0
            right = self._origins[after][0].start if after < len(self.tokens) else len(self._source)
            opens_sentence = before < 0 or self.word(before) in _SENTENCE_ENDS
            has_room = bool(self._source[left:right].strip())
            if after < len(self.tokens) and not has_room and (opens_sentence or right < left):
                left = right  # an added article goes with the word that follows
            start, end = self.tokens[run[0]].start, self.tokens[run[-1]].end
            for index in run:
                share = (sum(self.tokens[index]) / 2 - start) / (end - start)
                position = min(left + int(share * max(right - left, 0)), len(self._source) - 1)
                if has_room and self._source[position] == " ":
                    position += 1 if position + 1 < right else -1
                self._origins[index] = [Span(position, position + 1)]


def _find_nearest(text: str, wanted: str, expected: int, inside_words: bool) -> int | None:
    """Find the occurrence nearest to `expected`, preferring one that is not part of a word."""
    found = []
    start = text.find(wanted)
    while start >= 0:
        is_inside = cuts_word(text, start, start + len(wanted))
        if inside_words or not is_inside:
            found.append((is_inside, abs(start - expected), start))
        start = text.find(wanted, start + 1)
    return min(found)[2] if found else None
