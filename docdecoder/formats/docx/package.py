"""The zip file of a Word document, and the relations between its parts."""

import posixpath
from typing import NamedTuple

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath
from docdecoder.formats.archive import Archive

CONTENT_TYPES = "[Content_Types].xml"

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Relation(NamedTuple):
    kind: str  # the end of its type, such as "footnotes"
    part: str
    type: str


class Package(Archive):
    kind = "a Word document"

    def __init__(self, path: FilePath, data: bytes) -> None:
        if data.startswith(_COMPOUND_FILE):
            cause = "has a password or is an old .doc; save it as a plain .docx"
            raise InputError(path, None, cause)
        super().__init__(path, data)
        main = [one for one in self.relations("") if one.kind == "officeDocument"]
        if not main:
            raise self.error("not a Word document: it has no main part")
        self.main = main[0]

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


def relations_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
