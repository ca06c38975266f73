"""XML parsed by expat into elements that know their place in the text.

No DTD or external entity is ever loaded, and a file that declares entities is refused.
"""

import html
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat

from docdecoder.core.document import Replacement
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, read_text

MAX_DEPTH = 200

_TAG = re.compile(r"""<(?:[^>"']+|"[^"]*"|'[^']*')*+>""")
_ATTRIBUTE = re.compile(r"""\s([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_DECLARED_ENCODING = re.compile(r"""\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']*)""")
_FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Element(ElementTree.Element):
    """An element whose `tag` has no namespace prefix. Offsets count characters."""

    prefix: str  # with its colon, or empty
    sourceline: int
    start: int
    content_start: int
    content_end: int
    end: int

    def children(self, *tags: str) -> list["Element"]:
        """List the child elements, or those with one of `tags`."""
        return [c for c in self if isinstance(c, Element) and (not tags or c.tag in tags)]

    def child(self, tag: str) -> "Element | None":
        return next(iter(self.children(tag)), None)

    def descendants(self, *tags: str) -> list["Element"]:
        return [e for e in self.iter() if isinstance(e, Element) and e.tag in tags]

    def get_local(self, name: str) -> str | None:
        """An attribute's value, whatever its prefix."""
        return next((value for own, value in self.items() if own.rpartition(":")[2] == name), None)

    def shift(self, by: int) -> None:
        """Make the whole tree's offsets count in a text that has `by` more characters before."""
        for element in self.iter():
            for name in ("start", "content_start", "content_end", "end"):
                setattr(element, name, getattr(element, name) + by)

    def indent(self, text: str) -> str:
        """Return the white space, line end included, that precedes the element in `text`."""
        before = text[max(self.start - 200, 0) : self.start]
        return before[len(before.rstrip()) :]

    def tags(self, text: str) -> tuple[str, str]:
        return text[self.start : self.content_start], text[self.content_end : self.end]

    def fill(self, content: str) -> Replacement:
        """Return the edit that replaces the content, opening up an empty-element tag."""
        if self.content_start == self.end:
            return Replacement(
                self.end - len("/>"), self.end, f">{content}</{self.prefix}{self.tag}>"
            )
        return Replacement(self.content_start, self.content_end, content)

    def set_attribute(self, text: str, name: str, value: str) -> Replacement:
        for attribute in _ATTRIBUTE.finditer(text, self.start, self.content_start):
            if attribute[1] == name:
                return Replacement(
                    attribute.start(2) + 1, attribute.end() - 1, escape_attribute(value)
                )
        position = self.content_start - len("/>" if self.content_start == self.end else ">")
        return Replacement(position, position, f' {name}="{escape_attribute(value)}"')


def escape(text: str) -> str:
    """Make text safe as the content of an XML or HTML element."""
    return html.escape(_FORBIDDEN_CHARACTER.sub("", text), quote=False)


def escape_attribute(text: str) -> str:
    return escape(text).replace('"', "&quot;")


def declare_utf8(text: str) -> Iterator[Replacement]:
    """Correct an XML declaration that names another encoding than the one we write."""
    declared = _DECLARED_ENCODING.match(text)
    if declared and declared[1].lower() != "utf-8":
        yield Replacement(*declared.span(1), "UTF-8")


def parse_xml(path: FilePath, text: str | None = None) -> Element:
    """Parse a file, or its text if that is already at hand, and return the root."""
    return _TreeBuilder(path, read_text(path) if text is None else text).parse()


class _TreeBuilder:
    def __init__(self, path: FilePath, text: str) -> None:
        self._path = path
        self._text = text
        # Blank lines before the declaration are a common slip, and harmless.
        self._offset = len(text) - len(text.lstrip())
        self._skipped_lines = text.count("\n", 0, self._offset)
        self._data = text[self._offset :].encode()
        self._byte_offset = 0
        self._depth = 0
        self._tree = ElementTree.TreeBuilder(element_factory=Element)
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._tree.data
        self._parser.EntityDeclHandler = self._refuse_entity
        self._parser.SkippedEntityHandler = self._refuse_entity

    def parse(self) -> Element:
        try:
            self._parser.Parse(self._data, True)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            if self._depth and cause == expat.errors.XML_ERROR_NO_ELEMENTS:
                cause = "the file ends before its elements are closed"
            line = error.lineno + self._skipped_lines
            raise InputError(self._path, line, f"malformed XML: {cause}") from error
        root = self._tree.close()
        assert isinstance(root, Element)
        return root

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise InputError(self._path, self._line(), f"elements nested over {MAX_DEPTH} deep")
        prefix, colon, tag = name.rpartition(":")
        element = self._tree.start(tag, attributes)
        assert isinstance(element, Element)
        element.prefix = prefix + colon
        element.sourceline = self._line()
        element.start = self._position()
        element.content_start = self._tag_end(element.start)

    def _end(self, name: str) -> None:
        self._depth -= 1
        element = self._tree.end(name.rpartition(":")[2])
        assert isinstance(element, Element)
        if self._text.endswith("/>", 0, element.content_start):
            element.content_end = element.end = element.content_start
        else:
            element.content_end = self._position()
            element.end = self._tag_end(element.content_end)

    def _refuse_entity(self, name: str, *_: object) -> None:
        cause = f"the entity '{name[:40]}' needs a DTD, which is never loaded; write it out"
        raise InputError(self._path, self._line(), cause)

    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._skipped_lines

    def _position(self) -> int:
        byte_offset = self._parser.CurrentByteIndex
        self._offset += len(self._data[self._byte_offset : byte_offset].decode())
        self._byte_offset = byte_offset
        return self._offset

    def _tag_end(self, start: int) -> int:
        tag = _TAG.match(self._text, start)
        assert tag is not None  # expat has accepted it
        return tag.end()
