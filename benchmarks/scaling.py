"""How time and memory grow with a document's length, and with the number of documents.

The reference serves as a draft, so that the NMT model's linear cost does not hide the rest.

    python benchmarks/scaling.py DATA
"""

import sys
import tempfile
from pathlib import Path

from end_to_end import Cost, measure

from docdecoder.core.files import iter_lines

CORPUS = "parallel/en-fr/europarl-2007"
_DOCUMENT_LINES = 25


def run(data: Path, lines: int, per_document: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        for language in ("en", "fr"):
            text = zip(
                range(1, lines + 1), iter_lines(data / f"{CORPUS}.{language}.gz"), strict=False
            )
            Path(scratch, f"text.{language}").write_text(
                "".join(line + "\n" * (1 + (number % per_document == 0)) for number, line in text),
                encoding="utf-8",
            )
        return measure(
            *("-m", "docdecoder", "translate", f"{scratch}/text.en", "--to", "fr", "--no-cache"),
            *("--draft", f"{scratch}/text.fr", "--threads", 1, "-o", f"{scratch}/output.fr"),
        )


def main(data: Path) -> None:
    base = run(data, 50, 50)  # long enough to load every model
    print(f"50 lines: {base}")
    for name, per_document in (("one document", sys.maxsize), ("short documents", _DOCUMENT_LINES)):
        small, large = (run(data, lines, per_document) for lines in (500, 5000))
        print(f"{name}, 500 lines: {small}\n{name}, 5,000 lines: {large}")
        for measured in ("cpu_seconds", "peak_mib"):
            above = [getattr(cost, measured) - getattr(base, measured) for cost in (small, large)]
            print(f"  {measured} above 50 lines: {above[0]:.1f} and {above[1]:.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
