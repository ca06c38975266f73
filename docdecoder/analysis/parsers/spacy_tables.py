"""spaCy's large tables, copied once into a database so that a run reads only the rows it needs."""

import json
import sqlite3
import threading
from collections.abc import Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

import srsly
from spacy.strings import get_string_id

from docdecoder.core.locations import cached_folder

VECTOR_ROWS = "key2row"
_FILE = "tables.sqlite"
_TO_SIGNED = 1 << 63  # spaCy's keys are unsigned
_REMEMBERED_ROWS = 1 << 16


class StoredTable:
    """It has what spaCy uses of a dictionary."""

    def __init__(self, path: Path, name: str, size: int) -> None:
        self._database = sqlite3.connect(
            f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        self._name = name
        self._size = size
        self._lock = threading.Lock()
        self._find = lru_cache(_REMEMBERED_ROWS)(self._read)

    def __len__(self) -> int:
        return self._size

    def __contains__(self, key: str | int) -> bool:
        return self._find(key) is not None

    def __getitem__(self, key: str | int) -> Any:
        return self._find(key)

    def get(self, key: str | int | None, default: Any = None) -> Any:
        found = None if key is None else self._find(key)
        return default if found is None else found

    def _read(self, key: str | int) -> Any:
        query = f"SELECT value FROM {self._name} WHERE key = ?"
        with self._lock:
            row = self._database.execute(query, [int(get_string_id(key)) - _TO_SIGNED]).fetchone()
        value = json.loads(row[0]) if row else None
        # Each new word is sought among these lemmas.
        return frozenset(value or ()) if self._name == "lemma_index" else value


def open_tables(pipeline: Path) -> dict[str, StoredTable]:
    """The vectors' rows, and the lemmatizer's tables if it has any."""
    folder = cached_folder(f"spacy/tables-1/{pipeline.name}", lambda new: _store(pipeline, new))
    sizes = json.loads((folder / "sizes.json").read_bytes())
    return {name: StoredTable(folder.resolve() / _FILE, name, n) for name, n in sizes.items()}


def _store(pipeline: Path, folder: Path) -> None:
    lemmas = pipeline / "lemmatizer" / "lookups" / "lookups.bin"
    tables: dict[str, Mapping[int, Any]] = srsly.read_msgpack(lemmas) if lemmas.exists() else {}
    tables[VECTOR_ROWS] = srsly.read_msgpack(pipeline / "vocab" / VECTOR_ROWS)
    try:
        with closing(sqlite3.connect(folder / _FILE)) as database, database:
            for name, table in tables.items():
                rows = ((key - _TO_SIGNED, json.dumps(table[key])) for key in sorted(table))
                database.execute(f"CREATE TABLE {name} (key INTEGER PRIMARY KEY, value TEXT)")
                database.executemany(f"INSERT INTO {name} VALUES (?, ?)", rows)
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(error) from error
    sizes = {name: len(table) for name, table in tables.items()}
    (folder / "sizes.json").write_text(json.dumps(sizes), encoding="utf-8")
