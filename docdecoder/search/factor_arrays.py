"""The factors of a problem, flattened for the kernel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from docdecoder.search.problem import AntecedentSum, Floats, Group, Ints, PairTable, Problem
from docdecoder.search.space import Records, Space

PAIR, GROUP, SUM = range(3)
UNSET = -1


def _ints(*names: str) -> list[tuple[str, type]]:
    return [(name, np.int32) for name in names]


# A mark says that an option gives a site a value. On trial, it notes the mark it displaced.
_MARK = np.dtype(_ints("site", "value", "option", "displaced"))
_SITE = np.dtype(
    _ints(
        "sentence",
        "mark",  # in the proposal, which is the current state between steps
        "value",
        "old_mark",  # in the current state
        "is_touched",  # by the proposal
        "first_link",
        "last_link",
        "first_choice",
        "last_choice",
    )
)
# A link ties a site to a factor. For a pair, `other` is the site at the far end, and the score is
# numbers[offset + value * stride + other value * other_stride]. For a group or a sum it is the
# factor's number; a group's label is labels[offset + value].
_LINK = np.dtype(_ints("kind", "other", "offset", "stride", "other_stride"))
_MEMBER = np.dtype(_ints("site", "offset"))  # of a group's labels or a candidate's vectors
_GROUP = np.dtype(_ints("first_member", "last_member", "scores"))
_SUM = np.dtype(
    [
        ("signature", np.uint64),  # a hash of its sites' values
        ("score", np.float64),
        ("weight", np.float64),
        ("other_score", np.float64),
        *_ints("first_member", "last_member"),  # the pronoun, with its classes, then candidates
        *_ints("width", "class_count", "bias", "output_weights", "output_bias", "padding"),
    ]
)
_SUM_MEMO = np.dtype([("signature", np.uint64), ("score", np.float64)])
_MAX_SUM_MEMO_BITS = 14


class Factors(NamedTuple):
    marks: Records  # sorted by option
    first_mark: Ints  # [options + 1]
    choices: Ints  # the marks of each site, least regret first
    sites: Records
    links: Records
    members: Records
    groups: Records
    sums: Records
    numbers: Floats  # every table of scores and every weight
    labels: Ints  # for groups an index into `label_counts`, for sums a class; -1 for none
    label_counts: Ints
    touched: Ints  # [1 + sites] how many the proposal has touched, then which
    sum_memo: Records  # [a power of 2]
    hidden: Floats  # room for the widest hidden layer


def build_factors(problem: Problem, space: Space) -> Factors:
    builder = _Builder(len(problem.sites))
    for pair in problem.pairs:
        builder.add_pair(pair)
    for group in problem.groups:
        builder.add_group(group)
    for antecedent_sum in problem.antecedent_sums:
        builder.add_sum(antecedent_sum)

    sites = np.zeros(len(problem.sites), _SITE)
    sites["mark"] = sites["value"] = UNSET
    sites["sentence"] = problem.options.sentence[[site.options[0] for site in problem.sites]]
    sites["first_link"], sites["last_link"] = _ranges([len(links) for links in builder.links])
    sizes = [len(site.options) for site in problem.sites]
    sites["first_choice"], sites["last_choice"] = _ranges(sizes)
    marks = _marks(problem, sizes)
    first_mark = np.searchsorted(marks["option"], np.arange(len(space.options) + 1))
    memo_bits = min((64 * len(builder.sums)).bit_length(), _MAX_SUM_MEMO_BITS)
    return Factors(
        marks=marks,
        first_mark=first_mark.astype(np.int32),
        choices=np.lexsort((space.regrets[marks["option"]], marks["site"])).astype(np.int32),
        sites=sites,
        links=np.array([link for links in builder.links for link in links], _LINK),
        members=np.array(builder.members, _MEMBER),
        groups=np.array(builder.groups, _GROUP),
        sums=np.array(builder.sums, _SUM),
        numbers=builder.numbers.join(),
        labels=builder.labels.join(),
        label_counts=np.zeros(builder.label_count, np.int32),
        touched=np.zeros(1 + len(sites), np.int32),
        sum_memo=np.zeros(1 << memo_bits, _SUM_MEMO),
        hidden=np.zeros(max((len(each.bias) for each in problem.antecedent_sums), default=0)),
    )


def _ranges(sizes: list[int]) -> tuple[Ints, Ints]:
    ends = np.cumsum(sizes, dtype=np.int32)
    return ends - np.array(sizes, np.int32), ends


def _marks(problem: Problem, sizes: list[int]) -> Records:
    marks = np.zeros(sum(sizes), _MARK)
    if problem.sites:
        marks["site"] = np.repeat(np.arange(len(sizes)), sizes)
        marks["value"] = np.concatenate([site.values for site in problem.sites])
        marks["option"] = np.concatenate([site.options for site in problem.sites])
    return marks[np.argsort(marks["option"], kind="stable")]


class _Pool:
    """Arrays laid end to end. One that is added twice is stored once."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._parts: list[ArrayLike] = [np.empty(0, dtype)]  # keeps them alive, so ids stay unique
        self._offsets: dict[int, int] = {}
        self._size = 0

    def add(self, array: np.ndarray) -> int:
        if id(array) not in self._offsets:
            self._offsets[id(array)] = self._size
            self._parts.append(array)
            self._size += array.size
        return self._offsets[id(array)]

    def join(self) -> np.ndarray:
        return np.concatenate(self._parts, axis=None, dtype=self._dtype)


class _Builder:
    def __init__(self, site_count: int) -> None:
        self.links: list[list[tuple[int, ...]]] = [[] for _ in range(site_count)]
        self.members: list[tuple[int, int]] = []
        self.groups: list[tuple[int, int, int]] = []
        self.sums: list[tuple[float, ...]] = []
        self.numbers = _Pool(np.float64)
        self.labels = _Pool(np.int32)
        self.label_count = 0

    def add_pair(self, pair: PairTable) -> None:
        offset, columns = self.numbers.add(pair.scores), pair.scores.shape[1]
        if pair.first == pair.second:
            self.links[pair.first].append((PAIR, pair.first, offset, columns + 1, 0))
        else:
            self.links[pair.first].append((PAIR, pair.second, offset, columns, 1))
            self.links[pair.second].append((PAIR, pair.first, offset, 1, columns))

    def add_group(self, group: Group) -> None:
        if not group.sites:
            return
        first_member = len(self.members)
        labels = np.concatenate(group.labels)
        offset = self.labels.add(np.where(labels < 0, -1, labels + self.label_count))
        self.label_count += int(labels.max()) + 1
        for site, own_labels in zip(group.sites, group.labels, strict=True):
            self.members.append((site, offset))
            self.links[site].append((GROUP, len(self.groups), offset, 0, 0))
            offset += len(own_labels)
        self.groups.append((first_member, len(self.members), self.numbers.add(group.scores)))

    def add_sum(self, factor: AntecedentSum) -> None:
        number, first_member = len(self.sums), len(self.members)
        self.members.append((factor.pronoun, self.labels.add(factor.classes)))
        self.members += zip(factor.candidates, map(self.numbers.add, factor.vectors), strict=True)
        for site in dict.fromkeys((factor.pronoun, *factor.candidates)):
            self.links[site].append((SUM, number, 0, 0, 0))
        scores = (number + 1, 0.0, factor.weight, factor.other_score)
        shape = (first_member, len(self.members), len(factor.bias), len(factor.output_bias))
        layers = map(self.numbers.add, (factor.bias, factor.output_weights, factor.output_bias))
        self.sums.append((*scores, *shape, *layers, 0))
