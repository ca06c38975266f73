import io
import json
import random

import numpy as np
import pytest
import torch
from safetensors.numpy import load, save

from docdecoder.core.errors import InputError, UsageError
from docdecoder.features.pronoun.feature import latent_links, make_factor
from docdecoder.features.pronoun.storage import find_network, load_network, write_network
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.search.annealer import anneal
from docdecoder.search.problem import Options, Problem
from docdecoder.search.settings import SearchSettings
from docdecoder.training.pronouns.batches import Dataset
from docdecoder.training.pronouns.module import PronounModule
from docdecoder.training.pronouns.train import train_network
from tests.features.pronoun import toy

FORMS = ["default", "paper"]


@pytest.fixture(autouse=True)
def one_thread():
    torch.set_num_threads(1)


def stories(form, count, **options):
    chance = random.Random(2)
    passages, answers = zip(*(toy.story(chance, **options) for _ in range(count)), strict=True)
    return toy.examples_of(passages, form), answers


def torch_outputs(network, examples):
    module = PronounModule("fr", network.form, network.vocabularies).eval()
    state = {name: torch.from_numpy(array) for name, array in network.weights.items()}
    module.load_state_dict({**module.state_dict(), **state})
    with torch.no_grad():
        return module(Dataset(examples, network.vocabularies, "fr").batch(np.arange(len(examples))))


@pytest.mark.parametrize("form", FORMS)
def test_links_are_learnt_without_labels(form):
    network = toy.trained(form)
    examples, answers = stories(form, 100)
    picks = [
        one.occurrence.candidates[network.link_weights(one.occurrence).argmax()] for one in examples
    ]
    assert sum(pick == (0, answer) for pick, answer in zip(picks, answers, strict=True)) >= 98


def test_the_default_form_serves_for_unseen_nouns():
    examples, _ = stories("default", 100, first_noun=1000)
    predicted = torch_outputs(toy.trained("default"), examples).genders.argmax(1)
    assert predicted.tolist() == [int(example.gender == "Fem") for example in examples]


def test_an_impersonal_pronoun_gets_no_factor():
    network = toy.trained("default")
    for example in stories("default", 20, verb="rains")[0]:
        links = latent_links(network, example.occurrence)
        assert make_factor(network, example.occurrence, links, {}.get, is_object=False) is None


def test_the_papers_form_has_the_papers_sizes():
    weights = toy.trained("paper").weights
    joined = np.hstack([weights["from_words.weight"], weights["from_antecedents.weight"]])
    assert joined.shape == (150, 400)
    assert weights["words.weight"].shape[1] == weights["antecedents.weight"].shape[1] == 50


def test_numpy_predicts_classes_as_torch_does():
    network = toy.trained("default")
    examples, _ = stories("default", 20)
    ours = [network.class_scores(one.occurrence, one.antecedents, one.slot) for one in examples]
    np.testing.assert_allclose(ours, torch_outputs(network, examples).classes, atol=1e-4)


def kernel_score(factor, readings, pronoun):
    """The kernel's score of a document in which each word has a choice and keeps its first."""
    words = [factor.word, *readings]
    first = {factor.word: toy.read(pronoun), **readings}
    sentence = np.repeat(np.arange(len(words), dtype=np.int32), 2)
    options = Options(sentence, 0 * sentence, 0 * sentence + 1, np.zeros(len(sentence)))
    problem = add_factors(
        Problem(np.ones(len(words), np.int32), options),
        [(1.0, factor)],
        lambda word: [(2 * words.index(word), first[word]), (2 * words.index(word) + 1, None)],
    )
    start = [[2 * index] for index in range(len(words))]
    return anneal(problem, start, SearchSettings(steps=1), [0]).start_score


@pytest.mark.parametrize("form", FORMS)
def test_the_kernel_scores_as_torch_does(form, monkeypatch):
    monkeypatch.setattr(
        "docdecoder.features.pronoun.feature._LIKELY_ENOUGH", 0.0
    )  # keep every candidate
    network = toy.trained(form)
    examples, _ = stories(form, 8)
    for example, expected in zip(examples, torch_outputs(network, examples).genders, strict=True):
        occurrence = example.occurrence
        links = latent_links(network, occurrence)
        factor = make_factor(network, occurrence, links, {}.get, is_object=False)
        readings = {
            place: noun
            for place, noun in zip(occurrence.candidates, example.nouns, strict=True)
            if place
        }
        # The default form's factor divides by each gender's prior; the paper's shift is zero.
        shift = torch.from_numpy(factor.output_bias - network.gender_layer(plural=False)[1])
        scores = [kernel_score(factor, readings, pronoun) for pronoun in ("il", "elle")]
        np.testing.assert_allclose(scores, (expected + shift).log_softmax(0), atol=1e-4)


def as_bytes(network):
    out = io.BytesIO()
    write_network(network, out)
    return out.getvalue()


def test_training_is_repeatable_and_takes_over_links():
    examples, _ = stories("default", 60)
    donor = toy.trained("default")
    first, second = (train_network(examples, "fr", links_from=donor) for _ in range(2))
    assert as_bytes(first) == as_bytes(second)
    assert set(donor.vocabularies["links"]) <= set(first.vocabularies["links"])


def test_a_tiny_corpus_is_refused():
    with pytest.raises(UsageError, match="has 5 usable examples"):
        train_network(stories("default", 5)[0], "fr")


@pytest.mark.parametrize("form", FORMS)
def test_a_stored_network_scores_the_same(form, tmp_path):
    network = toy.trained(form)
    (tmp_path / "net").write_bytes(as_bytes(network))
    loaded = load_network(tmp_path / "net")
    for one in stories(form, 5)[0]:
        scores = [n.class_scores(one.occurrence, one.antecedents) for n in (network, loaded)]
        np.testing.assert_allclose(*scores, atol=0.02)


def test_bad_network_files_are_refused(tmp_path):
    good = as_bytes(toy.trained("default"))

    def rewritten(version=1, **tensors):
        header = json.dumps({"version": version, "language": "fr", "form": "default"})
        return save(load(good) | tensors, {"docdecoder-pronouns": header})

    cases = {
        "not a network": [b"", b"text", good[:-9], save({"x": np.zeros(1)})],
        "version 2 is not 1": [rewritten(version=2)],
        "damaged": [rewritten(link_bias=np.zeros(3)), rewritten(link_bias=np.full(32, np.nan))],
        "for 'fr', not for 'de'": [good],
    }
    for cause, contents in cases.items():
        for number, content in enumerate(contents):
            path = tmp_path / f"{len(cause)}-{number}"
            path.write_bytes(content)
            with pytest.raises(InputError, match=cause):
                find_network("de", path)
