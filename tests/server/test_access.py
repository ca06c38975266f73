import gzip
import re
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import deepl
import httpx
import pytest

from docdecoder.server import limits
from docdecoder.server.backend import Queue
from docdecoder.server.errors import Refusal

YES = {"q": "Yes", "source": "en", "target": "fr"}


def test_a_key_is_needed_once_it_is_set(serve):
    with serve(key="secret") as url:
        with pytest.raises(deepl.AuthorizationException):
            deepl.Translator("wrong", server_url=url).get_usage()
        assert deepl.Translator("secret", server_url=url).get_usage().character.valid
        assert httpx.post(f"{url}/translate", data=YES).status_code == 403
        assert httpx.post(f"{url}/translate", data=YES | {"api_key": "secret"}).status_code == 200
        for path in ("/api/v1/translate", "/api/review"):
            assert httpx.post(url + path, json={"text": "a", "to": "fr"}).status_code == 403


def test_other_sites_are_turned_away_unless_allowed(serve):
    with serve(origins=["https://mine.example"]) as url:

        def post(**headers):
            return httpx.post(f"{url}/translate", data=YES, headers=headers)

        assert post(Origin=url).status_code == 200
        assert post(Origin="https://other.example").status_code == 403
        assert post(Host="other.example", Origin="http://other.example").status_code == 403
        allowed = post(Origin="https://mine.example")
        assert allowed.headers["access-control-allow-origin"] == "https://mine.example"


def test_uploads_expire(serve):
    with serve(keep_seconds=0.5) as url:
        files = {"file": ("a.txt", b"Yes.")}
        address = httpx.post(f"{url}/translate_file", data=YES, files=files).json()
        assert httpx.get(address["translatedFileUrl"]).text == "Oui."
        time.sleep(1.1)
        assert httpx.get(address["translatedFileUrl"]).status_code == 404


def test_sizes_are_bounded_however_they_are_sent(http, monkeypatch):
    chunks = iter([b"q=" + b"a" * 100_000] * 2)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert "over" in http.post("/translate", content=chunks, headers=form).json()["error"]
    monkeypatch.setattr(limits, "FILE_BODY_BYTES", 2000)
    files = {"file": ("a.txt.gz", gzip.compress(b"a " * 5000))}
    assert http.post("/v2/document", data={"target_lang": "FR"}, files=files).status_code == 413


def test_a_full_queue_refuses(monkeypatch):
    monkeypatch.setattr(limits, "WAITING", 1)
    queue, release = Queue(1), threading.Event()
    waiting = [queue.submit(release.wait, threading.Event()) for _ in range(2)]
    with pytest.raises(Refusal) as refusal:
        queue.submit(release.wait, threading.Event())
    release.set()
    assert refusal.value.status_code == 429 and all(one.result() for one in waiting)


def test_clients_at_once_get_their_own_replies(http):
    def ask(number):
        return http.post("/translate", data=YES | {"q": f"We have {number} chairs."}).text

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(ask, range(100, 116)))
    assert [int(re.search(r"\d+", reply)[0]) for reply in replies] == list(range(100, 116))


def test_another_address_needs_a_key(cli, monkeypatch):
    monkeypatch.delenv("DOCDECODER_API_KEY", raising=False)
    run = cli("serve", "--host", "0.0.0.0")
    assert run.code == 2 and "set DOCDECODER_API_KEY" in run.err


def test_the_command(tmp_path):
    flags = ["--to", "fr", "--model", "google-t5/t5-small", "--port", "0", "--data", tmp_path]
    command = [sys.executable, "-m", "docdecoder", "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.split()[-1] for line in process.stderr if "listening" in line)
            assert httpx.post(f"{url}/translate", data=YES).json() == {"translatedText": "Oui"}
            port = int(url.rpartition(":")[2])
            for *_, address in socket.getaddrinfo("localhost", port, flags=socket.AI_ADDRCONFIG):
                socket.create_connection(address[:2]).close()
        finally:
            process.terminate()
