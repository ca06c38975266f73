"""The routes behind the review page. They are the page's own, and may change with it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Depends, Response
from fastapi.responses import JSONResponse

from docdecoder.core.errors import InputError, UsageError
from docdecoder.formats.sources import SUFFIXES
from docdecoder.server.access import require_key
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Fields, Upload
from docdecoder.server.jobs import attachment
from docdecoder.server.pages import side_files
from docdecoder.server.pages.mismatches import MismatchError, in_page_words
from docdecoder.server.review import Decided, Review, Settings
from docdecoder.server.reviews import GONE
from docdecoder.server.state import Given, Server, State

router = APIRouter(
    prefix="/api/review", include_in_schema=False, dependencies=[Depends(require_key)]
)

_Result = TypeVar("_Result")

_LONGEST_WAIT = 0.3  # seconds, after which the page hears of the progress instead
_LONGEST_WARNINGS = 400  # characters, for a header


@router.post("")
async def start(server: Server, fields: Given) -> dict[str, str]:
    try:
        settings = Settings.model_validate_json(fields.text("settings"))
    except ValueError:
        raise Refusal("the saved settings cannot be read; start a new document") from None
    suffix = settings.suffix if settings.suffix in SUFFIXES else ".txt"
    source, draft = (
        _given(fields, "source", "text" + suffix),
        _given(fields, "draft", "draft" + suffix),
    )
    if source is None:
        raise Refusal("paste the English text, or choose a file")
    return {"id": server.reviews.start(source, draft, settings)}


@router.delete("/{id}", status_code=204)
async def discard(server: Server, id: str) -> None:
    server.reviews.remove(id)


@router.post("/read/{kind}")
async def read(server: Server, fields: Given, kind: str) -> dict[str, Any]:
    if kind not in side_files.READERS:
        raise Refusal("there is no such kind of file", 404)
    upload, language = fields.file("file"), fields.choice("to", server.backend.languages)
    return await server.backend.texts.run(lambda: side_files.READERS[kind](upload, language))


@router.post("/{id}/view")
async def view(server: Server, id: str, decided: Decided, known: str = "") -> Response:
    screen = server.reviews.find(id)
    review = screen.review
    if not await _has_run(review):
        return JSONResponse({"progress": review.progress})
    if isinstance(error := review.first_run.exception(), InputError | UsageError):
        message = in_page_words(error, review.source, review.draft)
        remedies = error.remedies if isinstance(error, MismatchError) else ()
        return JSONResponse({"error": message, "remedies": remedies}, 400)
    return JSONResponse(await _in_turn(server, review, lambda: screen.view(decided, known)))


@router.post("/{id}/{kind}")
async def download(server: Server, id: str, kind: str, decided: Decided) -> Response:
    if kind not in side_files.WRITERS:
        raise Refusal("there is no such kind of file", 404)
    review = server.reviews.find(id).review
    made = await _in_turn(server, review, lambda: side_files.WRITERS[kind](review, decided))
    response = attachment(made.data, made.name)
    response.headers["X-Warnings"] = quote("; ".join(made.warnings)[:_LONGEST_WARNINGS])
    return response


def _given(fields: Fields, field: str, name: str) -> Upload | None:
    if upload := fields.upload(field):
        return upload
    pasted = fields.text(field, "").replace("\r\n", "\n")  # forms send CRLF
    return Upload(name, pasted, is_file=False) if pasted.strip() else None


async def _has_run(review: Review) -> bool:
    done, _ = await asyncio.to_thread(wait, [review.first_run], _LONGEST_WAIT)
    if review.first_run.cancelled():
        raise Refusal(GONE, 404)
    return bool(done)


async def _in_turn(server: State, review: Review, work: Callable[[], _Result]) -> _Result:
    if not review.first_run.done():
        raise Refusal("the document is still being read", 409)
    review.first_run.result()

    def locked() -> _Result:
        with review.lock:
            return work()

    return await server.backend.texts.run(locked)
