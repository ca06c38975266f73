"""Distilling the small encoder: the large one's lessons, the fit, and the files that ship."""

import logging
import pickle
import random
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from transformers import PreTrainedTokenizerFast

from docdecoder.analysis.coref.minilm import HEAD_FILE
from docdecoder.analysis.coref.roberta import LargeEncoder
from docdecoder.analysis.coref.weights import serialize_weights
from docdecoder.core.conversion import original_folder
from docdecoder.core.errors import InputError
from docdecoder.core.files import atomic_output, make_folder
from docdecoder.core.locations import build_aside
from docdecoder.core.threads import usable_threads
from docdecoder.languages.registry import load_analyzer
from docdecoder.training.distillation.fitting import batches, fit_student
from docdecoder.training.distillation.lessons import Lesson, make_lessons
from docdecoder.training.distillation.student import Student
from docdecoder.training.distillation.texts import corpora

_log = logging.getLogger(__name__)


def distil(
    data: Path, output: Path, work: Path, *, base: str, layers: int, epochs: int, seed: int
) -> None:
    """`work` keeps the lessons and a checkpoint, from which an interrupted run goes on."""
    if output.exists():
        raise InputError(output, None, "it exists already; name a new folder")
    make_folder(work)
    torch.manual_seed(seed)
    torch.set_num_threads(usable_threads())
    torch.set_flush_denormal(True)  # sharp attention has many, and they are slow
    student = Student(original_folder(base), layers)
    lessons, chance = _lessons(data, work, seed), random.Random(seed)
    course = [batch for _ in range(epochs) for batch in batches(lessons, chance)]
    fit_student(student, course, work / f"{Path(base).name}-{layers}-{epochs}-{seed}.checkpoint")
    make_folder(output.parent)
    build_aside(output, lambda folder: export(student, folder))


def _lessons(data: Path, work: Path, seed: int) -> list[Lesson]:
    analyzer, teacher = load_analyzer("en"), LargeEncoder()
    lessons = []
    for corpus in corpora(data, seed):
        path = work / f"{corpus.name}.pickle"
        if not path.is_file():
            _log.info("the large encoder reads %s", corpus.name)
            with atomic_output(path) as out:
                pickle.dump(make_lessons(corpus, teacher, analyzer, seed), out)
        lessons += pickle.loads(path.read_bytes())
    return lessons


def export(student: Student, folder: Path) -> None:
    """Write what `SmallEncoder` loads."""

    class Converter(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return deepcopy(student.bert)  # it is quantised in place

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            return PreTrainedTokenizerFast(tokenizer_object=student.tokenizer, unk_token="[UNK]")

    Converter(student.bert.name_or_path).convert(str(folder), quantization="int8", force=True)
    (folder / HEAD_FILE).write_bytes(serialize_weights(student.head(), {}))
    student.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
