"""What the command line, the Python API and the server ask of the service, and what they get."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from docdecoder.core.results import DocumentResult
from docdecoder.formats.reports.findings import FiledFinding
from docdecoder.formats.reports.terms import TermList
from docdecoder.pipeline.jobs.inputs import Input
from docdecoder.pipeline.options import DecoderOptions

Command = Literal["translate", "check"]


@dataclass(frozen=True)
class Request:
    command: Command
    options: DecoderOptions
    inputs: Sequence[Input]
    outputs: Sequence[Path] = ()  # one for each input; with none, the response has the text
    report: Path | None = None
    resume: bool = False  # from the journals beside the outputs


@dataclass
class Response:
    signature: dict[str, Any]  # all that the result depends on
    data: bytes = b""  # the translated file, unless it went to an output
    findings: list[FiledFinding] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the warnings of text that was not processed
    documents: list[DocumentResult] = field(default_factory=list)  # unless the caller took each
    terms: TermList = field(default_factory=TermList)  # if the options ask for them
    characters: int = 0  # of the English
    is_binary: bool = False
