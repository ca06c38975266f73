"""Work that nobody waits for is dropped."""

import json
import socket
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest

from docdecoder.seeds.nmt.engine import Engine

MEANWHILE = 60  # seconds; it is waited out only when a test fails


@pytest.fixture
def stuck(monkeypatch):
    """A beam search over "Stuck" lasts until the test ends."""
    state = SimpleNamespace(begun=threading.Semaphore(0), over=threading.Event())
    search = Engine._search

    def search_slowly(self, sources, beam):
        if "Stuck" not in "".join(sources[0]):
            return search(self, sources, beam)
        state.begun.release()
        state.over.wait()
        return []

    monkeypatch.setattr(Engine, "_search", search_slowly)
    yield state
    state.over.set()


def post(url, body, length=None):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(url).port))
    head = "POST /v2/translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n{body}".encode())
    return connection


def test_a_request_does_not_wait_for_those_that_were_abandoned(url, http, stuck):
    with ExitStack() as clients:
        for number in range(6):
            body = json.dumps({"text": f"Stuck {number} times.", "target_lang": "FR"})
            clients.enter_context(post(url, body))
        assert stuck.begun.acquire(timeout=MEANWHILE)
    reply = http.post("/translate", data={"q": "Six cats.", "source": "en", "target": "fr"})
    assert reply.json() == {"translatedText": "Six chats."}


def test_a_deleted_review_frees_its_worker(http, stuck, backend, monkeypatch):
    futures, submit = [], backend.files.submit
    monkeypatch.setattr(
        backend.files, "submit", lambda *job: futures.append(submit(*job)) or futures[-1]
    )
    id = http.post(
        "/api/review", data={"source": "Stuck again.", "settings": '{"to": "fr"}'}
    ).json()["id"]
    assert stuck.begun.acquire(timeout=MEANWHILE)
    http.delete(f"/api/review/{id}")
    assert "cancelled" in str(futures[0].exception(MEANWHILE))


def test_a_hang_up_in_mid_request_is_not_logged(serve, capfd):
    with serve() as url:
        with post(url, '{"text": ', length=100):
            httpx.get(f"{url}/health")  # by now the route waits for the rest
        httpx.get(f"{url}/health")
    assert capfd.readouterr().err == ""
