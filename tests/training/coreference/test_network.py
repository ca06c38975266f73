"""The antecedent network: what torch learns, numpy computes."""

import json

import numpy as np
import pytest

from docdecoder.analysis.coref.antecedent_network import AntecedentNetwork, Link
from docdecoder.analysis.coref.weights import read_weights
from docdecoder.training.coreference.antecedent_examples import LinkExample, from_translation
from docdecoder.training.coreference.antecedent_module import fit_network

CUES = [["first"], ["second"], ["third"], ["none"]]


def example(rng):
    """The antecedent's vector is the pronoun's, or none is. One wrong answer passes as right."""
    candidates, meant = rng.normal(size=(3, 16)).astype(np.float16), rng.integers(4)
    pronoun = candidates[meant] if meant < 3 else np.full(16, 2, np.float16)
    right = [at in (meant, rng.integers(12)) for at in range(4)]
    return LinkExample(pronoun, candidates, CUES, right), meant


def test_a_latent_antecedent_is_learnt_and_the_stored_network_finds_it(tmp_path):
    rng = np.random.default_rng(0)
    (tmp_path / "weights").write_bytes(fit_network([example(rng)[0] for _ in range(4000)], seed=0))
    weights, metadata = read_weights(tmp_path / "weights")
    network = AntecedentNetwork(weights, json.loads(metadata["cues"]))
    unseen = [example(rng) for _ in range(200)]
    states = np.concatenate([[one.pronoun, *one.candidates] for one, _ in unseen])
    links = [Link(list(range(4 * at, 4 * at + 4)), CUES) for at in range(len(unseen))]
    chances = np.array(network.chances(states, links))
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert np.mean(chances.argmax(axis=1) == [meant for _, meant in unseen]) > 0.9


def test_a_translation_rules_out_the_nouns_of_another_gender(parse):
    sentences = parse("The table is in the garden. It is green.")
    french = ["La table est dans le jardin.", "Elle est verte."]
    (one,) = from_translation(sentences, french, "fr")
    assert one.right == [False, True, False]  # the garden, the table, nothing
