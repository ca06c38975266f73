import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from docdecoder.core.document import Span
from docdecoder.languages.fr.placeholders import fillings
from docdecoder.languages.tokens import (
    bilingual_tokens,
    detokenize,
    escape,
    tokenize,
    tokenize_with_offsets,
    unescape,
)

MOSES = {language: MosesTokenizer(language) for language in ("en", "fr", "de")}
PIECES = [*"  ..,'\"-(5aé?", "Mr", "No", "it", "The", "'s", "U.S", "...", "l'", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from(list(MOSES)))
def test_tokens_are_those_of_sacremoses(text, language):
    assert tokenize(text, language) == MOSES[language].tokenize(text, escape=False)
    tokens = tokenize_with_offsets(text, language)
    assert [text[slice(*token.span)] for token in tokens] == tokenize(text, language)


@given(st.text())
def test_any_text_gets_ordered_offsets(text):
    edges = [edge for token in tokenize_with_offsets(text, "en") for edge in token.span]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L’homme dit “oui”", ["L'", "homme", "dit", '"', "oui", '"']),
        ("les cafe\u0301s ouv\u00adrent", ["les", "cafés", "ouvrent"]),
        ("👩‍💻, 🇫🇷", ["👩‍💻", ",", "🇫🇷"]),
        ("un DOTMULTI, oui.", ["un", "DOTMULTI,", "oui", "."]),
    ],
)
def test_typography(text, expected):
    assert tokenize(text, "fr") == expected


def test_a_protected_span_is_one_token_as_written():
    tokens = tokenize_with_offsets("Use f(“a”, b)'s re{0}", "en", [Span(4, 13), Span(18, 21)])
    assert [token.text for token in tokens] == ["Use", "f(“a”, b)", "'s", "re", "{0}"]
    assert [token.protected for token in tokens] == [False, True, False, False, True]


@pytest.mark.parametrize(
    ("tokens", "language", "expected"),
    [
        (["Qu'", "a", "@-@", "t", "(", "x  y", ")", "?"], "fr", "Qu'a-t (x  y) ?"),
        (["«", "oui", "»", ",", "&amp;"], "fr", "« oui », &amp;"),
        (["¿", "«", "Sí", "»", "?"], "es", "¿«Sí»?"),
        ([], "de", ""),
    ],
)
def test_detokenising(tokens, language, expected):
    text, spans = detokenize(tokens, language)
    assert text == expected
    assert [text[start:end] for start, end in spans] == [t.replace("@", "") for t in tokens]


@given(st.lists(st.sampled_from([*"&|<>'\"[]a;", "&amp;", "&#91;"])).map("".join))
def test_escapes_are_those_of_moses_and_can_be_undone(text):
    assert escape(text) == MOSES["en"].escape_xml(text)
    assert unescape(escape(text)) == text


def test_bilingual_tokens():
    tokens = bilingual_tokens(["of", "the", "sea"], ["ne", "du", "lac"], [(2, 2), (1, 1), (0, 1)])
    assert tokens == ["ne|", "du|of|the", "lac|sea"]


def test_a_phrase_full_of_placeholders_has_few_fillings_and_none_left():
    filled = fillings(["UCPRONOUN-PL"] * 30, ["They"], [])
    assert len(filled) == 8
    assert filled[0] == ("Ils",) * 30
    assert {word for words in filled for word in words} == {"Ils", "Elles"}


def test_only_the_feminine_can_follow_a_preposition():
    assert fillings(["d&apos;", "LCPRONOUN-PL"], ["them"], [(0, 1)]) == [("d&apos;", "elles")]
