"""Quotation marks that are spoilt in human translations and mended, and right pairs that change.

python benchmarks/quotation_marks.py DATA [--documents N]
python benchmarks/quotation_marks.py DATA --fit    the weights for lost marks, from other documents
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from consistency import Pairs, human, inspect, store_weights
from scipy.optimize import minimize

from docdecoder.features.consistency.quotes import Quotations
from docdecoder.features.consistency.weights import Signals
from docdecoder.languages.quotations import Mark, Quotation, find_quotations
from docdecoder.languages.registry import LANGUAGES
from docdecoder.pipeline.propose.pool import PoolTranslations

TRAINING = {
    "de": ("newstest2010", "newstest2014", "newstest2015", "newstest2016"),
    "fr": ("newstest2010", "newstest2011", "newstest2014"),
    "es": ("newstest2009", "newstest2010", "newstest2011"),
}
EXAMPLES, RIDGE = 900, 0.3  # the first is for each language
READ = 40  # the first documents of NTREX, which are for training too
RIGHT_PAIRS = {"de": ['„[^„“"]+“'], "fr": [r"«\s[^«»]+\s»"], "es": ["«[^«»]+»", "“[^“”]+”"]}


def whole_quotations(texts: Sequence[str]) -> list[Quotation]:
    found = find_quotations(texts, range(len(texts)))
    return [one for one in found if one.is_whole and not one.is_single]


def spoilt(pairs: Pairs, mark: Mark, new: str = "") -> Pairs:
    english, text = pairs[mark.sentence]
    own = english, text[: mark.start] + new + text[mark.end :]
    return [*pairs[: mark.sentence], own, *pairs[mark.sentence + 1 :]]


def mended(language: str, pairs: Pairs, feature: str | None = "quotes") -> list[str]:
    (state,) = inspect(feature, language, [pairs])
    pools = groupby(state.pools, lambda pool: pool.unit.segment)
    return [" ".join(pool.current.text for pool in own) for _, own in pools]


def marks_and_words(texts: Sequence[str]) -> list[str]:
    return [re.sub(r"[\s.,!?]", "", text) for text in texts]


def measure(data: Path, language: str, documents: int) -> None:
    """A mark counts as mended if it is back between the same two words, and no other changes."""
    chance, tried, right = random.Random(0), Counter[str](), Counter[str]()
    for _, pairs in list(human(data, language, "ntrex128"))[READ:][:documents]:
        texts = mended(language, pairs)
        before, after = " ".join(mended(language, pairs, None)), " ".join(texts)
        sound = max((re.findall(one, before) for one in RIGHT_PAIRS[language]), key=len)
        tried["right pairs kept"] += len(sound)
        right["right pairs kept"] += sum(one in after for one in sound)
        pairs = [(english, text) for (english, _), text in zip(pairs, texts, strict=True)]
        whole = whole_quotations(texts)
        for kind in ("mixed", "unclosed", "unopened") if whole else ():
            mark = chance.choice(whole).marks[kind != "unopened"][1]
            new = "" if kind != "mixed" else "”" if mark.text == '"' else '"'
            result = mended(language, spoilt(pairs, mark, new))
            tried[kind] += 1
            right[kind] += marks_and_words(result) == marks_and_words(texts)
    print(language, ", ".join(f"{kind} {right[kind]} of {tried[kind]}" for kind in tried))


def lost_marks(
    documents: Iterable[tuple[str, Pairs]], chance: random.Random
) -> Iterator[tuple[Pairs, Mark]]:
    """The lines of each short quotation, and one of its marks."""
    for _, pairs in documents:
        for one in whole_quotations([text for _, text in pairs]):
            first, last = (mark.sentence for _, mark in one.marks)
            if last - first < 3:
                _, mark = chance.choice(one.marks)
                yield pairs[first : last + 1], mark._replace(sentence=mark.sentence - first)


def examples(data: Path, language: str) -> Iterator[tuple[list[Signals], list[bool]]]:
    """The places for one lost mark, and which of them are right."""
    chance = random.Random(0)
    news = (one for name in TRAINING[language] for one in human(data, language, name))
    planted = chance.sample(list(lost_marks(news, chance)), EXAMPLES)
    planted += lost_marks(islice(human(data, language, "ntrex128"), READ), chance)
    states = inspect(None, language, [spoilt(*one) for one in planted])
    for (_, mark), state in zip(planted, states, strict=True):
        found = Quotations(state.context, PoolTranslations(state.pools))
        lone = list(found.lone_marks())
        cuts = list(found.placer.cuts(*lone[0])) if len(lone) == 1 else []
        labels = []
        for cut in cuts:
            unit = state.passage.units[cut.sentence]
            start, end = sorted((unit.draft_offset + cut.offset, mark.start))
            between = state.passage.document.segments[unit.segment].draft[start:end]
            labels.append(unit.segment == mark.sentence and not re.search(r"\w", between))
        if any(labels):
            yield [cut.signals for cut in cuts], labels


def fit(data: Path) -> None:
    found = [one for language in LANGUAGES for one in examples(data, language)]
    rows = [row for own, _ in found for row in own]
    names = sorted({name for row in rows for name in row})
    signals = np.array([[row.get(name, 0) for name in names] for row in rows], float)
    is_right = np.concatenate([labels for _, labels in found])
    sizes = [len(labels) for _, labels in found]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(signals @ weights)
        total, right = (np.add.reduceat(one, starts) for one in (odds, odds * is_right))
        excess = odds / np.repeat(total, sizes) - odds * is_right / np.repeat(right, sizes)
        value = np.log(total / right).sum() + RIDGE * weights @ weights
        return value, excess @ signals + 2 * RIDGE * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    store_weights("lost marks", dict(zip(names, best.x, strict=True)))
    print(f"{len(found)} lost marks, {best.fun / len(found):.2f} nats each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=83, help="how many to plant faults in")
    parser.add_argument("--fit", action="store_true")
    given = parser.parse_args()
    if given.fit:
        fit(given.data)
    else:
        for language in LANGUAGES:
            measure(given.data, language, given.documents)


if __name__ == "__main__":
    main()
