"""The person network: what PyTorch learns, NumPy computes."""

import json
import random

import numpy as np
import pytest

from docdecoder.analysis.coref.person_network import GENDER, PersonNetwork
from docdecoder.analysis.coref.weights import read_weights
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Document, Segment
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline.propose.candidates import TargetLanguage
from docdecoder.training.coreference.parsing import Annotated, ParsedPuzzle
from docdecoder.training.coreference.person_examples import (
    OTHER,
    SAME,
    described,
    from_document,
    from_person_puzzle,
    from_translation,
)
from docdecoder.training.coreference.person_module import fit_people


def test_only_the_encoders_ensemble_learns_what_only_the_states_show(parse, tmp_path):
    sentences = parse("The cook met the pilot and she smiled.")
    cook, pilot, she = (WordRef(0, word) for word in (1, 4, 6))
    examples = [
        next(from_document(Annotated(sentences, [(meant, she)]), random.Random(0)))
        for meant in (cook, pilot)
    ]

    def read(scene):
        """The one who is meant has the pronoun's state."""
        states = np.ones((3, 16), np.float32)
        states[int(scene is examples[0].scene)] = -1
        return states, np.zeros((3, 3), np.float32)

    (tmp_path / "weights").write_bytes(fit_people(examples * 50, read, seed=0))
    weights, metadata = read_weights(tmp_path / "weights")
    network = PersonNetwork(weights, json.loads(metadata["cues"]))
    for meant, (scene, *_) in enumerate(examples):
        chances = network.chances(scene, read(scene))
        assert chances.sum(axis=-1) == pytest.approx(1, abs=1e-5)
        assert chances[GENDER, meant, 2] > 0.8 > 0.2 > chances[GENDER, 1 - meant, 2]
        assert 0.2 < network.chances(scene)[GENDER, meant, 2] < 0.8


def test_a_description_takes_a_names_place_and_its_label(parse):
    sentences = parse("Anna Weber met Tom Lee. Weber said that she was tired.")
    puzzle = ParsedPuzzle(sentences, WordRef(1, 3), [{WordRef(1, 0)}, {WordRef(0, 3)}], 0)
    ((scene, same, _),) = from_person_puzzle(
        described(puzzle, load_analyzer("en"), random.Random(1))
    )
    assert scene.text.startswith("Anna Weber met Tom Lee. The ")
    assert scene.text.endswith(" said that <mask> was tired.")
    assert (same[-1] == SAME).tolist()[1:] == [False, True, True]


def test_a_translation_says_who_may_be_the_woman():
    english = "The teacher called the doctor because she was ill."
    german = "Die Lehrerin rief den Arzt an, weil sie krank war."
    document = Document("", (Segment(english, draft=german),))
    language = TargetLanguage("de", load_analyzer("de"))
    (example,) = from_translation(document, language, load_analyzer("en"), random.Random(0))
    assert example.gendered == [0, 2]
    assert (example.same[-1] == OTHER).tolist() == [False, True, False]
