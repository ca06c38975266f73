"""Giving up a request when its client hangs up."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class HangUpMiddleware:
    """Cancels the route's task, which by itself would hear of it only while it reads the body."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        body: asyncio.Queue[Message] = asyncio.Queue(1)  # so it is read no faster than it is used

        async def listen() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await body.put(message)
            route.cancel()

        route = asyncio.ensure_future(self._app(scope, body.get, send))
        listener = asyncio.create_task(listen())
        try:
            await route
        except asyncio.CancelledError:
            if not listener.done():  # it is the server that stops
                raise
        finally:
            listener.cancel()
        return None
