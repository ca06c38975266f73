"""Small Word documents, and what other programs read in them."""

import io
import shutil
import subprocess
import zipfile

import pytest
from lxml import etree

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-"


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(shown)}{end}"


def docx(*paragraphs, header=None, styles=None):
    def relations(kind, target):
        relation = f'<Relationship Id="r1" Type="{_KINDS}/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{relation}</Relationships>'

    body = "".join(f"<w:p>{one}</w:p>" for one in paragraphs)
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}package.relationships+xml"/>'
        '<Override PartName="/word/document.xml"'
        f' ContentType="{_TYPES}officedocument.wordprocessingml.document.main+xml"/></Types>',
        "_rels/.rels": relations("officeDocument", "word/document.xml"),
        "word/document.xml": f'<w:document xmlns:w="{W}"><w:body>{body}</w:body></w:document>',
    }
    if header:
        parts["word/_rels/document.xml.rels"] = relations("header", "header1.xml")
        parts["word/header1.xml"] = f'<w:hdr xmlns:w="{W}"><w:p>{header}</w:p></w:hdr>'
    if styles is not None:
        parts["word/_rels/document.xml.rels"] = relations("styles", "styles.xml")
        parts["word/styles.xml"] = f'<w:styles xmlns:w="{W}">{styles}</w:styles>'
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return out.getvalue()


def part(data, name="word/document.xml"):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(name))


def shown(data, path="//w:t", name="word/document.xml"):
    return "".join(part(data, name).xpath(f"{path}/text()", namespaces={"w": W}))


def opened_by_libreoffice(folder, files):
    """The text of each, by its name."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    for name, data in files.items():
        (folder / name).write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "txt:Text (encoded):UTF8", *files]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {name: (folder / name).with_suffix(".txt").read_text("utf-8-sig") for name in files}
