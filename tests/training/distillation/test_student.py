import random

import numpy as np
import pytest
import torch
from tokenizers import BertWordPieceTokenizer
from transformers import BertConfig, BertModel

from docdecoder.analysis.coref.minilm import SmallEncoder
from docdecoder.languages.registry import load_analyzer
from docdecoder.training.distillation import fitting
from docdecoder.training.distillation.fitting import batches, fit_student
from docdecoder.training.distillation.lessons import make_lessons
from docdecoder.training.distillation.student import Examiner, Student
from docdecoder.training.distillation.texts import Corpus
from docdecoder.training.distillation.train import export

TEXTS = [
    ["We opened a factory near the river. It employs 300 people, and they like it."],
    ["The pilot thanked a Dutch cook. She had landed late, and he had kept some soup warm."],
    ["A judge met the poet. He asked her for a book. It had been lost."],
]


@pytest.fixture(scope="module")
def lessons():
    """The shipped encoder plays the teacher."""
    return make_lessons(Corpus("few", lambda: TEXTS), SmallEncoder(), load_analyzer("en"), seed=0)


@pytest.fixture
def new_student(tmp_path):
    pieces = BertWordPieceTokenizer()
    pieces.train_from_iterator([text for (text,) in TEXTS], 200, min_frequency=1)
    vocabulary = {
        piece: at
        for at, piece in enumerate(["[PAD]", *sorted(set(pieces.get_vocab()) - {"[PAD]"})])
    }
    BertWordPieceTokenizer(vocabulary).save(str(tmp_path / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), num_hidden_layers=2, **sizes)).save_pretrained(
        tmp_path
    )

    def new():
        torch.manual_seed(0)
        student = Student(tmp_path, layers=2)
        student.halved = False
        return student

    return new


def distance(lessons, readings):
    pairs = zip(lessons, readings, strict=True)
    losses = (Examiner().losses(*pair, random.Random(0)) for pair in pairs)
    return sum(loss.item() for own in losses for loss in own.values())


def test_lessons_ask_of_things_and_of_people_whose_gender_is_hidden(lessons):
    assert any(one.links for one in lessons)
    scenes = [one.text.lower().split() for one in lessons if one.scene]
    assert scenes
    assert not {"he", "she", "her"} & {word for words in scenes for word in words}


def test_the_teachers_own_reading_has_no_loss(lessons):
    own = [(torch.tensor(one.states).float(), torch.tensor(one.fills)) for one in lessons]
    assert distance(lessons, own) == pytest.approx(0, abs=1e-4)


def test_a_pass_holds_each_lesson_once(lessons):
    course = batches(lessons * 50, random.Random(0))
    assert len(course) > 1
    assert sorted(id(one) for batch in course for one in batch) == sorted(map(id, lessons * 50))


def test_the_student_learns_and_its_export_reads_as_it_does(lessons, new_student, tmp_path):
    student = new_student()
    before = distance(lessons, student(lessons))
    fit_student(student, [lessons] * 60, tmp_path / "checkpoint")
    assert distance(lessons, student(lessons)) < 0.8 * before
    export(student, tmp_path / "exported")
    encoder = SmallEncoder(tmp_path / "exported")
    for lesson, expected in zip(lessons, student(lessons), strict=True):
        for found, own in zip(encoder.read_gaps(*lesson[:2]), expected, strict=True):
            np.testing.assert_allclose(found, own.detach(), atol=0.1)


def test_an_interrupted_fit_ends_with_the_same_weights(lessons, new_student, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_CHECKPOINT_BATCHES", 2)
    monkeypatch.setattr(fitting, "_PROJECTION_BATCHES", 1)
    whole, resumed = new_student(), new_student()
    fit_student(whole, [lessons] * 5, tmp_path / "whole")
    with pytest.raises(TypeError):
        fit_student(new_student(), [lessons] * 3 + [None] * 2, tmp_path / "cut")
    fit_student(resumed, [None] * 2 + [lessons] * 3, tmp_path / "cut")
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())
