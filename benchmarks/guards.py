"""How often the guards speak of a human translation, and how many planted faults they find.

python benchmarks/guards.py DATA [--sets newstest2013 discomt2015-test] [--show]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Segment
from docdecoder.core.files import iter_lines
from docdecoder.features.omissions import find_omissions
from docdecoder.languages.registry import LANGUAGES
from docdecoder.seeds.guards import Guards
from docdecoder.seeds.source import Source

_SHORTEST_CLAUSE = 5  # words


def reasons(english: str, translation: str, language: str) -> list[str]:
    guards = Guards(Source(plain_sentence(english)), translation, language, is_draft=True)
    omissions = find_omissions(Segment(english), translation, language)
    return [*(fault.reason for fault in guards.faults), *(f"lacks: {o.kind}" for o in omissions)]


def planted(pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    chance = random.Random(1)
    for english, translation in pairs[::5]:
        yield "another sentence", english, chance.choice(pairs)[1]
        yield "left in English", english, english
        *kept, last = translation.split(", ")
        if kept and len(last.split()) >= _SHORTEST_CLAUSE:
            yield "last clause lost", english, ", ".join(kept) + "."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["newstest2013", "discomt2015-test"])
    parser.add_argument("--show", action="store_true", help="print each finding's sentences")
    options = parser.parse_args()
    for language, name in ((language, name) for language in LANGUAGES for name in options.sets):
        stem = options.data / "parallel" / f"en-{language}" / name
        if not Path(f"{stem}.en.gz").exists():
            continue
        sides = (iter_lines(f"{stem}.{side}.gz") for side in ("en", language))
        pairs = [pair for pair in zip(*sides, strict=True) if all(pair)]
        found = [(reason, pair) for pair in pairs for reason in reasons(*pair, language)]
        tried, caught = Counter[str](), Counter[str]()
        for kind, english, translation in planted(pairs):
            tried[kind] += 1
            caught[kind] += bool(reasons(english, translation, language))
        shares = ", ".join(f"{kind} {caught[kind] / tried[kind]:.0%}" for kind in tried)
        rate = 100 * len(found) / len(pairs)
        print(f"{language} {name}: {rate:.2f} in 100 of {len(pairs)}; {shares}")
        for reason, (english, translation) in sorted(found) if options.show else ():
            print(f"  {reason}\t{english}\t{translation}")


if __name__ == "__main__":
    main()
