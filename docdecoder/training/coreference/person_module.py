"""Fitting the person network on the encoder's readings, which are made once."""

import json
import logging
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from docdecoder.analysis.coref.person_network import GENDER, HEADS, Layout, lay_out, point, unread
from docdecoder.analysis.coref.scenes import PAIR_CUES, Scene
from docdecoder.analysis.coref.weights import serialize_weights
from docdecoder.training.coreference.person_examples import SAME, UNKNOWN, PersonExample

_log = logging.getLogger(__name__)

_SIZE = 64  # of the hidden layers
_LEAST_COUNT = 20  # rarer cues are left out
_BATCH = 8
_WARM_UP = 30  # batches
_LONGEST_GRADIENT = 12.0
_FIRST_ROUND = 0.3  # the weight of its loss
_POINTER_WEIGHTS = torch.tensor([1.5, 1.0, 0.5])  # of the losses for gender, noun and earlier


class _Recipe(NamedTuple):
    members: int
    head_size: int
    epochs: int
    rate: float
    decay: float
    dropout: float  # of the encoder's states


_PARSE = _Recipe(members=2, head_size=1, epochs=2, rate=4e-3, decay=0.1, dropout=0.0)
_ENCODER = _Recipe(members=6, head_size=16, epochs=3, rate=2e-3, decay=1.0, dropout=0.6)

_Reading = tuple[np.ndarray, np.ndarray]  # states and fills


class _Item(NamedTuple):
    states: Tensor
    fills: Tensor
    layout: Layout
    right: Tensor  # like `layout.allowed`


def fit_people(
    examples: Sequence[PersonExample], read: Callable[[Scene], _Reading], seed: int
) -> bytes:
    counts = Counter(name for one in examples for row in one.scene.cues for name in row)
    names = sorted(name for name, count in counts.items() if count >= _LEAST_COUNT)
    columns = {name: column for column, name in enumerate(names)}
    readings = [read(one.scene) for one in examples]
    sample = np.concatenate([states for states, _ in readings])
    weights = {"mean": sample.mean(axis=0), "deviation": sample.std(axis=0)}
    readings = [((s - weights["mean"]) / weights["deviation"], fills) for s, fills in readings]
    torch.manual_seed(seed)
    for ensemble, recipe, inputs in (
        ("parse", _PARSE, [unread(one.scene) for one in examples]),
        ("encoder", _ENCODER, readings),
    ):
        items = [_item(*pair, columns) for pair in zip(examples, inputs, strict=True)]
        members = [_fit(items, recipe, random.Random(seed + n)) for n in range(recipe.members)]
        for part in members[0]:
            stacked = torch.stack([member[part] for member in members])
            weights[f"{ensemble}.{part}"] = stacked.detach().half().numpy()
    return serialize_weights(weights, {"cues": json.dumps(names)})


def _item(example: PersonExample, reading: _Reading, columns: Mapping[str, int]) -> _Item:
    """None is a right answer unless a mention that is known to be the same one is on offer."""
    layout = lay_out(example.scene, columns)
    offered = layout.allowed[..., :-1]
    has_answer = (offered & (example.same == SAME)).any(axis=-1, keepdims=True)
    possible, gendered = offered & (example.same >= UNKNOWN), list(example.gendered)
    has_answer[GENDER, gendered] = possible[GENDER, gendered].any(axis=-1, keepdims=True)
    right = np.concatenate([possible, ~has_answer], axis=-1)
    states, fills = (torch.from_numpy(one).float() for one in reading)
    return _Item(states, fills, Layout(*map(torch.from_numpy, layout)), torch.from_numpy(right))


def _start(hidden: int, cues: int, head_size: int) -> dict[str, Tensor]:
    shapes = {
        "state": (hidden, _SIZE),
        **dict.fromkeys(("query", "key"), (hidden, HEADS * head_size)),
        **dict.fromkeys(("from", "to", "both", "again"), (_SIZE, _SIZE)),
        **dict.fromkeys(("first", "second"), (_SIZE, 3)),
        "none": (_SIZE, 6),
        "planes": (2 * (HEADS + 2), _SIZE),
        "paths": (26, _SIZE),
    }
    weights = {name: torch.randn(shape) * 0.5 / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {"cues": torch.randn(cues, _SIZE) / 10, "pairs": torch.randn(PAIR_CUES, _SIZE) / 10}
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _loss(weights: Mapping[str, Tensor], item: _Item, dropout: float) -> Tensor:
    """Minus the log chance of pointing to any right mention."""
    states = torch.nn.functional.dropout(item.states, dropout)
    first, second = (
        -torch.where(item.right, one, -torch.inf).logsumexp(-1).sum(-1) @ _POINTER_WEIGHTS
        for one in point(torch, weights, states, item.fills, item.layout)
    )
    return _FIRST_ROUND * first + second


def _fit(items: Sequence[_Item], recipe: _Recipe, chance: random.Random) -> dict[str, Tensor]:
    weights = _start(items[0].states.shape[1], items[0].layout.cues.shape[1], recipe.head_size)
    order = [one for _ in range(recipe.epochs) for one in chance.sample(items, len(items))]
    batches = [order[at : at + _BATCH] for at in range(0, len(order), _BATCH)]
    optimizer = torch.optim.AdamW(weights.values(), recipe.rate, weight_decay=recipe.decay)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    for step, batch in enumerate(batches, 1):
        loss = torch.stack([_loss(weights, one, recipe.dropout) for one in batch]).mean()
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), _LONGEST_GRADIENT)
        optimizer.step()
        schedule.step()
        if step % 500 == 0:
            _log.info("batch %d of %d: loss %.2f", step, len(batches), loss.item())
    return weights
