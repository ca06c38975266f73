import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.core.errors import InputError, UsageError
from docdecoder.training.corpus.alignment import MAX_ALIGNED_TOKENS, align_words, symmetrize
from docdecoder.training.corpus.links import AlignedCorpus, read_links, write_links
from docdecoder.training.corpus.text import Corpus

# The first, unlinked pair moves the second off position 0.
SOURCE = Corpus.from_sentences([["s"], ["s"] * 5])
TARGET = Corpus.from_sentences([["t"] * 2, ["t"] * 5])

link_sets = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=8)


def joined(forward, backward):
    corpora = (
        AlignedCorpus(
            SOURCE, TARGET, np.array(sorted(links), "i").reshape(-1, 2) + np.int32([1, 2])
        )
        for links in (forward, backward)
    )
    unlinked, links = symmetrize(*corpora).sentence_links()
    assert unlinked == []
    return set(links)


@pytest.mark.parametrize(
    ("forward", "backward", "expected"),
    [
        pytest.param({(0, 0), (0, 1)}, {(0, 0)}, {(0, 0), (0, 1)}, id="grows"),
        pytest.param(
            {(3, 3), (2, 3), (1, 3)}, {(3, 3)}, {(3, 3), (2, 3), (1, 3)}, id="grows backwards twice"
        ),
        pytest.param(
            {(0, 0), (4, 1), (1, 1)}, {(0, 0), (4, 1)}, {(0, 0), (4, 1), (1, 1)}, id="diagonal"
        ),
        pytest.param({(0, 0), (1, 1), (0, 1)}, {(0, 0), (1, 1)}, {(0, 0), (1, 1)}, id="both taken"),
        pytest.param({(0, 0), (0, 4)}, {(0, 0), (3, 2)}, {(0, 0), (3, 2)}, id="final needs both"),
        pytest.param({(2, 4)}, {(2, 0)}, {(2, 4)}, id="forward first"),
    ],
)
def test_grow_diag_final_and(forward, backward, expected):
    assert joined(forward, backward) == expected


@given(link_sets, link_sets)
def test_the_result_lies_between_intersection_and_union(forward, backward):
    links = joined(forward, backward)
    assert forward & backward <= links <= forward | backward
    for i, j in (forward | backward) - links:
        assert any(i == source or j == target for source, target in links)


def test_eflomal_finds_reordered_words_whatever_their_case():
    rng = np.random.default_rng(0)
    numbers = [rng.permutation(12)[:4] for _ in range(400)]  # with 60, the sampler can get stuck
    source = [[f"{rng.choice(['s', 'S'])}{n}" for n in row] for row in numbers]
    target = [[f"t{n}" for n in row[[0, 2, 1, 3]]] for row in numbers]
    too_long = ["s1"] * (MAX_ALIGNED_TOKENS + 1)
    texts = (Corpus.from_sentences([[], too_long, *side]) for side in (source, target))
    empty, overlong, *links = align_words(*texts).sentence_links()
    assert empty == overlong == []
    assert links.count([(0, 0), (1, 2), (2, 1), (3, 3)]) >= 380


def test_a_corpus_with_nothing_to_align_is_refused():
    with pytest.raises(UsageError, match="no sentence pair can be aligned"):
        align_words(Corpus.from_sentences([["a"], []]), Corpus.from_sentences([[], ["b"]]))


def test_links_are_read_in_any_order_and_written_sorted(tmp_path):
    (tmp_path / "in").write_bytes(b"\r\n4-0  0-3\t0-1 0-3 \r\n")
    write_links(tmp_path / "out", read_links(tmp_path / "in", SOURCE, TARGET))
    assert (tmp_path / "out").read_text() == "\n0-1 0-3 4-0\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0\n", "has 1 lines, but the corpus has 2"),
        ("0-0\n1-1 2:2\n", r"links:2: '2:2' is not a link"),
        ("0-0\n0-99999999999\n", "links:2: .* is not a link"),
        ("1-0\n0-0\n", r"links:1: '1-0' is outside sentences of 1 and 2 tokens"),
    ],
)
def test_bad_links_are_refused_by_line(tmp_path, content, message):
    (tmp_path / "links").write_text(content)
    with pytest.raises(InputError, match=message):
        read_links(tmp_path / "links", SOURCE, TARGET)
