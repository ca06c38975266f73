"""The fields of the routes that read them from anywhere in a request, as OpenAPI has them."""

from typing import Any, NamedTuple

from pydantic import TypeAdapter


class Field(NamedTuple):
    description: str
    example: Any  # which also gives its type; `bytes` stands for a file
    required: bool = False  # the example request holds only these

    def schema(self) -> dict[str, Any]:
        if self.example is bytes:
            return {"type": "string", "format": "binary", "description": self.description}
        typed = TypeAdapter(type(self.example)).json_schema()
        return typed | {"description": self.description, "examples": [self.example]}


FILE = Field("The file, in any format that docdecoder reads.", bytes, required=True)


def takes(**fields: Field) -> dict[str, Any]:
    """A route's `openapi_extra`, for fields in its body."""
    schema = {
        "type": "object",
        "properties": {name: field.schema() for name, field in fields.items()},
        "required": [name for name, field in fields.items() if field.required],
    }
    has_file = any(field.example is bytes for field in fields.values())
    media_type = "multipart/form-data" if has_file else "application/json"
    return {"requestBody": {"content": {media_type: {"schema": schema}}}}


def asks(**fields: Field) -> dict[str, Any]:
    """The same, for fields in its query."""
    return {
        "parameters": [
            {"name": name, "in": "query", "required": field.required, "schema": field.schema()}
            for name, field in fields.items()
        ]
    }
