"""A survey of input files, from the request to the project file."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from docdecoder.analysis.english.lexicon import title_gender
from docdecoder.core.files import atomic_output, read_text
from docdecoder.core.progress import Progress, Stopwatch, ignore
from docdecoder.core.project import Project
from docdecoder.pipeline.batch import BatchJob
from docdecoder.pipeline.jobs.files import refuse_overwriting
from docdecoder.pipeline.jobs.folders import find_files
from docdecoder.pipeline.jobs.inputs import Input, SideFiles, open_inputs
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.project.observing import observe, skim
from docdecoder.pipeline.project.reading import read_project
from docdecoder.pipeline.project.sightings import Name, Sightings
from docdecoder.pipeline.project.survey import surveyed
from docdecoder.pipeline.project.writing import project_text
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.tasks import Task, batches, drafts_only

_log = logging.getLogger(__name__)

_PIECE_SEGMENTS = 120  # of a long document; a survey adds up pieces as it adds up files
_LONG_CHARACTERS = 50_000
_NEWCOMER_USES = 4  # of a name in one piece
_ENOUGH_USES = 12  # to tell a gender by


def open_work(
    inputs: Sequence[Path],
    draft: Path | None,
    language: str | None,
    format: str | None,
    output: Path,
) -> list[Input]:
    """Only some of the files need have a draft."""
    files = find_files(inputs, draft, language, output=output, all_drafted=False)
    refuse_overwriting([path for one in files for path in (one.source, one.draft)], [output])
    return open_inputs(files, format, SideFiles())


def earlier_project(output: Path) -> Project:
    return read_project(output) if output.is_file() else Project()


def write_project(
    service: Service,
    options: DecoderOptions,
    sources: Sequence[Input],
    output: Path,
    progress: Progress = ignore,
) -> Project:
    """Write the file, or add to it. `progress` counts segments."""
    earlier = earlier_project(output)
    options = replace(
        options.without_engine(), model=None, system=None, has_hypotheses=True, project=earlier
    )
    setup = service.setup(options)
    with atomic_output(output) as out:
        for source in sources:
            warnings = list(source.check_languages(setup.language, is_english=True))
            for warning in warnings + source.pair_drafts(setup.language):
                _log.warning("%s", warning)
        sightings = _read(setup, sources, progress)
        # A survey is long, and the user may have answered questions meanwhile.
        project = surveyed(earlier_project(output), sightings, setup.language)
        out.write(project_text(project, read_text(output) if output.is_file() else "").encode())
    return project


def _read(setup: Setup, sources: Sequence[Input], progress: Progress) -> Sightings:
    """A long work is skimmed, except where it has a draft or brings in somebody new."""
    is_long = sum(source.characters for source in sources) > _LONG_CHARACTERS
    sightings, known = Sightings(), Counter[Name]()
    for source in sources:
        tasks = _pieces(source.tasks())
        for batch in batches(drafts_only(tasks) if source.drafted else tasks):
            job = BatchJob(setup, batch, ignore, Stopwatch())
            for document in job.seeded() if source.drafted else job.documents:
                is_drafted = any(unit.is_drafted for unit in document.passage.units)
                found = skim(document) if is_long and not is_drafted else None
                if found is None or _has_newcomer(found, known):
                    found = observe(document, document.unscreened)
                    known.update(one.name for one in found.names)
                sightings.extend(found)
                progress(len(document.task.document.segments))
    return sightings


def _has_newcomer(found: Sightings, known: Counter[Name]) -> bool:
    """`known` counts the uses of each name that were read closely."""
    people = {one.name for one in found.names if one.is_person}
    untitled = Counter(one.name for one in found.names if not title_gender(one.name.title.lower()))
    return any(untitled[name] >= _NEWCOMER_USES and known[name] < _ENOUGH_USES for name in people)


def _pieces(tasks: Iterable[Task]) -> Iterator[Task]:
    for task in tasks:
        segments = task.document.segments
        for at in range(0, len(segments), _PIECE_SEGMENTS):
            piece = replace(task.document, segments=segments[at : at + _PIECE_SEGMENTS])
            yield replace(task, document=piece)
