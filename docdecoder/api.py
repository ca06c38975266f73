"""The Python interface."""

import io
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from typing import Literal

from docdecoder.core.document import GivenGender, PersonGender, glossary_entries
from docdecoder.core.errors import UsageError
from docdecoder.core.formality import Formality
from docdecoder.core.results import DocumentResult
from docdecoder.formats.base import FormatOptions
from docdecoder.formats.side.decisions import Decisions, load_decisions
from docdecoder.formats.sources import source_from_text
from docdecoder.pipeline.jobs.inputs import Input, SideFiles
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.settings import SettingsTally
from docdecoder.pipeline.setup import load_glossary
from docdecoder.pipeline.tasks import drafts_only, require_drafts

_log = logging.getLogger(__name__)

_GivenGlossary = str | PathLike[str] | Mapping[str, str] | None
_GivenFormality = str | Sequence[str]
_GivenDecisions = str | PathLike[str] | Mapping[str, str | bool | None] | None


@dataclass(frozen=True)
class Change:
    """A sentence that the document search changed."""

    source: str
    seed: str
    result: str
    reasons: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Something that looks wrong. `proposal` and `probability` are None if no edit mends it."""

    id: str  # for `decisions`
    feature: str
    status: Literal["made", "suggested", "rejected"]  # what `translate` does with the edit
    place: str  # such as "line 12", "cue 7" or "unit intro"
    words: str  # those that are wrong or missing
    proposal: str | None
    probability: float | None  # that the edit is an improvement
    reason: str


@dataclass(frozen=True)
class Translation:
    text: str  # in the input's format; empty for DOCX
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]  # such as glossary entries that could not be applied
    findings: tuple[Finding, ...] = ()
    errors: tuple[str, ...] = ()  # of documents that were left as they came; also in `warnings`
    data: bytes = field(default=b"", repr=False, compare=False)  # the file's content

    @property
    def suggestions(self) -> tuple[Finding, ...]:
        """The findings that are left for a person to decide."""
        return tuple(finding for finding in self.findings if finding.status == "suggested")


class Translator:
    """Translates English documents. The arguments are `docdecoder translate`'s flags.

    Models are loaded on first use and kept, so make one translator for many documents.
    Threads may share it. Bad input raises `DocdecoderError`.
    """

    def __init__(
        self,
        to: str | None = None,
        *,
        model: str | PathLike[str] | None = None,
        system: str | PathLike[str] | None = None,
        engine: str | None = None,
        engine_url: str | None = None,
        engine_model: str | None = None,
        device: str = "cpu",
        analyzer: str = "spacy",
        resolver: str | None = None,
        glossary: _GivenGlossary = None,
        lm: str | PathLike[str] | None = None,
        profile: str | PathLike[str] | Sequence[str | PathLike[str]] = "default",
        weights: Mapping[str, float] | None = None,
        confidence: float | None = None,
        judge: str | PathLike[str] | None = None,
        steps: int | None = None,
        seed: int = 1,
        threads: int | None = None,
        cache: bool = True,
        formality: _GivenFormality = "auto",
        neutral_style: str | None = None,
    ) -> None:
        flags = dict(locals())
        del flags["self"], flags["glossary"], flags["weights"]
        flags["profile"] = profile if isinstance(profile, str | PathLike) else tuple(profile)
        flags["formality"] = Formality.parse(formality)
        self._service = Service()
        self._options = DecoderOptions(**flags, weights=dict(weights or {}))
        self._language = self._service.setup(self._options).language
        self._options = self._request(glossary, None, None, None)

    def translate(
        self,
        text: str | bytes,
        *,
        format: str = "text",
        draft: str | bytes | None = None,
        genders: Mapping[str, PersonGender] | None = None,
        decisions: _GivenDecisions = None,
        glossary: _GivenGlossary = None,
        weights: Mapping[str, float] | None = None,
        confidence: float | None = None,
        formality: _GivenFormality | None = None,
        line_length: int = FormatOptions.line_length,
        track_changes: bool = False,
    ) -> Translation:
        """Translate a file's content, or mend a `draft` translation of it.

        `decisions` is a decisions file, or "accept" or "reject" by a finding's id. For this call,
        `glossary`, `confidence` and `formality` replace the translator's, and `weights` override
        its weights.
        """
        options = replace(
            self._request(glossary, weights, confidence, formality),
            has_hypotheses=draft is not None,
        )
        decided = load_decisions(decisions)
        layout = FormatOptions(True, line_length, track_changes)
        source = _open(text, format, draft, genders, decided, layout)
        results = decode(self._service, options, source.tasks())
        out = io.BytesIO()
        source.write(results, out, self._language)
        changes = (
            Change(one.source, one.seed, one.result, tuple(reason.text for reason in one.reasons))
            for result in results
            for one in result.changes
        )
        errors = _errors(results, "is left untranslated")
        warnings = (*errors, *_warnings(results, decided), *source.output.warnings)
        data = out.getvalue()
        written = "" if source.output.is_binary else data.decode()
        return Translation(written, tuple(changes), warnings, _findings(results), errors, data)

    def check(
        self,
        text: str | bytes,
        *,
        format: str = "text",
        draft: str | bytes | None = None,
        genders: Mapping[str, PersonGender] | None = None,
        decisions: _GivenDecisions = None,
        glossary: _GivenGlossary = None,
        weights: Mapping[str, float] | None = None,
        confidence: float | None = None,
        formality: _GivenFormality | None = None,
        open_genders: bool = False,
    ) -> tuple[Finding, ...]:
        """The findings in a translation, less the rejected ones. Warnings are logged.

        XLIFF with targets needs no `draft`. No NMT model runs unless `model` named one.
        """
        if self._options.system is not None:
            raise UsageError("check takes no system; give its output as the draft")
        options = replace(
            self._request(glossary, weights, confidence, formality),
            has_hypotheses=True,
            open_genders=open_genders,
        )
        decided = load_decisions(decisions)
        source = _open(text, format, draft, genders, decided, FormatOptions())
        require_drafts(source.tasks(), "<text>")
        results = decode(self._service, options, drafts_only(source.tasks()))
        for warning in (*_errors(results, "could not be checked"), *_warnings(results, decided)):
            _log.warning("%s", warning)
        return tuple(finding for finding in _findings(results) if finding.status != "rejected")

    def _request(
        self,
        glossary: _GivenGlossary,
        weights: Mapping[str, float] | None,
        confidence: float | None,
        formality: _GivenFormality | None,
    ) -> DecoderOptions:
        options = replace(self._options, weights={**self._options.weights, **(weights or {})})
        if glossary is not None:  # read now, as the file may change before the next call
            given = glossary_entries(glossary) if isinstance(glossary, Mapping) else glossary
            options = replace(options, glossary=load_glossary(given or (), self._language))
        if formality is not None:
            options = replace(options, formality=Formality.parse(formality))
        return options if confidence is None else replace(options, confidence=confidence)


def _open(
    text: str | bytes,
    format: str,
    draft: str | bytes | None,
    genders: Mapping[str, PersonGender] | None,
    decisions: Decisions,
    layout: FormatOptions,
) -> Input:
    source = source_from_text(text, format)
    people = [GivenGender.checked(name, value) for name, value in (genders or {}).items()]
    drafted = None if draft is None else source_from_text(draft, source.format)
    return Input(source, SideFiles(genders=people, decisions=decisions), drafted, layout)


def _errors(results: Sequence[DocumentResult], outcome: str) -> tuple[str, ...]:
    return tuple(f"document {one.id} {outcome}: {one.error}" for one in results if one.error)


def _warnings(results: Sequence[DocumentResult], decisions: Decisions) -> tuple[str, ...]:
    found = {finding.id for result in results for finding in result.findings}
    return (
        *(one for result in results for one in result.warnings),
        *SettingsTally(result.settings for result in results).warnings(),
        *decisions.warnings(found),
    )


def _findings(results: Sequence[DocumentResult]) -> tuple[Finding, ...]:
    return tuple(
        Finding(**{public.name: getattr(finding, public.name) for public in fields(Finding)})
        for result in results
        for finding in result.findings
    )
