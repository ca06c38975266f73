"""The sets that the shipped calibration is learnt from. None is a test set.

They are development sets where possible, since the n-gram models and the pronoun network are surer
of the text that they were trained on than of any other.
"""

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
    "fr": {"newstest2012": None, "ted-tst2010": None, "ntrex128": None, "diabla": 3000},
    "de": {"newstest2012": None, "ted-tst2010": None, "ntrex128": None},
    "es": {"newstest2012": None, "ted-tst2010-tok": None, "ntrex128": None},
}
_IN_WORD_MODELS = ("ntrex128", "diabla")  # training sets, needed for their people and dialogue
_MODEL_LANGUAGES = ("fr", "de")  # t5-small's
_GENERATED = {"newstest2012": 700, "ted-tst2010": 900}
_DRAFTS = ("ONLINE-B", "NLLB_Greedy")  # of WMT 2023; the other two are left for measuring
_HAS_PRONOUN = re.compile(
    r"(?i)\b(?:the|an?|my|your|this)\b.*\b(?:it|they|them|he|she)\b|^s?he (?:is|was) "
)
_GENEVAL = "gender/mt-geneval/context/geneval-context-wikiprofessions-2to1-dev.en_{}.en"


class SetStep(NamedTuple):
    language: str
    name: str
    add: Callable[[LabelledEdits], object]
    is_in_word_model: bool = False  # then `fluency` must not be heard


def steps(data: Path) -> Iterator[SetStep]:
    """Each step's files are read as it is made."""
    for language, sets in _PLANTED.items():
        for name, limit in sets.items():
            references = _parallel(data, language, name, limit)
            add = partial(LabelledEdits.add_planted, references=references)
            yield SetStep(language, name, add, name in _IN_WORD_MODELS)
        # Short, plain texts, which news and talks lack. Few have a pronoun or a predicate.
        short = _parallel(data, language, "tatoeba-nodocs", None)
        short = [one for one in short if _HAS_PRONOUN.search(one.segments[0].text)]
        yield SetStep(
            language, "tatoeba", partial(LabelledEdits.add_planted, references=short), True
        )
        suite = GenEval.read(data / _GENEVAL.format(language))
        half = replace(suite, items=[item for item in suite.items if is_learnt_from(item.sentence)])
        pairs = draft_pairs(half)
        yield SetStep(language, "geneval", partial(LabelledEdits.add_contrastive, pairs=pairs))
        if language in _MODEL_LANGUAGES:  # news has few women for the model to get wrong
            translate = partial(LabelledEdits.add_translated, references=[one for one, _ in pairs])
            yield SetStep(language, "geneval, translated", translate)
    for language in _MODEL_LANGUAGES:
        for name, limit in _GENERATED.items():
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
