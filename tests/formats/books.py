"""Small EPUB books, and what other programs read in them."""

import io
import json
import shutil
import subprocess
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from lxml import etree

_CONTAINER = """<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="OPS/book.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>"""
_XHTML_1_1 = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd">'


def epub(*chapters, labels=None, title="The Book", version=3, more=None):
    """The zip file and the manifest have the chapters in another order than the spine."""
    names = [f"ch%20{number}.xhtml" for number in range(1, len(chapters) + 1)]
    links = list(enumerate(zip(names, labels or ["Start"], strict=False), 1))

    def page(body):
        opening, prefix = _XHTML_1_1, ""
        if version == 3:
            opening, prefix = "<!DOCTYPE html>", ' xmlns:epub="http://www.idpf.org/2007/ops"'
        head = f"<head><title>{title}</title></head>"
        return f'{opening}\n<html xmlns="http://www.w3.org/1999/xhtml"{prefix}>{head}\n<body>{body}</body></html>'

    entries = "".join(f'<li><a href="{name}">{label}</a></li>' for _, (name, label) in links)
    points = "".join(
        f'<navPoint id="n{n}" playOrder="{n}"><navLabel><text>{label}</text></navLabel><content src="{name}"/></navPoint>'
        for n, (name, label) in links
    )
    pages = {name: page(body) for name, body in reversed(list(zip(names, chapters, strict=True)))}
    items = [f'id="c{names.index(name)}" href="{name}"' for name in pages]
    if version == 3:
        pages["nav.xhtml"] = page(f'<nav epub:type="toc"><ol>{entries}</ol></nav>')
        items.append('id="nav" href="nav.xhtml" properties="nav"')
    manifest = "".join(f'<item {one} media-type="application/xhtml+xml"/>' for one in items)
    spine = "".join(f'<itemref idref="c{number}"/>' for number in range(len(names)))
    modified = '<meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>' * (version == 3)
    parts = {
        "META-INF/container.xml": _CONTAINER,
        **{f"OPS/{name.replace('%20', ' ')}": text for name, text in pages.items()},
        "OPS/toc.ncx": '<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1" xml:lang="en">'
        f'<head><meta name="dtb:uid" content="x"/></head><docTitle><text>{title}</text></docTitle>'
        f"<docAuthor><text>Ann Other</text></docAuthor><navMap>{points}</navMap></ncx>",
        "OPS/book.opf": f'<package xmlns="http://www.idpf.org/2007/opf" version="{version}.0" unique-identifier="id">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:identifier id="id">x</dc:identifier>'
        f"<dc:title>{title}</dc:title><dc:language>en-GB</dc:language>{modified}</metadata>"
        f'<manifest>{manifest}<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest>'
        f'<spine toc="ncx">{spine}</spine></package>',
        **(more or {}),
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        for name, text in parts.items():
            if text is not None:
                archive.writestr(name, text)
    return out.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def shown(data, part, *tags):
    """The text of each such element."""
    root = etree.fromstring(members(data)[part])
    return ["".join(one.itertext()) for one in root.iter(*(f"{{*}}{tag}" for tag in tags))]


def epubcheck_errors(data, folder):
    program = Path(shutil.which("epubcheck") or pytest.skip("needs epubcheck")).resolve()
    java = ["java", "-XX:TieredStopAtLevel=1", "-jar"] * (
        program.suffix == ".jar"
    )  # as Debian's is
    (folder / "book.epub").write_bytes(data)
    command = [*java, program, "book.epub", "--json", "report.json"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    messages = json.loads((folder / "report.json").read_text())["messages"]
    return Counter(one["message"] for one in messages if one["severity"] in ("FATAL", "ERROR"))
