"""How each step's time, and the memory, grow with a document's length.

The draft is a human translation with its subject pronouns swapped, so that every step has work,
and no NMT model's linear cost hides the rest.

    python benchmarks/scaling.py DATA
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from mending import mend, write_news

_LENGTHS = (300, 3000)  # sentences
_PAIRS = {"il": "elle", "ils": "elles", "Il": "Elle", "Ils": "Elles"}
_SWAPS = _PAIRS | {other: one for one, other in _PAIRS.items()}


def swap_pronouns(line: str) -> str:
    return re.sub(r"\w+", lambda word: _SWAPS.get(word[0], word[0]), line)


def main(data: Path, folder: Path) -> None:
    report, seconds = folder / "report.json", []
    for length in _LENGTHS:
        write_news(data, folder, length, swap_pronouns)
        print(f"{length:,} sentences: {mend(folder, 1, '--report', report)}")
        seconds.append(json.loads(report.read_text(encoding="utf-8"))["seconds"])
    short, long = seconds
    for step in short:
        print(
            f"{step}: {short[step]:.2f} s, {long[step]:.2f} s; {long[step] / short[step]:.1f} times"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
