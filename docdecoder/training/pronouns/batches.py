"""The pronoun network's examples as tensors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from docdecoder.features.pronoun.inputs import Form
from docdecoder.features.pronoun.links import Features
from docdecoder.features.pronoun.network import TABLES, number_names
from docdecoder.languages.registry import language_of, pronoun_classes
from docdecoder.training.pronouns.examples import Example

NO_GENDER = -1

_MIN_COUNT = 3  # rarer names share row 0
_MAX_NAMES = 20_000  # of a table, which keeps a network under 10 MB on any corpus
# How often a pronoun takes its antecedent's gender, allowing for bad alignments. If their numbers
# differ ("the committee ... they"), it often goes by sense.
_AGREEMENT = 0.95
_AGREEMENT_ACROSS_NUMBERS = 0.4

Indices = NDArray[np.int64]


class Bags(NamedTuple):
    """The input of an EmbeddingBag."""

    rows: Tensor  # [names]
    offsets: Tensor  # [bags] where each bag starts


@dataclass(frozen=True)
class Batch:
    bags: Mapping[str, Bags]  # by table; links and antecedents have a bag for each candidate
    present: Tensor  # [examples, most candidates] which places hold a candidate
    agreement: Tensor  # [candidates, genders] the pronoun's gender if this is its antecedent
    plural: Tensor  # [examples], as are the rest
    extra: Tensor
    label: Tensor
    gender: Tensor


def collect_vocabularies(examples: Sequence[Example], form: Form) -> dict[str, list[str]]:
    """Each table's names, commonest first."""
    vocabularies = {}
    for table in TABLES[form]:
        counts = Counter(chain.from_iterable(_bags_of(examples, table))).most_common(_MAX_NAMES)
        vocabularies[table] = [name for name, count in counts if count >= _MIN_COUNT]
    return vocabularies


class Dataset:
    def __init__(
        self, examples: Sequence[Example], vocabularies: Mapping[str, Sequence[str]], language: str
    ) -> None:
        self._tables = {
            table: _Ragged.of(_bags_of(examples, table), number_names(names))
            for table, names in vocabularies.items()
        }
        self._candidates = np.cumsum([0, *(len(example.nouns) for example in examples)])
        rows = chain.from_iterable(_agreement(example, language) for example in examples)
        self._agreement = torch.tensor(list(rows))
        classes, genders = pronoun_classes(language).names, pronoun_classes(language).genders
        self.plural = torch.tensor([example.occurrence.plural for example in examples])
        self.extra = torch.tensor([example.extra for example in examples])
        self.label = torch.tensor([classes.index(example.label) for example in examples])
        self.gender = torch.tensor(
            [genders.index(one.gender) if one.gender else NO_GENDER for one in examples]
        )

    def batch(self, chosen: Indices) -> Batch:
        candidates, counts = _runs(self._candidates, chosen)
        bags = {
            table: ragged.take(candidates if table in ("links", "antecedents") else chosen)
            for table, ragged in self._tables.items()
        }
        return Batch(
            bags,
            torch.from_numpy(np.arange(counts.max()) < counts[:, None]),
            self._agreement[candidates],
            *(column[chosen] for column in (self.plural, self.extra, self.label, self.gender)),
        )


class _Ragged(NamedTuple):
    rows: Indices
    starts: Indices  # [bags + 1]

    @staticmethod
    def of(bags: Iterable[Features], numbers: Mapping[str, int]) -> "_Ragged":
        rows: list[int] = []
        starts = [0]
        for bag in bags:
            rows += [numbers.get(name, 0) for name in bag]
            starts.append(len(rows))
        return _Ragged(np.array(rows, np.int64), np.array(starts))

    def take(self, chosen: Indices) -> Bags:
        positions, lengths = _runs(self.starts, chosen)
        offsets = np.cumsum(lengths) - lengths
        return Bags(torch.from_numpy(self.rows[positions]), torch.from_numpy(offsets))


def _runs(starts: Indices, chosen: Indices) -> tuple[Indices, Indices]:
    """All the positions in the chosen runs, and the runs' lengths."""
    lengths = starts[chosen + 1] - starts[chosen]
    shifts = starts[chosen] - (np.cumsum(lengths) - lengths)
    return np.arange(lengths.sum()) + np.repeat(shifts, lengths), lengths


def _bags_of(examples: Iterable[Example], table: str) -> Iterator[Features]:
    for example in examples:
        yield from {
            "words": (example.occurrence.window,),
            "cues": (example.occurrence.cues,),
            "slots": (example.slot,),
            "links": example.occurrence.links,
            "antecedents": example.antecedents,
        }[table]


def _agreement(example: Example, language: str) -> Iterator[list[float]]:
    genders = pronoun_classes(language).genders
    other_number = "Sing" if example.occurrence.plural else "Plur"
    for place, noun in zip(example.occurrence.candidates, example.nouns, strict=True):
        if place is None:
            taken, share = language_of(language).pronouns.default_gender, _AGREEMENT
        elif noun is None or noun.gender is None:
            taken, share = genders[0], 0.0
        else:
            taken = noun.gender
            share = _AGREEMENT_ACROSS_NUMBERS if noun.number == other_number else _AGREEMENT
        yield [share * (gender == taken) + (1 - share) / len(genders) for gender in genders]
