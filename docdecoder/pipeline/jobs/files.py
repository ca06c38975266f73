"""Translating files: where each output goes, and writing it whole or not at all."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.files import atomic_output, remove_partial_outputs
from docdecoder.pipeline.jobs.folders import JobFile
from docdecoder.pipeline.jobs.journal import journal_path, remove_journal

STANDARD_STREAM = Path("-")
_STDIN, _STDOUT = 0, 1


def plan_outputs(
    inputs: Sequence[Path], files: Sequence[JobFile], output: Path | None
) -> list[Path]:
    """The output of each of the inputs' files. Several inputs, or a folder, go into a folder."""
    if len(inputs) == 1 and not inputs[0].is_dir() and not (output and output.is_dir()):
        return [output or STANDARD_STREAM]
    if output is None or output == STANDARD_STREAM or output.is_file() or STANDARD_STREAM in inputs:
        raise UsageError("several files, or a folder, go to a folder: name one with -o")
    plan: dict[Path, Path] = {}  # input by output
    for source, _, name in files:
        target = output / (name.with_suffix("") if name.suffix == ".gz" else name)
        if target in plan:
            raise UsageError(f"{plan[target]} and {source} would both be written to {target}")
        plan[target] = source
    return list(plan)


def refuse_overwriting(inputs: Sequence[Path | None], outputs: Sequence[Path | None]) -> None:
    """A file is known under any name, and behind "-" if the shell has redirected that."""
    taken = {_identity(path, _STDIN): _name(path, "standard input") for path in inputs if path}
    for output in filter(None, outputs):
        name = _name(output, "standard output")
        if identity := _identity(output, _STDOUT):
            if identity in taken:
                cause = f"will not be written, as it is also {taken[identity]}"
                raise InputError(name, None, cause)
            taken[identity] = name


def _identity(path: Path, stream: int) -> object:
    """None for a pipe or a device, which writing cannot destroy."""
    try:
        status = os.fstat(stream) if path == STANDARD_STREAM else path.stat()
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _name(path: Path, stream: str) -> str:
    return stream if path == STANDARD_STREAM else str(path)


@contextmanager
def journalled_output(
    output: Path, is_long: bool, resume: bool
) -> Iterator[tuple[BinaryIO, ResultCache]]:
    """Give the output, and the store of a journal that lies beside it until it is complete."""
    is_file = output != STANDARD_STREAM and (output.is_file() or not output.exists())
    path = journal_path(output) if is_file else None
    with atomic_output(output) as out:
        if path and not resume:
            remove_journal(path)
        # One batch is all or nothing, so it needs no journal.
        with closing(
            ResultCache.open(path) if path and is_long else ResultCache.disabled()
        ) as store:
            yield out, store
    if path:
        remove_journal(path)
        remove_partial_outputs(output)
