"""Our own routes, which give findings and take decisions."""

import base64
from typing import Any

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from docdecoder.core.results import FindingResult, PersonResult
from docdecoder.formats.base import BINARY_FORMATS
from docdecoder.formats.side.decisions import DECISIONS_VERSION
from docdecoder.pipeline.jobs.request import Command, Response
from docdecoder.server import limits
from docdecoder.server.access import require_key
from docdecoder.server.backend import open_upload
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Upload
from docdecoder.server.state import Server, State
from docdecoder.server.steering import Steering

router = APIRouter(prefix="/api/v1", tags=["docdecoder"], dependencies=[Depends(require_key)])

_DRAFT = "J'ai acheté une table. Il est vert."


class TranslateRequest(Steering):
    text: str = Field(
        description="The English file's content; for DOCX and EPUB, in base64.",
        examples=["I bought a table. It is green."],
    )
    to: str = Field(description="fr, de or es.", examples=["fr"])
    format: str = Field("text", description="As --format takes it.")
    name: str = Field("", description="The file's name, to which decisions belong.")


class CheckRequest(TranslateRequest):
    draft: str | None = Field(
        None, description="The translation. XLIFF and PO may hold their own.", examples=[_DRAFT]
    )


class MendRequest(TranslateRequest):
    draft: str = Field(description="The translation, in the text's format.", examples=[_DRAFT])


class CheckReply(BaseModel):
    version: int = DECISIONS_VERSION
    findings: list[FindingResult]
    people: list[PersonResult]
    warnings: list[str]
    errors: list[str] = Field(description="The warnings of text that could not be processed.")


class TranslateReply(CheckReply):
    text: str = Field(description="In the request's format; for DOCX and EPUB, in base64.")


@router.post("/translate")
async def translate(server: Server, request: TranslateRequest) -> TranslateReply:
    """Translate a document."""
    return _translation(await _process(server, request, None))


@router.post("/mend")
async def mend(server: Server, request: MendRequest) -> TranslateReply:
    """Make the sure changes in a draft, and suggest the others."""
    return _translation(await _process(server, request, request.draft))


@router.post("/check")
async def check(server: Server, request: CheckRequest) -> CheckReply:
    """List what looks wrong in a draft, and change nothing."""
    return CheckReply(**_found(await _process(server, request, request.draft, "check")))


async def _process(
    server: State, request: TranslateRequest, draft: str | None, command: Command = "translate"
) -> Response:
    backend, format = server.backend, request.format
    language = backend.language(request.to, needs_model=False)
    source = Upload(
        request.name or "text", _content("text", request.text, format), bool(request.name)
    )
    drafted = None if draft is None else Upload("draft", _content("draft", draft, format))

    def work() -> Response:
        opened = open_upload(source, drafted, request, format, command)
        return backend.process(opened, language, request, command=command)

    queue = backend.texts if len(request.text) <= limits.SHORT_TEXT else backend.files
    return await queue.run(work)


def _content(field: str, content: str, format: str) -> str | bytes:
    try:
        return base64.b64decode(content) if format in BINARY_FORMATS else content
    except ValueError:
        raise Refusal(f"{field}: a {format} file must be sent in base64") from None


def _found(response: Response) -> dict[str, Any]:
    return {
        "findings": [one.finding for one in response.findings],
        "people": [person for document in response.documents for person in document.people],
        "warnings": response.warnings,
        "errors": response.errors,
    }


def _translation(response: Response) -> TranslateReply:
    data = base64.b64encode(response.data) if response.is_binary else response.data
    return TranslateReply(text=data.decode(), **_found(response))
