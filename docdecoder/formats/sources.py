"""The document formats by name. A format's parser is imported only when it is used."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module

from docdecoder.core.document import Document
from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import FilePath, format_suffix
from docdecoder.formats.base import Origin, Role, SourceFile

_FORMATS = {
    "text": ("text", "TextFile"),
    "lines": ("lines", "LinesFile"),
    "jsonl": ("jsonl", "JsonLinesFile"),
    "srt": ("subtitles.source", "SubRipFile"),
    "vtt": ("subtitles.source", "WebVttFile"),
    "markdown": ("markdown.source", "MarkdownFile"),
    "html": ("html", "HtmlFile"),
    "xliff": ("xliff.source", "XliffFile"),
    "nist": ("testsets", "NistFile"),
    "sgml": ("testsets", "SgmlFile"),
    "wmt": ("testsets", "WmtFile"),
}
FORMAT_NAMES = tuple(_FORMATS)

_ANY_XML = "xml"  # the root element decides
_XML_ROOTS = {
    "xliff": "xliff",
    "mteval": "nist",
    "dataset": "wmt",
    "html": "html",
    **dict.fromkeys(["srcset", "refset", "tstset"], "sgml"),
}
_SUFFIXES = {
    **dict.fromkeys([".txt", ".text"], "text"),
    **dict.fromkeys([".lines", ".en", ".fr", ".de", ".es", ".src", ".ref", ".hyp"], "lines"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    ".srt": "srt",
    ".vtt": "vtt",
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".xlf", ".xliff"], "xliff"),
    **dict.fromkeys([".sgm", ".sgml"], "sgml"),
    ".xml": _ANY_XML,
}
# Read as prose, these would come back with their structure destroyed.
_STRUCTURED_SUFFIXES = {
    *(".json", ".csv", ".tsv", ".yaml", ".yml", ".po", ".pot", ".tmx", ".tbx"),
    *(".rtf", ".tex", ".ass", ".ssa", ".properties", ".resx", ".strings"),
}


def format_of(path: FilePath) -> str | None:
    """Return the format that a file's extension names, if any."""
    return _SUFFIXES.get(format_suffix(path))


def open_source(path: FilePath, format: str | None = None, role: Role = "hypothesis") -> SourceFile:
    """Open a file, or standard input for "-". Without a format, the extension decides."""
    if format is None and (suffix := format_suffix(path)) in _STRUCTURED_SUFFIXES:
        cause = f"{suffix} files are not supported; name a format to read it as one"
        raise InputError(path, None, f"{cause} ({', '.join(FORMAT_NAMES)})")
    return _open(Origin(path), format or format_of(path) or "text", role)


def source_from_text(text: str, format: str = "text") -> SourceFile:
    return _open(Origin("<text>", text), format)


def attach_draft(
    documents: Iterable[Document],
    draft_path: FilePath,
    format: str | None,
    role: Role = "hypothesis",
) -> Iterator[Document]:
    """Fill in each segment's draft, lazily, from a translation. An empty one stays None."""
    return open_source(draft_path, format, role).as_draft_of(documents)


def _open(source: Origin, format: str, role: Role = "hypothesis") -> SourceFile:
    if format == _ANY_XML:
        format = _xml_format(source)
    if format not in _FORMATS:
        raise UsageError(describe_unknown("format", format, _FORMATS))
    module, name = _FORMATS[format]
    reader: type[SourceFile] = getattr(import_module(f"docdecoder.formats.{module}"), name)
    return reader(source, role)


def _xml_format(source: Origin) -> str:
    text = source.text()
    if not text.strip("\ufeff \t\r\n"):
        return "text"
    tags = re.finditer(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(\w+)", text, re.DOTALL)
    root = next((tag[1] for tag in tags if tag[1]), "")
    if root.lower() not in _XML_ROOTS:
        found = f"its root element is <{root[:40]}>" if root else "it has no elements"
        raise InputError(source.path, None, f"not XLIFF, NIST or WMT XML: {found}")
    return _XML_ROOTS[root.lower()]
