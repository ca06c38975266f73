"""The server, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from docdecoder.server.access import Access, AccessMiddleware
from docdecoder.server.backend import Backend
from docdecoder.server.errors import handle_errors
from docdecoder.server.glossaries import GlossaryStore
from docdecoder.server.hangups import HangUpMiddleware
from docdecoder.server.jobs import Jobs
from docdecoder.server.reviews import Reviews
from docdecoder.server.routes import deepl, deepl_glossaries, libretranslate, native, pages, review
from docdecoder.server.state import State
from docdecoder.version import __version__

_LONGEST_BETWEEN_SWEEPS = 60  # seconds


def create_app(backend: Backend, access: Access, folder: Path, keep_seconds: float) -> FastAPI:
    """`folder` holds the glossaries. Nothing else outlasts `keep_seconds` after its last use."""
    documents, reviews = Jobs(backend, keep_seconds), Reviews(backend, keep_seconds)

    async def sweep() -> None:
        while True:
            await asyncio.sleep(min(keep_seconds, _LONGEST_BETWEEN_SWEEPS))
            documents.sweep()
            reviews.sweep()
            await asyncio.to_thread(backend.cache.forget_older_than, keep_seconds)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(sweep())
        yield
        sweeper.cancel()

    # FastAPI's own pages load their scripts from elsewhere.
    app = FastAPI(
        title="docdecoder", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.access = access
    app.state.shared = State(backend, documents, reviews, GlossaryStore(folder / "glossaries"))
    for routes in (native, deepl, deepl_glossaries, libretranslate, review, pages):
        app.include_router(routes.router)
    handle_errors(app)
    app.add_middleware(
        CORSMiddleware, allow_origins=access.origins, allow_methods=["*"], allow_headers=["*"]
    )
    app.add_middleware(AccessMiddleware, access=access)
    app.add_middleware(HangUpMiddleware)
    return app
