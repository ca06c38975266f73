"""XLIFF 1.2 and 2.x. Existing targets are drafts; locked and final ones are only context."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from docdecoder.core.document import Location, Replacement, Span
from docdecoder.core.errors import InputError
from docdecoder.formats.base import DeclaredLanguages, ParseError, PlacedDocument, Slot
from docdecoder.formats.drafts import Draft, Match, count_mismatch, find_ids
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.markup.references import escape_in
from docdecoder.formats.markup.xmltree import Element, declare_utf8, escape, parse_xml
from docdecoder.formats.strings.bilingual import BilingualFile, StringPair, as_draft
from docdecoder.formats.strings.message import Message
from docdecoder.formats.strings.reviews import ReviewState
from docdecoder.formats.xliff.inline import InlineReader, label_placeholders, with_labels
from docdecoder.formats.xliff.review import (
    AUTHOR,
    SegmentState,
    is_confirmed,
    is_finished,
    last_source,
    trados_state,
)

_Put = Callable[[str], Replacement]  # writes a target's content


class _TargetPlace(NamedTuple):
    unit: str | None  # ids
    segment: str | None
    start: int  # of the unit, which tells units without ids apart


class _Context(NamedTuple):
    """The elements around a segment."""

    language_holder: Element
    unit: Element  # a `trans-unit` or a `unit`
    parent: Element  # of the source and the target: that `trans-unit`, or a `segment`


class XliffFile(BilingualFile):
    """Each `file` is a document."""

    format = "xliff"
    _language: str | None = None  # of the output
    _language_holders: Sequence[Element] = ()

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        root = parse_xml(self.path, self._text)
        if root.tag != "xliff":
            raise ParseError(root.start, f"not XLIFF: the root is <{root.tag}>")
        self._inline = InlineReader(self._text, self._line_end, root)
        files = root.children("file")
        is_version_2 = root.get("version", "").startswith("2")
        self._language_attribute = "trgLang" if is_version_2 else "target-language"
        self._source_attribute = "srcLang" if is_version_2 else "source-language"
        self._language_holders = [root] if is_version_2 else files
        for number, file in enumerate(files, 1):
            name = file.get("id") or file.get("original") or str(number)
            yield name, list(self._slots(root if is_version_2 else file, file, is_frozen=False))

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        sources = list(documents)
        files = find_ids([one.id for one in sources], [name for name, _ in self._documents])
        for source, index in zip(sources, files or range(len(sources)), strict=True):
            if index is None or index >= len(self._documents):
                raise InputError(self.path, None, f"has no translation of the file '{source.id}'")
            yield Match(source, list(self._match_units(source, self._documents[index][1])))

    def _match_units(self, source: PlacedDocument, slots: list[Slot]) -> Iterator[Draft]:
        pairs = zip(source.places, source.segments, strict=True)
        wanted = [list(unit) for _, unit in groupby(pairs, lambda pair: pair[0].start)]
        found = [list(unit) for _, unit in groupby(slots, lambda slot: slot.place.start)]
        indices = find_ids(
            [unit[0][0].unit for unit in wanted], [unit[0].place.unit for unit in found]
        )
        if indices is None and len(found) != len(wanted):
            raise InputError(self.path, None, count_mismatch(len(found), len(wanted), "unit"))
        for unit, index in zip(wanted, indices or range(len(wanted)), strict=True):
            if index is not None:
                yield from self._match_unit([place for place, _ in unit], found[index])
            elif all(segment.locked for _, segment in unit):
                yield from (Draft("") for _ in unit)
            else:
                raise InputError(self.path, None, f"has no unit '{unit[0][0].unit}'")

    def _match_unit(self, places: list[_TargetPlace], slots: list[Slot]) -> list[Draft]:
        indices = find_ids([place.segment for place in places], [s.place.segment for s in slots])
        line, name = self._line(slots[0].place.start), f"unit '{places[0].unit}'"
        if len(slots) != len(places):
            cause = count_mismatch(len(slots), len(places), "segment", "the source's")
            raise InputError(self.path, line, f"{name} {cause}")
        if indices and None in indices:
            missing = places[indices.index(None)].segment
            raise InputError(self.path, line, f"{name} has no segment '{missing}'")
        return [as_draft(slots[i]) for i in indices or range(len(slots)) if i is not None]

    def declared_languages(self) -> Iterator[DeclaredLanguages]:
        for holder in self._language_holders:
            names = self._source_attribute, self._language_attribute
            source, target = (holder.get(name, "") for name in names)
            yield DeclaredLanguages(source, target, holder.sourceline)

    def _declare(self, language: str | None) -> Iterable[Replacement]:
        self._language = language
        return declare_utf8(self._text)

    def _name_language(self, holder: Element) -> Iterator[Replacement]:
        if self._language and self._language_attribute not in holder.attrib:
            yield holder.set_attribute(self._text, self._language_attribute, self._language)

    def _slots(self, holder: Element, parent: Element, is_frozen: bool) -> Iterator[Slot]:
        is_frozen = _is_frozen(parent, is_frozen)
        if parent.tag == "trans-unit":
            yield from self._unit_slots(_Context(holder, parent, parent), is_frozen)
        for segment in parent.children("segment"):
            context = _Context(holder, parent, segment)
            yield from self._unit_slots(
                context, _is_frozen(segment, is_frozen or is_finished(parent))
            )
        for child in parent.children("body", "group", "trans-unit", "unit"):
            yield from self._slots(holder, child, is_frozen)

    def _unit_slots(self, context: _Context, is_frozen: bool) -> Iterator[Slot]:
        unit = context.parent
        source, segmented, target = map(unit.child, ("source", "seg-source", "target"))
        if source is None:
            raise ParseError(unit.start, f"a <{unit.tag}> without a <source>")
        locked = is_frozen or is_finished(unit) or (target is not None and is_finished(target))
        if segmented is not None and _segment_marks(segmented):
            is_blank = target is None or not ("".join(target.itertext()).strip() or len(target))
            if is_blank:
                yield from [] if locked else self._fresh_segment_slots(context, segmented)
                return
            if target is not None and _segment_marks(target):
                yield from self._segment_slots(context, segmented, target, locked)
                return
        yield from self._slot(context, source, target, locked, _put_target(unit))

    def _segment_slots(
        self, context: _Context, segmented: Element, target: Element, locked: bool
    ) -> Iterator[Slot]:
        """Pair the `mrk` segments of a `seg-source` with those of its target."""
        targets = {mark.get("mid"): mark for mark in _segment_marks(target)}
        for mark in _segment_marks(segmented):
            partner = targets.pop(mark.get("mid"), None)
            start_tag, end_tag = mark.tags(self._text)
            end = Span(target.content_end, target.content_end)
            put = (
                partial(_put_between, end, f" {start_tag}", end_tag)
                if partner is None
                else partner.fill
            )
            is_signed_off = any(map(is_finished, trados_state(context.unit, mark.get("mid"))))
            yield from self._slot(context, mark, partner, locked or is_signed_off, put)

    def _fresh_segment_slots(self, context: _Context, segmented: Element) -> Iterator[Slot]:
        """Make slots that together write a target, as a translated copy of `segmented`."""
        marks = [
            m for m in _segment_marks(segmented) if Message(self._inline.source(m), escape).runs
        ]
        frame = _put_target(context.parent)("\0")
        head, tail = frame.text.split("\0")
        start, copied = frame.start, segmented.content_start
        for mark in marks:
            before = head + self._text[copied : mark.content_start]
            head, copied = "", mark.content_end
            after = self._text[copied : segmented.content_end] + tail if mark is marks[-1] else ""
            put = partial(_put_between, Span(start, frame.end), before, after)
            yield from self._slot(context, mark, None, False, put)
            start = frame.end

    def _slot(
        self, context: _Context, source: Element, target: Element | None, locked: bool, put: _Put
    ) -> Iterator[Slot]:
        pieces = self._inline.source(source)
        labels = label_placeholders(pieces)
        message, draft = Message(with_labels(pieces, labels), escape), None
        original, own_tags = source, ""
        if target is not None:
            present = Message(with_labels(self._inline.target(target), labels), escape)
            if not present.runs:
                own_tags = self._own_tags(source, target)
            elif locked or _texts(present) != _texts(message):
                draft = present
            else:  # tools fill new targets with a copy of the source, and may add tags to it
                original = target
                message = Message(with_labels(self._inline.source(target), labels), escape)
        if locked and not draft:
            return

        def fill(content: str | None) -> list[Replacement]:
            if content is None and original is target:
                return []
            copy = self._text[source.content_start : source.content_end]
            return [
                put((content or copy) + own_tags),
                *self._name_language(context.language_holder),
            ]

        unit_id, segment_id = context.unit.get("id"), source.get("mid", context.parent.get("id"))
        state = SegmentState(self._text, context.unit, context.parent, segment_id)
        pair = StringPair(
            source=message,
            draft=draft,
            locked=locked,
            is_confirmed=is_confirmed(context.unit),
            location=self._location(context.unit, source if target is None else target),
            escape=escape_in,
            fill=fill,
            state=ReviewState(context.parent.start, state.mark, state.approve),
        )
        yield from self._slots_of(pair, _TargetPlace(unit_id, segment_id, context.unit.start))

    def _location(self, unit: Element, content: Element) -> Location:
        name = unit.get("id")
        label = f"line {unit.sourceline}" if name is None else f"unit {name}"
        notes = (one for one in unit.descendants("note") if AUTHOR not in one.attrib.values())
        texts = [unit.get("resname"), unit.get("name"), *(note.text for note in notes)]
        return Location(0, label, content.sourceline, plain(next(filter(None, texts), "")))

    def _own_tags(self, source: Element, target: Element) -> str:
        """Those of a target without text that its source lacks."""
        known = {(tag.tag, tag.get("id")) for tag in source.iter()}
        own = (tag for tag in target.children() if (tag.tag, tag.get("id")) not in known)
        return "".join(self._text[tag.start : tag.end] for tag in own)


def _texts(message: Message) -> list[str]:
    return [run.inline.text for run in message.runs]


def _is_frozen(element: Element, inherited: bool) -> bool:
    return element.get("translate") == "no" if "translate" in element.attrib else inherited


def _put_target(parent: Element) -> _Put:
    """A new target gets its start tag from `SegmentState`."""
    source, target = last_source(parent), parent.child("target")
    if target is not None:
        return target.fill
    return partial(_put_between, Span(source.end, source.end), "", f"</{source.prefix}target>")


def _put_between(span: Span, before: str, after: str, content: str) -> Replacement:
    return Replacement(*span, before + content + after)


def _segment_marks(parent: Element) -> list[Element]:
    marks: list[Element] = []
    for mark in parent.descendants("mrk"):
        if mark.get("mtype") == "seg" and (not marks or mark.start >= marks[-1].end):
            marks.append(mark)
    return marks
