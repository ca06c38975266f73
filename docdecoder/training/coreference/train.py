"""Training the two coreference models from the corpora under DATA/coref."""

import logging
import re
from pathlib import Path

from docdecoder.analysis.coref.ranker import serialize_rankers, serialize_weights
from docdecoder.analysis.parsers.conllu import ParsedDocument, read_conllu
from docdecoder.core.downloads import fetch_hub_model
from docdecoder.core.errors import InputError
from docdecoder.core.files import read_text
from docdecoder.languages.registry import load_analyzer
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


def read_gum(folder: Path, split: str) -> list[ParsedDocument]:
    """The documents that `splits.md` lists under "train", "dev" or "test"."""
    listing = folder / "gum/splits.md"
    section = re.search(rf"^## {split}\s([^#]*)", read_text(listing), re.MULTILINE)
    if not section:
        raise InputError(listing, None, f"it has no section '## {split}'")
    names = set(section[1].split())
    return [doc for doc in read_conllu(folder / "gum/gum.conllu.gz") if doc.id in names]


def train_rankers(folder: Path) -> bytes:
    """The file that holds both rankers."""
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
    rankers = {}
    for name, texts in (("people", documents + pieces), ("things", documents)):
        choices = [choice for text in texts for choice in annotated_choices(text, name)]
        choices += [choice for puzzle in parsed for choice in puzzle_choices(puzzle, name)]
        rankers[name] = fit_ranker(choices)
    return serialize_rankers(rankers)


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
