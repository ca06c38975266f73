"""A language's inflection rules, from `features/inflection/`, and the forms that a user adds."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from docdecoder.core.errors import InputError, ModelError
from docdecoder.core.files import iter_lines
from docdecoder.core.locations import shipped
from docdecoder.languages.forms import Gender
from docdecoder.languages.inflection.neutral import NeutralStyle

_VERSION = 1
_MAX_USER_ROWS = 100_000


class Ending(NamedTuple):
    """One way to make a feminine. Unless `productive`, the result must be in the word list."""

    masculine: str
    feminine: str
    productive: bool = False
    witness: str = ""  # the rule is productive where the stem with this ending is a word

    def apply(self, word: str, gender: Gender) -> tuple[str, str] | None:
        """The stem and the word in `gender`, if `word` has the other gender's ending."""
        old, new = self[:2] if gender == "Fem" else (self.feminine, self.masculine)
        if not word.endswith(old):
            return None
        stem = word[: len(word) - len(old)]
        return stem, stem + new


class FormPairs:
    """Words with their counterparts. A word's first pair wins; a pair may hold one word twice."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.feminines: dict[str, str] = {}
        self.masculines: dict[str, str] = {}
        for masculine, feminine in pairs:
            self.feminines.setdefault(masculine, feminine)
            self.masculines.setdefault(feminine, masculine)

    def __contains__(self, word: str) -> bool:
        return word in self.feminines or word in self.masculines

    def gender(self, word: str) -> Gender | None:
        if (word in self.feminines) == (word in self.masculines):
            return None
        return "Masc" if word in self.feminines else "Fem"

    def inflect(self, word: str, gender: Gender) -> str:
        return (self.feminines if gender == "Fem" else self.masculines).get(word, word)


@dataclass(frozen=True)
class Rules:
    """The sections of a rule file, which explains each entry."""

    endings: tuple[Ending, ...]
    words: Mapping[str, frozenset[str]]
    affixes: Mapping[str, tuple[str, ...]]
    pairs: Mapping[str, FormPairs]
    maps: Mapping[str, Mapping[str, str]]


def load_rules(language: str) -> Rules:
    path = shipped(f"features/inflection/{language}.toml")
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    if table["version"] > _VERSION:
        raise ModelError(f"{path} needs a newer docdecoder")
    return Rules(
        tuple(Ending(**ending) for ending in table["endings"]),
        {name: frozenset(text.split()) for name, text in table["words"].items()},
        {name: tuple(text.split()) for name, text in table["affixes"].items()},
        {name: FormPairs(_split_pairs(text)) for name, text in table["pairs"].items()},
        {name: dict(_split_pairs(text)) for name, text in table["maps"].items()},
    )


def _split_pairs(text: str) -> Iterator[tuple[str, str]]:
    for pair in filter(None, map(str.strip, re.split("[,\n]", text))):
        first, second = pair.split("/")
        yield first, second


class UserForms:
    """Rows of masculine, feminine and, optionally, neutral; a row of endings starts with "-"."""

    def __init__(self, rows: Iterable[list[str]] = (), style: NeutralStyle | None = None) -> None:
        self.style = style  # for the words that the rows give no neutral form
        rows = list(rows)
        words = [row for row in rows if not row[0].startswith("-")]
        endings = [[cell[1:] for cell in row] for row in rows if row[0].startswith("-")]
        endings.sort(key=lambda row: -len(row[0]))
        self.pairs = FormPairs((row[0], row[1]) for row in words)
        self.endings = tuple(Ending(row[0], row[1], productive=True) for row in endings)
        self._neutrals = {(row[0], row[1]): row[2] for row in words if len(row) == 3}
        self._masculines = {neutral: pair[0] for pair, neutral in reversed(self._neutrals.items())}
        self._neutral_endings = [row for row in endings if len(row) == 3]

    def neutral(self, masculine: str, feminine: str) -> str | None:
        if listed := self._neutrals.get((masculine, feminine)):
            return listed
        for old, new, neutral in self._neutral_endings:
            stem = masculine.removesuffix(old)
            if masculine.endswith(old) and feminine == stem + new:
                return stem + neutral
        return masculine if masculine == feminine else None

    def masculines_of(self, neutral: str) -> Iterator[tuple[str, bool]]:
        """The words that this may be the neutral form of, and whether a row says so outright."""
        if neutral in self._masculines:
            yield self._masculines[neutral], True
        for masculine, _, ending in self._neutral_endings:
            if ending and neutral.endswith(ending):
                yield neutral.removesuffix(ending) + masculine, False


def read_form_rows(path: Path) -> list[list[str]]:
    rows = []
    for number, line in enumerate(iter_lines(path), 1):
        text = line.strip().lower().replace("’", "'")
        if not text or text.startswith("#"):
            continue
        cells = re.split("[\t,;]", text) if re.search("[\t,;]", text) else text.split()
        row = [cell.strip(' "') for cell in cells]
        while row and not row[-1]:  # a spreadsheet pads its rows
            row.pop()
        if not row:
            continue
        if len(row) not in (2, 3) or not all(row):
            raise InputError(path, number, "expected masculine, feminine and, optionally, neutral")
        if len({cell.startswith("-") for cell in row}) > 1:
            raise InputError(path, number, 'in a row of endings, each must start with "-"')
        rows.append(row)
        if len(rows) > _MAX_USER_ROWS:
            raise InputError(path, number, f"more than {_MAX_USER_ROWS:,} rows")
    return rows
