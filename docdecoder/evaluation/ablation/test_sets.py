"""A test set as the decoder's tasks, together with its scorer."""

from dataclasses import replace
from pathlib import Path

from docdecoder.core.errors import InputError, UsageError
from docdecoder.evaluation.scores.bitext import read_counterparts
from docdecoder.evaluation.suites.base import Suite
from docdecoder.evaluation.suites.registry import load_suite
from docdecoder.evaluation.suites.translation import ParallelSet
from docdecoder.formats.side.genders import EVERY_DOCUMENT, read_genders
from docdecoder.formats.sources import open_source
from docdecoder.pipeline.jobs.inputs import Input, SideFiles
from docdecoder.pipeline.tasks import Task, attach_nbest, make_tasks


def reference_set(
    source: Path, reference: Path, language: str, format: str | None, side: SideFiles
) -> tuple[Suite, list[Task]]:
    opened = open_source(source, format)
    tasks = [replace(task, aligned=False) for task in Input(opened, side).tasks()]
    if not tasks:
        raise InputError(source, None, "has no text")
    documents = list(opened.documents())
    references = read_counterparts(documents, reference, opened.format, "reference")
    return ParallelSet(documents, references, language), tasks


def named_set(
    name: str, path: Path, language: str, limit: int | None, side: SideFiles
) -> tuple[Suite, list[Task]]:
    if side.annotations:
        raise UsageError("--annotations goes with --ref, not with --suite")
    suite = load_suite(name, path, language, limit)
    documents = iter(suite.documents())
    if side.draft:
        documents = open_source(side.draft, "lines").as_draft_of(documents)
    genders = {
        **suite.genders(),
        **(read_genders(side.genders_table) if side.genders_table else {}),
    }
    tasks = make_tasks(documents, (*side.genders, *genders.pop(EVERY_DOCUMENT, ())), genders)
    return suite, list(attach_nbest(tasks, side.nbest) if side.nbest else tasks)
