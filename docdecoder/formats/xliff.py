"""XLIFF 1.2 and 2.x. Existing targets are drafts; locked and final ones are only context."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from docdecoder.document import Document, Segment, Span, TranslatedSegment
from docdecoder.errors import InputError
from docdecoder.formats.base import Edit, ParseError, Slot, SplicedFile
from docdecoder.formats.inline import Inline, Kind, Piece
from docdecoder.formats.xmltree import Element, declare_utf8, escape, parse_xml

_CONTAINERS = ("g", "pc", "mrk")
_STARTS = {"bx": ("rid", "id"), "bpt": ("rid", "id"), "sc": ("id",), "sm": ("id",)}
_ENDS = {"ex": ("rid", "id"), "ept": ("rid", "id"), "ec": ("startRef",), "em": ("startRef",)}
_PLACEHOLDERS = ("x", "ph")
_FINAL_STATES = ("final", "signed-off")
_LINE_BREAK_TYPES = ("lb", "xlf:lb")
_MARKUP_PLACEHOLDER = re.compile(r"START_|CLOSE_")  # Angular's ids for tags
_ANY_BREAK = re.compile(r"(\n\s*)")
_UNINDENTED_BREAK = re.compile(r"(\n+(?=\S))")  # an indented one is only the XML's layout

_Put = Callable[[str], Edit]  # writes a target's content


class XliffFile(SplicedFile):
    """Each `file` is a document."""

    format = "xliff"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        root = parse_xml(self.path, self._text)
        if root.tag != "xliff":
            raise ParseError(root.start, f"not XLIFF: the root is <{root.tag}>")
        preserves_space = any(element.get("xml:space") == "preserve" for element in root.iter())
        self._kept_break = _ANY_BREAK if preserves_space else _UNINDENTED_BREAK
        files = root.children("file")
        is_version_2 = root.get("version", "").startswith("2")
        self._language_attribute = "trgLang" if is_version_2 else "target-language"
        self._language_holders = [root] if is_version_2 else files
        for number, file in enumerate(files, 1):
            name = file.get("id") or file.get("original") or str(number)
            yield name, list(self._slots(file, is_frozen=False))

    def target_documents(self) -> Iterator[Document]:
        for document in self.documents():
            if targets := tuple(Segment(s.draft) for s in document.segments if s.draft):
                yield Document(document.id, targets)

    def _match_segments(self, documents: Iterator[Document]) -> Iterator[Document]:
        targets = (s.draft or "" for document in self.documents() for s in document.segments)
        return self._share_out(targets, documents)

    def _relabel(self, language: str | None) -> Iterable[Edit]:
        yield from declare_utf8(self._text)
        for holder in self._language_holders if language else []:
            declared = holder.get(self._language_attribute)
            if declared is None:
                yield holder.add_attribute(self._language_attribute, str(language))
            elif declared and not declared.lower().startswith(str(language).lower()):
                cause = f"its target language is '{declared}', not '{language}'"
                raise InputError(self.path, holder.sourceline, cause)

    def _slots(self, parent: Element, is_frozen: bool) -> Iterator[Slot]:
        if "translate" in parent.attrib:
            is_frozen = parent.get("translate") == "no"
        if parent.tag in ("trans-unit", "segment"):
            yield from self._unit_slots(parent, is_frozen)
        for child in parent.children("body", "group", "trans-unit", "unit", "segment"):
            yield from self._slots(
                child, is_frozen or (parent.tag == "unit" and _is_locked(parent))
            )

    def _unit_slots(self, unit: Element, is_frozen: bool) -> Iterator[Slot]:
        source, segmented, target = map(unit.child, ("source", "seg-source", "target"))
        if source is None:
            raise ParseError(unit.start, f"a <{unit.tag}> without a <source>")
        locked = is_frozen or _is_locked(unit) or (target is not None and _is_locked(target))
        if segmented is not None and _segment_marks(segmented):
            is_blank = target is None or not ("".join(target.itertext()).strip() or len(target))
            if is_blank:
                yield from [] if locked else self._fresh_segment_slots(segmented, target)
                return
            if target is not None and _segment_marks(target):
                yield from self._segment_slots(unit, segmented, target, locked)
                return
        put = self._put_target(source if segmented is None else segmented, target)
        yield from self._slot(source, target, locked, put)

    def _segment_slots(
        self, unit: Element, segmented: Element, target: Element, locked: bool
    ) -> Iterator[Slot]:
        """Pair the `mrk` segments of a `seg-source` with those of its target."""
        targets = {mark.get("mid"): mark for mark in _segment_marks(target)}
        locked_ids = {seg.get("id") for seg in unit.descendants("seg") if _is_locked(seg)}
        for mark in _segment_marks(segmented):
            partner = targets.pop(mark.get("mid"), None)
            start_tag, end_tag = self._tags(mark)
            end = Span(target.content_end, target.content_end)
            put = (
                partial(_put_between, end, f" {start_tag}", end_tag)
                if partner is None
                else partner.fill
            )
            yield from self._slot(mark, partner, locked or mark.get("mid") in locked_ids, put)

    def _fresh_segment_slots(self, segmented: Element, target: Element | None) -> Iterator[Slot]:
        """Make slots that together write a target, as a translated copy of `segmented`."""
        marks = [
            mark for mark in _segment_marks(segmented) if Inline(list(self._pieces(mark))).text
        ]
        frame = self._put_target(segmented, target)("\0")
        head, tail = frame.text.split("\0")
        start, copied = frame.start, segmented.content_start
        for mark in marks:
            before = head + self._text[copied : mark.content_start]
            head, copied = "", mark.content_end
            after = self._text[copied : segmented.content_end] + tail if mark is marks[-1] else ""
            put = partial(_put_between, Span(start, frame.end), before, after)
            yield from self._slot(mark, None, False, put)
            start = frame.end

    def _put_target(self, source: Element, target: Element | None) -> _Put:
        if target is not None:
            return target.fill
        name = source.prefix + "target"
        space = ' xml:space="preserve"' if source.get("xml:space") == "preserve" else ""
        start_tag = f"{source.indent(self._text)}<{name}{space}>"
        return partial(_put_between, Span(source.end, source.end), start_tag, f"</{name}>")

    def _slot(
        self, source: Element, target: Element | None, locked: bool, put: _Put
    ) -> Iterator[Slot]:
        pieces = list(self._pieces(source))
        labels = _label_placeholders(pieces)
        inline = Inline(_with_labels(pieces, labels))
        present = "" if target is None else Inline(_with_labels(self._pieces(target), labels)).text
        # Tools fill new targets with a copy of the source, which is no draft.
        draft = present if locked or present != inline.text else ""
        if not inline.text or (locked and not draft):
            return
        self.needs_links |= inline.needs_links and not locked

        def edits(translation: TranslatedSegment) -> list[Edit]:
            if locked or (present and translation.text == present):
                return []
            if translation.text == inline.text:
                return [put(self._text[source.content_start : source.content_end])]
            return [put(" ".join(inline.render(translation, escape)))]

        yield Slot(replace(inline.segment(), draft=draft or None, locked=locked), edits)

    def _pieces(self, parent: Element) -> Iterator[Piece]:
        span = Span(parent.start, parent.end)
        yield from self._text_pieces(parent.text, span)
        for child in parent.children():
            raw = self._text[child.start : child.end]
            text = "".join(child.itertext())
            if child.get("translate") == "no" or child.get("mtype") == "protected":
                yield Piece(Kind.VERBATIM if text.strip() else Kind.POINT, raw, text, span=span)
            elif child.tag in _CONTAINERS and child.content_start < child.end:
                start_tag, end_tag = self._tags(child)
                yield Piece(Kind.OPEN, start_tag, name=child.tag, span=span)
                yield from self._pieces(child)
                yield Piece(Kind.CLOSE, end_tag, name=child.tag, span=span)
            else:
                yield _code_piece(child, raw, span)
            yield from self._text_pieces(child.tail, span)

    def _text_pieces(self, text: str | None, span: Span) -> Iterator[Piece]:
        for index, part in enumerate(self._kept_break.split(text or "")):
            raw = escape(part).replace("\n", self._line_end)
            if index % 2:
                yield Piece(Kind.POINT, raw, "\n", span=span)
            elif part:
                yield Piece(Kind.TEXT, raw, part, span=span)

    def _tags(self, element: Element) -> tuple[str, str]:
        start_tag = self._text[element.start : element.content_start]
        return start_tag, self._text[element.content_end : element.end]


def _put_between(span: Span, before: str, after: str, content: str) -> Edit:
    return Edit(*span, before + content + after)


def _is_locked(element: Element) -> bool:
    """Read the standard's marks of a finished translation, and the `locked` of CAT tools."""
    locks = (value for name, value in element.items() if name.rpartition(":")[2] == "locked")
    return (
        element.get("state") in _FINAL_STATES
        or element.get("approved") == "yes"
        or any(value in ("true", "yes", "locked") for value in locks)
    )


def _segment_marks(parent: Element) -> list[Element]:
    marks: list[Element] = []
    for mark in parent.descendants("mrk"):
        if mark.get("mtype") == "seg" and (not marks or mark.start >= marks[-1].end):
            marks.append(mark)
    return marks


def _code_piece(code: Element, raw: str, span: Span) -> Piece:
    for kind, table in ((Kind.OPEN, _STARTS), (Kind.CLOSE, _ENDS)):
        if code.tag in table:
            name = next(filter(None, map(code.get, table[code.tag])), "")
            return Piece(kind, raw, name=f"#{name}", span=span)
    if code.get("ctype", code.get("subType")) in _LINE_BREAK_TYPES:
        return Piece(Kind.POINT, raw, "\n", span=span)
    identifier = code.get("id", raw)
    is_value = code.tag in _PLACEHOLDERS and not _MARKUP_PLACEHOLDER.match(identifier)
    return Piece(Kind.POINT, raw, name=identifier if is_value else "", span=span)


def _label_placeholders(pieces: list[Piece]) -> dict[str, str]:
    """Name "{1}", "{2}"... the codes that stand where a word would, so that grammar sees them."""
    text = "".join(piece.text for piece in pieces)
    unused = (label for number in count(1) if (label := f"{{{number}}}") not in text)
    labels: dict[str, str] = {}
    position = 0
    for piece in pieces:
        before, after = text[position - 1 : position], text[position : position + 1]
        is_word = re.fullmatch(r"[\s(\[\"“‘$€£#]?", before) and not after.isalnum()
        if piece.kind is Kind.POINT and piece.name and is_word and piece.name not in labels:
            labels[piece.name] = next(unused)
        position += len(piece.text)
    return labels if text.strip() else {}


def _with_labels(pieces: Iterable[Piece], labels: dict[str, str]) -> list[Piece]:
    return [
        replace(piece, kind=Kind.VERBATIM, text=labels[piece.name])
        if piece.kind is Kind.POINT and piece.name in labels
        else piece
        for piece in pieces
    ]
