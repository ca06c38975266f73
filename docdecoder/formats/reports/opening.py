"""A report file, in the format that its name asks for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from docdecoder.core.errors import UsageError
from docdecoder.core.results import DocumentResult
from docdecoder.formats.reports.json import JsonReport


class Report(Protocol):
    def __init__(self, out: BinaryIO, signature: Mapping[str, Any]) -> None: ...

    def add(self, file: str, result: DocumentResult) -> None: ...

    def finish(self, seconds: Mapping[str, float]) -> None: ...


def report_kind(path: Path) -> type[Report]:
    suffix = path.suffix.lower()
    if suffix == ".json":
        return JsonReport
    if suffix in (".html", ".htm"):
        from docdecoder.formats.reports.html import HtmlReport

        return HtmlReport
    raise UsageError(f"--report takes a name that ends in .json or .html, not {path}")
