"""What `translate` and `check` do with each document's result: warn of it and report it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from docdecoder.cli import display
from docdecoder.cli.experiments import open_runner
from docdecoder.core.files import atomic_output
from docdecoder.core.progress import Stopwatch
from docdecoder.core.results import DocumentResult
from docdecoder.formats.reports.findings import FiledFinding
from docdecoder.formats.reports.opening import Report, report_kind
from docdecoder.pipeline.jobs.inputs import SideFiles
from docdecoder.pipeline.jobs.journal import Run
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.settings import SettingsTally

_FAILURES = {"translate": "is left untranslated", "check": "could not be checked"}


class Reporter:
    def __init__(
        self, command: Literal["translate", "check"], side: SideFiles, report: Path | None
    ) -> None:
        self.has_failed = False
        self._command = command
        self._side = side
        self._report = report
        self._report_class = report_kind(report) if report else None
        self._writer: Report | None = None
        self._decided: set[str] = set()
        self._settings = SettingsTally()

    @contextmanager
    def running(self, options: DecoderOptions, ray: str | None) -> Iterator[Run]:
        """Give a way to run batches. The report appears only if the block succeeds."""
        stopwatch = Stopwatch()
        with ExitStack() as stack:
            file = stack.enter_context(atomic_output(self._report)) if self._report else None
            runner = stack.enter_context(open_runner(ray, options))
            with stopwatch.step("load"):
                self.signature = {"command": self._command, **runner.signature(options)}
            if self._report_class and file:
                self._writer = self._report_class(file, self.signature)
            yield lambda batches, progress: runner.run(options, batches, progress, stopwatch)
            if self._writer:
                self._writer.finish(dict(stopwatch.seconds))
        for warning in (*self._settings.warnings(), *self._side.decisions.warnings(self._decided)):
            display.say(f"warning: {warning}")

    def add(self, source: Path, result: DocumentResult) -> list[FiledFinding]:
        """Take a document's result, and give its findings."""
        if result.error:
            self.has_failed = True
            display.say(
                f"{source}: document {result.id} {_FAILURES[self._command]}: {result.error}"
            )
        for warning in result.warnings:
            display.say(f"warning: {source}, document {result.id}, {warning}")
        self._settings.add(result.settings)
        if self._writer:
            self._writer.add(str(source), result)
        decisions = self._side.decisions.accepts
        self._decided.update(finding.id for finding in result.findings if finding.id in decisions)
        file = str(self._side.draft or source)
        return [FiledFinding(finding, file, result.id) for finding in result.findings]
