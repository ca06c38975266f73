"""Training the word aligner's lexical table from parallel text."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from docdecoder.analysis.alignment.lexicon import LinkCounts, LinkTable, Vocabulary
from docdecoder.analysis.words import plain_sentence, stem_of, table_form
from docdecoder.core.errors import UsageError
from docdecoder.core.files import iter_lines
from docdecoder.training.corpus.alignment import align_words
from docdecoder.training.corpus.preparation import ParallelFiles, count_pairs
from docdecoder.training.corpus.text import Corpus

_log = logging.getLogger(__name__)

_MAX_KEYS = 60_000  # on each side, so that a pair of numbers fits 32 bits
_MAX_PAIRS = 140_000  # at each level; with the keys, this keeps a table under 3 MB
_MIN_SHARE = 0.002  # of the rarer key's occurrences; pairs linked less often are noise

_Sentences = Sequence[Sequence[str]]
_SentenceLinks = Sequence[Sequence[tuple[int, int]]]


def sample_pairs(corpora: Sequence[ParallelFiles], limit: int | None) -> Iterator[tuple[str, str]]:
    """Each corpus's sentence pairs, or `limit` of them, evenly spread."""
    for corpus in corpora:
        size = count_pairs([corpus])
        wanted = min(limit or size, size)
        pairs = zip(iter_lines(corpus.source), iter_lines(corpus.target), strict=True)
        yield from (pair for number, pair in enumerate(pairs) if number * wanted % size < wanted)


def train_lexicon(pairs: Iterable[tuple[str, str]]) -> LinkTable:
    """Align raw sentence pairs by their stems, and count the links of words and of stems."""
    forms = [(_keys(source), _keys(target)) for source, target in pairs]
    forms = [(source, target) for source, target in forms if source and target]
    if not forms:
        raise UsageError("the corpus has no sentence pairs")
    source, target = zip(*forms, strict=True)
    source_stems, target_stems = _stems(source), _stems(target)
    _log.info("aligning %d sentence pairs", len(forms))
    found = align_words(Corpus.from_sentences(source_stems), Corpus.from_sentences(target_stems))
    links = list(found.sentence_links())
    return LinkTable(
        count_links(source, target, links), count_links(source_stems, target_stems, links)
    )


def count_links(source: _Sentences, target: _Sentences, links: _SentenceLinks) -> LinkCounts:
    """The table of a word-aligned corpus."""
    sources = _vocabulary(source, [{i for i, _ in row} for row in links])
    targets = _vocabulary(target, [{j for _, j in row} for row in links])
    seen = Counter(
        (sources.numbers.get(source_keys[i], 0), targets.numbers.get(target_keys[j], 0))
        for source_keys, target_keys, row in zip(source, target, links, strict=True)
        for i, j in row
    )
    if not seen:
        raise UsageError("no words of the corpus could be linked")
    rows, columns = np.array(list(seen)).T
    counts = np.array(list(seen.values()))
    useful = np.flatnonzero(rows * columns)
    rarer = np.minimum(sources.occurrences[rows[useful]], targets.occurrences[columns[useful]])
    commoner = np.maximum(sources.occurrences[rows[useful]], targets.occurrences[columns[useful]])
    worth = np.where(counts[useful] >= _MIN_SHARE * rarer, counts[useful] ** 2 / commoner, 0)
    kept = useful[np.argsort(-worth, kind="stable")[: min(_MAX_PAIRS, np.count_nonzero(worth))]]
    pairs = rows[kept] * len(targets.occurrences) + columns[kept]
    order = np.argsort(pairs)
    return LinkCounts(
        sources,
        targets,
        pairs[order].astype(np.uint32),
        np.minimum(counts[kept][order], np.iinfo(np.uint16).max).astype(np.uint16),
        total=sum(map(len, source)),
    )


def _vocabulary(sentences: _Sentences, linked: Sequence[set[int]]) -> Vocabulary:
    occurrences = Counter(chain.from_iterable(sentences))
    unlinked = Counter(
        key
        for keys, places in zip(sentences, linked, strict=True)
        for place, key in enumerate(keys)
        if place not in places
    )
    keys = [key for key, _ in occurrences.most_common(_MAX_KEYS)]
    return Vocabulary(
        {key: number for number, key in enumerate(keys, start=1)},
        np.array([0, *(occurrences[key] for key in keys)], dtype=np.uint32),
        np.array([0, *(unlinked[key] for key in keys)], dtype=np.uint32),
    )


def _keys(text: str) -> list[str]:
    return [table_form(word.form) for word in plain_sentence(text).words]


def _stems(sentences: _Sentences) -> list[list[str]]:
    stems = {key: stem_of(key) for key in set(chain.from_iterable(sentences))}
    return [[stems[key] for key in keys] for keys in sentences]
