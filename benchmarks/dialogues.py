"""The gender of speakers and listeners, in model-written dialogues of many styles.

    python benchmarks/dialogues.py [dev] [test] [--show]

Each dialogue is mended with its people's genders both ways round: once from a draft in which
every scored word has the wrong gender, and once from the right translation.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from docdecoder import Translator

CHOICE = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}")
SCORED = re.compile(r"\[([^][|]*)\|([^][|]*)\]")
FORMATS = {".txt": "text", ".lines": "lines", ".srt": "srt"}


class Dialogue(NamedTuple):
    heading: str  # its style, its file's extension and any --gender flags
    lines: dict[str, list[str]]  # by language

    @property
    def format(self) -> str:
        return next(name for extension, name in FORMATS.items() if extension in self.heading)

    def genders(self, side: int) -> dict[str, str]:
        return dict(re.findall(r"--gender (\S+)=(\S+)", choose(CHOICE, self.heading, side)))

    def text(self, language: str, side: int) -> str:
        lines = [choose(CHOICE, one, side).replace("\\n", "\n") for one in self.lines[language]]
        if self.format == "srt":
            lines = [
                f"{n}\n00:00:{3 * n:02},000 --> 00:00:{3 * n + 2:02},500\n{line}"
                for n, line in enumerate(lines, 1)
            ]
        return ("\n" if self.format == "lines" else "\n\n").join(lines) + "\n"


def choose(pattern: re.Pattern[str], text: str, side: int) -> str:
    return pattern.sub(lambda match: match[1 + side], text)


def read_dialogues(name: str) -> Iterator[Dialogue]:
    text = (Path(__file__).parent / "dialogues" / f"{name}.txt").read_text(encoding="utf-8")
    for block in text.split("\n== ")[1:]:
        heading, *rows = block.strip().split("\n")
        codes = dict.fromkeys(row[:2] for row in rows)
        yield Dialogue(heading, {c: [row[4:] for row in rows if row[:2] == c] for c in codes})


def verdicts(template: str, output: str, side: int) -> list[bool] | None:
    """Whether each scored place is right. None if anything else has changed."""
    fixed = map(re.escape, SCORED.split(template)[::3])
    found = re.fullmatch("(.+?)".join(fixed), output)
    return found and [
        a == b[side] for a, b in zip(found.groups(), SCORED.findall(template), strict=True)
    ]


def measure(name: str, language: str, *, show: bool = False) -> Counter[str]:
    translator, counts = Translator(language), Counter()
    for dialogue, side in product(read_dialogues(name), (0, 1)):
        template, source = dialogue.text(language, side), dialogue.text("en", side)
        places = len(SCORED.findall(template))
        counts["places"] += places
        for kind, drafted in (("mended", 1 - side), ("kept", side)):
            result = translator.translate(
                source,
                format=dialogue.format,
                draft=choose(SCORED, template, drafted),
                genders=dialogue.genders(side),
            )
            right = verdicts(template, result.text, side)
            counts[kind] += sum(right or ())
            counts["broken"] += right is None
            if show and sum(right or ()) < places:
                doubts = [
                    f"{one.proposal} {one.probability or 0:.2f}" for one in result.suggestions
                ]
                print(f"{dialogue.heading}, {side}, {kind}, {right}: {result.text!r} {doubts}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["dev", "test"])
    parser.add_argument("--show", action="store_true", help="print the failures")
    given = parser.parse_args()
    for name, language in product(given.sets, ("fr", "es")):
        counts = measure(name, language, show=given.show)
        shares = (
            f"{100 * counts[kind] / counts['places']:.1f}% {kind}" for kind in ("mended", "kept")
        )
        print(
            f"{name}, {language}: of {counts['places']} places, {', '.join(shares)};"
            f" {counts['broken']} drafts changed elsewhere"
        )


if __name__ == "__main__":
    main()
