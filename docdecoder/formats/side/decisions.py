"""The `--decisions` file: the user's verdicts on findings and own translations, by id."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import FilePath, read_text

DECISIONS_VERSION = 1
_WITH_SENTENCES = 2  # a reader of version 1 would pass over them in silence
DECISION_NAMES = {True: "accept", False: "reject", None: None}

_ACCEPTS = {"accept": True, "accepted": True, "reject": False, "rejected": False, "": None}
_EXAMPLE = '{"version": 1, "findings": [{"id": "...", "decision": "reject"}]}'
_IDS_TO_NAME = 3


@dataclass(frozen=True)
class Decisions:
    accepts: Mapping[str, bool] = field(default_factory=dict)  # by id
    entries: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # as the file has them
    path: FilePath | None = None
    sentences: Sequence[Mapping[str, Any]] = ()  # that were typed, each with "id" and "text"

    @cached_property
    def typed(self) -> dict[str, str]:
        return {one["id"]: one["text"] for one in self.sentences}

    def head(self) -> dict[str, Any]:
        """What a file of these decisions holds before its findings."""
        if not self.sentences:
            return {"version": DECISIONS_VERSION}
        return {"version": _WITH_SENTENCES, "sentences": self.sentences}

    def warnings(self, found: Collection[str]) -> list[str]:
        """Of the decisions that are about none of the findings and sentences with these ids."""
        kinds = (self.accepts, "decision", "finding"), (self.typed, "typed sentence", "sentence")
        file, warnings = f"{self.path}: " if self.path else "", []
        for ids, kind, about in kinds:
            if unmatched := [id[:40] for id in ids if id not in found]:
                count = len(unmatched)
                subject = f"1 {kind} matches" if count == 1 else f"{count} {kind}s match"
                named = ", ".join(unmatched[:_IDS_TO_NAME] + ["..."] * (count > _IDS_TO_NAME))
                warnings.append(f"{file}{subject} no {about}: {named}")
        return warnings


def load_decisions(given: FilePath | Mapping[str, str | bool | None] | None) -> Decisions:
    """From a file, or from "accept" or "reject" by id."""
    if given is None:
        return Decisions()
    if not isinstance(given, Mapping):
        return read_decisions(given)
    try:
        accepts = {str(id): _accepts(decision) for id, decision in given.items()}
    except ValueError as error:
        raise UsageError(str(error)) from None
    return Decisions({id: accept for id, accept in accepts.items() if accept is not None})


def read_decisions(path: FilePath, content: bytes | None = None) -> Decisions:
    """With `content`, the path only names it."""
    return _DecisionsFile(path, read_text(path, content=content)).decisions()


def _accepts(decision: object) -> bool | None:
    if decision is None or isinstance(decision, bool):
        return decision
    word = str(decision).strip().lower()
    if word not in _ACCEPTS:
        raise ValueError(describe_unknown("decision", word[:40], ("accept", "reject")))
    return _ACCEPTS[word]


class _DecisionsFile:
    """A parsed file that can point at the line of a bad value."""

    def __init__(self, path: FilePath, text: str) -> None:
        self._path = path
        self._text = text
        if not self._text.strip():
            raise InputError(path, None, f"is empty; expected {_EXAMPLE}")
        try:
            self._top = json.loads(self._text, object_pairs_hook=_prefer_filled_in)
        except json.JSONDecodeError as error:
            cause = f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
            raise InputError(path, error.lineno, cause) from None
        except (RecursionError, ValueError):
            raise InputError(path, None, "the JSON is too deep or has too long a number") from None

    def decisions(self) -> Decisions:
        accepts: dict[str, bool] = {}
        entries = {}
        for index, entry in enumerate(self._entries()):
            id = entry.get("id") if isinstance(entry, dict) else None
            if not isinstance(id, str) or not id.strip():
                raise self._error("findings", f'finding {index + 1} needs an "id", in quotes')
            id = id.strip()
            if "decision" not in entry:
                cause = f'finding {id[:40]} needs a "decision": "accept", "reject" or null'
                raise self._error("id", cause, index)
            try:
                accept = _accepts(entry["decision"])
            except ValueError as error:
                raise self._error("decision", str(error), index) from None
            if accept is not None:
                if accepts.setdefault(id, accept) != accept:
                    cause = f"finding {id[:40]} is both accepted and rejected"
                    raise self._error("decision", cause, index)
                entries[id] = entry
        return Decisions(accepts, entries, self._path, self._sentences())

    def _sentences(self) -> list[dict[str, Any]]:
        entries = self._top.get("sentences") or []
        if not isinstance(entries, list):
            raise self._error("sentences", '"sentences" must be a list')
        texts: dict[str, str] = {}
        for index, entry in enumerate(entries):
            own = entry if isinstance(entry, dict) else {}
            id, text = own.get("id"), own.get("text")
            if not (isinstance(id, str) and isinstance(text, str)):
                cause = f'sentence {index + 1} needs an "id" and a "text", in quotes'
                raise self._error("sentences", cause)
            if texts.setdefault(id, text) != text:
                raise self._error("text", f"sentence {id[:40]} has two translations", index)
        return entries

    def _entries(self) -> list[Any]:
        top = self._top if isinstance(self._top, dict) else {}
        version = top.get("version")
        if type(version) is int and version > _WITH_SENTENCES:
            cause = f"version {version} needs a newer docdecoder; this one reads {_WITH_SENTENCES}"
            raise self._error("version", cause)
        if not isinstance(entries := top.get("findings"), list):
            raise InputError(self._path, None, f"not a decisions file; expected {_EXAMPLE}")
        if version not in (DECISIONS_VERSION, _WITH_SENTENCES):
            raise self._error("version", f'needs "version": {DECISIONS_VERSION}')
        return entries

    def _error(self, key: str, cause: str, occurrence: int = 0) -> InputError:
        starts = [found.start() for found in re.finditer(rf'"{key}"\s*:', self._text)]
        line = self._text.count("\n", 0, starts[occurrence]) + 1 if starts[occurrence:] else None
        return InputError(self._path, line, cause)


def _prefer_filled_in(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A "decision" typed in beside the null one counts, whichever comes first."""
    return dict(pairs) | {key: value for key, value in pairs if value is not None}
