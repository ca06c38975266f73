"""The search over a phrase table: a beam search, then annealing with the pronoun network.

What comes out is each sentence's seed and a better candidate, which the other document features
then treat like any hypotheses.
"""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from docdecoder.analysis.syntax import WordRef
from docdecoder.decoding.candidates import counterpart
from docdecoder.decoding.compiling import add_factors
from docdecoder.decoding.job import DocumentJob
from docdecoder.decoding.passage import Unit
from docdecoder.decoding.seeding import given_hypotheses
from docdecoder.decoding.setup import Setup
from docdecoder.document import Span
from docdecoder.features.factors import SentenceFactor
from docdecoder.morphology.forms import Reading
from docdecoder.phrasebased.nbest import nbest_lines
from docdecoder.phrasebased.system import PhraseSystem
from docdecoder.phrasebased.tokens import (
    Token,
    detokenize,
    tokenize,
    tokenize_with_offsets,
    unescape,
)
from docdecoder.progress import Progress, Stopwatch
from docdecoder.search.annealer import random_state
from docdecoder.search.problem import Problem, State
from docdecoder.seeds.given import token_spans
from docdecoder.seeds.hypothesis import Hypothesis
from docdecoder.threads import map_in_threads

# The others change a noun or a pronoun together with all that agrees with it, which needs a parse.
_PHRASE_LEVEL_FEATURES = ("pronoun",)


def search_phrases(
    setup: Setup,
    system: PhraseSystem,
    jobs: Sequence[DocumentJob],
    stopwatch: Stopwatch,
    progress: Progress,
) -> None:
    threads = setup.options.thread_count
    with stopwatch.step("compile"):
        searches = [_PhraseSearch(setup, system, job) for job in jobs]
    with stopwatch.step("seed"):
        for _ in map_in_threads(_PhraseSearch.find_seed, searches, threads):
            progress(0.5 / len(jobs))
    if setup.search.steps != 0:
        with stopwatch.step("compile"):
            problems = [(search, search.problem()) for search in searches]
        stop = threading.Event()
        try:
            with stopwatch.step("search"):
                for _ in map_in_threads(
                    lambda pair: pair[0].anneal(pair[1], stop), problems, threads
                ):
                    progress(0.5 / len(jobs))
        finally:
            stop.set()
    for search in searches:
        search.hand_over()


class _PhraseSearch:
    def __init__(self, setup: Setup, system: PhraseSystem, job: DocumentJob) -> None:
        self._setup = setup
        self._job = job
        self._tokens = [self._tokenize(unit) for unit in job.passage.units]
        self._given = [
            given_hypotheses(job.task, unit, setup.language) for unit in job.passage.units
        ]
        self._space = system.space(
            [[token.text for token in tokens] for tokens in self._tokens],
            setup.weights,
            protected={
                (sentence, position)
                for sentence, tokens in enumerate(self._tokens)
                for position, token in enumerate(tokens)
                if token.protected
            },
            extra_models={name: words.model for name, words in setup.word_models.items()},
            hypotheses=[self._words(given[0]) for given in self._given if given],
        )
        self._seed: State = []
        self._best: State = []
        self._kept: dict[int, list[Hypothesis]] = {}  # given, and not to be made from the table

    def find_seed(self) -> None:
        job, space = self._job, self._space
        given = {
            index: self._given_phrases(index, unit) for index, unit in enumerate(job.passage.units)
        }
        if self._setup.options.start == "random":
            self._seed = random_state(space.problem, job.annealer.stream)
        else:
            self._seed = [own or space.best(index) for index, own in given.items()]
        self._best = self._seed

    def problem(self) -> Problem:
        setup = self._setup
        factors = [
            (setup.weights[feature.name], factor)
            for feature in setup.features
            if feature.name in _PHRASE_LEVEL_FEATURES
            for factor in feature.factors(self._job.context)
            if not isinstance(factor, SentenceFactor)
        ]
        if not factors:
            return self._space.problem
        options = self._space.problem.options
        by_sentence = defaultdict(list)
        for option, (sentence, start, end) in enumerate(
            zip(
                options.sentence.tolist(), options.start.tolist(), options.end.tolist(), strict=True
            )
        ):
            by_sentence[sentence].append((option, start, end))
        read = cache(setup.target.morphology.read_alone)

        def choices(word: WordRef) -> list[tuple[int, Reading | None]]:
            position, upos = self._position(word), self._job.context.word(word).upos
            return [
                (
                    option,
                    _best_reading(upos, [read(form) for form in self._linked(option, position)]),
                )
                for option, start, end in by_sentence[word.sentence]
                if start <= position < end
            ]

        return add_factors(self._space.problem, factors, choices)

    def anneal(self, problem: Problem, stop: threading.Event) -> None:
        setup = self._setup
        from_beam = setup.options.start == "seed" and not any(self._given)
        if from_beam and setup.search.steps is None and not problem.sites:
            return  # the beam has already searched under these very features
        self._best = self._job.annealer.run_on_phrases(problem, self._seed, stop)

    def hand_over(self) -> None:
        job = self._job
        job.take_seeds(
            [
                self._kept.get(index) or [self._hypothesis(index, own)]
                for index, own in enumerate(self._seed)
            ]
        )
        for index, (pool, seed, best) in enumerate(
            zip(job.pools, self._seed, self._best, strict=True)
        ):
            if best != seed and index not in self._kept:
                pool.adopt(self._hypothesis(index, best))
        job.system_features = self._space.feature_values(self._best)
        if self._setup.options.segmentation:
            job.marked = [self._space.translation(phrases).marked for phrases in self._best]
        if self._setup.options.nbest_size:
            job.nbest = self._nbest()

    def _nbest(self) -> list[list[str]]:
        """For each sentence, Moses's n-best lines without their numbers."""
        size = self._setup.options.nbest_size
        lists = (nbest_lines(self._space, index, size, 0) for index in range(len(self._tokens)))
        return [[line.partition(" ")[2] for line in lines] for lines in lists]

    def _tokenize(self, unit: Unit) -> list[Token]:
        source = unit.source
        if self._setup.options.tokenized:
            spans = token_spans(source.text)
            return [Token(unescape(source.text[slice(*span)]), span, False) for span in spans]
        tokens = tokenize_with_offsets(source.text, self._setup.source_language, source.verbatim)
        return tokens or [Token(source.text, Span(0, len(source.text)), True)]

    def _words(self, hypothesis: Hypothesis) -> list[str]:
        if self._setup.options.tokenized or self._job.task.nbest:
            return unescape(hypothesis.text).split()
        return tokenize(hypothesis.text, self._setup.language)

    def _given_phrases(self, index: int, unit: Unit) -> list[int] | None:
        """The user's best hypothesis as phrases of the table, if it can be made from them."""
        given, lists = self._given[index], self._job.task.nbest
        if not given:
            return None
        entries = lists[unit.segment] if lists else ()
        segmentation = next((e.segmentation for e in entries if e.text == given[0].text), None)
        phrases = self._space.state_from_segmentation(index, self._words(given[0]), segmentation)
        if unit.locked or phrases is None:
            self._kept[index] = given
        return phrases

    def _position(self, word: WordRef) -> int:
        """The system's token in which a word of the analysis starts."""
        start, tokens = self._job.context.word(word).start, self._tokens[word.sentence]
        return next(
            (p for p, token in enumerate(tokens) if token.span.end > start), len(tokens) - 1
        )

    def _linked(self, option: int, position: int) -> list[str]:
        words = self._space.words(option)
        return [words[target] for source, target in self._space.links(option) if source == position]

    def _hypothesis(self, sentence: int, phrases: list[int]) -> Hypothesis:
        options = self._setup.options
        translation = self._space.translation(phrases)
        if options.tokenized:
            text = " ".join(translation.words)
            spans = token_spans(text)
        else:
            text, spans = detokenize(translation.words, self._setup.language)
        links = tuple((self._tokens[sentence][s].span, spans[t]) for s, t in translation.links)
        return Hypothesis(text, self._space.sentence_score(phrases), links or None)


def _best_reading(source_upos: str, readings: Sequence[Reading]) -> Reading | None:
    if not readings:
        return None
    return readings[counterpart(source_upos, [reading.upos for reading in readings])]
