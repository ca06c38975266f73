"""What the terminal shows: messages, progress, findings and explanations."""

import logging
import os
import re
import sys
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from docdecoder.core.files import atomic_output
from docdecoder.core.progress import Progress, ignore

if TYPE_CHECKING:
    from docdecoder.core.results import DocumentResult
    from docdecoder.formats.reports.findings import FiledFinding

_SECONDS_BETWEEN_LINES = 30  # of progress, where there is no terminal to draw a bar on
_FEWEST_FOR_LINES = 20  # segments; with fewer, the time goes into loading and has no pace
_NEARLY_ALL = 0.995  # would be shown as 100%
_SUGGESTIONS_TO_SHOW = 5  # without --explain
_FRAMES_TO_SHOW = 4
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def say(message: str) -> None:
    print("docdecoder:", printable(" ".join(message.splitlines())), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {message}")


def output(lines: Iterable[str]) -> None:
    """To standard output, in UTF-8 whatever the locale."""
    with atomic_output("-") as out:
        out.writelines(f"{line}\n".encode(errors="replace") for line in lines)


class _Handler(logging.Handler):
    """An exception is told by its type and its place, as its message may hold the user's text."""

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage().strip()
        if record.exc_info and (error := record.exc_info[1]):
            frames = reversed(traceback.extract_tb(error.__traceback__)[-_FRAMES_TO_SHOW:])
            places = ", from ".join(f"{Path(one.filename).name}:{one.lineno}" for one in frames)
            message += f" ({type(error).__name__} at {places})"
        (warn if record.levelno >= logging.WARNING else say)(message)


def show_log() -> None:
    logger = logging.getLogger("docdecoder")
    logger.handlers = [_Handler()]
    logger.setLevel(logging.DEBUG if os.environ.get("DOCDECODER_DEBUG") else logging.INFO)
    logger.propagate = False


def filter_log(keep: Callable[[logging.LogRecord], bool]) -> None:
    """From now on, pass our own messages and those of libraries through a filter."""
    handler = _Handler()
    handler.addFilter(keep)
    for name in ("docdecoder", None):
        logging.getLogger(name).handlers = [handler]


@contextmanager
def progress_bar(description: str, total: float) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _progress_lines(description, total) if total >= _FEWEST_FOR_LINES else ignore
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


def _progress_lines(description: str, total: float) -> Progress:
    """The pace is taken from the first report on, as the time before that went into loading."""
    began = last = done = head_start = 0.0

    def advance(amount: float) -> None:
        nonlocal began, last, done, head_start
        done += amount
        now = time.monotonic()
        if not head_start:
            began, last, head_start = now, now, done
        elif now - last >= _SECONDS_BETWEEN_LINES and head_start < done < _NEARLY_ALL * total:
            last = now
            left = timedelta(seconds=round((now - began) * (total - done) / (done - head_start)))
            say(f"{description}: {done / total:.0%}, about {left} left")

    return advance


def finding_lines(findings: Iterable["FiledFinding"], *, sentences: bool) -> Iterator[str]:
    """A group's first finding has the reason, and its other places follow, indented."""
    groups = defaultdict(list)
    for number, one in enumerate(findings):
        groups[one.file, one.document, one.finding.group or number].append(one)
    for first, *others in groups.values():
        alike = (one._replace(finding=replace(one.finding, reason="likewise")) for one in others)
        for one in (first, *alike):
            yield printable("  " * (one is not first) + one.line())
            if sentences:
                yield from map(printable, one.sentence_lines())


def tally(findings: Iterable["FiledFinding"]) -> str:
    """Findings counted by kind, such as "2 changes, 1 suggestion"."""
    from docdecoder.formats.reports.findings import kind_of

    kinds = Counter(kind_of(one.finding) for one in findings)
    return ", ".join(
        f"{count} {kind}" + ("" if count == 1 or kind == "rejected" else "s")
        for kind, count in sorted(kinds.items())
    )


def show_suggestions(findings: Iterable["FiledFinding"]) -> None:
    """The first few, and a count of them all."""
    suggested = [one for one in findings if one.finding.status == "suggested"]
    for line in finding_lines(suggested[:_SUGGESTIONS_TO_SHOW], sentences=False):
        print(line, file=sys.stderr)
    if len(suggested) > _SUGGESTIONS_TO_SHOW:
        say(f"{tally(suggested)} in all; --explain or --report lists every one")


def explain(file: str, result: "DocumentResult", findings: Sequence["FiledFinding"]) -> None:
    from rich.console import Console
    from rich.text import Text

    from docdecoder.formats.reports.findings import percentage
    from docdecoder.formats.reports.marking import changed_runs

    console = Console(stderr=True, soft_wrap=True)

    def show(*runs: tuple[str, str]) -> None:
        console.print(Text.assemble(*((printable(text), style) for text, style in runs)))

    for change in result.changes:
        show((f"{file}, document {result.id}, sentence {change.sentence}: {change.source}", "bold"))
        seed_runs, result_runs = changed_runs(change.seed, change.result)
        for sign, runs, style in (("-", seed_runs, "red"), ("+", result_runs, "bold green")):
            show((f"  {sign} ", ""), *((text, style * changed) for text, changed in runs))
        made = [f for f in result.findings if (f.sentence, f.status) == (change.sentence, "made")]
        for finding in made:
            probability = (
                "" if finding.probability is None else f"({percentage(finding.probability)}) "
            )
            show((f"    {finding.reason} {probability}[{finding.feature} {finding.id}]", "dim"))
        for reason in () if made else change.reasons:
            show((f"    {reason.text} ({reason.feature} {reason.gain:+.1f})", "dim"))
    suggested = (one for one in findings if one.finding.status == "suggested")
    for line in finding_lines(suggested, sentences=True):
        show((line, ""))
