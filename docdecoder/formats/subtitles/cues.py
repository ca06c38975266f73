"""Finding the cues of SubRip and WebVTT files, and the speakers' turns in them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat

from docdecoder.core.document import Span
from docdecoder.formats.base import ParseError
from docdecoder.formats.editing.layout import split_lines
from docdecoder.formats.markup.inline import Kind, Piece

_TAG = r"</?[a-zA-Z\d][^<>\r\n]{0,200}>|\{\\[^{}\r\n]{0,200}\}"
_MARKUP = re.compile(rf"({_TAG}|[♪♫]+)")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]+)>")
_NAME = r"[A-ZÀ-Þ][\w'’.-]{0,30}(?: [A-ZÀ-Þ\d#][\w'’.-]{0,30}){0,2}"
_OPENING = re.compile(
    rf"(?:{_TAG}|\s)*+(?P<dash>(?:[-–—](?![-\d])|>>|&gt;&gt;)\s*)?(?:{_TAG})*+"
    rf"(?P<label>(?:(?P<name>{_NAME})(?: ?\([^()]{{1,40}}\))?[ \u00a0\u202f]?:"
    rf"|\[(?P<bracketed>{_NAME})\]:?(?= *\w))"
    r"(?:\s+|$|(?=<)))?"
)
_ANY_LABEL = re.compile(r"[^:<>,!?]{1,40}:(?:\s+|$|(?=<))")
_NEXT_SPEAKER = re.compile(r"(?<=[.!?…>\])])\s+(?=[-–—]\s?\D)")
# Words that introduce a remark with a colon, and are no names.
_NOT_NAMES = re.compile(
    r"(?i)(note|warning|caution|attention|remember|look|listen|question|answer|step|tip|rule|"
    r"example|first|second|third|next|finally|chapter|part|episode|number|one|two|three|"
    r"update|result|problem|important|so|and|but|now|ok|okay|today)\b"
)
_LOOKS_LIKE_TIMING = re.compile(
    r".*--> *\d+:|\s*-?\d+:\d\d[:.,].*- ?>|\s*\d+:\d\d:\d\d[.,]\d+ *-*$"
)


class Line(NamedTuple):
    offset: int
    text: str


class Cue(NamedTuple):
    start: int  # milliseconds
    end: int
    lines: list[Line]
    name: str  # its own number or id, or else its position
    timing_end: int  # an offset in the file


class Opening(NamedTuple):
    """The dash and the speaker's label with which a line may begin."""

    marks: list[Span]  # of those two, within the line
    has_dash: bool
    speaker: str | None
    has_label: bool


@dataclass(frozen=True)
class Turn:
    """What one speaker says in one cue."""

    cue: Cue
    span: Span
    pieces: list[Piece]  # the dash and the label are points
    line_count: int
    opening: Opening

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())


def read_turns(text: str, cue: Cue, is_webvtt: bool) -> list[Turn]:
    return [read_turn(text, cue, lines, is_webvtt) for lines in _split_turns(cue.lines)]


def turn_readings(cue: Cue) -> list[list[list[Line]]]:
    """List the ways to part a cue into turns: by its marks, at every line, and at every dash."""
    lines = [line for line in cue.lines if line.text.strip()]
    parts = []
    for offset, text in lines:
        gaps = (at for gap in _NEXT_SPEAKER.finditer(text) for at in gap.span())
        bounds = [0, *gaps, len(text)]
        parts += [
            Line(offset + a, text[a:b]) for a, b in zip(bounds[::2], bounds[1::2], strict=True)
        ]
    return [_split_turns(cue.lines), [[line] for line in lines], _split_turns(parts)]


def read_cues(text: str, is_webvtt: bool) -> list[Cue]:
    """Read the timings by pysubs2's grammar. Its events would lose ids, settings and layout."""
    syntax = WebVTTFormat if is_webvtt else SubripFormat
    if is_webvtt and not text.lstrip().startswith("WEBVTT"):
        raise ParseError(0, "not WebVTT: the first line must be WEBVTT")
    cues: list[Cue] = []
    is_in_cue = False
    offset = 0
    previous = ""
    for line, end in split_lines(text):
        stamps = syntax.TIMESTAMP.findall(line) if line.lstrip()[:1].isdigit() else []
        if len(stamps) == 2 and ">" in line and not _MARKUP.search(line):
            if is_in_cue and cues[-1].lines and cues[-1].lines[-1].text.strip().isdigit():
                cues[-1].lines.pop()  # this cue's number
            # pysubs2 lets an hour be a bare colon, which it then cannot read.
            start, stop = (syntax.timestamp_to_ms([s[0].strip(":"), *s[1:]]) for s in stamps)
            is_id = is_webvtt and not is_in_cue and not previous.startswith("WEBVTT")
            name = previous if is_id or previous.isdigit() else ""
            cues.append(Cue(start, stop, [], name or str(len(cues) + 1), offset + len(line)))
            is_in_cue = True
        elif _LOOKS_LIKE_TIMING.match(line):
            example = "00:01.000 --> 00:02.500" if is_webvtt else "00:00:01,000 --> 00:00:02,500"
            raise ParseError(offset, f"a cue's timing must look like {example}")
        elif is_webvtt and not line:
            is_in_cue = False  # ids, notes and styles lie between cues
        elif is_in_cue:
            cues[-1].lines.append(Line(offset, line))
        elif not is_webvtt and line.strip() and not line.strip().isdigit():
            raise ParseError(offset, "not SubRip: expected a cue's number and timing")
        offset += len(line) + len(end)
        previous = line.strip()
    return cues


def _split_turns(lines: list[Line]) -> list[list[Line]]:
    turns: list[list[Line]] = [[]]
    for line in lines:
        opening = _read_opening(line.text)
        is_sound = bool(turns[-1]) and is_sound_caption(_MARKUP.sub("", turns[-1][-1].text))
        if not line.text.strip() or opening.marks or opening.speaker or is_sound:
            turns.append([])
        if line.text.strip():
            turns[-1].append(line)
    return [turn for turn in turns if turn]


def is_sound_caption(text: str) -> bool:
    return bool(re.fullmatch(r"[-\s]*(?:\[[^\[\]]*\]|\([^()]*\))\s*", text))


def _read_opening(line: str, expects_label: bool | None = None) -> Opening:
    match = _OPENING.match(line)
    assert match is not None
    marks = [Span(*match.span("dash"))] if match["dash"] else []
    name = match["name"] or match["bracketed"]
    rest = _MARKUP.sub("", line[match.end() :]).lstrip()
    is_label = name and not _NOT_NAMES.match(name) and (name.isupper() or not rest[:1].islower())
    if expects_label is False and match["name"] and not match["name"].isupper():
        is_label = False
    start = match.start("label") if match["label"] else match.end()
    if is_label:
        marks.append(Span(*match.span("label")))
    elif expects_label and (label := _ANY_LABEL.match(line, start)):  # "Médecin de garde :"
        marks.append(Span(*label.span()))
    voice = _VOICE.search(line, 0, match.end())
    speaker = html.unescape(voice[1]).strip() if voice else name if is_label else None
    return Opening(marks, bool(match["dash"]), speaker, bool(is_label))


def read_turn(
    text: str, cue: Cue, lines: list[Line], is_webvtt: bool, expects_label: bool | None = None
) -> Turn:
    """For a draft, `expects_label` says whether its source's turn has one."""
    span = Span(lines[0].offset, lines[-1].offset + len(lines[-1].text))
    opening = _read_opening(lines[0].text, expects_label)
    pieces: list[Piece] = []
    done = span.start
    for mark in opening.marks:
        start, end = span.start + mark.start, span.start + mark.end
        pieces += _pieces(text[done:start], done, is_webvtt)
        pieces.append(Piece(Kind.POINT, text[start:end], span=Span(start, end)))
        done = end
    pieces += _pieces(text[done : span.end], done, is_webvtt)
    # A label on a line of its own is no line of the speech.
    has_label_line = bool(opening.marks) and not lines[0].text[opening.marks[-1].end :].strip()
    line_count = max(len(lines) - has_label_line, 1)
    return Turn(cue, span, _join_styles(pieces), line_count, opening)


def _pieces(raw: str, start: int, is_webvtt: bool) -> Iterator[Piece]:
    for index, part in enumerate(_MARKUP.split(raw)):
        span = Span(start, start + len(part))
        start = span.end
        if index % 2 == 0:
            if part:
                yield Piece(Kind.TEXT, part, html.unescape(part) if is_webvtt else part, span=span)
        elif tag := re.match(r"<(/?)([a-zA-Z]+)", part):
            yield Piece(Kind.CLOSE if tag[1] else Kind.OPEN, part, name=tag[2].lower(), span=span)
        else:
            yield Piece(Kind.POINT, part, span=span)


def _join_styles(pieces: list[Piece]) -> list[Piece]:
    """Make one pair of a style that is closed and opened again at a line's end."""
    joined: list[Piece] = []
    opened: dict[str, str] = {}
    for piece in pieces:
        if piece.kind is Kind.OPEN:
            is_same = opened.get(piece.name) == piece.raw
            opened[piece.name] = piece.raw
            if is_same and len(joined) > 2 and "\n" in joined[-1].raw and not joined[-1].is_visible:
                closer = joined[-2]
                if closer.kind is Kind.CLOSE and closer.name == piece.name:
                    span = Span(closer.span.start, piece.span.end)
                    joined[-2:] = [replace(joined[-1], span=span)]
                    continue
        joined.append(piece)
    return joined
