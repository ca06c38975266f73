"""Time a whole `docdecoder translate --no-cache` run beside bare CTranslate2 at beam 4.

Both run as processes, on the same lines with the same model and threads.

    python benchmarks/end_to_end.py INPUT --to fr [--threads 2] [-- MORE FLAGS FOR TRANSLATE]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from docdecoder.formats.sources import open_source
from docdecoder.seeds.conversion import converted_folder

MODEL = "google-t5/t5-small"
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
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the measured process failed")
    return Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--to", choices=("fr", "de"), default="fr")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder for both outputs")
    options, flags = parser.parse_known_args()
    texts = [
        one.text for document in open_source(options.input).documents() for one in document.segments
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        lines, report = folder / "source.lines", folder / "report.json"
        lines.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
        language = {"fr": "French", "de": "German"}[options.to]
        bare = measure(
            "-c",
            BARE,
            converted_folder(MODEL),
            language,
            options.threads,
            lines,
            folder / "bare.lines",
        )
        ours = measure(
            *("-m", "docdecoder", "translate", options.input, "--to", options.to, "--model", MODEL),
            *("--threads", options.threads, "--no-cache", "--report", report),
            *(
                "-o",
                folder / f"output{options.input.suffix}",
                *(flag for flag in flags if flag != "--"),
            ),
        )
        result = json.loads(report.read_text(encoding="utf-8"))
    seconds, steps = result["seconds"], sum(document["steps"] for document in result["documents"])
    print(f"{len(texts):,} segments, {options.threads} threads")
    print(f"bare CTranslate2: {bare}\ndocdecoder: {ours}")
    in_time, in_cpu_time = ours.seconds / bare.seconds, ours.cpu_seconds / bare.cpu_seconds
    print(f"ratio: {in_time:.2f} in time, {in_cpu_time:.2f} in CPU time")
    print("seconds by step:", ", ".join(f"{step} {spent:.1f}" for step, spent in seconds.items()))
    if steps:
        print(f"search: {steps:,} steps, {steps / seconds['search']:,.0f} a second on one core")


if __name__ == "__main__":
    main()
