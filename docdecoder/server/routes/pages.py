"""The review page and the page that describes the routes. Neither holds anybody's text."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse

from docdecoder.formats.reports.templates import FOLDER as REPORTS
from docdecoder.formats.sources import SUFFIXES
from docdecoder.languages.registry import language_of
from docdecoder.server.errors import Refusal
from docdecoder.server.pages.openapi import render_routes
from docdecoder.server.pages.rendering import FOLDER, render
from docdecoder.server.state import Server

router = APIRouter(include_in_schema=False)

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
_FILES = {path.name: path for path in (REPORTS / "marks.css", *(FOLDER / "static").iterdir())}


@router.get("/")
async def review_page(server: Server, request: Request) -> Response:
    backend = server.backend
    html = render(
        "index.html",
        languages={code: language_of(code).name for code in backend.languages},
        translated=backend.translated,
        suffixes=SUFFIXES,
        needs_key=request.app.state.access.key is not None,
    )
    return HTMLResponse(html, headers=_HEADERS)


@router.get("/docs")
async def routes_page(request: Request) -> Response:
    html = render_routes(request.app.openapi(), needs_key=request.app.state.access.key is not None)
    return HTMLResponse(html, headers=_HEADERS)


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _FILES:
        raise Refusal("there is no such file", 404)
    return FileResponse(_FILES[name], headers=_HEADERS)
