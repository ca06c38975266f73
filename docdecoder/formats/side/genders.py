"""The `--genders` table: document, optional segment, name and gender."""

import re
from itertools import dropwhile

from docdecoder.core.document import GivenGender, PersonGender
from docdecoder.core.errors import InputError, describe_unknown
from docdecoder.core.files import FilePath
from docdecoder.formats.side.tables import Row, heading_key, read_table

_GENDERS: dict[str, PersonGender] = {
    **dict.fromkeys(
        ["female", "f", "feminine", "woman", "she", "she her", "she her hers"], "female"
    ),
    **dict.fromkeys(["male", "m", "masculine", "man", "he", "he him", "he him his"], "male"),
    **dict.fromkeys(["neutral", "n", "nonbinary", "non binary"], "neutral"),
    **dict.fromkeys(["they", "they them", "they them theirs"], "neutral"),
}
_HEADINGS = {
    "document": re.compile(r"(doc|document|file|talk) ?(id|no|number|name)?|id"),
    "segment": re.compile(r"(seg|segment|line|sentence) ?(id|no|number)?"),
    "name": re.compile(r"(\w+ )?name|person|speaker|entity|who|character|role|actor"),
    "gender": re.compile(r"gender|sex|pronouns?"),
}
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")  # spreadsheets may add decimals

EVERY_DOCUMENT = ""  # the id in a table that has no column for it

_Columns = tuple[int | None, int | None, int, int]  # of the document, segment, name and gender


def gender_named(word: str) -> PersonGender | None:
    return _GENDERS.get(heading_key(word))


def read_genders(path: FilePath) -> dict[str, list[GivenGender]]:
    """Read the genders given for each document id. The file counts segments from 1."""
    rows = read_table(path)
    columns = None
    for index, row in enumerate(rows):
        if columns := _read_header(row):
            rows = [later for later in rows[index + 1 :] if later.cells != row.cells]
            break
    else:  # a title may stand above a table that has no header
        rows = list(dropwhile(lambda row: len(row.cells) == 1, rows)) or rows
    genders: dict[str, list[GivenGender]] = {}
    stated: dict[tuple[str, int | None, str], tuple[PersonGender, int]] = {}
    for row in rows:
        if len(row.cells) == 1 and row.cells[0].startswith("#"):
            continue
        try:
            document, given = _read_row(row, columns or _columns_by_count(row))
        except ValueError as error:
            raise InputError(path, row.line, str(error)) from error
        key = document, given.segment, given.name.casefold()
        gender, line = stated.setdefault(key, (given.gender, row.line))
        if gender != given.gender:
            raise InputError(path, row.line, f"'{given.name}' is {gender} on line {line}")
        if line == row.line:
            genders.setdefault(document, []).append(given)
    return genders


def _read_header(row: Row) -> _Columns | None:
    keys = [heading_key(cell) for cell in row.cells]
    kinds = [next((k for k, one in _HEADINGS.items() if one.fullmatch(key)), None) for key in keys]
    document, segment, name, gender = (kinds.index(k) if k in kinds else None for k in _HEADINGS)
    return None if name is None or gender is None else (document, segment, name, gender)


def _columns_by_count(row: Row) -> _Columns:
    layouts: dict[int, _Columns] = {2: (None, None, 0, 1), 3: (0, None, 1, 2), 4: (0, 1, 2, 3)}
    if len(row.cells) not in layouts:
        raise ValueError("expected the columns document and segment (optional), name and gender")
    return layouts[len(row.cells)]


def _read_row(row: Row, columns: _Columns) -> tuple[str, GivenGender]:
    document, segment, name, gender = (" ".join(row.cell(column).split()) for column in columns)
    for heading, cell in (("document", document), ("name", name), ("gender", gender)):
        if not cell and (heading != "document" or columns[0] is not None):
            raise ValueError(f"the {heading} is missing")
    if not (known := gender_named(gender)):
        raise ValueError(describe_unknown("gender", gender[:40], set(_GENDERS.values())))
    if numbered := _WHOLE_NUMBER.fullmatch(document):
        document = numbered[1]
    index = None
    if segment not in ("", "*", "-"):
        number = _WHOLE_NUMBER.fullmatch(segment)
        if not number or int(number[1]) < 1:
            raise ValueError(f"the segment '{segment[:40]}' is not a whole number from 1")
        index = int(number[1]) - 1
    return document, GivenGender(name, known, index)
