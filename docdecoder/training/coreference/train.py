"""Training the coreference models from the corpora under DATA/coref."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from docdecoder.analysis.coref.ranker import serialize_rankers, serialize_weights
from docdecoder.analysis.parsers.conllu import ParsedDocument, read_conllu
from docdecoder.core.downloads import fetch_hub_model
from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text
from docdecoder.evaluation.mending.corpus import first_documents, read_documents, with_translation
from docdecoder.languages.registry import load_analyzer
from docdecoder.training.coreference.antecedent_examples import (
    LinkExample,
    Windowing,
    from_chains,
    from_puzzle,
    from_translation,
    people_windows,
    thing_windows,
)
from docdecoder.training.coreference.antecedent_module import fit_network
from docdecoder.training.coreference.litbank import read_litbank
from docdecoder.training.coreference.puzzles import (
    read_dpr,
    read_gap,
    read_winogrande,
    sequels,
    training_stages,
)
from docdecoder.training.coreference.rankers import (
    annotated_choices,
    excerpts,
    fit_ranker,
    parse_puzzles,
    puzzle_choices,
    reparse,
)

_log = logging.getLogger(__name__)

_GAP_PASSAGES = 1000
# Each with the number of its first lines that are left to the calibration.
_PARALLEL = (
    *(("fr", name, 0) for name in ("ted-dev2010", "ted-tst2011", "ted-tst2014")),
    ("fr", "diabla", 3000),
    ("de", "ted-train", 4000),
)


def read_gum(folder: Path, split: str) -> list[ParsedDocument]:
    """The documents that `splits.md` lists under "train", "dev" or "test"."""
    listing = folder / "gum/splits.md"
    section = re.search(rf"^## {split}\s([^#]*)", read_text(listing), re.MULTILINE)
    if not section:
        raise InputError(listing, None, f"it has no section '## {split}'")
    names = set(section[1].split())
    return [doc for doc in read_conllu(folder / "gum/gum.conllu.gz") if doc.id in names]


def train_rankers(folder: Path) -> bytes:
    """The file of the ranker for he and she."""
    puzzles = [
        *read_dpr(folder / "dpr/train.c.txt"),
        *list(read_gap(folder / "gap/gap-development.tsv.gz"))[-_GAP_PASSAGES:],
    ]
    puzzles += sequels(read_winogrande(folder / "winogrande/train_debiased.jsonl.gz"))
    gum = read_gum(folder, "train")
    _log.info("parsing %d documents and %d puzzles", len(gum), len(puzzles))
    analyzer = load_analyzer("en")
    documents = [reparse(document, analyzer) for document in gum]
    pieces = [piece for document in documents for piece in excerpts(document)]
    parsed = list(parse_puzzles(puzzles, analyzer))
    choices = [choice for text in documents + pieces for choice in annotated_choices(text)]
    choices += [choice for puzzle in parsed for choice in puzzle_choices(puzzle)]
    return serialize_rankers({"people": fit_ranker(choices)})


def _annotated_examples(folder: Path, cut: Windowing) -> Iterator[LinkExample]:
    analyzer = load_analyzer("en")
    for document in read_gum(folder, "train"):
        yield from from_chains(reparse(document, analyzer), cut, is_complete=True)
    for novel in read_litbank(folder / "litbank/litbank.conll.gz", analyzer):
        yield from from_chains(novel, cut, is_complete=False)


def train_people(folder: Path, seed: int) -> bytes:
    """The file of the antecedent network for he and she."""
    examples = list(_annotated_examples(folder, people_windows))
    passages = list(read_gap(folder / "gap/gap-development.tsv.gz"))
    passages += read_dpr(folder / "dpr/train.c.txt")  # these teach it when to be in doubt
    for puzzle in parse_puzzles(passages, load_analyzer("en")):
        examples += from_puzzle(puzzle, people_windows, is_natural=True)
    _log.info("%d examples", len(examples))
    return fit_network(examples, seed)


def train_things(folder: Path, seed: int) -> bytes:
    """The file of that for it and they. The parallel sets are looked for beside `folder`."""
    analyzer, examples = load_analyzer("en"), list(_annotated_examples(folder, thing_windows))
    puzzles = list(read_dpr(folder / "dpr/train.c.txt"))
    puzzles += sequels(read_winogrande(folder / "winogrande/train_debiased.jsonl.gz"))
    for puzzle in parse_puzzles(puzzles, analyzer):
        examples += from_puzzle(puzzle, thing_windows, is_natural=False)
    for language, name, skipped in _PARALLEL:
        stem = folder.resolve().parent / "parallel" / f"en-{language}" / name
        documents = read_documents(Path(f"{stem}.en.gz"))
        documents = with_translation(documents, Path(f"{stem}.{language}.gz"), None)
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

    from docdecoder.analysis.coref.transformer import BASE_MODEL
    from docdecoder.training.coreference.adapter import AdaptedEncoder, accuracy, train_adapter

    torch.manual_seed(seed)
    model = AdaptedEncoder(fetch_hub_model(BASE_MODEL))
    train_adapter(model, stages, seed)
    _log.info("%.1f%% right on DPR's test set", 100 * accuracy(model, development))
    return serialize_weights(model.learned_weights(), {"base": BASE_MODEL})
