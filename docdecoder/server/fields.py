"""A request's fields, wherever its client puts them: in the query, a form or JSON."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from fastapi import Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartParser

from docdecoder.server import limits
from docdecoder.server.errors import Refusal

_LONGEST_NAME = 120

# Starlette would move an upload of over 1 MiB to a temporary file.
MultiPartParser.spool_max_size = limits.FILE_BODY_BYTES


class Upload(NamedTuple):
    name: str  # only to tell the format and to name a download; nothing is stored under it
    content: str | bytes
    is_file: bool = True  # or else it is pasted text, and the name is ours

    @classmethod
    def checked(cls, name: str, data: bytes) -> "Upload":
        name = re.sub(r'[\0-\x1f\x7f"]', "", re.split(r"[/\\]", name)[-1])[-_LONGEST_NAME:]
        if data.startswith(b"\x1f\x8b"):
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.FILE_BODY_BYTES + 1)
            except (OSError, EOFError, zlib.error):
                raise Refusal(f"{name}: the gzip file is damaged") from None
            if len(data) > limits.FILE_BODY_BYTES or data.startswith(b"\x1f\x8b"):
                raise Refusal(f"{name}: over {limits.FILE_BODY_BYTES:,} bytes, unpacked", 413)
        return cls(name.removesuffix(".gz").lstrip(".") or "document.txt", data)


class Fields:
    def __init__(self, pairs: Iterable[tuple[str, Any]], body: dict[str, Any]) -> None:
        self._values: dict[str, list[Any]] = {}
        for name, value in pairs:
            self._values.setdefault(name, []).append(value)
        self._lists = {name for name, value in body.items() if isinstance(value, list)}
        for name, value in body.items():
            if value is not None:
                self._values[name] = value if name in self._lists else [value]

    def is_list(self, name: str) -> bool:
        return name in self._lists

    def texts(self, name: str) -> list[str]:
        values = self._values.get(name, [])
        if not all(isinstance(value, str | int | float) for value in values):
            raise Refusal(f"'{name}' must be text")
        return [str(value) for value in values]

    def text(self, name: str, default: str | None = None) -> str:
        """Without a default, it is required."""
        value = next(filter(None, self.texts(name)[-1:]), default)
        if value is None:
            raise Refusal(f"'{name}' is missing")
        return value

    def choice(self, name: str, known: Iterable[str], default: str | None = None) -> str:
        value = self.text(name, default).lower()
        if value not in (default, *known):
            raise Refusal(f"'{name}' must be one of {', '.join(known)}")
        return value

    def names(self, name: str) -> list[str]:
        """A list, which forms join with commas."""
        return [one.strip() for text in self.texts(name) for one in text.split(",")]

    def records(self, name: str) -> list["Fields"]:
        """A list of objects. A form names their fields as in `dictionaries[0].entries`."""
        objects = self._values.get(name, [])
        if not all(isinstance(one, dict) for one in objects):
            raise Refusal(f"'{name}' must be a list of objects")
        numbered: dict[str, dict[str, Any]] = {}
        for key, values in self._values.items():
            if field := re.fullmatch(rf"{re.escape(name)}\[(\d+)\]\.(\w+)", key):
                numbered.setdefault(field[1], {})[field[2]] = values
        return [Fields((), one) for one in (*objects, *numbered.values())]

    def upload(self, name: str) -> Upload | None:
        return next((one for one in self._values.get(name, []) if isinstance(one, Upload)), None)

    def file(self, name: str) -> Upload:
        if upload := self.upload(name):
            return upload
        raise Refusal(f"'{name}' is missing; send it as a file in a multipart form")


async def read_fields(request: Request) -> Fields:
    if not hasattr(request.state, "fields"):
        request.state.fields = await _read(request)
    fields: Fields = request.state.fields
    return fields


async def _read(request: Request) -> Fields:
    pairs: list[tuple[str, Any]] = list(request.query_params.multi_items())
    if "json" in request.headers.get("content-type", "").lower():
        try:
            body = json.loads(await request.body() or b"{}")
        except (ValueError, RecursionError):
            raise Refusal("the body is not valid JSON") from None
        if not isinstance(body, dict):
            raise Refusal("the body must be a JSON object")
        return Fields(pairs, body)
    async with request.form(max_files=4, max_part_size=limits.FILE_BODY_BYTES) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                pairs.append((name, value))
            elif value.filename:
                pairs.append((name, Upload.checked(value.filename, await value.read())))
    return Fields(pairs, {})
