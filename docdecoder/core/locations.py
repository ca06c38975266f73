"""Where shipped and cached files live."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from docdecoder.core.errors import ModelError

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(relative: str) -> Path:
    """A path under `models/` or `features/`, in an installed wheel or in a checkout."""
    installed = _PACKAGE / "_shipped"
    return (installed if installed.is_dir() else _PACKAGE.parent) / relative


def cache_root() -> Path:
    return Path(os.environ.get("DOCDECODER_CACHE") or user_cache_path("docdecoder"))


def cached_folder(relative: str, build: Callable[[Path], None]) -> Path:
    """A folder in the cache. If it is missing, `build` fills one, which appears when whole."""
    folder = cache_root() / relative
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _build_aside(folder, build)
    except OSError as error:
        raise ModelError(
            f"cannot write {folder}: {error.strerror or error}; "
            "make room there or set DOCDECODER_CACHE to another folder"
        ) from error
    return folder


def _build_aside(folder: Path, build: Callable[[Path], None]) -> None:
    prefix = f".{folder.name}.partial-"
    for entry in folder.parent.iterdir():
        if entry.name.startswith(prefix):  # left by a process that was killed
            shutil.rmtree(entry, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=prefix) as scratch:
        partial = Path(scratch) / folder.name
        partial.mkdir()
        build(partial)
        partial.rename(folder)
