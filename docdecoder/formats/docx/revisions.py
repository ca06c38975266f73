"""The edits of a Word draft, made outright or as tracked changes with their reasons."""

import logging
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from docdecoder.core.document import Replacement, Span
from docdecoder.formats.docx.package import CONTENT_TYPES, Package, relations_part
from docdecoder.formats.docx.paragraph import Paragraph, TextElement, text_run
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.editing.plaintext import PlainText
from docdecoder.formats.editing.splicing import splice_replacements, unescaped
from docdecoder.formats.markup.inline import Kind
from docdecoder.formats.markup.xmltree import escape

_log = logging.getLogger(__name__)

_AUTHOR = "docdecoder"
_ID = re.compile(r"""(:id=["'])(\d{1,9})(?=["'])""")
_WORD = re.compile(r"(?:&#?\w+;|\w)+")
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"

Placed = list[tuple[TextElement, list[Replacement]]]


class TextLayout(NamedTuple):
    """Where a paragraph has text that can be edited."""

    contents: dict[Span, int]  # of each `t` outside a field, in order, with its index
    ends: frozenset[int]  # of all that stands between them: fields, breaks and the like

    @classmethod
    def of(cls, paragraph: Paragraph) -> "TextLayout":
        fields = [piece.span for piece in paragraph.pieces if piece.kind is Kind.VERBATIM]
        contents = {
            Span(element.content_start, element.content_end): index
            for index, (element, *_) in enumerate(paragraph.texts)
            if element.text and not any(start <= element.start < end for start, end in fields)
        }
        return cls(contents, frozenset(piece.span.end for piece in paragraph.pieces))

    def place(self, edits: Sequence[Replacement]) -> dict[int, list[Replacement]] | None:
        """The edits of each `t`. Words that are added behind a field or break go into the next."""
        spans = list(self.contents)
        placed: dict[int, list[Replacement]] = {}
        for edit in edits:
            index = bisect_right(spans, edit.start, key=lambda span: span.start) - 1
            if index < 0 or edit.end > spans[index].end:
                follows = edit.start in self.ends
                index += follows
                if edit.end > edit.start or not 0 <= index < len(spans):
                    return None
                at = spans[index].start if follows else spans[index].end
                edit = Replacement(at, at, edit.text)
            placed.setdefault(self.contents[spans[index]], []).append(edit)
        return placed

    def allows(self, text: PlainText, replacements: Sequence[Replacement]) -> bool:
        edits = splice_replacements(text, replacements, unescaped)
        return edits is not None and self.place(edits) is not None


def place_edits(paragraph: Paragraph, edits: Sequence[Replacement]) -> Placed:
    placed = TextLayout.of(paragraph).place(edits)
    if placed is None:
        _log.warning("an edit is left out, as it would damage a field or a break")
    return [(paragraph.texts[index], own) for index, own in sorted((placed or {}).items())]


def keep_spaces(text: str, placed: Placed) -> Iterator[Replacement]:
    """Word drops the spaces at the ends of a `t` unless it is told not to."""
    return (own.element.set_attribute(text, "xml:space", "preserve") for own, _ in placed)


class Revisions:
    def __init__(self, text: str, package: Package) -> None:
        self._text = text
        self._package = package
        parts = [one.part for one in package.relations(package.main.part) if one.kind == "comments"]
        self._part = next(iter(parts), None)
        taken = _ID.findall(text + (package.text(self._part) if self._part else ""))
        self._ids = count(max((int(number) for _, number in taken), default=0) + 1)
        self._comments: list[tuple[int, Sequence[str]]] = []

    def track(self, placed: Placed, notes: Sequence[str]) -> Iterator[Replacement]:
        """Each change ends its run and starts it again. One comment spans them all."""
        changes = [(own, edit) for own, edits in placed for edit in self._whole_words(own, edits)]
        comment = next(self._ids)
        if notes and changes:
            self._comments.append((comment, notes))
        for number, (own, edit) in enumerate(changes, 1):
            w, old = own.element.prefix, self._text[edit.start : edit.end]
            xml = self._revision(own, "del", old, "delText") + self._revision(
                own, "ins", edit.text, "t"
            )
            if notes and number == 1:
                xml = f'<{w}commentRangeStart {w}id="{comment}"/>{xml}'
            if notes and number == len(changes):
                xml += f'<{w}commentRangeEnd {w}id="{comment}"/>'
                xml += f'<{w}r><{w}commentReference {w}id="{comment}"/></{w}r>'
            if own.holder.tag == "ins":  # somebody else's, in which ours cannot lie
                start_tag, end_tag = own.holder.tags(self._text)
                xml = end_tag + xml + _ID.sub(rf"\g<1>{next(self._ids)}", start_tag)
            start, end = text_run(w, own.formatting, "\0").split("\0")
            yield edit._replace(text=end + xml + start)

    def comment_parts(self, prefix: str, namespace: str) -> dict[str, str]:
        """The parts that change or are new, by name."""
        if not self._comments:
            return {}
        package, main, w = self._package, self._package.main, prefix
        declared = f'xmlns:{w.rstrip(":")}="{namespace}"'
        comments = "".join(
            f'<{w}comment {declared} {w}id="{number}" {w}author="{_AUTHOR}">'
            + "".join(f"<{w}p>{text_run(w, '', escape(note))}</{w}p>" for note in notes)
            + f"</{w}comment>"
            for number, notes in self._comments
        )
        if self._part:
            return {self._part: self._extended(self._part, comments)}
        part = f"{main.part.rpartition('/')[0]}/comments.xml".lstrip("/")
        type = f"{main.type.rpartition('/')[0]}/comments"
        relation = f'<Relationship Id="{_AUTHOR}Comments" Type="{type}" Target="comments.xml"/>'
        listed = relations_part(main.part)
        relations = (
            self._extended(listed, relation)
            if listed in package
            else f'<Relationships xmlns="{_RELATIONSHIPS}">{relation}</Relationships>'
        )
        override = f'<Override PartName="/{part}" ContentType="{_COMMENTS_TYPE}"/>'
        is_declared = f'"/{part}"' in package.text(CONTENT_TYPES)
        return {
            part: f"<{w}comments {declared}>{comments}</{w}comments>",
            listed: relations,
            CONTENT_TYPES: self._extended(CONTENT_TYPES, "" if is_declared else override),
        }

    def _extended(self, part: str, xml: str) -> str:
        text = self._package.text(part)
        root = self._package.parse(part, text)
        return apply_edits(text, [root.fill(text[root.content_start : root.content_end] + xml)])

    def _revision(self, own: TextElement, kind: str, escaped: str, tag: str) -> str:
        w = own.element.prefix
        run = text_run(w, own.formatting, escaped, tag)
        start_tag = f'<{w}{kind} {w}id="{next(self._ids)}" {w}author="{_AUTHOR}">'
        return f"{start_tag}{run}</{w}{kind}>" if escaped else ""

    def _whole_words(self, own: TextElement, edits: list[Replacement]) -> Iterator[Replacement]:
        """A reviewer reads "vert" struck out for "verte" more easily than an added "e"."""
        words = list(_WORD.finditer(self._text, own.element.content_start, own.element.content_end))
        groups: list[tuple[int, int, list[Replacement]]] = []
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            touched = [w.span() for w in words if w.start() <= edit.end and edit.start <= w.end()]
            edges = [*edit[:2], *(edge for span in touched for edge in span)]
            start, end, earlier = min(edges), max(edges), list[Replacement]()
            if groups and start <= groups[-1][1]:
                start, before, earlier = groups.pop()
                end = max(end, before)
            groups.append((start, end, [*earlier, edit]))
        for start, end, inner in groups:
            moved = (Replacement(one.start - start, one.end - start, one.text) for one in inner)
            yield Replacement(start, end, apply_edits(self._text[start:end], moved))
