"""Annealing over a seeder's own phrase options, before anything is parsed."""

import threading
from collections.abc import Set
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.factors import SentenceFactor, words_of
from docdecoder.languages.anchors import counterpart
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.pipeline.state import DocumentState
from docdecoder.search.annealer import random_state
from docdecoder.search.excerpt import Excerpt
from docdecoder.search.problem import Problem, State
from docdecoder.seeds.base import Improve, OptionSearch, Renderings

# The others change a noun or a pronoun together with all that agrees with it, which needs a parse.
_PHRASE_LEVEL_FEATURES = ("pronoun",)


class PhraseOptionSearch(OptionSearch):
    def __init__(self, document: DocumentState) -> None:
        self._document = document
        self._setup = document.setup

    def random_start(self, problem: Problem) -> State | None:
        is_random = self._setup.options.start == "random"
        return random_state(problem, self._document.annealer.stream) if is_random else None

    def compile(self, problem: Problem, renderings: Renderings, given: Set[int]) -> Improve:
        setup, document = self._setup, self._document
        factors = [
            (setup.weights[name], factor)
            for name in _PHRASE_LEVEL_FEATURES
            for factor in document.factors.get(name, ())
            if not isinstance(factor, SentenceFactor)
        ]
        # Unless steps are asked for, a sentence from the beam is searched again only if it has to
        # answer to a feature that the beam did not know.
        everywhere = setup.options.start == "random" or setup.search.steps is not None
        sentences = set(range(len(problem.lengths)) if everywhere else given)
        sentences.update(word.sentence for _, factor in factors for word in words_of(factor))
        if not sentences or setup.search.steps == 0:
            return lambda start, _: start
        excerpt = Excerpt(
            add_factors(problem, factors, partial(self._choices, renderings)), sentences
        )

        def improve(start: State, stop: threading.Event) -> State:
            part = document.annealer.run_on_phrases(excerpt.problem, excerpt.part_of(start), stop)
            return excerpt.put_back(part, start)

        return improve

    def _choices(self, renderings: Renderings, place: WordRef) -> list[tuple[int, Reading | None]]:
        word, read = self._document.context.word(place), self._setup.target.morphology.read_alone
        choices = []
        for option, forms in renderings(place.sentence, word):
            readings = list(map(read, forms))
            tags = [reading.upos for reading in readings]
            choices.append((option, readings[counterpart(word.upos, tags)] if forms else None))
        return choices
