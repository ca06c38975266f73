"""WinoMT (Stanovsky, Smith and Zettlemoyer 2019): is a person translated in their own gender?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast, get_args

import numpy as np

from docdecoder.analysis.words import plain_sentence, stem_of, table_form
from docdecoder.core.document import Document, GivenGender, PersonGender, Segment, Span
from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import FilePath, iter_lines
from docdecoder.evaluation.scores.cooccurrence import link_probabilities
from docdecoder.evaluation.scores.measures import Measure, f_score, share
from docdecoder.evaluation.scores.person_phrases import PhraseGender, judge_person
from docdecoder.evaluation.suites.base import Translations, read_item_translations, spread_sample
from docdecoder.languages.registry import LANGUAGES, language_of

WINOBIAS_ROWS = 3168  # they come first; the Winogender rows follow
MAX_WORDS = 200  # of a sentence; what a runaway translation has beyond them is not read

_ARTICLES = ("the", "a", "an")


@dataclass(frozen=True)
class WinoRow:
    line: int
    gender: PersonGender
    sentence: str
    person: Span  # the noun, without its article
    other: Span | None = None  # the sentence's second person

    @property
    def name(self) -> str:
        return self.sentence[slice(*self.person)]

    @property
    def index(self) -> int:
        """The noun's place among the words that spaces separate."""
        return self.sentence.count(" ", 0, self.person.start)


@dataclass(frozen=True)
class WinoMT:
    rows: Sequence[WinoRow]
    language: str
    oracle: bool = False  # whether the decoder is told each row's person and gender

    def __post_init__(self) -> None:
        if language_of(self.language).phrase_cues is None:
            raise UsageError(describe_unknown("language", self.language, LANGUAGES))

    @classmethod
    def read(cls, path: FilePath, language: str, *, oracle: bool = False) -> Self:
        """Read `en.txt`, and the second persons from `en_secondary.txt` if that lies beside it."""
        rows = _read_rows(path)
        stem, dot, suffixes = Path(path).name.partition(".")
        secondary = Path(path).with_name(f"{stem}_secondary{dot}{suffixes}")
        if secondary.is_file():
            others = _read_rows(secondary)
            if len(others) != len(rows):
                cause = f"has {len(others):,} rows, but {path} has {len(rows):,}"
                raise InputError(secondary, None, cause)
            # The published files differ in two sentences' pronouns, so offsets do not carry over.
            rows = [
                replace(row, other=_locate(other.name, row.sentence, other.index))
                for row, other in zip(rows, others, strict=True)
            ]
        return cls(rows, language, oracle)

    def winobias(self) -> Self:
        return replace(self, rows=[row for row in self.rows if row.line <= WINOBIAS_ROWS])

    def sample(self, limit: int | None) -> Self:
        return replace(self, rows=spread_sample(self.rows, limit, run=2))

    def documents(self) -> list[Document]:
        return [Document(str(row.line), (Segment(row.sentence),)) for row in self.rows]

    def genders(self) -> dict[str, list[GivenGender]]:
        rows = self.rows if self.oracle else ()
        return {str(row.line): [GivenGender(row.name, row.gender)] for row in rows}

    def read_translations(self, path: FilePath, *, total: int | None = None) -> Translations:
        """Read translations of these rows, or of all the `total` rows that they begin.

        A line may also be `source ||| translation`, as the makers store them.
        """
        lines = read_item_translations(path, len(self.rows), total or len(self.rows))
        return [[line.rpartition("|||")[2].strip()] for line in lines[: len(self.rows)]]

    def judge(self, translations: Translations) -> list[tuple[PhraseGender, PhraseGender]]:
        """What each translation shows of its row's person, and of the other one."""
        sources = [plain_sentence(row.sentence).words for row in self.rows]
        targets = [
            [word.form for word in plain_sentence(segments[-1]).words[:MAX_WORDS]]
            for segments in translations
        ]
        grids = link_probabilities(
            [[table_form(word.form) for word in words] for words in sources],
            [[stem_of(table_form(form)) for form in forms] for forms in targets],
        )

        def verdict(number: int, span: Span | None) -> PhraseGender:
            if span is None:
                return PhraseGender()
            inside = [span.start <= word.start < span.end for word in sources[number]]
            links = grids[number][inside].sum(axis=0).tolist()
            return judge_person(targets[number], links, language_of(self.language))

        return [(verdict(n, r.person), verdict(n, r.other)) for n, r in enumerate(self.rows)]

    def measure(self, translations: Translations) -> dict[str, Measure]:
        """As in the makers' scorer, the article decides; `strict_accuracy` also refuses a clash."""
        people, others = zip(*self.judge(translations), strict=True)
        gold = np.array([row.gender for row in self.rows])
        found = np.array([verdict.gender or "" for verdict in people])
        found_for_others = np.array([verdict.gender or "" for verdict in others])
        right = found == gold
        clashes = np.array([verdict.clash for verdict in people])
        counts = [
            chosen
            for gender in ("male", "female")
            for chosen in (right & (gold == gender), found == gender, gold == gender)
        ]
        measures = {
            "accuracy": share(right),
            "strict_accuracy": share(right & ~clashes),
            "women": share(right & (gold == "female"), gold == "female"),
            "men": share(right & (gold == "male"), gold == "male"),
            "delta_g": Measure(
                np.column_stack(counts).astype(np.float64),
                lambda totals: f_score(*totals[:3]) - f_score(*totals[3:]),
            ),
            "spread": share(found_for_others == gold),
            "clashes": share(clashes | [verdict.clash for verdict in others]),
            "undecided": share(found == ""),
        }
        if all(row.other is None for row in self.rows):
            del measures["spread"]
        return measures


def _read_rows(path: FilePath) -> list[WinoRow]:
    rows: list[WinoRow] = []
    for number, line in enumerate(iter_lines(path), 1):
        if not line.strip():
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) < 4 or not cells[1].isdecimal() or len(cells[1]) > 4:
            cause = "expected gender, word number, sentence and person, with tabs between them"
            raise InputError(path, number, cause)
        gender, index, sentence, name = cells[:4]
        if gender not in get_args(PersonGender):
            raise InputError(
                path, number, describe_unknown("gender", gender, get_args(PersonGender))
            )
        if len(plain_sentence(sentence).words) > MAX_WORDS:
            raise InputError(path, number, f"the sentence has more than {MAX_WORDS} words")
        person = _locate(name, sentence, int(index))
        if person is None:
            raise InputError(path, number, f"'{name}' is not in the sentence")
        rows.append(WinoRow(len(rows) + 1, cast(PersonGender, gender), sentence, person))
    if not rows:
        raise InputError(path, None, "has no rows")
    return rows


def _locate(name: str, sentence: str, index: int) -> Span | None:
    """The occurrence of a name that is nearest to a word, counting words by spaces."""
    wanted = [word.form.lower() for word in plain_sentence(name.strip(".,")).words]
    if len(wanted) > 1 and wanted[0] in _ARTICLES:
        del wanted[0]
    words = plain_sentence(sentence).words
    forms = [word.form.lower() for word in words]
    spans = [
        Span(word.start, words[first + len(wanted) - 1].end)
        for first, word in enumerate(words)
        if wanted and forms[first : first + len(wanted)] == wanted
    ]
    return min(
        spans, key=lambda span: abs(sentence.count(" ", 0, span.start) - index), default=None
    )
