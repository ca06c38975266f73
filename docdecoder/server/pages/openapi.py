"""The routes as /docs shows them, read from the server's own OpenAPI schema."""

import json
from typing import Any, NamedTuple

from docdecoder.server.pages.rendering import render

Schema = dict[str, Any]


class _Field(NamedTuple):
    name: str
    schema: Schema
    is_required: bool

    @property
    def is_file(self) -> bool:
        return self.schema.get("format") == "binary"

    @property
    def example(self) -> Any:
        return self.schema.get("examples", [""])[0]


class _Route:
    def __init__(self, number: int, method: str, path: str, own: Schema, schemas: Schema) -> None:
        self.number, self.method, self.path = number, method.upper(), path
        self.api, self.description = own["tags"][0], own.get("description", own["summary"])
        self.in_path, self.in_query = (
            [
                _Field(one["name"], one["schema"], one["required"])
                for one in own.get("parameters", ())
                if one["in"] == place
            ]
            for place in ("path", "query")
        )
        bodies = own.get("requestBody", {}).get("content", {})
        self.in_json, self.in_form = (
            _fields_of(_resolved(bodies.get(media, {}).get("schema", {}), schemas))
            for media in ("application/json", "multipart/form-data")
        )
        reply = own["responses"].get("200", {}).get("content", {}).get("application/json", {})
        self.reply = reply.get("schema", {})

    @property
    def example(self) -> str:
        """The required fields, and any others that our own routes give an example of."""
        is_ours = self.path.startswith("/api/")
        shown = (one for one in self.in_json if one.is_required or (is_ours and one.example))
        return json.dumps({one.name: one.example for one in shown}, ensure_ascii=False, indent=2)


def _resolved(schema: Schema, schemas: dict[str, Schema]) -> Schema:
    return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _fields_of(schema: Schema) -> list[_Field]:
    properties, required = schema.get("properties", {}), schema.get("required", ())
    fields = (_Field(name, own, name in required) for name, own in properties.items())
    return sorted(fields, key=lambda one: not one.is_required)


def render_routes(api: Schema, *, needs_key: bool) -> str:
    schemas = api["components"]["schemas"]
    listed = (
        (method, path, one) for path, own in api["paths"].items() for method, one in own.items()
    )
    return render(
        "openapi.html",
        version=api["info"]["version"],
        routes=[_Route(number, *one, schemas) for number, one in enumerate(listed)],
        schemas=schemas,
        fields_of=_fields_of,
        needs_key=needs_key,
    )
