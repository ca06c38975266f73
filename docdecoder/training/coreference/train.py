"""Training the coreference models from the corpora under DATA/coref."""

import logging
import random
import re
from pathlib import Path

from docdecoder.analysis.coref.roberta import BASE_MODEL, LargeEncoder
from docdecoder.analysis.coref.weights import serialize_weights
from docdecoder.analysis.parsers.conllu import ParsedDocument, read_conllu
from docdecoder.core.document import Document
from docdecoder.core.downloads import fetch_hub_model
from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text
from docdecoder.evaluation.mending.corpus import first_documents, read_documents, with_translation
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline.propose.candidates import TargetLanguage
from docdecoder.training.coreference import person_examples
from docdecoder.training.coreference.antecedent_examples import (
    LinkExample,
    from_chains,
    from_puzzle,
    from_translation,
)
from docdecoder.training.coreference.antecedent_module import fit_network
from docdecoder.training.coreference.litbank import read_litbank
from docdecoder.training.coreference.parsing import (
    parse_puzzles,
    reparse,
)
from docdecoder.training.coreference.person_examples import (
    PersonExample,
    described,
    from_document,
    from_excerpts,
    from_person_puzzle,
)
from docdecoder.training.coreference.person_module import fit_people
from docdecoder.training.coreference.puzzles import (
    read_dpr,
    read_gap,
    read_winogrande,
    role_puzzles,
    sequels,
    training_stages,
)

_log = logging.getLogger(__name__)

# Each with the number of its first lines that are left to the calibration.
_PARALLEL = (
    *(("fr", name, 0) for name in ("ted-dev2010", "ted-tst2011", "ted-tst2014")),
    ("fr", "diabla", 3000),
    ("de", "ted-train", 4000),
)
_NEWS = tuple(f"newstest{year}" for year in (2008, 2009, 2010, 2011, 2014, 2015, 2016))


def _parallel(folder: Path, language: str, name: str) -> list[Document]:
    """The parallel sets lie beside `folder`."""
    stem = folder.resolve().parent / "parallel" / f"en-{language}" / name
    documents = read_documents(Path(f"{stem}.en.gz"))
    return with_translation(documents, Path(f"{stem}.{language}.gz"), None)


def read_gum(folder: Path, split: str) -> list[ParsedDocument]:
    """The documents that `splits.md` lists under "train", "dev" or "test"."""
    listing = folder / "gum/splits.md"
    section = re.search(rf"^## {split}\s([^#]*)", read_text(listing), re.MULTILINE)
    if not section:
        raise InputError(listing, None, f"it has no section '## {split}'")
    names = set(section[1].split())
    return [doc for doc in read_conllu(folder / "gum/gum.conllu.gz") if doc.id in names]


def train_people(folder: Path, seed: int) -> bytes:
    """The file of the person network."""
    analyzer, chance = load_analyzer("en"), random.Random(seed)
    examples: list[PersonExample] = []
    for document in (reparse(one, analyzer) for one in read_gum(folder, "train")):
        examples += [*from_document(document, chance), *from_excerpts(document, analyzer, chance)]
    for number, novel in enumerate(read_litbank(folder / "litbank/litbank.conll.gz", analyzer)):
        examples += (
            from_document(novel, chance) if number % 3 else from_excerpts(novel, analyzer, chance)
        )
    # News is what corpora lack most, so it counts twice.
    german = TargetLanguage("de", load_analyzer("de"))  # its nouns show a woman most reliably
    for article in (one for name in _NEWS for one in _parallel(folder, "de", name)):
        examples += 2 * list(person_examples.from_translation(article, german, analyzer, chance))
    for passage in parse_puzzles(list(read_gap(folder / "gap/gap-development.tsv.gz")), analyzer):
        examples += from_person_puzzle(described(passage, analyzer, chance))
    for puzzle in parse_puzzles(role_puzzles(folder, seed), analyzer):
        examples += from_person_puzzle(puzzle)
    _log.info("%d examples", len(examples))
    encoder = LargeEncoder()
    return fit_people(examples, lambda scene: encoder.read_gaps(scene.text, scene.spans), seed)


def train_things(folder: Path, seed: int) -> bytes:
    """The file of the antecedent network for it and they."""
    analyzer = load_analyzer("en")
    examples: list[LinkExample] = []
    for document in read_gum(folder, "train"):
        examples += from_chains(reparse(document, analyzer), is_complete=True)
    for novel in read_litbank(folder / "litbank/litbank.conll.gz", analyzer):
        examples += from_chains(novel, is_complete=False)
    puzzles = list(read_dpr(folder / "dpr/train.c.txt"))
    puzzles += sequels(read_winogrande(folder / "winogrande/train_debiased.jsonl.gz"))
    for puzzle in parse_puzzles(puzzles, analyzer):
        examples += from_puzzle(puzzle)
    for language, name, skipped in _PARALLEL:
        documents = _parallel(folder, language, name)
        for own in documents[len(first_documents(documents, skipped)) if skipped else 0 :]:
            sentences = analyzer.parse([segment.text for segment in own.segments])
            examples += from_translation(sentences, [s.draft or "" for s in own.segments], language)
    _log.info("%d examples", len(examples))
    return fit_network(examples, seed)


def train_transformer(folder: Path, seed: int) -> bytes:
    """The adapter's file."""
    stages = training_stages(folder, seed)
    development = list(read_dpr(folder / "dpr/test.c.txt"))

    import torch

    from docdecoder.training.coreference.adapter import AdaptedEncoder, accuracy, train_adapter

    torch.manual_seed(seed)
    model = AdaptedEncoder(fetch_hub_model(BASE_MODEL))
    train_adapter(model, stages, seed)
    _log.info("%.1f%% right on DPR's test set", 100 * accuracy(model, development))
    return serialize_weights(model.learned_weights(), {"base": BASE_MODEL})
