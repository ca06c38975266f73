"""The attributes that people read, and those that a translation has to set."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from docdecoder.core.document import Replacement, Segment, Span, TranslatedSegment
from docdecoder.formats.base import Slot
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.editing.plaintext import Locate
from docdecoder.formats.html.elements import NO_TRANSLATE, PAGE_OR_NOTE_MARK, seal_untranslated
from docdecoder.formats.html.tokenizer import TEMPLATE_EXPRESSION, TEMPLATE_STATEMENT
from docdecoder.formats.markup.inline import Kind, Piece
from docdecoder.formats.markup.xmltree import escape_attribute

_NAME = re.compile(r"<[a-zA-Z][^\s/>]*")
_ATTRIBUTE = re.compile(r"""[\s/]*([^\s=/>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
_TEMPLATE = re.compile(f"{TEMPLATE_EXPRESSION}|{TEMPLATE_STATEMENT}")
_READ = ("alt", "title", "placeholder", "label", "aria-label", "aria-description")
_DESCRIPTION = re.compile(r"(?i)description|(?:og|twitter):(?:title|description|image:alt)")
ENGLISH = re.compile(r"(?i)en(?:[-_]\w+)*|")


class _Attribute(NamedTuple):
    name: str  # as it is written
    value: str
    span: Span  # from the name on

    def rewritten(self, value: str) -> str:
        return f'{self.name}="{escape_attribute(value)}"'


def attribute_slots(pieces: Sequence[Piece], locate: Locate) -> Iterator[Slot]:
    for tag, attributes in _start_tags(pieces):
        for name in [] if PAGE_OR_NOTE_MARK.match(tag.raw) else _read_names(tag.name, attributes):
            attribute = attributes[name]
            text = plain(attribute.value)
            # A template's own quotation marks and comparisons would not survive being escaped.
            is_template = any(re.search('["<>&]', one) for one in _TEMPLATE.findall(text))
            if any(map(str.isalpha, _TEMPLATE.sub("", text))) and not is_template:
                yield _slot(attribute, text, locate)


def language_edits(pieces: Sequence[Piece], language: str) -> Iterator[Replacement]:
    for tag, attributes in _start_tags(pieces):
        declared = [attributes[name] for name in ("lang", "xml:lang") if name in attributes]
        for one in declared:
            if tag.name == "html" or ENGLISH.fullmatch(one.value):
                yield Replacement(*one.span, one.rewritten(language))
        if tag.name == "html" and not declared:
            yield _added(tag, "lang", language)


def option_values(pieces: Sequence[Piece]) -> Iterator[Replacement]:
    """An option without a value submits its text, which the server knows only in English."""
    for tag, text in pairwise(seal_untranslated(pieces)):
        is_option = (tag.name, tag.kind, text.kind) == ("option", Kind.OPEN, Kind.TEXT)
        if is_option and "value" not in _attributes(tag) and any(map(str.isalpha, text.text)):
            yield _added(tag, "value", plain(text.text))


def _slot(attribute: _Attribute, text: str, locate: Locate) -> Slot:
    def render(translation: TranslatedSegment) -> str:
        return attribute.rewritten(plain(translation.text))

    segment = Segment(text, locations=(locate(attribute.span.start),))
    return Slot.in_place(segment, attribute.span, render, None)


def _added(tag: Piece, name: str, value: str) -> Replacement:
    at = tag.span.start + len(f"<{tag.name}")
    return Replacement(at, at, f' {name}="{escape_attribute(value)}"')


def _start_tags(pieces: Sequence[Piece]) -> Iterator[tuple[Piece, dict[str, _Attribute]]]:
    for piece in seal_untranslated(pieces):
        if piece.kind is not Kind.TEXT and piece.name not in ("link", "style", "script"):
            attributes = _attributes(piece)
            end = max((one.span.end - piece.span.start for one in attributes.values()), default=0)
            if _NAME.match(piece.raw) and not NO_TRANSLATE.search(piece.raw, 0, end):
                yield piece, attributes


def _attributes(tag: Piece) -> dict[str, _Attribute]:
    """Those of the start tag that a piece begins with."""
    attributes: dict[str, _Attribute] = {}
    found = _NAME.match(tag.raw)
    while found and (found := _ATTRIBUTE.match(tag.raw, found.end())):
        value = html.unescape(found[2] or found[3] or found[4] or "")
        span = Span(tag.span.start + found.start(1), tag.span.start + found.end())
        attributes.setdefault(found[1].lower(), _Attribute(found[1], value, span))
    return attributes


def _read_names(element: str, attributes: dict[str, _Attribute]) -> list[str]:
    values = {name: attribute.value for name, attribute in attributes.items()}
    names = list(_READ)
    if element == "meta" and _DESCRIPTION.fullmatch(values.get("name", values.get("property", ""))):
        names.append("content")
    # The value of a button with a name is submitted.
    if values.get("type", "").lower() in ("button", "submit", "reset") and "name" not in values:
        names += ["value"] * (element == "input")
    return [name for name in attributes if name in names]
