"""The phrase pairs that a document can use: looked up, pruned, and with pronouns filled in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from docdecoder.languages.fr.placeholders import PRONOUNS, fillings, insert_placeholders
from docdecoder.languages.tokens import escape, unescape
from docdecoder.search.ragged import Array, Ragged, ranges
from docdecoder.seeds.phrasebased.keys import row_keys, word_keys
from docdecoder.seeds.phrasebased.table import Table

COPIED = -1  # in place of a table entry


@dataclass(frozen=True)
class Phrases:
    """A document's distinct source phrases, and the spans where they occur."""

    vocabulary: list[str]  # spelled as in the table
    plain: list[str]  # the same words as the document has them
    words: Ragged  # [phrases] numbers in the vocabulary
    keys: Array  # [phrases]
    protected: Array  # [phrases]
    sentence: Array  # [spans] sorted by sentence, start and end
    start: Array  # [spans]
    phrase: Array  # [spans]


@dataclass(frozen=True)
class Pairs:
    """Translations of the phrases, sorted by phrase."""

    phrase: Array  # [pairs]
    entry: Array  # [pairs] in the table, or COPIED
    vocabulary: list[str]  # spelled as in the table
    words: Ragged  # [pairs] numbers in the vocabulary

    def take(self, rows: Array) -> "Pairs":
        return Pairs(self.phrase[rows], self.entry[rows], self.vocabulary, self.words.take(rows))


def find_phrases(
    table: Table, sentences: Sequence[Sequence[str]], protected: Collection[tuple[int, int]]
) -> Phrases:
    """All spans up to the table's longest phrase. A protected word is a phrase only by itself."""
    numbers: dict[str, int] = {}
    text = Ragged.from_rows(
        [[numbers.setdefault(word, len(numbers)) for word in sentence] for sentence in sentences]
    )
    plain = list(numbers)
    vocabulary = [escape(word) for word in plain]
    for number in np.flatnonzero(~table.knows(word_keys(vocabulary))):
        vocabulary[number] = plain[number]  # not every table is escaped
    is_protected = np.zeros(len(text.values), bool)
    is_protected[[text.offsets[sentence] + position for sentence, position in protected]] = True

    positions = np.arange(len(text.values))
    stops = np.union1d(text.offsets, positions[is_protected])
    room = np.where(is_protected, 1, stops[stops.searchsorted(positions, "right")] - positions)
    ends = ranges(positions + 1, positions + 1 + np.minimum(room, table.longest_source))
    starts = ends.owners
    spans = ranges(starts, ends.values)
    words = Ragged(spans.offsets, text.values[spans.values])
    keys = row_keys(Ragged(words.offsets, word_keys(vocabulary)[words.values]))
    keys[is_protected[starts]] += np.uint64(1)  # which no table has
    keys, firsts, phrase = np.unique(keys, return_index=True, return_inverse=True)
    sentence = text.owners[starts]
    return Phrases(
        vocabulary=vocabulary,
        plain=plain,
        words=words.take(firsts),
        keys=keys,
        protected=is_protected[starts[firsts]],
        sentence=sentence,
        start=starts - text.offsets[sentence],
        phrase=phrase,
    )


def look_up(table: Table, phrases: Phrases) -> Pairs:
    entries = table.entries(phrases.keys)
    targets = table.words.take(entries.values)
    numbers, words = np.unique(targets.values, return_inverse=True)
    return Pairs(
        entries.owners, entries.values, table.spell(numbers), Ragged(targets.offsets, words)
    )


def keep_best(pairs: Pairs, estimates: Array, limit: int, spared: Sequence[Sequence[str]]) -> Pairs:
    """Keep `limit` pairs of each phrase, and any whose target occurs in a `spared` sentence."""
    order = np.lexsort((-estimates, pairs.phrase))
    ranks = np.arange(len(order)) - pairs.phrase.searchsorted(pairs.phrase)
    kept = ranks < limit
    if spared and len(order):
        kept |= _occurs_in(spared, pairs)[order]
    return pairs.take(order[kept])


def _occurs_in(sentences: Sequence[Sequence[str]], pairs: Pairs) -> Array:
    text = Ragged.from_lengths(
        [len(sentence) for sentence in sentences],
        word_keys([word for sentence in sentences for word in insert_placeholders(sentence)]),
    )
    starts = np.arange(len(text.values))
    ends = np.minimum(text.offsets[text.owners + 1], starts + pairs.words.lengths.max())
    spans = ranges(starts + 1, ends + 1)
    ngrams = ranges(spans.owners, spans.values)
    keys = word_keys(insert_placeholders(map(unescape, pairs.vocabulary)))
    return np.isin(
        row_keys(Ragged(pairs.words.offsets, keys[pairs.words.values])),
        row_keys(Ragged(ngrams.offsets, text.values[ngrams.values])),
    )


def complete(table: Table, phrases: Phrases, pairs: Pairs) -> Pairs:
    """Replace each pair that has placeholders by its fillings, and copy untranslatable words.

    As in Moses, a word is copied if it has no translation alone, even if a longer phrase has it.
    """
    numbers = {word: number for number, word in enumerate(pairs.vocabulary)}
    placeholders = [numbers[name] for name in PRONOUNS if name in numbers]
    has_placeholder = np.zeros(len(pairs.phrase), bool)
    has_placeholder[pairs.words.owners[np.isin(pairs.words.values, placeholders)]] = True

    added: list[tuple[int, int, Sequence[str]]] = []  # phrase, entry, words
    unfilled = pairs.take(np.flatnonzero(has_placeholder))
    links = links_of(table, phrases, unfilled)
    for row, (phrase, entry) in enumerate(zip(unfilled.phrase, unfilled.entry, strict=True)):
        source = [phrases.plain[word] for word in phrases.words.row(phrase)]
        target = [pairs.vocabulary[word] for word in unfilled.words.row(row)]
        added += [(phrase, entry, words) for words in fillings(target, source, links.row(row))]
    for phrase in np.setdiff1d(np.flatnonzero(phrases.words.lengths == 1), pairs.phrase):
        added.append((phrase, COPIED, [escape(phrases.plain[phrases.words.row(phrase)[0]])]))

    rows = [[numbers.setdefault(word, len(numbers)) for word in words] for _, _, words in added]
    kept = pairs.take(np.flatnonzero(~has_placeholder))
    joined = replace(
        kept,
        phrase=np.append(kept.phrase, np.array([phrase for phrase, _, _ in added], np.int64)),
        entry=np.append(kept.entry, np.array([entry for _, entry, _ in added], np.int64)),
        vocabulary=list(numbers),
        words=kept.words.followed_by(Ragged.from_rows(rows)),
    )
    return joined.take(joined.phrase.argsort(kind="stable"))


def links_of(table: Table, phrases: Phrases, pairs: Pairs) -> Ragged:
    """Each pair's (source, target) links: the table's or, failing that, along the diagonal."""
    entries = np.maximum(pairs.entry, 0)
    given = table.links.take(entries)
    target_lengths = pairs.words.lengths
    positions = ranges(np.zeros_like(target_lengths), target_lengths)
    owners = positions.owners
    source_lengths = phrases.words.lengths[pairs.phrase]
    sources = (2 * positions.values + 1) * source_lengths[owners] // (2 * target_lengths[owners])
    diagonal = Ragged(positions.offsets, np.column_stack([sources, positions.values]))
    guessed = (pairs.entry == COPIED) | (given.lengths == 0)
    return given.followed_by(diagonal).take(np.arange(len(entries)) + len(entries) * guessed)


def reordering_scores(table: Table, reordering: Table, phrases: Phrases, pairs: Pairs) -> Array:
    """[pairs, 6] natural logs; zeros for a pair that the reordering table lacks, as in Moses."""
    entries = reordering.entries(phrases.keys).values
    keys, firsts = np.unique(reordering.pair_keys[entries], return_index=True)
    wanted = table.pair_keys[pairs.entry]
    places = keys.searchsorted(wanted)
    found = (pairs.entry != COPIED) & (places < keys.searchsorted(wanted, "right"))
    scores = np.zeros((len(wanted), 6))
    scores[found] = reordering.scores[entries[firsts[places[found]]]]
    return scores
