"""Findings in the forms that GitHub and GitLab show beside the lines of a file."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docdecoder.formats.reports.findings import FiledFinding, Severity, severity_of
from docdecoder.version import __version__

_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_SARIF_LEVELS: dict[Severity, str] = {
    "change": "error",
    "fault": "error",
    "suggestion": "warning",
    "taste": "note",
}
_GITHUB_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}  # by level
_GITLAB_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def sarif(findings: Sequence[FiledFinding]) -> Iterator[str]:
    rules = [
        {"id": feature, "shortDescription": {"text": f"Translation: {feature}"}}
        for feature in sorted({one.finding.feature for one in findings})
    ]
    run = {
        "tool": {"driver": {"name": "docdecoder", "version": __version__, "rules": rules}},
        "results": list(map(_sarif_result, findings)),
    }
    yield _json({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _sarif_result(one: FiledFinding) -> dict[str, Any]:
    path = _path(one)
    # A brace would open a placeholder, and "[text](target)" is a link (section 3.11 of SARIF).
    text = _message(one).replace("{", "{{").replace("}", "}}").replace("](", r"\](")
    place = {
        "artifactLocation": {"uri": path.as_uri() if path.is_absolute() else _quoted(path)},
        "region": {"startLine": _line(one)},
    }
    return {
        "ruleId": one.finding.feature,
        "level": _level(one),
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"docdecoder/v1": one.finding.id},
    }


def gitlab_code_quality(findings: Sequence[FiledFinding]) -> Iterator[str]:
    """GitLab takes SARIF only for security findings, and only in its dearest tier."""
    yield _json(list(map(_gitlab_issue, findings)))


def _gitlab_issue(one: FiledFinding) -> dict[str, Any]:
    path = _path(one).as_posix()
    return {
        "description": _message(one),
        "check_name": one.finding.feature,
        # An id knows its file's name, but not the folder.
        "fingerprint": hashlib.sha256(os.fsencode(f"{path} {one.finding.id}")).hexdigest(),
        "severity": _GITLAB_SEVERITIES[_level(one)],
        "location": {"path": path, "lines": {"begin": _line(one)}},
    }


def github_commands(findings: Sequence[FiledFinding]) -> Iterator[str]:
    """Workflow commands, which need no code scanning."""
    for one in findings:
        properties = {"file": _path(one).as_posix(), "line": str(_line(one)), "title": "docdecoder"}
        listed = ",".join(f"{key}={_escaped(own, ':,')}" for key, own in properties.items())
        yield f"::{_GITHUB_COMMANDS[_level(one)]} {listed}::{_escaped(_message(one))}"


CI_FORMATS: dict[str, Callable[[Sequence[FiledFinding]], Iterator[str]]] = {
    "sarif": sarif,
    "github": github_commands,
    "gitlab": gitlab_code_quality,
}


def _level(one: FiledFinding) -> str:
    return _SARIF_LEVELS[severity_of(one.finding)]


def _message(one: FiledFinding) -> str:
    return one.description() if one.finding.line else f"{one.place}: {one.description()}"


def _line(one: FiledFinding) -> int:
    """Both sites want one, even in a Word document."""
    return one.finding.line or 1


def _path(one: FiledFinding) -> Path:
    """From the current folder, which in CI is the repository's root."""
    path = Path(os.path.normpath(Path.cwd() / one.file))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _quoted(path: Path) -> str:
    return quote(os.fsencode(path.as_posix()))


def _escaped(text: str, others: str = "") -> str:
    return text.translate({ord(one): f"%{ord(one):02X}" for one in f"%\r\n{others}"})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
