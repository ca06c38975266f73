"""spaCy's large tables, copied once into a database so that a run reads only the rows it needs."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

import srsly
from spacy.strings import get_string_id

from docdecoder.core.locations import cached_folder

VECTOR_ROWS = "key2row"
_BY_WORD_CLASS = ("lemma_index", "lemma_exc")  # each row of these is a large table of its own
_FILE = "tables.sqlite"
_TO_SIGNED = 1 << 63  # spaCy's keys are unsigned
_REMEMBERED_ROWS = 1 << 16


class StoredTable:
    """It has what spaCy uses of a dictionary."""

    def __init__(self, database: sqlite3.Connection, name: str, sizes: Mapping[str, int]) -> None:
        self._database = database
        self._name = name
        self._sizes = sizes
        self._find = lru_cache(_REMEMBERED_ROWS)(self._read)

    def __len__(self) -> int:
        return self._sizes[self._name]

    def __contains__(self, key: str | int) -> bool:
        return self._find(key) is not None

    def __getitem__(self, key: str | int) -> Any:
        return self._find(key)

    def get(self, key: str | int | None, default: Any = None) -> Any:
        found = None if key is None else self._find(key)
        return default if found is None else found

    def _read(self, key: str | int) -> Any:
        number = int(get_string_id(key))
        if self._name in _BY_WORD_CLASS:
            inner = f"{self._name}/{number}"
            return StoredTable(self._database, inner, self._sizes) if inner in self._sizes else None
        query = f"SELECT value FROM [{self._name}] WHERE key = ?"
        row = self._database.execute(query, [number - _TO_SIGNED]).fetchone()
        return json.loads(row[0]) if row else None


def open_tables(pipeline: Path) -> dict[str, StoredTable]:
    """The vectors' rows, and the lemmatizer's tables if it has any. For one thread at a time."""
    folder = cached_folder(f"spacy/tables-2/{pipeline.name}", lambda new: _store(pipeline, new))
    sizes = json.loads((folder / "sizes.json").read_bytes())
    address = f"{(folder.resolve() / _FILE).as_uri()}?immutable=1"
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    return {name: StoredTable(database, name, sizes) for name in sizes if "/" not in name}


def _store(pipeline: Path, folder: Path) -> None:
    lemmas = pipeline / "lemmatizer" / "lookups" / "lookups.bin"
    tables: dict[str, Mapping[int, Any]] = srsly.read_msgpack(lemmas) if lemmas.exists() else {}
    tables[VECTOR_ROWS] = srsly.read_msgpack(pipeline / "vocab" / VECTOR_ROWS)
    for name in tables.keys() & _BY_WORD_CLASS:
        for key, words in tables[name].items():
            entries = words if isinstance(words, dict) else dict.fromkeys(words, 1)
            tables[f"{name}/{key}"] = {get_string_id(word): one for word, one in entries.items()}
        tables[name] = dict.fromkeys(tables[name])
    try:
        with closing(sqlite3.connect(folder / _FILE)) as database, database:
            for name, table in tables.items():
                rows = ((key - _TO_SIGNED, json.dumps(table[key])) for key in sorted(table))
                database.execute(f"CREATE TABLE [{name}] (key INTEGER PRIMARY KEY, value TEXT)")
                database.executemany(f"INSERT INTO [{name}] VALUES (?, ?)", rows)
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(error) from error
    sizes = {name: len(table) for name, table in tables.items()}
    (folder / "sizes.json").write_text(json.dumps(sizes), encoding="utf-8")
