"""Finding the parts of a parallel corpus that the pronoun network can learn from."""

import heapq
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from docdecoder.analysis.coref.candidates import SENTENCES_BACK
from docdecoder.analysis.coref.thing_cues import ANAPHORS
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.errors import InputError
from docdecoder.core.files import iter_lines
from docdecoder.languages.pronouns import OTHER, PronounClasses
from docdecoder.languages.registry import pronoun_classes
from docdecoder.training.corpus.preparation import count_lines, count_pairs, find_corpora

_PRONOUN = re.compile(rf"\b(?:{'|'.join(ANAPHORS)})\b", re.IGNORECASE)
_MAX_LINE_CHARACTERS = 1000  # a longer line is a paragraph, and aligns badly
# Of each extra corpus. Only gendered pronouns teach the links, so more of them are taken.
_LINES_PER_GENDERED_CLASS = 1000
_LINES_PER_OTHER_CLASS = 300


class Snippet(NamedTuple):
    """A line with a pronoun, after the lines of its document that lead up to it."""

    pairs: tuple[tuple[str, str], ...]  # (source, target)
    document: tuple[str, str]  # (corpus, id)
    extra: bool  # from a corpus that only enriches the main ones


def read_passages(corpora: Sequence[Path], extras: Sequence[Path], language: str) -> list[Snippet]:
    """Every passage of the main corpora, and a class-balanced sample of each extra one."""
    main_files = [_find_files(name, language) for name in corpora]
    extra_files = [_find_files(name, language) for name in extras]
    passages: list[Snippet] = []
    for files in dict.fromkeys(main_files):
        passages += _iter_passages(files, SENTENCES_BACK, extra=False)
    for files in dict.fromkeys(extra_files):
        passages += _balanced_sample(_iter_passages(files, 1, extra=True), language)
    return passages


def _find_files(name: Path, language: str) -> tuple[Path, Path, Path]:
    """A corpus's source, target and document ids, checked to have as many lines."""
    (corpus,) = find_corpora([name], ("en", language))
    stem = re.sub(r"\.en(\.gz)?$", "", str(corpus.source))
    plain, packed = Path(f"{stem}.docids"), Path(f"{stem}.docids.gz")
    if not plain.is_file() and not packed.is_file():
        raise InputError(plain, None, "no such file; it must give each line's document id")
    ids = plain if plain.is_file() else packed
    lines, id_lines = count_pairs([corpus]), count_lines(ids)
    if lines != id_lines:
        raise InputError(ids, None, f"has {id_lines:,} lines, but {corpus.source} has {lines:,}")
    return corpus.source, corpus.target, ids


def _iter_passages(
    files: tuple[Path, Path, Path], lines_back: int, *, extra: bool
) -> Iterator[Snippet]:
    recent: deque[tuple[str, str]] = deque(maxlen=lines_back + 1)
    current_id = None
    for source, target, document_id in zip(*map(iter_lines, files), strict=True):
        if document_id != current_id:
            current_id = document_id
            recent.clear()
        if not all(side.strip() and len(side) <= _MAX_LINE_CHARACTERS for side in (source, target)):
            recent.clear()
            continue
        recent.append((source, target))
        if _PRONOUN.search(source):
            yield Snippet(tuple(recent), (str(files[0]), document_id), extra)


def _balanced_sample(passages: Iterator[Snippet], language: str) -> Iterator[Snippet]:
    """The shortest passages of each class, which cost least to parse and are most like speech."""
    classes, by_class = pronoun_classes(language), defaultdict(list)
    for passage in passages:
        by_class[_apparent_class(passage.pairs[-1][1], classes)].append(passage)
    for name, members in by_class.items():
        quota = _LINES_PER_GENDERED_CLASS if classes.gender_of(name) else _LINES_PER_OTHER_CLASS
        yield from heapq.nsmallest(quota, members, key=_source_length)


def _apparent_class(target: str, classes: PronounClasses) -> str:
    """A guess made before aligning: a class that occurs in the line, feminine ones first."""
    present = {classes.class_of(word.form) for word in plain_sentence(target).words}
    return min(
        (name for name in classes.spellings if name in present),
        key=lambda name: (classes.gender_of(name) != "Fem", name in classes.often_impersonal),
        default=OTHER,
    )


def _source_length(passage: Snippet) -> float:
    """Characters per line, so that the opening lines of documents are not preferred."""
    return sum(len(source) for source, _ in passage.pairs) / len(passage.pairs)
