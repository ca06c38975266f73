"""The service behind the routes: its models, loaded once, and its two queues."""

import asyncio
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from docdecoder.core.cache import ResultCache
from docdecoder.core.cancellation import cancelled_by
from docdecoder.core.document import Document, GivenGender, Segment, glossary_entries
from docdecoder.core.errors import DownloadError, InputError, ModelError
from docdecoder.core.formality import Formality
from docdecoder.core.progress import Progress, ignore
from docdecoder.core.project import Project
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.side.decisions import load_decisions
from docdecoder.formats.sources import open_source
from docdecoder.pipeline.jobs.inputs import Input, SideFiles
from docdecoder.pipeline.jobs.processing import process
from docdecoder.pipeline.jobs.request import Command, Request, Response
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import Task
from docdecoder.server import limits
from docdecoder.server.detection import base_language
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Upload
from docdecoder.server.glossaries import with_own_glossaries
from docdecoder.server.steering import Steering

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")

# Between them they need every model.
_WARM_UP = "I bought a table. It is green. The teacher lost her keys. Are you sure? You are late."


class Queue:
    def __init__(self, workers: int) -> None:
        self._pool = ThreadPoolExecutor(workers)
        self._places = threading.Semaphore(workers + limits.WAITING)

    def submit(self, work: Callable[[], _Result], cancel: threading.Event) -> Future[_Result]:
        if not self._places.acquire(blocking=False):
            raise Refusal("the server is busy; try again in a moment", 429)
        future = self._pool.submit(cancelled_by(cancel)(work))
        future.add_done_callback(lambda _: self._places.release())
        return future

    async def run(self, work: Callable[[], _Result]) -> _Result:
        """The work is cancelled with the task that waits for it."""
        cancel = threading.Event()
        try:
            return await asyncio.wrap_future(self.submit(work, cancel))
        finally:
            cancel.set()


class Backend:
    def __init__(self, options: Sequence[DecoderOptions]) -> None:
        """One for each language."""
        self.cache = ResultCache.in_memory() if options[0].cache else ResultCache.disabled()
        self._service = Service(self.cache)
        self._options = {
            self._service.setup(own).language: own for own in with_own_glossaries(options)
        }
        self.languages = list(self._options)  # drafts can be mended in all of them
        self.translated = list(self._options)  # those for which there is a model
        self.characters = 0
        # A long file must not keep a client waiting that gives up after ten seconds.
        self.texts, self.files = Queue(options[0].thread_count), Queue(2)

    def warm_up(self) -> None:
        for language, options in self._options.items():
            setup = self._service.setup(options)
            try:
                setup.seeder.load()
            except ModelError as error:
                if not isinstance(error, DownloadError) and len(self._options) == 1:
                    raise
                _log.warning("'%s' is served only for drafts: %s", language, error)
                self.translated.remove(language)
            # An engine is not asked, as that may cost money.
            is_local = language in self.translated and options.engine is None
            segment = Segment(_WARM_UP, draft=None if is_local else _WARM_UP)
            task = Task(Document("1", (segment,)), aligned=True)
            own = options if is_local else _for_drafts(options)
            decode(self._service, own.overridden(formality="informal"), [task])
            setup.load_judges()

    def language(self, code: str, *, needs_model: bool = True) -> str:
        language = base_language(code)
        offered = self.translated if needs_model else self.languages
        if language not in offered:
            known = ", ".join(offered) or "no language"
            cause = f"'{code[:20]}' is not supported; this server translates into {known}"
            raise Refusal(cause + ", but it can mend a draft" * (language in self.languages))
        return language

    def project(self, language: str) -> Project:
        """The server's own, with its --glossary and the like."""
        return self._service.setup(self._options[language]).project

    def options(self, language: str, steering: Steering) -> DecoderOptions:
        options = self._options[language]
        glossary = None
        if steering.glossary:  # it overrides the server's own terms
            own = self.project(language)
            glossary = own.with_glossary(glossary_entries(steering.glossary)).glossary
        return options.overridden(
            glossary=glossary,
            formality=steering.formality or None,
            quotes=steering.quotes,
            confidence=steering.confidence,
        )

    def process(
        self,
        source: Input,
        language: str,
        steering: Steering,
        *,
        command: Command = "translate",
        reviewed: Project | None = None,
        progress: Progress = ignore,
    ) -> Response:
        """`progress` hears of each share that is done.

        `reviewed` is the project of a text that a person will review. It holds the server's own.
        """
        if source.characters > limits.FILE_CHARACTERS:
            cause = f"over {limits.FILE_CHARACTERS:,} characters of text; split it"
            raise InputError(source.source.path, None, cause)
        options = self.options(language, steering)
        if reviewed:
            options = replace(options, glossary=None, formality=Formality(), quotes="auto")
            options = replace(options, project=reviewed, revisable=True, lists_terms=True)
        if command == "translate" and source.needs_translating:
            self.language(language)
        else:
            options = _for_drafts(options)
        response = process(
            self._service,
            Request(command, options, [source]),
            progress=lambda segments: progress(segments / max(source.segments, 1)),
        )
        self.characters += response.characters
        return response


def open_upload(
    source: Upload,
    draft: Upload | None,
    steering: Steering,
    format: str | None = None,
    command: Command = "translate",
) -> Input:
    opened = open_source(source.name, format, content=source.content)
    drafted = draft and open_source(draft.name, opened.format, content=draft.content)
    genders = [GivenGender.checked(*pair) for pair in steering.genders.items()]
    side = SideFiles(genders=genders, decisions=load_decisions(steering.decisions))
    layout = FormatOptions(attributes=command != "check", track_changes=steering.track_changes)
    return Input(opened, side, drafted, layout, name=source.name if source.is_file else "")


def _for_drafts(options: DecoderOptions) -> DecoderOptions:
    """The server's model or engine is there to translate, and has no part in mending a draft."""
    return replace(options.without_engine(), model=None, has_hypotheses=True)
