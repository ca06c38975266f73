"""What SubRip, WebVTT and SubStation Alpha each write in their own way: cues, breaks, escapes."""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pysubs2.formats.subrip import SubripFormat
from pysubs2.formats.webvtt import WebVTTFormat
from pysubs2.time import TIMESTAMP, timestamp_to_ms

from docdecoder.core.document import Span
from docdecoder.formats.base import ParseError
from docdecoder.formats.editing.layout import split_lines
from docdecoder.formats.editing.plaintext import literal, split_escapes
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.markup.xmltree import escape

TAG = r"</?[a-zA-Z][^<>\r\n]{0,200}>|<\d+:[\d:.]+>|\{\\[^{}\r\n]{0,2000}\}"
MARKUP = re.compile(rf"({TAG}|[♪♫]+)")
_LOOKS_LIKE_TIMING = re.compile(
    r".*--> *\d+:|\s*-?\d+:\d\d[:.,].*- ?>|\s*\d+:\d\d:\d\d[.,]\d+ *-*$"
)


_SUBSTATION_MARKUP = re.compile(r"(\{[^{}]*\}|[♪♫]+)")  # braces hold comments too
_SUBSTATION_ESCAPE = re.compile(r"\\[Nnh]")
_SUBSTATION_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_DRAWING = re.compile(r"\{[^{}]*\\p[1-9]")


class Line(NamedTuple):
    offset: int
    text: str


class Cue(NamedTuple):
    start: int  # milliseconds
    end: int
    lines: list[Line]
    name: str  # its own number or id, or else its position
    timing_end: int  # an offset in the file
    actor: str = ""
    style: str = ""


class Dialect(NamedTuple):
    read_cues: Callable[[str], list[Cue]]
    read_text: Callable[[str, int], Iterator[Piece]]  # between markup, at an offset
    escape: Callable[[str], str]
    markup: re.Pattern[str] = MARKUP
    line_break: str | None = None  # None is the file's line end


def _timed_blocks(text: str, is_webvtt: bool) -> list[Cue]:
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
        if len(stamps) == 2 and ">" in line and not MARKUP.search(line):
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


def _events(text: str) -> list[Cue]:
    if not re.search(r"(?im)^\s*\[(?:script info|events)\]", text):
        raise ParseError(0, "not SubStation Alpha: it has neither [Script Info] nor [Events]")
    cues: list[Cue] = []
    names, section, offset = _SUBSTATION_FIELDS.split(","), "", 0
    for line, end in split_lines(text):
        kind, _, rest = line.strip().lower().partition(":")
        if re.fullmatch(r"\[[a-z][a-z\d+ ]*\]", kind):
            section = kind
        elif section == "[events]" and kind == "format":
            names = [name.strip() for name in rest.split(",")]
        elif kind == "dialogue":
            cues.append(_event(line, offset, names, len(cues) + 1))
        offset += len(line) + len(end)
    return cues


def _event(line: str, offset: int, names: list[str], number: int) -> Cue:
    values = line.partition(":")[2].split(",", len(names) - 1)
    fields = {name: value.strip() for name, value in zip(names, values, strict=False)}
    start, end = (TIMESTAMP.match(fields.get(name, "").lstrip("-")) for name in ("start", "end"))
    if "text" not in fields or not start or not end:
        raise ParseError(offset, f"a dialogue line must have the fields {', '.join(names)}")
    text_start = offset + len(line) - len(values[-1])
    lines, position = [], text_start
    for part in () if _DRAWING.search(values[-1]) else values[-1].split("\\N"):
        lines.append(Line(position, part))
        position += len(part) + len("\\N")
    times = timestamp_to_ms(start.groups()), timestamp_to_ms(end.groups())
    actor = fields.get("name", fields.get("actor", ""))
    return Cue(*times, lines, str(number), text_start, actor, fields.get("style", ""))


def _webvtt_text(raw: str, start: int) -> Iterator[Piece]:
    yield Piece(Kind.TEXT, raw, html.unescape(raw), span=Span(start, start + len(raw)))


def _substation_text(raw: str, start: int) -> Iterator[Piece]:
    def decode(escape: str) -> str:
        return "\u00a0" if escape == "\\h" else "\n"

    return split_escapes(raw, start, _SUBSTATION_ESCAPE, decode)


def _substation_escape(text: str) -> str:
    return text.translate({ord("{"): "(", ord("}"): ")"})


SUBRIP = Dialect(
    partial(_timed_blocks, is_webvtt=False), lambda raw, start: iter([literal(raw, start)]), str
)
WEBVTT = Dialect(partial(_timed_blocks, is_webvtt=True), _webvtt_text, escape)
SUBSTATION = Dialect(_events, _substation_text, _substation_escape, _SUBSTATION_MARKUP, "\\N")
