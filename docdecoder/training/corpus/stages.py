"""Running the stages of a long job so that it can be taken up again."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from docdecoder.core.errors import InputError
from docdecoder.core.files import atomic_output, describe_os_error, read_text

JOURNAL_VERSION = 1  # raise it when a stage comes to write something else

_log = logging.getLogger(__name__)


class Stages:
    """Runs a stage unless its outputs were made from the same inputs and settings.

    Inputs are compared by content, so moving or touching a file repeats nothing. `result`, the
    last stage's output, is removed when any stage starts, so it never stands for a mix of runs.
    """

    def __init__(self, work_folder: Path, result: Path) -> None:
        self.work_folder = work_folder
        self._result = result
        self._journal = work_folder / "stages.json"
        self._finished = _read_journal(self._journal) if self._journal.exists() else {}
        self._digests: dict[Path, str] = {}

    def run(
        self,
        name: str,
        work: Callable[[], object],
        *,
        inputs: Sequence[Path],
        outputs: Sequence[Path],
        settings: object = None,
    ) -> None:
        """`work` has to write each output whole or not at all. `settings` count by their repr."""
        recipe = [repr(settings), *map(self._digest, inputs), *(path.name for path in outputs)]
        fingerprint = hashlib.sha256("\n".join(recipe).encode()).hexdigest()
        if self._finished.get(name) == fingerprint and all(path.exists() for path in outputs):
            _log.info("%s: up to date", name)
            return

        self._finished.pop(name, None)
        self._save()
        self._result.unlink(missing_ok=True)
        _log.info("%s: started", name)
        began = time.perf_counter()
        work()
        for path in outputs:
            self._digests.pop(path, None)
        self._finished[name] = fingerprint
        self._save()
        _log.info("%s: done in %.0f s", name, time.perf_counter() - began, extra={"stage": name})

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            try:
                with path.open("rb") as file:
                    self._digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
            except OSError as error:
                raise InputError(path, None, describe_os_error(error)) from error
        return self._digests[path]

    def _save(self) -> None:
        with atomic_output(self._journal) as out:
            journal = {"version": JOURNAL_VERSION, "finished": self._finished}
            out.write(json.dumps(journal, indent=2).encode())


@contextmanager
def open_stages(folder: Path, result: Path) -> Iterator[Stages]:
    """Claim `folder`, which has to be new, empty or an earlier run's, for one run at a time."""
    work_folder = folder / "work"
    lock = FileLock(work_folder / "lock", timeout=0)
    try:
        if folder.is_file():
            raise InputError(folder, None, "is a file; name a folder")
        is_ours = any((work_folder / name).exists() for name in ("stages.json", "lock"))
        if folder.is_dir() and any(folder.iterdir()) and not is_ours:
            raise InputError(folder, None, "holds other files; name a new or empty folder")
        work_folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise InputError(folder, None, "another training run is writing to it") from error
    except OSError as error:
        raise InputError(folder, None, f"cannot write: {describe_os_error(error)}") from error
    try:
        for place in (folder, work_folder):
            for partial in place.glob(".*.partial"):  # left by a run that was killed
                partial.unlink()
        yield Stages(work_folder, result)
    finally:
        lock.release()


def _read_journal(path: Path) -> dict[str, str]:
    try:
        journal = json.loads(read_text(path))
        if journal["version"] > JOURNAL_VERSION:
            raise InputError(path, None, "written by a newer docdecoder; upgrade to go on with it")
        return dict(journal["finished"]) if journal["version"] == JOURNAL_VERSION else {}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(path, None, "damaged; delete it to train from the start") from error
