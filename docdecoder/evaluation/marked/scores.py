"""Which marked errors the decoder finds and mends, and which of its findings lie on a mark."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from docdecoder.core.document import Span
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
            located = [
                (f, _spans(f, result, draft)) for f in result.findings if f.segment == number
            ]
            for error in errors_in(marks, self.least_raters):
                hits = [one.status for one, spans in located if _lies_on(one, spans, error)]
                words = draft[slice(*error.span)] if error.span else ""
                self.errors.append(
                    MarkedError(*place, error.kind or "", words, bool(hits), "made" in hits)
                )
            for one, spans in located:
                on_mark = any(_lies_on(one, spans, mark) for mark in marks)
                said = one.feature, one.status, one.probability, one.words, one.proposal
                self.findings.append(JudgedFinding(*place, *said, on_mark))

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


def _lies_on(finding: FindingResult, spans: Sequence[Span], mark: Mark) -> bool:
    """What is left out has no words in the translation, so its segment is its place."""
    if mark.kind == "omission" and finding.feature == "omission":
        return True
    return any(overlap(span, mark.span) for span in spans)


def _spans(finding: FindingResult, result: DocumentResult, draft: str) -> list[Span]:
    """Where a finding's words are in its segment's draft."""
    seed = next(
        (s.seed for s in result.sentences if s.sentence == finding.sentence), finding.before
    )
    if (offset := draft.find(seed)) < 0:
        return []
    same = os.path.commonprefix([finding.before, finding.after or ""])  # noqa: RUF071
    spans, at = [], max(same.rfind(" ") + len(seed) - len(finding.before) - 2, 0)
    for words in filter(None, map(str.strip, finding.words.split("…"))):
        if (start := seed.find(words, at)) >= 0 or (start := seed.find(words)) >= 0:
            at = start + len(words)
            spans.append(Span(offset + start, offset + at))
    return spans
