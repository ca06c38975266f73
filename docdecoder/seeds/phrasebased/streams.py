"""What each phrase pair says to an n-gram model: its words, their classes, or bilingual tokens."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from docdecoder.core.jit import compiled
from docdecoder.languages.fr.placeholders import insert_placeholders
from docdecoder.languages.tokens import UNKNOWN_CLASS, bilingual_token, escape, unescape
from docdecoder.search.ngram.model import NgramModel
from docdecoder.search.ngram.query import EMPTY_CONTEXT, Table, score_word, score_words
from docdecoder.search.ragged import Array, Ragged
from docdecoder.seeds.phrasebased.keys import row_keys
from docdecoder.seeds.phrasebased.pairs import Pairs, Phrases

_IRSTLM_UNKNOWN_SCORE = math.log(1e-7)
_NO_END = 0


@dataclass(frozen=True)
class TargetModel:
    """A model over target words or their classes."""

    model: NgramModel
    classes: Mapping[str, str] | None = None

    def tokens(self, pairs: Pairs) -> Array:
        """The model's number for each of the pairs' words."""
        known = self.model if self.classes is None else self.classes
        tokens = []
        # A model that was trained with placeholders gets them back.
        for word, marked in zip(
            pairs.vocabulary, insert_placeholders(pairs.vocabulary), strict=True
        ):
            if marked != word and marked in known:
                word = marked
            elif not word.isalpha() and word not in known:
                word = _other_spelling(word)
            tokens.append(word if self.classes is None else self.classes.get(word, UNKNOWN_CLASS))
        return self.model.word_ids(tokens)[pairs.words.values]


@dataclass(frozen=True)
class BilingualModel:
    model: NgramModel

    def tokens(self, pairs: Pairs, phrases: Phrases, links: Ragged) -> Array:
        """The model's number for each of the pairs' words, with the source words linked to it."""
        owners = links.owners
        sources = phrases.words.offsets[pairs.phrase[owners]] + links.values[:, 0]
        targets = pairs.words.offsets[owners] + links.values[:, 1]
        words = pairs.words.values
        linked = Ragged.from_lengths(
            np.bincount(targets, minlength=len(words)),
            phrases.words.values[sources[np.lexsort((sources, targets))]],
        )
        # Only the distinct tokens are spelled out.
        keys = row_keys(linked) + words.astype(np.uint64)
        _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
        offsets, numbers = (array.tolist() for array in linked.take(firsts))
        source_words = [phrases.vocabulary[number] for number in numbers]
        spelled = (
            bilingual_token(pairs.vocabulary[word], source_words[start:end])
            for word, start, end in zip(words[firsts].tolist(), offsets, offsets[1:], strict=False)
        )
        return self.model.word_ids(spelled)[inverse]


def _other_spelling(word: str) -> str:
    """Plain for escaped and the reverse, as a model need not be escaped as the table is."""
    plain = unescape(word)
    return escape(word) if plain == word or plain in ("<s>", "</s>") else plain


def irstlm_correction(model: NgramModel, tokens: Ragged) -> Array:
    """What to add to each row for its unknown words to cost what IRSTLM charges for them."""
    unknown = np.bincount(tokens.owners, tokens.values == model.unknown_word, len(tokens.lengths))
    return unknown * (_IRSTLM_UNKNOWN_SCORE - model.score(["<unk>"], start=False, end=False))


def score_phrases(model: NgramModel, tokens: Ragged) -> Array:
    """The log probability of each row, without context."""
    return _score_rows(model.table(), EMPTY_CONTEXT, _NO_END, *tokens)


def score_sentences(model: NgramModel, tokens: Ragged) -> Array:
    return _score_rows(model.table(), model.start_state, model.end_word, *tokens)


@compiled
def _score_rows(table: Table, start: int, end_word: int, offsets: Array, tokens: Array) -> Array:
    scores = np.empty(len(offsets) - 1)
    for row in range(len(scores)):
        scores[row], state = score_words(table, start, tokens, offsets[row], offsets[row + 1])
        if end_word != _NO_END:
            scores[row] += score_word(table, state, end_word)[0]
    return scores
