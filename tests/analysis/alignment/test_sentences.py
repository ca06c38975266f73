from hypothesis import example, given
from hypothesis import strategies as st

from docdecoder.analysis.alignment.sentences import align_sentences

SENTENCES = st.lists(st.text(max_size=40), min_size=1, max_size=12)


def test_split_and_joined_sentences():
    source = [
        "Maria arrived in 1987, and she soon opened a small bakery by the harbour.",
        "It failed.",
        "Nobody came.",
        "Why did the people of Brest stay away for so long?",
    ]
    target = [
        "Maria est arrivée en 1987.",
        "Elle a vite ouvert une petite boulangerie près du port.",
        "Ce fut un échec, personne ne vint.",
        "Pourquoi les habitants de Brest sont-ils restés si longtemps à l'écart ?",
    ]
    assert align_sentences(source, target) == [
        (range(0, 1), range(0, 2)),
        (range(1, 3), range(2, 3)),
        (range(3, 4), range(3, 4)),
    ]


def test_anchors_decide_where_lengths_cannot():
    source = ["Xx 11 xxx.", "Xx 22 xxx.", "Xx 33 xxx."]
    assert align_sentences(source, ["Yy 11 yyy yyyy.", "Yy 22 yy 33 yy."])[0][0] == range(1)
    assert align_sentences(source, ["Yy 11 yy 22 yy.", "Yy 33 yyy yyyy."])[0][0] == range(2)


@given(SENTENCES, SENTENCES)
@example(["a"] * 3, ["b"] * 200)
@example(["a" * 99] + ["a"] * 80, ["b"] * 60 + ["b" * 99])
def test_groups_cover_both_sides_in_order(source, target):
    groups = align_sentences(source, target)
    assert all(left and right for left, right in groups)
    assert [i for left, _ in groups for i in left] == list(range(len(source)))
    assert [j for _, right in groups for j in right] == list(range(len(target)))


def test_an_empty_side_has_no_groups():
    assert align_sentences([], ["Oui."]) == align_sentences(["Yes."], []) == []
