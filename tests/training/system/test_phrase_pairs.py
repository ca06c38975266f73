import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.training.corpus.links import AlignedCorpus
from docdecoder.training.corpus.text import Corpus
from docdecoder.training.system.extraction import (
    MAX_SOURCE_WORDS,
    MAX_TARGET_WORDS,
    extract_occurrences,
    index_links,
    unpack_links,
)
from docdecoder.training.system.phrase_scoring import (
    TABLE_LIMIT,
    WELL_ATTESTED,
    good_turing_discounts,
    score_phrases,
)
from docdecoder.training.system.phrase_tables import write_tables


@st.composite
def sentence_pairs(draw):
    source = draw(st.lists(st.sampled_from("abc"), max_size=7))
    target = draw(st.lists(st.sampled_from("xyz"), max_size=9))
    cells = list(product(range(len(source)), range(len(target))))
    return source, target, draw(st.sets(st.sampled_from(cells), max_size=7)) if cells else set()


corpora = st.lists(sentence_pairs(), min_size=1, max_size=4)


def aligned(pairs):
    source, target = (Corpus.from_sentences(pair[side] for pair in pairs) for side in (0, 1))
    links = [
        (source.starts[number] + i, target.starts[number] + j)
        for number, pair in enumerate(pairs)
        for i, j in sorted(pair[2])
    ]
    return AlignedCorpus(source, target, np.array(links, np.int32).reshape(-1, 2))


def spans(words, longest):
    ends = range(len(words) + 1)
    return [range(start, end) for start, end in product(ends, ends) if 0 < end - start <= longest]


def brute_force(source, target, links):
    """Every box that holds a link and shares no row or column with a link outside it."""
    points = {*links, (-1, -1), (len(source), len(target))}
    orientations = {(True, False): 0, (False, True): 1}
    for rows, columns in product(spans(source, MAX_SOURCE_WORDS), spans(target, MAX_TARGET_WORDS)):
        inside = sorted((i - rows.start, j - columns.start) for i, j in links if i in rows)
        if inside and all((i in rows) == (j in columns) for i, j in links):
            left, right = rows.start - 1, rows.stop
            before = (left, columns.start - 1) in points, (right, columns.start - 1) in points
            after = (right, columns.stop) in points, (left, columns.stop) in points
            yield rows, columns, inside, orientations.get(before, 2), orientations.get(after, 2)


def written_tables(folder, pairs, **settings):
    """{(source, target): (four scores, links, six reordering scores)}."""
    corpus, paths = aligned(pairs), (folder / "phrases", folder / "reordering")
    write_tables(*paths, score_phrases(corpus, **settings), corpus)
    table = {}
    for first, second in zip(*(path.read_text().splitlines() for path in paths), strict=True):
        source, target, scores, links = first.split(" ||| ")
        *pair, reordering = second.split(" ||| ")
        assert pair == [source, target] and (source, target) not in table
        table[source, target] = (
            [*map(float, scores.split())],
            links,
            [*map(float, reordering.split())],
        )
    return table


@given(corpora)
def test_extraction_matches_brute_force(pairs):
    corpus = aligned(pairs)
    expected = [
        (top + rows.start, len(rows), left + columns.start, len(columns), *rest)
        for pair, top, left in zip(pairs, corpus.source.starts, corpus.target.starts, strict=False)
        for rows, columns, *rest in brute_force(*pair)
    ]
    found = [
        (
            *pair[["source_start", "source_length", "target_start", "target_length"]].item(),
            unpack_links(int(pair["links"])),
            pair["to_previous"],
            pair["to_next"],
        )
        for length in range(1, MAX_SOURCE_WORDS + 1)
        for pair in extract_occurrences(index_links(corpus), length)
    ]
    assert sorted(found) == sorted(expected)


def lexical_weight(word_pairs, words, given_words, links):
    def w(word, given_word):
        total = sum(count for (_, other), count in word_pairs.items() if other == given_word)
        return word_pairs[word, given_word] / total

    partners = [[given_words[j] for i, j in links if i == at] or [None] for at in range(len(words))]
    return math.prod(
        np.mean([w(word, other) for other in others])
        for word, others in zip(words, partners, strict=True)
    )


@given(corpora)
def test_scores_match_plain_counting(tmp_path_factory, pairs):
    occurrences, word_pairs = defaultdict(list), Counter()
    for source, target, links in pairs:
        for rows, columns, *rest in brute_force(source, target, links):
            key = " ".join(source[i] for i in rows), " ".join(target[j] for j in columns)
            occurrences[key].append(rest)
        word_pairs.update((source[i], target[j]) for i, j in links)
        word_pairs.update((s, None) for i, s in enumerate(source) if all(i != k for k, _ in links))
        word_pairs.update((None, t) for j, t in enumerate(target) if all(j != k for _, k in links))
    reversed_pairs = Counter({pair[::-1]: count for pair, count in word_pairs.items()})
    counts = {key: len(found) for key, found in occurrences.items()}
    discounts = good_turing_discounts(np.bincount([*counts.values(), 99]))

    table = written_tables(tmp_path_factory.mktemp("tables"), pairs)

    assert {source for source, _ in table} == {source for source, _ in counts}
    for (source, target), (scores, spelt_links, reordering) in table.items():
        found = occurrences[source, target]
        links = [tuple(map(int, link.split("-"))) for link in spelt_links.split()]
        all_links = [inside for inside, *_ in found]
        assert all_links.count(links) == max(map(all_links.count, all_links))
        smoothed = len(found) * discounts[min(len(found), 10)]
        expected = [
            smoothed / sum(count for key, count in counts.items() if key[1] == target),
            lexical_weight(word_pairs, source.split(), target.split(), links),
            smoothed / sum(count for key, count in counts.items() if key[0] == source),
            lexical_weight(
                reversed_pairs, target.split(), source.split(), [k[::-1] for k in links]
            ),
        ]
        assert scores == pytest.approx(expected, rel=1e-4)
        seen = [sum(o[side] == kind for o in found) for side in (1, 2) for kind in range(3)]
        assert reordering == pytest.approx([(n + 0.5) / (len(found) + 1.5) for n in seen], rel=1e-4)


def test_good_turing_factors_rise_to_one():
    # 2 * 200 / 1000 and 3 * 100 / (2 * 200); 4 * 10 / (3 * 100) would fall, 5 * 10 / 40 pass one.
    factors = good_turing_discounts(np.array([0, 1000, 200, 100, 10, 10, 0, 0, 0, 0, 0, 0]))
    assert list(factors[1:]) == pytest.approx([0.4, 0.75, 0.75, *[1] * 7], abs=1e-3)


def word_pair(source, target):
    return [source], [target], {(0, 0)}


def test_the_commonest_translations_stay_and_keep_their_probabilities(tmp_path):
    pairs = [word_pair("a", f"x{count}") for count in range(1, 41) for _ in range(count)]
    table = written_tables(tmp_path, pairs)
    assert set(table) == {("a", f"x{count}") for count in range(41 - TABLE_LIMIT, 41)}
    assert table["a", "x40"][0][2] == pytest.approx(40 / len(pairs), rel=1e-4)


def test_a_pair_seen_once_goes_only_beside_a_well_attested_one(tmp_path):
    pairs = [word_pair("a", "x")] * WELL_ATTESTED + [word_pair("a", "y"), word_pair("b", "y")]
    assert set(written_tables(tmp_path, pairs)) == {("a", "x"), ("b", "y")}


@pytest.mark.parametrize(("room", "longest"), [(0, 1), (4, 1), (5, 2), (6, 3)])
def test_singletons_of_long_phrases_go_first(tmp_path, room, longest):
    pair = list("abc"), list("xyz"), {(0, 0), (1, 1), (2, 2)}
    table = written_tables(tmp_path, [pair], max_singletons=room)
    assert max(len(source.split()) for source, _ in table) == longest
