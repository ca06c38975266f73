"""The document search over a seeder's own phrase options, before anything is parsed."""

import threading
from collections.abc import Iterator
from functools import cache, partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.factors import SentenceFactor, SiteFactor, words_of
from docdecoder.languages.anchors import counterpart
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.compiling import add_factors
from docdecoder.pipeline.anneal.greedy import rerank_phrases
from docdecoder.pipeline.state import DocumentState
from docdecoder.search.annealer import random_state
from docdecoder.search.excerpt import Excerpt
from docdecoder.search.problem import Problem, State
from docdecoder.seeds.base import Improve, OptionSearch, PhraseChoices


class PhraseOptionSearch(OptionSearch):
    def __init__(self, document: DocumentState) -> None:
        self._document = document
        self._setup = document.setup

    def random_start(self, problem: Problem) -> State | None:
        is_random = self._setup.options.start == "random"
        return random_state(problem, self._document.annealer.stream) if is_random else None

    def compile(self, phrases: PhraseChoices) -> Improve:
        setup, document, factors = self._setup, self._document, list(self._factors())
        readings = cache(partial(self._readings, phrases))

        def read(state: State, word: WordRef) -> Reading | None:
            by_option = readings(word)
            return next(by_option[one] for one in state[word.sentence] if one in by_option)

        document.context.read_seed = partial(read, phrases.seed)
        # Unless steps are asked for, a sentence from the beam is searched again only if it has to
        # answer to a feature that the beam did not know.
        everywhere = setup.options.start == "random" or setup.search.steps is not None
        sentences = set(range(len(phrases.seed)) if everywhere else phrases.given)
        sentences.update(word.sentence for _, factor in factors for word in words_of(factor))
        if not sentences or setup.search.steps == 0:
            return lambda _: phrases.seed
        if setup.profile.method.greedy:
            return partial(rerank_phrases, phrases, sorted(sentences), factors, read)
        problem = add_factors(phrases.problem, factors, lambda word: list(readings(word).items()))
        excerpt = Excerpt(problem, sentences)

        def improve(stop: threading.Event) -> State:
            start = excerpt.part_of(phrases.seed)
            part = document.annealer.run_on_phrases(excerpt.problem, start, stop)
            return excerpt.put_back(part, phrases.seed)

        return improve

    def _factors(self) -> Iterator[tuple[float, SiteFactor]]:
        setup = self._setup
        for name, factors in self._document.factors.items():
            for factor in () if name in setup.edits_only else factors:
                if isinstance(factor, SentenceFactor):
                    setup.warn_once(
                        f"the feature '{name}' scores whole sentences, which the search on a"
                        " phrase table cannot do; those scores count only for edits made after it"
                    )
                else:
                    yield setup.weights[name], factor

    def _readings(self, phrases: PhraseChoices, place: WordRef) -> dict[int, Reading | None]:
        """What each option that covers a word makes of it."""
        word, read = self._document.context.word(place), self._setup.target.morphology.read_alone
        by_option = {}
        for option, forms in phrases.renderings(place.sentence, word):
            readings = list(map(read, forms))
            tags = [reading.upos for reading in readings]
            by_option[option] = readings[counterpart(word.upos, tags)] if forms else None
        return by_option
