"""Everything that sets up a decoder. This module is light, so that `--help` can import it."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from docdecoder.analysis.parsers.registry import PARSERS
from docdecoder.core.document import GlossaryEntry
from docdecoder.core.errors import UsageError, check_number, describe_unknown
from docdecoder.core.files import FilePath
from docdecoder.core.formality import Formality
from docdecoder.core.project import Project
from docdecoder.core.threads import usable_threads
from docdecoder.languages.quotations import QUOTE_STYLES
from docdecoder.languages.registry import LANGUAGES

_CHOICES = {
    "device": ("cpu", "cuda"),
    "engine": ("openai", "deepl"),
    "start": ("seed", "random"),
    "analyzer": PARSERS,
    "resolver": ("own", "small", "large", "stanza", "annotations"),
    "quotes": ("auto", "keep", *QUOTE_STYLES),
}
_LARGEST_COUNT = 2**62 - 1  # the kernel's counters have 64 bits
_PLAIN_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?")


@dataclass(frozen=True, kw_only=True)
class DecoderOptions:
    to: str | None = None
    model: str | PathLike[str] | None = None
    system: str | PathLike[str] | None = None
    engine: str | None = None  # a remote one
    engine_url: str | None = None
    engine_model: str | None = None
    engine_concurrency: int | None = None
    engine_timeout: float | None = None  # seconds
    has_hypotheses: bool = False  # the tasks bring them, so no model runs unless one is named
    device: str = "cpu"
    analyzer: str = "spacy"
    resolver: str | None = None  # None follows the annotations, or else the analyzer
    tokenized: bool = False
    segmentation: bool = False
    nbest_size: int = 0  # of the lists that a system writes
    project: Project = field(default_factory=Project)  # `glossary` and the like override it
    glossary: str | PathLike[str] | tuple[GlossaryEntry, ...] | None = None
    formality: Formality = field(default_factory=Formality)
    neutral_style: str | None = None  # None is the language's usual one
    quotes: str = "auto"
    open_genders: bool = False  # findings for them
    lists_terms: bool = False
    revisable: bool = False  # each result can be had again under other decisions
    lm: str | PathLike[str] | None = None
    profile: FilePath | tuple[FilePath, ...] = "default"
    weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    confidence: float | None = None  # None is the calibration's line for the kind of seed
    judge: str | PathLike[str] | None = None  # a masked language model, or "none"
    all_signals: bool = False  # every judge is asked of every edit, for learning a calibration
    disabled_operations: tuple[str, ...] = ()
    greedy: bool = False
    steps: int | None = None
    start: str = "seed"
    seed: int = 1
    threads: int | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if self.model is not None and self.system is not None:
            raise UsageError("give --model or --system, not both")
        self._check_engine()
        if self.to is None and self.system is None:
            raise UsageError("say which language to translate into: --to fr, de or es")
        if self.to is not None and self.to not in LANGUAGES:
            raise UsageError(describe_unknown("target language", self.to, LANGUAGES))
        if (self.segmentation or self.nbest_size) and self.system is None:
            raise UsageError("--segmentation and --write-nbest need a phrase-based --system")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise UsageError(describe_unknown(name, getattr(self, name), choices))
        if self.confidence is not None:
            check_number("--confidence", self.confidence, 0, 1)
        for name, least in (("steps", 0), ("seed", 0), ("threads", 1)):
            if (value := getattr(self, name)) is not None:
                check_number(f"--{name}", value, least, _LARGEST_COUNT, whole=True)

    def _check_engine(self) -> None:
        settings = self.engine_url, self.engine_model, self.engine_concurrency, self.engine_timeout
        if self.engine is None and any(settings):
            raise UsageError("the flags that begin with --engine- need --engine openai or deepl")
        if self.engine_concurrency is not None:
            check_number("--engine-concurrency", self.engine_concurrency, 1, 64, whole=True)
        if self.engine_timeout is not None:
            check_number("--engine-timeout", self.engine_timeout, 0.01, 86_400)
        if self.engine is not None and (self.model is not None or self.system is not None):
            raise UsageError("give --engine without --model or --system")
        if self.engine_url and not _PLAIN_URL.fullmatch(self.engine_url):
            raise UsageError(
                "--engine-url must look like http://localhost:8080/v1, with no password or query"
            )

    def without_engine(self) -> Self:
        unset: dict[str, Any] = {f.name: None for f in fields(self) if f.name.startswith("engine")}
        return replace(self, **unset)

    def overridden(
        self,
        *,
        weights: Mapping[str, float] | None = None,
        formality: str | Sequence[str] | None = None,
        **others: Any,
    ) -> Self:
        """These options with one call's own. None keeps an option, and weights are merged."""
        others["formality"] = None if formality is None else Formality.parse(formality)
        given = {name: value for name, value in others.items() if value is not None}
        return replace(self, weights={**self.weights, **(weights or {})}, **given)

    @property
    def files(self) -> list[Path]:
        """The user's files that these options name."""
        from docdecoder.pipeline.profiles import load_profile

        profiles = load_profile(self.profile).files
        named = (self.system, self.glossary, self.lm, self.project.path, *profiles)
        return [
            Path(one) for one in named if isinstance(one, str | PathLike) and Path(one).is_file()
        ]

    @property
    def seeder(self) -> tuple[str, str | None]:
        """The kind, and the name of its model or system."""
        if self.engine is not None:
            return self.engine, self.engine_model
        for kind, name in (("phrase-based", self.system), ("nmt", self.model)):
            if name is not None:
                return kind, os.fspath(name)
        return "given" if self.has_hypotheses else "nmt", None

    def resolver_for(self, *, annotated: bool) -> str:
        usual = "stanza" if self.analyzer == "stanza" else "own"
        return self.resolver or ("annotations" if annotated else usual)

    @property
    def thread_count(self) -> int:
        return self.threads or usable_threads()
