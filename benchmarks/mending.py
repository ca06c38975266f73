"""What mending a draft costs, in the CPU time of `python -c "import spacy"` with torch installed.

The draft is the human translation of newstest2013, as one document.

    python benchmarks/mending.py DATA [MORE FLAGS FOR TRANSLATE]
"""

import filecmp
import sys
import tempfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from end_to_end import Cost, measure

from docdecoder.core.files import iter_lines

_NEWS = "parallel/en-fr/newstest2013"
_REPEATS = 5  # of the short runs, of which the median counts
_TWO_LINES = {
    "en": ["We opened a factory in Lyon.", "It employs 300 people."],
    "fr": ["Nous avons ouvert une usine à Lyon.", "Il emploie 300 personnes."],
}


def write_news(data: Path, folder: Path, count: int, damage: Callable[[str], str] = str) -> None:
    for language, change in (("en", str), ("fr", damage)):
        lines = filter(str.strip, iter_lines(data / f"{_NEWS}.{language}.gz"))
        write(folder, language, [change(line) for line in islice(lines, count)])


def write(folder: Path, language: str, lines: list[str]) -> None:
    (folder / f"text.{language}").write_text("\n".join(lines) + "\n", encoding="utf-8")


def mend(folder: Path, threads: int, *flags: object) -> Cost:
    return measure(
        *("-m", "docdecoder", "translate", folder / "text.en", "--to", "fr", "--no-cache"),
        *("--draft", folder / "text.fr", "--threads", threads, "-o", folder / f"{threads}.fr"),
        *flags,
    )


def median(run: Callable[[], Cost]) -> Cost:
    return sorted((run() for _ in range(_REPEATS)), key=lambda cost: cost.cpu_seconds)[
        _REPEATS // 2
    ]


def main(data: Path, folder: Path, flags: list[str]) -> None:
    unit = median(lambda: measure("-c", "import spacy"))
    print(f"import spacy: {unit}")
    for language, lines in _TWO_LINES.items():
        write(folder, language, lines)
    short = median(lambda: mend(folder, 1, *flags))
    print(f"two lines: {short}; {short.cpu_seconds / unit.cpu_seconds:.1f} units")
    write_news(data, folder, 2000)
    alone, paired = mend(folder, 1, *flags), mend(folder, 2, *flags)
    print(f"2,000 sentences: {alone}; {alone.cpu_seconds / unit.cpu_seconds:.1f} units")
    print(f"with two threads: {paired}; {alone.seconds / paired.seconds:.2f} times as fast")
    print("the same output:", filecmp.cmp(folder / "1.fr", folder / "2.fr", shallow=False))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch), sys.argv[2:])
