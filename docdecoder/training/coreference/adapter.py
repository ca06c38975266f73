"""Training the low-rank adapter (Hu et al. 2022) with which RoBERTa fills a pronoun's gap.

A candidate's score is its masked-word logit, as in Kocijan et al. (2019), plus a pointer from the
gap to the candidate's place in the text.
"""

import logging
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import RobertaForMaskedLM

from docdecoder.training.coreference.cloze import EncodedCloze, encode
from docdecoder.training.coreference.puzzles import Puzzle

_log = logging.getLogger(__name__)

_RANK = 16
_ADAPTED_SHARE = 2 / 3  # the upper layers; no gradient has to pass through the rest
_POINTER_WIDTH = 64
_BATCH_PUZZLES = 16
_LEARNING_RATE = 6e-4
_WARM_UP_SHARE = 0.06

_Example = tuple[EncodedCloze, int]


class _LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) * frozen.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, states: Tensor) -> Tensor:
        return self.frozen(states) + states @ self.down.T @ self.up.T


class AdaptedEncoder(nn.Module):
    def __init__(self, base: Path) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        # On short texts, the fused attention takes longer than the plain one.
        model = RobertaForMaskedLM.from_pretrained(base, attn_implementation="eager")
        model.requires_grad_(False)
        self.roberta, self.head = model.roberta, model.lm_head
        self.halved = torch.cpu._is_avx512_bf16_supported()  # bfloat16 is slow where it is emulated
        layers = self.roberta.encoder.layer
        for number, layer in enumerate(layers):
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    module.to(torch.bfloat16 if self.halved else torch.float32)
                    if number >= round(len(layers) * (1 - _ADAPTED_SHARE)):
                        layer.set_submodule(name, _LowRank(module))
        width = model.config.hidden_size
        self.query = nn.Parameter(torch.randn(_POINTER_WIDTH, width) * width**-0.5)
        self.key = nn.Parameter(torch.zeros(_POINTER_WIDTH, width))
        self.logit_scale = nn.Parameter(torch.tensor(0.4))
        self.eval()  # no dropout: it costs a third of the time and the run is short

    def forward(self, batch: Sequence[EncodedCloze]) -> Tensor:
        """Scores [puzzle, candidate]."""
        rows = [torch.tensor(cloze.tokens) for cloze in batch]
        padding = self.roberta.config.pad_token_id
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=padding)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.halved):
            states = self.roberta(ids, attention_mask=ids != padding).last_hidden_state.float()
        gaps = states[range(len(batch)), [cloze.gap for cloze in batch]]
        predicted = self.head.layer_norm(nn.functional.gelu(self.head.dense(gaps)))
        logits = torch.einsum("bw,btw->bt", predicted, self.roberta.embeddings.word_embeddings(ids))
        pointers = torch.einsum("bp,btp->bt", gaps @ self.query.T, states @ self.key.T)
        scores = self.logit_scale * logits + pointers
        return torch.stack(
            [
                torch.stack([row[tokens].logsumexp(0) for tokens in cloze.candidates])
                for row, cloze in zip(scores, batch, strict=True)
            ]
        )

    def learned_weights(self) -> dict[str, np.ndarray]:
        return {
            name: weight.detach().half().numpy()
            for name, weight in self.named_parameters()
            if weight.requires_grad
        }


def train_adapter(model: AdaptedEncoder, stages: Sequence[Sequence[Puzzle]], seed: int) -> None:
    """One pass over each stage's puzzles, in the order of the stages."""
    shuffler = random.Random(seed)
    batches = []
    for puzzles in stages:
        stage = _batches(model, puzzles)
        batches += shuffler.sample(stage, len(stage))
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, _LEARNING_RATE, betas=(0.9, 0.98), fused=True)
    warm_up = max(1, _WARM_UP_SHARE * len(batches))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm_up, 1 - step / len(batches))
    )
    losses = []
    for step, batch in enumerate(batches, 1):
        clozes, answers = zip(*batch, strict=True)
        loss = nn.functional.cross_entropy(model(clozes), torch.tensor(answers))
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            _log.info("batch %d of %d: loss %.3f", step, len(batches), np.mean(losses[-50:]))


def accuracy(model: AdaptedEncoder, puzzles: Sequence[Puzzle]) -> float:
    right = 0
    with torch.inference_mode():
        for batch in _batches(model, puzzles):
            clozes, answers = zip(*batch, strict=True)
            right += int((model(clozes).argmax(1) == torch.tensor(answers)).sum())
    return right / len(puzzles)


def _batches(model: AdaptedEncoder, puzzles: Sequence[Puzzle]) -> list[list[_Example]]:
    """Puzzles of like length share a batch, and so do twins, whose noise then cancels."""
    twins: dict[str, list[_Example]] = {}
    for cloze, answer in puzzles:
        twins.setdefault(cloze.text[:30], []).append((encode(cloze, model.tokenizer), answer))
    groups = sorted(twins.values(), key=lambda group: max(len(c.tokens) for c, _ in group))
    ordered = [example for group in groups for example in group]
    return [ordered[at : at + _BATCH_PUZZLES] for at in range(0, len(ordered), _BATCH_PUZZLES)]
