"""Who may use the server, and how much they may send."""

import ipaddress
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from docdecoder.server import limits
from docdecoder.server.errors import Refusal, error_reply
from docdecoder.server.fields import read_fields

_TEXT_ROUTES = ("/v2/translate", "/translate", "/detect")


@dataclass(frozen=True)
class Access:
    key: str | None = None  # without one, the server is for this machine alone
    origins: Sequence[str] = ()  # of other sites whose pages may use it


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


async def require_key(request: Request) -> None:
    """Clients send it in a header, or as a field under either API's name."""
    key: str | None = request.app.state.access.key
    if key is None:
        return
    given = request.headers.get("authorization", "").partition(" ")[2].strip()
    if not given and not request.url.path.startswith("/api/"):
        fields = await read_fields(request)
        given = fields.text("auth_key", "") or fields.text("api_key", "")
    if not secrets.compare_digest(given.encode(errors="replace"), key.encode()):
        raise Refusal("the key is missing or wrong", 403)


class AccessMiddleware:
    """Turns away other sites' pages, and bodies that are too large."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path = Headers(scope=scope), scope["path"]
        most = limits.TEXT_BODY_BYTES if path in _TEXT_ROUTES else limits.FILE_BODY_BYTES
        received = 0

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(received, int(headers.get("content-length", 0))) > most:
                raise Refusal(f"the request is over {most:,} bytes; send less at a time", 413)
            return message

        if cause := self._foreign(headers):
            return await error_reply(path, 403, cause)(scope, receive, send)
        return await self._app(scope, bounded, send)

    def _foreign(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            name = ""
        # Another site can make its own name lead to this machine.
        if self._access.key is None and not is_loopback(name):
            return "without a key, this server answers only as localhost"
        allowed = (f"http://{host}", f"https://{host}", *self._access.origins)
        if origin is not None and origin not in allowed and "*" not in allowed:
            return "pages of other sites need --allow-origin"
        return None
