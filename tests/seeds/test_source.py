import pytest
from hypothesis import given
from hypothesis import strategies as st

from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Span
from docdecoder.seeds.cutting import cut_to_size
from docdecoder.seeds.given import draft_first, most_faithful
from docdecoder.seeds.nmt.families import GAP
from docdecoder.seeds.nmt.masking import Mask, Wording
from docdecoder.seeds.nmt.spelling import Speller
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import Hypothesis


def source(text, *protected):
    return Source(plain_sentence(text), protected)


@pytest.mark.parametrize(
    ("text", "verbatim"),
    [
        (
            "See www.example.org/a_b, or write to a.b@example.org.",
            ["www.example.org/a_b", "a.b@example.org"],
        ),
        ("Use ${name}, %(count)d, %1$s and {0}.", ["${name}", "%(count)d", "%1$s", "{0}"]),
        ("Set max_size in /etc/app/main.conf.", ["max_size", "/etc/app/main.conf"]),
        ("Done 👨‍👩‍👧 🇫🇷 1️⃣", ["👨‍👩‍👧", "🇫🇷", "1️⃣"]),
        ("A 5% rise, and/or 100%sure, in the 1990s.", []),
    ],
)
def test_verbatim_spans(text, verbatim):
    assert [text[start:end] for start, end in source(text).verbatim] == verbatim


@pytest.mark.parametrize(
    ("text", "translation", "lost"),
    [
        ("It costs 1,250.50 euros.", "Cela coûte 1 250,50 euros.", []),
        ("Come at 6 pm.", "Venez à 18 heures.", []),
        ("Come at 6:00.", "Venez à 6 h.", []),
        ("In the 1960s.", "Dans les années 60.", []),
        ("I have 3 cats.", "J'ai trois chats.", []),
        ("Room 12 is free.", "La salle 120 est libre.", ["12"]),
        ("From 4 to 17.", "À partir de 4.", ["17"]),
        ("Hello {name} and {name}.", "Bonjour { name }.", ["{name}"]),
        ("Good morning", "...", ["Good", "morning"]),
    ],
)
def test_losses(text, translation, lost):
    assert source(text).losses(translation, "fr") == lost


WORDS = ["the", "Łódź", "João", "naïve", "{x}", "🎉", "X1", "12", "m²", "<b>", "a@b.org", "~", "."]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=25), st.booleans())
def test_a_model_that_copies_gives_the_source_back(words, strict):
    text = " ".join(words)
    mask = Mask(source(text), str.isascii, Wording.STRICT if strict else Wording.PLAIN)
    assert mask.text.isascii()
    assert mask.restore(mask.text) == text
    assert not mask.lost(mask.text)
    assert not mask.repeats(mask.text)


def test_a_protected_span_is_hidden_and_missed():
    mask = Mask(source("Run make all now.", Span(4, 12)), str.isascii)
    assert mask.text == "Run X1 now."
    assert mask.lost("Lancez maintenant.") == ["make all"]
    assert mask.hide("Lancez make all.") == "Lancez X1."


@given(
    st.lists(
        st.sampled_from(["word", "and", "then,", "7", "{a}", "end;"]), min_size=1, max_size=400
    )
)
def test_cutting_keeps_every_word_in_place(words):
    text = " ".join(words)
    parts = cut_to_size(source(text))
    assert " ".join(part.text for _, part in parts) == text
    assert all(text.startswith(part.text, offset) for offset, part in parts)
    assert all(len(part.sentence.words) <= 80 for _, part in parts)


@pytest.mark.parametrize(
    ("language", "damaged", "mended"),
    [
        ("fr", "?a marche. Une ?uvre na?ve.", "Ça marche. Une œuvre naïve."),
        ("fr", "? demain !", "À demain !"),
        ("fr", "?tes-vous là", "Êtes-vous là"),
        ("de", "Das ?l der ?rzte in ?sterreich", "Das Öl der Ärzte in Österreich"),
    ],
)
def test_letters_without_a_token_come_back(language, damaged, mended):
    speller = Speller(language, lambda letter: letter not in "ÀÇÊÔŒœïÄÖ")
    assert speller.mend(damaged.replace("?", GAP)) == mended


def test_a_given_hypothesis_that_loses_something_cannot_win():
    hypotheses = [
        Hypothesis("", 0),
        Hypothesis("Porte fermée.", -1),
        Hypothesis("Porte 4 fermée.", -9),
    ]
    assert most_faithful(source("Gate 4 is shut."), hypotheses, "fr") == hypotheses[2:]


def test_an_address_that_every_hypothesis_drops_is_appended():
    (kept,) = most_faithful(source("See https://example.org now."), [Hypothesis("Voyez.")], "fr")
    assert kept.text == "Voyez. https://example.org"


def test_a_draft_stays_first_and_whole_whatever_it_drops():
    english = source("See https://example.org at gate 4.")
    better, worse = Hypothesis("Voyez https://example.org porte 4.", -2), Hypothesis("Voyez.", -3)
    found = draft_first(english, "Voyez porte 4.", [better, worse], "fr")
    assert found == [Hypothesis("Voyez porte 4.", -2), better]
