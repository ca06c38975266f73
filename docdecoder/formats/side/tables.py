"""CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from docdecoder.core.errors import InputError
from docdecoder.core.files import BYTE_ORDER_MARK, FilePath, format_suffix, read_text

_DELIMITERS = "\t,;|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[\t,;]*\n')  # Excel's
_QUOTED_CELL = re.compile(r'(?<![^\n\t,;| ])"(?:[^"]|"")*+"')
_SNIFFED_CHARACTERS = 1 << 16
# An apostrophe before one of these is escaped too, so that reading can undo the escape.
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]  # stripped, without the empty ones at the end

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_table(path: FilePath, text: str | None = None) -> list[Row]:
    """Read the rows that hold something, parted by tabs, commas, semicolons or bars."""
    text = read_text(path) if text is None else text
    if declared := _DECLARED_DELIMITER.match(text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = _sniff_delimiter(text, "\t" if format_suffix(path) == ".tsv" else ",")
    try:
        return _read_rows(path, text, delimiter, quoted=True)
    except InputError:
        if delimiter != "\t":
            raise
        return _read_rows(path, text, delimiter, quoted=False)  # plain TSV has no quoting


def write_csv(out: BinaryIO, rows: Iterable[Iterable[object]]) -> None:
    """Write CSV that spreadsheets open as UTF-8, and in which no text runs as a formula."""
    text = io.StringIO()
    # Quotes keep a cell whole where a spreadsheet would part it at a semicolon.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [_defuse(cell) for cell in row] for row in rows
    )
    out.write((BYTE_ORDER_MARK + text.getvalue()).encode())


def heading_key(cell: str) -> str:
    """Reduce a column's heading to lower-case words: "Doc_ID " gives "doc id"."""
    return " ".join(re.findall(r"[^\W_]+", cell.casefold()))


def _defuse(cell: object) -> object:
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _restore(cell: str) -> str:
    return (cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell).strip()


def _read_rows(path: FilePath, text: str, delimiter: str, quoted: bool) -> list[Row]:
    # A space after a closing quote is harmless, but the strict reader would refuse it.
    text = re.sub(rf'(?<=[^"\s])" +(?={re.escape(delimiter)}"|\n|\Z)', '"', text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows = []
    line = 1
    try:
        for fields in reader:
            cells = [_restore(field) for field in fields]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, tuple(cells)))
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "a quoted cell is not closed"
        raise InputError(path, line, cause) from error
    return rows


def _sniff_delimiter(text: str, usual: str) -> str:
    """Choose the delimiter that gives the most rows one number of columns."""
    lines = _QUOTED_CELL.sub("", text[:_SNIFFED_CHARACTERS]).split("\n")

    def regularity(delimiter: str) -> tuple[int, bool, bool]:
        widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
        # On a tie, commas are the likeliest to be part of the text.
        return max(widths.values(), default=0), delimiter != ",", delimiter == usual

    best = max(_DELIMITERS, key=regularity)
    return best if regularity(best)[0] else usual
