"""A test set as the decoder's tasks, together with its scorer."""

import logging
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

_log = logging.getLogger(__name__)


def reference_set(
    source: Input, reference: Path, language: str, *, aligned: bool
) -> tuple[Suite, list[Task]]:
    """Word links take time, and only a translation that is written out has to be `aligned`."""
    if not source.segments:
        raise InputError(source.source.path, None, "has no text")
    for warning in source.pair_drafts(language):
        _log.warning("%s", warning)
    tasks = [replace(task, aligned=aligned and task.aligned) for task in source.tasks()]
    documents = list(source.source.documents())
    references = read_counterparts(documents, reference, source.source.format, "reference")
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
