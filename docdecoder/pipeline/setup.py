"""A request's options turned into weights, features and tools, each loaded when first needed."""

import logging
from dataclasses import asdict, replace
from functools import cached_property, partial
from hashlib import sha256
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from docdecoder.analysis.parsers.cached import CachedAnalyzer
from docdecoder.analysis.parsers.unparsed import UnparsedAnalyzer
from docdecoder.analysis.syntax import Analyzer
from docdecoder.core.cache import ResultCache
from docdecoder.core.crew import Crew
from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.locations import shipped
from docdecoder.core.project import Project
from docdecoder.features.registry import (
    REINFLECTING_FEATURES,
    SENTENCE_FEATURES,
    document_feature_names,
    feature_names,
    load_feature,
)
from docdecoder.languages.registry import (
    LANGUAGES,
    language_of,
    neutral_style,
)
from docdecoder.languages.tokens import tokenize
from docdecoder.pipeline.anneal.measures import WordModel
from docdecoder.pipeline.check.grammar import GrammarCheck
from docdecoder.pipeline.glossaries import load_glossary
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.profiles import DEFAULT_PROFILE, Profile, load_profile
from docdecoder.pipeline.propose.calibration import (
    DEFAULT_CONFIDENCE,
    LEAST_SUGGESTED,
    load_calibration,
)
from docdecoder.pipeline.propose.candidates import TargetLanguage
from docdecoder.pipeline.propose.judging import CONTEXT, MASKED, NMT, OBJECTION
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.search.settings import SearchSettings
from docdecoder.seeds.base import Seeder, SeedSettings
from docdecoder.seeds.judges.base import Judge
from docdecoder.seeds.judges.nmt import NmtJudge
from docdecoder.version import __version__

_log = logging.getLogger(__name__)

_LIBRARIES = ("ctranslate2", "numba", "numpy", "spacy")


class Setup:
    def __init__(
        self, options: DecoderOptions, seeder: Seeder, judge: Judge, cache: ResultCache, crew: Crew
    ) -> None:
        self.options = options
        self.seeder = seeder
        self.cache = cache
        self.crew = crew
        self._judge = judge
        self._warned: set[str] = set()
        self.profile = load_profile(options.profile).with_weights(options.weights)
        self.search = _search_settings(options, self.profile)
        if options.greedy:
            self.profile = replace(self.profile, method=replace(self.profile.method, greedy=True))
        self.source_language, self.language = seeder.languages
        neutral_style(self.language, options.neutral_style)  # refused now, if it is unknown
        # In units of the seed's score. No override of a weight moves it.
        self.nat = self.profile.scale or seeder.nat(self.profile.tuned_weights)
        self.project = _with_flags(options, self.language)
        self.weights = self._weights()
        self.features = [load_feature(n) for n in document_feature_names() if n in self.weights]
        self.works_on_tokens = options.tokenized and seeder.takes_tokens
        self.word_models = self._word_models()
        self.calibration = load_calibration()
        self.grammar = GrammarCheck(judge)
        given = options.confidence
        self.confidence = DEFAULT_CONFIDENCE if given is None else max(given, LEAST_SUGGESTED)
        usual = load_profile(DEFAULT_PROFILE).weights
        # The calibration is fitted at the default weights, so a weight's ratio to that counts.
        self.strengths = {"seed": 0.0} | {
            name: self.profile.weights[name] / usual[name] for name in self.weights.keys() & usual
        }
        self.plugins = [one.name for one in self.features if one.is_plugin]

    @property
    def edits_only(self) -> tuple[str, ...]:
        """The features that stay out of a phrase table's search, as their edits come after it."""
        makes_edits = self.profile.method.reinflect and not self.options.segmentation
        return REINFLECTING_FEATURES if makes_edits and self.seeder.has_phrases else ()

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", message)

    @cached_property
    def judges(self) -> dict[str, Judge]:
        """By the name of the signal that each gives."""
        judges = {MASKED: self._judge, OBJECTION: self._judge}
        if rescorer := self.seeder.rescorer:
            judges[NMT] = NmtJudge(rescorer, in_context=False)
            if "context" in self.weights:
                judges[CONTEXT] = NmtJudge(rescorer, in_context=True)
        return judges

    def load_judges(self) -> None:
        """Otherwise they load when the first edit is proposed."""
        self._judge.load()

    @cached_property
    def seed_settings(self) -> SeedSettings:
        options, method = self.options, self.profile.method
        return SeedSettings(
            tokenized=options.tokenized,
            threads=options.thread_count,
            beam=method.beam,
            lattice=(lambda form: self.target.morphology.other_genders(form))
            if method.lattice
            else None,
            weights=self.weights,
            word_models={name: words.model for name, words in self.word_models.items()},
            segmentation=options.segmentation,
            nbest_size=options.nbest_size,
        )

    @cached_property
    def english(self) -> Analyzer:
        return self._analyzer("en")

    @cached_property
    def target(self) -> TargetLanguage:
        forms = self.profile.method.forms
        return TargetLanguage(
            self.language,
            self._analyzer(self.language),
            Path(forms) if forms else None,
            tokenized=self.works_on_tokens,
            neutral_style=self.options.neutral_style,
        )

    def signature(self) -> dict[str, Any]:
        """All that a result depends on."""
        options = self.options
        files = {"system": options.system, "lm": options.lm, "glossary": options.glossary}
        return {
            "versions": {"docdecoder": __version__} | {name: version(name) for name in _LIBRARIES},
            "to": self.language,
            "models": {
                "nmt": self.seeder.load(),
                "analyzer": options.analyzer,
                "resolver": options.resolver,
                "judge": self._judge.name,
                **{name: _describe(path) for name, path in files.items()},
            },
            "device": options.device,
            "text": {
                "tokenized": options.tokenized,
                "segmentation": options.segmentation,
                "nbest": options.nbest_size,
            },
            "profile": self.profile.name,
            "weights": self.weights,
            "scale": self.nat,
            "edits_only": self.edits_only,
            "confidence": options.confidence,
            "project": sha256(
                repr(replace(self.project, questions=(), path="")).encode()
            ).hexdigest(),
            "formality": asdict(options.formality),
            "quotes": options.quotes,
            "neutral_style": options.neutral_style,
            "method": asdict(self.profile.method),
            "search": asdict(self.search) | {"start": options.start},
            "seed": options.seed,
        }

    def _weights(self) -> dict[str, float]:
        """The weights of the features in use."""
        own = self.seeder.weights
        known = [*feature_names(), *own]
        for name in self.profile.weights:
            if name not in known:
                raise UsageError(describe_unknown("feature", name, known))
        weights = {n: w for n, w in self.profile.weights.items() if w or n in own or n == "seed"}
        if self.options.lm is None:
            weights.pop("lm", None)
        if self.options.glossary is None and not self.project.glossary:
            weights.pop("glossary", None)
        if not any(term.found for term in self.project.terms):
            weights.pop("precedents", None)
        for name in self.seeder.unused_features:
            weights.pop(name, None)
        usual = load_profile(DEFAULT_PROFILE).weights
        for name, weight in self.profile.weights.items():
            if name not in weights and weight not in (0, usual.get(name)):
                _log.warning("the feature '%s' has nothing to score with this seed and flags", name)
        discourse = [name for name in weights if name not in (*SENTENCE_FEATURES, *own)]
        if discourse and (self.source_language != "en" or self.language not in LANGUAGES):
            _log.warning("the document features are off: they need English and --to fr, de or es")
            weights = {name: weight for name, weight in weights.items() if name not in discourse}
        scaled = {n: w if n in (*own, "seed") else w * self.nat for n, w in weights.items()}
        return {**own, **scaled}

    def _word_models(self) -> dict[str, WordModel]:
        paths = {"lm": self.options.lm, "fluency": shipped(f"models/lm-{self.language}.arpa.gz")}
        split = str.split if self.works_on_tokens else partial(tokenize, language=self.language)
        return {
            name: WordModel(load_ngram_model(path), split)
            for name, path in paths.items()
            if path is not None and name in self.weights
        }

    def _analyzer(self, language: str) -> Analyzer:
        if self.seeder.has_phrases and not self.features:
            return UnparsedAnalyzer(language_of(language).parsing)
        return CachedAnalyzer(
            language_of(language).parsing, self.options.analyzer, self.cache, self.crew
        )


def _with_flags(options: DecoderOptions, language: str) -> Project:
    """The one record of what is known. Each document adds the genders that were given for it."""
    project = options.project
    if project.language not in (None, language):
        cause = f"is a project for '{project.language}', and this translation is into '{language}'"
        raise InputError(project.path or "the project", None, cause)
    project = project.with_glossary(load_glossary(options.glossary or (), language))
    return project.with_formality(options.formality).with_quotes(options.quotes)


def _search_settings(options: DecoderOptions, profile: Profile) -> SearchSettings:
    try:
        settings = SearchSettings.from_table(profile.search)
    except UsageError as error:
        raise InputError(profile.name, None, f"in [search]: {error}") from None
    shares = {n: s for n, s in settings.proportions.items() if n not in options.disabled_operations}
    steps = settings.steps if options.steps is None else options.steps
    return replace(settings, steps=steps, proportions=shares)


def _describe(given: object) -> object:
    """A file or folder, so that a changed one gives another signature."""
    if not isinstance(given, str | PathLike):
        return given
    path = Path(given)
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    stats = [file.stat() for file in files]
    return {
        "name": path.resolve().name,
        "bytes": sum(stat.st_size for stat in stats),
        "modified": max((round(stat.st_mtime) for stat in stats), default=0),
    }
