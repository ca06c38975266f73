"""The files of the DiscoMT pronoun-prediction task.

A line has five tab-separated columns: the classes of its placeholders, the words that were taken
out, the tokenised source, the tokenised target with `REPLACE_n` for the translation of source
word n, and the word links. The first two follow the target's order and are empty in a blind file.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from typing import NamedTuple

from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text

_COLUMNS = 5
_PLACEHOLDER = re.compile(r"REPLACE_([0-9]{1,9})")
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class Placeholder(NamedTuple):
    source: int  # word positions, from 0
    target: int


@dataclass(frozen=True)
class TaskLine:
    classes: tuple[str, ...]
    removed: tuple[str, ...]
    source: tuple[str, ...]
    target: tuple[str, ...]
    links: tuple[tuple[int, int], ...]

    @property
    def placeholders(self) -> list[Placeholder]:
        """In the target's order, which is that of `classes`."""
        return [
            Placeholder(int(found[1]), position)
            for position, token in enumerate(self.target)
            if (found := _PLACEHOLDER.fullmatch(token))
        ]


def read_labels(path: str | PathLike[str]) -> list[tuple[str, ...]]:
    """Each line's classes. The other columns are not looked at: submissions need not have them."""
    return [tuple(line.partition("\t")[0].split()) for line in _lines(path)]


def read_task(path: str | PathLike[str]) -> list[TaskLine]:
    """A gold or blind file, checked in all its columns."""
    lines = []
    for number, text in enumerate(_lines(path), start=1):
        try:
            lines.append(_parse_line(text))
        except ValueError as error:
            raise InputError(path, number, str(error)) from None
    return lines


def read_documents(
    path: str | PathLike[str], ids_path: str | PathLike[str] | None
) -> list[list[TaskLine]]:
    """A task file cut into runs of equal document ids. Without ids it is one document."""
    lines = read_task(path)
    if ids_path is None:
        return [lines]
    ids = [line.strip() for line in _lines(ids_path)]
    if len(ids) != len(lines):
        raise InputError(ids_path, None, f"has {len(ids):,} lines, but {path} has {len(lines):,}")
    runs = groupby(zip(ids, lines, strict=True), key=lambda pair: pair[0])
    return [[line for _, line in run] for _, run in runs]


def format_task(lines: Iterable[TaskLine]) -> str:
    rows = []
    for line in lines:
        links = [f"{source}-{target}" for source, target in line.links]
        columns = (line.classes, line.removed, line.source, line.target, links)
        rows.append("\t".join(" ".join(column) for column in columns) + "\n")
    return "".join(rows)


def _lines(path: str | PathLike[str]) -> list[str]:
    text = read_text(path)
    return text.removesuffix("\n").split("\n") if text else []


def _parse_line(text: str) -> TaskLine:
    columns = text.split("\t") if text.strip() else [""] * _COLUMNS
    if len(columns) < _COLUMNS or "".join(columns[_COLUMNS:]).strip():
        raise ValueError(f"expected {_COLUMNS} tab-separated columns, found {len(columns)}")
    # Only a plain space separates tokens: a no-break space inside one must not shift the links.
    classes, removed, source, target, links = (
        tuple(filter(None, column.split(" "))) for column in columns[:_COLUMNS]
    )
    pairs = tuple(_parse_link(link, len(source), len(target)) for link in links)
    line = TaskLine(classes, removed, source, target, pairs)
    placeholders = line.placeholders
    for placeholder in placeholders:
        if placeholder.source >= len(source):
            raise ValueError(f"{target[placeholder.target]} points past {len(source)} source words")
    if "REPLACE" in target:
        raise ValueError("REPLACE lacks its pronoun's position, as in REPLACE_3")
    if classes and len(classes) != len(placeholders):
        raise ValueError(f"{len(classes)} classes for {len(placeholders)} placeholders")
    return line


def _parse_link(link: str, source_length: int, target_length: int) -> tuple[int, int]:
    found = _LINK.fullmatch(link)
    if found is None:
        raise ValueError(f"'{link[:20]}' is not a word link such as 3-4")
    source, target = int(found[1]), int(found[2])
    if source >= source_length or target >= target_length:
        raise ValueError(f"the link {link} points past the end of a sentence")
    return source, target
