"""Time a whole `docdecoder translate --no-cache` run beside bare CTranslate2 at beam 4.

Both run as processes, on the same lines with the same model and threads.

    python benchmarks/end_to_end.py INPUT --to fr [--threads 2] [--documents 2] [--lattice 20]
        [--keep FOLDER] [-- MORE FLAGS FOR TRANSLATE]
"""

import argparse
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import psutil

from docdecoder.formats.sources import open_source
from docdecoder.seeds.nmt.conversion import converted_folder

MODEL = "google-t5/t5-small"
_SAMPLING_SECONDS = 1.0
BARE = """
import sys, ctranslate2, sentencepiece
folder, language, threads, source, output = sys.argv[1:]
pieces = sentencepiece.SentencePieceProcessor(folder + "/source/spiece.model")
model = ctranslate2.Translator(
    folder, compute_type="int8", inter_threads=int(threads), intra_threads=1
)
lines = open(source, encoding="utf-8").read().splitlines()
prompts = [f"translate English to {language}: {line}" for line in lines]
batch = [pieces.encode(prompt, out_type=str) + ["</s>"] for prompt in prompts]
results = model.translate_batch(batch, beam_size=4, max_batch_size=32)
with open(output, "w", encoding="utf-8") as out:
    out.writelines(pieces.decode(result.hypotheses[0]) + "\\n" for result in results)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.peak_mib:.0f} MiB"


def measure(*arguments: object) -> Cost:
    """Helper processes count too. A page that several of them share counts once."""
    began, peak_bytes = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)])
    with ThreadPoolExecutor(1) as waiter:
        ending = waiter.submit(os.wait4, process.pid, 0)
        while wait([ending], _SAMPLING_SECONDS).not_done:
            with suppress(psutil.Error):
                if helpers := process.children():
                    shares = (one.memory_full_info().pss for one in (process, *helpers))
                    peak_bytes = max(peak_bytes, sum(shares))
    _, status, usage = ending.result()
    if status:
        sys.exit("the measured process failed")
    peak_mib = max(usage.ru_maxrss / 2**10, peak_bytes / 2**20)
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak_mib)


def first_documents(source: Path, count: int, folder: Path) -> Path:
    documents = islice(open_source(source).documents(), count)
    texts = ("".join(f"{one.text}\n" for one in document.segments) for document in documents)
    (folder / "first.en").write_text("\n".join(texts), encoding="utf-8")
    return folder / "first.en"


def time_bare(source: Path, language: str, threads: int, folder: Path) -> Cost:
    documents = open_source(source).documents()
    lines = folder / "source.lines"
    lines.write_text(
        "".join(f"{one.text}\n" for document in documents for one in document.segments),
        encoding="utf-8",
    )
    name = {"fr": "French", "de": "German"}[language]
    return measure("-c", BARE, converted_folder(MODEL), name, threads, lines, folder / "bare.lines")


def time_ours(source: Path, language: str, threads: int, output: Path, *flags: object) -> Cost:
    return measure(
        *("-m", "docdecoder", "translate", source, "--to", language, "--model", MODEL),
        *("--threads", threads, "--no-cache", "-o", output.with_suffix(source.suffix), *flags),
    )


def print_ratio(name: str, cost: Cost, other: Cost) -> None:
    in_time, in_cpu_time = cost.seconds / other.seconds, cost.cpu_seconds / other.cpu_seconds
    print(f"{name}: {in_time:.2f} in time, {in_cpu_time:.2f} in CPU time")


def print_steps(report: Path) -> None:
    result = json.loads(report.read_text(encoding="utf-8"))
    seconds, steps = result["seconds"], sum(document["steps"] for document in result["documents"])
    print("seconds by step:", ", ".join(f"{step} {spent:.1f}" for step, spent in seconds.items()))
    if steps:
        print(f"search: {steps:,} steps, {steps / seconds['search']:,.0f} a second on one core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--to", choices=("fr", "de"), default="fr")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--documents", type=int, help="take only the first ones")
    parser.add_argument("--lattice", type=int, metavar="BEAM", help="also time saunders2021")
    parser.add_argument("--keep", type=Path, help="a folder for the outputs")
    options, rest = parser.parse_known_args()
    flags = [flag for flag in rest if flag != "--"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        count, source = options.documents, options.input
        job = (
            first_documents(source, count, folder) if count else source,
            options.to,
            options.threads,
        )
        report, profile = folder / "report.json", folder / "lattice.toml"
        bare = time_bare(*job, folder)
        ours = time_ours(*job, folder / "output", "--report", report, *flags)
        print(f"bare CTranslate2: {bare}\ndocdecoder: {ours}")
        print_ratio("docdecoder over bare", ours, bare)
        print_steps(report)
        if options.lattice:
            profile.write_text(
                f'version = 1\nextends = "saunders2021"\n[method]\nbeam = {options.lattice}\n'
            )
            lattice = time_ours(*job, folder / "lattice", "--profile", profile)
            print(f"lattice search: {lattice}")
            print_ratio("lattice search over docdecoder", lattice, ours)


if __name__ == "__main__":
    main()
