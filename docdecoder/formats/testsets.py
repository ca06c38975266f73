"""The test sets of evaluation campaigns: NIST/mteval XML, WMT SGML and WMT XML."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from docdecoder.core.document import (
    Document,
    Replacement,
    Segment,
    Span,
    TranslatedSegment,
)
from docdecoder.core.errors import InputError
from docdecoder.formats.base import ParseError, PlacedDocument, Slot, SplicedFile
from docdecoder.formats.drafts import Draft, Match, count_mismatch, find_ids
from docdecoder.formats.editing.layout import margins, plain
from docdecoder.formats.editing.plaintext import PlainText, split_escapes
from docdecoder.formats.editing.splicing import spliced_draft
from docdecoder.formats.markup.inline import Piece
from docdecoder.formats.markup.references import character_data, escape_in
from docdecoder.formats.markup.xmltree import (
    Element,
    declare_utf8,
    escape,
    escape_attribute,
    parse_xml,
)

_SYSTEM = "docdecoder"
_SETS = ("srcset", "refset", "tstset")
_SGML_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)(?=[\s>/])([^<>]*)>", re.IGNORECASE)
_SGML_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SGML_ENTITY = re.compile(r"&#?\w{1,10};")  # a bare ampersand is text


class _Seg(NamedTuple):
    content: PlainText  # may be empty
    start: int  # of the content
    end: int
    id: str | None
    fill: Callable[[str], Replacement]

    @property
    def text(self) -> str:
        return self.content.text


class _SegmentPlace(NamedTuple):
    position: int  # among the document's segs, empty ones included
    id: str | None


_Doc = tuple[str, list[_Seg]]  # with its id


class _TestSet(SplicedFile):
    """Documents of numbered segments. A translation's documents may come in another order."""

    _translated: Sequence[_Doc] = ()  # found by `_parse`

    def _targets(self) -> Sequence[_Doc]:
        return self._translated

    def target_documents(self) -> Iterator[Document]:
        for name, segs in self._targets():
            if segments := tuple(Segment(seg.text) for seg in segs if seg.text):
                yield Document(name, segments)

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        unmatched: dict[str, list[list[_Seg]]] = {}
        for name, segs in self._targets():
            unmatched.setdefault(name, []).append(segs)
        for document in documents:
            if not unmatched.get(document.id):
                cause = f"has no translation of the document '{document.id}'"
                raise InputError(self.path, None, cause)
            segs = self._counterparts(document, unmatched[document.id].pop(0))
            yield Match(document, [self._draft(seg) for seg in segs])

    def _counterparts(self, document: PlacedDocument, segs: list[_Seg]) -> list[_Seg]:
        places: tuple[_SegmentPlace, ...] = document.places
        line = self._line(segs[0].start) if segs else None
        indices = find_ids([place.id for place in places], [seg.id for seg in segs])
        if indices and None in indices:
            cause = f"document '{document.id}' has no segment '{places[indices.index(None)].id}'"
            raise InputError(self.path, line, cause)
        found = [i for i in indices or [place.position for place in places] if i is not None]
        wanted = places[-1].position + 1
        if max(found) >= len(segs) or any(seg.text for seg in segs[max(wanted, max(found) + 1) :]):
            counts = count_mismatch(len(segs), wanted, "segment", "the source's")
            raise InputError(self.path, line, f"document '{document.id}' {counts}")
        return [segs[index] for index in found]

    def _draft(self, seg: _Seg) -> Draft:
        if seg.text:
            return spliced_draft(seg.content, self._locate, escape_in)
        here = (self._locate(seg.start),)
        return Draft("", lambda new: [seg.fill(_write(new))] if new.text else [], locations=here)

    def _segment(self, seg: _Seg) -> Segment:
        return Segment(seg.text, locations=seg.content.locations(self._locate))

    def _slots_in_place(self, segs: list[_Seg]) -> list[Slot]:
        slots = []
        for index, seg in enumerate(segs):
            if seg.text:
                left, right = margins(self._text[seg.start : seg.end])
                span = Span(seg.start + left, seg.start + right)
                place = _SegmentPlace(index, seg.id)
                slots.append(Slot.in_place(self._segment(seg), span, _write, place))
        return slots

    def _declare(self, language: str | None) -> Iterable[Replacement]:
        return declare_utf8(self._text)


def _write(translation: TranslatedSegment) -> str:
    return escape(plain(translation.text))


def _segs(parent: Element, text: str) -> list[_Seg]:
    segs: list[_Seg] = []
    for seg in parent.descendants("seg"):
        if segs and seg.start < segs[-1].end:
            raise ParseError(seg.start, "a <seg> inside another")
        content = PlainText(_text_within(seg, text))
        segs.append(_Seg(content, seg.content_start, seg.content_end, seg.get("id"), seg.fill))
    return segs


def _text_within(element: Element, text: str) -> Iterator[Piece]:
    start = element.content_start
    for child in element.children():
        yield from character_data(text, start, child.start)
        yield from _text_within(child, text)
        start = child.end
    yield from character_data(text, start, element.content_end)


def _as_test_set(start_tag: str, language: str) -> str:
    """Turn a source set's start tag into the one that scorers expect of a system's output."""
    rest = re.sub(r"""\s(?:trglang|sysid)\s*=\s*(?:"[^"]*"|'[^']*'|\w+)""", "", start_tag)
    attributes = rest[len("<srcset") : -1]
    return f'<tstset{attributes} trglang="{escape_attribute(language)}" sysid="{_SYSTEM}">'


class NistFile(_TestSet):
    """NIST's mteval XML, which IWSLT and DiscoMT use too. Only `seg` elements are translated."""

    format = "nist"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        root = parse_xml(self.path, self._text)
        sets = root.descendants(*_SETS)
        if not sets:
            raise ParseError(root.start, "not NIST XML: no <srcset>, <refset> or <tstset>")
        wanted = "refset" if self._role == "reference" else "tstset"
        self._source = min(sets, key=lambda found: found.tag != "srcset")
        target = min(sets, key=lambda found: (found.tag != wanted, found.tag == "srcset"))
        self._translated = self._docs(target)
        return [(name, self._slots_in_place(segs)) for name, segs in self._docs(self._source)]

    def _docs(self, text_set: Element) -> list[_Doc]:
        docs = enumerate(text_set.children("doc", "DOC"), 1)
        return [(doc.get("docid", str(number)), _segs(doc, self._text)) for number, doc in docs]

    def _relabel(self, language: str | None) -> Iterable[Replacement]:
        source = self._source
        if language and source.tag == "srcset" and not source.prefix:
            start_tag = self._text[source.start : source.content_start]
            yield Replacement(source.start, source.content_start, _as_test_set(start_tag, language))
            yield Replacement(source.content_end, source.end, "</tstset>")


class SgmlFile(_TestSet):
    """WMT's SGML, until 2020. It is seldom well-formed XML, so it is read by pattern."""

    format = "sgml"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        self._tags = list(_SGML_TAG.finditer(self._text))
        docs: list[_Doc] = []
        opened: list[re.Match[str]] = []
        for tag in self._tags:
            name = tag[2].lower()
            inner = opened[-1][2].lower() if opened else None
            if name in _SETS or tag[3].endswith("/"):
                if name == "seg" and inner == "doc":
                    docs[-1][1].append(self._seg(tag, tag.end()))
            elif not tag[1] and (inner, name) in ((None, "doc"), ("doc", "seg")):
                opened.append(tag)
                if name == "doc":
                    docs.append((_attribute(tag, "docid") or str(len(docs) + 1), []))
            elif tag[1] and name == inner:
                start_tag = opened.pop()
                if name == "seg":
                    docs[-1][1].append(self._seg(start_tag, tag.start()))
            elif inner == "seg" or inner == name:
                break
            else:
                raise ParseError(tag.start(), f"<{tag[1]}{name}> is out of place")
        if opened:
            raise ParseError(opened[-1].start(), f"<{opened[-1][2]}> is never closed")
        if not self._tags:
            raise ParseError(0, "not WMT SGML: no <doc> or <seg>")
        self._translated = docs
        return [(name, self._slots_in_place(segs)) for name, segs in docs]

    def _seg(self, start_tag: re.Match[str], end: int) -> _Seg:
        start = start_tag.end()
        pieces = split_escapes(self._text[start:end], start, _SGML_ENTITY, html.unescape)
        fill = partial(_fill_sgml, start_tag)
        return _Seg(PlainText(pieces), start, end, _attribute(start_tag, "id"), fill)

    def _relabel(self, language: str | None) -> Iterable[Replacement]:
        if not language or self._tags[0][2].lower() != "srcset":
            return
        for tag in self._tags:
            if tag[2].lower() == "srcset":
                yield Replacement(
                    *tag.span(), "</tstset>" if tag[1] else _as_test_set(tag[0], language)
                )
            elif tag[2].lower() == "doc" and not tag[1]:  # where mteval looks for it in SGML
                attributes = re.sub(r'\ssysid\s*=\s*"[^"]*"', "", tag[3])
                yield Replacement(*tag.span(3), f' sysid="{_SYSTEM}"{attributes}')


def _attribute(tag: re.Match[str], wanted: str) -> str | None:
    found = (values for name, *values in _SGML_ATTRIBUTE.findall(tag[3]) if name.lower() == wanted)
    return next((html.unescape("".join(values)) for values in found), None)


def _fill_sgml(start_tag: re.Match[str], content: str) -> Replacement:
    end = start_tag.end()
    if start_tag[3].endswith("/"):
        return Replacement(end - len("/>"), end, f">{content}</{start_tag[2]}>")
    return Replacement(end, end, content)


class WmtFile(_TestSet):
    """WMT's XML, from 2021. Each document keeps what it has and gains a `hyp`."""

    format = "wmt"

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        root = parse_xml(self.path, self._text)
        if root.tag != "dataset":
            raise ParseError(root.start, f"not WMT XML: the root is <{root.tag}>, not <dataset>")
        taken = {hyp.get("system") for hyp in root.descendants("hyp")}
        names = (_SYSTEM if number == 1 else f"{_SYSTEM}-{number}" for number in count(1))
        self._system = next(name for name in names if name not in taken)
        self._openings: list[tuple[int, str]] = []  # where each hyp goes, and its indent
        self._translated: list[_Doc] = []
        for number, doc in enumerate(root.descendants("doc"), 1):
            name = doc.get("id", str(number))
            hyps, refs = doc.children("hyp")[-1:], doc.children("ref")[:1]
            if sides := refs + hyps if self._role == "reference" else hyps + refs:
                self._translated.append((name, _segs(sides[0], self._text)))
            if (source := doc.child("src")) is not None:
                yield name, self._slots(source, doc.children()[-1].end)

    def _targets(self) -> Sequence[_Doc]:
        if self._documents and not self._translated:
            raise InputError(self.path, None, "holds no translation: no <hyp> or <ref>")
        return self._translated

    def _slots(self, source: Element, position: int) -> list[Slot]:
        """Make slots that together write a copy of `source`, translated, at `position`."""
        segs = [(index, seg) for index, seg in enumerate(_segs(source, self._text)) if seg.text]
        if not segs:
            return []
        self._openings.append((position, source.indent(self._text)))

        def slot(index: int, seg: _Seg, head: str, tail: str) -> Slot:
            def edits(translation: TranslatedSegment) -> list[Replacement]:
                return [Replacement(position, position, head + _write(translation) + tail)]

            return Slot(self._segment(seg), edits, _SegmentPlace(index, seg.id))

        starts = [source.content_start] + [seg.end for _, seg in segs]
        closing = self._text[starts[-1] : source.content_end] + "</hyp>"
        return [
            slot(index, seg, self._text[start : seg.start], closing * (seg is segs[-1][1]))
            for (index, seg), start in zip(segs, starts, strict=False)
        ]

    def _relabel(self, language: str | None) -> Iterable[Replacement]:
        code = escape_attribute(language or "und")
        # Published files name the language by either attribute.
        start_tag = f'<hyp system="{self._system}" lang="{code}" language="{code}">'
        for position, indent in self._openings:
            yield Replacement(position, position, indent + start_tag)
