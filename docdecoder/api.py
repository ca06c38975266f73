"""The Python interface."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Literal

from docdecoder.core.document import GivenGender, PersonGender, glossary_entries
from docdecoder.core.errors import UsageError
from docdecoder.core.formality import Formality
from docdecoder.core.project import Project
from docdecoder.formats.base import FormatOptions, SourceFile
from docdecoder.formats.side.decisions import load_decisions
from docdecoder.formats.sources import open_source
from docdecoder.pipeline.glossaries import load_glossary
from docdecoder.pipeline.jobs.inputs import Input, SideFiles
from docdecoder.pipeline.jobs.processing import process
from docdecoder.pipeline.jobs.request import Request, Response
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.project.reading import read_project
from docdecoder.pipeline.project.running import open_work, write_project
from docdecoder.pipeline.service import Service

_log = logging.getLogger(__name__)

_GivenProject = str | PathLike[str] | None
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
    group: str = ""  # shared by the findings that follow from one fact, such as a person's gender
    advisory: bool = False  # a matter of taste, and no error


@dataclass(frozen=True)
class Term:
    """A term or name that recurs in a text."""

    source: str
    target: str  # its commonest translation
    uses: int
    also_seen: Mapping[str, int]  # its other translations, with their counts


@dataclass(frozen=True)
class Translation:
    text: str  # in the input's format; empty for DOCX
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]  # such as glossary entries that could not be applied
    findings: tuple[Finding, ...] = ()
    errors: tuple[str, ...] = ()  # of text that could not be translated; also in `warnings`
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
        engine_concurrency: int | None = None,
        engine_timeout: float | None = None,
        device: str = "cpu",
        analyzer: str = "spacy",
        resolver: str | None = None,
        project: _GivenProject = None,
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
        quotes: str = "auto",
    ) -> None:
        flags = dict(locals())
        del flags["self"], flags["glossary"], flags["weights"]
        flags["profile"] = profile if isinstance(profile, str | PathLike) else tuple(profile)
        flags["formality"] = Formality.parse(formality)
        flags["project"] = read_project(project) if project else Project()
        flags["to"] = to or flags["project"].language
        self._service = Service()
        self._options = DecoderOptions(**flags, weights=dict(weights or {}))
        self._language = self._service.setup(self._options).language
        self._options = self._with_files(None, glossary)

    def translate(
        self,
        text: str | bytes,
        *,
        format: str = "text",
        draft: str | bytes | None = None,
        genders: Mapping[str, PersonGender] | None = None,
        decisions: _GivenDecisions = None,
        project: _GivenProject = None,
        glossary: _GivenGlossary = None,
        weights: Mapping[str, float] | None = None,
        confidence: float | None = None,
        formality: _GivenFormality | None = None,
        line_length: int = FormatOptions.line_length,
        track_changes: bool = False,
        quotes: str | None = None,
        name: str = "",
        cancel: Event | None = None,
    ) -> Translation:
        """Translate a file's content, or mend a `draft` translation of it.

        `decisions` is a decisions file, or "accept" or "reject" by a finding's id. Verdicts belong
        to the file with this `name`. For this call, `project`, `glossary`, `confidence`,
        `formality` and `quotes` replace the translator's, and `weights` override its weights.
        Another thread may set `cancel`, which raises `CancelledError` here.
        """
        options = self._with_files(project, glossary).overridden(
            weights=weights, confidence=confidence, formality=formality, quotes=quotes
        )
        layout = FormatOptions(True, line_length, track_changes)
        source = _open(text, format, draft, name, genders, decisions, layout)
        response = process(self._service, Request("translate", options, [source]), cancel=cancel)
        changes = (
            Change(one.source, one.seed, one.result, tuple(reason.text for reason in one.reasons))
            for document in response.documents
            for one in document.changes
        )
        return Translation(
            text="" if response.is_binary else response.data.decode(),
            changes=tuple(changes),
            warnings=tuple(response.warnings),
            findings=_findings(response),
            errors=tuple(response.errors),
            data=response.data,
        )

    def check(
        self,
        text: str | bytes,
        *,
        format: str = "text",
        draft: str | bytes | None = None,
        genders: Mapping[str, PersonGender] | None = None,
        decisions: _GivenDecisions = None,
        project: _GivenProject = None,
        glossary: _GivenGlossary = None,
        weights: Mapping[str, float] | None = None,
        confidence: float | None = None,
        formality: _GivenFormality | None = None,
        open_genders: bool = False,
        quotes: str | None = None,
        name: str = "",
        cancel: Event | None = None,
    ) -> tuple[Finding, ...]:
        """The findings in a translation, less the rejected ones. Warnings are logged.

        XLIFF with targets needs no `draft`. No NMT model runs unless `model` named one.
        """
        options = self._with_files(project, glossary).overridden(
            weights=weights,
            confidence=confidence,
            formality=formality,
            quotes=quotes,
            open_genders=open_genders,
        )
        response = self._check(
            options, _open(text, format, draft, name, genders, decisions), cancel
        )
        return tuple(finding for finding in _findings(response) if finding.status != "rejected")

    def terms(
        self, text: str | bytes, *, format: str = "text", draft: str | bytes | None = None
    ) -> list[Term]:
        """The terms and names that recur in a translation, the commonest first."""
        options = self._options.overridden(lists_terms=True)
        recurring = self._check(options, _open(text, format, draft)).terms.recurring()
        return [Term(term, found[0][0], uses, dict(found[1:])) for term, found, uses in recurring]

    def project(
        self,
        *inputs: str | PathLike[str],
        output: str | PathLike[str],
        draft: str | PathLike[str] | None = None,
        format: str | None = None,
    ) -> None:
        """Write a project file from these files and folders, or add to one."""
        paths, drafts = list(map(Path, inputs)), Path(draft) if draft else None
        sources = open_work(paths, drafts, self._language, format, Path(output))
        write_project(
            self._service, replace(self._options, to=self._language), sources, Path(output)
        )

    def _check(
        self, options: DecoderOptions, source: Input, cancel: Event | None = None
    ) -> Response:
        if options.system is not None:
            raise UsageError("check takes no system; give its output as the draft")
        response = process(self._service, Request("check", options, [source]), cancel=cancel)
        for warning in response.warnings:
            _log.warning("%s", warning)
        return response

    def _with_files(self, project: _GivenProject, glossary: _GivenGlossary) -> DecoderOptions:
        """They are read now, as they may change before the next call."""
        given = glossary_entries(glossary) if isinstance(glossary, Mapping) else glossary
        return self._options.overridden(
            project=read_project(project) if project else None,
            glossary=None if given is None else load_glossary(given or (), self._language),
        )


def _open(
    text: str | bytes,
    format: str,
    draft: str | bytes | None,
    name: str = "",
    genders: Mapping[str, PersonGender] | None = None,
    decisions: _GivenDecisions = None,
    layout: FormatOptions = SourceFile.options,
) -> Input:
    source = open_source(name or "<text>", format, content=text)
    drafted = None if draft is None else open_source("<draft>", source.format, content=draft)
    people = [GivenGender.checked(*pair) for pair in (genders or {}).items()]
    side = SideFiles(genders=people, decisions=load_decisions(decisions))
    return Input(source, side, drafted, layout, name)


def _findings(response: Response) -> tuple[Finding, ...]:
    return tuple(
        Finding(**{public.name: getattr(one.finding, public.name) for public in fields(Finding)})
        for one in response.findings
    )
