"""DeepL's API for texts, documents and languages."""

import secrets
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Depends, Response

from docdecoder.formats.base import SourceFile
from docdecoder.formats.sources import format_of
from docdecoder.languages.registry import language_of
from docdecoder.server import limits
from docdecoder.server.access import require_key
from docdecoder.server.described import FILE, Field, asks, takes
from docdecoder.server.detection import require_english, source_language
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Fields
from docdecoder.server.glossaries import Entries
from docdecoder.server.jobs import Job
from docdecoder.server.state import Given, Server, State
from docdecoder.server.steering import Steering
from docdecoder.server.tagged import TagRules, XmlFragment
from docdecoder.server.texts import is_connection_test, open_text, translate_texts

router = APIRouter(tags=["DeepL"], dependencies=[Depends(require_key)])

_FORMALITIES = {
    **dict.fromkeys(("more", "prefer_more"), "formal"),
    **dict.fromkeys(("less", "prefer_less"), "informal"),
}
_NO_LIMIT = 10**12
_STABLE = {"status": "stable"}
_TRANSLATING = ("translate_text", "translate_document")
_RESOURCES = (*_TRANSLATING, "glossary", "voice", "write", "style_rules", "translation_memory")

_TARGET_FIELDS = {
    "target_lang": Field("FR, DE or ES.", "FR", required=True),
    "source_lang": Field("Only English is supported.", "EN"),
    "formality": Field("more or prefer_more for vous, less or prefer_less for tu.", "less"),
    "glossary_id": Field("A stored glossary.", ""),
    "glossary_ids": Field("Several. For a term that is in two, the first counts.", [""]),
}
_TEXT_FIELDS = takes(
    text=Field("A list is one document.", ["I bought a table.", "It is green."], required=True),
    **_TARGET_FIELDS,
    context=Field("The text before or around it, which is not returned.", "I have a new car."),
    split_sentences=Field("With 0 or nonewlines, a sentence runs over line breaks.", "1"),
    tag_handling=Field("xml or html.", "html"),
    ignore_tags=Field("XML elements whose text is not translated.", ["code"]),
    splitting_tags=Field("XML elements that always end a sentence.", ["title"]),
    non_splitting_tags=Field("XML elements that never do.", ["b"]),
    outline_detection=Field("Whether an XML element with no text beside it does.", True),
)
_RESOURCE = Field("translate_text, translate_document or glossary.", "glossary", required=True)
_DOCUMENT_KEY = takes(document_key=Field("As the upload returned it.", "", required=True))


@router.post("/v2/translate", openapi_extra=_TEXT_FIELDS)
async def translate(server: Server, fields: Given) -> dict[str, Any]:
    """Translate texts. Without a `source_lang`, one that is not English comes back as it is."""
    texts, declared = fields.texts("text"), fields.text("source_lang", "")
    if is_connection_test(server.backend, texts, fields.text("target_lang")):
        return {"translations": [_translation(text, "en", text) for text in texts]}
    language, steering = _target(server, fields)
    if not 0 < len(texts) <= limits.TEXTS:
        raise Refusal(f"'text' must be given, and at most {limits.TEXTS} times")

    def work() -> list[dict[str, Any]]:
        # LibreOffice would put nothing in the place of a paragraph that is refused.
        detected = [(text, source_language(declared, text)) for text in texts]
        sources = [_open(text, fields) for text, source in detected if source == "en"]
        context = fields.text("context", "")
        translated = iter(translate_texts(server.backend, sources, language, steering, context))
        return [
            _translation(text, source, next(translated) if source == "en" else text)
            for text, source in detected
        ]

    return {"translations": await server.backend.texts.run(work)}


@router.get("/v3/languages", openapi_extra=asks(resource=_RESOURCE))
async def languages_of_resource(server: Server, fields: Given) -> list[dict[str, Any]]:
    """The languages of a resource, each with its features."""
    resource = fields.choice("resource", _RESOURCES)
    if resource not in (*_TRANSLATING, "glossary"):
        return []

    def described(code: str, name: str, *features: str) -> dict[str, Any]:
        return _STABLE | {
            "lang": code,
            "name": name,
            "usable_as_source": code == "en",
            "usable_as_target": code != "en",
            "features": dict.fromkeys(features if resource in _TRANSLATING else (), _STABLE),
        }

    shared = "glossary", "tag_handling"
    targets = ((code, language_of(code).name) for code in server.backend.translated)
    return [
        described("en", "English", *shared),
        *(described(*target, *shared, "formality") for target in targets),
    ]


@router.get("/v2/languages", openapi_extra=asks(type=Field("source or target.", "target")))
@router.post("/v2/languages", include_in_schema=False)
async def languages(server: Server, fields: Given) -> list[dict[str, Any]]:
    """The source languages, or the target languages."""
    if fields.choice("type", ("source", "target"), "source") == "source":
        return [{"language": "EN", "name": "English"}]
    return [
        {"language": code.upper(), "name": language_of(code).name, "supports_formality": True}
        for code in server.backend.translated
    ]


@router.get("/v2/usage")
@router.post("/v2/usage", include_in_schema=False)
async def usage(server: Server) -> dict[str, int]:
    """The characters since the server started. There is no quota."""
    return {"character_count": server.backend.characters, "character_limit": _NO_LIMIT}


@router.post("/v2/document", openapi_extra=takes(file=FILE, **_TARGET_FIELDS))
async def upload_document(server: Server, fields: Given) -> dict[str, str]:
    """Start to translate a file."""
    upload = fields.file("file")
    upload = upload._replace(name=PurePath(fields.text("filename", upload.name)).name)
    require_english(fields.text("source_lang", ""))
    wanted = fields.text("output_format", "").lstrip(".")
    if wanted and format_of(f"result.{wanted}") != format_of(upload.name):
        raise Refusal("'output_format' must be the file's own format")
    job = server.documents.start(upload, *_target(server, fields))
    return {"document_id": job.id, "document_key": job.key}


@router.post("/v2/document/{id}", openapi_extra=_DOCUMENT_KEY)
async def document_status(server: Server, fields: Given, id: str) -> dict[str, Any]:
    """`queued`, `translating`, `done` or `error`, for whoever has the `document_key`."""
    job = _document(server, fields, id)
    if error := job.error:
        return {"document_id": id, "status": "error", "error_message": error[1]}
    if job.response:
        return {"document_id": id, "status": "done", "billed_characters": job.response.characters}
    return {"document_id": id, "status": "translating" if job.future.running() else "queued"}


@router.post("/v2/document/{id}/result", openapi_extra=_DOCUMENT_KEY)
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
    terms: Entries = {}
    for id in filter(None, [fields.text("glossary_id", ""), *fields.names("glossary_ids")]):
        entries = server.glossaries.find(id).dictionaries.get(language)
        if entries is None:
            raise Refusal(f"the glossary has no entries for '{language}'")
        terms = entries | terms  # of a term's entries the first counts
    return language, Steering(formality=formality, glossary=terms)


def _translation(text: str, source: str, translated: str) -> dict[str, Any]:
    return {
        "detected_source_language": source.upper(),
        "text": translated,
        "billed_characters": len(text),
    }


def _open(text: str, fields: Fields) -> SourceFile:
    tags = fields.choice("tag_handling", ("xml", "html"), "")
    if tags == "xml":
        lists = map(fields.names, ("ignore_tags", "splitting_tags", "non_splitting_tags"))
        ignored, splitting, non_splitting = map(frozenset, lists)
        has_outline = fields.text("outline_detection", "1").lower() not in ("0", "false")
        return XmlFragment(text, TagRules(ignored, splitting, non_splitting, has_outline))
    by_line = fields.choice("split_sentences", ("0", "1", "nonewlines"), "1") == "1"
    return open_text(text, tags or ("lines" if by_line else "text"))
