"""The files that the page loads and downloads."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text
from docdecoder.formats.reports.findings import FiledFinding, findings_json
from docdecoder.formats.reports.terms import FORMULA
from docdecoder.formats.side.decisions import DECISION_NAMES, Decisions, read_decisions
from docdecoder.pipeline.glossaries import load_glossary
from docdecoder.pipeline.project.reading import read_project
from docdecoder.pipeline.project.writing import project_text
from docdecoder.server import limits
from docdecoder.server.fields import Upload
from docdecoder.server.jobs import translated_name
from docdecoder.server.pages.answers import stated_questions
from docdecoder.server.review import Decided, Review


class Download(NamedTuple):
    data: bytes
    name: str
    warnings: Sequence[str] = ()


def _text(upload: Upload) -> str:
    assert isinstance(upload.content, bytes)
    return read_text(upload.name, content=upload.content)


def _read_decisions(upload: Upload, language: str) -> dict[str, Any]:
    decisions = read_decisions(upload.name, _text(upload).encode())
    verdicts = {id: DECISION_NAMES[accepts] for id, accepts in decisions.accepts.items()}
    return {"verdicts": verdicts, "typed": decisions.typed}


def _read_glossary(upload: Upload, language: str) -> dict[str, Any]:
    entries = load_glossary(upload.name, language, _text(upload))
    if not 0 < len(entries) <= limits.GLOSSARY_ENTRIES:
        cause = f"a glossary has from 1 to {limits.GLOSSARY_ENTRIES:,} terms, not {len(entries):,}"
        raise InputError(upload.name, None, cause)
    # Of a term's entries the first counts, and the page keeps the last that it is given.
    return {"terms": [(one.source, one.target) for one in reversed(entries)]}


def _read_project(upload: Upload, language: str) -> dict[str, Any]:
    text = _text(upload)
    project = read_project(upload.name, text)
    if project.language not in (None, language):
        cause = f"this project is for '{project.language}', and the document is for '{language}'"
        raise InputError(upload.name, None, cause)
    return {"file": text, "answered": list(stated_questions(project))}


def _result(review: Review, decided: Decided) -> Download:
    data, warnings = review.file(decided)
    return Download(data, translated_name(review.source, review.language), warnings)


def _decisions(review: Review, decided: Decided) -> Download:
    """With those that are about nothing just now, as they may be again."""
    results, file = review.results(decided), (review.draft or review.source).name
    english = {one.id: one.source for own in results for one in own.sentences}
    decisions = Decisions(
        {id: verdict == "accept" for id, verdict in decided.verdicts.items()},
        {id: {"id": id, "decision": verdict} for id, verdict in decided.verdicts.items()},
        sentences=[
            {"id": id, "source": english.get(id), "text": text}
            for id, text in decided.typed.items()
        ],
    )
    findings = [FiledFinding(one, file, own.id) for own in results for one in own.findings]
    text = findings_json(findings, decisions, {"to": review.language})
    return Download(text.encode(errors="replace"), _named(review, "decisions.json"))


def _glossary(review: Review, decided: Decided) -> Download:
    text = io.StringIO()
    terms = review.first_run.result().project.glossary
    # A space keeps a spreadsheet from running a cell, and our reader drops it.
    rows = ([" " * cell.startswith(FORMULA) + cell for cell in one[:2]] for one in terms)
    csv.writer(text).writerows([("en", review.language), *rows])
    return Download(text.getvalue().encode("utf-8-sig"), _named(review, "glossary.csv"))


def _project(review: Review, decided: Decided) -> Download:
    """With what this document shows, as it is on the screen."""
    review.results(decided)
    project = review.surveyed(review.first_run.result().project)
    return Download(project_text(project, review.settings.project.file).encode(), "project.toml")


def _shared_project(review: Review, decided: Decided) -> Download:
    """Less the speakers of pasted text, which would hold for any other document's lines too."""
    text, name, _ = _project(review, decided)
    project = read_project(name, text.decode())
    lines = tuple(one for one in project.lines if one.place.file or review.name)
    return Download(project_text(replace(project, lines=lines), text.decode()).encode(), name)


def _named(review: Review, ending: str) -> str:
    return f"{PurePath(review.source.name).stem}.{ending}"


READERS: Mapping[str, Callable[[Upload, str], dict[str, Any]]] = {
    "decisions": _read_decisions,
    "glossary": _read_glossary,
    "project": _read_project,
}
WRITERS: Mapping[str, Callable[[Review, Decided], Download]] = {
    "result": _result,
    "decisions": _decisions,
    "glossary": _glossary,
    "project": _project,
    "shared-project": _shared_project,
}
