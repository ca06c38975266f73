"""One document on its way from hypotheses to a result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from docdecoder.analysis.coref.anaphors import find_anaphors
from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.english.entities import Person
from docdecoder.analysis.english.people import find_people
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import TranslatedSegment
from docdecoder.core.progress import Stopwatch
from docdecoder.core.results import DocumentResult, PersonResult, SentenceResult
from docdecoder.features.context import FeatureContext
from docdecoder.features.factors import Factor, words_of
from docdecoder.languages.forms import Reading
from docdecoder.pipeline.anneal.annealer import Annealer
from docdecoder.pipeline.anneal.measures import puts_all_at_stake
from docdecoder.pipeline.anneal.rounds import DocumentSearch
from docdecoder.pipeline.anneal.scoring import Scorer, insistence
from docdecoder.pipeline.findings import list_findings
from docdecoder.pipeline.omissions import omission_findings
from docdecoder.pipeline.passage import Passage, Unit
from docdecoder.pipeline.propose.calibration import SeedKind
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.differences import changed_words
from docdecoder.pipeline.propose.gate import Gate
from docdecoder.pipeline.propose.pool import PoolTranslations, SentencePool
from docdecoder.pipeline.setup import Setup
from docdecoder.pipeline.tasks import Task
from docdecoder.seeds.hypothesis import Hypothesis
from docdecoder.seeds.nmt.model import fit_together


class DocumentJob:
    def __init__(self, setup: Setup, task: Task, passage: Passage, stopwatch: Stopwatch) -> None:
        self.task = task
        self.passage = passage
        self.annealer = Annealer(setup.options, setup.search, task.document)
        self.pools: list[SentencePool] = []
        self.system_features: dict[str, float] = {}
        self.nbest: list[list[str]] = []
        self.marked: list[str] = []  # to write in place of the text, for --segmentation
        self._setup = setup
        self._stopwatch = stopwatch
        self._people: Sequence[Person] = ()
        self.context = FeatureContext(
            setup.language,
            passage.sentences,
            setup.profile.method,
            setup.glossary,
            find_people=self._find_people,
            find_anaphors=lambda: find_anaphors(passage.sentences, chains=self._chains),
            read_seed=self._read_seed,
            cache=setup.cache,
        )

    def take_seeds(self, hypotheses: Sequence[Sequence[Hypothesis]]) -> None:
        setup, units, nat = self._setup, self.passage.units, self._setup.nat
        in_context = [False] + [
            "context" in setup.weights and fit_together(before.source, unit.source)
            for before, unit in pairwise(units)
        ]
        self.pools = [
            SentencePool(
                unit,
                own,
                setup.target,
                judged=setup.uses_model,
                seed_kind=self._seed_kind(unit),
                in_context=in_context[at],
                nat=nat,
            )
            for at, (unit, own) in enumerate(zip(units, hypotheses, strict=True))
        ]

    def _seed_kind(self, unit: Unit) -> SeedKind:
        if unit.draft and unit.draft.strip():
            return "draft"
        return "nbest" if self.task.nbest else "generated"

    @cached_property
    def gate(self) -> Gate:
        setup = self._setup
        return Gate(
            self.pools,
            setup.judges,
            setup.calibration,
            setup.options.confidence,
            self.task.decisions,
        )

    @cached_property
    def factors(self) -> dict[str, list[Factor]]:
        """By feature. They follow from the English alone, so they need not wait for the seeds."""
        return {one.name: list(one.factors(self.context)) for one in self._setup.features}

    @cached_property
    def scorer(self) -> Scorer:
        setup, factors = self._setup, self.factors
        for word in (w for own in factors.values() for factor in own for w in words_of(factor)):
            self.pools[word.sentence].watched.add(word.word)
        # A system has the user's n-gram model among its own features.
        word_models = {} if setup.system else setup.word_models
        return Scorer(setup.weights, factors, word_models, [pool.seed for pool in self.pools])

    def to_be_read(self) -> list[Candidate]:
        """The translations that will have to be parsed in any case."""
        _ = self.scorer
        pools = (pool for pool in self.pools if pool.watched or self.task.aligned)
        return [one for pool in pools for one in dict.fromkeys((pool.seed, pool.current))]

    def search(self) -> None:
        setup, scorer = self._setup, self.scorer
        with self._stopwatch.step("analyse"):
            # Read in a run, a sentence's words share one analysis of its grammar.
            for pool in self.pools:
                for word in pool.watched:
                    pool.seed.reading(word)
        search = DocumentSearch(
            self.pools,
            self.context,
            setup.features,
            scorer,
            self.gate,
            setup.model,
            self.annealer,
            self._stopwatch,
        )
        search.run(everything_at_stake=puts_all_at_stake(setup.weights))

    def result(self) -> DocumentResult:
        scorer = self.scorer
        chosen: Sequence[Candidate] = [pool.current for pool in self.pools]
        seed_values, values = scorer.values(scorer.seeds), scorer.values(chosen)
        gain = scorer.total(values) - scorer.total(seed_values) + sum(map(insistence, chosen))
        if gain < 0:  # possible after a random start
            chosen, values = scorer.seeds, seed_values
            for pool in self.pools:
                pool.current = pool.seed
        if self.task.aligned:
            self._setup.target.analyse(chosen)
        translations = [
            TranslatedSegment(one.text, one.character_links() if self.task.aligned else ())
            for one in chosen
        ]
        translations = [TranslatedSegment(text) for text in self.marked] or translations
        made = [proposal for candidate in chosen for proposal in candidate.proposals]
        findings = list_findings(self.passage, made, self.gate.unmade, self.gate.calibration.floor)
        sentences = tuple(self._sentence_result(chosen, index) for index in range(len(chosen)))
        omissions = omission_findings(self._setup, self.task, self.passage, sentences)
        translations = [
            replace(translation, notes=_notes(sentence))
            for translation, sentence in zip(translations, sentences, strict=True)
        ]
        return DocumentResult(
            id=self.task.document.id,
            segments=tuple(self.passage.join(translations, self._setup.language)),
            seed_score=scorer.total(seed_values),
            score=scorer.total(values),
            features=values | self.system_features,
            sentences=sentences,
            findings=tuple(sorted([*findings, *omissions], key=lambda finding: finding.sentence)),
            people=tuple(map(self._person_result, self._people)),
            search=self.annealer.log,
            nbest=self.nbest,
            warnings=tuple(
                warning
                for feature in self._setup.features
                for warning in feature.warnings(self.context, PoolTranslations(self.pools))
            ),
        )

    def _sentence_result(self, chosen: Sequence[Candidate], index: int) -> SentenceResult:
        unit, seed, result = self.passage.units[index], self.pools[index].seed, chosen[index]
        gains, reasons = (
            ({}, [])
            if result.text == seed.text
            else (self.scorer.gains(chosen, index), self.scorer.reasons(chosen, index))
        )
        return SentenceResult(
            index + 1,
            unit.segment + 1,
            unit.source.text,
            seed.text,
            result.text,
            tuple(reasons),
            gains,
        )

    def _person_result(self, person: Person) -> PersonResult:
        evidence = person.evidence
        return PersonResult(
            person.name,
            person.gender,
            evidence=self.context.word(evidence).form if evidence else None,
            evidence_sentence=evidence.sentence + 1 if evidence else None,
            sentences=tuple(sorted({mention.word.sentence + 1 for mention in person.mentions})),
        )

    @cached_property
    def _chains(self) -> Sequence[Chain] | None:
        """Another resolver's coreference, which takes the place of ours."""
        if self.task.annotations:
            return self.task.annotations.chains(self.passage.sentences)
        if self._setup.options.analyzer == "stanza":
            from docdecoder.analysis.parsers.stanza import stanza_chains

            return stanza_chains(self.passage.sentences)
        return None

    def _find_people(self) -> Sequence[Person]:
        segments = [unit.segment for unit in self.passage.units]
        self._people = find_people(
            self.passage.sentences,
            given=self.task.genders,
            segments=segments,
            speakers=[self.task.document.segments[segment].speaker for segment in segments],
            chains=self._chains,
            cache=self._setup.cache,
        )
        return self._people

    def _read_seed(self, word: WordRef) -> Reading | None:
        return self.pools[word.sentence].seed.reading(word.word)


def _notes(sentence: SentenceResult) -> tuple[str, ...]:
    if sentence.result == sentence.seed:
        return ()
    old, new = changed_words(sentence.seed, sentence.result)
    return (f"{old} → {new}: {'; '.join(reason.text for reason in sentence.reasons)}",)
