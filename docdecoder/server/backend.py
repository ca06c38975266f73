"""The decoder behind the routes: its models, loaded once, and its two queues."""

import asyncio
import io
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Document, GivenGender, GlossaryEntry, Segment
from docdecoder.core.errors import DownloadError, InputError, ModelError
from docdecoder.core.formality import Formality
from docdecoder.core.progress import Progress, ignore
from docdecoder.core.results import DocumentResult
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.side.decisions import Decisions
from docdecoder.formats.sources import open_source
from docdecoder.pipeline.jobs.inputs import Input, SideFiles
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.settings import SettingsTally
from docdecoder.pipeline.tasks import Task, drafts_only, require_drafts
from docdecoder.server import limits
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Upload

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")

# Between them they need every model.
_WARM_UP = "I bought a table. It is green. The teacher lost her keys. Are you sure? You are late."


@dataclass(frozen=True, kw_only=True)
class Wishes:
    """What a request adds to the server's own options."""

    language: str
    formality: Formality | None = None
    glossary: tuple[GlossaryEntry, ...] = ()
    genders: tuple[GivenGender, ...] = ()
    decisions: Decisions = field(default_factory=Decisions)
    confidence: float | None = None
    lists_terms: bool = False
    track_changes: bool = False


class Outcome(NamedTuple):
    data: bytes
    is_binary: bool
    results: list[DocumentResult]
    warnings: list[str]
    characters: int


class Queue:
    def __init__(self, workers: int) -> None:
        self._pool = ThreadPoolExecutor(workers)
        self._places = threading.Semaphore(workers + limits.WAITING)

    def submit(self, work: Callable[[], _Result]) -> Future[_Result]:
        if not self._places.acquire(blocking=False):
            raise Refusal("the server is busy; try again in a moment", 429)
        future = self._pool.submit(work)
        future.add_done_callback(lambda _: self._places.release())
        return future

    async def run(self, work: Callable[[], _Result]) -> _Result:
        return await asyncio.wrap_future(self.submit(work))


class Backend:
    def __init__(self, options: Sequence[DecoderOptions]) -> None:
        """One for each language."""
        self.cache = ResultCache.in_memory() if options[0].cache else ResultCache.disabled()
        self._service = Service(self.cache)
        self._options = {self._service.setup(own).language: own for own in options}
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
            self.decode([task], Wishes(language=language, formality=Formality("informal")))
            setup.load_judges()

    def language(self, code: str, *, needs_model: bool = True) -> str:
        """Clients send either case, and regions."""
        language = code.lower().replace("_", "-").partition("-")[0]
        offered = self.translated if needs_model else self.languages
        if language not in offered:
            known = ", ".join(offered) or "no language"
            cause = f"'{code[:20]}' is not supported; this server translates into {known}"
            raise Refusal(cause + ", but it can mend a draft" * (language in self.languages))
        return language

    def decode(
        self, tasks: Sequence[Task], wishes: Wishes, progress: Progress = ignore
    ) -> list[DocumentResult]:
        has_drafts = all(one.draft for task in tasks for one in task.document.segments)
        if not has_drafts:
            self.language(wishes.language)
        return decode(self._service, self._request(wishes, has_drafts), tasks, progress)

    def process(
        self,
        source: Upload,
        draft: Upload | None,
        wishes: Wishes,
        *,
        format: str | None = None,
        checks: bool = False,
        progress: Progress = ignore,
    ) -> Outcome:
        """`progress` hears of each share that is done."""
        opened = open_source(source.name, format, content=source.content)
        drafted = draft and open_source(draft.name, opened.format, content=draft.content)
        side = SideFiles(genders=wishes.genders, decisions=wishes.decisions)
        layout = FormatOptions(attributes=not checks, track_changes=wishes.track_changes)
        text = Input(opened, side, drafted, layout)
        tasks = list(text.tasks())
        characters = sum(len(one.text) for task in tasks for one in task.document.segments)
        if characters > limits.FILE_CHARACTERS:
            cause = f"over {limits.FILE_CHARACTERS:,} characters of text; split it"
            raise InputError(source.name, None, cause)
        if checks:
            require_drafts(tasks, source.name)
            tasks = list(drafts_only(tasks))
        results = self.decode(tasks, wishes, lambda done: progress(done / max(text.segments, 1)))
        out = io.BytesIO()
        if not checks:
            text.write(results, out, wishes.language)
        self.characters += characters
        warnings = [*_warnings(results), *text.output.warnings]
        return Outcome(out.getvalue(), opened.is_binary, results, warnings, characters)

    def _request(self, wishes: Wishes, has_drafts: bool) -> DecoderOptions:
        options = self._options[wishes.language]
        # Of a term's entries the first counts.
        glossary = (*wishes.glossary, *self._service.setup(options).glossary)
        changed: Mapping[str, Any] = {
            "formality": wishes.formality,
            "confidence": wishes.confidence,
            "glossary": glossary if wishes.glossary else None,
        }
        if has_drafts:
            options = replace(options, model=None, engine=None, engine_url=None, engine_model=None)
        given = {name: value for name, value in changed.items() if value is not None}
        return replace(options, has_hypotheses=has_drafts, lists_terms=wishes.lists_terms, **given)


def _warnings(results: Sequence[DocumentResult]) -> list[str]:
    return [
        *(f"document {one.id} is left as it came: {one.error}" for one in results if one.error),
        *(warning for result in results for warning in result.warnings),
        *SettingsTally(result.settings for result in results).warnings(),
    ]
