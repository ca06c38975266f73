"""The zip file of a Word document, and the parts in it that hold text."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Mapping
from typing import BinaryIO, NamedTuple

from docdecoder.core.errors import InputError, first_line
from docdecoder.core.files import BYTE_ORDER_MARK, FilePath, read_text
from docdecoder.formats.editing.edits import apply_edits
from docdecoder.formats.markup.xmltree import Element, declare_utf8, parse_xml

MAX_UNPACKED_BYTES = 512 << 20
MAX_PART_BYTES = 64 << 20  # of XML that is parsed
MAX_PARTS = 10_000
CONTENT_TYPES = "[Content_Types].xml"

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Relation(NamedTuple):
    kind: str  # the end of its type, such as "footnotes"
    part: str
    type: str


class Package:
    def __init__(self, path: FilePath, data: bytes) -> None:
        self._path = path
        self._data = data
        if data.startswith(_COMPOUND_FILE):
            raise self._error("has a password or is an old .doc; save it as a plain .docx")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise self._error("not a Word document, or a damaged one: it is no zip file") from error
        members = self._zip.infolist()
        if len(members) > MAX_PARTS or sum(one.file_size for one in members) > MAX_UNPACKED_BYTES:
            raise self._error(f"over {MAX_UNPACKED_BYTES:,} bytes or {MAX_PARTS:,} parts, unpacked")
        self._members = {one.filename.lower(): one for one in members}
        for member in members:  # damage shows now, and not after the translation
            self._read(member)
        main = [one for one in self.relations("") if one.kind == "officeDocument"]
        if not main:
            raise self._error("not a Word document: it has no main part")
        self.main = main[0]

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._members

    def text(self, part: str) -> str:
        if part not in self:
            raise self._error(f"is damaged: it lacks {part}")
        member = self._members[part.lower()]
        if member.file_size > MAX_PART_BYTES:
            raise self._error(f"{part} has over {MAX_PART_BYTES:,} bytes; split the document")
        text = read_text(self._name(part), verbatim=True, content=self._read(member))
        text = text.removeprefix(BYTE_ORDER_MARK)
        return apply_edits(text, declare_utf8(text))

    def parse(self, part: str, text: str | None = None) -> Element:
        return parse_xml(self._name(part), self.text(part) if text is None else text)

    def relations(self, part: str) -> list[Relation]:
        """Those that lead to another part."""
        listed = relations_part(part)
        found = []
        for element in self.parse(listed) if listed in self else ():
            type, target = element.get("Type", ""), element.get("Target", "")
            name = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target))
            if element.get("TargetMode") != "External" and name.lstrip("/") in self:
                found.append(Relation(type.rpartition("/")[2], name.lstrip("/"), type))
        return list(dict.fromkeys(found))

    def write(self, changed: Mapping[str, str], out: BinaryIO) -> None:
        if not changed:
            out.write(self._data)
            return
        pending = {name.lower(): (name, text) for name, text in changed.items()}
        buffer = io.BytesIO()  # the same bytes, whether or not `out` can seek
        with zipfile.ZipFile(buffer, "w") as copy:
            for name, member in self._members.items():
                content = pending.pop(name)[1] if name in pending else self._read(member)
                info = zipfile.ZipInfo(member.filename, member.date_time)
                copy.writestr(info, content, member.compress_type)
            for name, text in pending.values():
                copy.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
        out.write(buffer.getvalue())

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)  # whatever size it really unpacks to
        except (*_DAMAGE, OSError) as error:
            raise self._error(f"{member.filename} is damaged ({first_line(error)})") from error

    def _name(self, part: str) -> str:
        return f"{self._path}/{part}"

    def _error(self, cause: str) -> InputError:
        return InputError(self._path, None, cause)


def relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
