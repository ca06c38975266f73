"""Word documents: their body, notes, headers and footers."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import filterfalse, repeat
from typing import BinaryIO

from babel.lists import format_list

from docdecoder.core.document import Location, Replacement, TranslatedSegment
from docdecoder.core.errors import InputError
from docdecoder.core.numbers import localize_numbers
from docdecoder.formats.archive import JoinedParts
from docdecoder.formats.base import ParseError, PlacedDocument, Slot, SplicedFile
from docdecoder.formats.docx.bindings import unbind_changed
from docdecoder.formats.docx.language import default_language, english_marks
from docdecoder.formats.docx.package import Package
from docdecoder.formats.docx.paragraph import Paragraph, is_hidden
from docdecoder.formats.docx.revisions import Revisions, TextLayout, keep_spaces, place_edits
from docdecoder.formats.drafts import Draft, Match, choose_readings
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.editing.plaintext import PlainText
from docdecoder.formats.editing.splicing import splice
from docdecoder.formats.html.elements import readings, split_runs
from docdecoder.formats.markup.inline import Inline, Kind, Piece, has_words, peel
from docdecoder.formats.markup.references import escape_in
from docdecoder.formats.markup.xmltree import Element, escape
from docdecoder.formats.origin import Origin

_BODY = "1"
_OTHER_STORIES = ("footnotes", "endnotes", "header", "footer")  # each is a document
_WITH_LANGUAGE = ("styles", "numbering", "settings")  # parts, beside the stories
_LEFT_ALONE = {"chart": "charts", "diagramData": "diagrams", "comments": "comments"}
_LEFT_ELEMENTS = {"listItem": "drop-down lists", "delText": "tracked deletions"}
_CROSS_REFERENCE = re.compile(r"\b(?:STYLE)?REF\b")


@dataclass
class _Block:
    """A paragraph that shows text. A text box has a second copy of it, for older programs."""

    label: str
    takes_comments: bool  # elsewhere than in the body, Word or LibreOffice would refuse the file
    copies: list[Paragraph] = field(default_factory=list)


class WordFile(SplicedFile):
    format = "docx"
    _language: str | None = None  # that a source is translated into

    def _read(self, source: Origin) -> str:
        package = self._package = Package(self.path, source.data())
        self._related = sorted(package.relations(package.main.part))
        others = [one for kind in _OTHER_STORIES for one in self._related if one.kind == kind]
        self._story_of = {package.main.part: _BODY} | {one.part: one.kind for one in others}
        self._parts = JoinedParts(package, list(self._story_of))
        return self._parts.text

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        self._stories: dict[str, list[_Block]] = {}
        self._roots = {part: self._parts.parse(part) for part in self._story_of}
        for root, story in zip(self._roots.values(), self._story_of.values(), strict=True):
            if story == _BODY and root.tag != "document":
                raise InputError(self.path, None, f"not a Word document: it holds a <{root.tag}>")
            self._read_blocks(root, story)
        for story, blocks in self._stories.items():
            yield (
                story,
                [slot for place, one in enumerate(blocks) for slot in self._slots(one, place)],
            )

    @cached_property
    def _hidden_styles(self) -> set[str]:
        parts = (self._package.parse(one.part) for one in self._related if one.kind == "styles")
        styles = {s.get_local("styleId") or "": s for part in parts for s in part.children("style")}
        hidden: set[str] = set()
        while more := {name for name, one in styles.items() if is_hidden(one, hidden)} - hidden:
            hidden |= more
        return hidden

    def _read_blocks(self, root: Element, story: str) -> None:
        blocks = self._stories.setdefault(story, [])
        boxed = {p for box in root.descendants("txbxContent") for p in box.descendants("p")}
        originals = dict(_fallback_copies(root))
        block_of: dict[Element, _Block] = {}
        for element in root.descendants("p"):
            paragraph = Paragraph(self._text, element, self._hidden_styles)
            if element.prefix != root.prefix or not any(p.is_visible for p in paragraph.pieces):
                continue
            block = block_of.get(originals.get(element, element))
            if block is None or _shown(block.copies[0]) != _shown(paragraph):
                label = f"{'' if story == _BODY else story} paragraph {len(blocks) + 1}".strip()
                block = _Block(label, story == _BODY and element not in boxed)
                block_of[element] = block
                blocks.append(block)
            block.copies.append(paragraph)

    def _slots(self, block: _Block, place: int) -> list[Slot]:
        try:
            inlines = [Inline(run) for run in _worded_runs(block.copies[0])]
        except ParseError as error:
            raise InputError(self.path, None, f"{block.label}: {error.cause}") from error
        self.needs_links |= any(inline.needs_links for inline in inlines)
        segments = [inline.segment((Location(0, block.label),)) for inline in inlines]

        def edits(translations: Sequence[TranslatedSegment]) -> list[Replacement]:
            pairs = zip(translations, segments, strict=True)
            is_changed = any(new.text != old.text for new, old in pairs)
            return [self._translated(copy, translations) for copy in block.copies if is_changed]

        return Slot.together(segments, edits, repeat(place))

    def _relabel(self, language: str | None) -> Iterator[Replacement]:
        self._language = language
        for paragraph in filterfalse(_worded_runs, self._paragraphs()):
            if self._respelt(shown := "".join(piece.text for piece in paragraph.pieces)) != shown:
                yield self._translated(paragraph, [])

    def _paragraphs(self) -> Iterator[Paragraph]:
        return (one for blocks in self._stories.values() for b in blocks for one in b.copies)

    def _untranslated(self) -> Iterator[str]:
        """Warn of all that stays English."""
        kinds = {_LEFT_ALONE[one.kind] for one in self._related if one.kind in _LEFT_ALONE}
        elements = (e for root in self._roots.values() for e in root.descendants(*_LEFT_ELEMENTS))
        if kinds := kinds | {_LEFT_ELEMENTS[element.tag] for element in elements}:
            yield f"its {format_list(sorted(kinds), locale='en')} are not translated"
        if any(
            any(map(str.isalpha, piece.text)) and _CROSS_REFERENCE.search(one.as_xml(piece.raw))
            for one in self._paragraphs()
            for piece in one.pieces
            if piece.kind is Kind.VERBATIM
        ):
            yield "its cross-references stay English until Word updates them (Ctrl+A, then F9)"

    def _respelt(self, text: str) -> str:
        """Numbers that stand without words, as in a table."""
        return localize_numbers(text, self._language) if self._language else text

    def _translated(
        self, paragraph: Paragraph, translations: Sequence[TranslatedSegment]
    ) -> Replacement:
        parts = [piece.raw for piece in paragraph.pieces]
        index_of = {id(piece): index for index, piece in enumerate(paragraph.pieces)}
        given = iter(translations)
        for run in split_runs(paragraph.pieces):
            inline = Inline(run)
            new = next(given) if inline.has_words else TranslatedSegment(self._respelt(inline.text))
            if new.text != inline.text:
                start, end = index_of[id(run[0])], index_of[id(run[-1])]
                parts[start : end + 1] = [""] * (end - start) + [
                    " ".join(inline.render(new, escape))
                ]
        return Replacement(*paragraph.span, paragraph.as_xml("".join(parts)))

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        for document in documents:
            blocks = self._stories.get(document.id, [])
            ways = [
                [
                    [partial(self._draft, block, way, number) for number in range(len(runs))]
                    for way, runs in enumerate(_readings(block.copies[0]))
                ]
                for block in blocks
            ]
            name = self.path if document.id == _BODY else f"{self.path} ({document.id})"
            chosen = choose_readings(name, document.places, range(1, len(blocks) + 1), ways)
            yield Match(document, [draft() for draft in chosen])

    def _draft(self, block: _Block, way: int, number: int) -> Draft:
        texts = [PlainText(peel(_readings(copy)[way][number])[1]) for copy in block.copies]

        def edits(translation: TranslatedSegment) -> Iterator[Replacement]:
            for copy, text in zip(block.copies, texts, strict=True):
                placed = place_edits(copy, splice(text, translation, escape_in))
                yield from keep_spaces(self._text, placed)
                if self.options.track_changes:
                    notes = translation.notes if block.takes_comments else ()
                    yield from self._revisions.track(placed, notes)
                else:
                    yield from (edit for _, own in placed for edit in own)

        text, here = texts[0], (Location(0, block.label),)
        allows = partial(TextLayout.of(block.copies[0]).allows, text)
        return Draft(text.text, edits, text.protected(), here, allows=allows)

    @cached_property
    def _revisions(self) -> Revisions:
        return Revisions(self._text, self._package)

    def _write_text(self, edits: list[Replacement], out: BinaryIO) -> None:
        changed = self._parts.changed_by(dict.fromkeys(edits))
        self.warnings = list(self._untranslated()) if self._language else []
        if unbound := self._unbound(changed):
            self.warnings.append("content controls with a new text are no longer bound to data")
            changed |= unbound
        if self._language:
            changed |= self._in_language(f"{self._language}-{self._language.upper()}", changed)
        if self.options.track_changes:
            body = self._roots[self._package.main.part]
            namespace = body.get(f"xmlns:{body.prefix.rstrip(':')}", "")
            changed |= self._revisions.comment_parts(body.prefix, namespace)
            del self._revisions
        self._package.write(changed, out)

    def _unbound(self, changed: Mapping[str, str]) -> dict[str, str]:
        edits = {
            part: list(unbind_changed(self._roots[part], self._package.parse(part, text)))
            for part, text in changed.items()
            if "dataBinding" in text
        }
        return {part: apply_edits(changed[part], own) for part, own in edits.items() if own}

    def _in_language(self, code: str, changed: Mapping[str, str]) -> dict[str, str]:
        """The parts in which naming the language changes something."""
        others = {one.part: one.kind for one in self._related if one.kind in _WITH_LANGUAGE}
        texts = {}
        for part, kind in (self._story_of | others).items():
            old = changed.get(part) or self._package.text(part)
            new = apply_edits(old, english_marks(old, code))
            if kind == "styles":
                new = apply_edits(new, default_language(new, self._package.parse(part, new), code))
            if new != old:
                texts[part] = new
        return texts


def _fallback_copies(root: Element) -> Iterator[tuple[Element, Element]]:
    """Pair each paragraph that is there for older programs with the one that it repeats."""
    for alternatives in root.descendants("AlternateContent"):
        branches = [branch.descendants("p") for branch in alternatives.children()]
        for later in branches[1:]:
            yield from zip(later, branches[0], strict=False)


def _shown(paragraph: Paragraph) -> list[list[str]]:
    return [["".join(piece.text for piece in run) for run in way] for way in _readings(paragraph)]


def _worded_runs(paragraph: Paragraph) -> list[list[Piece]]:
    return list(filter(has_words, split_runs(paragraph.pieces)))


def _readings(paragraph: Paragraph) -> list[list[list[Piece]]]:
    return readings(paragraph.pieces, split_runs(paragraph.pieces))
