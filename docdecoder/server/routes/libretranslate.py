"""LibreTranslate's API."""

import asyncio
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from docdecoder.formats.base import SourceFile
from docdecoder.formats.sources import SUFFIXES
from docdecoder.languages.registry import language_of
from docdecoder.server.access import require_key
from docdecoder.server.described import FILE, Field, takes
from docdecoder.server.detection import detect, require_english, source_language
from docdecoder.server.errors import Refusal
from docdecoder.server.marked import MARKUP, MarkedLines
from docdecoder.server.state import Given, Server
from docdecoder.server.steering import Steering
from docdecoder.server.texts import is_connection_test, open_text, translate_texts

router = APIRouter(tags=["LibreTranslate"])
_KEYED = [Depends(require_key)]
_PAIR = {
    "source": Field("en, or auto.", "en", required=True),
    "target": Field("fr, de or es.", "fr", required=True),
}
_TEXT_FIELDS = takes(
    q=Field(
        "A text, or a list that is one document.", "I bought a table. It is green.", required=True
    ),
    **_PAIR,
    format=Field("text, in which <br /> is a line break, or html.", "text"),
)


@router.post("/translate", dependencies=_KEYED, openapi_extra=_TEXT_FIELDS)
async def translate(server: Server, fields: Given) -> dict[str, Any]:
    """Translate texts."""
    texts, source = fields.texts("q"), fields.text("source")
    if not texts:
        raise Refusal("'q' is missing")
    if is_connection_test(server.backend, texts, fields.text("target")):
        return {"translatedText": texts if fields.is_list("q") else texts[0]}
    language = server.backend.language(fields.text("target"))
    is_html = fields.choice("format", ("text", "html"), "text") == "html"

    def work() -> dict[str, list[Any]]:
        require_english(source_language(source, " ".join(texts)))
        sources = [open_text(text, "html") if is_html else _open_plain(text) for text in texts]
        reply: dict[str, list[Any]] = {
            "translatedText": translate_texts(server.backend, sources, language, Steering())
        }
        if source == "auto":
            reply["detectedLanguage"] = [_detected("en", dict(detect(t))["en"]) for t in texts]
        if fields.text("alternatives", "0") != "0":
            reply["alternatives"] = [[] for _ in texts]
        return reply

    reply = await server.backend.texts.run(work)
    return {name: values if fields.is_list("q") else values[0] for name, values in reply.items()}


@router.get("/languages")
@router.post("/languages", include_in_schema=False)
async def languages(server: Server) -> list[dict[str, Any]]:
    targets = server.backend.translated
    return [
        {"code": "en", "name": "English", "targets": targets},
        *({"code": code, "name": language_of(code).name, "targets": []} for code in targets),
    ]


@router.post(
    "/detect",
    dependencies=_KEYED,
    openapi_extra=takes(q=Field("A text.", "Das Haus liegt am Meer.", required=True)),
)
async def detect_language(server: Server, fields: Given) -> list[dict[str, Any]]:
    """Whether `q` is English, French, German or Spanish."""
    text = fields.text("q")
    return [_detected(*(await server.backend.texts.run(lambda: detect(text)))[0])]


@router.post("/translate_file", dependencies=_KEYED, openapi_extra=takes(file=FILE, **_PAIR))
async def translate_file(server: Server, fields: Given, request: Request) -> dict[str, str]:
    """Translate a `file` into `target`, and say where to fetch it."""
    require_english(fields.text("source", ""))
    language = server.backend.language(fields.text("target"))
    job = server.documents.start(fields.file("file"), language, Steering())
    try:
        await asyncio.wrap_future(job.future)
    except BaseException:
        server.documents.remove(job)
        raise
    address = request.url_for("download_file", name=f"{job.id}.{job.key}")
    return {"translatedFileUrl": str(address)}


@router.get("/download_file/{name}")
async def download_file(server: Server, name: str) -> Response:
    """The name is the secret, so this needs no key."""
    id, _, key = name.partition(".")
    job = server.documents.find(id)
    if job.response is None or key != job.key:
        raise Refusal("there is no such file", 404)
    return job.download(job.response)


@router.get("/frontend/settings")
async def settings(server: Server, request: Request) -> dict[str, Any]:
    target = next(iter(server.backend.translated), "en")
    return {
        "charLimit": -1,
        "keyRequired": request.app.state.access.key is not None,
        "suggestions": False,
        "filesTranslation": True,
        "supportedFilesFormat": SUFFIXES,
        "language": {
            "source": {"code": "en", "name": "English"},
            "target": {"code": target, "name": language_of(target).name},
        },
    }


@router.get("/health")
async def health() -> dict[str, str]:
    return {"status": "ok"}


def _open_plain(text: str) -> SourceFile:
    return MarkedLines(text) if MARKUP.search(text) else open_text(text, "lines")


def _detected(language: str, share: float) -> dict[str, Any]:
    return {"language": language, "confidence": round(100 * share)}
