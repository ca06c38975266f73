"""`docdecoder serve`."""

import os
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path

from docdecoder.cli import display
from docdecoder.cli.options import flag, with_options_for_each_language
from docdecoder.core.errors import DocdecoderError, UsageError, check_number
from docdecoder.core.files import describe_os_error
from docdecoder.core.process import keep_torch_out
from docdecoder.pipeline.options import DecoderOptions

_PANEL = "Server"
_KEY = "DOCDECODER_API_KEY"
_USUAL_PORT = 5000  # as LibreTranslate has it
# Clients reuse a connection for 5 s or more, and their request fails if we close it just then.
_IDLE_SECONDS = 75
_SHORTEST_KEEP = 0.001  # minutes


@with_options_for_each_language
def serve(
    options: Sequence[DecoderOptions],
    host: Annotated[
        str, flag(_PANEL, "ADDRESS", f"The default is 127.0.0.1. Any other needs {_KEY} set.")
    ] = "127.0.0.1",
    port: Annotated[
        int, flag(_PANEL, "N", "The default is 5000; 0 takes a free one.")
    ] = _USUAL_PORT,
    allow_origin: Annotated[
        list[str] | None,
        flag(_PANEL, "URL", "A web site whose pages may use the server. Can be repeated."),
    ] = None,
    data: Annotated[
        Path | None,
        flag(_PANEL, "DIR", "Where glossaries are kept. The default is your data folder."),
    ] = None,
    keep_minutes: Annotated[
        float, flag(_PANEL, "N", "How long an upload outlasts its last use. The default is 60.")
    ] = 60,
) -> None:
    """Serve a review page, and the APIs of DeepL and LibreTranslate.

    --to may list several languages, as in fr,de. The default is all three.
    """
    if not all(map(find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise DocdecoderError("serve needs its extra: pip install 'docdecoder[server]'")
    import uvicorn

    from docdecoder.server.access import Access, is_loopback
    from docdecoder.server.app import create_app
    from docdecoder.server.backend import Backend
    from docdecoder.server.log import withhold_text

    origins = [origin.rstrip("/") for origin in allow_origin or ()]
    access = Access(os.environ.get(_KEY, "").strip() or None, origins)
    if access.key is None and not is_loopback(host):
        raise UsageError(f"other machines could use {host}, so set {_KEY} to a key first")
    check_number("--keep-minutes", keep_minutes, _SHORTEST_KEEP)
    check_number("--port", port, 0, 65535, whole=True)
    with _bound(host, port) as listeners:  # a port that is taken is told before the long wait
        display.say("loading the models")
        keep_torch_out()
        backend = Backend(options)
        backend.warm_up()
        app = create_app(backend, access, data or user_data_path("docdecoder"), 60 * keep_minutes)
        # An access log would show the keys and texts that some clients put in the query.
        settings = uvicorn.Config(
            app,
            log_config=None,
            log_level="warning",
            access_log=False,
            timeout_graceful_shutdown=3,
            timeout_keep_alive=_IDLE_SECONDS,
        )
        display.filter_log(withhold_text)
        for listener in listeners:
            listener.listen()
        name = f"[{host}]" if ":" in host else host
        display.say(f"listening on http://{name}:{listeners[0].getsockname()[1]}")
        uvicorn.Server(settings).run(listeners)


@contextmanager
def _bound(host: str, port: int) -> Iterator[list[socket.socket]]:
    """Clients look for "localhost" at ::1 first, where on macOS AirPlay would answer for 5000."""
    with ExitStack() as stack:

        def bind(address: str, port: int) -> socket.socket:
            family = socket.AF_INET6 if ":" in address else socket.AF_INET
            listener = stack.enter_context(socket.socket(family, proto=socket.IPPROTO_TCP))
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            listener.bind((address, port))
            return listener

        try:
            listeners = [bind(host, port)]
        except OSError as error:
            cause = f"cannot listen on {host}:{port}: {describe_os_error(error)}"
            is_airplay = sys.platform == "darwin" and port == _USUAL_PORT
            advice = "try another --port or --host" + ", or turn AirPlay Receiver off" * is_airplay
            raise DocdecoderError(f"{cause}; {advice}") from None
        if host in ("127.0.0.1", "localhost"):
            with suppress(OSError):  # not every machine has IPv6
                listeners.append(bind("::1", listeners[0].getsockname()[1]))
        yield listeners
