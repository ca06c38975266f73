"""The server's own glossary, and those that clients store, each in a JSON file."""

import csv
import io
import logging
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, atomic_output
from docdecoder.formats.side.glossary import read_glossary
from docdecoder.pipeline.glossaries import load_glossary
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.server import limits
from docdecoder.server.errors import Refusal

_log = logging.getLogger(__name__)

_NO_LANGUAGE = "und"  # ISO 639's code for an undetermined one


def with_own_glossaries(options: Sequence[DecoderOptions]) -> Sequence[DecoderOptions]:
    """Give each of several languages its own terms from --glossary, if that has any for it."""
    path = options[0].glossary
    if len(options) == 1 or path is None or isinstance(path, tuple):
        return options
    if _serves_any_language(path):
        cause = "does not say which language its terms are in; add a header such as English,French"
        raise InputError(path, None, cause)
    own, errors = [], {}
    for one in options:
        try:
            own.append(replace(one, glossary=load_glossary(path, one.to or "")))
        except InputError as error:
            own.append(replace(one, glossary=None))
            errors[one.to] = error
    for language, refusal in errors.items():
        if len(errors) == len(options):
            raise refusal
        _log.warning("'%s' is served without the glossary: %s", language, refusal)
    return own


def _serves_any_language(path: FilePath) -> bool:
    with suppress(InputError):
        return bool(read_glossary(path, _NO_LANGUAGE))
    return False


class Glossary(BaseModel):
    version: Literal[1]
    glossary_id: str
    name: str
    source_lang: str
    target_lang: str
    creation_time: str
    entries: dict[str, str]

    def record(self) -> dict[str, Any]:
        """As DeepL describes one."""
        described = self.model_dump(exclude={"version", "entries"})
        return described | {"ready": True, "entry_count": len(self.entries)}


class GlossaryStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._glossaries: dict[str, Glossary] = {}
        for path in sorted(folder.glob("*.json")):
            try:
                self._glossaries[path.stem] = Glossary.model_validate_json(path.read_bytes())
            except (OSError, ValidationError):
                _log.warning("%s is damaged or from a newer docdecoder; it is left alone", path)

    def all(self) -> list[Glossary]:
        return sorted(self._glossaries.values(), key=lambda glossary: glossary.creation_time)

    def find(self, id: str) -> Glossary:
        if id not in self._glossaries:
            raise Refusal("there is no glossary with this id", 404)
        return self._glossaries[id]

    def add(self, name: str, language: str, entries: dict[str, str]) -> Glossary:
        if len(self._glossaries) >= limits.GLOSSARIES:
            raise Refusal(f"the server holds {limits.GLOSSARIES:,} glossaries; delete some", 456)
        glossary = Glossary(
            version=1,
            glossary_id=str(uuid.uuid4()),
            name=name,
            source_lang="en",
            target_lang=language,
            creation_time=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
            entries=entries,
        )
        try:
            content = glossary.model_dump_json(indent=1).encode()
        except ValueError:
            raise Refusal("the glossary holds half of a surrogate pair") from None
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_output(self._folder / f"{glossary.glossary_id}.json") as out:
                out.write(content)
        except (OSError, InputError) as error:
            _log.warning("a glossary cannot be stored: %s", error)
            raise Refusal("the server cannot store the glossary; its log says why", 503) from None
        self._glossaries[glossary.glossary_id] = glossary
        return glossary

    def remove(self, id: str) -> None:
        self.find(id)
        (self._folder / f"{id}.json").unlink(missing_ok=True)
        del self._glossaries[id]


def read_entries(text: str, format: str, language: str) -> dict[str, str]:
    """Two columns with no header. In CSV, two more may name an entry's languages."""
    style: dict[str, Any] = (
        {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if format == "tsv" else {}
    )
    rows = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **style)
    entries: dict[str, str] = {}
    try:
        for row in filter(any, rows):
            source, target, *pair = [" ".join(cell.split()) for cell in [*row, ""]]
            if not source or not target:
                raise csv.Error("expected a term and its translation")
            if [code.lower() for code in pair if code] in ([], ["en", language]):
                if entries.setdefault(source, target) != target:
                    raise csv.Error(f"'{source[:40]}' has two translations")
            elif format == "tsv":
                raise csv.Error("more than two columns")
    except csv.Error as error:
        raise Refusal(f"entries, line {rows.line_num}: {error}") from None
    if not 0 < len(entries) <= limits.GLOSSARY_ENTRIES:
        raise Refusal(f"a glossary has from 1 to {limits.GLOSSARY_ENTRIES:,} entries")
    return entries
