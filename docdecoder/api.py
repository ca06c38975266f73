"""The Python interface."""

import io
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from typing import Literal

from docdecoder.analysis.english.entities import GivenGender
from docdecoder.core.document import PersonGender
from docdecoder.core.errors import UsageError
from docdecoder.core.results import DocumentResult
from docdecoder.formats.base import SourceFile
from docdecoder.formats.mending import DraftedSource, with_draft
from docdecoder.formats.side.decisions import Decisions, load_decisions
from docdecoder.formats.sources import source_from_text
from docdecoder.pipeline.decoder import Decoder
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.tasks import attach_decisions, drafts_only, make_tasks, require_drafts

_log = logging.getLogger(__name__)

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
    text: str  # in the input's format
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]  # such as glossary entries that could not be applied
    findings: tuple[Finding, ...] = ()

    @property
    def suggestions(self) -> tuple[Finding, ...]:
        """The findings that are left for a person to decide."""
        return tuple(finding for finding in self.findings if finding.status == "suggested")


class Translator:
    """Translates English documents. The arguments are `docdecoder translate`'s flags.

    Models are loaded on first use and kept, so make one translator for many documents.
    It is not safe to share between threads. Bad input raises `DocdecoderError`.
    """

    def __init__(
        self,
        to: str | None = None,
        *,
        model: str | PathLike[str] | None = None,
        system: str | PathLike[str] | None = None,
        device: str = "cpu",
        glossary: str | PathLike[str] | None = None,
        lm: str | PathLike[str] | None = None,
        profile: str | PathLike[str] = "default",
        weights: Mapping[str, float] | None = None,
        confidence: float | None = None,
        judge: str | PathLike[str] | None = None,
        steps: int | None = None,
        seed: int = 1,
        threads: int | None = None,
        cache: bool = True,
    ) -> None:
        self._options = DecoderOptions(
            to=to,
            model=model,
            system=system,
            device=device,
            glossary=glossary,
            lm=lm,
            profile=profile,
            weights=dict(weights or {}),
            confidence=confidence,
            judge=judge,
            steps=steps,
            seed=seed,
            threads=threads,
            cache=cache,
        )
        self._decoders = {False: Decoder(self._options)}  # by whether a draft stands in for a model

    def translate(
        self,
        text: str,
        *,
        format: str = "text",
        draft: str | None = None,
        genders: Mapping[str, PersonGender] | None = None,
        decisions: _GivenDecisions = None,
    ) -> Translation:
        """Translate a file's content, or mend a `draft` translation of it.

        `decisions` is a decisions file, or "accept" or "reject" by a finding's id.
        """
        decided = load_decisions(decisions)
        decoder = self._decoder(has_draft=draft is not None)
        source = _open(text, format, draft)
        documents = source.documents()
        tasks = make_tasks(documents, _people(genders), aligned=source.needs_links)
        results = list(decoder.translate(attach_decisions(tasks, decided.accepts)))
        out = io.BytesIO()
        source.write((result.segments for result in results), out, decoder.setup.language)
        changes = (
            Change(one.source, one.seed, one.result, tuple(reason.text for reason in one.reasons))
            for result in results
            for one in result.changes
        )
        warnings = _warnings(results, decided)
        return Translation(out.getvalue().decode(), tuple(changes), warnings, _findings(results))

    def check(
        self,
        text: str,
        *,
        format: str = "text",
        draft: str | None = None,
        genders: Mapping[str, PersonGender] | None = None,
        decisions: _GivenDecisions = None,
    ) -> tuple[Finding, ...]:
        """The findings in a translation, less the rejected ones. Warnings are logged.

        XLIFF with targets needs no `draft`. No NMT model runs unless `model` named one.
        """
        if self._options.system is not None:
            raise UsageError("check takes no system; give its output as the draft")
        decided = load_decisions(decisions)
        source = _open(text, format, draft)
        documents = source.documents()
        tasks = list(attach_decisions(make_tasks(documents, _people(genders)), decided.accepts))
        require_drafts(tasks, "<text>")
        results = list(self._decoder(has_draft=True).translate(drafts_only(tasks)))
        for warning in _warnings(results, decided):
            _log.warning("%s", warning)
        return tuple(finding for finding in _findings(results) if finding.status != "rejected")

    def _decoder(self, *, has_draft: bool) -> Decoder:
        given = has_draft and self._options.model is None
        if given not in self._decoders:
            self._decoders[given] = Decoder(self._options, given=given)
        return self._decoders[given]


def _open(text: str, format: str, draft: str | None) -> SourceFile | DraftedSource:
    own = source_from_text(text, format)
    return with_draft(own, None if draft is None else source_from_text(draft, own.format))


def _people(genders: Mapping[str, PersonGender] | None) -> list[GivenGender]:
    return [GivenGender.checked(name, value) for name, value in (genders or {}).items()]


def _findings(results: Sequence[DocumentResult]) -> tuple[Finding, ...]:
    return tuple(
        Finding(**{public.name: getattr(finding, public.name) for public in fields(Finding)})
        for result in results
        for finding in result.findings
    )


def _warnings(results: Sequence[DocumentResult], decisions: Decisions) -> tuple[str, ...]:
    found = {finding.id for result in results for finding in result.findings}
    return (*(one for result in results for one in result.warnings), *decisions.warnings(found))
