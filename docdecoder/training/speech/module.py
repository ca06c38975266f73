"""Fitting the speaker network, by the likelihood of all paths that agree with the labels."""

import json
import logging
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from docdecoder.analysis.coref.weights import serialize_weights
from docdecoder.analysis.speech.network import (
    MENTION_SCORES,
    MOVES,
    Layout,
    Potentials,
    advance,
    different_people,
    lay_out,
    score,
)
from docdecoder.analysis.speech.windows import LEVEL, RELATIONS
from docdecoder.training.speech.examples import Example

_log = logging.getLogger(__name__)

_SIZE = 48  # of the hidden layers
_LEAST_COUNT = 40  # rarer cues are left out
_MEMBERS = 3
_EPOCHS = 6
_BATCH_TURNS = 200
_RATE = 1e-2
_DECAY = 0.1
_DROPOUT = 0.1  # of the cues
_WRONG_LABEL = 1e-5  # a factor on what the labels rule out
_LEAST = 1e-12  # chance of joining in; a path of no weight has no finite gradient


class _Item(NamedTuple):
    layout: Layout
    priors: Tensor
    allowed: Tensor  # [2, turns, 2, candidates] for all paths, and for the right ones
    moves: Tensor  # [2, turns, MOVES] likewise


def fit_speakers(examples: Sequence[Example], seed: int) -> bytes:
    names = [
        _common(row for one in examples for row in one.window.turn_cues),
        _common(row for one in examples for row in one.window.mention_cues),
    ]
    columns = [{name: at for at, name in enumerate(own)} for own in names]
    items = [_item(one, columns) for one in examples]
    torch.manual_seed(seed)
    members = [_fit(items, random.Random(seed + number)) for number in range(_MEMBERS)]
    weights = {
        name: torch.stack([one[name] for one in members]).detach().half().numpy()
        for name in members[0]
    }
    return serialize_weights(weights, {"cues": json.dumps(names)})


def _common(rows: Iterable[Sequence[str]]) -> list[str]:
    counts = Counter(name for row in rows for name in row)
    return sorted(name for name, count in counts.items() if count >= _LEAST_COUNT)


def _item(example: Example, columns: Sequence[Mapping[str, int]]) -> _Item:
    layout = Layout(*map(torch.from_numpy, lay_out(example.window, *columns)))
    priors, allowed = map(torch.from_numpy, example.known)
    right, moves = (
        torch.from_numpy(one).float().clip(_WRONG_LABEL)
        for one in (example.right, example.right_moves)
    )
    return _Item(
        layout._replace(relations=layout.relations.byte()),  # a quarter of the memory
        priors.clip(_WRONG_LABEL),
        torch.stack([allowed, allowed * right]),
        torch.stack([torch.ones_like(moves), moves]),
    )


def _start(layout: Layout) -> dict[str, Tensor]:
    shapes = {
        **dict.fromkeys(("turn", "gap"), (layout.turn_cues.shape[1], _SIZE)),
        "mention": (layout.mention_cues.shape[1], _SIZE),
        "relation": (RELATIONS, _SIZE),
        "pair": (_SIZE, MENTION_SCORES),
        "move": (_SIZE, 2 + len(MOVES)),
    }
    weights = {name: torch.randn(shape) / 12 for name, shape in shapes.items()}
    weights["pair bias"] = torch.tensor([0.0, 0, -2, -2, -3, -3, 0, 0])  # few mentions matter
    # A turn's own tag and vocative start ahead, as there are too few steps to get that far.
    weights["direct"] = torch.zeros(RELATIONS, MENTION_SCORES)
    weights["direct"][LEVEL["tags"], [2, 4]] = weights["direct"][LEVEL["calls"], [3, 5]] = 6.0
    weights["sharpness"] = torch.zeros(1)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _potentials(weights: Mapping[str, Tensor], item: _Item, turns: int, size: int) -> Potentials:
    """For all paths and for the right ones, padded to so many turns and candidates."""
    layout = item.layout._replace(
        turn_cues=torch.nn.functional.dropout(item.layout.turn_cues, _DROPOUT),
        mention_cues=torch.nn.functional.dropout(item.layout.mention_cues, _DROPOUT),
        relations=item.layout.relations.float(),
    )
    fit, entry, moves = score(torch, weights, layout, item.priors)
    pad, rows, columns = torch.nn.functional.pad, turns - len(fit), size - fit.shape[-1]
    fit, entry = (
        pad(pad(one, (0, columns)), (0, 0, 0, 0, 0, rows), value=1)
        for one in (fit.double() * item.allowed, entry.double().clip(_LEAST).expand(2, -1, -1, -1))
    )
    return Potentials(fit, entry, pad(moves * item.moves, (0, 0, 0, rows), value=1))


def _loss(weights: Mapping[str, Tensor], batch: Sequence[_Item]) -> Tensor:
    lengths = torch.tensor([one.allowed.shape[1] for one in batch])
    turns, size = int(lengths.max()), max(one.allowed.shape[-1] for one in batch)
    parts = zip(*(_potentials(weights, one, turns, size) for one in batch), strict=True)
    own = Potentials(*map(torch.stack, parts))
    different, pairs, totals = torch.from_numpy(different_people(size)).double(), None, []
    for turn in range(turns):
        pairs = advance(pairs, own, turn, different)
        totals.append(pairs.sum((-1, -2)))
        pairs = pairs / totals[-1][..., None, None]
    every, right = torch.stack(totals, -1).log().unbind(1)  # [windows, turns]
    return ((every - right) * (torch.arange(turns) < lengths[:, None])).sum() / _BATCH_TURNS


def _batches(items: Sequence[_Item], chance: random.Random) -> list[list[_Item]]:
    """Of windows with about the same length."""
    batches: list[list[_Item]] = [[]]
    for item in sorted(items, key=lambda one: len(one.layout.read) + 8 * chance.random()):
        if sum(len(one.layout.read) for one in batches[-1]) >= _BATCH_TURNS:
            batches.append([])
        batches[-1].append(item)
    return chance.sample(batches, len(batches))


def _fit(items: Sequence[_Item], chance: random.Random) -> dict[str, Tensor]:
    weights = _start(items[0].layout)
    batches = [batch for _ in range(_EPOCHS) for batch in _batches(items, chance)]
    optimizer = torch.optim.AdamW(weights.values(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    losses = []
    for step, batch in enumerate(batches, 1):
        loss = _loss(weights, batch)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            _log.info("batch %d of %d: loss %.3f", step, len(batches), sum(losses[-50:]) / 50)
    return weights
