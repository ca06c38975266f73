"""DeepL's API, version 2."""

import secrets
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Depends, Response

from docdecoder.formats.base import SourceFile
from docdecoder.formats.sources import format_of
from docdecoder.languages.registry import language_of
from docdecoder.server import limits
from docdecoder.server.access import require_key
from docdecoder.server.detection import require_english
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Fields
from docdecoder.server.glossaries import read_entries
from docdecoder.server.jobs import Job
from docdecoder.server.state import Given, Server, State
from docdecoder.server.steering import Steering
from docdecoder.server.tagged import TagRules, XmlFragment
from docdecoder.server.texts import open_text, translate_texts

router = APIRouter(prefix="/v2", tags=["DeepL"], dependencies=[Depends(require_key)])

_FORMALITIES = {
    **dict.fromkeys(("more", "prefer_more"), "formal"),
    **dict.fromkeys(("less", "prefer_less"), "informal"),
}
_NO_LIMIT = 10**12


@router.post("/translate")
async def translate(server: Server, fields: Given) -> dict[str, Any]:
    """Translate `text`, one or a list, into `target_lang`. A list is one document.

    `context`, `formality`, `glossary_id`, `split_sentences`, `tag_handling` and its lists of tags
    are heeded.
    """
    texts, (language, steering) = fields.texts("text"), _target(server, fields)
    if not 0 < len(texts) <= limits.TEXTS:
        raise Refusal(f"'text' must be given, and at most {limits.TEXTS} times")

    def work() -> list[str]:
        require_english(fields.text("source_lang", ""), " ".join(texts))
        sources = [_open(text, fields) for text in texts]
        context = fields.text("context", "")
        return translate_texts(server.backend, sources, language, steering, context)

    pairs = zip(texts, await server.backend.texts.run(work), strict=True)
    return {
        "translations": [
            {"detected_source_language": "EN", "text": new, "billed_characters": len(text)}
            for text, new in pairs
        ]
    }


@router.get("/languages")
@router.post("/languages", include_in_schema=False)
async def languages(server: Server, fields: Given) -> list[dict[str, Any]]:
    """The languages of `type` `source` or `target`."""
    if fields.choice("type", ("source", "target"), "source") == "source":
        return [{"language": "EN", "name": "English"}]
    return [
        {"language": code.upper(), "name": language_of(code).name, "supports_formality": True}
        for code in server.backend.translated
    ]


@router.get("/usage")
@router.post("/usage", include_in_schema=False)
async def usage(server: Server) -> dict[str, int]:
    """The characters since the server started. There is no quota."""
    return {"character_count": server.backend.characters, "character_limit": _NO_LIMIT}


@router.get("/glossary-language-pairs")
async def glossary_pairs(server: Server) -> dict[str, Any]:
    pairs = [{"source_lang": "en", "target_lang": code} for code in server.backend.translated]
    return {"supported_languages": pairs}


@router.post("/glossaries", status_code=201)
async def create_glossary(server: Server, fields: Given) -> dict[str, Any]:
    """Store `entries`, in the `entries_format` `tsv` or `csv`, under a `name`."""
    require_english(fields.text("source_lang"), "")
    language = server.backend.language(fields.text("target_lang"), needs_model=False)
    format = fields.choice("entries_format", ("tsv", "csv"), "tsv")
    entries = read_entries(fields.text("entries"), format, language)
    return server.glossaries.add(fields.text("name")[:1024], language, entries).record()


@router.get("/glossaries")
async def list_glossaries(server: Server) -> dict[str, Any]:
    return {"glossaries": [glossary.record() for glossary in server.glossaries.all()]}


@router.get("/glossaries/{id}")
async def get_glossary(server: Server, id: str) -> dict[str, Any]:
    return server.glossaries.find(id).record()


@router.get("/glossaries/{id}/entries")
async def get_entries(server: Server, id: str) -> Response:
    rows = map("\t".join, server.glossaries.find(id).entries.items())
    return Response("\n".join(rows), media_type="text/tab-separated-values")


@router.delete("/glossaries/{id}", status_code=204)
async def delete_glossary(server: Server, id: str) -> None:
    server.glossaries.remove(id)


@router.post("/document")
async def upload_document(server: Server, fields: Given) -> dict[str, str]:
    """Start on a `file`, in any format that docdecoder reads."""
    upload = fields.file("file")
    upload = upload._replace(name=PurePath(fields.text("filename", upload.name)).name)
    require_english(fields.text("source_lang", ""), "")
    wanted = fields.text("output_format", "").lstrip(".")
    if wanted and format_of(f"result.{wanted}") != format_of(upload.name):
        raise Refusal("'output_format' must be the file's own format")
    job = server.documents.start(upload, None, *_target(server, fields))
    return {"document_id": job.id, "document_key": job.key}


@router.post("/document/{id}")
async def document_status(server: Server, fields: Given, id: str) -> dict[str, Any]:
    """`queued`, `translating`, `done` or `error`, for whoever has the `document_key`."""
    job = _document(server, fields, id)
    if error := job.error:
        return {"document_id": id, "status": "error", "error_message": error[1]}
    if job.response:
        return {"document_id": id, "status": "done", "billed_characters": job.response.characters}
    return {"document_id": id, "status": "translating" if job.future.running() else "queued"}


@router.post("/document/{id}/result")
async def document_result(server: Server, fields: Given, id: str) -> Response:
    """The translated file, which is then deleted."""
    job = _document(server, fields, id)
    if error := job.error:
        raise Refusal(error[1], error[0])
    if job.response is None:
        raise Refusal("the document is not ready", 503)
    server.documents.remove(job)
    return job.download(job.response)


def _document(server: State, fields: Fields, id: str) -> Job:
    job = server.documents.find(id)
    given = fields.text("document_key").encode(errors="replace")
    if not secrets.compare_digest(given, job.key.encode()):
        raise Refusal("'document_key' is wrong", 403)
    return job


def _target(server: State, fields: Fields) -> tuple[str, Steering]:
    """The language, and how to write it."""
    language = server.backend.language(fields.text("target_lang"))
    formality = _FORMALITIES.get(fields.choice("formality", _FORMALITIES, "default"))
    if not (id := fields.text("glossary_id", "")):
        return language, Steering(formality=formality)
    glossary = server.glossaries.find(id)
    if glossary.target_lang != language:
        raise Refusal(f"the glossary is for '{glossary.target_lang}', not '{language}'")
    return language, Steering(formality=formality, glossary=glossary.entries)


def _open(text: str, fields: Fields) -> SourceFile:
    tags = fields.choice("tag_handling", ("xml", "html"), "")
    if tags == "xml":
        lists = map(fields.names, ("ignore_tags", "splitting_tags", "non_splitting_tags"))
        ignored, splitting, non_splitting = lists
        has_outline = fields.text("outline_detection", "1").lower() not in ("0", "false")
        return XmlFragment(text, TagRules(ignored, splitting, non_splitting, has_outline))
    by_line = fields.choice("split_sentences", ("0", "1", "nonewlines"), "1") == "1"
    return open_text(text, tags or ("lines" if by_line else "text"))
