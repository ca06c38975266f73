"""The pronoun puzzles that the coreference models learn from: DPR, WinoGrande and GAP."""

import csv
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from docdecoder.analysis.english.lexicon import word_list
from docdecoder.analysis.parsers.settings import ENGLISH
from docdecoder.analysis.parsers.splitting import sentence_spans
from docdecoder.core.document import Span
from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text
from docdecoder.training.coreference.cloze import Cloze, looks_possessive


class Puzzle(NamedTuple):
    cloze: Cloze
    answer: int  # index of the right candidate


def training_stages(folder: Path, seed: int) -> list[list[Puzzle]]:
    """What the adapter sees: about 190,000 tokens, ending on the sets most like real text."""
    roles = sorted(word_list("people"))
    dpr = list(read_dpr(folder / "dpr/train.c.txt"))
    dpr_roles = [with_roles(p, roles, seed) if names_two_people(p) else p for p in dpr]
    gap = [p for p in read_gap(folder / "gap/gap-development.tsv.gz") if len(p.cloze.text) < 300]
    winogrande = _short_first(folder)
    things = [p for p in winogrande if not names_two_people(p)]
    people = [
        with_roles(p, roles, seed) if sum(p.cloze.text[:20].encode()) % 2 else p
        for p in winogrande
        if names_two_people(p)
    ]
    return [
        [*dpr, *gap[:400], *things[:700], *people[1000:2400]],
        [*dpr_roles, *gap[400:700], *people[:1000]],
        [*dpr, *gap[700:900]],
    ]


def role_puzzles(folder: Path, seed: int) -> list[Puzzle]:
    """What the person network sees: DPR, and WinoGrande's people that the adapter has not seen."""
    roles = sorted(word_list("people"))
    puzzles = [
        with_roles(p, roles, seed) if names_two_people(p) and len(p.cloze.text) % 2 else p
        for p in read_dpr(folder / "dpr/train.c.txt")
    ]
    for puzzle in list(filter(names_two_people, _short_first(folder)))[2400:3600]:
        cloze, answer = with_roles(puzzle, roles, seed)
        text, (start, end) = cloze.text, cloze.pronoun
        if text[end:].startswith(" "):
            pronoun = "He" if text[start].isupper() else "he"  # as long as the "it" in its place
            puzzles.append(Puzzle(cloze._replace(text=text[:start] + pronoun + text[end:]), answer))
    return puzzles


def _short_first(folder: Path) -> list[Puzzle]:
    """WinoGrande's puzzles. The short ones cost less and teach as much."""
    puzzles = read_winogrande(folder / "winogrande/train_debiased.jsonl.gz")
    return sorted(puzzles, key=lambda puzzle: (len(puzzle.cloze.text) // 20, puzzle.cloze.text))


def read_dpr(path: Path) -> Iterator[Puzzle]:
    """Blocks of a sentence, its pronoun, two candidates and the answer."""
    lines = [line.strip() for line in read_text(path).splitlines()]
    for first in range(0, len(lines) - 3, 5):
        text, pronoun, listed, answer = lines[first : first + 4]
        options = [option.strip() for option in listed.split(",")]
        if answer not in options:
            continue  # a candidate holds a comma
        spans = [span for option in options if (span := _find_head(text, option))]
        after = max((span.end for span in spans), default=0)
        found = re.compile(rf"\b{re.escape(pronoun)}\b").search(text, after)
        if found and len(set(spans)) == 2:
            gap = Span(*found.span())
            cloze = Cloze(text, gap, looks_possessive(text, gap), tuple(spans))
            yield Puzzle(cloze, options.index(answer))


def read_winogrande(path: Path) -> Iterator[Puzzle]:
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            row = json.loads(line)
            text = re.sub(r"\b[Tt]he _", "_", row["sentence"])
            options, answer = (row["option1"], row["option2"]), int(row["answer"]) - 1
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(path, number, "not a WinoGrande example") from error
        before, _, after = text.partition("_")
        pronoun = "It" if before.rstrip().endswith((".", "!", "?")) else "it"
        text = before + pronoun + after
        spans = [span for option in options if (span := _find_head(text, option))]
        if len(set(spans)) == 2:
            gap = Span(len(before), len(before) + len(pronoun))
            yield Puzzle(Cloze(text, gap, False, tuple(spans)), answer)


def read_gap(path: Path) -> Iterator[Puzzle]:
    """The passages in which one of the two names is right, cut to the sentences that matter."""
    rows = csv.DictReader(read_text(path).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    for row in rows:
        try:
            text, answers = row["Text"], [row["A-coref"], row["B-coref"]]
            spans = [
                Span(int(row[f"{key}-offset"]), int(row[f"{key}-offset"]) + len(row[key]))
                for key in ("Pronoun", "A", "B")
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(path, rows.line_num, "not a GAP example") from error
        if "TRUE" in answers:
            sentences = sentence_spans(text, ENGLISH)
            start = max(s.start for s in sentences if s.start <= min(spans).start)
            end = min(s.end for s in sentences if s.end >= max(spans).end)
            gap, *names = (Span(span.start - start, span.end - start) for span in spans)
            text = text[start:end]
            cloze = Cloze(text, gap, looks_possessive(text, gap), tuple(names))
            yield Puzzle(cloze, answers.index("TRUE"))


def sequels(puzzles: Iterable[Puzzle]) -> list[Puzzle]:
    """Those about things in which a second sentence opens with "It is" or "It was".

    They stand for short texts that are complete in themselves, of which treebanks have none.
    """
    return [
        puzzle
        for puzzle in puzzles
        if puzzle.cloze.text.startswith(("It is ", "It was "), puzzle.cloze.pronoun.start)
        and not names_two_people(puzzle)
    ]


def names_two_people(puzzle: Puzzle) -> bool:
    text = puzzle.cloze.text
    return all(
        text[start:end].istitle()
        and text[start:end].isalpha()
        and not text[:start].lower().endswith("the ")
        for start, end in puzzle.cloze.candidates
    )


def with_roles(puzzle: Puzzle, roles: Sequence[str], seed: int) -> Puzzle:
    """Put "the <role>" for each name. The roles are random, so they cannot give the answer away."""
    text, pronoun, possessive, candidates = puzzle.cloze
    names = [text[start:end] for start, end in candidates]
    # Twin puzzles begin alike. With the same roles they still differ only in what decides them.
    role_of = dict(zip(names, random.Random(f"{seed}{text[:20]}").sample(roles, 2), strict=True))
    pattern = re.compile(rf"\b(?:{'|'.join(names)})\b")

    def rewrite(end: int) -> str:
        return pattern.sub(lambda m: f"{'the' if m.start() else 'The'} {role_of[m[0]]}", text[:end])

    def moved(span: Span, length: int) -> Span:
        end = len(rewrite(span.end))
        return Span(end - length, end)

    spans = tuple(moved(s, len(role_of[name])) for s, name in zip(candidates, names, strict=True))
    gap = moved(pronoun, pronoun.end - pronoun.start)
    return Puzzle(Cloze(rewrite(len(text)), gap, possessive, spans), puzzle.answer)


def _find_head(text: str, phrase: str) -> Span | None:
    """The place of a phrase's last word."""
    found = re.search(rf"\b{re.escape(phrase)}\b", text, re.IGNORECASE)
    if not found or not phrase:
        return None
    return Span(found.end() - len(phrase.split()[-1]), found.end())
