"""A zip file of XML parts, as Word documents and EPUB books are."""

import io
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO, ClassVar

from docdecoder.core.document import Replacement, Span
from docdecoder.core.errors import InputError, first_line
from docdecoder.core.files import BYTE_ORDER_MARK, FilePath, read_text
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.markup.xmltree import Element, declare_utf8, parse_xml

MAX_UNPACKED_BYTES = 512 << 20
MAX_PART_BYTES = 64 << 20  # of XML that is parsed
MAX_JOINED_BYTES = 256 << 20  # of all the parts that hold text
MAX_PARTS = 10_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
_HAS_PASSWORD = 1  # a bit of a member's flags
_BETWEEN_PARTS = "\0\n"  # no text that is read holds a NUL, and no line lies in two parts


class Archive:
    """Capitals in a part's name do not count. Nothing is ever unpacked to disk."""

    kind: ClassVar[str]  # such as "a Word document"
    name_encoding: ClassVar[str | None] = None  # of the names for which the zip file states none

    def __init__(self, path: FilePath, data: bytes) -> None:
        self._path = path
        self._data = data
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data), metadata_encoding=self.name_encoding)
        except _DAMAGE as error:
            raise self.error(f"not {self.kind}, or a damaged one: it is no zip file") from error
        members = self._zip.infolist()
        if len(members) > MAX_PARTS or sum(one.file_size for one in members) > MAX_UNPACKED_BYTES:
            raise self.error(f"over {MAX_UNPACKED_BYTES:,} bytes or {MAX_PARTS:,} parts, unpacked")
        if any(one.flag_bits & _HAS_PASSWORD for one in members):
            raise self.error("is encrypted with a password; save it without one")
        self._members = {one.filename.lower(): one for one in members}
        for member in members:  # damage shows now, and not after the translation
            self._read(member)

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def size(self, part: str) -> int:
        return self._member(part).file_size

    def text(self, part: str) -> str:
        member = self._member(part)
        if member.file_size > MAX_PART_BYTES:
            raise self.error(f"{part} has over {MAX_PART_BYTES:,} bytes; split the document")
        text = read_text(self.name_of(part), verbatim=True, content=self._read(member))
        text = text.removeprefix(BYTE_ORDER_MARK)
        return apply_edits(text, declare_utf8(text))

    def parse(self, part: str, text: str | None = None) -> Element:
        return parse_xml(self.name_of(part), self.text(part) if text is None else text)

    def write(self, changed: Mapping[str, str], out: BinaryIO) -> None:
        """The parts keep their order and their compression, on which EPUB insists."""
        if not changed:
            out.write(self._data)
            return
        texts = {self._member(part): text for part, text in changed.items() if part in self}
        buffer = io.BytesIO()  # the same bytes, whether or not `out` can seek
        with zipfile.ZipFile(buffer, "w") as copy:
            for member in self._zip.infolist():
                content = texts[member] if member in texts else self._read(member)
                info = zipfile.ZipInfo(member.filename, member.date_time)
                copy.writestr(info, content, member.compress_type)
            for part in (part for part in changed if part not in self):
                copy.writestr(zipfile.ZipInfo(part), changed[part], zipfile.ZIP_DEFLATED)
        out.write(buffer.getvalue())

    def name_of(self, part: str) -> str:
        """As a message gives it."""
        return f"{self._path}/{part}"

    def error(self, cause: str) -> InputError:
        return InputError(self._path, None, cause)

    def _member(self, part: str) -> zipfile.ZipInfo:
        if part not in self:
            raise self.error(f"is damaged: it lacks {part}")
        return self._members[part.lower()]

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)  # whatever size it really unpacks to
        except (*_DAMAGE, OSError) as error:
            raise self.error(f"{member.filename} is damaged ({first_line(error)})") from error


class JoinedParts:
    """Several parts as one text, so that an edit needs only an offset."""

    def __init__(self, archive: Archive, parts: Sequence[str]) -> None:
        if sum(map(archive.size, parts)) > MAX_JOINED_BYTES:
            raise archive.error(f"its text has over {MAX_JOINED_BYTES:,} bytes; split it")
        self._archive = archive
        texts = {part: archive.text(part) for part in parts}
        self.text = _BETWEEN_PARTS.join(texts.values())
        self.spans: dict[str, Span] = {}
        start = 0
        for part, text in texts.items():
            self.spans[part] = Span(start, start + len(text))
            start += len(text) + len(_BETWEEN_PARTS)
        self._names = list(texts)

    def __getitem__(self, part: str) -> str:
        return self.text[slice(*self.spans[part])]

    def parse(self, part: str) -> Element:
        """Its elements' offsets count in the whole text."""
        root = self._archive.parse(part, self[part])
        root.shift(self.spans[part].start)
        return root

    def part_at(self, offset: int) -> str:
        index = bisect_right(self._names, offset, key=lambda part: self.spans[part].start)
        return self._names[index - 1]

    def changed_by(self, edits: Iterable[Replacement]) -> dict[str, str]:
        """The new text of each part that has one."""
        texts = zip(self.spans, apply_edits(self.text, edits).split(_BETWEEN_PARTS), strict=True)
        return {part: text for part, text in texts if text != self[part]}
