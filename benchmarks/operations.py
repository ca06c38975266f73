"""What crossover and restore-best are worth, in model score, under both schedules.

    python benchmarks/operations.py DATA [--system DIR --profile TUNED] [--dev]

Without a system it searches Docent's five documents. With one it searches a DiscoMT talk, with
the pronoun network of `hardmeier2015`, which the beam search does not know.
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from unittest.mock import patch

from docent import LIKE_DOCENT, Job, documents

from docdecoder.formats.sources import open_source
from docdecoder.pipeline.anneal import annealer
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import make_tasks
from docdecoder.search.annealer import anneal, random_state
from docdecoder.search.settings import SearchSettings
from docdecoder.seeds.phrasebased.system import load_system

NEITHER = {"crossover": 0, "restore-best": 0}
SHARES = (
    {},
    {"crossover": 0.01},
    {"restore-best": 0.01},
    {"crossover": 0.01, "restore-best": 0.01},
    {"crossover": 0.3, "restore-best": 0.1},
)
TALKS = {False: "DiscoMT2015.test.raw.en.xml", True: "IWSLT13.TED.tst2010.en-fr.en.xml"}


def workload(data: Path) -> list[Job]:
    folder = data / "docent-workload"
    spaces = map(load_system(folder).space, documents(folder, "docs5"))
    return [(space.problem, space.beam_search()) for space in spaces]


def talk(path: Path, system: Path, tuned: Path) -> list[Job]:
    """The problem and the start that the decoder hands to the annealer for the shortest talk."""
    document = min(open_source(path).documents(), key=lambda one: len(one.segments))
    options = DecoderOptions(system=system, profile=(tuned, "hardmeier2015"), steps=1)
    with patch.object(annealer, "anneal", wraps=anneal) as calls:
        decode(Service(), options, make_tasks([document]))
    return [calls.call_args_list[0].args[:2]]


def cell(jobs: Sequence[Job], settings: SearchSettings, *, at_random: bool, seeds: int) -> str:
    """The mean score above the beam's, and its standard deviation over the random seeds."""
    beam = sum(anneal(*job, replace(settings, steps=0), (0,)).score for job in jobs)

    def gain(seed: int) -> float:
        starts = (random_state(one, (seed,)) if at_random else own for one, own in jobs)
        pairs = zip(jobs, starts, strict=True)
        return sum(anneal(job[0], start, settings, (seed,)).score for job, start in pairs) - beam

    with ThreadPoolExecutor() as pool:
        gains = list(pool.map(gain, range(seeds)))
    return f"{fmean(gains):+.2f} ±{stdev(gains):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--system", type=Path)
    parser.add_argument("--profile", type=Path, help="the system's tuned weights")
    parser.add_argument("--dev", action="store_true", help="a development talk")
    parser.add_argument("--steps", type=int, default=2**20, help="for each document")
    parser.add_argument("--seeds", type=int, default=4)
    given = parser.parse_args()
    path = given.data / "discomt" / "translation" / TALKS[given.dev]
    jobs = talk(path, given.system, given.profile) if given.system else workload(given.data)

    print("| shares | default, random | default, beam | paper's, random | paper's, beam |")
    print("|---|--:|--:|--:|--:|")
    for shares in SHARES:
        cells = (
            cell(
                jobs,
                replace(
                    own, steps=given.steps, proportions={**own.proportions, **NEITHER, **shares}
                ),
                at_random=at_random,
                seeds=given.seeds,
            )
            for own in (SearchSettings(), LIKE_DOCENT)
            for at_random in (True, False)
        )
        name = ", ".join(f"{name} {share:g}" for name, share in shares.items()) or "neither"
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
