"""The Project Dialogism Novel Corpus (Vishnubhotla, Hammond and Hirst, 2022)."""

import csv
import io
import random
import re
from ast import literal_eval
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from docdecoder.core.document import PersonGender
from docdecoder.core.files import read_text
from docdecoder.training.speech.excerpts import Character, Paragraph, Said

TEST_NOVELS = (
    "AHandfulOfDust",
    "APassageToIndia",
    "HardTimes",
    "TheGambler",
    "WhereAngelsFearToTread",
)
_GENDERS: dict[str, PersonGender] = {"F": "female", "M": "male"}
_PARAGRAPH = re.compile(r"\S.*(?:\n.*\S.*)*")
_WORDS_PER_QUOTATION = 90  # an excerpt with more is mostly narration


def read_table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(read_text(path))))


def read_novel(folder: Path) -> Iterator[Paragraph]:
    characters: dict[str, Character] = {}
    for row in read_table(folder / "character_info.csv.gz"):
        aliases = frozenset([row["Main Name"], *literal_eval(row["Aliases"])])
        character = Character(row["Main Name"], _GENDERS.get(row["Gender"]), aliases)
        characters |= dict.fromkeys(aliases - characters.keys() | {character.name}, character)
    rows = read_table(folder / "quotation_info.csv.gz")
    said = sorted((one for row in rows for one in _said(row, characters)), key=lambda s: s.start)
    starts = [one.start for one in said]
    for match in _PARAGRAPH.finditer(read_text(folder / "novel_text.txt.gz", verbatim=True)):
        start, end = match.span()
        own = said[max(bisect_left(starts, start) - 1, 0) : bisect_left(starts, end)]
        moved = (one._replace(start=max(one.start - start, 0), end=one.end - start) for one in own)
        yield Paragraph(match[0].replace("\n", " "), [one for one in moved if one.end > 0])


def _said(row: Mapping[str, str], characters: Mapping[str, Character]) -> Iterator[Said]:
    """The addressees are often all who hear, so the people whom "you" means come first."""
    columns = (literal_eval(row[name]) for name in ("mentionTextsList", "mentionEntitiesList"))
    meant = [
        name
        for words, entities in zip(*columns, strict=False)
        for word, names in zip(words, entities, strict=False)
        for name in names
        if word.lower() in ("you", "your", "yourself")
    ]
    names = meant or literal_eval(row["addressees"])
    listeners = tuple(dict.fromkeys(characters[one] for one in names if one in characters))
    if speaker := characters.get(row["speaker"]):
        for start, end in literal_eval(row["quoteByteSpans"]):
            yield Said(start, end, speaker, listeners)


def cut_excerpts(
    novel: Sequence[Paragraph], lengths: Sequence[int], chance: random.Random
) -> list[list[Paragraph]]:
    """Those with much talk, in random order. Each has about one of the `lengths`, in words."""
    excerpts, own, words, wanted = [], [], 0, chance.choice(lengths)
    for paragraph in novel:
        own.append(paragraph)
        words += len(paragraph.text.split())
        if words >= wanted:
            if sum(len(one.said) for one in own) * _WORDS_PER_QUOTATION >= words:
                excerpts.append(own)
            own, words, wanted = [], 0, chance.choice(lengths)
    chance.shuffle(excerpts)
    return excerpts


def sample_novel(folder: Path, lengths: Sequence[int], words: int) -> Iterator[list[Paragraph]]:
    """Excerpts of so many words in all. They are the same every time."""
    for excerpt in cut_excerpts(list(read_novel(folder)), lengths, random.Random(folder.name)):
        if words > 0:
            yield excerpt
        words -= sum(len(one.text.split()) for one in excerpt)
