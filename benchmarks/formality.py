"""CoCoA-MT: each reference is a draft that is asked for in the other register.

    python benchmarks/formality.py DATA [fr] [de] [es] [--half even|odd] [--show]

Rules were developed on the even lines, counted from 0. The odd ones are blind.
"""

import argparse
from itertools import permutations
from pathlib import Path

from docdecoder import Translator
from docdecoder.core.files import iter_lines
from docdecoder.evaluation.suites.formality import FormalitySet, Reference

DOMAINS = ("telephony", "topical_chat")
ADDRESS_ALONE = dict.fromkeys(("gender", "agreement", "pronoun", "terms"), 0.0)


def read_half(data: Path, language: str, suffix: str, half: str) -> list[str]:
    folder = data / "formality" / "cocoa-mt"
    paths = (folder / f"train.{domain}.en-{language}.{suffix}" for domain in DOMAINS)
    return [line for path in paths for line in iter_lines(path)][half == "odd" :: 2]


def measure(data: Path, language: str, half: str, *, show: bool) -> None:
    translator = Translator(language, weights=ADDRESS_ALONE)
    sources = read_half(data, language, "en", half)
    for drafted, wanted in permutations(("formal", "informal")):
        drafts, references = (
            list(
                map(Reference.parse, read_half(data, language, f"{one}.annotated.{language}", half))
            )
            for one in (drafted, wanted)
        )
        texts = translator.translate(
            "\n\n".join(sources),
            format="lines",
            draft="\n\n".join(one.text for one in drafts),
            formality=wanted,
        ).text.splitlines()[::2]
        measures = FormalitySet(references, drafts).measure(texts)
        print(language, wanted, *(f"{name} {one.score:.1f}" for name, one in measures.items()))
        for source, text, reference, row in zip(
            sources, texts, references, measures["accuracy"].statistics, strict=True
        ):
            if show and row[0] < row[1]:
                print(f"  {source}\n  ours   {text}\n  wanted {reference.text}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=["fr", "de", "es"])
    parser.add_argument("--half", choices=("even", "odd"), default="odd")
    parser.add_argument("--show", action="store_true", help="print the failures")
    given = parser.parse_args()
    for language in given.languages:
        measure(given.data, language, given.half, show=given.show)


if __name__ == "__main__":
    main()
