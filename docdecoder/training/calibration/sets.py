"""The sets that the shipped calibration is learnt from. None is a test set."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from docdecoder.core.document import Document
from docdecoder.evaluation.mending.corpus import first_documents, read_documents, with_translation
from docdecoder.evaluation.mending.pairs import draft_pairs
from docdecoder.evaluation.suites.geneval import GenEval
from docdecoder.training.calibration.examples import LabelledEdits

# By language, each parallel set with the number of its first lines that are used.
_PLANTED: dict[str, dict[str, int | None]] = {
    "fr": {
        "ntrex128": None,
        "newstest2014": None,
        "newsdiscussdev2015": None,
        "ted-tst2012": None,
        "ted-tst2013": None,
        "diabla": 3000,
    },
    "de": {"ntrex128": None, "newstest2014": None, "newstest2016": None, "ted-train": 4000},
    "es": {"ntrex128": None, "newstest2009": None, "newstest2011": None, "ted-train-tok": None},
}
_GENERATED: dict[str, dict[str, int | None]] = {
    "fr": {"ntrex128": 1200, "ted-tst2012": None, "diabla": 1200},
    "de": {"ntrex128": 1200, "ted-train": 1200},
}
_DRAFTS = ("ONLINE-B", "NLLB_Greedy")  # of WMT 2023; the other two are left for measuring
_AT_STAKE = re.compile(
    r"(?i)\b(?:the|an?|my|your|this)\b.*\b(?:it|they|them|he|she)\b|^s?he (?:is|was) "
)
_GENEVAL = "gender/mt-geneval/context/geneval-context-wikiprofessions-2to1-dev.en_{}.en"


class SetStep(NamedTuple):
    language: str
    name: str
    add: Callable[[LabelledEdits], None]


def steps(data: Path) -> Iterator[SetStep]:
    """Each step's files are read as it is made."""
    for language, sets in _PLANTED.items():
        for name, limit in sets.items():
            references = _parallel(data, language, name, limit)
            yield SetStep(language, name, partial(LabelledEdits.add_planted, references=references))
        # Short, plain texts, which news and talks lack. Few have anything at stake.
        short = _parallel(data, language, "tatoeba-nodocs", None)
        short = [one for one in short if _AT_STAKE.search(one.segments[0].text)]
        yield SetStep(language, "tatoeba", partial(LabelledEdits.add_planted, references=short))
        suite = GenEval.read(data / _GENEVAL.format(language))
        half = replace(suite, items=[item for item in suite.items if is_learnt_from(item.sentence)])
        yield SetStep(
            language, "geneval", partial(LabelledEdits.add_contrastive, pairs=draft_pairs(half))
        )
    for language, sets in _GENERATED.items():
        for name, limit in sets.items():
            add = partial(
                LabelledEdits.add_generated, references=_parallel(data, language, name, limit)
            )
            yield SetStep(language, f"{name}, translated", add)
    folder = data / "drafts" / "wmt23-en-de"
    sources = read_documents(folder / "source.txt")
    references = with_translation(sources, folder / "reference.txt", None)
    for name in _DRAFTS:
        drafts = with_translation(sources, folder / f"{name}.txt", None)
        yield SetStep(
            "de", name, partial(LabelledEdits.add_drafts, references=references, drafts=drafts)
        )


def is_learnt_from(sentence: str) -> bool:
    """Half of MT-GenEval, chosen by the English, which its three files share."""
    return zlib.crc32(sentence.encode()) % 2 == 0


def _parallel(data: Path, language: str, name: str, limit: int | None) -> list[Document]:
    folder = data / "parallel" / f"en-{language}"
    documents = read_documents(folder / f"{name}.en.gz")
    documents = with_translation(documents, folder / f"{name}.{language}.gz", None)
    return first_documents(documents, limit)
