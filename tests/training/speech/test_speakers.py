"""Training on a tiny, model-written novel in PDNC's format."""

import csv
import gzip
import json
import re

import numpy as np
import pytest

from docdecoder.analysis.coref.weights import read_weights
from docdecoder.analysis.speech.network import GENDERS, SpeakerNetwork
from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import InputError
from docdecoder.languages.registry import load_analyzer
from docdecoder.training.speech import module
from docdecoder.training.speech.examples import find_examples
from docdecoder.training.speech.excerpts import analyse
from docdecoder.training.speech.pdnc import read_novel
from docdecoder.training.speech.train import train_speakers

PEOPLE = [("Mrs. Hale", "F"), ("Mr. Roy", "M")]
TEXT = '"Are you\nready?" asked Mrs. Hale.\n\n"Yes," said Mr. Roy.\n\n"Come."\n\n"Wait."\n\n' * 3


def write_table(path, rows):
    with gzip.open(path, "wt", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def novel(tmp_path):
    (tmp_path / "novel_text.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    people = [{"Main Name": name, "Aliases": [name], "Gender": gender} for name, gender in PEOPLE]
    write_table(tmp_path / "character_info.csv.gz", people)
    quotations = [
        {
            "quoteByteSpans": [[*match.span(1)]],
            "speaker": PEOPLE[at % 2][0],
            "addressees": [PEOPLE[1 - at % 2][0]],
            "mentionTextsList": [[]],
            "mentionEntitiesList": [[]],
        }
        for at, match in enumerate(re.finditer('"([^"]*)"', TEXT))
    ]
    write_table(tmp_path / "quotation_info.csv.gz", quotations)
    return list(read_novel(tmp_path))


def test_a_quotation_keeps_its_place_in_its_paragraph(novel):
    said = [(one.text[s.start : s.end], s.speaker.gender) for one in novel[:2] for s in one.said]
    assert said == [("Are you ready?", "female"), ("Yes,", "male")]


def test_the_network_learns_to_take_turns(novel, monkeypatch, tmp_path):
    for name, value in {"_MEMBERS": 1, "_EPOCHS": 30, "_LEAST_COUNT": 1}.items():
        monkeypatch.setattr(module, name, value)
    (example,) = find_examples(analyse(novel, load_analyzer("en"), ResultCache.disabled()))
    (tmp_path / "weights").write_bytes(module.fit_speakers([example], seed=0))
    weights, metadata = read_weights(tmp_path / "weights")
    network = SpeakerNetwork(weights, json.loads(metadata["cues"]))
    chances = network.chances(example.window, *example.known)
    is_woman = chances[:, 0, :, GENDERS.index("female")].sum(axis=-1)
    np.testing.assert_allclose(is_woman, [1, 0] * 6, atol=0.1)


def test_a_folder_without_novels_is_refused(tmp_path):
    with pytest.raises(InputError, match="novel_text"):
        train_speakers(tmp_path, seed=0)
