"""The review page's server: a verdict and a typed sentence beside the first run of a long draft.

The requests are the page's own, and the times are the server's CPU seconds with one thread.

    python benchmarks/review.py DATA [--sentences 2000] [--changes 10]
"""

import argparse
import html
import json
import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fastapi.testclient import TestClient

from docdecoder.core.files import iter_lines
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.server.access import Access
from docdecoder.server.app import create_app
from docdecoder.server.backend import Backend

_TALKS = "parallel/en-fr/ted-tst2010.{}.gz", "parallel/en-fr/ted-tst2011.{}.gz"
_PAUSE = 5  # seconds, so that asking for the progress adds nothing to the first run
_PLAIN_ROW = re.compile(r'quiet[^>]*data-sentence="(\w+)".*?class="target"[^>]*>([^<]*)', re.S)
_FINDING = re.compile(
    r'class="kind (change|suggestion)".*?data-verdict="accept" data-ids="(\w+)', re.S
)


def lines(data: Path, language: str, count: int) -> list[str]:
    """With no blank line between the talks, so that they are one document."""
    own = (line for name in _TALKS for line in iter_lines(data / name.format(language)))
    return list(islice(filter(str.strip, own), count))


class Page:
    def __init__(self, client: TestClient, source: list[str], draft: list[str]) -> None:
        self.decided: dict[str, dict[str, str]] = {"verdicts": {}, "typed": {}}
        self.view = {"token": ""}
        self._client = client
        settings = json.dumps({"to": "fr", "suffix": ".lines"})
        fields = {"source": "\n".join(source), "draft": "\n".join(draft), "settings": settings}
        self._id = client.post("/api/review", data=fields).json()["id"]

    def update(self) -> float:
        began, path = time.process_time(), f"/api/review/{self._id}/view?known={self.view['token']}"
        while True:
            self.view = self._client.post(path, json=self.decided).raise_for_status().json()
            if "token" in self.view:
                return time.process_time() - began
            time.sleep(_PAUSE)


def changes(rows: str, count: int) -> Iterator[tuple[str, str, str, str]]:
    """Each with its name, table, id and value. All of them change the text."""
    chance, findings = random.Random(1), sorted(set(_FINDING.findall(rows)))
    sentences = _PLAIN_ROW.findall(rows)
    for kind, id in chance.sample(findings, count):
        yield "a verdict", "verdicts", id, "reject" if kind == "change" else "accept"
        id, text = chance.choice(sentences)
        yield "a typed sentence", "typed", id, f"Bref, {html.unescape(text)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--changes", type=int, default=10)
    options = parser.parse_args()
    source, draft = (lines(options.data, one, options.sentences) for one in ("en", "fr"))
    backend = Backend([DecoderOptions(to="fr", has_hypotheses=True, threads=1)])
    backend.warm_up()
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(backend, Access(), Path(folder), 3600)
        with TestClient(app, base_url="http://localhost") as client:
            page = Page(client, source, draft)
            first, times = page.update(), dict[str, list[float]]()
            print(f"the first run of {len(source):,} lines: {first:.1f} s")
            for name, table, id, value in changes(page.view["rows"], options.changes):
                page.decided[table][id] = value
                times.setdefault(name, []).append(page.update())
    for name, own in times.items():
        usual, worst = (
            f"{one:.2f} s, 1/{first / one:.0f}" for one in (statistics.median(own), max(own))
        )
        print(f"{name}: usually {usual}; at worst {worst}")


if __name__ == "__main__":
    main()
