"""DeepL's glossaries. Version 2 knows of one language in each, and version 3 of several."""

from typing import Any

from fastapi import APIRouter, Depends, Response

from docdecoder.server.access import require_key
from docdecoder.server.described import Field, asks, takes
from docdecoder.server.detection import base_language, require_english
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Fields
from docdecoder.server.glossaries import Entries, Glossary, read_entries
from docdecoder.server.state import Given, Server, State

router = APIRouter(tags=["DeepL"], dependencies=[Depends(require_key)])

_NAME = Field("Any name.", "Shop", required=True)
_PAIR = {
    "source_lang": Field("Only English is supported.", "en", required=True),
    "target_lang": Field("fr, de or es.", "fr", required=True),
}
_DICTIONARY = _PAIR | {
    "entries": Field("A term and its translation on each line.", "till\tcaisse", required=True),
    "entries_format": Field("tsv or csv.", "tsv"),
}
_DICTIONARIES = Field(
    "One for each target language.",
    [{name: field.example for name, field in _DICTIONARY.items()}],
    required=True,
)


@router.post(
    "/v3/glossaries", status_code=201, openapi_extra=takes(name=_NAME, dictionaries=_DICTIONARIES)
)
async def create_glossary(server: Server, fields: Given) -> dict[str, Any]:
    """Store a glossary."""
    dictionaries = _dictionaries(server, fields)
    if not dictionaries:
        raise Refusal("'dictionaries' is missing")
    return _record(server.glossaries.add(fields.text("name"), dictionaries))


@router.get("/v3/glossaries")
async def list_glossaries(server: Server) -> dict[str, Any]:
    """Every glossary, without its entries."""
    return {"glossaries": list(map(_record, server.glossaries.all()))}


@router.get("/v3/glossaries/{id}")
async def get_glossary(server: Server, id: str) -> dict[str, Any]:
    """A glossary's name and languages."""
    return _record(server.glossaries.find(id))


@router.patch(
    "/v3/glossaries/{id}",
    openapi_extra=takes(
        name=_NAME._replace(required=False), dictionaries=_DICTIONARIES._replace(required=False)
    ),
)
async def update_glossary(server: Server, fields: Given, id: str) -> dict[str, Any]:
    """Give it a new `name`, or add the entries of `dictionaries` to those that it has."""
    old = server.glossaries.find(id)
    merged = {
        language: old.dictionaries.get(language, {}) | entries
        for language, entries in _dictionaries(server, fields).items()
    }
    name = fields.text("name", old.name)
    return _record(server.glossaries.update(old, name, old.dictionaries | merged))


@router.delete("/v2/glossaries/{id}", status_code=204)
@router.delete("/v3/glossaries/{id}", status_code=204)
async def delete_glossary(server: Server, id: str) -> None:
    """Delete a glossary, in all its languages."""
    server.glossaries.remove(id)


@router.get("/v3/glossaries/{id}/entries", openapi_extra=asks(**_PAIR))
async def get_entries(server: Server, fields: Given, id: str) -> dict[str, Any]:
    """The entries from `source_lang` to `target_lang`, as tab-separated text."""
    glossary = server.glossaries.find(id)
    language = _held_language(glossary, fields)
    content = {"entries": _tsv(glossary.dictionaries[language]), "entries_format": "tsv"}
    return {"dictionaries": [_pair(language) | content]}


@router.put("/v3/glossaries/{id}/dictionaries", openapi_extra=takes(**_DICTIONARY))
async def replace_dictionary(server: Server, fields: Given, id: str) -> dict[str, Any]:
    """Put `entries` in the place of all those from `source_lang` to `target_lang`."""
    old = server.glossaries.find(id)
    language, entries = _dictionary(server, fields)
    server.glossaries.update(old, old.name, old.dictionaries | {language: entries})
    return _summary(language, entries)


@router.delete("/v3/glossaries/{id}/dictionaries", status_code=204, openapi_extra=asks(**_PAIR))
async def delete_dictionary(server: Server, fields: Given, id: str) -> None:
    """Delete the entries from `source_lang` to `target_lang`."""
    old = server.glossaries.find(id)
    kept = dict(old.dictionaries)
    del kept[_held_language(old, fields)]
    server.glossaries.update(old, old.name, kept)


@router.get("/v2/glossary-language-pairs")
async def glossary_pairs(server: Server) -> dict[str, Any]:
    """The pairs of languages for which a glossary can be used."""
    return {"supported_languages": list(map(_pair, server.backend.translated))}


@router.post("/v2/glossaries", status_code=201, openapi_extra=takes(name=_NAME, **_DICTIONARY))
async def create_v2_glossary(server: Server, fields: Given) -> dict[str, Any]:
    """Store a glossary for one language."""
    language, entries = _dictionary(server, fields)
    return _v2_record(server.glossaries.add(fields.text("name"), {language: entries}))


@router.get("/v2/glossaries")
async def list_v2_glossaries(server: Server) -> dict[str, Any]:
    """Every glossary, with its first language."""
    return {"glossaries": [_v2_record(one) for one in server.glossaries.all() if one.dictionaries]}


@router.get("/v2/glossaries/{id}")
async def get_v2_glossary(server: Server, id: str) -> dict[str, Any]:
    """A glossary's name and its first language."""
    return _v2_record(server.glossaries.find(id))


@router.get("/v2/glossaries/{id}/entries")
async def get_v2_entries(server: Server, id: str) -> Response:
    """The entries of its first language, as tab-separated text."""
    _, entries = _first_dictionary(server.glossaries.find(id))
    return Response(_tsv(entries), media_type="text/tab-separated-values")


def _dictionary(server: State, fields: Fields) -> tuple[str, Entries]:
    require_english(fields.text("source_lang"))
    language = server.backend.language(fields.text("target_lang"), needs_model=False)
    format = fields.choice("entries_format", ("tsv", "csv"), "tsv")
    return language, read_entries(fields.text("entries"), format, language)


def _dictionaries(server: State, fields: Fields) -> dict[str, Entries]:
    given = [_dictionary(server, one) for one in fields.records("dictionaries")]
    if len(dict(given)) < len(given):
        raise Refusal("'dictionaries' has a pair of languages twice")
    return dict(given)


def _held_language(glossary: Glossary, fields: Fields) -> str:
    """It need not be one that the server was started with."""
    source, target = (base_language(fields.text(name)) for name in ("source_lang", "target_lang"))
    if source != "en" or target not in glossary.dictionaries:
        raise Refusal("the glossary has no entries for these languages", 404)
    return target


def _first_dictionary(glossary: Glossary) -> tuple[str, Entries]:
    if not glossary.dictionaries:
        raise Refusal("the glossary has no entries", 404)
    return next(iter(glossary.dictionaries.items()))


def _pair(language: str) -> dict[str, Any]:
    return {"source_lang": "en", "target_lang": language}


def _summary(language: str, entries: Entries) -> dict[str, Any]:
    return _pair(language) | {"entry_count": len(entries)}


def _heading(glossary: Glossary) -> dict[str, Any]:
    return glossary.model_dump(include={"glossary_id", "name", "creation_time"})


def _record(glossary: Glossary) -> dict[str, Any]:
    summaries = [_summary(*dictionary) for dictionary in glossary.dictionaries.items()]
    return _heading(glossary) | {"dictionaries": summaries}


def _v2_record(glossary: Glossary) -> dict[str, Any]:
    return _heading(glossary) | _summary(*_first_dictionary(glossary)) | {"ready": True}


def _tsv(entries: Entries) -> str:
    return "\n".join(map("\t".join, entries.items()))
