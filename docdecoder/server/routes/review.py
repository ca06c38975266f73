"""The routes behind the review page. They are the page's own, and may change with it."""

import asyncio
from pathlib import PurePath
from typing import Any

import fastapi
from fastapi import APIRouter, Depends

from docdecoder.formats.reports.findings import findings_json
from docdecoder.formats.side.decisions import load_decisions
from docdecoder.formats.sources import SUFFIXES
from docdecoder.pipeline.jobs.request import Response
from docdecoder.server.access import require_key
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Fields, Upload
from docdecoder.server.jobs import Job, attachment
from docdecoder.server.pages.rendering import render_review
from docdecoder.server.state import Given, Server
from docdecoder.server.steering import Steering

router = APIRouter(
    prefix="/api/review", include_in_schema=False, dependencies=[Depends(require_key)]
)


@router.post("")
async def start(server: Server, fields: Given) -> dict[str, str]:
    suffix = fields.choice("suffix", SUFFIXES, ".txt")
    source, draft = (_given(fields, name, suffix) for name in ("source", "draft"))
    if source is None:
        raise Refusal("paste the English text, or choose a file")
    language = server.backend.language(fields.text("to"), needs_model=False)
    try:
        steering = Steering.model_validate_json(fields.text("steering", "{}"))
    except ValueError:
        raise Refusal("the saved settings cannot be read; start a new document") from None
    return {"id": server.reviews.start(source, draft, language, steering).id}


@router.get("/{id}")
async def status(server: Server, id: str) -> dict[str, Any]:
    job = server.reviews.find(id)
    if not job.future.done():
        return {"progress": min(job.progress, 1.0)}
    if error := job.error:
        raise Refusal(error[1], error[0])
    html = await asyncio.to_thread(render_review, job, job.future.result())
    return {"html": html}


@router.put("/{id}", status_code=204)
async def steer(server: Server, id: str, steering: Steering) -> None:
    server.reviews.find(id).steer(steering)


@router.delete("/{id}", status_code=204)
async def discard(server: Server, id: str) -> None:
    server.reviews.remove(server.reviews.find(id))


@router.get("/{id}/result")
async def result(server: Server, id: str) -> fastapi.Response:
    job = server.reviews.find(id)
    return job.download(_finished(job))


@router.get("/{id}/decisions")
async def decisions(server: Server, id: str) -> fastapi.Response:
    job = server.reviews.find(id)
    decided = load_decisions(job.steering.decisions)
    text = findings_json(_finished(job).findings, decided, {"to": job.language})
    return attachment(text.encode(), f"{PurePath(job.source.name).stem}.decisions.json")


def _given(fields: Fields, name: str, suffix: str) -> Upload | None:
    pasted = fields.text(f"{name}_text", "").replace("\r\n", "\n")  # forms send CRLF
    own = "text" if name == "source" else name
    return fields.upload(name) or (
        Upload(own + suffix, pasted, is_file=False) if pasted.strip() else None
    )


def _finished(job: Job) -> Response:
    if not job.future.done():
        raise Refusal("the document is being updated; try again when that is done", 409)
    return job.future.result()
