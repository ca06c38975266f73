"""A document's calls to the annealer: its random stream, its budget of steps and its log."""

import hashlib
import threading
from dataclasses import replace

from docdecoder.core.document import Document
from docdecoder.core.results import SearchLog
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.search.annealer import anneal, random_state
from docdecoder.search.problem import Problem, State
from docdecoder.search.settings import OPERATIONS, SearchSettings

ROUNDS = 4  # of a search; each can add one change on top of another that overlaps it
_SEARCHES = 2 * ROUNDS


class Annealer:
    def __init__(
        self, options: DecoderOptions, settings: SearchSettings, document: Document, greedy: bool
    ) -> None:
        self.log = SearchLog()
        self._greedy = greedy
        self._settings = settings
        self._random_start = options.start == "random"
        self._calls = 0
        self._last_curve: list[tuple[int, float]] = []
        # From the text, not from its place, so that it holds on any thread and any machine.
        text = "\n".join(segment.text for segment in document.segments).encode(errors="replace")
        self.stream = (options.seed, int.from_bytes(hashlib.blake2b(text, digest_size=7).digest()))

    def run_on_phrases(self, problem: Problem, start: State, stop: threading.Event) -> State:
        """Spend the whole budget on a phrase table. Reinflection then takes the few it needs."""
        state = self._run(problem, start, self._settings, stop)
        self.keep_last()
        self._settings = replace(self._settings, steps=None, decay=None)  # paced for that budget
        self._random_start = False
        return state

    def run(self, problem: Problem, start: State) -> State:
        """One search with its share of the budget. A greedy one climbs, a sentence at a time."""
        settings = self._settings
        if self._greedy:
            settings = replace(settings, temperature=0.0, proportions={OPERATIONS[0]: 1.0})
        if settings.steps is not None:
            share = max(1, settings.steps // _SEARCHES)
            settings = replace(settings, steps=min(share, settings.steps - self.log.steps))
        if self._random_start:
            start, self._random_start = random_state(problem, self.stream), False
        return self._run(problem, start, settings, None)

    def _run(
        self,
        problem: Problem,
        start: State,
        settings: SearchSettings,
        stop: threading.Event | None,
    ) -> State:
        self._calls += 1
        result = anneal(problem, start, settings, (*self.stream, self._calls), stop)
        log = self.log
        offset = (log.curve[-1][1] if log.curve else 0.0) - result.start_score
        self._last_curve = [(log.steps + step, score + offset) for step, score in result.curve]
        log.steps += result.steps
        for total, counts in ((log.attempted, result.attempted), (log.accepted, result.accepted)):
            for operation, count in counts.items():
                total[operation] = total.get(operation, 0) + count
        return result.state

    def keep_last(self) -> None:
        """Put the last search on the curve. One that went by estimates is left off it."""
        curve = self.log.curve
        for step, gain in self._last_curve:
            if not curve or gain > curve[-1][1]:
                curve.append((step, gain))
