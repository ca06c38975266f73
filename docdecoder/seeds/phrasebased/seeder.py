"""A phrase-based system as the seeder: a beam search, which the document search then improves."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import cached_property

import numpy as np

from docdecoder.analysis.syntax import Word
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Span
from docdecoder.core.errors import UsageError
from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.core.threads import map_in_threads
from docdecoder.languages.tokens import (
    Token,
    detokenize,
    tokenize,
    tokenize_with_offsets,
    unescape,
)
from docdecoder.seeds.base import PhraseChoices, Seeder, SeederChoice, Seeds, SeedSettings, SeedTask
from docdecoder.seeds.given import given_hypotheses, token_spans
from docdecoder.seeds.phrasebased.nbest import nbest_lines
from docdecoder.seeds.phrasebased.space import PhraseSpace
from docdecoder.seeds.phrasebased.system import PhraseSystem, load_system
from docdecoder.seeds.units import Hypothesis, Unit

_UNKNOWN_LANGUAGE = "und"


class PhraseSeeder(Seeder):
    unused_features = ("context", "fluency", "phrase-penalty", "word-penalty", "distortion")
    has_phrases = True

    def __init__(self, choice: SeederChoice, cache: ResultCache) -> None:
        self._system = load_system(choice.name or "")
        self.weights = self._system.weights
        self.languages = self._system.languages or ("en", choice.language or _UNKNOWN_LANGUAGE)
        if choice.language not in (None, target := self.languages[1]):
            raise UsageError(f"the system translates into '{target}', not '{choice.language}'")

    def nat(self, weights: Mapping[str, float]) -> float:
        return self._system.nat(weights)

    def spell(self, text: str) -> str:
        return " ".join(self._system.spell(unescape(text).split(" ")))

    def seed(
        self,
        tasks: Sequence[SeedTask],
        settings: SeedSettings,
        progress: Progress,
        stopwatch: Stopwatch,
    ) -> list[Seeds]:
        stop = threading.Event()
        searches = [
            _PhraseSearch(self._system, self.languages, task, settings, stop) for task in tasks
        ]

        def run(work: Callable[[_PhraseSearch], None]) -> None:
            for _ in map_in_threads(work, searches, settings.threads):
                progress(0.5 / len(tasks))

        try:
            run(_PhraseSearch.find_seed)
            with stopwatch.step("compile"):
                for search in searches:
                    search.compile()
            with stopwatch.step("search"):
                run(_PhraseSearch.improve)
        finally:
            stop.set()
        return [search.seeds() for search in searches]


class _PhraseSearch:
    def __init__(
        self,
        system: PhraseSystem,
        languages: tuple[str, str],
        task: SeedTask,
        settings: SeedSettings,
        stop: threading.Event,
    ) -> None:
        self._system = system
        self._source_language, self._language = languages
        self._task = task
        self._settings = settings
        self._stop = stop
        self._units = task.units
        self._tokens = [self._tokenize(unit) for unit in self._units]
        self._given = [given_hypotheses(task, unit, self._language) for unit in self._units]
        self._kept: set[int] = set()  # sentences that are given, and not to be made from the table
        if settings.lattice and not any(self._given):
            raise UsageError("the lattice search needs an NMT model, not a --system")

    def find_seed(self) -> None:
        if not self._settings.tokenized:
            self._protect_lost_numbers()
        indices = range(len(self._units))
        given = [self._given_phrases(index) for index in self._until_stopped(indices)]
        self._seed = self._task.search.random_start(self._space.problem) or [
            given[index] or self._space.best(index) for index in self._until_stopped(indices)
        ]

    def compile(self) -> None:
        given = {index for index, own in enumerate(self._given) if own}
        space = self._space
        self._improve = self._task.search.compile(
            PhraseChoices(
                space.problem, self._seed, given, self._renderings, space.nbest, space.scores
            )
        )

    def improve(self) -> None:
        self._best = self._improve(self._stop)

    def seeds(self) -> Seeds:
        hypotheses, improved, state = [], {}, list(self._seed)
        for index, (unit, seed, best) in enumerate(
            zip(self._units, self._seed, self._best, strict=True)
        ):
            hypotheses.append(
                self._given[index] if index in self._kept else [self._hypothesis(index, seed)]
            )
            if best != seed and index not in self._kept:
                better = self._hypothesis(index, best)
                if unit.allows(hypotheses[-1][0].text, better.text, self._language):
                    improved[index], state[index] = better, best
        space, size, indices = self._space, self._settings.nbest_size, range(len(state))
        return Seeds(
            hypotheses,
            improved,
            space.feature_values(state),
            [self._marked(at, state[at]) for at in indices if self._settings.segmentation],
            [list(nbest_lines(self._system, space, at, size)) for at in indices if size],
        )

    @cached_property
    def _space(self) -> PhraseSpace:
        return self._space_of(range(len(self._units)))

    def _space_of(self, indices: Sequence[int]) -> PhraseSpace:
        sentences = [self._tokens[index] for index in indices]
        return self._system.space(
            [[token.text for token in tokens] for tokens in sentences],
            self._settings.weights,
            protected={
                (sentence, position)
                for sentence, tokens in enumerate(sentences)
                for position, token in enumerate(tokens)
                if token.protected
            },
            extra_models=self._settings.word_models,
            hypotheses=[self._words(given[0]) for given in self._given if given],
        )

    def _until_stopped(self, indices: Iterable[int]) -> Iterator[int]:
        for index in indices:
            if self._stop.is_set():
                raise CancelledError
            yield index

    def _protect_lost_numbers(self) -> None:
        """Try the sentences that have numbers, and from then on copy any that the beam drops."""
        pending = [
            index
            for index, unit in enumerate(self._units)
            if unit.source.numbers and not self._given[index]
        ]
        while pending:
            space = self._space_of(pending)
            pending = [
                index
                for place, index in enumerate(self._until_stopped(pending))
                if self._protect_numbers(index, space.translation(space.best(place)).words)
            ]

    def _protect_numbers(self, index: int, translation: Sequence[str]) -> bool:
        """Returns whether any token is newly protected."""
        source, before = self._units[index].source, self._tokens[index]
        lost = source.lost_numbers(" ".join(translation), self._language)
        starts = [span.start for span in source.numbers if source.text[slice(*span)] in lost]
        positions = {self._position(index, start) for start in starts}
        self._tokens[index] = [
            token._replace(protected=True) if position in positions else token
            for position, token in enumerate(before)
        ]
        return self._tokens[index] != before

    def _tokenize(self, unit: Unit) -> list[Token]:
        source = unit.source
        if self._settings.tokenized:
            spans = token_spans(source.text)
            tokens = [Token(unescape(source.text[slice(*span)]), span) for span in spans]
        else:
            tokens = tokenize_with_offsets(source.text, self._source_language, source.verbatim)
        return tokens or [Token(source.text, Span(0, len(source.text)), protected=True)]

    def _words(self, hypothesis: Hypothesis) -> list[str]:
        if self._settings.tokenized or self._task.nbest:
            return unescape(hypothesis.text).split()
        return tokenize(hypothesis.text, self._language)

    def _given_phrases(self, index: int) -> list[int] | None:
        """The user's best hypothesis as phrases of the table, if it can be made from them."""
        unit, given, lists = self._units[index], self._given[index], self._task.nbest
        if not given:
            return None
        entries = lists[unit.segment] if lists else ()
        segmentation = next((e.segmentation for e in entries if e.text == given[0].text), None)
        words = self._words(given[0])
        phrases = self._space.state_from_segmentation(index, words, segmentation)
        if phrases is None and segmentation:  # made from other source tokens, perhaps
            phrases = self._space.state_from_segmentation(index, words)
        if unit.locked or phrases is None:
            self._kept.add(index)
        return phrases

    def _position(self, sentence: int, character: int) -> int:
        """The system's token at, or else after, a character of the source."""
        tokens = self._tokens[sentence]
        ahead = (position for position, token in enumerate(tokens) if token.span.end > character)
        return next(ahead, len(tokens) - 1)

    def _renderings(self, sentence: int, word: Word) -> Iterator[tuple[int, list[str]]]:
        options, position = self._space.problem.options, self._position(sentence, word.start)
        first, last = options.sentence.searchsorted([sentence, sentence + 1])
        covering = (options.start[first:last] <= position) & (position < options.end[first:last])
        for option in (first + np.flatnonzero(covering)).tolist():
            words, links = self._space.words(option), self._space.links(option)
            yield option, [words[target] for source, target in links if source == position]

    def _hypothesis(self, sentence: int, phrases: list[int]) -> Hypothesis:
        translation = self._space.translation(phrases)
        if self._settings.tokenized:
            text = " ".join(translation.words)
            spans = token_spans(text)
        else:
            text, spans = detokenize(translation.words, self._language)
        links = tuple((self._tokens[sentence][s].span, spans[t]) for s, t in translation.links)
        return Hypothesis(text, self._space.sentence_score(phrases), links or None)

    def _marked(self, sentence: int, phrases: list[int]) -> str:
        if sentence in self._kept:
            return self._given[sentence][0].text
        translation = self._space.translation(phrases)
        if self._settings.tokenized:
            translation = translation._replace(words=self._system.spell(translation.words))
        return translation.marked
