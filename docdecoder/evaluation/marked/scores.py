"""Which marked errors the decoder finds and mends, and which of its findings lie on a mark."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from docdecoder.core.results import DocumentResult, FindingResult
from docdecoder.evaluation.marked.sets import Mark, MarkedDocument, errors_in, overlap


class MarkedError(NamedTuple):
    document: str
    system: str
    segment: int  # counted from 1
    kind: str
    words: str
    found: bool
    mended: bool


class JudgedFinding(NamedTuple):
    document: str
    system: str
    segment: int
    feature: str
    status: str
    probability: float | None
    words: str
    proposal: str | None
    on_mark: bool  # any rater's, of any kind


@dataclass
class Comparison:
    """One set's errors beside the findings in it."""

    least_raters: int
    segments: int = 0
    errors: list[MarkedError] = field(default_factory=list)
    findings: list[JudgedFinding] = field(default_factory=list)

    def add(self, marked: MarkedDocument, result: DocumentResult) -> None:
        self.segments += len(marked.marks)
        pairs = zip(marked.document.segments, marked.marks, strict=True)
        for number, (segment, marks) in enumerate(pairs, 1):
            place, draft = (marked.document.id, marked.system, number), segment.draft or ""
            findings = [one for one in result.findings if one.segment == number]
            for error in errors_in(marks, self.least_raters):
                hits = [one.status for one in findings if _lies_on(one, error)]
                words = draft[error.span.start : error.span.end] if error.span else ""
                self.errors.append(
                    MarkedError(*place, error.kind or "", words, bool(hits), "made" in hits)
                )
            for one in findings:
                on_mark = any(_lies_on(one, mark) for mark in marks)
                self.findings.append(
                    JudgedFinding(
                        *place,
                        one.feature,
                        one.status,
                        one.probability,
                        one.words,
                        one.proposal,
                        on_mark,
                    )
                )

    def by_kind(self) -> dict[str, dict[str, int]]:
        marked = Counter(one.kind for one in self.errors)
        found = Counter(one.kind for one in self.errors if one.found)
        mended = Counter(one.kind for one in self.errors if one.mended)
        return {
            kind: {"marked": marked[kind], "found": found[kind], "mended": mended[kind]}
            for kind in sorted(marked)
        }

    def by_status(self) -> dict[str, dict[str, int]]:
        rows = {}
        for name, status in (("changes", "made"), ("suggestions", "suggested")):
            hits = [one.on_mark for one in self.findings if one.status == status]
            rows[name] = {"count": len(hits), "on_mark": sum(hits)}
        return rows


def _lies_on(finding: FindingResult, mark: Mark) -> bool:
    """What is left out has no words in the translation, so its segment is its place."""
    if mark.kind == "omission" and finding.feature == "omission":
        return True
    return any(overlap(span, mark.span) for span in finding.spans)
