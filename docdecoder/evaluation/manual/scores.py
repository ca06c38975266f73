"""Scores of a manual pronoun evaluation, after DiscoMT 2015.

A judge sees a translation with its pronoun hidden, and names every pronoun that would fit.
"""

from collections.abc import Sequence
from typing import NamedTuple

from docdecoder.evaluation.scores.measures import per_cent
from docdecoder.languages.pronouns import OTHER
from docdecoder.languages.registry import pronoun_classes

BAD = "BAD"  # the translation is too bad to judge

_MERGED = {"ça": "ça/cela", "cela": "ça/cela"}


class Judgement(NamedTuple):
    written: str  # the class of the system's pronoun
    fitting: frozenset[str]  # pronoun classes, or OTHER, or BAD


class Ratio(NamedTuple):
    right: int
    total: int

    @property
    def score(self) -> float:
        return per_cent(self.right, self.total)


class PronounScore(NamedTuple):
    precision: Ratio
    rmax: Ratio  # of the cases that the pronoun fits, those with any fitting pronoun

    @property
    def fmax(self) -> float:
        precision, recall = self.precision.score, self.rmax.score
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


class ManualScores(NamedTuple):
    with_other: Ratio
    without_other: Ratio
    micro_average: PronounScore
    pronouns: dict[str, PronounScore]
    bad_translations: int


def answer_classes(language: str) -> list[str]:
    names = pronoun_classes(language).spellings
    return list(dict.fromkeys(_MERGED.get(name, name) for name in names))


def judged_class(form: str, language: str) -> str:
    name = pronoun_classes(language).class_of(form)
    return _MERGED.get(name, name)


def score_judgements(judgements: Sequence[Judgement], language: str) -> ManualScores:
    """A bad translation is wrong in both accuracies, and is left out of the recalls."""
    classes = answer_classes(language)

    def score_of(*names: str) -> PronounScore:
        return PronounScore(
            _ratio([one for one in judgements if one.written in names]),
            _ratio([one for one in judgements if one.fitting.intersection(names)]),
        )

    return ManualScores(
        with_other=_ratio(judgements),
        without_other=_ratio([one for one in judgements if OTHER not in one.fitting]),
        micro_average=score_of(*classes),
        pronouns={name: score_of(name) for name in classes},
        bad_translations=sum(BAD in one.fitting for one in judgements),
    )


def _ratio(judgements: Sequence[Judgement]) -> Ratio:
    return Ratio(sum(one.written in one.fitting for one in judgements), len(judgements))
