"""The speakers' turns in a cue, and their pieces."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from docdecoder.core.document import Span
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.subtitles.dialects import MARKUP, TAG, Cue, Dialect, Line

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]+)>")
_NAME = r"[A-ZÀ-Þ][\w'’.-]{0,30}(?: [A-ZÀ-Þ\d#][\w'’.-]{0,30}){0,2}"
_OPENING = re.compile(
    rf"(?:{TAG}|\s)*+(?P<dash>(?:[-–—](?![-\d])|>>|&gt;&gt;)\s*)?(?:{TAG})*+"
    rf"(?P<label>(?:(?P<name>{_NAME})(?: ?\([^()]{{1,40}}\))?[ \u00a0\u202f]?:"
    rf"|\[(?P<bracketed>{_NAME})\]:?(?= *\w))"
    r"(?:\s+|$|(?=<)))?"
)
_ANY_LABEL = re.compile(r"[^:<>,!?]{1,40}:(?:\s+|$|(?=<))")
_NEXT_SPEAKER = re.compile(r"(?<=[.!?…>\])])\s+(?=[-–—]\s?\D)")
_NEXT_VOICE = re.compile(r"(?<=\S)\s*(?=<v[\s.])")
_SWITCH = re.compile(r"\{\\(?:(?P<name>[bius])(?P<on>[01])|1?c(?P<colour>&H\w+&?)?)\}")
# Words that introduce a remark with a colon, and are no names.
_NOT_NAMES = re.compile(
    r"(?i)(note|warning|caution|attention|remember|look|listen|question|answer|step|tip|rule|"
    r"example|first|second|third|next|finally|chapter|part|episode|number|one|two|three|"
    r"update|result|problem|important|so|and|but|now|ok|okay|today)\b"
)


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


def read_turns(text: str, cue: Cue, dialect: Dialect, *, by_line: bool) -> list[Turn]:
    groups = turn_readings(cue)[1] if by_line else _split_turns(cue.lines)
    return [read_turn(text, cue, lines, dialect) for lines in groups]


def turn_readings(cue: Cue) -> list[list[list[Line]]]:
    """List the ways to part a cue into turns: by its marks, at every line, and at every dash."""
    lines = [line for line in cue.lines if line.text.strip()]
    parts = _cut(lines, _NEXT_SPEAKER)
    return [_split_turns(cue.lines), [[line] for line in lines], _split_turns(parts)]


def _cut(lines: list[Line], gap: re.Pattern[str]) -> list[Line]:
    parts: list[Line] = []
    for offset, text in lines:
        gaps = [one for one in gap.finditer(text) if MARKUP.sub("", text[: one.start()]).strip()]
        bounds = [0, *(at for one in gaps for at in one.span()), len(text)]
        parts += [
            Line(offset + a, text[a:b]) for a, b in zip(bounds[::2], bounds[1::2], strict=True)
        ]
    return parts


def _split_turns(lines: list[Line]) -> list[list[Line]]:
    turns: list[list[Line]] = [[]]
    for line in _cut(lines, _NEXT_VOICE):
        opening = _read_opening(line.text)
        is_sound = bool(turns[-1]) and is_sound_caption(MARKUP.sub("", turns[-1][-1].text))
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
    rest = MARKUP.sub("", line[match.end() :]).lstrip()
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
    text: str, cue: Cue, lines: list[Line], dialect: Dialect, expects_label: bool | None = None
) -> Turn:
    """For a draft, `expects_label` says whether its source's turn has one."""
    span = Span(lines[0].offset, lines[-1].offset + len(lines[-1].text))
    opening = _read_opening(lines[0].text, expects_label)
    pieces: list[Piece] = []
    done = span.start
    for mark in opening.marks:
        start, end = span.start + mark.start, span.start + mark.end
        pieces += _pieces(text[done:start], done, dialect)
        pieces.append(Piece(Kind.POINT, text[start:end], span=Span(start, end)))
        done = end
    pieces += _pieces(text[done : span.end], done, dialect)
    # A label on a line of its own is no line of the speech.
    has_label_line = bool(opening.marks) and not lines[0].text[opening.marks[-1].end :].strip()
    line_count = max(len(lines) - has_label_line, 1)
    return Turn(cue, span, _join_styles(pieces), line_count, opening)


def _pieces(raw: str, start: int, dialect: Dialect) -> Iterator[Piece]:
    for index, part in enumerate(dialect.markup.split(raw)):
        span = Span(start, start + len(part))
        start = span.end
        if index % 2 == 0:
            yield from (piece for piece in dialect.read_text(part, span.start) if piece.raw)
        elif switch := _SWITCH.fullmatch(part):
            kind = Kind.OPEN if switch["on"] == "1" or switch["colour"] else Kind.CLOSE
            yield Piece(kind, part, name=switch["name"] or "font", span=span)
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
            if (
                is_same
                and len(joined) > 2
                and "\n" in joined[-1].text
                and not joined[-1].is_visible
            ):
                closer = joined[-2]
                if closer.kind is Kind.CLOSE and closer.name == piece.name:
                    span = Span(closer.span.start, piece.span.end)
                    joined[-2:] = [replace(joined[-1], span=span)]
                    continue
        joined.append(piece)
    return joined
