"""The trained pronoun network, run in NumPy. `training/pronouns` has the same in torch.

    links   = softmax over candidates of score(sigmoid(sum of the link's features))
    hidden  = sigmoid(window + cues + the sum over candidates of link * antecedent [+ slot])
    outputs = the pronoun's gender, and its class in the prediction task

After Hardmeier, Tiedemann and Nivre (2013) and Hardmeier (2015).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from docdecoder.core.logistic import sigmoid
from docdecoder.features.pronoun.inputs import Form, Occurrence
from docdecoder.features.pronoun.links import Features
from docdecoder.languages.registry import pronoun_classes

Floats = NDArray[np.float64]

# The embedding tables of each form. Row 0 of a table stands for any name that it lacks.
TABLES: dict[Form, tuple[str, ...]] = {
    "paper": ("words", "links", "antecedents"),
    "default": ("words", "links", "antecedents", "cues", "slots"),
}

_IMPOSSIBLE = -50.0  # log probability of a class that the paper's form cannot predict


@dataclass(frozen=True)
class PronounNetwork:
    language: str
    form: Form
    vocabularies: Mapping[str, Sequence[str]]  # by table, the names of rows 1 and up
    weights: Mapping[str, NDArray[np.floating]]  # under torch's names

    def link_weights(self, occurrence: Occurrence) -> Floats:
        """[candidates] the probability of each candidate, from the source alone."""
        sums = np.array([self._rows("links", link).sum(axis=0) for link in occurrence.links])
        scores = sigmoid(sums + self.weights["link_bias"]) @ self.weights["link_score.weight"][0]
        return np.exp(log_softmax(scores))

    def context_share(self, occurrence: Occurrence) -> Floats:
        """[hidden] what the source context adds to the hidden layer's input, with its bias."""
        window = self._rows("words", occurrence.window).ravel()
        share = self.weights["from_words.weight"] @ window + self.weights["from_words.bias"]
        if self.form == "default":
            cues = self._rows("cues", occurrence.cues).sum(axis=0)
            share += self.weights["from_cues.weight"] @ cues
        return share

    def antecedent_share(self, names: Features) -> Floats:
        """[hidden] what a candidate adds if its link is certain."""
        mean = self._rows("antecedents", names).sum(axis=0) / max(len(names), 1)
        return self.weights["from_antecedents.weight"] @ mean

    def gender_layer(self, plural: bool) -> tuple[Floats, Floats]:
        """[genders, hidden] and [genders]: the singular or the plural classifier."""
        count = len(pronoun_classes(self.language).genders)
        rows = slice(count, None) if plural else slice(count)
        weights, bias = self.weights["genders.weight"][rows], self.weights["genders.bias"][rows]
        return weights.astype(float), bias.astype(float)

    def gender_scores(self, hidden_input: Floats, plural: bool) -> Floats:
        """[genders] log probabilities, given that the translation shows a gender."""
        weights, bias = self.gender_layer(plural)
        return log_softmax(weights @ sigmoid(hidden_input) + bias)

    def class_scores(
        self, occurrence: Occurrence, antecedents: Sequence[Features], slot: Features = ()
    ) -> Floats:
        """[classes] log probabilities, given each candidate's inputs and perhaps the slot's."""
        shares = np.array([self.antecedent_share(names) for names in antecedents])
        hidden_input = self.context_share(occurrence) + self.link_weights(occurrence) @ shares
        if self.form == "paper":
            return self._as_classes(self.gender_scores(hidden_input, occurrence.plural), occurrence)
        hidden_input += self.weights["from_slots.weight"] @ self._rows("slots", slot).sum(axis=0)
        logits = self.weights["classes.weight"] @ sigmoid(hidden_input)
        return log_softmax(logits + self.weights["classes.bias"])

    def _as_classes(self, gender_scores: Floats, occurrence: Occurrence) -> Floats:
        classes = pronoun_classes(self.language).names
        scores = np.full(len(classes), _IMPOSSIBLE)
        for gender, score in zip(
            pronoun_classes(self.language).genders, gender_scores, strict=True
        ):
            index = classes.index(
                pronoun_classes(self.language).personal[gender][occurrence.plural]
            )
            scores[index] = np.logaddexp(scores[index], score)
        return scores

    def _rows(self, table: str, names: Iterable[str]) -> Floats:
        numbers = self._numbers[table]
        rows = [numbers.get(name, 0) for name in names]
        return self.weights[f"{table}.weight"][rows].astype(float)

    @cached_property
    def _numbers(self) -> dict[str, dict[str, int]]:
        return {table: number_names(names) for table, names in self.vocabularies.items()}


def number_names(names: Iterable[str]) -> dict[str, int]:
    return {name: row for row, name in enumerate(names, start=1)}


def log_softmax(values: Floats) -> Floats:
    return values - np.logaddexp.reduce(values)
