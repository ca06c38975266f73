"""Glossaries: CSV, TSV and TBX."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping

from docdecoder.core.document import GlossaryEntry
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, format_suffix
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.markup.xmltree import Element, parse_xml
from docdecoder.formats.side.tables import Row, heading_key, read_table

# English, and languages that are no targets but must not be taken for a column of terms.
_OTHER_LANGUAGES = {
    **dict.fromkeys(("en", "eng", "english", "anglais", "englisch", "inglés"), "en"),
    **dict.fromkeys(("it", "ita", "italian"), "it"),
    **dict.fromkeys(("nl", "nld", "dutch"), "nl"),
    **dict.fromkeys(("pt", "por", "portuguese"), "pt"),
}
_Names = Mapping[str, str]  # languages' codes, by their names in lower case
_SOURCE_HEADINGS = {"source", "src", "original", "term"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "translation"}
_FILLER_WORDS = {"term", "terms", "text", "word", "phrase"}
_HEADER_ROWS = 10  # a title and notes may come first
_REJECTED_STATUS = re.compile(r"deprecated|superseded|notrecommended|obsolete|forbidden")

_log = logging.getLogger(__name__)


def read_glossary(path: FilePath, language: str, names: _Names) -> list[GlossaryEntry]:
    """Read the English terms and their translations into `language`. A term's first entry wins."""
    read = _read_tbx if format_suffix(path) in (".tbx", ".xml") else _read_spreadsheet
    entries: dict[str, GlossaryEntry] = {}
    for source, target, line in read(path, language, {**_OTHER_LANGUAGES, **names}):
        source, target = (unicodedata.normalize("NFC", plain(term)) for term in (source, target))
        source = " ".join(source.split())  # a no-break space would never match the text
        if not (source and target):
            _log.warning("%s:%d: '%s' has no counterpart; skipped", path, line, source or target)
            continue
        first = entries.setdefault(source, GlossaryEntry(source, target, line))
        if first.target != target:
            message = "%s:%d: '%s' is already '%s' on line %d; skipped"
            _log.warning(message, path, line, source, first.target, first.line)
    if not entries:
        _log.warning("%s holds no terms", path)
    return list(entries.values())


def _read_spreadsheet(path: FilePath, language: str, names: _Names) -> Iterator[GlossaryEntry]:
    rows = [row for row in read_table(path) if not re.match(r"#(\s|$)", row.cells[0])]
    table = [row for row in rows if len(row.cells) > 1]
    if rows and not table:
        raise InputError(path, rows[0].line, "expected two columns: the term and its translation")
    for index, row in enumerate(table[:_HEADER_ROWS]):
        if columns := _read_header(path, row, language, names, is_first=index == 0):
            rows = [later for later in rows if later.line > row.line and later.cells != row.cells]
            break
    else:
        columns = _columns_by_content(table)
    for row in rows:
        source, target = map(row.cell, columns)
        if source or target:
            yield GlossaryEntry(source, target, row.line)


def _columns_by_content(rows: list[Row]) -> tuple[int, int]:
    """Take the first two columns, passing over those that are empty or number the rows."""
    first = 0
    while rows and all(re.fullmatch(r"\d*", row.cell(first)) for row in rows):
        if not any(len(row.cells) > first + 2 for row in rows):
            break
        first += 1
    return first, first + 1


def _read_header(
    path: FilePath, row: Row, language: str, names: _Names, is_first: bool
) -> tuple[int, int] | None:
    meanings = [_meaning(cell, names) for cell in row.cells]
    source = next((meanings.index(m) for m in ("en", "source") if m in meanings), None)
    target = next((meanings.index(m) for m in (language, "target") if m in meanings), None)
    others = [meaning for meaning in meanings if meaning not in (None, "en", "source")]
    if source is None or not others:
        return None
    if target is not None:
        return source, target
    if is_first or "en" in meanings:
        cause = f"no column for '{language}'; the header has {', '.join(map(str, others))}"
        raise InputError(path, row.line, cause)
    return None


def _meaning(heading: str, names: _Names) -> str | None:
    """Return the language code, "source" or "target" that a heading stands for."""
    key = heading_key(unicodedata.normalize("NFC", heading))
    words = [word for word in key.split() if word not in _FILLER_WORDS] or key.split()
    languages = [names[word] for word in words if word in names]
    sides = _SOURCE_HEADINGS | _TARGET_HEADINGS
    rest = [word for word in words if word not in names and word not in sides]
    has_region = re.fullmatch(r"\w\w[-_]\w\w|.*\(.*\)", heading)  # en-GB, French (Canada)
    if languages and (has_region or not rest):
        return languages[0]
    if len(words) == 1 and words[0] in sides:
        return "source" if words[0] in _SOURCE_HEADINGS else "target"
    return None


def _read_tbx(path: FilePath, language: str, names: _Names) -> Iterator[GlossaryEntry]:
    root = parse_xml(path)
    if root.tag not in ("martif", "tbx"):
        raise InputError(path, root.sourceline, f"not TBX: the root is <{root.tag}>")
    languages: set[str] = set()
    for concept in root.descendants("termEntry", "conceptEntry"):
        terms: dict[str, list[Element]] = {}
        for section in concept.children("langSet", "langSec"):
            code = re.split("[-_]", section.get("xml:lang", section.get("lang", "")).lower())[0]
            groups = section.children("tig", "ntig", "termSec")
            terms.setdefault(names.get(code, code), []).extend(groups)
        languages.update(terms)
        allowed = [g for g in terms.get(language, []) if not _REJECTED_STATUS.search(_status(g))]
        allowed.sort(key=lambda group: "preferred" not in _status(group))
        targets = [term for group in allowed for term in group.descendants("term")]
        for group in terms.get("en", []) if targets else []:
            for term in group.descendants("term"):
                source, target = "".join(term.itertext()), "".join(targets[0].itertext())
                yield GlossaryEntry(source, target, term.sourceline)
    for needed in ("en", language):
        if languages and needed not in languages:
            cause = f"no terms in '{needed}'; it has {', '.join(sorted(languages))}"
            raise InputError(path, None, cause)


def _status(group: Element) -> str:
    notes = group.descendants("termNote", "administrativeStatus", "usageStatus")
    is_status = re.compile("status|authorization", re.IGNORECASE).search
    return " ".join(n.text or "" for n in notes if is_status(n.get("type", n.tag))).lower()
