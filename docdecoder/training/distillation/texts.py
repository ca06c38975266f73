"""The English that the student is taught on. None of it is from a set that we report on."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from docdecoder.analysis.parsers.conllu import ParsedDocument
from docdecoder.evaluation.mending.corpus import first_documents, read_documents
from docdecoder.training.coreference.puzzles import (
    Puzzle,
    read_gap,
    read_winogrande,
    role_puzzles,
)
from docdecoder.training.coreference.train import read_gum
from docdecoder.training.speech.meld import read_scenes
from docdecoder.training.speech.pdnc import TEST_NOVELS, sample_novel

_NEWS = (
    *(f"en-de/newstest{year}" for year in (2008, 2009, 2010, 2011, 2014, 2015, 2016)),
    *("en-de/newssyscomb2009", "en-de/newstest2017-nodocs"),
    *("en-fr/newsdiscussdev2015", "en-fr/newsdiscusstest2015-nodocs"),
)
_TALKS = ("en-de/ted-train", "en-fr/ted-dev2010", *(f"en-fr/ted-tst{y}" for y in range(2011, 2015)))
_LEFT_TO_CALIBRATION = 3000  # DiaBLa's first lines
_NOVEL_WORDS = 16_000  # of each

Texts = Iterable[list[str]]  # each as its paragraphs


class Corpus(NamedTuple):
    name: str
    read: Callable[[], Texts]
    has_people: bool = True  # if not, only it and they are taught on it


def corpora(data: Path, seed: int) -> Iterator[Corpus]:
    coref, speech = data / "coref", data / "speech"

    def sentences(documents: Iterable[ParsedDocument]) -> Texts:
        return ([one.text for one in document.sentences] for document in documents)

    def puzzles(found: Iterable[Puzzle]) -> Texts:
        return ([one.cloze.text] for one in found)

    for name in (*_NEWS, *_TALKS):
        yield Corpus(Path(name).name, partial(_parallel, data, name))
    yield Corpus("diabla", partial(_parallel, data, "en-fr/diabla", _LEFT_TO_CALIBRATION))
    yield Corpus("gum", lambda: sentences(read_gum(coref, "train")))
    yield Corpus("gap", lambda: puzzles(read_gap(coref / "gap/gap-development.tsv.gz")))
    yield Corpus("roles", lambda: puzzles(role_puzzles(coref, seed)))
    yield Corpus(
        "winogrande",
        lambda: puzzles(read_winogrande(coref / "winogrande/train_debiased.jsonl.gz")),
        has_people=False,
    )
    yield Corpus(
        "meld", lambda: ([p.text for p in one] for one in read_scenes(speech / "meld/train.csv.gz"))
    )
    yield Corpus("pdnc", partial(_novels, speech / "pdnc"))


def _parallel(data: Path, name: str, skipped: int = 0) -> Texts:
    documents = read_documents(data / "parallel" / f"{name}.en.gz")
    kept = documents[len(first_documents(documents, skipped)) if skipped else 0 :]
    texts = [[segment.text for segment in one.segments] for one in kept]
    # Such a set keeps its order, and lacks only the documents' boundaries.
    return [[line for one in texts for line in one]] if name.endswith("nodocs") else texts


def _novels(folder: Path) -> Texts:
    for novel in sorted(one for one in folder.iterdir() if one.name not in TEST_NOVELS):
        for excerpt in sample_novel(novel, (100, 400, 1000), _NOVEL_WORDS):
            yield [paragraph.text for paragraph in excerpt]
