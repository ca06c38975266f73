"""Single words: the ending trees, the lattice's arcs and a user's own forms."""

import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.core.document import apply_replacements
from docdecoder.core.errors import InputError, ModelError, UsageError
from docdecoder.languages.inflection.endings import (
    EndingTree,
    apply_change,
    describe_change,
    load_trees,
    save_trees,
)
from docdecoder.languages.registry import LANGUAGES, load_morphology

words = st.text("abcä", min_size=1, max_size=6)


@given(st.dictionaries(words, st.sampled_from("MFN"), min_size=1))
def test_a_tree_gives_its_examples_their_labels(examples):
    tree = EndingTree.fit(examples)
    assert {word: tree.predict(word) for word in examples} == examples


@given(words, words)
def test_a_described_change_can_be_applied(word, changed):
    assert apply_change(word, describe_change(word, changed)) == changed


def test_trees_come_back_from_their_file_unless_it_is_newer(tmp_path):
    path = tmp_path / "trees.safetensors"
    save_trees(path, {"noun": EndingTree.fit({"nation": "F", "ration": "F", "bâton": "M"})})
    assert load_trees(path)["noun"].predict("station") == "F"
    save_file({"x": np.zeros(1)}, path, {"endings": json.dumps({"version": 99})})
    with pytest.raises(ModelError, match="newer"):
        load_trees(path)


@pytest.mark.parametrize(
    ("language", "form", "expected"),
    [
        ("fr", "voitures", ("voiture", "NOUN", "Fem", "Plur")),
        ("fr", "journaux", ("journal", "NOUN", "Masc", "Plur")),
        ("fr", "livre", ("livre", "NOUN", "Masc", "Sing")),
        ("fr", "journaliste", ("journaliste", "NOUN", None, "Sing")),
        ("fr", "vendues", ("vendu", "ADJ", "Fem", "Plur")),
        ("de", "Häusern", ("Haus", "NOUN", "Neut", "Plur")),
        ("de", "zeitung", ("Zeitung", "NOUN", "Fem", "Sing")),
        ("de", "Drohnenflottendach", ("Drohnenflottendach", "NOUN", "Neut", "Sing")),
        ("es", "canciones", ("canción", "NOUN", "Fem", "Plur")),
        ("es", "problema", ("problema", "NOUN", "Masc", "Sing")),
        ("es", "agua", ("agua", "NOUN", "Fem", "Sing")),
    ],
)
def test_a_word_is_read_without_its_sentence(language, form, expected):
    assert load_morphology(language).read_alone(form)[1:5] == expected


@pytest.mark.parametrize(
    ("language", "form", "others"),
    [
        ("fr", "Le", {"La", "L'"}),
        ("fr", "chanteurs", {"chanteuses"}),
        ("fr", "vieille", {"vieux"}),
        ("fr", "table", set()),
        ("de", "Ärztin", {"Arzt", "Arztes"}),
        ("de", "zum", {"zur"}),
        ("de", "ihn", {"sie", "es"}),
        ("de", "Tisch", set()),
        ("es", "médica", {"médico"}),
        ("es", "al", {"a la"}),
        ("es", "casa", set()),
    ],
)
def test_the_arcs_of_the_lattice(language, form, others):
    assert set(load_morphology(language).other_genders(form)) == others


def test_french_feminines_of_professions(shared_data):
    lines = (
        (shared_data / "lexicons/fr/professions-en-masc-fem.tsv").read_text("utf-8").splitlines()
    )
    pairs = [line.split("\t")[1:] for line in lines]
    pairs = [pair for pair in pairs if " " not in "".join(pair)]
    morphology = load_morphology("fr")
    right = [new in (morphology.other_genders(old) or [old]) for old, new in pairs]
    assert sum(right) >= 0.95 * len(right)


def test_spanish_noun_genders_against_a_treebank(shared_data):
    with gzip.open(shared_data / "ud/es_gsd-ud-dev.conllu.gz", "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines if "\tNOUN\t" in line and "Gender=" in line]
    morphology = load_morphology("es")
    right = [f"Gender={morphology.read_alone(row[1]).gender}" in row[5] for row in rows]
    assert sum(right) >= 0.95 * len(right)


_VOCABULARY = (
    "le la l' de il -il est a le-la un der die zum sie , und Arzt el al lo es médico - ' 7 ."
)
_TAGS = "NOUN PROPN DET ADJ VERB AUX PRON ADP PUNCT"
_RELATIONS = "nsubj obj det amod conj appos cop acl xcomp advcl"
_parsed_words = st.tuples(
    *(st.sampled_from(text.split()) for text in (_VOCABULARY, _TAGS, _RELATIONS)),
    st.integers(-1, 7),
)


@pytest.mark.parametrize("language", LANGUAGES)
@given(st.lists(_parsed_words, min_size=1, max_size=8))
def test_any_parse_gives_edits_in_order_without_overlaps(language, rows):
    parsed, start = [], 0
    for form, upos, deprel, head in rows:
        head = head if head < len(rows) and head != len(parsed) else -1
        parsed.append(Word(form, start, start + len(form), form, upos, {}, head, deprel))
        start += len(form) + 1
    sentence = Sentence(" ".join(word.form for word in parsed), tuple(parsed))
    morphology = load_morphology(language)
    for index, word in enumerate(parsed):
        assert morphology.read(sentence, index).form == word.form
        for edit in (
            morphology.regender_person(sentence, index, "Fem"),
            morphology.regender_pronoun(sentence, index, "Masc"),
            morphology.replace_noun(sentence, index, "Auto rouge"),
        ):
            offsets = [offset for replacement in edit or () for offset in replacement[:2]]
            assert offsets == sorted(offsets)


@pytest.mark.parametrize(
    ("language", "forms", "versions"),
    [
        (
            "es",
            "el,la,le\n-o,-a,-e\n-or,-ora,-ore\n",
            "El *escritor es rubio. | La *escritora es rubia. | Le *escritore es rubie.",
        ),
        (
            "de",
            "# colon forms\nder\tdie\tder:die\n-\t-in\t-:in\n",
            "Der *Lehrer kommt. | Die *Lehrerin kommt. | Der:die *Lehrer:in kommt.",
        ),
        ("fr", "il elle iel\n-é -ée -é·e\n", "*Il est allé. | *Elle est allée. | *Iel est allé·e."),
        ("fr", "auteur;autrice;\n", "Un *auteur parle. | Une *autrice parle."),
    ],
)
def test_a_users_forms_are_written_and_read(parse_marked, tmp_path, language, forms, versions):
    path = tmp_path / "forms.txt"
    path.write_text(forms, encoding="utf-8")
    morphology = load_morphology(language, path)
    texts = dict(zip(("Masc", "Fem", "Neut"), versions.split(" | "), strict=False))
    for own, marked in texts.items():
        sentence, index = parse_marked(language, marked)
        assert morphology.read(sentence, index).gender == own
        for gender, expected in texts.items():
            edit = morphology.regender_person(sentence, index, gender)
            assert apply_replacements(sentence.text, edit) == expected.replace("*", "")


def test_no_neutral_change_is_made_without_all_its_forms(parse_marked):
    sentence, index = parse_marked("es", "El *rey llegó.")
    assert load_morphology("es").regender_person(sentence, index, "Neut") is None


@pytest.mark.parametrize("row", ["solo", "a b c d", "-o a", "a,,c"])
def test_a_bad_row_of_forms_is_refused_with_its_line(tmp_path, row):
    path = tmp_path / "forms.txt"
    path.write_text(f"el la le\n{row}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"forms\.txt:2: "):
        load_morphology("es", path)


def test_an_unknown_language_is_refused():
    with pytest.raises(UsageError, match="'it'"):
        load_morphology("it")
