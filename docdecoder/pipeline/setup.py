"""Options turned into weights, features and models. Each model is loaded when first needed."""

import logging
import os
from dataclasses import asdict, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docdecoder.analysis.parsers.cached import CachedAnalyzer
from docdecoder.analysis.parsers.unparsed import UnparsedAnalyzer
from docdecoder.analysis.syntax import Analyzer
from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.locations import shipped
from docdecoder.features.registry import (
    SENTENCE_FEATURES,
    document_feature_names,
    feature_names,
    load_feature,
)
from docdecoder.formats.side.glossary import read_glossary
from docdecoder.languages.registry import (
    LANGUAGES,
    language_names,
    language_of,
    load_aligner,
    load_morphology,
)
from docdecoder.languages.tokens import tokenize
from docdecoder.pipeline.anneal.measures import WordModel
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.profiles import Profile, load_profile
from docdecoder.pipeline.propose.calibration import (
    CONTEXT,
    MASKED,
    NMT,
    OBJECTION,
    load_calibration,
)
from docdecoder.pipeline.propose.candidates import TargetLanguage
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.search.settings import SearchSettings
from docdecoder.seeds.judges.base import Judge
from docdecoder.seeds.judges.masked import MaskedJudge
from docdecoder.seeds.judges.nmt import NmtJudge
from docdecoder.seeds.nmt.engine import Engine
from docdecoder.seeds.nmt.lattice import LatticeSearch
from docdecoder.seeds.nmt.model import NmtModel, default_model
from docdecoder.version import __version__

if TYPE_CHECKING:
    from docdecoder.seeds.phrasebased.system import PhraseSystem

_log = logging.getLogger(__name__)

_LIBRARIES = ("ctranslate2", "numba", "numpy", "spacy")
_UNKNOWN_LANGUAGE = "und"


class Setup:
    """`given` says that the user brings the hypotheses, so no model runs unless one is named."""

    def __init__(
        self, options: DecoderOptions, *, given: bool, previous: "Setup | None" = None
    ) -> None:
        self.options = options
        self.profile = load_profile(options.profile).with_weights(options.weights)
        self.search = _search_settings(options, self.profile)
        if options.greedy:
            self.profile = replace(self.profile, method=replace(self.profile.method, greedy=True))
        self._previous_model: NmtModel | None = previous.model if previous else None
        self.cache: ResultCache = previous.cache if previous else _open_cache(options)
        self.system: PhraseSystem | None = previous.system if previous else _load_system(options)
        self.uses_model = self.system is None and (options.model is not None or not given)
        self.source_language, self.language = self._languages()
        self.weights = self._weights()
        self.features = [load_feature(n) for n in document_feature_names() if n in self.weights]
        if self.profile.method.lattice and not (self.uses_model or given):
            raise UsageError("the lattice search needs an NMT model, not a --system")
        self.glossary = (
            read_glossary(options.glossary, self.language, language_names())
            if options.glossary
            else []
        )
        self.word_models = self._word_models()
        self.calibration = load_calibration()
        is_same_judge = previous is not None and previous.options.judge == options.judge
        self.masked_judge: MaskedJudge | None = (
            previous.masked_judge if previous and is_same_judge else self._masked_judge()
        )

    @cached_property
    def model(self) -> NmtModel | None:
        if self._previous_model or not self.uses_model:
            return self._previous_model
        options = self.options
        name = default_model(self.language) if options.model is None else os.fspath(options.model)
        engine = Engine(
            name,
            self.language,
            device=options.device,
            threads=options.thread_count,
            cache=self.cache,
        )
        return NmtModel(engine, self.language)

    @cached_property
    def judges(self) -> dict[str, Judge]:
        """By the name of the signal that each gives."""
        judges: dict[str, Judge] = {}
        if self.masked_judge:
            judges[MASKED] = judges[OBJECTION] = self.masked_judge
        if self.model:
            judges[NMT] = NmtJudge(self.model, in_context=False)
            if "context" in self.weights:
                judges[CONTEXT] = NmtJudge(self.model, in_context=True)
        return judges

    @cached_property
    def lattice_search(self) -> LatticeSearch:
        assert self.model is not None
        engine, options = self.model.engine, self.options
        return LatticeSearch(
            engine.name, engine.family, device=options.device, threads=options.thread_count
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
            partial(load_aligner, self.language),
            partial(load_morphology, self.language, Path(forms) if forms else None),
            tokenized=self.works_on_tokens,
        )

    @property
    def works_on_tokens(self) -> bool:
        """An NMT model wants raw text, so --tokenized is then undone before it and redone after."""
        return self.options.tokenized and not self.uses_model

    def signature(self) -> dict[str, Any]:
        """All that a result depends on."""
        options = self.options
        files = {"system": options.system, "lm": options.lm, "glossary": options.glossary}
        return {
            "versions": {"docdecoder": __version__} | {name: version(name) for name in _LIBRARIES},
            "to": self.language,
            "models": {
                "nmt": self.model and self.model.engine.name,
                "analyzer": options.analyzer,
                "judge": self.masked_judge and self.masked_judge.name,
                **{name: path and _describe(Path(path)) for name, path in files.items()},
            },
            "device": options.device,
            "text": {
                "tokenized": options.tokenized,
                "segmentation": options.segmentation,
                "nbest": options.nbest_size,
            },
            "profile": self.profile.name,
            "weights": self.weights,
            "confidence": options.confidence,
            "method": asdict(self.profile.method),
            "search": asdict(self.search) | {"start": options.start},
            "seed": options.seed,
        }

    def _languages(self) -> tuple[str, str]:
        own = self.system and self.system.languages
        if own and self.options.to not in (None, own[1]):
            raise UsageError(f"the system translates into '{own[1]}', not '{self.options.to}'")
        return own or ("en", self.options.to or _UNKNOWN_LANGUAGE)

    def _weights(self) -> dict[str, float]:
        """The weights of the features in use."""
        own = self.system.weights if self.system else {}
        known = [*feature_names(), *own]
        for name in self.profile.weights:
            if name not in known:
                raise UsageError(describe_unknown("feature", name, known))
        weights = {n: w for n, w in self.profile.weights.items() if w or n in own or n == "seed"}
        for name, path in (("lm", self.options.lm), ("glossary", self.options.glossary)):
            if path is None:
                weights.pop(name, None)
        if not self.uses_model:
            weights.pop("context", None)
        if self.system is None:
            return weights
        for name in ("fluency", "phrase-penalty"):  # a system has its own
            weights.pop(name, None)
        discourse = [name for name in weights if name not in (*SENTENCE_FEATURES, *own)]
        if discourse and (self.source_language != "en" or self.language not in LANGUAGES):
            _log.warning("the document features are off: they need English and --to fr, de or es")
            weights = {name: weight for name, weight in weights.items() if name not in discourse}
        scaled = {n: w if n in (*own, "seed") else w * self.nat for n, w in weights.items()}
        return {**own, **scaled}

    @property
    def nat(self) -> float:
        """In units of the seed's score. For a system, it is a nat of its word model."""
        return 1.0 if self.system is None else self.system.nat(self.profile.weights)

    def _masked_judge(self) -> MaskedJudge | None:
        options = self.options
        name = None if options.judge is None else os.fspath(options.judge)
        if name == "none":
            return None
        return MaskedJudge(name, threads=options.thread_count, cache=self.cache)

    def _word_models(self) -> dict[str, WordModel]:
        paths = {"lm": self.options.lm, "fluency": shipped(f"models/lm-{self.language}.arpa.gz")}
        split = str.split if self.works_on_tokens else partial(tokenize, language=self.language)
        return {
            name: WordModel(load_ngram_model(path), split)
            for name, path in paths.items()
            if path is not None and name in self.weights
        }

    def _analyzer(self, language: str) -> Analyzer:
        if self.system is not None and not self.features:
            return UnparsedAnalyzer(language_of(language).parsing)
        return CachedAnalyzer(language_of(language).parsing, self.options.analyzer, self.cache)


def _search_settings(options: DecoderOptions, profile: Profile) -> SearchSettings:
    try:
        settings = SearchSettings.from_table(profile.search)
    except UsageError as error:
        raise InputError(profile.name, None, f"in [search]: {error}") from None
    shares = {n: s for n, s in settings.proportions.items() if n not in options.disabled_operations}
    steps = settings.steps if options.steps is None else options.steps
    return replace(settings, steps=steps, proportions=shares)


def _describe(path: Path) -> dict[str, Any]:
    """A file or folder, so that a changed one gives another signature."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    stats = [file.stat() for file in files]
    return {
        "name": path.resolve().name,
        "bytes": sum(stat.st_size for stat in stats),
        "modified": max((round(stat.st_mtime) for stat in stats), default=0),
    }


def _open_cache(options: DecoderOptions) -> ResultCache:
    return ResultCache.open() if options.cache else ResultCache.disabled()


def _load_system(options: DecoderOptions) -> "PhraseSystem | None":
    if options.system is None:
        return None
    from docdecoder.seeds.phrasebased.system import load_system

    return load_system(options.system)
