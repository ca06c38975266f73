"""The annealer beside Docent, on Docent's workload.

    python benchmarks/docent.py DATA [--docent PATH]

PATH is a built `docent` program with `CreateProbingPT` beside it. Without one, the figures recorded
with the workload stand in, and the ratios only hold as far as the two machines are alike.
Times are CPU seconds of search: loading, option look-up and compiling are left out on both sides.
"""

import argparse
import gzip
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from docdecoder.pipeline.profiles import load_profile
from docdecoder.search.annealer import SearchResult, anneal, random_state
from docdecoder.search.problem import Problem, State
from docdecoder.search.settings import SearchSettings
from docdecoder.seeds.phrasebased.system import load_system

SEED = (1,)
BUDGET = SearchSettings(steps=2**20)
# Docent's own schedule and mix, with proposals as blind as its are.
LIKE_DOCENT = SearchSettings(
    steps=2**20,
    temperature=1,
    decay=0.99999,
    informed=False,
    proportions={"change-phrase-translation": 0.8, "swap-phrases": 0.1, "resegment": 0.1},
)
PAPER = SearchSettings.from_table(load_profile("hardmeier2015").search)
# Steps per second, and the steps per document that a fresh timing takes. Docent is fastest in its
# first steps on short documents, so brief runs there favour it.
RECORDED_RATES = {"docs5": 16_400, "long20": 24_400, "long2000": 222}
DOCENT_STEPS = {"docs5": 2**16, "long20": 2**16, "long2000": 2**12}
RECORDED_SCORE = -1957.8  # the better of its two schedules after 2^20 steps

Job = tuple[Problem, State]


class Run(NamedTuple):
    score: float
    steps: int
    seconds: float

    @property
    def rate(self) -> float:
        return self.steps / self.seconds


def search(jobs: Sequence[Job], settings: SearchSettings) -> Run:
    began = time.process_time()
    results = [anneal(problem, start, settings, SEED) for problem, start in jobs]
    seconds = time.process_time() - began
    return Run(sum(each.score for each in results), sum(each.steps for each in results), seconds)


def thread_speedup(job: Job) -> float:
    """Wall time of four searches on one thread over that on two. It needs two idle cores."""

    def one_search(_: int) -> SearchResult:
        return anneal(*job, BUDGET, SEED)

    seconds = []
    for threads in (1, 2):
        began = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(one_search, range(4)))
        seconds.append(time.perf_counter() - began)
    return seconds[0] / seconds[1]


def time_docent(program: Path, workload: Path) -> dict[str, float]:
    """Annealing steps per second, from the difference between a run and one of a single step."""
    template = (workload / "docent-sa.xml").read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def seconds(*command: str | Path) -> float:
            before = os.times()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            after = os.times()
            return sum(after[2:4]) - sum(before[2:4])

        def decode(name: str, steps: int) -> float:
            config = re.sub(r'(?<="max-steps">)\d+', str(steps), template)
            (folder / "config.xml").write_text(config.replace("lm.probing", "lm.arpa"), "utf-8")
            return seconds(program, "config.xml", workload / f"{name}.xml")

        for name in ("phrase-table", "lm.arpa"):
            with gzip.open(workload / f"{name}.gz") as packed, (folder / name).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
        seconds(program.with_name("CreateProbingPT"), "phrase-table", "pt", "4")
        return {
            name: steps * len(documents(workload, name)) / (decode(name, steps) - decode(name, 1))
            for name, steps in DOCENT_STEPS.items()
        }


def documents(workload: Path, name: str) -> list[list[list[str]]]:
    text = (workload / f"{name}.en.txt").read_text(encoding="utf-8").strip()
    return [[line.split(" ") for line in document.split("\n")] for document in text.split("\n\n")]


def report(workload: Path, docent_rates: dict[str, float]) -> None:
    system = load_system(workload)
    spaces = {name: list(map(system.space, documents(workload, name))) for name in docent_rates}
    jobs = {
        name: [(space.problem, random_state(space.problem, SEED)) for space in spaces[name]]
        for name in spaces
    }
    search(jobs["long20"], SearchSettings(steps=1))  # loads the compiled code

    print(f"Five documents. Docent: {docent_rates['docs5']:,.0f} steps/s")
    print(f"Its recorded score after 2^20 steps each: {RECORDED_SCORE}")
    seeded = [(space.problem, space.beam_search()) for space in spaces["docs5"]]
    for label, run in {
        "random start, 2^20 steps, default search": search(jobs["docs5"], BUDGET),
        "random start, 2^20 steps, Docent's search": search(jobs["docs5"], LIKE_DOCENT),
        "beam start, default settings": search(seeded, SearchSettings()),
        "longest document, the paper's 2^25 steps": search(jobs["docs5"][-1:], PAPER),
    }.items():
        speed = f"{run.rate:>10,.0f} steps/s {run.rate / docent_rates['docs5']:4.0f}x"
        print(f"  {label:42} score {run.score:8.1f} {run.seconds:5.1f} s {speed}")

    print("Cost of a step with 2,000 sentences over that with 20")
    print(f"  {'Docent':42} {docent_rates['long20'] / docent_rates['long2000']:.1f}")
    for label, settings in {"default search": BUDGET, "Docent's search": LIKE_DOCENT}.items():
        longer = replace(settings, steps=2**22)
        ratio = search(jobs["long20"], longer).rate / search(jobs["long2000"], longer).rate
        print(f"  {label:42} {ratio:.1f}")
    print(f"Two threads over one: {thread_speedup(jobs['docs5'][-1]):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder that holds docent-workload")
    parser.add_argument("--docent", type=Path, help="Docent's program, to time it in this run")
    arguments = parser.parse_args()
    workload = (arguments.data / "docent-workload").resolve()
    if arguments.docent:
        report(workload, time_docent(arguments.docent.resolve(), workload))
    else:
        print("No --docent given: Docent's figures are the recorded ones, from another machine.")
        report(workload, RECORDED_RATES)


if __name__ == "__main__":
    main()
