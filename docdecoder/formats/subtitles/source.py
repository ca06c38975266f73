"""Subtitles. A sentence over several cues is translated whole and shared out again."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from itertools import pairwise, zip_longest
from typing import BinaryIO, ClassVar

from docdecoder.core.document import Location, Replacement, Segment, Span, TranslatedSegment, Voice
from docdecoder.formats.base import PlacedDocument, Slot, SplicedFile, Translations
from docdecoder.formats.drafts import Draft, Match
from docdecoder.formats.editing.layout import ends_sentence
from docdecoder.formats.editing.plaintext import PlainText, fixed_break
from docdecoder.formats.editing.splicing import spliced_draft
from docdecoder.formats.markup.inline import Inline, Kind, Piece, peel
from docdecoder.formats.markup.references import split_references
from docdecoder.formats.subtitles.cues import Turn, is_sound_caption, read_turn, read_turns
from docdecoder.formats.subtitles.dialects import SUBRIP, SUBSTATION, WEBVTT, Cue, Dialect
from docdecoder.formats.subtitles.legibility import break_lines, legibility_warnings
from docdecoder.formats.subtitles.matching import (
    Counterpart,
    TurnPlace,
    match_turns,
    unmatched_cues,
)
from docdecoder.formats.subtitles.rolling import Echo, echo_edits, take_out_echoes
from docdecoder.formats.subtitles.sharing import share_out

_MAX_PAUSE = 5000  # milliseconds, within one sentence or one speaker's speech
_MAX_JOINED_CUES = 12  # for captions without punctuation
_ELLIPSES = ("...", "…")


class _SubtitleFile(SplicedFile):
    """One document."""

    drafts_may_move = False
    _dialect: ClassVar[Dialect]
    _echoes: Sequence[Echo] = ()
    _cues: Sequence[Cue] = ()

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        self._cues = self._dialect.read_cues(self._text)
        self._echoes = take_out_echoes(self._cues)
        turns: list[Turn] = []
        places = []
        for position, cue in enumerate(self._cues):
            own = read_turns(self._text, cue, self._dialect, by_line=bool(self._echoes))
            turns += own
            places += [
                TurnPlace(
                    position,
                    len(self._cues),
                    cue.name,
                    cue.start,
                    cue.end,
                    index,
                    len(own),
                    turn.opening.has_label,
                    turn.text,
                )
                for index, turn in enumerate(own)
            ]
        speakers = list(_speakers(turns))
        parts = _sentences(turns, speakers)
        voices = list(_voices(turns))
        slots = (
            self._slot(turns[p], tuple(places[p]), speakers[p.start], voices[p.start])
            for p in parts
        )
        return [("1", list(slots))]

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        """Match by cue, as a translation may end its sentences in other cues."""
        for document in documents:
            found = list(match_turns(self.path, document.places, self._cues, self._line))
            self.warnings = list(unmatched_cues(document.places, found, self._cues))
            yield Match(document, [self._draft(parts) if parts else Draft("") for parts in found])

    def _draft(self, parts: list[Counterpart]) -> Draft:
        turns = [
            read_turn(self._text, cue, lines, self._dialect, place.has_label)
            for place, cue, lines in parts
            if lines
        ]
        if (text := _plain_text(turns)).text:
            return spliced_draft(text, self._locate, lambda new, _: self._dialect.escape(new))
        here = (self._locate(parts[0].cue.timing_end),)
        return Draft("", partial(self._fill, parts), locations=here)

    def _fill(
        self, parts: list[Counterpart], translation: TranslatedSegment
    ) -> Iterator[Replacement]:
        if not translation.text.strip():
            return
        shares = share_out([part.place.text for part in parts], translation)
        for (_, cue, lines), share in zip(parts, shares, strict=True):
            end = lines[-1].offset + len(lines[-1].text) if lines else cue.timing_end
            starts_line = bool(lines) or self._dialect.line_break is None
            text = self._lines(self._dialect.escape(share.text).split(" "), 1)
            yield Replacement(
                end, end, (self._dialect.line_break or self._line_end) * starts_line + text
            )

    def _lines(self, words: list[str], fewest: int) -> str:
        lines = break_lines(words, fewest, self.options.line_length)
        return (self._dialect.line_break or self._line_end).join(lines)

    def write(self, translations: Translations, out: BinaryIO, language: str | None) -> None:
        written = io.BytesIO()
        super().write(translations, written, language)
        text = written.getvalue().decode().removeprefix(self._mark)
        if self._cues:
            self.warnings = legibility_warnings(*map(self._dialect.read_cues, (self._text, text)))
        out.write(written.getvalue())

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        super()._write_text([*edits, *echo_edits(self._echoes, edits)], out)

    def _locate(self, offset: int) -> Location:
        cue = self._cues[bisect_right(self._cues, offset, key=lambda cue: cue.timing_end) - 1]
        time = str(timedelta(seconds=cue.start // 1000))
        return Location(0, f"cue {cue.name}", self._line(offset), time)

    def _slot(
        self, turns: list[Turn], place: tuple[TurnPlace, ...], speaker: str | None, voice: Voice
    ) -> Slot:
        inlines = [Inline(pieces) for pieces in _sentence_pieces(turns)]
        texts = [inline.text for inline in inlines]
        locations = _plain_text(turns).locations(self._locate)
        segment = Segment(" ".join(texts), speaker=speaker, locations=locations, voice=voice)
        self.needs_links |= len(turns) > 1 or inlines[0].needs_links

        def edits(translation: TranslatedSegment) -> Iterator[Replacement]:
            if translation.text == segment.text or not translation.text.strip():
                return
            shares = share_out(texts, translation)
            for turn, inline, share in zip(turns, inlines, shares, strict=True):
                words = inline.render(share, self._dialect.escape)
                yield Replacement(*turn.span, self._lines(words, turn.line_count))

        return Slot(segment, edits, place)


class SubRipFile(_SubtitleFile):
    format = "srt"
    _dialect = SUBRIP


class WebVttFile(_SubtitleFile):
    format = "vtt"
    _dialect = WEBVTT


class SubStationFile(_SubtitleFile):
    format = "ass"
    _dialect = SUBSTATION


def _has_words(turn: Turn) -> bool:
    return any(map(str.isalpha, turn.text))


def _speakers(turns: Sequence[Turn]) -> Iterator[str | None]:
    """A label holds until a dash, another label or a pause suggests another speaker."""
    speaker = None
    previous_end = 0
    for turn in turns:
        opening = turn.opening
        if opening.speaker or opening.has_dash or turn.cue.start - previous_end > _MAX_PAUSE:
            speaker = opening.speaker
        previous_end = turn.cue.end
        yield opening.speaker or turn.cue.actor or speaker


def _voices(turns: Sequence[Turn]) -> Iterator[Voice]:
    for before, turn in pairwise([*turns[:1], *turns]):
        is_new_scene = turn.cue.start - before.cue.end > _MAX_PAUSE
        yield "scene" if is_new_scene else "new" if turn.opening.has_dash else "anybody"


def _sentences(turns: Sequence[Turn], speakers: Sequence[str | None]) -> Iterator[slice]:
    """Group the turns that a sentence runs through."""
    is_punctuated = 4 * sum(ends_sentence(turn.text) for turn in turns) >= len(turns)
    start = 0
    for index, (turn, after) in enumerate(zip_longest(turns, turns[1:])):
        if (
            after is None
            or after.opening.speaker not in (None, speakers[index])
            or index + 1 - start >= _MAX_JOINED_CUES
            or not _runs_on(turn, after, is_punctuated)
        ):
            if any(map(_has_words, turns[start : index + 1])):
                yield slice(start, index + 1)
            start = index + 1


def _runs_on(turn: Turn, after: Turn, is_punctuated: bool) -> bool:
    if after.opening.has_dash or after.cue.start - turn.cue.end > _MAX_PAUSE:
        return False
    # SubStation's events may come in any order, and signs run beside the speech.
    is_other = (after.cue.actor, after.cue.style) != (turn.cue.actor, turn.cue.style)
    if is_other or after.cue.start < turn.cue.start:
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


def _sentence_pieces(turns: Sequence[Turn]) -> Iterator[list[Piece]]:
    """Read a sentence's turns. Dots that only say "to be continued" are set aside as markup."""
    for index, turn in enumerate(turns):
        pieces = list(turn.pieces)
        if index > 0:
            _set_aside(pieces, r"^\s*(?:\.\.\.|…)", at=0)
        if index < len(turns) - 1:
            _set_aside(pieces, r"(?:\.\.\.|…)\s*$", at=-1)
        yield pieces


def _plain_text(turns: Sequence[Turn]) -> PlainText:
    """All between the words of two turns is one space: timing, labels and enclosing tags."""
    pieces: list[Piece] = []
    for own in _sentence_pieces(turns):
        inner = peel(own)[1]
        if pieces and inner:
            pieces.append(fixed_break(pieces[-1].span.end, inner[0].span.start))
        pieces += split_references(inner)
    return PlainText(pieces)


def _set_aside(pieces: list[Piece], pattern: str, at: int) -> None:
    """Turn into a point what `pattern` matches in the first or the last visible piece."""
    visible = [index for index, piece in enumerate(pieces) if piece.is_visible]
    piece = pieces[visible[at]] if visible else None
    if piece and (match := re.search(pattern, piece.raw)):
        raw, text = (re.sub(pattern, "", form) for form in (piece.raw, piece.text))
        start = piece.span.start + (match.end() if at == 0 else 0)
        rest = replace(piece, raw=raw, text=text, span=Span(start, start + len(raw)))
        dots = Span(piece.span.start + match.start(), piece.span.start + match.end())
        parts = [Piece(Kind.POINT, match[0], span=dots), rest]
        pieces[visible[at] : visible[at] + 1] = parts if at == 0 else parts[::-1]
