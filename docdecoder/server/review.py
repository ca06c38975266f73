"""A document under review. The browser holds the truth, so this is only a cache."""

import io
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel

from docdecoder.core.project import Project
from docdecoder.core.results import DocumentResult
from docdecoder.formats.side.decisions import load_decisions
from docdecoder.pipeline.jobs.inputs import Input
from docdecoder.pipeline.jobs.request import Response
from docdecoder.pipeline.project.observing import observe
from docdecoder.pipeline.project.sightings import Sightings
from docdecoder.pipeline.project.survey import surveyed
from docdecoder.pipeline.revision import Revision
from docdecoder.server.backend import Backend, open_upload
from docdecoder.server.fields import Upload
from docdecoder.server.jobs import logging_failures
from docdecoder.server.pages.answers import KeptProject
from docdecoder.server.pages.mismatches import check_formats, check_languages
from docdecoder.server.steering import Steering

_BYTES_PER_CHARACTER = 600  # of the English, with all its analysis


class Settings(BaseModel):
    """What the analysis depends on, beside the files."""

    to: str
    suffix: str = ".txt"  # of pasted text
    anyway: bool = False  # the user has seen that a text looks like another language
    project: KeptProject = KeptProject()
    track_changes: bool = False


class Decided(BaseModel):
    """What it does not depend on."""

    verdicts: dict[str, Literal["accept", "reject"]] = {}  # by a finding's id
    typed: dict[str, str] = {}  # by a sentence's id

    def ids_changed_from(self, other: "Decided") -> set[str]:
        pairs = (self.verdicts, other.verdicts), (self.typed, other.typed)
        return {id for own, theirs in pairs for id, _ in own.items() ^ theirs.items()}


class FirstRun(NamedTuple):
    """With nothing decided."""

    input: Input
    project: Project  # the user's own, without the server's
    response: Response


class Review:
    def __init__(
        self, backend: Backend, source: Upload, draft: Upload | None, settings: Settings
    ) -> None:
        self.source, self.draft, self.settings = source, draft, settings
        self.name = source.name if source.is_file else ""  # as a project knows the file
        self.language = backend.language(settings.to, needs_model=False)
        self.served = backend.project(self.language)
        self.progress = 0.0
        self.size = len(source.content) + (len(draft.content) if draft else 0)  # bytes, roughly
        self.lock = threading.Lock()  # for all that follows the first run
        self._backend = backend
        self._results: list[DocumentResult] = []
        self._revisions: list[Revision | None] = []  # None for a document that has failed
        self._decided: Decided | None = Decided()  # None while the results are of no one state
        self._homes: dict[str, set[int]] = defaultdict(set)  # the documents of each id seen
        self._cancel = threading.Event()
        self.first_run = backend.files.submit(self._run, self._cancel)

    def cancel(self) -> None:
        self._cancel.set()
        self.first_run.cancel()

    def results(self, decided: Decided) -> list[DocumentResult]:
        """Of a file with many documents, only those that hold a changed decision are revised."""
        changed = None if self._decided is None else decided.ids_changed_from(self._decided)
        touched: Iterable[int] = range(len(self._results))
        if changed is not None and changed <= self._homes.keys():
            touched = {number for id in changed for number in self._homes[id]}
        accepts, self._decided = load_decisions(decided.verdicts).accepts, None
        for number in touched:
            self._revise(number, accepts, decided.typed)
        self._decided = decided
        return self._results

    def file(self, decided: Decided) -> tuple[bytes, list[str]]:
        """With the warnings that the decisions have brought about, as of a subtitle's length."""
        run, out = self.first_run.result(), io.BytesIO()
        run.input.output.warnings = []
        run.input.write(self.results(decided), out, self.language)
        warnings = run.input.output.warnings
        known = run.response.warnings
        return out.getvalue(), [one for one in warnings if run.input.label + one not in known]

    def surveyed(self, project: Project) -> Project:
        """With what the latest results show, and the questions that they leave open."""
        sightings = Sightings()
        for revision in filter(None, self._revisions):
            sightings.extend(observe(revision.document))
        return surveyed(project, sightings, self.language)

    def _revise(self, number: int, accepts: Mapping[str, bool], typed: Mapping[str, str]) -> None:
        if revision := self._revisions[number]:
            self._results[number] = revision.revise(accepts, typed)
            self._note_ids(number)

    def _note_ids(self, number: int) -> None:
        result = self._results[number]
        for id in (*(one.id for one in result.findings), *(one.id for one in result.sentences)):
            self._homes[id].add(number)

    def _run(self) -> FirstRun:
        def advance(share: float) -> None:
            self.progress = min(self.progress + share, 1.0)

        with logging_failures():
            opened, (project, warnings) = self._open(), self.settings.project.read(self.language)
            self.size += _BYTES_PER_CHARACTER * opened.characters
            response = self._backend.process(
                opened,
                self.language,
                Steering(),
                reviewed=self.served.merged(project),
                progress=advance,
            )
        response.warnings += warnings
        self._results = list(response.documents)
        self._revisions = [one.revision for one in response.documents]
        for number in range(len(self._results)):
            self._note_ids(number)
        return FirstRun(opened, project, response)

    def _open(self) -> Input:
        check_formats(self.source, self.draft)
        can_track = self.draft is not None and self.draft.name.lower().endswith(".docx")
        steering = Steering(track_changes=self.settings.track_changes and can_track)
        opened = open_upload(self.source, self.draft, steering)
        if not self.settings.anyway:
            check_languages(opened, self.language, self._backend.languages)
        return opened
