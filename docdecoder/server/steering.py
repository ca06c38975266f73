"""What a client may add to the server's own options, through any of the APIs."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from docdecoder.core.document import PersonGender
from docdecoder.core.formality import Formality
from docdecoder.server import limits
from docdecoder.server.errors import Refusal


class Steering(BaseModel):
    model_config = ConfigDict(extra="forbid")

    genders: dict[str, PersonGender] = Field(
        default={}, description="By name, noun, speaker, I or you."
    )
    glossary: dict[str, str] = Field(default={}, description="Translations by English term.")
    formality: str | list[str] | None = Field(default=None, description="As --formality takes it.")
    quotes: str | None = Field(default=None, description="As --quotes takes it.")
    decisions: dict[str, Literal["accept", "reject"] | None] = Field(
        default={}, description="By id."
    )
    confidence: Annotated[float, Field(ge=0, le=1)] | None = Field(
        default=None, description="The least probability at which a change is made."
    )
    track_changes: bool = Field(default=False, description="Mark the edits of a Word draft.")

    @field_validator("glossary")
    @classmethod
    def _trimmed(cls, glossary: dict[str, str]) -> dict[str, str]:
        terms = {source.strip(): target.strip() for source, target in glossary.items()}
        if not all(map(all, terms.items())) or len(terms) > limits.GLOSSARY_ENTRIES:
            raise Refusal(f"glossary: at most {limits.GLOSSARY_ENTRIES:,} terms, and none empty")
        return terms

    @property
    def manner(self) -> str:
        return Formality.parse(self.formality or ()).manner
