"""A phrase-based system: ours or an existing moses.ini."""

import hashlib
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from docdecoder.core.errors import UsageError
from docdecoder.core.files import FilePath
from docdecoder.languages.fr.placeholders import PRONOUNS
from docdecoder.languages.tokens import escape
from docdecoder.search.ngram.model import NgramModel, load_ngram_model
from docdecoder.search.ragged import Array, Ragged
from docdecoder.seeds.phrasebased import pairs as lookup
from docdecoder.seeds.phrasebased.classes import read_classes
from docdecoder.seeds.phrasebased.keys import word_keys
from docdecoder.seeds.phrasebased.pairs import COPIED, Pairs, Phrases
from docdecoder.seeds.phrasebased.parsing import LOWEST_SCORE
from docdecoder.seeds.phrasebased.settings import NGRAM_KINDS, MosesFeature, Settings, read_settings
from docdecoder.seeds.phrasebased.space import PhraseSpace
from docdecoder.seeds.phrasebased.streams import (
    BilingualModel,
    TargetModel,
    irstlm_correction,
    score_phrases,
)
from docdecoder.seeds.phrasebased.table import Table, file_identity
from docdecoder.seeds.phrasebased.values import PairValues

_LARGEST_WEIGHT = 1e30  # so that no score overflows


def load_system(path: FilePath) -> "PhraseSystem":
    """Open a system's folder or its moses.ini. The first time, its files are compiled."""
    return PhraseSystem(read_settings(path))


class PhraseSystem:
    """Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.weights = settings.weights  # by flat name: LM0, TranslationModel0.1, ...
        self.languages = settings.languages
        files = [path for feature in settings.features for path in feature.files.values()]
        identity = "\n".join(map(file_identity, [settings.path, *files]))
        self.signature = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]

        self._features = {feature.kind: feature for feature in settings.features}
        table, reordering = self._features["table"], self._features.get("reordering")
        self._table = Table(table.files["path"], table.columns)
        self._reordering = reordering and Table(reordering.files["path"], 6, scores_only=True)
        self._has_placeholders = bool(self._table.knows(word_keys(list(PRONOUNS))).any())
        self._models = {
            feature.name: _load_model(feature)
            for feature in settings.features
            if feature.kind in NGRAM_KINDS
        }

    def word_model_weight(self, weights: Mapping[str, float]) -> float:
        names = [feature.name for feature in self.settings.features if feature.kind == "words"]
        return abs(sum(weights.get(name, self.weights[name]) for name in names))

    def nat(self, weights: Mapping[str, float]) -> float:
        """What a nat is worth in this system's scores."""
        return self.word_model_weight(weights) or 1.0

    def spell(self, words: Sequence[str]) -> list[str]:
        """Plain tokens as the table writes them, or would if it had them."""
        escaped = [escape(word) for word in words]
        has_escaped, has_plain = (self._table.knows(word_keys(own)) for own in (escaped, words))
        is_escaped = has_escaped | (~has_plain & self._table.is_escaped)
        return [escaped[at] if is_escaped[at] else word for at, word in enumerate(words)]

    def space(
        self,
        sentences: Sequence[Sequence[str]],
        weights: Mapping[str, float] | None = None,
        protected: Collection[tuple[int, int]] = (),
        extra_models: Mapping[str, NgramModel] | None = None,
        hypotheses: Sequence[Sequence[str]] = (),
    ) -> PhraseSpace:
        """The translations of a document of plain tokens, in which no sentence is empty.

        `weights` overrides the system's, and weighs `extra_models`, which are over target words.
        `protected` has the (sentence, position) of each token to copy. The table limit spares the
        phrases of `hypotheses`, so that a search can start from them.
        """
        weights = dict.fromkeys(extra_models or (), 0.0) | self.weights | dict(weights or {})
        for name, weight in weights.items():
            if not abs(weight) <= _LARGEST_WEIGHT:
                raise UsageError(f"the weight of '{name}' must lie within ±{_LARGEST_WEIGHT:g}")
        if self.settings.factored_input:
            sentences = [[word.partition("|")[0] or word for word in words] for words in sentences]
        phrases = lookup.find_phrases(self._table, sentences, protected)
        pairs = lookup.look_up(self._table, phrases)
        if limit := self._features["table"].table_limit:
            estimates = self._estimates(phrases, pairs, weights)
            pairs = lookup.keep_best(pairs, estimates, limit, hypotheses)
        pairs = lookup.complete(self._table, phrases, pairs)
        links = lookup.links_of(self._table, phrases, pairs)
        values = self._values(phrases, pairs, links, extra_models or {})
        return PhraseSpace(
            lengths=[len(sentence) for sentence in sentences],
            phrases=phrases,
            pairs=pairs,
            links=links,
            values=values,
            weights={name: weights[name] for name in values.names},
            distortion_limit=self.settings.distortion_limit,
            has_placeholders=self._has_placeholders,
        )

    def _estimates(self, phrases: Phrases, pairs: Pairs, weights: Mapping[str, float]) -> Array:
        """What Moses's table limit goes by: a pair's weighted scores out of context."""
        total = np.zeros(len(pairs.phrase))
        for name, column in self._local_values(phrases, pairs).items():
            total += weights[name] * column
        for name, scorer in self._models.items():
            if isinstance(scorer, TargetModel):
                tokens = Ragged(pairs.words.offsets, scorer.tokens(pairs))
                total += weights[name] * score_phrases(scorer.model, tokens)
        return total

    def _local_values(self, phrases: Phrases, pairs: Pairs) -> dict[str, Array]:
        """The features that depend on a pair alone."""
        copied = pairs.entry == COPIED
        scores = np.where(copied[:, None], 0.0, self._table.scores[pairs.entry].astype(np.float64))
        values = dict(zip(self._features["table"].weight_names, scores.T, strict=True))
        penalties = {
            "word penalty": -1.0 * pairs.words.lengths,
            "phrase penalty": np.ones(len(copied)),
            "unknown words": LOWEST_SCORE * (copied & ~phrases.protected[pairs.phrase]),
        }
        for kind, feature in self._features.items():
            if kind in penalties:
                values[feature.name] = penalties[kind]
        return values

    def _values(
        self, phrases: Phrases, pairs: Pairs, links: Ragged, extra_models: Mapping[str, NgramModel]
    ) -> PairValues:
        scorers = self._models | {name: TargetModel(model) for name, model in extra_models.items()}
        streams = {}
        for name, scorer in scorers.items():
            if isinstance(scorer, TargetModel):
                streams[name] = scorer.model, scorer.tokens(pairs)
            else:
                streams[name] = scorer.model, scorer.tokens(pairs, phrases, links)
        local = self._local_values(phrases, pairs)
        for feature in self.settings.features:
            if feature.irstlm:
                model, tokens = streams[feature.name]
                local[feature.name] = irstlm_correction(model, Ragged(pairs.words.offsets, tokens))
        reordering = {}
        if self._reordering:
            scores = lookup.reordering_scores(self._table, self._reordering, phrases, pairs)
            reordering = dict(zip(self._features["reordering"].weight_names, scores.T, strict=True))
        distortion = self._features.get("distortion")
        return PairValues(
            names=[*self.weights, *extra_models],
            local=local,
            reordering=reordering,
            streams=streams,
            distortion=distortion.name if distortion else None,
        )


def _load_model(feature: MosesFeature) -> TargetModel | BilingualModel:
    model = load_ngram_model(feature.files["path"])
    if feature.kind == "bilingual":
        return BilingualModel(model)
    classes = read_classes(feature.files["classes"]) if feature.kind == "classes" else None
    return TargetModel(model, classes)
