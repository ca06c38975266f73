"""Fitting the antecedent network on cached vectors. `AntecedentNetwork` computes the same."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag

from docdecoder.analysis.coref.weights import serialize_weights
from docdecoder.training.coreference.antecedent_examples import LinkExample

_MEMBERS = 4
_SIZE = 64  # of a projected vector, and of the hidden layer
_LEAST_COUNT = 4  # rarer cues are left out
_EPOCHS = 4
_BATCH = 64
_RATE = 2e-3
_DECAY = 0.1
_DROPOUT = 0.4


class _Batch(NamedTuple):
    pronouns: Tensor  # [examples, hidden]
    candidates: Tensor  # [rows, hidden]; zeros in the row for none
    is_none: Tensor  # [rows, 1]
    owners: Tensor  # [rows] the example of each
    cues: Tensor  # of all rows, one after another
    cue_starts: Tensor  # [rows]
    right: Tensor  # [rows]


class _Member(nn.Module):
    def __init__(self, hidden: int, cues: int) -> None:
        super().__init__()
        shapes = {
            **dict.fromkeys(("pronoun", "candidate"), (hidden, _SIZE)),
            **dict.fromkeys(("asked", "offered", "paired"), (_SIZE, _SIZE)),
            **dict.fromkeys(("none", "likeness"), (1, _SIZE)),
            "output": (_SIZE, 1),
            "cues": (cues, 1 + _SIZE),  # a weight of its own, and a share of the hidden layer
        }
        self.w = nn.ParameterDict(
            {name: torch.randn(shape) * 0.5 / shape[0] ** 0.5 for name, shape in shapes.items()}
        )

    def forward(self, batch: _Batch) -> Tensor:
        """[rows] scores."""
        w, is_training = self.w, self.training
        asked = torch.tanh(dropout(batch.pronouns, _DROPOUT, is_training) @ w["pronoun"])[
            batch.owners
        ]
        offered = torch.tanh(dropout(batch.candidates, _DROPOUT, is_training) @ w["candidate"])
        offered = offered + batch.is_none * w["none"]
        likeness = (batch.candidates * batch.pronouns[batch.owners]).mean(1, keepdim=True)
        cued = embedding_bag(batch.cues, w["cues"], batch.cue_starts, mode="sum")
        inputs = asked @ w["asked"] + offered @ w["offered"] + (asked * offered) @ w["paired"]
        hidden = torch.relu(inputs + likeness * w["likeness"] + cued[:, 1:])
        return (dropout(hidden, _DROPOUT, is_training) @ w["output"])[:, 0] + cued[:, 0]


def _loss(scores: Tensor, batch: _Batch) -> Tensor:
    """Minus the log chance of picking any right candidate."""
    mass, totals = scores.clamp(-30, 30).exp(), torch.zeros(len(batch.pronouns))
    whole, right = (totals.index_add(0, batch.owners, one) for one in (mass, mass * batch.right))
    return (whole / right).log().mean()


def fit_network(examples: Sequence[LinkExample], seed: int) -> bytes:
    counts = Counter(name for one in examples for row in one.cues for name in row)
    names = sorted(name for name, count in counts.items() if count >= _LEAST_COUNT)
    row_of = {name: row for row, name in enumerate(names)}
    sample = np.concatenate(
        [[one.pronoun, one.candidates[0]] for one in examples], dtype=np.float32
    )
    mean, deviation = sample.mean(axis=0), sample.std(axis=0)

    def pack(own: Sequence[LinkExample]) -> _Batch:
        rows = [[row_of[name] for name in row if name in row_of] for one in own for row in one.cues]
        candidates = np.concatenate([np.vstack([one.candidates, mean]) for one in own])
        return _Batch(
            torch.from_numpy((np.stack([one.pronoun for one in own]) - mean) / deviation),
            torch.from_numpy((candidates - mean) / deviation),
            torch.tensor(
                [[at == len(one.candidates)] for one in own for at in range(len(one.cues))]
            ),
            torch.tensor([number for number, one in enumerate(own) for _ in one.cues]),
            torch.tensor([name for row in rows for name in row]),
            torch.from_numpy(np.cumsum([0, *map(len, rows[:-1])])),
            torch.tensor([is_right for one in own for is_right in one.right]),
        )

    torch.manual_seed(seed)
    order = torch.randperm(len(examples)).split(_BATCH)
    batches = [pack([examples[at] for at in own.tolist()]) for own in order]
    members = [_fit_member(_Member(len(mean), len(names)), batches) for _ in range(_MEMBERS)]
    weights = {
        name: torch.stack([one.w[name] for one in members]).detach().half().numpy()
        for name in members[0].w
    }
    weights |= {"mean": mean, "deviation": deviation}
    return serialize_weights(weights, {"cues": json.dumps(names)})


def _fit_member(member: _Member, batches: Sequence[_Batch]) -> _Member:
    optimizer = torch.optim.AdamW(member.parameters(), _RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, _EPOCHS * len(batches))
    for _ in range(_EPOCHS):
        for at in torch.randperm(len(batches)).tolist():
            optimizer.zero_grad()
            _loss(member(batches[at]), batches[at]).backward()
            optimizer.step()
            schedule.step()
    return member
