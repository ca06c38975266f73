"""Who speaks to whom, in five novels of PDNC and in MELD's development scenes.

    python benchmarks/speakers.py DATA [novels] [subtitles] [--words N] [--show]

No novel of the five is used in training. MELD's lines are written as subtitles without labels.
An "I" or "you" is scored if the corpus says which one man or woman it means.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.parsers.cached import CachedAnalyzer
from docdecoder.analysis.parsers.settings import ENGLISH
from docdecoder.core.cache import ResultCache
from docdecoder.training.speech.examples import is_named
from docdecoder.training.speech.excerpts import Analysed, analyse
from docdecoder.training.speech.meld import read_scenes, with_dashes
from docdecoder.training.speech.pdnc import TEST_NOVELS, sample_novel

EXCERPT_WORDS = 2500  # about a chapter
CONFIDENT = 0.8
BANDS = 0.7, 0.8, 0.9, 0.97


class Answer(NamedTuple):
    word: str  # "I" or "you"
    confidence: float  # 0 if it got no gender
    is_right: bool
    is_named_right: bool | None  # None if the report gives it no name


def answers(excerpt: Analysed, *, show: bool = False) -> Iterator[Answer]:
    people, text = excerpt.cast.people(lambda _: ()), excerpt.cast.text
    found = {one.word: (who, one.confidence) for who in people for one in who.mentions}
    for place, said in excerpt.said.items():
        word = {"I": "I", "you": "you", "You": "you"}.get(text.node(place).form)
        meant = [said.speaker] if word == "I" else said.listeners
        if not word or len(meant) != 1 or not meant[0].gender:
            continue
        who, confidence = found.get(place, (None, 0.0))
        gender = who and who.gender
        exchange = excerpt.cast.participants.exchange(place)
        party = exchange.speaker if word == "I" else exchange.listener
        is_named_right = is_named(party.person, meant[0]) if party.name else None
        yield Answer(word, confidence if gender else 0.0, gender == meant[0].gender, is_named_right)
        if show and gender not in (None, meant[0].gender) and confidence >= CONFIDENT:
            sentence = text.sentences[place.sentence].text
            print(f"{word} is {meant[0].name}, not {who.name} ({confidence:.2f}): {sentence}")


def summary(found: Iterable[Answer]) -> str:
    counts: Counter[str] = Counter()
    for one in found:
        counts["all"] += 1
        counts["right"] += one.is_right
        counts["right with confidence"] += one.is_right and one.confidence >= CONFIDENT
        counts["wrong"] += not one.is_right and one.confidence > 0
        counts["wrong with confidence"] += not one.is_right and one.confidence >= CONFIDENT
        counts["named right"] += one.is_named_right is True
        counts["named wrong"] += one.is_named_right is False
    total = counts.pop("all")
    return f"{total}: " + ", ".join(f"{100 * n / total:.1f}% {name}" for name, n in counts.items())


def report(name: str, found: list[Answer]) -> None:
    print(f"{name}, {summary(found)}")
    for word in ("I", "you"):
        print(f"  {word}, {summary(one for one in found if one.word == word)}")
    given = [one for one in found if one.confidence]
    bands = np.digitize([one.confidence for one in given], BANDS)
    for band in np.unique(bands):
        own = [one for one, at in zip(given, bands, strict=True) if at == band]
        confidence, right = np.mean([(one.confidence, one.is_right) for one in own], axis=0)
        print(f"  of {len(own)} with a confidence of about {confidence:.2f}, {right:.2f} are right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["novels", "subtitles"])
    parser.add_argument("--words", type=int, default=15_000, help="of each novel")
    parser.add_argument("--show", action="store_true", help="print the confident mistakes")
    given, cache = parser.parse_args(), ResultCache.open()
    analyzer, folder = CachedAnalyzer(ENGLISH, "spacy", cache), given.data / "speech"

    def measure(excerpts: Iterable) -> list[Answer]:
        analysed = (analyse(one, analyzer, cache) for one in excerpts)
        return [one for own in analysed for one in answers(own, show=given.show)]

    if "novels" in given.sets:
        found = []
        for novel in TEST_NOVELS:
            own = measure(sample_novel(folder / "pdnc" / novel, [EXCERPT_WORDS], given.words))
            print(f"{novel}, {summary(own)}")
            found += own
        report("novels", found)
    if "subtitles" in given.sets:
        chance, scenes = random.Random(0), read_scenes(folder / "meld/dev.csv.gz")
        report("subtitles", measure(with_dashes(one, chance) for one in scenes))


if __name__ == "__main__":
    main()
