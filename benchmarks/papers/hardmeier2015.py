"""Hardmeier (2015) on the DiscoMT test set, beside the paper's Table 1, and with a control.

    python benchmarks/papers/hardmeier2015.py DATA SYSTEM TUNED CONTROL CONTROL_TUNED

CONTROL is the same system trained with --no-placeholders, and each TUNED is from `docdecoder tune`.
The paper's pronouns were judged by people, who accept any that fits. Here only the reference's
counts, so our scores are lower than theirs would be: compare our columns with each other.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from docdecoder.analysis.coref.candidates import is_subject
from docdecoder.evaluation.scores.bitext import analyse, link_translations
from docdecoder.evaluation.scores.measures import Bootstrap, f_score
from docdecoder.evaluation.suites.registry import load_suite
from docdecoder.evaluation.suites.translation import ParallelSet
from docdecoder.languages.pronouns import OTHER
from docdecoder.languages.registry import pronoun_classes
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import make_tasks

SCORES = ("bleu", "apt", "autoprf")
PAPER_BLEU = 32.6
PAPER_F_MAX = {"ce": 76.5, "ça": 52.1, "elle": 20.7, "elles": 42.1, "il": 25.4, "ils": 88.2}


def subject_pronouns(suite: ParallelSet, texts: Sequence[Sequence[str]]) -> Iterator[str]:
    """The class of each subject it and they. As in the paper, cela counts as ça."""
    sources = analyse([part.text for one in suite.sources for part in one.segments], "en")
    for pair in link_translations(sources, list(chain(*texts)), "fr"):
        for index, word in enumerate(pair.source.words):
            if word.form.lower() in suite.pronouns and (is_subject(word) or word.deprel == "expl"):
                forms = (pair.target.words[at].form for at in pair.linked_to(index))
                classes = (pronoun_classes("fr").class_of(form) for form in forms)
                yield next((one for one in classes if one != OTHER), OTHER).replace("cela", "ça")


def class_scores(given: Sequence[str], wanted: Sequence[str]) -> list[float]:
    right = Counter(one for one, other in zip(given, wanted, strict=True) if one == other)
    return [f_score(right[name], given.count(name), wanted.count(name)) for name in PAPER_F_MAX]


def print_row(*cells: object) -> None:
    texts = (f"{one:.1f}" if isinstance(one, float) else str(one) for one in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "system", "tuned", "control", "control_tuned"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", type=int, help="in place of the paper's 2^25 for each talk")
    parser.add_argument("--keep", type=Path, help="a folder for each row's changes")
    given = parser.parse_args()
    suite = load_suite(
        "discomt", given.data / "discomt/translation/DiscoMT2015.test.raw.en.xml", "fr"
    )
    tasks = list(make_tasks(suite.documents()))
    bootstrap = Bootstrap("document", [len(one.segments) for one in suite.sources])
    wanted = list(subject_pronouns(suite, suite.references))

    print("p is against the first of our rows, by a paired bootstrap over the talks.\n")
    print_row("system", "BLEU", "APT", "AutoPRF", *PAPER_F_MAX, "changed")
    print_row("---", *["--:"] * (len(SCORES) + len(PAPER_F_MAX) + 1))
    print_row("the paper, judged by people", PAPER_BLEU, "", "", *PAPER_F_MAX.values(), "")
    first = None
    for name, system, tuned in (
        ("placeholders", given.system, given.tuned),
        ("control", given.control, given.control_tuned),
    ):
        service = Service()
        for search, profile, steps in (
            ("beam", tuned, 0),
            ("hardmeier2015", (tuned, "hardmeier2015"), given.steps),
            ("default", tuned, None),
        ):
            results = decode(
                service, DecoderOptions(system=system, profile=profile, steps=steps), tasks
            )
            texts = [[part.text for part in result.segments] for result in results]
            measures = {n: one for n, one in suite.measure(texts).items() if n in SCORES}
            first = first or measures
            gaps = bootstrap.compare(measures, first)
            cells = (
                f"{one.score:.2f}" + ("" if first is measures else f" p={gaps[n].p:.3f}")
                for n, one in measures.items()
            )
            by_class = class_scores(list(subject_pronouns(suite, texts)), wanted)
            changes = [change for result in results for change in result.changes]
            print_row(f"{name}, {search}", *cells, *by_class, len(changes))
            if given.keep:
                lines = (
                    f"{c.source}\n{c.seed}\n{c.result}\n{c.reasons[0].text}\n\n" for c in changes
                )
                (given.keep / f"{name}-{search}.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
