"""SubRip and WebVTT. A sentence over several cues is translated whole and shared out again."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import ClassVar

from docdecoder.document import Document, Segment, Span, TranslatedSegment
from docdecoder.formats.base import (
    Edit,
    PlacedDocument,
    Slot,
    SplicedFile,
    with_drafts,
)
from docdecoder.formats.cues import Turn, is_sound_caption, read_turns
from docdecoder.formats.inline import Inline, Kind, Piece
from docdecoder.formats.layout import ends_sentence, plain, unbreakable_runs
from docdecoder.formats.projection import Projection
from docdecoder.formats.xmltree import escape

_MAX_PAUSE = 5000  # milliseconds, within one sentence or one speaker's speech
_MAX_JOINED_CUES = 12  # for captions without punctuation
_ELLIPSES = ("...", "…")
_CLAUSE_END = re.compile(r"[,;:.!?…][\"'”’»“)]*$")
# Costs of a cut, against 1 for each word that it puts into another cue than its source's.
_COST_PER_CHARACTER_OFF = 0.06
_CLAUSE_END_BONUS = 0.9


class _SubtitleFile(SplicedFile):
    """One document."""

    _is_webvtt: ClassVar[bool]
    _turns: Sequence[Turn] = ()

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        self._turns = read_turns(self._text, self._is_webvtt)
        speakers = list(_speakers(self._turns))
        return [("1", [self._slot(p, speakers[p.start]) for p in _sentences(self._turns)])]

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Document]:
        """Match by cue, as a translation may end its sentences in other cues."""
        for document in documents:
            wanted = document.places[-1].stop
            if len(self._turns) < wanted or any(map(_has_words, self._turns[wanted:])):
                raise self._count_error(len(self._turns), wanted, "cue")
            parts = (_inlines(self._turns[place.start : place.stop]) for place in document.places)
            yield with_drafts(document, (plain(" ".join(i.text for i in part)) for part in parts))

    def _slot(self, place: range, speaker: str | None) -> Slot:
        turns = self._turns[place.start : place.stop]
        inlines = _inlines(turns)
        texts = [inline.text for inline in inlines]
        segment = Segment(" ".join(texts), speaker=speaker)
        self.needs_links |= len(turns) > 1 or inlines[0].needs_links

        def edits(translation: TranslatedSegment) -> Iterator[Edit]:
            if translation.text == segment.text or not translation.text.strip():
                return
            shares = _share_out(texts, translation)
            for turn, inline, share in zip(turns, inlines, shares, strict=True):
                words = inline.render(share, escape if self._is_webvtt else str)
                lines = _balance(words, turn.line_count)
                yield Edit(*turn.span, self._line_end.join(lines))

        return Slot(segment, edits, place)


class SubRipFile(_SubtitleFile):
    format = "srt"
    _is_webvtt = False


class WebVttFile(_SubtitleFile):
    format = "vtt"
    _is_webvtt = True


def _has_words(turn: Turn) -> bool:
    return any(map(str.isalpha, turn.text))


def _speakers(turns: Sequence[Turn]) -> Iterator[str | None]:
    """A label holds until a dash, another label or a pause suggests another speaker."""
    speaker = None
    previous_end = 0
    for turn in turns:
        if turn.speaker or turn.has_dash or turn.cue.start - previous_end > _MAX_PAUSE:
            speaker = turn.speaker
        previous_end = turn.cue.end
        yield speaker


def _sentences(turns: Sequence[Turn]) -> Iterator[range]:
    """Group the turns that a sentence runs through."""
    is_punctuated = 4 * sum(ends_sentence(turn.text) for turn in turns) >= len(turns)
    speakers = list(_speakers(turns))
    start = 0
    for index, turn in enumerate(turns):
        after = turns[index + 1] if index + 1 < len(turns) else None
        if (
            after is None
            or after.speaker not in (None, speakers[index])
            or index + 1 - start >= _MAX_JOINED_CUES
            or not _runs_on(turn, after, is_punctuated)
        ):
            if any(map(_has_words, turns[start : index + 1])):
                yield range(start, index + 1)
            start = index + 1


def _runs_on(turn: Turn, after: Turn, is_punctuated: bool) -> bool:
    if after.has_dash or after.cue.start - turn.cue.end > _MAX_PAUSE:
        return False
    for part in (turn, after):
        is_sung = any(piece.raw[0] in "♪♫" for piece in part.pieces)
        if is_sung or is_sound_caption(part.text) or not any(map(str.isalnum, part.text)):
            return False
    starts_small = after.text.lstrip(".… ")[:1].islower()
    if turn.text.endswith(_ELLIPSES):
        return starts_small or after.text.startswith(_ELLIPSES)
    if ends_sentence(turn.text):
        return False
    is_title = turn.text.istitle() or turn.text.isupper() != after.text.isupper()
    return starts_small or turn.text.endswith(",") or (is_punctuated and not is_title)


def _inlines(turns: Sequence[Turn]) -> list[Inline]:
    """Read a sentence's turns. Dots that only say "to be continued" are set aside as markup."""
    inlines = []
    for index, turn in enumerate(turns):
        pieces = list(turn.pieces)
        if index > 0:
            _set_aside(pieces, r"^\s*(?:\.\.\.|…)", at=0)
        if index < len(turns) - 1:
            _set_aside(pieces, r"(?:\.\.\.|…)\s*$", at=-1)
        inlines.append(Inline(pieces))
    return inlines


def _set_aside(pieces: list[Piece], pattern: str, at: int) -> None:
    """Turn into a point what `pattern` matches in the first or the last visible piece."""
    visible = [index for index, piece in enumerate(pieces) if piece.is_visible]
    piece = pieces[visible[at]] if visible else None
    if piece and (match := re.search(pattern, piece.raw)):
        raw, text = (re.sub(pattern, "", form) for form in (piece.raw, piece.text))
        parts = [Piece(Kind.POINT, match[0]), replace(piece, raw=raw, text=text)]
        pieces[visible[at] : visible[at] + 1] = parts if at == 0 else parts[::-1]


def _share_out(sources: list[str], translation: TranslatedSegment) -> list[TranslatedSegment]:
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
            - _CLAUSE_END_BONUS * bool(_CLAUSE_END.search(translation.text, *words[cut - 1]))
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


def _balance(words: list[str], line_count: int) -> list[str]:
    """Break words into at most `line_count` lines of about equal length."""
    runs = unbreakable_runs(words)
    ends = list(accumulate(len(re.sub(r"<[^<>]*>|\{[^{}]*\}", "", run)) + 1 for run in runs))
    line_count = min(line_count, len(runs))
    cuts = [0]
    for line in range(1, line_count):
        even = ends[-1] * line / line_count
        choices = range(cuts[-1] + 1, len(runs) - (line_count - line) + 1)
        cuts.append(min(choices, key=lambda cut: abs(ends[cut - 1] - even)))
    return [" ".join(runs[start:end]) for start, end in pairwise([*cuts, len(runs)])]
