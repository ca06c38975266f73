"""A job's results as the review page shows them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from docdecoder.core.results import DocumentResult, FindingResult, PersonResult, SentenceResult
from docdecoder.formats.reports.marking import marked_in_place
from docdecoder.formats.reports.templates import open_templates
from docdecoder.formats.reports.terms import TermList
from docdecoder.formats.side.decisions import load_decisions
from docdecoder.pipeline.jobs.request import Response
from docdecoder.server.jobs import Job
from docdecoder.server.steering import Steering

FOLDER = Path(__file__).parent

_MOST_TERMS = 40
_PARTICIPANTS = ("I", "you")

_templates = open_templates(FOLDER)
_templates.globals["marked_in_place"] = marked_in_place


class _Row(NamedTuple):
    anchor: str  # of its document
    sentence: SentenceResult
    findings: list[FindingResult]


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def render_review(job: Job, response: Response) -> str:
    steering, results = job.steering, response.documents
    return render(
        "document.html",
        name=job.source.name,
        language=job.language,
        rows=list(_rows(results)),
        warnings=response.warnings,
        people=_people(results, steering),
        genders=steering.genders,
        manner=steering.manner,
        terms=_terms(response.terms, steering),
        glossary=steering.glossary,
        accepts=load_decisions(steering.decisions).accepts,
        can_track=response.is_binary and job.draft is not None,
        tracks=steering.track_changes,
    )


def _rows(results: Sequence[DocumentResult]) -> Iterator[_Row]:
    for number, result in enumerate(results, 1):
        findings = defaultdict(list)
        for finding in result.findings:
            findings[finding.sentence].append(finding)
        yield from (_Row(f"d{number}", one, findings[one.sentence]) for one in result.sentences)


def _people(
    results: Sequence[DocumentResult], steering: Steering
) -> list[tuple[str, PersonResult]]:
    """Each name once, with its document's anchor. A setting stays, even if it matches nobody."""
    people: dict[str, tuple[str, PersonResult]] = {}
    for number, result in enumerate(results, 1):
        for person in sorted(result.people, key=lambda one: not one.gender):
            people.setdefault(person.name, (f"d{number}", person))
    words = {word for result in results for one in result.sentences for word in one.source.split()}
    named = [name for name in _PARTICIPANTS if {name, name.title()} & words]
    for name in (*named, *steering.genders):
        people.setdefault(name, ("", PersonResult(name, None, None, None, ())))
    return list(people.values())


def _terms(terms: TermList, steering: Steering) -> dict[str, list[str]]:
    """The translations that each term has in the text."""
    found = {source: [target for target, _ in own] for source, own, _ in terms.recurring()}
    listed = [*list(found)[:_MOST_TERMS], *steering.glossary]
    return {source: found.get(source, []) for source in listed}
