"""The one way in: a request goes from its inputs to its text, findings and warnings."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from threading import Event

from docdecoder.core.cache import ResultCache
from docdecoder.core.cancellation import cancelled_by, check_cancelled
from docdecoder.core.errors import InputError
from docdecoder.core.files import atomic_output
from docdecoder.core.progress import Progress, Stopwatch, ignore
from docdecoder.core.results import DocumentResult
from docdecoder.formats.reports.findings import FiledFinding
from docdecoder.formats.reports.opening import Report, report_kind
from docdecoder.pipeline.jobs.files import journalled_output
from docdecoder.pipeline.jobs.inputs import Input
from docdecoder.pipeline.jobs.journal import Journal
from docdecoder.pipeline.jobs.request import Request, Response
from docdecoder.pipeline.service import Batch, Runner
from docdecoder.pipeline.tasks import Task, batches, drafts_only
from docdecoder.seeds.remote.requests import describe_failures

_FAILURES = {"translate": "is left untranslated", "check": "could not be checked"}

OnDocument = Callable[[Input, DocumentResult, list[FiledFinding]], None]


def process(
    runner: Runner,
    request: Request,
    *,
    progress: Progress = ignore,
    on_warning: Callable[[str], None] = lambda _: None,
    on_document: OnDocument | None = None,
    cancel: Event | None = None,
) -> Response:
    """Translate or check the request's inputs. Files are written whole or not at all.

    `progress` counts segments. `on_document` takes each result in the response's place, so that a
    corpus need not fit in memory. Once `cancel` is set, the next step raises `CancelledError`.
    """

    def advance(segments: float) -> None:
        check_cancelled()
        progress(segments)

    worded = [source for source in request.inputs if source.segments]
    if request.command == "check" and worded and not any(source.drafted for source in worded):
        cause = "holds no translation to check; give one as --draft"
        raise InputError(worded[0].output.path, None, cause)
    has_hypotheses = not any(source.needs_translating for source in request.inputs)
    options = replace(request.options, has_hypotheses=has_hypotheses or request.command == "check")
    report_class = report_kind(request.report) if request.report else None
    stopwatch = Stopwatch()

    def run(waiting: Iterable[Batch], progress: Progress) -> Iterator[list[DocumentResult]]:
        return runner.run(options, waiting, progress, stopwatch)

    with cancelled_by(cancel), ExitStack() as stack:
        report_file = request.report and stack.enter_context(atomic_output(request.report))
        with stopwatch.step("load"):
            signature = {"command": request.command, **runner.signature(options)}
        report = report_class(report_file, signature) if report_class and report_file else None
        collector = _Collector(request, Response(signature), report, on_warning, on_document)
        response, language = collector.response, signature["to"]

        def results(
            source: Input, tasks: Iterable[Task], store: ResultCache
        ) -> Iterator[DocumentResult]:
            decoded = Journal(store, signature).run(batches(tasks), run, advance)
            return collector.collect(source, chain.from_iterable(decoded))

        for source in request.inputs:  # before any is decoded, as one may be refused
            collector.prepare(source)
        for index, source in enumerate(request.inputs):
            if request.command == "check":
                for _ in results(source, drafts_only(source.tasks()), ResultCache.disabled()):
                    pass
            elif request.outputs:
                output = request.outputs[index]
                with journalled_output(output, source.is_long, request.resume) as (out, store):
                    source.write(results(source, source.tasks(), store), out, language)
            else:
                out = io.BytesIO()
                source.write(results(source, source.tasks(), ResultCache.disabled()), out, language)
                response.data, response.is_binary = out.getvalue(), source.output.is_binary
            for warning in source.output.warnings:
                collector.warn(source.label + warning)
        if report:
            report.finish(dict(stopwatch.seconds))
    collector.warn_of_unmatched()
    return response


class _Collector:
    """Fills in a response as the documents' results come."""

    def __init__(
        self,
        request: Request,
        response: Response,
        report: Report | None,
        on_warning: Callable[[str], None],
        on_document: OnDocument | None,
    ) -> None:
        self.response = response
        self._request = request
        self._report = report
        self._on_warning = on_warning
        self._on_document = on_document
        self._matched: dict[str, bool] = {}  # by the description of a name or pair that was given
        self._typed: set[str] = set()  # the ids of the sentences that the user has typed

    def warn(self, message: str, *, is_error: bool = False) -> None:
        self.response.warnings.append(message)
        self.response.errors += [message] * is_error
        self._on_warning(message)

    def prepare(self, source: Input) -> None:
        """Check an input's languages and its draft's order, now that the target is known."""
        options, language = self._request.options, self.response.signature["to"]
        self.response.characters += source.characters
        is_english = options.system is None  # a system may take any language
        for warning in source.check_languages(language, is_english=is_english):
            self.warn(warning)
        for warning in source.pair_drafts(language):
            self.warn(warning)
        if self._request.command == "check" and source.drafted < source.segments:
            gaps = f"{source.segments - source.drafted} of {source.segments} segments"
            self.warn(f"{source.output.path}: no translation to check in {gaps}")

    def collect(self, source: Input, results: Iterable[DocumentResult]) -> Iterator[DocumentResult]:
        for result in results:
            self._warn_of_document(source, result)
            for setting, is_matched in result.settings.items():
                self._matched[setting] = is_matched or self._matched.get(setting, False)
            filed = [
                FiledFinding(one, str(source.output.path), result.id) for one in result.findings
            ]
            self.response.findings += filed
            self._typed |= {one.id for one in result.sentences if one.typed or one.refusal}
            self.response.terms.add(result.terms)
            if self._report:
                self._report.add(str(source.source.path), result)
            if self._on_document:
                self._on_document(source, result, filed)
            else:
                self.response.documents.append(result)
            yield result

    def warn_of_unmatched(self) -> None:
        """A setting or a decision has to match in one document only."""
        for setting in (one for one, is_matched in self._matched.items() if not is_matched):
            self.warn(f"{setting} matches nothing")
        found = {one.finding.id for one in self.response.findings} | self._typed
        warnings = (source.side.decisions.warnings(found) for source in self._request.inputs)
        for warning in dict.fromkeys(chain.from_iterable(warnings)):
            self.warn(warning)

    def _warn_of_document(self, source: Input, result: DocumentResult) -> None:
        document = f"{source.label}document {result.id}"
        if result.error:
            outcome = _FAILURES[self._request.command]
            self.warn(f"{document} {outcome}: {result.error}", is_error=True)
        for warning in result.warnings:
            self.warn(f"{document}, {warning}" if source.documents > 1 else source.label + warning)
        if failures := describe_failures(result):
            self.warn(f"{document}: {failures}", is_error=True)
