"""Findings as lines of text, and as the JSON list that is also a decisions file."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, Literal, NamedTuple

from docdecoder.core.results import OPEN_GENDER, FindingResult
from docdecoder.formats.side.decisions import DECISION_NAMES, Decisions

Severity = Literal["change", "fault", "suggestion", "taste"]

_UNMENDABLE = {  # by feature, where that is no noun for the finding
    "glossary": "missing term",
    "untranslated": "untranslated part",
    "unrelated": "unrelated sentence",
    "time": "wrong time",
    "placeholder": "misplaced placeholder",
}


class FiledFinding(NamedTuple):
    finding: FindingResult
    file: str  # the one that its place is in
    document: str

    @property
    def place(self) -> str:
        return self.finding.place or f"document {self.document}, sentence {self.finding.sentence}"

    def line(self) -> str:
        """All that a reader needs, with the file and the place first."""
        return f"{self.file}: {self.place}: {self.description()}"

    def description(self) -> str:
        finding = self.finding
        proposal = "" if finding.proposal is None else f' -> "{finding.proposal}"'
        probability = "" if finding.probability is None else f" ({percentage(finding.probability)})"
        return (
            f'{kind_of(finding)}: "{finding.words}"{proposal}{probability}:'
            f" {finding.reason} [{finding.feature} {finding.id}]"
        )

    def sentence_lines(self) -> list[str]:
        finding = self.finding
        lines = [f"    {finding.source}", f"  - {finding.before}"]
        return lines if finding.after is None else [*lines, f"  + {finding.after}"]


def kind_of(finding: FindingResult) -> str:
    """A word for what `translate` does about a finding, which is as true in `check`."""
    if finding.status == "suggested":
        if finding.feature == OPEN_GENDER:
            return "open gender"
        if finding.after is None:
            named = _UNMENDABLE.get(finding.feature, finding.feature)
            return "to mend by hand" if finding.spans else named
        return "suggestion"
    return "change" if finding.status == "made" else "rejected"


def severity_of(finding: FindingResult) -> Severity:
    if finding.advisory:
        return "taste"
    if finding.status == "made":
        return "change"
    return "fault" if finding.after is None else "suggestion"


def percentage(probability: float) -> str:
    return f"{min(probability, 0.99):.0%}"  # rounding must not promise certainty


def findings_json(
    findings: Sequence[FiledFinding], decisions: Decisions, signature: Mapping[str, Any]
) -> str:
    """Decisions about findings that have gone are kept, in case they come back."""
    entries = [
        {
            "id": finding.id,
            "decision": DECISION_NAMES[decisions.accepts.get(finding.id)],
            "file": file,
            "document": document,
            **asdict(finding),
        }
        for finding, file, document in findings
    ]
    found = {entry["id"] for entry in entries}
    gone = [{**old, "status": "gone"} for id, old in decisions.entries.items() if id not in found]
    whole = {**decisions.head(), "findings": entries + gone, "signature": signature}
    return json.dumps(whole, ensure_ascii=False, indent=2)
