"""The pronoun network in torch, for training. `PronounNetwork` runs the result."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from docdecoder.features.pronoun.inputs import WINDOW_REACH, Form
from docdecoder.features.pronoun.network import PronounNetwork, number_names
from docdecoder.languages.registry import pronoun_classes
from docdecoder.training.pronouns.batches import Batch

EMBEDDING_SIZE = 50
HIDDEN_SIZE = 150
LINK_HIDDEN_SIZE = 32

_WINDOW = 2 * WINDOW_REACH + 1
_INITIAL_SPREAD = 0.05
_SLOT_DROPOUT = 0.2  # so that the classes can also be predicted from the source alone


class Outputs(NamedTuple):
    """Log probabilities."""

    genders: Tensor  # [examples, genders]
    classes: Tensor | None  # [examples, classes]
    agreed: Tensor | None  # [examples, genders] if the pronoun simply agrees with its antecedent


class PronounModule(nn.Module):
    """The paper's 400-wide layer is `words` (7 x 50) and `antecedents` (50) side by side.

    Its map to the hidden layer is kept as one matrix for each, since the decoder needs them apart.
    """

    def __init__(
        self,
        language: str,
        form: Form,
        vocabularies: Mapping[str, Sequence[str]],
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.language, self.form, self.vocabularies = language, form, vocabularies
        self.dropout = dropout
        genders = len(pronoun_classes(language).genders)
        self.words = self._table("words", EMBEDDING_SIZE)
        self.from_words = nn.Linear(_WINDOW * EMBEDDING_SIZE, HIDDEN_SIZE)
        self.links = self._table("links", LINK_HIDDEN_SIZE)
        self.link_bias = nn.Parameter(torch.zeros(LINK_HIDDEN_SIZE))
        self.link_score = nn.Linear(LINK_HIDDEN_SIZE, 1, bias=False)
        self.antecedents = self._table("antecedents", EMBEDDING_SIZE, "mean")
        self.from_antecedents = nn.Linear(EMBEDDING_SIZE, HIDDEN_SIZE, bias=False)
        self.genders = nn.Linear(HIDDEN_SIZE, 2 * genders)  # singular, then plural
        if form == "default":
            nn.init.normal_(self.antecedents.weight)  # few rows, and they must be heard early
            self.cues = self._table("cues", EMBEDDING_SIZE)
            self.from_cues = nn.Linear(EMBEDDING_SIZE, HIDDEN_SIZE, bias=False)
            self.slots = self._table("slots", EMBEDDING_SIZE)
            self.from_slots = nn.Linear(EMBEDDING_SIZE, HIDDEN_SIZE, bias=False)
            self.classes = nn.Linear(HIDDEN_SIZE, len(pronoun_classes(language).names))
            # These take up the extra corpora's style and sampling, and are then thrown away.
            self.extra_hidden = nn.Parameter(torch.zeros(HIDDEN_SIZE))
            self.extra_agreed = nn.Parameter(torch.zeros(2, genders))
            self.extra_genders = nn.Parameter(torch.zeros(2, genders))
            self.extra_classes = nn.Parameter(torch.zeros(len(pronoun_classes(language).names)))

    def forward(self, batch: Batch) -> Outputs:
        links = self._link_weights(batch)
        antecedents = _weighted_sum(links, self.antecedents(*batch.bags["antecedents"]), batch)
        window = functional.embedding(batch.bags["words"].rows, self.words.weight)
        window = window * self._kept(len(window))[:, None]
        hidden_input = self.from_words(window.view(len(batch.label), -1))
        hidden_input = hidden_input + self.from_antecedents(antecedents)
        if self.form == "paper":
            return Outputs(self._gender_scores(hidden_input, batch), None, None)

        extra = batch.extra[:, None]
        hidden_input = hidden_input + self.from_cues(self._sum(self.cues, batch, "cues"))
        hidden_input = hidden_input + extra * self.extra_hidden
        slot = self.from_slots(self._sum(self.slots, batch, "slots"))
        if self.training:
            slot = slot * (torch.rand(len(slot), 1) > _SLOT_DROPOUT)
        classes = self.classes(torch.sigmoid(hidden_input + slot))
        agreed = _weighted_sum(links, batch.agreement, batch).log()
        genders = self._gender_scores(hidden_input, batch)
        return Outputs(
            (genders + extra * self.extra_genders[batch.plural.long()]).log_softmax(1),
            (classes + extra * self.extra_classes).log_softmax(1),
            (agreed + extra * self.extra_agreed[batch.plural.long()]).log_softmax(1),
        )

    @torch.no_grad()
    def expect_classes(self, main: Tensor, extra: Tensor) -> None:
        """Start from the [classes] log frequencies in each kind of corpus."""
        self.classes.bias.copy_(main)
        self.extra_classes.copy_(extra - main)

    def export(self) -> PronounNetwork:
        weights = {
            name: tensor.numpy().copy()
            for name, tensor in self.state_dict().items()
            if not name.startswith("extra_")
        }
        return PronounNetwork(self.language, self.form, self.vocabularies, weights)

    @torch.no_grad()
    def copy_links(self, network: PronounNetwork) -> None:
        """Start from another network's links. They read English alone, so any language's do."""
        own = number_names(self.vocabularies["links"])
        rows = [0, *(own[name] for name in network.vocabularies["links"])]
        self.links.weight[rows] = torch.from_numpy(network.weights["links.weight"])
        self.link_bias.copy_(torch.from_numpy(network.weights["link_bias"]))
        self.link_score.weight.copy_(torch.from_numpy(network.weights["link_score.weight"]))

    def _link_weights(self, batch: Batch) -> Tensor:
        """[candidates] a softmax over each example's own."""
        hidden = torch.sigmoid(self._sum(self.links, batch, "links") + self.link_bias)
        scores = torch.full(batch.present.shape, -torch.inf)
        scores[batch.present] = self.link_score(hidden)[:, 0]
        return scores.softmax(1)[batch.present]

    def _gender_scores(self, hidden_input: Tensor, batch: Batch) -> Tensor:
        singular, plural = self.genders(torch.sigmoid(hidden_input)).chunk(2, dim=1)
        return torch.where(batch.plural[:, None], plural, singular).log_softmax(1)

    def _sum(self, table: nn.EmbeddingBag, batch: Batch, name: str) -> Tensor:
        rows, offsets = batch.bags[name]
        return table(rows, offsets, per_sample_weights=self._kept(len(rows)))

    def _kept(self, count: int) -> Tensor:
        """Dropout of whole names."""
        return functional.dropout(torch.ones(count), self.dropout, self.training)

    def _table(self, name: str, size: int, mode: str = "sum") -> nn.EmbeddingBag:
        table = nn.EmbeddingBag(len(self.vocabularies[name]) + 1, size, mode=mode)
        nn.init.normal_(table.weight, std=_INITIAL_SPREAD)
        return table


def _weighted_sum(links: Tensor, vectors: Tensor, batch: Batch) -> Tensor:
    """[examples, size] from [candidates] and [candidates, size]."""
    owners = batch.present.nonzero()[:, 0]
    total = torch.zeros(len(batch.present), vectors.shape[1])
    return total.index_add(0, owners, links[:, None] * vectors)
