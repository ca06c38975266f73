"""Source segments with their translations and word links, as the scorers take them."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Document
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines
from docdecoder.formats.base import Role
from docdecoder.formats.sources import attach_draft, format_of, open_source
from docdecoder.languages.registry import language_of, load_aligner, load_analyzer

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
# Of the lines of a links file. AutoPRF's own example has some from another tokenisation.
_MAX_FAULTY_SHARE = 0.1

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LinkedPair:
    source: Sentence
    target: Sentence
    links: Sequence[tuple[int, int]]

    def linked_to(self, index: int) -> list[int]:
        return [target for source, target in self.links if source == index]


def read_source(path: FilePath, format: str | None = None) -> list[Document]:
    """A file's documents, without any translations that it holds."""
    documents = [
        replace(
            document,
            segments=tuple(replace(part, draft=None, locked=False) for part in document.segments),
        )
        for document in open_source(path, _format_for(path, format)).documents()
    ]
    if not documents:
        raise InputError(path, None, "has no text")
    return documents


def read_counterparts(
    documents: Sequence[Document], path: FilePath, format: str | None, role: Role = "hypothesis"
) -> list[list[str]]:
    """The translation of each segment of each document."""
    paired = attach_draft(documents, path, _format_for(path, format), role)
    return [[segment.draft or "" for segment in document.segments] for document in paired]


def analyse(texts: Sequence[str], language: str) -> list[Sentence]:
    """Parse texts, or merely tokenise them if there is no parser for their language."""
    if language_of(language).parsing.spacy_pipeline:
        return load_analyzer(language).parse(texts)
    return [plain_sentence(text) for text in texts]


def link_translations(
    sources: Sequence[Sentence], texts: Sequence[str], language: str
) -> list[LinkedPair]:
    aligner = load_aligner(language)
    pairs = zip(sources, analyse(texts, language), strict=True)
    return [LinkedPair(source, target, aligner.align(source, target)) for source, target in pairs]


def document_sizes(pairs: Sequence[LinkedPair]) -> list[int]:
    """Blank lines count to the document before them."""
    is_blank = [not pair.source.words for pair in pairs]
    starts = [at for at in range(1, len(pairs)) if is_blank[at - 1] and not is_blank[at]]
    return [end - start for start, end in pairwise([0, *starts, len(pairs)])]


def read_linked(source: FilePath, target: FilePath, links: FilePath) -> list[LinkedPair]:
    """Read two tokenised files and their links, such as `0-0 1-2`, line for line."""
    source_lines = list(iter_lines(source))
    while source_lines and not source_lines[-1].strip():
        source_lines.pop()
    if not source_lines:
        raise InputError(source, None, "has no text")
    target_lines, link_lines = (_read_parallel(path, len(source_lines)) for path in (target, links))
    pairs, faulty = [], []
    rows = zip(source_lines, target_lines, link_lines, strict=True)
    for number, (source_line, target_line, link_line) in enumerate(rows, 1):
        left, right = (plain_sentence(text, tokenized=True) for text in (source_line, target_line))
        found = {_parse_link(link, links, number) for link in link_line.split()}
        inside = sorted((i, j) for i, j in found if i < len(left.words) and j < len(right.words))
        if len(inside) < len(found):
            faulty.append(number)
        pairs.append(LinkedPair(left, right, inside))
    if faulty:
        cause = f"{len(faulty):,} of {len(pairs):,} lines have links past a sentence's end"
        if len(faulty) > _MAX_FAULTY_SHARE * len(pairs):
            raise InputError(links, faulty[0], f"{cause}; are they for {target}, source first?")
        _log.warning("%s:%d: %s; those links are left out", links, faulty[0], cause)
    return pairs


def _format_for(path: FilePath, format: str | None) -> str | None:
    """In a test set, plain text has a segment a line, not running paragraphs."""
    return format or ("lines" if format_of(path) in (None, "text") else None)


def _read_parallel(path: FilePath, count: int) -> list[str]:
    lines = list(iter_lines(path))
    if len(lines) < count or any(line.strip() for line in lines[count:]):
        raise InputError(path, None, f"has {len(lines):,} lines, but the source has {count:,}")
    return lines[:count]


def _parse_link(link: str, path: FilePath, line: int) -> tuple[int, int]:
    found = _LINK.fullmatch(link)
    if found is None:
        raise InputError(path, line, f"'{link[:20]}' is not a word link such as 3-4")
    return int(found[1]), int(found[2])
