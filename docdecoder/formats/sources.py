"""The document formats by name. A format's parser is imported only when it is used."""

import mimetypes
import re
from collections.abc import Iterable, Iterator
from importlib import import_module

from docdecoder.core.document import Document
from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import FilePath, format_suffix
from docdecoder.formats.base import Role, SourceFile
from docdecoder.formats.origin import Origin

_FORMATS = {
    "text": ("text", "TextFile"),
    "lines": ("lines", "LinesFile"),
    "jsonl": ("jsonl", "JsonLinesFile"),
    "srt": ("subtitles.source", "SubRipFile"),
    "vtt": ("subtitles.source", "WebVttFile"),
    "ass": ("subtitles.source", "SubStationFile"),
    "docx": ("docx.source", "WordFile"),
    "epub": ("epub.source", "EpubFile"),
    "po": ("po.source", "PoFile"),
    "markdown": ("markdown.source", "MarkdownFile"),
    "html": ("html.source", "HtmlFile"),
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
    **dict.fromkeys([".ass", ".ssa"], "ass"),
    ".docx": "docx",
    ".epub": "epub",
    **dict.fromkeys([".po", ".pot"], "po"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"], "xliff"),
    **dict.fromkeys([".sgm", ".sgml"], "sgml"),
    ".xml": _ANY_XML,
}
SUFFIXES = tuple(_SUFFIXES)
# Read as prose, these would lose their structure, as would any with a media type of its own.
_STRUCTURED_SUFFIXES = {
    *(".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".json5", ".jsonc", ".ipynb", ".sql"),
    *(".tmx", ".tbx", ".ts", ".arb", ".ftl", ".mo", ".properties", ".resx", ".resw", ".rc"),
    *(".strings", ".stringsdict", ".xcstrings", ".plist", ".xaml", ".ui", ".dita", ".ditamap"),
    *(".ttml", ".dfxp", ".itt", ".sbv", ".sub", ".smi", ".stl", ".scc", ".lrc"),
    *(".rtf", ".rst", ".adoc", ".asciidoc", ".org", ".mdx", ".rmd", ".qmd", ".typ", ".bib"),
    *(".odt", ".fodt", ".ods", ".odp", ".xlsx", ".pptx", ".docm", ".mobi", ".idml", ".sdlppx"),
    *(".php", ".jsx", ".tsx", ".vue", ".svelte", ".java", ".c", ".cpp", ".h", ".cs", ".go", ".rs"),
}
_STRUCTURED_START = re.compile(r"""[\ufeff\s]*(?:<\?xml\s|(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\{\\rtf)""")


def format_of(path: FilePath) -> str | None:
    """Return the format that a file's extension names, if any."""
    return _SUFFIXES.get(format_suffix(path))


def open_source(
    path: FilePath,
    format: str | None = None,
    role: Role = "hypothesis",
    content: str | bytes | None = None,
) -> SourceFile:
    """Open a file, standard input for "-", or `content`. By default the extension decides."""
    source = Origin(path, content)
    return _open(source, format or format_of(path) or _prose_format(source), role)


def source_from_text(text: str | bytes, format: str = "text") -> SourceFile:
    return open_source("<text>", format, content=text)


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


def _prose_format(source: Origin) -> str:
    """Take a file of no known format for plain text, unless it is clearly something else."""
    suffix = format_suffix(source.path)
    media_type = mimetypes.MimeTypes().types_map[True].get(suffix, "text/plain")
    if suffix in _STRUCTURED_SUFFIXES or media_type != "text/plain":
        cause = f"{suffix} files are not supported"
    elif _STRUCTURED_START.match(source.text()):
        cause = "this is XML, JSON or RTF, not prose"
    else:
        return "text"
    advice = f"name a format to read it as one ({', '.join(FORMAT_NAMES)})"
    raise InputError(source.path, None, f"{cause}; {advice}")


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
