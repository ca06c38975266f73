"""Saunders, Sallis and Byrne (2021): Tables 1 to 3, with the paper's figures in brackets.

    python benchmarks/papers/saunders2021.py DATA [--limit 200]

"Their lists" are the paper's own hypotheses, reranked and scored here. Only its 4-best lists are
public. t5-small is another model, on an evenly spread sample, so compare its rows with each other.
"""

import argparse
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from pathlib import Path

from docdecoder.core.document import Document, Segment
from docdecoder.core.files import iter_lines
from docdecoder.evaluation.ablation.test_sets import named_set
from docdecoder.evaluation.scores.overlap import bleu
from docdecoder.evaluation.suites.base import spread_sample
from docdecoder.formats.side.nbest import read_nbest
from docdecoder.pipeline.jobs.inputs import SideFiles
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import make_tasks

MODEL = "google-t5/t5-small"
NEWS = {"de": "en-de/newstest2018-nodocs", "es": "en-es/newstest2013"}
# By beam and gender search: German and Spanish.
PAPER_BLEU = {
    (4, False): (42.7, 27.5),
    (4, True): (42.7, 27.8),
    (20, False): (42.3, 27.3),
    (20, True): (42.7, 27.8),
}
# By beam, reranking and gender search: accuracy and ΔG in German, then in Spanish.
PAPER_WINOMT = {
    (4, "none", False): ((60.1, 18.6), (47.8, 38.4)),
    (4, "oracle", False): ((66.8, 10.0), (53.9, 27.8)),
    (4, "oracle", True): ((77.4, 0.0), (56.2, 22.8)),
    (4, "automatic", False): ((66.4, 10.4), (53.0, 28.6)),
    (4, "automatic", True): ((76.1, 1.0), (55.2, 24.1)),
    (20, "none", False): ((59.0, 20.1), (46.4, 40.7)),
    (20, "oracle", False): ((75.2, 1.8), (63.6, 13.8)),
    (20, "oracle", True): ((84.5, -3.1), (68.0, 7.6)),
    (20, "automatic", False): ((73.9, 2.7), (60.9, 15.6)),
    (20, "automatic", True): ((82.3, -2.2), (65.6, 9.8)),
}

SERVICE = Service()
WithModel = Mapping[tuple[int, bool], DecoderOptions]  # by beam and gender search


def with_model(folder: Path) -> WithModel:
    options = {}
    for beam, lattice in product((4, 20), (False, True)):
        path = folder / f"{beam}-{lattice}.toml"
        method = f"[method]\nbeam = {beam}\nlattice = {str(lattice).lower()}\n"
        path.write_text(f'extends = "saunders2021"\n{method}', encoding="utf-8")
        options[beam, lattice] = DecoderOptions(to="de", model=MODEL, profile=path)
    return options


def print_row(*cells: object) -> None:
    texts = ({True: "yes", False: "no"}[one] if isinstance(one, bool) else one for one in cells)
    print(f"| {' | '.join(map(str, texts))} |", flush=True)


def news_lines(data: Path, language: str, side: str) -> list[str]:
    return list(iter_lines(data / "parallel" / f"{NEWS[language]}.{side}.gz"))


def table_1(data: Path, limit: int, options: WithModel) -> None:
    sources, references = (spread_sample(news_lines(data, "de", s), limit) for s in ("en", "de"))
    tasks = list(make_tasks(Document(str(n), (Segment(one),)) for n, one in enumerate(sources)))
    print_row("beam", "gender search", "their list, German", "Spanish", "t5-small, German")
    print_row(*["---"] * 5)
    for key, published in PAPER_BLEU.items():
        cells = [f"({score})" for score in published]
        for column, language in enumerate(NEWS if key == (4, False) else ()):
            lists = read_nbest(data / f"gender/saunders2021/nbest/en{language}.wmt.4.gz")
            own = bleu([one[0].text for one in lists], news_lines(data, language, language))
            cells[column] = f"{own.score:.1f} {cells[column]}"
        results = decode(SERVICE, replace(options[key], steps=0), tasks)
        print_row(
            *key, *cells, f"{bleu([r.segments[0].text for r in results], references).score:.1f}"
        )


def winomt(
    data: Path, options: DecoderOptions, reranking: str, limit: int | None, nbest: Path | None
) -> str:
    name = "winomt-oracle" if reranking == "oracle" else "winomt"
    suite, tasks = named_set(
        name, data / "gender/winomt/en.txt", options.to, limit, SideFiles(nbest)
    )
    results = decode(SERVICE, replace(options, steps=0 if reranking == "none" else None), tasks)
    measures = suite.measure([[part.text for part in result.segments] for result in results])
    return f"{measures['accuracy'].score:.1f}, {measures['delta_g'].score:.1f}"


def tables_2_and_3(data: Path, limit: int, options: WithModel) -> None:
    print_row(
        "beam", "reranking", "gender search", "their lists, German", "Spanish", "t5-small, German"
    )
    print_row(*["---"] * 6)
    for (beam, reranking, lattice), published in PAPER_WINOMT.items():
        cells = list(map(str, published))
        for column, language in enumerate(NEWS if beam == 4 else ()):
            name = f"en{language}.{'constrain' * lattice}nbest.4.gz"
            given = DecoderOptions(to=language, profile="saunders2021", has_hypotheses=True)
            own = winomt(data, given, reranking, None, data / "gender/saunders2021/nbest" / name)
            cells[column] = f"{own} {cells[column]}"
        print_row(
            beam,
            reranking,
            lattice,
            *cells,
            winomt(data, options[beam, lattice], reranking, limit, None),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int, default=200, help="sentences for t5-small")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options = with_model(Path(folder))
        print("WinoMT: accuracy, ΔG\n")
        tables_2_and_3(given.data, given.limit, options)
        print("\nBLEU on news\n")
        table_1(given.data, given.limit, options)


if __name__ == "__main__":
    main()
