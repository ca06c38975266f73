"""Our own routes, which give findings and take decisions."""

import base64
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel, ConfigDict, Field

from docdecoder.core.document import GivenGender, PersonGender, glossary_entries
from docdecoder.core.formality import Formality
from docdecoder.core.results import FindingResult, PersonResult
from docdecoder.formats.side.decisions import DECISIONS_VERSION, load_decisions
from docdecoder.server import limits
from docdecoder.server.access import require_key
from docdecoder.server.backend import Outcome, Wishes
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Upload
from docdecoder.server.state import Server, State

router = APIRouter(prefix="/api/v1", tags=["docdecoder"], dependencies=[Depends(require_key)])


class Steering(BaseModel):
    model_config = ConfigDict(extra="forbid")

    genders: dict[str, PersonGender] = Field({}, description="By name, noun, speaker, I or you.")
    glossary: dict[str, str] = Field({}, description="Translations by English term.")
    formality: str | list[str] | None = Field(None, description="As --formality takes it.")
    decisions: dict[str, Literal["accept", "reject"] | None] = Field({}, description="By id.")
    confidence: Annotated[float, Field(ge=0, le=1)] | None = Field(
        None, description="The least probability at which a change is made."
    )
    track_changes: bool = Field(False, description="Mark the edits of a Word draft.")

    def wishes(self, language: str, *, lists_terms: bool = False) -> Wishes:
        terms = {source.strip(): target.strip() for source, target in self.glossary.items()}
        if not all(map(all, terms.items())) or len(terms) > limits.GLOSSARY_ENTRIES:
            raise Refusal(f"glossary: at most {limits.GLOSSARY_ENTRIES:,} terms, and none empty")
        return Wishes(
            language=language,
            formality=Formality.parse(self.formality) if self.formality else None,
            glossary=glossary_entries(terms),
            genders=tuple(GivenGender.checked(*pair) for pair in self.genders.items()),
            decisions=load_decisions(self.decisions),
            confidence=self.confidence,
            lists_terms=lists_terms,
            track_changes=self.track_changes,
        )


class TranslateRequest(Steering):
    text: str = Field(description="The English file's content; for DOCX, in base64.")
    to: str = Field(description="fr, de or es.")
    format: str = Field("text", description="As --format takes it.")


class CheckRequest(TranslateRequest):
    draft: str | None = Field(None, description="The translation. XLIFF and PO may hold their own.")


class MendRequest(TranslateRequest):
    draft: str = Field(description="The translation, in the text's format.")


class Findings(BaseModel):
    version: int = DECISIONS_VERSION
    findings: list[FindingResult]
    people: list[PersonResult]
    warnings: list[str]


class Translation(Findings):
    text: str = Field(description="In the request's format; for DOCX, in base64.")


@router.post("/translate")
async def translate(server: Server, request: TranslateRequest) -> Translation:
    """Translate a document."""
    return _translation(await _process(server, request, None))


@router.post("/mend")
async def mend(server: Server, request: MendRequest) -> Translation:
    """Make the sure changes in a draft, and suggest the others."""
    return _translation(await _process(server, request, request.draft))


@router.post("/check")
async def check(server: Server, request: CheckRequest) -> Findings:
    """List what looks wrong in a draft, and change nothing."""
    return Findings(**_found(await _process(server, request, request.draft, checks=True)))


async def _process(
    server: State, request: TranslateRequest, draft: str | None, *, checks: bool = False
) -> Outcome:
    backend, format = server.backend, request.format
    wishes = request.wishes(backend.language(request.to, needs_model=False))
    source = _upload("text", request.text, format)
    drafted = None if draft is None else _upload("draft", draft, format)
    queue = backend.texts if len(request.text) <= limits.SHORT_TEXT else backend.files
    return await queue.run(
        lambda: backend.process(source, drafted, wishes, format=format, checks=checks)
    )


def _upload(name: str, content: str, format: str) -> Upload:
    try:
        return Upload(name, base64.b64decode(content) if format == "docx" else content)
    except ValueError:
        raise Refusal(f"{name}: a Word document must be sent in base64") from None


def _found(outcome: Outcome) -> dict[str, Any]:
    return {
        "findings": [finding for result in outcome.results for finding in result.findings],
        "people": [person for result in outcome.results for person in result.people],
        "warnings": outcome.warnings,
    }


def _translation(outcome: Outcome) -> Translation:
    data = base64.b64encode(outcome.data) if outcome.is_binary else outcome.data
    return Translation(text=data.decode(), **_found(outcome))
