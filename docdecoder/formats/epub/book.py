"""The zip file of an EPUB book, and which of its parts hold text."""

import posixpath
from urllib.parse import unquote

from docdecoder.core.files import FilePath
from docdecoder.formats.archive import Archive
from docdecoder.formats.markup.xmltree import Element

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
# These only keep a font from being copied out of the book.
_FONT_OBFUSCATIONS = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_PAGE_TYPES = ("application/xhtml+xml", "text/html")
_NCX_TYPE = "application/x-dtbncx+xml"  # the table of contents of EPUB 2


class Book(Archive):
    kind = "an EPUB book"
    name_encoding = "utf-8"

    def __init__(self, path: FilePath, data: bytes) -> None:
        super().__init__(path, data)
        self._refuse_encryption()
        roots = self.parse(_CONTAINER).descendants("rootfile") if _CONTAINER in self else []
        if not roots:
            raise self.error(f"not an EPUB book: it has no {_CONTAINER} that names its contents")
        self.package = unquote(roots[0].get("full-path", ""))  # the part that lists the others
        root = self.parse(self.package)
        items = {one.get("id"): one for one in root.descendants("item")}
        ids = (one.get("idref") for one in root.descendants("itemref"))
        spine = [items[id] for id in ids if id in items]
        present = [one for one in items.values() if self._part(one) in self]
        pages = [one for one in [*spine, *present] if one.get("media-type") in _PAGE_TYPES]
        # In reading order, and then those that only links lead to.
        self.pages = list(dict.fromkeys(map(self._part, pages)))
        self.navigation = {self._part(p) for p in pages if "nav" in p.get("properties", "").split()}
        self.ncx = [self._part(one) for one in present if one.get("media-type") == _NCX_TYPE]
        self.other_pages = [self._part(s) for s in spine if s.get("media-type") not in _PAGE_TYPES]

    def short_name(self, part: str) -> str:
        return part.removeprefix(f"{posixpath.dirname(self.package)}/")

    def _part(self, item: Element) -> str:
        href = unquote(item.get("href", ""))
        return posixpath.normpath(posixpath.join("/", posixpath.dirname(self.package), href))[1:]

    def _refuse_encryption(self) -> None:
        listed = self.parse(_ENCRYPTION).descendants("EncryptedData") if _ENCRYPTION in self else []
        for data in listed:
            methods = [one.get("Algorithm") for one in data.children("EncryptionMethod")]
            if not any(method in _FONT_OBFUSCATIONS for method in methods):
                raise self.error("is encrypted (DRM); ask its publisher for an unprotected copy")
