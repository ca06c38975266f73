from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docdecoder.core.document import Replacement, apply_replacements
from docdecoder.pipeline.propose.spans import compose, edit_words


def edits_of(text):
    bounds = st.lists(st.integers(0, len(text)), max_size=6).map(sorted)
    spans = bounds.map(lambda own: dict(zip(own[::2], own[1::2], strict=False)).items())
    return spans.flatmap(
        lambda own: st.tuples(*(st.text("XY", max_size=3).map(lambda new, span=span: Replacement(*span, new)) for span in own))
    )  # fmt: skip


@settings(max_examples=400)
@given(st.data())
def test_a_composed_edit_does_what_its_parts_do_in_turn(data):
    seed = text = "abcdefgh"
    whole = ()
    for _ in range(3):
        edit = data.draw(edits_of(text))
        whole, text = compose(whole, edit, text), apply_replacements(text, edit)
        assert all(one.end <= other.start for one, other in pairwise(whole))
        assert apply_replacements(seed, whole) == text


def test_edits_that_do_not_meet_keep_their_own_spans():
    earlier, later = (Replacement(0, 2, "Elle"),), (Replacement(9, 13, "verte"),)
    assert compose(earlier, later, "Elle est vert.") == ((0, 2, "Elle"), (7, 11, "verte"))


@pytest.mark.parametrize(
    ("text", "edit", "words"),
    [
        ("Il est vert.", [(0, 2, "Elle"), (11, 11, "e")], ("Il … vert", "Elle … verte")),
        ("Voici le directeur.", [(6, 8, "la"), (15, 18, "rice")], ("le directeur", "la directrice")),
        ('Er sagte "ja".', [(9, 10, "„"), (12, 13, "“")], ('" … "', "„ … “")),
    ],
)  # fmt: skip
def test_a_finding_shows_whole_words(text, edit, words):
    assert edit_words(text, tuple(map(Replacement._make, edit))) == words


def test_a_neutral_form_is_shown_as_a_whole_word():
    edit = Replacement(2, 2, "·elle"), Replacement(13, 13, "·e")
    assert edit_words("Il est un ami.", edit) == ("Il … ami", "Il·elle … ami·e")
