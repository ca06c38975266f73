"""Glossaries: a table or TBX."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence

from docdecoder.core.document import GlossaryEntry
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, format_suffix
from docdecoder.formats.editing.layout import plain
from docdecoder.formats.side.headings import columns_of_others, find_columns, language_named
from docdecoder.formats.side.tables import Row, read_table
from docdecoder.formats.side.tbx import read_tbx
from docdecoder.formats.side.unusable import REJECTED, YES, is_placeholder

_HEADER_ROWS = 10  # a title and notes may come first
_GRAMMAR_NOTE = re.compile(r"\s*[(\[{](?:n\.? ?)?(?:[mfnv]|masc|fem|pl|adj|verb|noun)\.?[)\]}]$")
_STATUS = re.compile(rf"(?i)(?:{REJECTED.pattern})(?: ?term(?:-admn-sts)?)?(?:\s*[^\w\s].*)?")
_REJECTING_NOTE = re.compile(rf"(?i)[(\[]\s*(?:{REJECTED.pattern})\s*[)\]]")

_log = logging.getLogger(__name__)


def read_glossary(
    path: FilePath, language: str, text: str | None = None, *, is_reversed: bool = False
) -> list[GlossaryEntry]:
    """Read the English terms and their translations into `language`. A term's first entry wins.

    With `text`, the path only names it. `is_reversed` swaps the two sides of each entry.
    """
    read = read_tbx if format_suffix(path) in (".tbx", ".xml") else _read_spreadsheet
    entries: dict[str, GlossaryEntry] = {}
    for *terms, line in read(path, language, text):
        source, target = (_tidy(str(term)) for term in terms[:: -1 if is_reversed else 1])
        source = " ".join(source.split())  # a no-break space would never match the text
        if not (source and target):
            _log.warning("%s:%d: '%s' has no counterpart; skipped", path, line, source or target)
            continue
        if is_placeholder(source, target):
            _log.warning(
                "%s:%d: '%s' is no translation of '%s'; skipped", path, line, target, source
            )
            continue
        first = entries.setdefault(source, GlossaryEntry(source, target, line))
        if first.target != target:
            message = "%s:%d: '%s' is already '%s' on line %d; skipped"
            _log.warning(message, path, line, source, first.target, first.line)
    if not entries:
        _log.warning("%s holds no terms", path)
    return list(entries.values())


def _tidy(term: str) -> str:
    return _GRAMMAR_NOTE.sub("", unicodedata.normalize("NFC", plain(term)))


def _read_spreadsheet(path: FilePath, language: str, text: str | None) -> Iterator[GlossaryEntry]:
    rows = [row for row in read_table(path, text) if not re.match(r"#(\s|$)", row.cells[0])]
    table = [row for row in rows if len(row.cells) > 1]
    if rows and not table:
        raise InputError(path, rows[0].line, "expected two columns: the term and its translation")
    header = None
    if pairs := _rows_with_languages(path, table, language):
        rows, columns = pairs, (0, 1)
    else:
        header, columns = _find_header(path, table, language)
    if header:
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
    headings = header.cells if header else ()
    ignored = {*columns, *columns_of_others(headings, language)}
    for row in rows:
        source, target = map(row.cell, columns)
        notes = [(at, cell) for at, cell in enumerate(row.cells) if at not in ignored]
        # In a table without a header, the third cell of "forbidden" may be its translation.
        is_marked = any(_rejects(cell, header.cell(at) if header else "") for at, cell in notes)
        if (is_marked and (header or not REJECTED.fullmatch(source))) or _REJECTING_NOTE.search(
            target
        ):
            continue
        if source or target:
            yield GlossaryEntry(source, target, row.line)


def _rejects(cell: str, heading: str) -> bool:
    """By a status, or by a tick in a column such as "Forbidden"."""
    is_ticked = YES.fullmatch(cell) and REJECTED.search(heading)
    return bool(is_ticked or _STATUS.fullmatch(cell))


def _rows_with_languages(path: FilePath, table: Sequence[Row], language: str) -> list[Row]:
    """In DeepL's layout each row ends in its two languages. None do in any other."""
    pairs = [tuple(map(language_named, row.cells[2:])) for row in table]
    if not all(len(pair) == 2 and None not in pair for pair in pairs):
        return []
    own = [row for row, pair in zip(table, pairs, strict=True) if pair == ("en", language)]
    if table and not own:
        raise InputError(path, table[0].line, f"no row is from 'en' to '{language}'")
    return own


def _find_header(
    path: FilePath, table: Sequence[Row], language: str
) -> tuple[Row | None, tuple[int, int]]:
    for index, row in enumerate(table[:_HEADER_ROWS]):
        try:
            columns = find_columns(row.cells, language, is_first=index == 0)
        except ValueError as error:
            raise InputError(path, row.line, str(error)) from None
        if columns:
            return row, columns
    return None, _columns_by_content(table)


def _columns_by_content(rows: Sequence[Row]) -> tuple[int, int]:
    """Take the first two columns, passing over those that are empty or number the rows."""
    first = 0
    while rows and all(re.fullmatch(r"\d*", row.cell(first)) for row in rows):
        if not any(len(row.cells) > first + 2 for row in rows):
            break
        first += 1
    return first, first + 1
