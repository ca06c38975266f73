from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.alignment.hmm import link_posteriors
from docdecoder.analysis.alignment.lexicon import load_lexicon, serialize_lexicon
from docdecoder.analysis.words import plain_sentence, table_form
from docdecoder.core.errors import ModelError, UsageError
from docdecoder.languages.registry import load_aligner, load_analyzer
from docdecoder.training.aligner.train import sample_pairs, train_lexicon
from docdecoder.training.corpus.preparation import ParallelFiles


def linked(aligner, source, target):
    left, right = plain_sentence(source), plain_sentence(target)
    return {(left.words[i].form, right.words[j].form) for i, j in aligner.align(left, right)}


def posteriors_by_enumeration(emissions, unlinked, jumps):
    words, positions = emissions.shape
    reach = len(jumps) // 2

    def jump(distance):
        return jumps[distance + reach] if abs(distance) <= reach else jumps[0]

    mass, total = np.zeros_like(emissions), 0.0
    for path in product([None, *range(positions)], repeat=words):
        weight, last = 1.0, -1
        for word, position in enumerate(path):
            if position is None:
                weight *= unlinked[word]
            else:
                weight *= jump(position - last) * emissions[word, position]
                last = position
        weight *= jump(positions - last)
        total += weight
        for word, position in enumerate(path):
            if position is not None:
                mass[word, position] += weight
    return mass / total


@given(st.integers(1, 4), st.integers(1, 5), st.integers(0, 1000))
def test_posteriors_equal_enumeration(words, positions, seed):
    random = np.random.default_rng(seed)
    emissions, unlinked = random.lognormal(0, 3, (words, positions)), random.random(words) + 0.01
    jumps = np.array([0.01, 0.05, 0.1, 0.6, 0.2])
    expected = posteriors_by_enumeration(emissions, unlinked, jumps)
    np.testing.assert_allclose(link_posteriors(emissions, unlinked, jumps), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("language", "source", "target", "links"),
    [
        ("fr", "I sold it to the old woman.", "Je l'ai vendue à la vieille femme.", "it l'"),
        ("fr", "Is it a green house?", "Est-elle une maison verte ?", "it elle, house maison"),
        (
            "de",
            "Because they have never seen the city.",
            "Weil sie die Stadt nie gesehen haben.",
            "they sie, city Stadt, seen gesehen",
        ),
        ("de", "The village school is closed.", "Die Dorfschule ist zu.", "school Dorfschule"),
        ("es", "She bought a red car.", "Compró un coche rojo.", "car coche, red rojo"),
        ("es", "I want to sell them.", "Quiero venderlas.", "them venderlas"),
        ("de", "My brother has painted it.", "Mein Bruder hat sie gestrichen.", "it sie"),
        # Nouns that no table has seen.
        (
            "fr",
            "Yesterday the farrier paid the glazier.",
            "Hier, la ferrante a payé la vitrière.",
            "farrier ferrante, glazier vitrière",
        ),
        (
            "de",
            "The wheelwright has thanked the cooper.",
            "Die Stellmacherin hat der Böttcherin gedankt.",
            "wheelwright Stellmacherin, cooper Böttcherin",
        ),
        (
            "es",
            "The locksmith spoke with the beekeeper.",
            "La cerrajera habló con la apicultora.",
            "locksmith cerrajera, beekeeper apicultora",
        ),
        # A language without a table.
        (
            "it",
            "In 2019 Maria visited the national museum.",
            "Nel 2019 Maria ha visitato il museo nazionale.",
            "Maria Maria, museum museo, national nazionale",
        ),
    ],
)
def test_words_reach_their_translations(language, source, target, links):
    wanted = {tuple(link.split()) for link in links.split(", ")}
    assert wanted <= linked(load_aligner(language), source, target)


def test_an_object_pronoun_is_not_taken_for_an_article():
    source = load_analyzer("en").parse(["The thieves had stolen them from the museums."])[0]
    target = load_analyzer("fr").parse(["Les voleurs les avaient volées dans les musées."])[0]
    assert {(0, 0), (4, 2), (6, 6)} <= set(load_aligner("fr").align(source, target))


@given(st.text(max_size=60), st.text(max_size=60))
def test_links_are_sorted_and_in_range(source, target):
    left, right = plain_sentence(source), plain_sentence(target)
    links = load_aligner("de").align(left, right)
    assert links == sorted(set(links))
    assert all(0 <= i < len(left.words) and 0 <= j < len(right.words) for i, j in links)


def test_a_very_long_pair_is_aligned_in_parts():
    sentence = plain_sentence(" ".join(map(str, range(1000, 1600))))
    assert Aligner().align(sentence, sentence) == [(i, i) for i in range(600)]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Qu’est-ce qu'il a aujourd'hui ?", "qu' est - ce qu' il a aujourd'hui ?"),
        ("It's 3.5, isn't it...", "it 's 3.5 , is n't it ..."),
    ],
)
def test_tokens(text, keys):
    words = plain_sentence(text).words
    assert [table_form(word.form) for word in words] == keys.split()
    assert all(text[word.start : word.end] == word.form for word in words)


def test_a_trained_table_is_stored_and_overrules_word_order(tmp_path):
    pytest.importorskip("eflomal")
    nouns = {"dog": "koira", "cat": "mirri", "house": "talo", "tree": "puu", "bird": "lintu"}
    colours = {"red": "punainen", "blue": "sininen", "green": "vihreä", "black": "musta"}
    pairs = [(f"{c} {n}", f"{colours[c]} {nouns[n]}") for c, n in product(colours, nouns)]
    path = tmp_path / "table.safetensors"
    path.write_bytes(serialize_lexicon(train_lexicon([*pairs, *nouns.items(), ("", "tyhjä")] * 20)))
    aligner = Aligner(load_lexicon(path))
    assert linked(aligner, "dog cat", "mirri koira") == {("dog", "koira"), ("cat", "mirri")}


def test_an_empty_corpus_is_refused():
    with pytest.raises(UsageError, match="no sentence pairs"):
        train_lexicon([("", "")])


def test_a_corpus_is_sampled_evenly(tmp_path):
    path = tmp_path / "numbers"
    path.write_text("".join(f"{number}\n" for number in range(10)))
    assert [left for left, _ in sample_pairs([ParallelFiles(path, path)], 3)] == ["0", "4", "7"]


@pytest.mark.parametrize(("version", "message"), [("2", "newer"), ("1", "not an aligner's table")])
def test_foreign_tables_are_refused(tmp_path, version, message):
    save_file({"weights": np.zeros(1)}, tmp_path / "table", metadata={"version": version})
    with pytest.raises(ModelError, match=message):
        load_lexicon(tmp_path / "table")
