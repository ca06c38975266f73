"""How often a sound draft is taken to be out of step, and how planted shifts are paired again.

python benchmarks/pairing.py DATA [--sets newstest2013 discomt2015-test] [--show]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from docdecoder.core.errors import InputError
from docdecoder.core.files import iter_lines
from docdecoder.formats.mending import DraftedSource
from docdecoder.formats.sources import source_from_text
from docdecoder.languages.registry import LANGUAGES
from docdecoder.pipeline.pairing import PairedSource

_LINES = 60  # in one file
_SHIFTS = (1, 2, 5, 40)  # lines between the one that is lost and the one that is added

Pairs = list[tuple[str, str]]


def edited_drafts(pairs: Pairs, language: str) -> list[str | None] | None:
    """The draft that each line is given to edit, if any. None if the file is refused."""
    sides = ("\n".join(side) for side in zip(*pairs, strict=True))
    source, draft = (source_from_text(side, "lines") for side in sides)
    try:
        (document,) = PairedSource(DraftedSource(source, draft), draft, language).documents()
    except InputError:
        return None
    return [None if one.locked or one.draft_allows else one.draft for one in document.segments]


def measure(pairs: Pairs, language: str, show: bool) -> str:
    chance, counts = random.Random(1), Counter[object]()
    files = [pairs[at : at + _LINES] for at in range(0, len(pairs) - _LINES + 1, _LINES)]
    for file in files:
        given = edited_drafts(file, language)
        counts["refused"] += given is None
        for (english, own), draft in zip(file, given or (), strict=False):
            counts["held"] += draft is None
            counts["moved"] += draft not in (None, own)
            if show and draft != own:
                print(f"  {english}\n  \t{own}\n  \t{draft}")
        for shift in _SHIFTS:
            lost, drafts = chance.randrange(_LINES - shift), [draft for _, draft in file]
            del drafts[lost]
            drafts.insert(lost + shift, chance.choice(pairs)[1])
            shifted = [(english, draft) for (english, _), draft in zip(file, drafts, strict=True)]
            found = edited_drafts(shifted, language) or [None] * _LINES
            for at in range(lost, lost + shift + 1):
                counts[shift] += 1
                counts[shift, "wrong"] += found[at] not in (None, file[at][1])
    planted = (f"{counts[shift, 'wrong'] / counts[shift]:.1%} ({shift})" for shift in _SHIFTS)
    return (
        f"{counts['refused']} of {len(files)} files refused; of {len(files) * _LINES} lines, "
        f"{counts['held']} held and {counts['moved']} moved; "
        f"shifted lines still wrongly paired: {', '.join(planted)}"
    )


def corpora(data: Path, sets: list[str]) -> Iterator[tuple[str, Path, Path]]:
    for language, name in ((language, name) for language in LANGUAGES for name in sets):
        stem = data / "parallel" / f"en-{language}" / name
        if Path(f"{stem}.en.gz").exists():
            yield language, Path(f"{stem}.en.gz"), Path(f"{stem}.{language}.gz")
    for folder in (data / "drafts" / name for name in sets):
        for source in folder.glob("source.*"):
            yield from (
                (folder.name[-2:], source, one) for one in folder.iterdir() if one != source
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["newstest2013", "discomt2015-test"])
    parser.add_argument("--show", action="store_true", help="print the lines that are not paired")
    options = parser.parse_args()
    for language, source, draft in corpora(options.data, options.sets):
        sides = ((" ".join(line.split()) for line in iter_lines(one)) for one in (source, draft))
        pairs = [pair for pair in zip(*sides, strict=True) if all(pair)]
        print(f"{language} {draft.name}: {measure(pairs, language, options.show)}")


if __name__ == "__main__":
    main()
