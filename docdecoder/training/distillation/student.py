"""The small encoder in PyTorch, and how far its reading of a lesson is from the teacher's."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import BertModel

from docdecoder.analysis.coref.antecedent_network import antecedent_network, link_scores, project
from docdecoder.analysis.coref.person_network import Layout, lay_out, point
from docdecoder.analysis.coref.pieces import MASK, cut_into_pieces
from docdecoder.analysis.coref.pointers import person_network
from docdecoder.training.distillation.lessons import Lesson

_POINTER_WIDTH = 128
_POINTER_WEIGHTS = torch.tensor([1.5, 1.0, 0.5])  # of the losses for gender, noun and earlier
_EXCLUDED = -1e4
_RIDGE = 0.03  # of the states' mean variance

Reading = tuple[Tensor, Tensor]  # [spans, the teacher's hidden] states, and [spans, spans] fills


class Student(nn.Module):
    """Its states are projected into the teacher's space, so the same networks read both."""

    def __init__(self, base: Path, layers: int) -> None:
        super().__init__()
        stored = (base / "tokenizer.json").read_text(encoding="utf-8")
        self.tokenizer = Tokenizer.from_str(stored.replace("[MASK]", MASK))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.bert = BertModel.from_pretrained(
            base, num_hidden_layers=layers, attn_implementation="eager"
        )
        embeddings = self.bert.embeddings
        embeddings.word_embeddings.requires_grad_(False)  # most rows would be seen a few times
        types = embeddings.token_type_embeddings.weight.data  # now for small and capital letters
        types[1] = types[0]
        network, width = person_network(), self.bert.config.hidden_size
        self.mean, self.deviation = map(torch.from_numpy, (network.mean, network.deviation))
        self.states = nn.Linear(width, len(network.mean))
        self.query, self.key = (nn.Linear(width, _POINTER_WIDTH, bias=False) for _ in range(2))
        self.halved = torch.cpu._is_avx512_bf16_supported()  # bfloat16 is slow where it is emulated
        self.eval()  # no dropout: the teacher's reading is too rich to be learnt by heart

    def forward(self, lessons: Sequence[Lesson]) -> list[Reading]:
        return [
            (self.mean + self.deviation * self.states(own), self.query(own) @ self.key(own).T)
            for own in self._own_states(lessons)
        ]

    @torch.no_grad()
    def solve_projection(self, batches: Sequence[Sequence[Lesson]]) -> None:
        """By ridge regression. Gradient descent would spend the whole course on getting there."""
        own = torch.cat([one for batch in batches for one in self._own_states(batch)])
        taught = torch.cat([torch.from_numpy(one.states) for batch in batches for one in batch])
        taught, centred = (taught - self.mean) / self.deviation, own - own.mean(0)
        products = centred.T @ centred
        products += _RIDGE * products.diagonal().mean() * torch.eye(len(products))
        self.states.weight.copy_(torch.linalg.solve(products, centred.T @ taught).T)
        self.states.bias.copy_(taught.mean(0) - self.states.weight @ own.mean(0))

    def _own_states(self, lessons: Sequence[Lesson]) -> list[Tensor]:
        """[spans, hidden] for each lesson."""
        cut = [cut_into_pieces(self.tokenizer, one.text, one.spans) for one in lessons]
        numbers, capitals = (
            nn.utils.rnn.pad_sequence([torch.tensor(one[at]) for one in cut], batch_first=True)
            for at in (0, 1)
        )
        with torch.autocast("cpu", torch.bfloat16, enabled=self.halved):
            hidden = self.bert(numbers, numbers != 0, capitals).last_hidden_state.float()
        return [
            torch.from_numpy(pieces.shares) @ own[: len(pieces.numbers)]
            for pieces, own in zip(cut, hidden, strict=True)
        ]

    def head(self) -> dict[str, np.ndarray]:
        """As `SmallEncoder` takes it."""
        weights = {
            "states": self.states.weight.T * self.deviation,
            "bias": self.mean + self.states.bias * self.deviation,
            "query": self.query.weight.T,
            "key": self.key.weight.T,
        }
        return {name: one.detach().contiguous().numpy() for name, one in weights.items()}


class Examiner:
    """It passes both readings through the shipped networks, and compares their answers."""

    def __init__(self) -> None:
        self._things, self._people = antecedent_network(), person_network()
        self._thing_weights = _tensors(self._things.weights)
        self._members = [_tensors(one) for one in self._people.members["encoder"].values()]
        self._mean, self._deviation = map(
            torch.from_numpy, (self._people.mean, self._people.deviation)
        )

    def losses(self, lesson: Lesson, own: Reading, chance: random.Random) -> dict[str, Tensor]:
        """Sums over the lesson's spans, links or mentions. All but "states" are in nats."""
        taught = torch.from_numpy(lesson.states).float(), torch.from_numpy(lesson.fills)
        states = (((own[0] - taught[0]) / self._deviation) ** 2).mean(dim=1).sum()
        if lesson.scene is None:
            return {"states": states, "things": self._things_loss(lesson, own[0], taught[0])}
        layout = Layout(*map(torch.from_numpy, lay_out(lesson.scene, self._people.cue_columns)))
        member = chance.choice(self._members)  # all six would cost more than the encoder
        answers = [
            point(torch, member, (one - self._mean) / self._deviation, fills, layout)[-1]
            for one, fills in (own, taught)
        ]
        is_pronoun = layout.is_pronoun[:, 0] > 0
        gaps = [one[is_pronoun].masked_fill(is_pronoun, _EXCLUDED) for _, one in (own, taught)]
        return {
            "states": states,
            "people": _divergence(*answers).sum(dim=1) @ _POINTER_WEIGHTS,
            "fills": _divergence(*gaps).sum(),
        }

    def _things_loss(self, lesson: Lesson, own: Tensor, taught: Tensor) -> Tensor:
        total, weights = torch.zeros(()), self._thing_weights
        readings = [project(torch, weights, one) for one in (own, taught)]
        for rows, cues in lesson.links:
            cued = torch.from_numpy(self._things.cued(cues))
            scores = [link_scores(torch, weights, one, rows, cued) for one in readings]
            total = total + _divergence(*scores).mean()
        return total


def _tensors(weights: dict[str, np.ndarray]) -> dict[str, Tensor]:
    return {name: torch.from_numpy(array) for name, array in weights.items()}


def _divergence(own: Tensor, taught: Tensor) -> Tensor:
    """Kullback and Leibler's, of the scores along the last axis."""
    own, taught = own.log_softmax(-1), taught.log_softmax(-1)
    return (taught.exp() * (taught - own)).sum(-1)
