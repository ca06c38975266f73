"""A disk cache of what models compute, keyed by content."""

import hashlib
import json
import logging
import shutil
import sqlite3
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from docdecoder.core.cancellation import check_cancelled
from docdecoder.core.errors import InputError
from docdecoder.core.files import describe_os_error
from docdecoder.core.locations import (
    COMPILED_FOLDERS,
    cache_root,
    make_private_cache,
    restrict_to_owner,
)
from docdecoder.core.progress import count_result
from docdecoder.version import __version__

_log = logging.getLogger(__name__)
_Key = TypeVar("_Key")

_FILE_NAME = "results-1.sqlite"
_SCHEMA = """PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, kind TEXT, value BLOB)"""
_MAX_BYTES = 2 << 30  # past this, the older half is dropped
_MAX_BYTES_IN_MEMORY = 256 << 20


class ResultCache:
    """Keys and values are whatever JSON holds. A cache that fails only costs time."""

    def __init__(self, database: sqlite3.Connection | None) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._marks: deque[tuple[float, int]] = deque()  # times, and the last row at each

    @classmethod
    def disabled(cls) -> Self:
        return cls(None)

    @classmethod
    def in_memory(cls) -> Self:
        database = sqlite3.connect(":memory:", check_same_thread=False)
        database.executescript(_SCHEMA)
        return cls(database)

    @classmethod
    def open(cls, path: Path | None = None) -> Self:
        """The user's cache, or one in a file of its own, which is never trimmed.

        It holds the user's sentences, so only its owner may read it.
        """
        shared = path is None
        path = path or cache_root() / _FILE_NAME
        try:
            if shared:
                make_private_cache()
            path.touch(0o600)  # SQLite gives its other files the same rights
            for file in database_files(path):
                restrict_to_owner(file)
            database = sqlite3.connect(path, timeout=60, check_same_thread=False)
            database.executescript(f"PRAGMA journal_mode = WAL; {_SCHEMA}")
        except (OSError, sqlite3.Error) as error:
            _log.warning("working without the result cache %s: %s", path, error)
            return cls(None)
        cache = cls(database)
        if shared:
            cache._trim(_MAX_BYTES)
        return cache

    @property
    def is_open(self) -> bool:
        return self._database is not None

    def compute(
        self, kind: str, keys: Sequence[_Key], work: Callable[[list[_Key]], Iterable[Any]]
    ) -> list[Any]:
        """The value of each key. `work` gets the missing keys, and each value is kept as it comes.

        `kind` names the computation and the model, so that it changes whenever the values would.
        """
        digests = [_digest(kind, key) for key in keys]
        values = {digest: value for digest in digests if (value := self._load(digest))}
        missing = {
            digest: key for digest, key in zip(digests, keys, strict=True) if digest not in values
        }
        if missing:
            for digest, value in zip(missing, work(list(missing.values())), strict=True):
                values[digest] = json.dumps(value).encode()
                self._store(digest, kind, values[digest])
                check_cancelled()
                count_result()
        # Fresh values also go through JSON, so that a hit and a miss cannot differ.
        return [json.loads(values[digest]) for digest in digests]

    def lacking(self, kind: str, keys: Iterable[_Key]) -> list[_Key]:
        """Those that `compute` would have to work on."""
        query = "SELECT 1 FROM results WHERE key = ?"
        return [
            key for key in keys if not (self.is_open and self._execute(query, _digest(kind, key)))
        ]

    def get(self, kind: str, key: object) -> Any:
        """The value that was put, or None."""
        return json.loads(self._load(_digest(kind, key)) or b"null")

    def put(self, kind: str, key: object, value: object) -> None:
        if self._database is not None:
            self._store(_digest(kind, key), kind, json.dumps(value).encode())

    def forget_older_than(self, seconds: float) -> None:
        """Ages are known only as well as this is called often."""
        self._trim(_MAX_BYTES_IN_MEMORY)
        now = time.monotonic()
        while self._marks and self._marks[0][0] <= now - seconds:
            self._execute("DELETE FROM results WHERE rowid <= ?", self._marks.popleft()[1])
        self._marks += [(now, last) for (last,) in self._execute("SELECT max(rowid) FROM results")]

    def close(self) -> None:
        with self._lock:
            if self._database is not None:
                self._database.close()
                self._database = None

    def _trim(self, most_bytes: int) -> None:
        used = """SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        if any(size > most_bytes for (size,) in self._execute(used)):
            self._execute("DELETE FROM results WHERE rowid < (SELECT avg(rowid) FROM results)")

    def _load(self, digest: bytes) -> bytes | None:
        rows = self._execute("SELECT value FROM results WHERE key = ?", digest)
        try:
            return zlib.decompress(rows[0][0]) if rows else None
        except (zlib.error, TypeError):  # its checksum or its type is damaged, so it is a miss
            return None

    def _store(self, digest: bytes, kind: str, value: bytes) -> None:
        if self._database is not None:
            statement = "INSERT OR REPLACE INTO results VALUES (?, ?, ?)"
            self._execute(statement, digest, kind, zlib.compress(value, 1))

    def _execute(self, statement: str, *parameters: object) -> list[Any]:
        with self._lock:
            if self._database is None:
                return []
            try:
                with self._database:
                    return self._database.execute(statement, parameters).fetchall()
            except sqlite3.Error as error:
                _log.warning("going on without the result cache: %s", error)
                self._database = None
                return []


def _digest(kind: str, key: object) -> bytes:
    content = json.dumps([__version__, kind, key]).encode()
    return hashlib.blake2b(content, digest_size=16).digest()


def database_files(path: Path) -> list[Path]:
    """A database, with the files that SQLite keeps beside it."""
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def cached_user_data() -> list[Path]:
    """The files and folders of the cache that were made from the user's text."""
    root = cache_root()
    paths = [path for path in database_files(root / _FILE_NAME) if path.exists()]
    # Each is named with its format's version and a digest.
    return paths + [one for name in COMPILED_FOLDERS for one in root.glob(f"{name}/*v[0-9]*-*")]


def clear_cache() -> None:
    """Downloaded models stay."""
    for path in cached_user_data():
        try:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        except OSError as error:
            cause = f"cannot be deleted: {describe_os_error(error)}"
            raise InputError(path, None, cause) from error
