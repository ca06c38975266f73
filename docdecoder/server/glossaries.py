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
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, atomic_output
from docdecoder.formats.side.glossary import read_glossary
from docdecoder.pipeline.glossaries import load_glossary
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.server import limits
from docdecoder.server.detection import UNDETERMINED
from docdecoder.server.errors import Refusal

_log = logging.getLogger(__name__)

Entries = dict[str, str]  # translations by English term

_LONGEST_NAME = 1024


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
        return bool(read_glossary(path, UNDETERMINED))
    return False


class Glossary(BaseModel):
    version: Literal[2] = 2
    glossary_id: str
    name: str
    creation_time: str
    dictionaries: dict[str, Entries]  # by target language


class _Version1(BaseModel):
    """It had a single target language."""

    version: Literal[1]
    glossary_id: str
    name: str
    creation_time: str
    target_lang: str
    entries: Entries


_STORED: TypeAdapter[Glossary | _Version1] = TypeAdapter(
    Annotated[Glossary | _Version1, Field(discriminator="version")]
)


def _read_stored(path: Path) -> Glossary:
    stored = _STORED.validate_json(path.read_bytes())
    if isinstance(stored, Glossary):
        return stored
    heading = stored.model_dump(include={"glossary_id", "name", "creation_time"})
    return Glossary(**heading, dictionaries={stored.target_lang: stored.entries})


class GlossaryStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._glossaries: dict[str, Glossary] = {}
        for path in sorted(folder.glob("*.json")):
            try:
                self._glossaries[path.stem] = _read_stored(path).model_copy(
                    update={"glossary_id": path.stem}  # which an edit is written under
                )
            except (OSError, ValidationError):
                _log.warning("%s is damaged or from a newer docdecoder; it is left alone", path)

    def all(self) -> list[Glossary]:
        return sorted(self._glossaries.values(), key=lambda glossary: glossary.creation_time)

    def find(self, id: str) -> Glossary:
        if id not in self._glossaries:
            raise Refusal("there is no glossary with this id", 404)
        return self._glossaries[id]

    def add(self, name: str, dictionaries: dict[str, Entries]) -> Glossary:
        if len(self._glossaries) >= limits.GLOSSARIES:
            raise Refusal(f"the server holds {limits.GLOSSARIES:,} glossaries; delete some", 456)
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        empty = Glossary(glossary_id=str(uuid.uuid4()), name="", creation_time=now, dictionaries={})
        return self.update(empty, name, dictionaries)

    def update(self, old: Glossary, name: str, dictionaries: dict[str, Entries]) -> Glossary:
        """If this is refused, the old one stays as it was."""
        if any(len(entries) > limits.GLOSSARY_ENTRIES for entries in dictionaries.values()):
            raise Refusal(f"a glossary has at most {limits.GLOSSARY_ENTRIES:,} entries a language")
        glossary = old.model_copy(
            update={"name": name[:_LONGEST_NAME], "dictionaries": dictionaries}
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


def read_entries(text: str, format: str, language: str) -> Entries:
    """Two columns with no header. In CSV, two more may name an entry's languages."""
    style: dict[str, Any] = (
        {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if format == "tsv" else {}
    )
    rows = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **style)
    entries: Entries = {}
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
    if not entries:
        raise Refusal(f"'entries' holds no term for '{language}'")
    return entries
