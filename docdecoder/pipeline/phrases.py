"""The search over a phrase table: a beam search, then annealing with the pronoun network.

What comes out is each sentence's seed and a better candidate, which the other document features
then treat like any hypotheses.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Span, TranslatedSegment
from docdecoder.core.progress import Progress, Stopwatch
from docdecoder.core.results import DocumentResult
from docdecoder.core.threads import map_in_threads
from docdecoder.features.factors import SentenceFactor, words_of
from docdecoder.languages.anchors import counterpart
from docdecoder.languages.forms import Reading
from docdecoder.languages.tokens import (
    Token,
    detokenize,
    tokenize,
    tokenize_with_offsets,
    unescape,
)
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.pipeline.job import DocumentJob
from docdecoder.pipeline.passage import Unit
from docdecoder.pipeline.seeding import given_hypotheses
from docdecoder.pipeline.setup import Setup
from docdecoder.search.annealer import random_state
from docdecoder.search.problem import State
from docdecoder.seeds.given import token_spans
from docdecoder.seeds.hypothesis import Hypothesis
from docdecoder.seeds.phrasebased.excerpt import Excerpt
from docdecoder.seeds.phrasebased.nbest import nbest_lines
from docdecoder.seeds.phrasebased.space import PhraseSpace
from docdecoder.seeds.phrasebased.system import PhraseSystem

# The others change a noun or a pronoun together with all that agrees with it, which needs a parse.
_PHRASE_LEVEL_FEATURES = ("pronoun",)


def search_phrases(
    setup: Setup,
    system: PhraseSystem,
    jobs: Sequence[DocumentJob],
    stopwatch: Stopwatch,
    progress: Progress,
) -> None:
    stop = threading.Event()
    searches = [_PhraseSearch(setup, system, job, stop) for job in jobs]

    def run(step: str, work: Callable[[_PhraseSearch], None], share: float) -> None:
        with stopwatch.step(step):
            for _ in map_in_threads(work, searches, setup.options.thread_count):
                progress(share / len(jobs))

    try:
        run("seed", _PhraseSearch.find_seed, 0.5)
        if setup.search.steps != 0:
            with stopwatch.step("compile"):
                for search in searches:
                    search.compile()
            run("search", _PhraseSearch.anneal, 0.5)
    finally:
        stop.set()
    for search in searches:
        search.hand_over()


def spell_as_table(result: DocumentResult, system: PhraseSystem) -> DocumentResult:
    """Tokenised output as Moses would write it: escaped where the table is."""
    texts = (
        " ".join(system.spell(unescape(segment.text).split(" "))) for segment in result.segments
    )
    segments = (
        segment if text == segment.text else TranslatedSegment(text)
        for segment, text in zip(result.segments, texts, strict=True)
    )
    return replace(result, segments=tuple(segments))


class _PhraseSearch:
    def __init__(
        self, setup: Setup, system: PhraseSystem, job: DocumentJob, stop: threading.Event
    ) -> None:
        self._setup = setup
        self._system = system
        self._job = job
        self._stop = stop
        self._units = job.passage.units
        self._tokens = [self._tokenize(unit) for unit in self._units]
        self._given = [given_hypotheses(job.task, unit, setup.language) for unit in self._units]
        self._kept: set[int] = set()  # sentences that are given, and not to be made from the table
        self._seed: State = []
        self._best: State = []
        self._excerpt: Excerpt | None = None

    def find_seed(self) -> None:
        if not self._setup.options.tokenized:
            self._protect_lost_numbers()
        indices = range(len(self._units))
        given = [self._given_phrases(index) for index in self._until_stopped(indices)]
        if self._setup.options.start == "random":
            self._seed = random_state(self._space.problem, self._job.annealer.stream)
        else:
            self._seed = [given[i] or self._space.best(i) for i in self._until_stopped(indices)]
        self._best = self._seed

    def compile(self) -> None:
        setup = self._setup
        factors = [
            (setup.weights[feature.name], factor)
            for feature in setup.features
            if feature.name in _PHRASE_LEVEL_FEATURES
            for factor in feature.factors(self._job.context)
            if not isinstance(factor, SentenceFactor)
        ]
        # Unless steps are asked for, a sentence from the beam is searched again only if it has to
        # answer to a feature that the beam did not know.
        everywhere = setup.options.start == "random" or setup.search.steps is not None
        sentences = {index for index, given in enumerate(self._given) if given or everywhere}
        sentences.update(word.sentence for _, factor in factors for word in words_of(factor))
        if sentences:
            problem = add_factors(self._space.problem, factors, self._choices)
            self._excerpt = Excerpt(problem, sentences)

    def anneal(self) -> None:
        if excerpt := self._excerpt:
            start = excerpt.part_of(self._seed)
            part = self._job.annealer.run_on_phrases(excerpt.problem, start, self._stop)
            self._best = excerpt.put_back(part, self._seed)

    def hand_over(self) -> None:
        job, space, options = self._job, self._space, self._setup.options
        job.take_seeds(
            [
                self._given[index] if index in self._kept else [self._hypothesis(index, phrases)]
                for index, phrases in enumerate(self._seed)
            ]
        )
        state = []
        for index, (seed, best) in enumerate(zip(self._seed, self._best, strict=True)):
            pool = job.pools[index]
            if best != seed and index not in self._kept:
                pool.adopt(self._hypothesis(index, best))
            state.append(seed if pool.current is pool.seed else best)
        job.system_features = space.feature_values(state)
        if options.segmentation:
            job.marked = [self._marked(index, phrases) for index, phrases in enumerate(state)]
        if options.nbest_size:
            job.nbest = [
                list(nbest_lines(self._system, space, index, options.nbest_size))
                for index in range(len(state))
            ]

    @cached_property
    def _space(self) -> PhraseSpace:
        return self._space_of(range(len(self._units)))

    def _space_of(self, indices: Sequence[int]) -> PhraseSpace:
        sentences = [self._tokens[index] for index in indices]
        return self._system.space(
            [[token.text for token in tokens] for tokens in sentences],
            self._setup.weights,
            protected={
                (sentence, position)
                for sentence, tokens in enumerate(sentences)
                for position, token in enumerate(tokens)
                if token.protected
            },
            extra_models={name: words.model for name, words in self._setup.word_models.items()},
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
        lost = source.lost_numbers(" ".join(translation), self._setup.language)
        starts = [span.start for span in source.numbers if source.text[slice(*span)] in lost]
        positions = {self._position(index, start) for start in starts}
        self._tokens[index] = [
            token._replace(protected=True) if position in positions else token
            for position, token in enumerate(before)
        ]
        return self._tokens[index] != before

    def _tokenize(self, unit: Unit) -> list[Token]:
        source = unit.source
        if self._setup.options.tokenized:
            spans = token_spans(source.text)
            tokens = [Token(unescape(source.text[slice(*span)]), span) for span in spans]
        else:
            language = self._setup.source_language
            tokens = tokenize_with_offsets(source.text, language, source.verbatim)
        return tokens or [Token(source.text, Span(0, len(source.text)), protected=True)]

    def _words(self, hypothesis: Hypothesis) -> list[str]:
        if self._setup.options.tokenized or self._job.task.nbest:
            return unescape(hypothesis.text).split()
        return tokenize(hypothesis.text, self._setup.language)

    def _given_phrases(self, index: int) -> list[int] | None:
        """The user's best hypothesis as phrases of the table, if it can be made from them."""
        unit, given, lists = self._units[index], self._given[index], self._job.task.nbest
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

    def _choices(self, reference: WordRef) -> list[tuple[int, Reading | None]]:
        word, options = self._job.context.word(reference), self._space.problem.options
        position = self._position(reference.sentence, word.start)
        first, last = options.sentence.searchsorted([reference.sentence, reference.sentence + 1])
        covering = (options.start[first:last] <= position) & (position < options.end[first:last])
        choices = []
        for option in (first + np.flatnonzero(covering)).tolist():
            words, links = self._space.words(option), self._space.links(option)
            readings = [self._read(words[target]) for source, target in links if source == position]
            tags = [reading.upos for reading in readings]
            choices.append((option, readings[counterpart(word.upos, tags)] if readings else None))
        return choices

    @cached_property
    def _read(self) -> Callable[[str], Reading]:
        return cache(self._setup.target.morphology.read_alone)

    def _hypothesis(self, sentence: int, phrases: list[int]) -> Hypothesis:
        translation = self._space.translation(phrases)
        if self._setup.options.tokenized:
            text = " ".join(translation.words)
            spans = token_spans(text)
        else:
            text, spans = detokenize(translation.words, self._setup.language)
        links = tuple((self._tokens[sentence][s].span, spans[t]) for s, t in translation.links)
        return Hypothesis(text, self._space.sentence_score(phrases), links or None)

    def _marked(self, sentence: int, phrases: list[int]) -> str:
        if sentence in self._kept:
            return self._given[sentence][0].text
        translation = self._space.translation(phrases)
        if self._setup.options.tokenized:
            translation = translation._replace(words=self._system.spell(translation.words))
        return translation.marked
