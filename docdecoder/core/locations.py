"""Where shipped and cached files live."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from docdecoder.core.errors import ModelError

_PACKAGE = Path(__file__).resolve().parent.parent
COMPILED_FOLDERS = ("ngram", "tables")  # of the cache; they hold the user's own data


def shipped(relative: str) -> Path:
    """A path under `models/` or `features/`, in an installed wheel or in a checkout."""
    installed = _PACKAGE / "_shipped"
    return (installed if installed.is_dir() else _PACKAGE.parent) / relative


def cache_root() -> Path:
    return Path(os.environ.get("DOCDECODER_CACHE") or user_cache_path("docdecoder"))


def restrict_to_owner(path: Path) -> None:
    """Take all rights to a file or folder from other users, if it exists."""
    with suppress(FileNotFoundError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & 0o700)


def make_private_cache() -> None:
    """A folder that DOCDECODER_CACHE names may hold other things, so it keeps its own rights."""
    root = cache_root()
    root.mkdir(0o700, parents=True, exist_ok=True)
    if root == user_cache_path("docdecoder"):
        restrict_to_owner(root)
    for name in COMPILED_FOLDERS:
        (root / name).mkdir(0o700, exist_ok=True)
        restrict_to_owner(root / name)


def cached_folder(relative: str, build: Callable[[Path], None]) -> Path:
    """A folder in the cache. If it is missing, `build` fills one, which appears when whole."""
    folder = cache_root() / relative
    if folder.is_dir():
        return folder
    try:
        make_private_cache()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                build_aside(folder, build)
    except OSError as error:
        raise ModelError(
            f"cannot write {folder}: {error.strerror or error}; "
            "make room there or set DOCDECODER_CACHE to another folder"
        ) from error
    return folder


def build_aside(folder: Path, build: Callable[[Path], None]) -> None:
    """Make a new folder, which appears when `build` has filled it."""
    prefix = f".{folder.name}.partial-"
    for entry in folder.parent.iterdir():
        if entry.name.startswith(prefix):  # left by a process that was killed
            shutil.rmtree(entry, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=prefix) as scratch:
        partial = Path(scratch) / folder.name
        partial.mkdir()
        build(partial)
        partial.rename(folder)
