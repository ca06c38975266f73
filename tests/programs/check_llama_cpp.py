"""`--engine openai` against llama.cpp's server, with one slot and a model that cannot translate.

It repeats what it is sent. That is right for these names, and a failure for a sentence.
"""

import subprocess
import threading
import time
from contextlib import contextmanager

import httpx
import pytest

from docdecoder.core.cache import ResultCache
from tests.programs.gguf_model import write_gguf

BUILD, MODEL = "9222", "HuggingFaceTB/SmolLM2-135M-Instruct"
NAMES = "Pizza\n\nTaxi\n\nParis\n\nRadio\n"


@pytest.fixture
def llama(installed, port):
    install = ["micromamba", "create", "-qy", "-p", "./env", "-c", "conda-forge"]
    folder = installed(f"llama.cpp-{BUILD}", [*install, f"llama.cpp={BUILD}"])
    if not (model := folder / "model.gguf").exists():
        write_gguf(MODEL, model)

    @contextmanager
    def running(context=512):
        flags = f"--host 127.0.0.1 --port {port} --parallel 1 --threads 1 --ctx-size {context}"
        command = [folder / "env/bin/llama-server", "--model", model, *flags.split()]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                while not is_ready(port):
                    assert server.poll() is None
                    time.sleep(0.1)
                yield server
            finally:
                server.kill()

    return running


def is_ready(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx.TransportError:
        return False


@pytest.fixture
def translate(cli, write, port):
    def run(text, *flags):
        engine = "--engine", "openai", "--engine-url", f"http://127.0.0.1:{port}/v1"
        plain = "--to", "fr", "--profile", "plain", "--threads", "1"
        return cli("translate", write("a.lines", text), *plain, *engine, *flags)

    return run


@pytest.fixture
def cached(monkeypatch):
    """The replies that go into the cache, and an event that is set at the first."""
    replies, has_one, put = [], threading.Event(), ResultCache.put

    def note(self, kind, key, value):
        put(self, kind, key, value)
        if kind == "reply":
            replies.extend(value)
            has_one.set()

    monkeypatch.setattr(ResultCache, "put", note)
    return replies, has_one


def test_a_slow_single_slot(llama, translate):
    with llama():
        began = time.monotonic()
        translate("Hotel\n", "--no-cache")
        one_request = time.monotonic() - began
    with llama():
        run = translate(NAMES, "--engine-timeout", one_request / 2)
    assert (run.code, run.out) == (0, NAMES)
    assert "timed out; going on with 1 at once" in run.err


def test_an_overflowing_context(llama, translate, cached):
    text = "Pizza\n" + " ".join(["The committee of 1987654321 met on 20261230 again"] * 3) + ".\n"
    with llama(context=256):
        run = translate(text)
    assert (run.code, run.out, cached[0]) == (1, text, ["Pizza"])
    assert "1 sentence in English (the request does not fit its context)" in run.err


def test_an_echo_is_named_and_not_cached(llama, translate, cached):
    with llama():
        run = translate("I bought a table.\n")
    assert (run.code, run.out, cached[0]) == (1, "I bought a table.\n", [])
    assert "the engine left 1 sentence in English (its reply" in run.err


@contextmanager
def killed_in_mid_job(llama, has_one, *, returns):
    is_up, is_over = threading.Event(), threading.Event()

    def live():
        with llama():
            is_up.set()
            has_one.wait()
        if returns:
            time.sleep(10)  # longer than a server that never answered is given
            with llama():
                is_over.wait()

    thread = threading.Thread(target=live)
    thread.start()
    try:
        assert is_up.wait(120)
        yield
    finally:
        has_one.set()
        is_over.set()
        thread.join()


def test_a_restart_in_mid_job(llama, translate, cached):
    with killed_in_mid_job(llama, cached[1], returns=True):
        run = translate(NAMES)
    assert (run.code, run.out, sorted(cached[0])) == (0, NAMES, sorted(NAMES.split()))


def test_a_server_that_stays_away_costs_no_reply(llama, translate, cached, tmp_path):
    with killed_in_mid_job(llama, cached[1], returns=False):
        run = translate(NAMES, "--engine-timeout", 30, "-o", "out.lines")
    assert run.code == 1 and "see that it is running" in run.err
    assert not (tmp_path / "out.lines").exists()
    with llama():
        run = translate(NAMES)
    assert (run.code, run.out, sorted(cached[0])) == (0, NAMES, sorted(NAMES.split()))
