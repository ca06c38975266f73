"""All that is known of one document between the steps."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, TypeVar

from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.resolvers import RESOLVERS, Discourse, Resolver
from docdecoder.analysis.speech.turns import Line
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Replacement
from docdecoder.features.context import FeatureContext, Wish
from docdecoder.features.factors import Factor, words_of
from docdecoder.features.screening import SeedScreen
from docdecoder.features.trust import count_right_words
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.annealer import ROUNDS, Annealer
from docdecoder.pipeline.anneal.scoring import Scorer
from docdecoder.pipeline.passage import Passage
from docdecoder.pipeline.project.places import document_project, stated_lines
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.pool import PoolTranslations, SentencePool
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.tasks import Task
from docdecoder.pipeline.typed import Typed
from docdecoder.pipeline.verdicts import Verdicts
from docdecoder.seeds.base import Seeds
from docdecoder.seeds.rescoring import fit_together

_Value = TypeVar("_Value")


class DocumentState:
    def __init__(self, setup: Setup, task: Task, passage: Passage) -> None:
        self.setup = setup
        self.task = task
        self.passage = passage
        self.annealer = Annealer(
            setup.options, setup.search, task.document, setup.profile.method.greedy
        )
        self.features = setup.features  # whose wishes are asked for
        self.seeds = Seeds(())
        self.pools: list[SentencePool] = []
        self.made: list[Proposal] = []
        self.unmade: list[Proposal] = []  # all that the last round left, however unlikely
        self.verdicts = Verdicts(task, passage)
        self.typed = Typed(task.typed, passage, self.verdicts)
        self._known: dict[Hashable, Any] = {}
        self._wishes = lru_cache(2 * ROUNDS)(self._find_wishes)  # the search may be run again
        self.stated_lines = stated_lines(setup.project, task)  # by segment
        self.context = self._new_context()

    def _new_context(self) -> FeatureContext:
        setup, task, passage = self.setup, self.task, self.passage
        project = document_project(setup.project.with_genders(task.genders), self.stated_lines)
        if setup.options.tokenized or setup.seeder.has_phrases:
            project = project.with_quotes("")  # their marks must stay as in the references
        segments = zip(task.document.segments, self.stated_lines, strict=True)
        lines = [
            Line(at, one.speaker, one.voice, stated.speaker, stated.listener)
            for at, (one, stated) in enumerate(segments)
        ]
        discourse = Discourse(
            passage.sentences,
            project.people,
            [lines[unit.segment] for unit in passage.units],
            task.annotations,
            Reader(setup.cache, setup.crew),
        )
        return FeatureContext(
            setup.language,
            self._resolver(discourse),
            setup.profile.method,
            project,
            self._read_seed,
            passage.document,
            passage.units,
        )

    def _resolver(self, discourse: Discourse) -> Resolver:
        name = self.setup.options.resolver_for(annotated=bool(self.task.annotations))
        return RESOLVERS[name](discourse)

    def take_seeds(self, seeds: Seeds) -> None:
        setup, units, self.seeds = self.setup, self.passage.units, seeds
        in_context = [False] + [
            "context" in setup.weights and fit_together(before.source, unit.source)
            for before, unit in pairwise(units)
        ]
        self.pools = []
        for unit, own, is_in_context in zip(units, seeds.hypotheses, in_context, strict=False):
            is_draft = bool(unit.draft and unit.draft.strip()) or setup.seeder.writes_drafts
            self.pools.append(
                SentencePool(
                    unit,
                    own,
                    setup.target,
                    is_draft=is_draft,
                    is_generated=not (is_draft or self.task.nbest),
                    in_context=is_in_context,
                )
            )
        self.context.read_seed = self._read_seed  # a search on phrases had a reader of its own
        if not setup.options.open_genders:  # that is about people whom the seed may have right
            screen = SeedScreen(self.context, self._parse_seeds)
            self.context.resolver.discourse.reader.screen = screen
        for sentence, better in seeds.improved.items():
            self.pools[sentence].adopt(better)
        # No edit gives a gender to a pronoun without one, but another hypothesis may.
        if not seeds.improved and all(len(own) == 1 for own in seeds.hypotheses):
            self.context.gendered = self._gendered

    @cached_property
    def unscreened(self) -> FeatureContext:
        """For facts that are wanted whether or not the seed bears them out."""
        if not self.context.resolver.is_screened:
            return self.context
        known = self.context.resolver.discourse
        discourse = replace(known, reader=known.reader.unscreened)
        return replace(self.context, resolver=self._resolver(discourse))

    def wishes(self) -> list[tuple[str, Wish]]:
        """What each feature asks of the current translation."""
        return self._wishes(tuple(pool.current for pool in self.pools))

    def _find_wishes(self, _: tuple[Candidate, ...]) -> list[tuple[str, Wish]]:
        translations = PoolTranslations(self.pools)
        asked = ((one.name, one.wishes(self.context, translations)) for one in self.features)
        return [(name, wish) for name, own in asked for wish in own]

    def once(self, key: Hashable, find: Callable[[], _Value]) -> _Value:
        """What need not be found again when the user's decisions change other sentences."""
        if key not in self._known:
            self._known[key] = find()
        value: _Value = self._known[key]
        return value

    def file_takes(self, sentence: int, candidate: Candidate) -> bool:
        """Whether a translation can be spliced into the draft's file."""
        whole = Replacement(0, len(self.pools[sentence].seed.text), candidate.text)
        edit = (whole,) if candidate.replacements is None else candidate.replacements
        return self.passage.allows(sentence, edit)

    @property
    def is_draft(self) -> bool:
        return any(pool.is_draft and not pool.unit.locked for pool in self.pools)

    @cached_property
    def right_words(self) -> int:
        return count_right_words(self.context, self.factors)

    @cached_property
    def factors(self) -> dict[str, list[Factor]]:
        """By feature. They need not wait for the seeds, though with them they cost less."""
        return {one.name: list(one.factors(self.context)) for one in self.setup.features}

    @cached_property
    def scorer(self) -> Scorer:
        setup, factors = self.setup, self.factors
        for word in (w for own in factors.values() for factor in own for w in words_of(factor)):
            self.pools[word.sentence].watched.add(word.word)
        word_models = {n: m for n, m in setup.word_models.items() if n not in self.seeds.features}
        factors = {name: [] if name in setup.edits_only else own for name, own in factors.items()}
        return Scorer(setup.weights, factors, word_models, [pool.seed for pool in self.pools])

    def to_be_read(self) -> list[Candidate]:
        """The translations that will have to be parsed in any case."""
        _ = self.scorer
        options = self.setup.options
        reads_all = self.task.aligned or options.lists_terms or options.open_genders
        pools = (pool for pool in self.pools if pool.watched or reads_all)
        return [one for pool in pools for one in dict.fromkeys((pool.seed, pool.current))]

    def read_seeds(self) -> None:
        """Read in a run, a sentence's words share one analysis of its grammar."""
        for pool in self.pools:
            for word in pool.watched:
                pool.seed.reading(word)

    def _parse_seeds(self, words: Iterable[WordRef]) -> None:
        self.setup.target.analyse(dict.fromkeys(self.pools[word.sentence].seed for word in words))

    def _gendered(self, words: Sequence[WordRef]) -> list[WordRef]:
        self._parse_seeds(words)
        return [word for word in words if (reading := self._read_seed(word)) and reading.gender]

    def _read_seed(self, word: WordRef) -> Reading | None:
        return self.pools[word.sentence].seed.reading(word.word)
