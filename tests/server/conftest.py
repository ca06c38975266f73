import httpx
import pytest

from docdecoder.pipeline.options import DecoderOptions
from docdecoder.server.access import Access
from docdecoder.server.app import create_app
from docdecoder.server.backend import Backend
from tests.server.running import serving


@pytest.fixture(scope="session")
def backend():
    """t5-small cannot translate into Spanish, so that is served only for drafts."""
    options = [
        DecoderOptions(to=to, model="google-t5/t5-small", threads=1) for to in ("fr", "de", "es")
    ]
    backend = Backend(options)
    backend.warm_up()
    return backend


@pytest.fixture
def serve(backend, tmp_path):
    def start(*, key=None, origins=(), keep_seconds=60):
        return serving(create_app(backend, Access(key, origins), tmp_path, keep_seconds))

    return start


@pytest.fixture
def url(serve):
    with serve() as address:
        yield address


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, timeout=60) as client:
        yield client
