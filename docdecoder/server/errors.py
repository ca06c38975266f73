"""Refusals, in the shape that each API's clients expect."""

from collections.abc import Sequence

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from docdecoder.core.errors import DocdecoderError, ModelError

_SECONDS_TO_WAIT = "2"


class Refusal(HTTPException):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(status, message)


def refuse_failures(errors: Sequence[str]) -> None:
    """For the APIs that have no warnings, whose clients would take English for a translation."""
    if errors:
        raise Refusal(f"the translation failed: {errors[0]}", 500)


def error_reply(path: str, status: int, message: str) -> JSONResponse:
    is_deepl = path.startswith(("/v2/", "/v3/"))
    if status == 413 and not is_deepl and not path.startswith("/api/"):
        status = 400  # as LibreTranslate has it
    headers = {"Retry-After": _SECONDS_TO_WAIT} if status == 429 else None
    message = message.encode(errors="replace").decode()
    return JSONResponse({"message" if is_deepl else "error": message}, status, headers)


def describe(error: BaseException) -> tuple[int, str]:
    """A status, and what the client may be told."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, f"{'.'.join(map(str, first['loc'][1:])) or 'the body'}: {first['msg']}"
    if isinstance(error, DocdecoderError):
        return 503 if isinstance(error, ModelError) else 400, str(error)
    return 500, "the server failed; its log says why"


def handle_errors(app: FastAPI) -> None:
    async def reply(request: Request, error: Exception) -> JSONResponse:
        return error_reply(request.url.path, *describe(error))

    for kind in (HTTPException, RequestValidationError, DocdecoderError, Exception):
        app.add_exception_handler(kind, reply)
