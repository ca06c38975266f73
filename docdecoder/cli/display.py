"""What goes to standard error: messages, progress and explanations."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from docdecoder.progress import Progress

if TYPE_CHECKING:
    from docdecoder.decoding.results import DocumentResult

_SECONDS_BETWEEN_LINES = 30  # of progress, where there is no terminal to draw a bar on
_SHARE_TO_TELL = 0.002  # until this much is done, an estimate would only reflect loading


def say(message: str) -> None:
    print("docdecoder:", " ".join(message.splitlines()), file=sys.stderr, flush=True)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def show_log() -> None:
    logger = logging.getLogger("docdecoder")
    logger.handlers = [_Handler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False


@contextmanager
def progress_bar(description: str, total: float) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _progress_lines(description, total)
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


def _progress_lines(description: str, total: float) -> Progress:
    began = last = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, last
        done += amount
        now = time.monotonic()
        if now - last >= _SECONDS_BETWEEN_LINES and _SHARE_TO_TELL * total < done < total:
            last = now
            left = timedelta(seconds=round((now - began) * (total - done) / done))
            say(f"{description}: {done / total:.0%}, about {left} left")

    return advance


def explain(file: str, result: "DocumentResult") -> None:
    from rich.console import Console
    from rich.text import Text

    from docdecoder.reports.marking import changed_runs

    console = Console(stderr=True, soft_wrap=True)
    for change in result.changes:
        console.print(
            Text(
                f"{file}, document {result.id}, sentence {change.sentence}: {change.source}", "bold"
            )
        )
        seed_runs, result_runs = changed_runs(change.seed, change.result)
        for sign, runs, style in (("-", seed_runs, "red"), ("+", result_runs, "bold green")):
            console.print(
                Text.assemble(f"  {sign} ", *((text, style * changed) for text, changed in runs))
            )
        for reason in change.reasons:
            console.print(Text(f"    {reason.text} ({reason.feature} {reason.gain:+.1f})", "dim"))
