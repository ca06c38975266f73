"""A strong system's drafts of the WMT 2025 terminology task, mended under one glossary.

    python benchmarks/terminology.py DATA [de] [es] [--half even|odd|all] [--show]

The glossary has the terms that the references use in four of five places. Uses are counted apart
from the decoder, by simplemma's lemmas and by spelling; a compound counts. Both halves were read
in development.
"""

import argparse
import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from simplemma import lemmatize

from docdecoder import Translator
from docdecoder.core.files import iter_lines
from docdecoder.evaluation.scores.overlap import chrf

STEADY = 0.8
HALVES = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "all": slice(None)}


@cache
def spellings(text: str, language: str) -> list[str]:
    """As it is written, and by its words' lemmas."""
    words = re.findall(r"\w+", text)
    lemmas = (lemmatize(word, language) for word in words)
    return [" ".join(words).lower(), " ".join(lemmas).lower()]


def has_source(term: str, text: str) -> bool:
    return any(
        f" {own} " in f" {one} " for own in spellings(term, "en") for one in spellings(text, "en")
    )


def has_target(term: str, text: str, language: str) -> bool:
    return any(own in one for own in spellings(term, language) for one in spellings(text, language))


def uses(
    glossary: Mapping[str, str], sources: Sequence[str], texts: Sequence[str], language: str
) -> list[bool]:
    """For each sentence and each entry in it that no longer entry there holds."""
    found = []
    for source, text in zip(sources, texts, strict=True):
        own = [term for term in glossary if has_source(term, source)]
        own = [
            term for term in own if not any(term != one and has_source(term, one) for one in own)
        ]
        found += [has_target(glossary[term], text, language) for term in own]
    return found


def steady_terms(rows: Sequence[dict], language: str) -> dict[str, str]:
    sources, references = ([row[key] for row in rows] for key in ("source", "reference"))
    pairs = sorted({pair for row in rows for pair in row["terms"].items()})
    used = {pair: uses(dict([pair]), sources, references, language) for pair in pairs}
    return dict(pair for pair, own in used.items() if own and sum(own) >= STEADY * len(own))


def measure(data: Path, language: str, half: str, *, show: bool) -> None:
    rows = list(map(json.loads, iter_lines(data / f"terms/wmt25-en-{language}.jsonl")))
    glossary, rows = steady_terms(rows, language), rows[HALVES[half]]
    sources, references, drafts = (
        [" ".join(row[key].split()) for row in rows] for key in ("source", "reference", "draft")
    )
    result = Translator(language, glossary=glossary).translate(
        "\n\n".join(sources), format="lines", draft="\n\n".join(drafts)
    )
    texts = result.text.splitlines()[::2]
    for name, own in (("drafts", drafts), ("mended", texts), ("references", references)):
        used = uses(glossary, sources, own, language)
        print(
            f"{language}, {len(glossary)} entries, {name}: {100 * sum(used) / len(used):.1f}% of"
            f" {len(used)} terms, chrF {chrf(own, references).score:.2f}"
        )
    for source, draft, text in zip(sources, drafts, texts, strict=True) if show else ():
        missed = [
            t
            for t in glossary.items()
            if has_source(t[0], source) and not has_target(t[1], text, language)
        ]
        if missed or text != draft:
            print(
                f"  {source}\n  {draft}\n  {text if text != draft else '='}\n  missed: {missed}\n"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=["de", "es"])
    parser.add_argument("--half", choices=HALVES, default="all")
    parser.add_argument("--show", action="store_true", help="print the changes and the misses")
    given = parser.parse_args()
    for language in given.languages:
        measure(given.data, language, given.half, show=given.show)


if __name__ == "__main__":
    main()
