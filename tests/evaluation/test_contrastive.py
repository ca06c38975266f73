import json

import pytest

from docdecoder.core.document import Segment
from docdecoder.core.errors import InputError
from docdecoder.evaluation.suites.contrastive import ContrastiveSet

RECORD = {
    "src_context": ["I have a car."],
    "tgt_context": ["J'ai une voiture."],
    "src": "Is it red?",
    "ref": "Est-elle rouge ?",
    "contrastive": ["Est-il rouge ?"],
    "ref_pronoun": "elle",
}
BLOCK = {
    "src": ["I have a car.", "It is green."],
    "trg": [
        {
            "correct": ["J'ai une voiture.", "Elle est verte."],
            "incorrect": ["J'ai une voiture.", "Il est vert."],
        },
        {
            "semi-correct": ["J'ai un véhicule.", "Il est vert."],
            "incorrect": ["J'ai un véhicule.", "Elle est verte."],
        },
    ],
}


def test_ranking_needs_the_context_and_a_tie_is_wrong(write):
    suite = ContrastiveSet.read(write("anaphora.json", json.dumps({"1": BLOCK})))

    def accuracy(score):
        measures = suite.rank(lambda document, texts: [score(document, text) for text in texts])
        return measures["accuracy"].score

    assert accuracy(lambda _, text: 0) == 0
    assert accuracy(lambda _, text: len(text)) == 50
    assert accuracy(lambda d, text: ("une" in d.segments[0].draft) == ("Elle" in text)) == 100
    assert suite.measure([["Elle est verte."], ["Il est verte."]])["accuracy"].score == 50


def test_a_real_model_without_context_ranks_at_chance(write, scores):
    examples = write("anaphora.json", json.dumps({"1": BLOCK}))
    decoder = ("--to", "fr", "--model", "google-t5/t5-small", "--profile", "plain", "--threads", 1)
    found = scores("contrastive", examples, *decoder)
    assert (found["items"], found["accuracy"], found["signature"]["mode"]) == (2, 50, "rank")


@pytest.mark.parametrize(
    ("translation", "accuracy", "rivals"),
    [("Elle est rouge ?", 100, 0), ("Est-il rouge ?", 0, 100), ("Quelle couleur ?", 0, 0)],
)
def test_generating_the_pronoun(write, translation, accuracy, rivals):
    suite = ContrastiveSet.read(write("examples.jsonl", json.dumps(RECORD), ""))
    context = Segment("I have a car.", draft="J'ai une voiture.", locked=True)
    assert suite.documents()[0].segments == (context, Segment("Is it red?"))
    measures = suite.measure([["J'ai une voiture.", translation]])
    assert measures["accuracy"].score == measures["accuracy_elle"].score == accuracy
    assert measures["rivals"].score == rivals


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", "", "no examples"),
        ("a.jsonl", "\n{", "a.jsonl:2: not JSON"),
        ("a.jsonl", "[" * 100_000, "nests too deeply"),
        ("a.jsonl", "[]", "not the shape"),
        ("a.jsonl", "{}", "'src_context' is missing"),
        ("a.jsonl", json.dumps(RECORD | {"contrastive": []}), "needs a source"),
        ("a.jsonl", json.dumps(RECORD | {"src": 3}), "must be strings"),
        ("a.json", "[]", "expected an object"),
        ("a.json", '{"7": {"trg": [1]}}', "block 7"),
    ],
    ids=range(9),
)
def test_bad_sets(write, name, text, message):
    with pytest.raises(InputError, match=message):
        ContrastiveSet.read(write(name, text))


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("bawden-en-fr/anaphora.json", 200),
        ("bawden-en-fr/lexical-choice.json", 200),
        ("lopes-en-fr/examples.jsonl.gz", 10_500),
        ("contrapro-en-de/examples.jsonl.gz", 9000),
    ],
)
def test_the_published_sets_accept_their_references(shared_data, name, size):
    suite = ContrastiveSet.read(shared_data / "pronouns" / name)
    assert len(suite.examples) == size
    assert all(example.accepts(example.reference) for example in suite.sample(200).examples)
