"""`docdecoder serve` on loopback: beside bare CTranslate2, after hang-ups, and under load.

No text is sent twice, so the server's cache is of no help.

    python benchmarks/server.py DATA [--requests 1000] [--threads 2]
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

import ctranslate2
import httpx
import sentencepiece
from end_to_end import MODEL

from docdecoder.core.files import iter_lines
from docdecoder.seeds.nmt.conversion import converted_folder

_TALKS = "parallel/en-fr/ted-tst2010.en.gz"
_PASSAGES, _SENTENCES = 20, 10
_CLIENTS = 8
_ROUNDS, _ABANDONED, _ABANDONED_SENTENCES = 3, 6, 50
_PATIENCE = 1.0  # seconds, of a client that hangs up
_SAMPLES = 5  # of the server's memory
_FIRST_TICKET = 1001


@contextmanager
def serving(threads: int) -> Iterator[tuple[str, int]]:
    """Its address and its process."""
    flags = ["--to", "fr", "--model", MODEL, "--port", "0", "--threads", str(threads)]
    command = [sys.executable, "-m", "docdecoder", "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[-1] for line in server.stderr if "http://" in line), server.pid
        finally:
            server.terminate()


def bare_translator(threads: int) -> Callable[[list[str]], object]:
    folder = converted_folder(MODEL)
    pieces = sentencepiece.SentencePieceProcessor(f"{folder}/source/spiece.model")
    model = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)

    def translate(lines: list[str]) -> list[str]:
        prompts = [f"translate English to French: {line}" for line in lines]
        batch = [[*pieces.encode(prompt, out_type=str), "</s>"] for prompt in prompts]
        return [
            pieces.decode(one.hypotheses[0]) for one in model.translate_batch(batch, beam_size=4)
        ]

    return translate


def ask(client: httpx.Client, texts: list[str]) -> list[str]:
    reply = client.post("/v2/translate", json={"text": texts, "target_lang": "FR"})
    return [one["text"] for one in reply.raise_for_status().json()["translations"]]


def seconds(translate: Callable[[list[str]], object], lines: list[str]) -> float:
    began = time.perf_counter()
    translate(lines)
    return time.perf_counter() - began


def compare_with_bare(client: httpx.Client, lines: Iterator[str], threads: int) -> None:
    both = bare_translator(threads), partial(ask, client)
    passages = [list(islice(lines, _SENTENCES)) for _ in range(1 + _PASSAGES)]
    _, *times = ([seconds(one, passage) for one in both] for passage in passages)
    bare, ours = (statistics.mean(side) for side in zip(*times, strict=True))
    print(f"{_SENTENCES} sentences: {ours:.2f} s, bare {bare:.2f} s; {ours / bare:.2f} times")


def abandon(client: httpx.Client, texts: list[str]) -> None:
    with suppress(httpx.TimeoutException):
        client.post("/v2/translate", json={"text": texts, "target_lang": "FR"}, timeout=_PATIENCE)


def after_hang_ups(client: httpx.Client, lines: Iterator[str]) -> None:
    """Each round times two sentences that differ only in a number."""
    times = []
    for number in range(_ROUNDS):
        time.sleep(10)  # the last round's searches end
        first, second = ([f"We ordered {10 * number + n} chairs for the hall."] for n in (2, 3))
        alone = seconds(partial(ask, client), first)
        passages = [list(islice(lines, _ABANDONED_SENTENCES)) for _ in range(_ABANDONED)]
        with ThreadPoolExecutor(_ABANDONED) as clients:
            list(clients.map(partial(abandon, client), passages))
        times.append((alone, seconds(partial(ask, client), second)))
    alone, after = (statistics.median(side) for side in zip(*times, strict=True))
    print(f"a sentence: {alone:.2f} s alone, {after:.2f} s after {_ABANDONED} abandoned requests")


def outcome(client: httpx.Client, ticket: int, line: str) -> str:
    """A reply is known by the number in it."""
    try:
        first, _ = ask(client, [f"My ticket is {ticket}.", line])
    except httpx.HTTPError as error:
        told = error.response.text if isinstance(error, httpx.HTTPStatusError) else repr(error)
        print(f"ticket {ticket}: {told}")
        return "error"
    return "right" if re.sub(r"\D", "", first) == str(ticket) else "mixed up"


def load(client: httpx.Client, lines: Iterator[str], requests: int, process: int) -> None:
    outcomes: list[str] = []
    began = time.perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as clients:
        for _ in range(_SAMPLES):
            tickets = range(_FIRST_TICKET + len(outcomes), sys.maxsize)
            texts = islice(lines, requests // _SAMPLES)
            outcomes += clients.map(partial(outcome, client), tickets, texts)
            kib = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)]))
            print(f"after {len(outcomes):,} requests: {kib / 1024:.0f} MiB")
    counts = ", ".join(f"{outcomes.count(one)} {one}" for one in ("right", "error", "mixed up"))
    print(f"{counts}; {len(outcomes) / (time.perf_counter() - began):.1f} a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    talks = list(dict.fromkeys(filter(str.strip, iter_lines(options.data / _TALKS))))
    lines = iter(talks)
    with (
        serving(options.threads) as (address, process),
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        compare_with_bare(client, lines, options.threads)
        load(client, lines, options.requests, process)
        after_hang_ups(client, (f"And {line}" for line in talks))


if __name__ == "__main__":
    main()
