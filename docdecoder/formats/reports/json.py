"""The JSON report, written as the documents come so that memory does not grow with them."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, BinaryIO

from docdecoder.core.results import DocumentResult

REPORT_VERSION = 1


class JsonReport:
    def __init__(self, out: BinaryIO, signature: Mapping[str, Any]) -> None:
        self._out = out
        self._separator = ""
        self._write(
            f'{{\n"version": {REPORT_VERSION},\n"signature": {_dump(signature)},\n"documents": ['
        )

    def add(self, file: str, result: DocumentResult) -> None:
        entry = {
            "id": result.id,
            "file": file,
            "seed_score": result.seed_score,
            "score": result.score,
            "steps": result.search.steps,
            "features": result.features,
            "changes": [asdict(change) for change in result.changes],
            "findings": [asdict(finding) for finding in result.findings],
            "people": [asdict(person) for person in result.people],
            "operations": {
                name: {"attempted": count, "accepted": result.search.accepted[name]}
                for name, count in result.search.attempted.items()
            },
            "curve": result.search.curve,
            "warnings": result.warnings,
            "error": result.error,
        }
        self._write(f"{self._separator}\n{_dump(entry)}")
        self._separator = ","

    def finish(self, seconds: Mapping[str, float]) -> None:
        self._write(f'\n],\n"seconds": {_dump({"search": 0.0, **seconds})}\n}}\n')

    def _write(self, text: str) -> None:
        self._out.write(text.encode(errors="replace"))


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)
