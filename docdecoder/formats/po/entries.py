"""The entries of a PO file, with their places.

Babel decodes the strings. Its own reader and writer would lose the layout, and add flags.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from babel.messages.pofile import unescape

from docdecoder.core.document import Replacement, Span
from docdecoder.formats.base import ParseError
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.editing.plaintext import split_escapes
from docdecoder.formats.markup.inline import Kind, Piece

_STRING = r'"((?:[^"\\\r\n]|\\.)*+)"'
_ITEM = re.compile(
    rf"\s*+(?:(?P<comment>#[^\r\n]*)"
    rf"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[\d+\])?)\s*(?P<strings>{_STRING}(?:\s*{_STRING})*+))"
)
_ESCAPE = re.compile(r"\\(?:[0-7]{1,3}|x[\da-fA-F]+|.)")


@dataclass
class Entry:
    start: int  # of its first comment or keyword
    comments: list[Span] = field(default_factory=list)
    keywords_start: int = 0
    fields: dict[str, Span] = field(default_factory=dict)  # the quoted strings, by keyword

    @property
    def targets(self) -> list[str]:
        return [keyword for keyword in self.fields if keyword.startswith("msgstr")]


class Catalogue:
    def __init__(self, text: str, line_end: str) -> None:
        self._text = text
        self._line_end = line_end
        self.entries = list(self._read())

    def raw(self, entry: Entry, keyword: str) -> str:
        """A field's content with its escapes; empty if it has none."""
        strings = re.compile(_STRING).findall(self._text, *entry.fields.get(keyword, (0, 0)))
        return "".join(strings)

    def pieces(self, entry: Entry, keyword: str) -> Iterator[Piece]:
        for string in re.compile(_STRING).finditer(self._text, *entry.fields[keyword]):
            for piece in split_escapes(string[1], string.start(1), _ESCAPE, _decoded):
                is_unknown = len(piece.text) > 1 and piece.raw[0] == "\\"  # such as \\033
                yield replace(piece, kind=Kind.POINT, text="") if is_unknown else piece

    def flags(self, entry: Entry) -> list[str]:
        lines = (self._text[start + 2 : end] for start, end in self._comments(entry, "#,"))
        return [flag.strip() for line in lines for flag in line.split(",")]

    def context(self, entry: Entry) -> str:
        """Its `msgctxt`, or else the developer's comment."""
        comments = (self._text[start + 2 : end] for start, end in self._comments(entry, "#."))
        return plain(_decoded(self.raw(entry, "msgctxt")) or " ".join(comments))

    def previous_msgid(self, entry: Entry) -> str | None:
        """The one that `msgmerge --previous` keeps in a comment, with its escapes."""
        lines = " ".join(self._text[start + 2 : end] for start, end in self._comments(entry, "#|"))
        fields = (one for one in _ITEM.finditer(lines) if one["keyword"] == "msgid")
        return next(("".join(re.findall(_STRING, one["strings"])) for one in fields), None)

    def quoted(self, raw: str) -> str:
        """One string, or one for each line as gettext writes them."""
        lines = re.findall(r"(?:\\[^n]|[^\\])*\\n|.+", raw)
        return self._line_end.join(f'"{line}"' for line in ([""] * (len(lines) != 1) + lines))

    def mark_fuzzy(self, entry: Entry) -> Iterator[Replacement]:
        if "fuzzy" in self.flags(entry):
            return
        if flags := self._comments(entry, "#,"):
            yield Replacement(flags[0].start, flags[0].start + 2, "#, fuzzy,")
        else:
            previous = self._comments(entry, "#|")
            at = previous[0].start if previous else entry.keywords_start
            yield Replacement(at, at, f"#, fuzzy{self._line_end}")

    def unmark_fuzzy(self, entry: Entry) -> Iterator[Replacement]:
        """The earlier `msgid` goes too, as it does in gettext's own tools."""
        if "fuzzy" not in self.flags(entry):
            return
        for start, end in self._comments(entry, "#,") + self._comments(entry, "#|"):
            flags = [one.strip() for one in self._text[start + 2 : end].split(",")]
            kept = [flag for flag in flags if flag not in ("fuzzy", "")]
            if kept and self._text.startswith("#,", start):
                yield Replacement(start, end, f"#, {', '.join(kept)}")
            else:
                yield Replacement(start, end + 1 + self._text.startswith("\r\n", end), "")

    def add_note(self, entry: Entry, note: str) -> Replacement:
        line = f"# docdecoder: {' '.join(note.split())}{self._line_end}"
        return Replacement(entry.start, entry.start, line)

    def _comments(self, entry: Entry, opening: str) -> list[Span]:
        return [span for span in entry.comments if self._text.startswith(opening, span.start)]

    def _read(self) -> Iterator[Entry]:
        entry, position = None, 0
        while item := _ITEM.match(self._text, position):
            keyword, position = item["keyword"], item.end()
            start = item.start("keyword" if keyword else "comment")
            if entry and entry.targets and not (keyword or "").startswith("msgstr"):
                yield entry
                entry = None
            entry = entry or Entry(start)
            if keyword is None and item["comment"].startswith("#~") and not entry.fields:
                entry = None  # an obsolete one, whose comments are its own
            elif keyword is None:
                entry.comments.append(Span(*item.span("comment")))
            elif keyword in entry.fields or (keyword[:6] == "msgstr") > ("msgid" in entry.fields):
                raise ParseError(start, f"this {keyword} belongs to no entry")
            else:
                entry.keywords_start = entry.keywords_start if entry.fields else start
                entry.fields[keyword] = Span(*item.span("strings"))
        if rest := self._text[position:].lstrip():
            cause = "not PO: expected a comment, or a keyword with a string in quotation marks"
            raise ParseError(len(self._text) - len(rest), cause)
        if entry and entry.fields and not entry.targets:
            raise ParseError(entry.keywords_start, "this entry has no msgstr")
        if entry and entry.targets:
            yield entry


def _decoded(escape: str) -> str:
    return unescape(f'"{escape}"')
