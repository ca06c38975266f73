"""Finding which segments of a draft translate which of its source, when some are lost or added.

Two texts get the log-odds that one translates the other, from their lengths and from the words
that have a partner by the aligner's table (after Moore 2002). The best path through both files is
then found with a cost for opening and for extending a gap (Gotoh 1982).
"""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.analysis.alignment.lexicon import LinkCounts, Vocabulary
from docdecoder.analysis.words import plain_forms, stem_of, table_form

_LEAST_SHARE = 0.005  # of a stem's occurrences that a partner has
_LEAST_AFFINITY = 4.0  # times likelier than chance
_LEAST_FREQUENCY = 0.002  # of any word, as the sentences of one document share their topic
# Translations are close or free: the share of the table's links that each keeps, and its prior.
_FIDELITIES = ((0.85, 0.9), (0.4, 0.1))
_USUAL_GROWTH = 1.12  # of a text's characters, from English
_ODD_LENGTH_SHARE = 0.03  # of translations, whose length says nothing
_UNRELATED_SPREAD = 0.8  # standard deviation of the log ratio of two unrelated lengths

# In nats.
_GAP_OPENING, _GAP_EXTENSION = 3.5, 0.5
_SURE = 4.0  # no gap opens at a pair with these odds
_BEAM = 30.0


class _Partners(NamedTuple):
    stems: frozenset[str]
    share: float  # of a stem's occurrences that are linked to one of them
    frequency: float  # their share of all words


class _Text(NamedTuple):
    stems: frozenset[str]
    words: int
    characters: int


class TranslationOdds:
    """The log-odds that a text translates an English one, rather than another of its document."""

    def __init__(self, stems: LinkCounts) -> None:
        rows, columns = np.divmod(stems.pairs, len(stems.target.occurrences))
        self._of_source = _partner_table(stems, stems.source, rows, stems.target, columns)
        self._of_target = _partner_table(stems, stems.target, columns, stems.source, rows)

    def __call__(self, english: str, translation: str) -> float:
        source, target = _describe(english), _describe(translation)
        if not source.stems or not target.stems:
            return 0.0
        forward = _word_odds(source, target, self._of_source)
        backward = _word_odds(target, source, self._of_target)
        return (forward + backward) / 2 + _length_odds(source.characters, target.characters)


@lru_cache(1024)
def _describe(text: str) -> _Text:
    forms = plain_forms(text)
    stems = (stem_of(table_form(form)) for form in forms if form[0].isalnum() or form == "?")
    return _Text(frozenset(stems), len(forms), len(text))


def _partner_table(
    table: LinkCounts,
    own: Vocabulary,
    numbers: NDArray[np.uint32],
    other: Vocabulary,
    other_numbers: NDArray[np.uint32],
) -> Callable[[str], _Partners]:
    """`numbers` and `other_numbers` are the two sides of each of the table's pairs."""
    shares = table.counts / own.occurrences[numbers]
    frequencies = other.occurrences[other_numbers] / table.total
    kept = np.flatnonzero(shares >= np.maximum(_LEAST_SHARE, _LEAST_AFFINITY * frequencies))
    kept = kept[np.argsort(numbers[kept], kind="stable")]
    starts = np.searchsorted(numbers[kept], np.arange(len(own.occurrences) + 1))
    spellings = ["", *other.numbers]

    @lru_cache(1 << 16)
    def partners(stem: str) -> _Partners:
        """A stem is its own partner too: a name, a number, a cognate or untranslated text."""
        number = own.numbers.get(stem, 0)
        pairs = kept[starts[number] : starts[number + 1]]
        seen = int(own.occurrences[number])
        return _Partners(
            frozenset([stem, *(spellings[one] for one in other_numbers[pairs].tolist())]),
            (min(float(shares[pairs].sum()), 1.0) * seen + 1) / (seen + 2),
            float(frequencies[pairs].sum()) + _LEAST_FREQUENCY,
        )

    return partners


def _word_odds(own: _Text, other: _Text, partners: Callable[[str], _Partners]) -> float:
    terms = []  # each word's odds are 1 + fidelity * term
    for stems, share, frequency in map(partners, own.stems):
        is_covered = not stems.isdisjoint(other.stems)
        terms.append(share / math.expm1(min(frequency * other.words, 30)) if is_covered else -share)
    close, free = (
        math.log(prior) + math.fsum(math.log1p(fidelity * term) for term in terms)
        for fidelity, prior in _FIDELITIES
    )
    return float(np.logaddexp(close, free))


def _length_odds(source: int, target: int) -> float:
    ratio = math.log((target + 5) / (_USUAL_GROWTH * source + 5))
    spread = math.sqrt(0.02 + 3 / (source + 10))
    exponent = (ratio / _UNRELATED_SPREAD) ** 2 / 2 - (ratio / spread) ** 2 / 2
    odds = _UNRELATED_SPREAD / spread * math.exp(exponent)
    return math.log(_ODD_LENGTH_SHARE + (1 - _ODD_LENGTH_SHARE) * odds)


class _Path(NamedTuple):
    score: float
    before: "_Path | None" = None  # up to the previous source segment
    partner: int | None = None


def find_partners(
    sources: Sequence[str], drafts: Sequence[str], odds: Callable[[str, str], float]
) -> list[int | None]:
    """For each source, the index of the draft that translates it, if any. The order is kept."""

    @cache
    def pair_odds(i: int, j: int) -> float:
        return odds(sources[i], drafts[j])

    # By the number of drafts that are used up, and whether the path is in a gap.
    paths = {(0, False): _Path(0.0)}
    for i in range(len(sources)):
        floor = max(path.score for path in paths.values()) - _BEAM
        ahead: dict[tuple[int, bool], _Path] = {}
        j = min(paths)[0]
        while j <= max(paths)[0]:
            for in_gap in (False, True):
                path = paths.get((j, in_gap))
                if path is None or path.score < floor:
                    continue
                gap = path.score - (_GAP_EXTENSION if in_gap else _GAP_OPENING)
                if j < len(drafts):
                    _offer(ahead, (j + 1, False), _Path(path.score + pair_odds(i, j), path, j))
                    if not in_gap and pair_odds(i, j) > _SURE:
                        continue
                    _offer(paths, (j + 1, True), path._replace(score=gap))  # a draft is added
                    _offer(ahead, (j + 1, True), _Path(gap, path))  # or stands in another's place
                _offer(ahead, (j, True), _Path(gap, path))  # or is lost
            j += 1
        paths = ahead

    def final_score(state: tuple[int, bool]) -> float:
        left, in_gap = len(drafts) - state[0], state[1]
        return paths[state].score - _GAP_EXTENSION * left - _GAP_OPENING * (left and not in_gap)

    best, partners = paths[max(paths, key=final_score)], []
    while best.before is not None:
        partners.append(best.partner)
        best = best.before
    return partners[::-1]


def _offer(paths: dict[tuple[int, bool], _Path], state: tuple[int, bool], path: _Path) -> None:
    if state not in paths or path.score > paths[state].score:
        paths[state] = path
