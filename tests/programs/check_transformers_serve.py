"""`--engine openai` against the server of Hugging Face's transformers."""

import subprocess
import sys

import httpx

from docdecoder import Translator
from tests.seeds.remote.test_engines import SUBTITLES, cues


def test_a_model_that_translates_badly_shifts_nothing(port):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as server:
        try:
            transport = httpx.HTTPTransport(retries=9)
            httpx.Client(transport=transport).get(f"http://127.0.0.1:{port}/health")
            url = f"http://127.0.0.1:{port}/v1"
            translator = Translator("fr", engine="openai", engine_url=url, engine_model=model)
            translation = translator.translate(SUBTITLES, format="srt")
        finally:
            server.kill()
    told = {finding.place for finding in translation.findings}
    stems = ("table", "vert", "enfants", "25")
    for number, (text, stem) in enumerate(zip(cues(translation), stems, strict=True), 1):
        assert stem in text or f"cue {number}" in told
