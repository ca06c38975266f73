"""The declension of German determiners, adjectives and pronouns."""

import re
from typing import NamedTuple

from docdecoder.languages.forms import Gender, Number
from docdecoder.languages.inflection.rules import Rules

CASES = "NADG"
_ADJECTIVE = re.compile(r"(.{2,}?)(e[nrsm]?)")


class Cell(NamedTuple):
    """A place in a paradigm. The plural has no gender."""

    gender: Gender | None
    case: str

    @property
    def number(self) -> Number:
        return "Sing" if self.gender else "Plur"


_GENDERS: tuple[Gender | None, ...] = ("Masc", "Fem", "Neut", None)
CELLS = tuple(Cell(gender, case) for gender in _GENDERS for case in CASES)
Paradigm = dict[Cell, str]


class Determiner(NamedTuple):
    paradigm: Paradigm
    cells: tuple[Cell, ...]  # where this form stands in it
    adjectives: Paradigm  # the endings of the adjectives that follow
    preposition: str = ""  # the one fused with it, as in "zum"


class Paradigms:
    def __init__(self, rules: Rules) -> None:
        def table(name: str) -> Paradigm:
            forms = (form.strip("-") for form in rules.affixes[name])
            return dict(zip(CELLS, forms, strict=True))

        self.article, self.relative = table("article"), table("relative")
        self.personal = table("personal")
        self.one = {cell: "ein" + table("like_dieser")[cell] for cell in CELLS if cell.gender}
        self.strong, self.mixed, self.weak = table("strong"), table("mixed"), table("weak")
        self.determiners: dict[str, Determiner] = {}
        self._add(self.article, self.weak)
        for tail in ("selb", "jenig"):
            self._add({c: self.article[c] + tail + self.weak[c] for c in CELLS}, self.weak)
        for name, adjectives in (("like_dieser", self.weak), ("like_ein", self.mixed)):
            for stem in sorted(rules.words[name]):
                forms = {cell: stem + ending for cell, ending in table(name).items()}
                if stem == "ein":
                    forms = {cell: form for cell, form in forms.items() if cell.gender}
                self._add({cell: _mend_euer(form) for cell, form in forms.items()}, adjectives)
        self.contractions = {full: short for short, full in rules.maps["contractions"].items()}
        for full, short in self.contractions.items():
            preposition, article = full.split()
            cells = tuple(c for c in self.determiners[article].cells if c.gender and c.case in "AD")
            self.determiners[short] = Determiner(self.article, cells, self.weak, preposition)

    def _add(self, paradigm: Paradigm, adjectives: Paradigm) -> None:
        for form in paradigm.values():
            self.determiners[form] = Determiner(paradigm, cells_of(paradigm, form), adjectives)


def _mend_euer(form: str) -> str:
    return "euer" if form == "eur" else form.replace("euere", "eure")


def cells_of(paradigm: Paradigm, form: str) -> tuple[Cell, ...]:
    return tuple(cell for cell, other in paradigm.items() if other == form)


def split_adjective(form: str) -> tuple[str, str] | None:
    """The stem and ending of a word that may be a declined adjective."""
    match = _ADJECTIVE.fullmatch(form)
    return (match[1], match[2]) if match else None
