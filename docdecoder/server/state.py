"""What the routes share, as FastAPI hands it to them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from docdecoder.server.backend import Backend
from docdecoder.server.fields import Fields, read_fields
from docdecoder.server.glossaries import GlossaryStore
from docdecoder.server.jobs import Jobs
from docdecoder.server.reviews import Reviews


@dataclass(frozen=True)
class State:
    backend: Backend
    documents: Jobs
    reviews: Reviews
    glossaries: GlossaryStore


async def _state(request: Request) -> State:
    state: State = request.app.state.shared
    return state


Server = Annotated[State, Depends(_state)]
Given = Annotated[Fields, Depends(read_fields)]
