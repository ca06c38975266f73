"""A remote engine's translations as the seeds. They are checked, and then mended like a draft."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pkgutil import resolve_name

from docdecoder.core.cache import ResultCache
from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.core.threads import loaded_once, map_in_threads
from docdecoder.seeds.base import Seeder, SeederChoice, Seeds, SeedSettings, SeedTask
from docdecoder.seeds.given import given_hypotheses
from docdecoder.seeds.remote.checking import check_reply
from docdecoder.seeds.remote.pacing import Pacer
from docdecoder.seeds.remote.requests import (
    ENGINE_FAILED,
    EngineRequest,
    RemoteEngine,
    UnusableReply,
)
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import UNTRANSLATED, Fault, Hypothesis

_ENGINES = {
    "openai": "docdecoder.seeds.remote.chat:ChatEngine",
    "deepl": "docdecoder.seeds.remote.deepl:DeeplEngine",
}
_MOST_SENTENCES, _MOST_CHARACTERS = 16, 2000  # of a passage, which then fits 4,096 tokens
_BEFORE, _AFTER = 4, 2  # sentences of context
_REPLIES = "reply"
_DETOURS = "detour"  # requests that failed, but whose sentences were all had in other ways


class RemoteSeeder(Seeder):
    takes_tokens = False
    writes_drafts = True

    def __init__(self, choice: SeederChoice, cache: ResultCache) -> None:
        self.languages = "en", choice.language or ""
        self._choice = choice
        self._cache = cache
        self._pacer = Pacer(choice)

    @loaded_once
    def _engine(self) -> RemoteEngine:
        engine: RemoteEngine = resolve_name(_ENGINES[self._choice.kind])(self._choice, self._pacer)
        return engine

    def load(self) -> str:
        return self._engine.name

    def seed(
        self, tasks: Sequence[SeedTask], settings: SeedSettings, progress: Progress, _: Stopwatch
    ) -> list[Seeds]:
        language = self.languages[1]
        seeds = [
            [
                given_hypotheses(task, unit, language) or self._wordless(unit.source)
                for unit in task.units
            ]
            for task in tasks
        ]
        passages = [
            (task, own, passage)
            for task, own in zip(tasks, seeds, strict=True)
            for passage in _passages(task, [at for at, found in enumerate(own) if not found])
        ]
        for task, _own, passage in passages:  # so that the English is analysed in this thread
            task.brief(passage)
        threads = self._pacer.chosen.concurrency
        replies = map_in_threads(lambda one: self._translate(one[0], one[2]), passages, threads)
        with self._engine.in_use():
            for (_task, own, passage), hypotheses in zip(passages, replies, strict=True):
                for at, hypothesis in zip(passage, hypotheses, strict=True):
                    own[at] = [hypothesis]
                progress(1 / len(passages))
        return [Seeds(own) for own in seeds]

    def _wordless(self, source: Source) -> list[Hypothesis]:
        rest = source.text
        for start, end in reversed(source.verbatim):
            rest = rest[:start] + rest[end:]
        if any(map(str.isalpha, rest)):
            return []
        return [Hypothesis(source.typeset(source.text, self.languages[1]))]

    def _translate(self, task: SeedTask, passage: Sequence[int]) -> list[Hypothesis]:
        """A passage that is out of step is halved, and a faulty sentence is asked for alone."""
        key = self._key(_request(task, passage))
        if not self._cache.get(_DETOURS, key):
            with suppress(UnusableReply):
                reply = self._ask(task, passage)
                return [self._best(task, at, one) for at, one in zip(passage, reply, strict=True)]
        if len(passage) == 1:
            found = [self._best(task, passage[0], None)]
        else:
            halves = passage[: len(passage) // 2], passage[len(passage) // 2 :]
            found = [one for half in halves for one in self._translate(task, half)]
        if not any(fault.reason.startswith(ENGINE_FAILED) for one in found for fault in one.faults):
            self._cache.put(_DETOURS, key, True)
        return found

    def _best(self, task: SeedTask, at: int, first: Hypothesis | None) -> Hypothesis:
        if first and not first.faults:
            return first
        try:
            (second,) = self._ask(task, [at], is_last_resort=True)
        except UnusableReply as cause:
            # The English is better than another sentence's translation, or a model's ramblings.
            source = task.units[at].source
            fault = Fault(UNTRANSLATED, source.span, f"{ENGINE_FAILED}: {cause}")
            return first or Hypothesis(source.text, faults=(fault,))
        return first if first and len(first.faults) <= len(second.faults) else second

    def _ask(
        self, task: SeedTask, passage: Sequence[int], *, is_last_resort: bool = False
    ) -> list[Hypothesis]:
        """Only a usable reply is cached, or taken from the cache."""
        request = _request(task, passage, is_last_resort=is_last_resort)
        sources = [task.units[at].source for at in passage]
        near = [unit.source for unit in task.units[max(passage[0] - 1, 0) : passage[-1] + 2]]
        key, language = self._key(request), self.languages[1]
        if stored := self._cache.get(_REPLIES, key):
            with suppress(UnusableReply):  # a release may have stored a failure
                return check_reply(sources, stored, near, language)
        texts = self._engine.translate(request)
        fresh = check_reply(sources, texts, near, language)
        self._cache.put(_REPLIES, key, texts)
        return fresh

    def _key(self, request: EngineRequest) -> object:
        return self._engine.address, self._engine.name, self.languages[1], request


def _request(
    task: SeedTask, passage: Sequence[int], *, is_last_resort: bool = False
) -> EngineRequest:
    units, first, stop = task.units, passage[0], passage[-1] + 1
    # Context that crowds out a lone sentence, or is translated with it, is left off at last.
    before, after = (0, 0) if is_last_resort else (_BEFORE, _AFTER)
    return EngineRequest(
        [units[at].source.text for at in passage],
        [unit.source.text for unit in units[max(first - before, 0) : first]],
        [unit.source.text for unit in units[stop : stop + after]],
        task.brief(passage),
        is_last_resort,
    )


def _passages(task: SeedTask, waiting: Sequence[int]) -> Iterator[list[int]]:
    """Runs of neighbouring sentences."""
    passage: list[int] = []
    length = 0
    for at in waiting:
        own = len(task.units[at].source.text)
        is_full = len(passage) == _MOST_SENTENCES or length + own > _MOST_CHARACTERS
        if passage and (is_full or at > passage[-1] + 1):
            yield passage
            passage, length = [], 0
        passage.append(at)
        length += own
    if passage:
        yield passage
