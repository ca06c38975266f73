"""Training the pronoun network."""

import copy
import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import atomic_output
from docdecoder.features.pronoun.inputs import Form
from docdecoder.features.pronoun.network import PronounNetwork
from docdecoder.features.pronoun.storage import load_network, write_network
from docdecoder.languages.registry import (
    load_aligner,
    load_analyzer,
    load_morphology,
    pronoun_classes,
)
from docdecoder.training.pronouns.batches import (
    NO_GENDER,
    Batch,
    Dataset,
    Indices,
    collect_vocabularies,
)
from docdecoder.training.pronouns.examples import Example, make_examples
from docdecoder.training.pronouns.module import Outputs, PronounModule
from docdecoder.training.pronouns.passages import read_passages

MIN_EXAMPLES = 50

_VALIDATION_SHARE = 0.1
_BATCH_SIZE = 256
_MIN_STEPS_PER_EPOCH = 30  # a small corpus gets smaller batches
_AGREEMENT_WEIGHT = 2.0
_BALANCE = 0.5  # the share of each class's log frequency that is taken out of its score

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Recipe:
    optimizer: type[torch.optim.RMSprop] | type[torch.optim.AdamW]
    learning_rate: float
    penalties: tuple[float, ...]  # the grid of weight decays
    epochs: int
    patience: int  # epochs without a new best, after which training stops
    dropout: float
    averaging: float  # the epochs over which the weights are averaged; 0 takes the last step's


_RECIPES: dict[Form, _Recipe] = {
    "paper": _Recipe(torch.optim.RMSprop, 2e-3, (1e-4, 1e-3, 1e-2), 300, 15, 0.0, 0.0),
    "default": _Recipe(torch.optim.AdamW, 4e-3, (0.1,), 40, 2, 0.3, 1.0),
}


def train_from_corpora(
    corpora: Sequence[Path],
    extras: Sequence[Path],
    language: str,
    output: Path,
    *,
    form: str = "default",
    links_from: Path | None = None,
    seed: int = 0,
) -> None:
    """Train on raw parallel text with document ids, and write the weights."""
    pronoun_classes(language)  # refuses a language that has none
    if form not in _RECIPES:
        raise UsageError(describe_unknown("form", form, _RECIPES))
    start = load_network(links_from) if links_from else None
    if links_from and start and start.form != form:
        raise InputError(links_from, None, f"its links are those of the {start.form} form")
    with atomic_output(output) as out:  # opened first, so that a bad path fails at once
        examples = make_examples(
            read_passages(corpora, extras, language),
            language,
            form,
            load_analyzer("en"),
            load_aligner(language),
            load_morphology(language).read_alone,
        )
        _log.info("training on %d pronouns", len(examples))
        write_network(train_network(examples, language, form, links_from=start, seed=seed), out)


def train_network(
    examples: Sequence[Example],
    language: str,
    form: Form = "default",
    *,
    links_from: PronounNetwork | None = None,
    seed: int = 0,
) -> PronounNetwork:
    """The network of the best epoch and penalty, by a tenth of the main corpora's examples."""
    training, validation = _split(examples, np.random.default_rng(seed))
    vocabularies = collect_vocabularies([examples[index] for index in training], form)
    if links_from is not None:
        names = [*links_from.vocabularies["links"], *vocabularies["links"]]
        vocabularies["links"] = list(dict.fromkeys(names))
    dataset = Dataset(examples, vocabularies, language)
    recipe = _RECIPES[form]
    main_classes, extra_classes = (
        _log_frequencies(dataset.label[dataset.extra == extra], language) for extra in (False, True)
    )
    trials = []
    for penalty in recipe.penalties:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            module = PronounModule(language, form, vocabularies, recipe.dropout)
            if form == "default":
                module.expect_classes(main_classes, extra_classes)
            if links_from is not None:
                module.copy_links(links_from)
            trials.append((_fit(module, dataset, training, validation, recipe, penalty), module))
    _, best = max(trials, key=lambda trial: trial[0])
    if form == "default":
        # Rare classes get a fairer chance by logit adjustment (Menon et al. 2021).
        best.classes.bias.data -= _BALANCE * main_classes
    return best.export()


def _split(examples: Sequence[Example], random: np.random.Generator) -> tuple[Indices, Indices]:
    """Hold out whole documents, so that their nouns are new, unless one is too much."""
    main = [index for index, example in enumerate(examples) if not example.extra]
    if len(main) < MIN_EXAMPLES:
        raise UsageError(
            f"the corpus has {len(main)} usable examples of it, they and them; "
            f"training needs at least {MIN_EXAMPLES}, and thousands to be of use"
        )
    documents = list(dict.fromkeys(examples[index].document for index in main))
    turn = dict(zip(documents, random.permutation(len(documents)), strict=True))
    shuffled = np.array(sorted(main, key=lambda index: turn[examples[index].document]))
    validation = shuffled[: round(len(main) * _VALIDATION_SHARE)]
    return np.setdiff1d(np.arange(len(examples)), validation), validation


def _fit(
    module: PronounModule,
    dataset: Dataset,
    training: Indices,
    validation: Indices,
    recipe: _Recipe,
    penalty: float,
) -> float:
    """Leave the module at its best epoch, and return that epoch's merit."""
    optimizer = recipe.optimizer(module.parameters(), recipe.learning_rate, weight_decay=penalty)
    held_out = dataset.batch(validation)
    steps = max(len(training) // _BATCH_SIZE, _MIN_STEPS_PER_EPOCH)
    decay = 1 - 1 / max(recipe.averaging * steps, 1)
    averaged = AveragedModel(module, multi_avg_fn=get_ema_multi_avg_fn(decay))
    candidate = cast(PronounModule, averaged.module)
    best_merit, best_epoch, best_state = -math.inf, 0, module.state_dict()
    for epoch in range(1, recipe.epochs + 1):
        module.train()
        for chosen in np.array_split(training[torch.randperm(len(training)).numpy()], steps):
            batch = dataset.batch(chosen)
            optimizer.zero_grad()
            _loss(module(batch), batch).backward()
            optimizer.step()
            averaged.update_parameters(module)
        merit = _validate(candidate, held_out, f"penalty {penalty:g}, epoch {epoch}")
        if merit > best_merit:
            best_merit, best_epoch = merit, epoch
            best_state = copy.deepcopy(candidate.state_dict())
        elif epoch - best_epoch >= recipe.patience:
            break
    module.load_state_dict(best_state)
    return best_merit


def _loss(outputs: Outputs, batch: Batch) -> Tensor:
    """Cross-entropy per example. The agreement term is what ties the links to grammar."""

    def gender_loss(scores: Tensor) -> Tensor:
        return functional.nll_loss(scores, batch.gender, ignore_index=NO_GENDER, reduction="sum")

    total = gender_loss(outputs.genders)
    if outputs.classes is not None and outputs.agreed is not None:
        total = total + functional.nll_loss(outputs.classes, batch.label, reduction="sum")
        total = total + _AGREEMENT_WEIGHT * gender_loss(outputs.agreed)
    return total / len(batch.label)


@torch.no_grad()
def _validate(module: PronounModule, batch: Batch, stage: str) -> float:
    """The paper's form is judged by its accuracy, the default by its loss, which is steadier."""
    outputs = module.eval()(batch)
    right = (outputs.genders.argmax(1) == batch.gender).sum().item()
    accuracy = right / max((batch.gender != NO_GENDER).sum().item(), 1)
    loss = _loss(outputs, batch).item()
    _log.info("%s: validation loss %.3f, gender accuracy %.1f%%", stage, loss, 100 * accuracy)
    return accuracy if module.form == "paper" else -loss


def _log_frequencies(labels: Tensor, language: str) -> Tensor:
    counts = torch.bincount(labels, minlength=len(pronoun_classes(language).names)) + 1
    return (counts / counts.sum()).log()
