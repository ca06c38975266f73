"""A word aligner for one sentence pair at a time, which needs no corpus from the user.

Each two words get an affinity: their parts of speech and spelling first, then what a shipped
table knows of their stems, then of the words themselves. An HMM in each direction adds word
order, and the two are made to agree (Liang, Taskar and Klein 2006).
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from docdecoder.analysis.alignment.hmm import link_posteriors
from docdecoder.analysis.alignment.lexicon import LinkTable, Vocabulary, load_lexicon
from docdecoder.analysis.alignment.objects import ObjectPronouns, link_object_pronouns
from docdecoder.analysis.alignment.priors import class_affinity, spelling_similarity
from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.analysis.words import stem_of, table_form
from docdecoder.core.locations import shipped

ATTESTED = 20.0  # the least affinity of two words that the table has seen together

# Chosen by agreement with the links of the DiscoMT development set.
_STEM_PRIOR_STRENGTH = 2e-3
_FORM_PRIOR_STRENGTH = 3e-2
_SPELLING_WEIGHT = 9.0  # nats, for identical spellings
_SPELLING_FLOOR = 0.3  # unrelated words are this similar
_CLASS_POWER = 0.5
_AFFINITY_POWER = 0.8
_UNLINKED_WEIGHT = 0.15
_AGREEMENT_FLOOR = 0.03
_LINK_THRESHOLD = 0.4
_NOUN_THRESHOLD = 0.1
# For distances of -7 to 7 words; the first serves for all that are farther.
_JUMPS = np.array([2, 2, 3, 4, 7, 14, 40, 80, 550, 130, 50, 20, 10, 6, 4]) / 1000

_MAX_CELLS = 500 * 500  # larger pairs are aligned in halves
_MIN_COMPOUND_PART = 4  # letters
_COMMON = 20  # occurrences
_NOUN_TAGS = ("NOUN", "PROPN")

Side = Literal["source", "target"]


class Aligner:
    """Links English words to their translations. Tags help, but are not needed."""

    def __init__(
        self,
        lexicon: LinkTable | None = None,
        objects: ObjectPronouns | None = None,
        *,
        joins_compounds: bool = False,
    ) -> None:
        """Without a `lexicon`, spelling, tags and order decide."""
        self.has_table = lexicon is not None
        self._lexicon = lexicon
        self._objects = objects
        self._joins_compounds = joins_compounds

    def align(
        self, source: Sentence, target: Sentence, known: NDArray[np.float64] | None = None
    ) -> list[tuple[int, int]]:
        """Sorted pairs of word indices. A word may have several links, or none.

        `known` are their `link_probabilities`, if the caller has them.
        """
        return self._align_words(source.words, target.words, known)

    def link_probabilities(self, source: Sentence, target: Sentence) -> NDArray[np.float64]:
        """[source, target] how sure each link is. Of a pair too long to align whole, none is."""
        rows, columns = len(source.words), len(target.words)
        if not 0 < rows * columns <= _MAX_CELLS:
            return np.zeros((rows, columns))
        return self._link_probabilities(source.words, target.words)

    def affinity(self, source: Word, target: Word) -> float:
        """How many times likelier than chance two words are to translate each other."""
        return float(self._weigh([source], [target])[0][0, 0])

    def affinities(self, source: Sequence[Word], target: Sequence[Word]) -> NDArray[np.float64]:
        """[source, target] the same for many."""
        if not source or not target:
            return np.zeros((len(source), len(target)))
        return self._weigh(source, target)[0]

    def frequencies(self, words: Sequence[Word], side: Side) -> NDArray[np.float64]:
        """Each word's share of the corpus in one of its two languages."""
        if self._lexicon is None:
            return np.zeros(len(words))
        forms = self._lexicon.forms
        known = forms.source if side == "source" else forms.target
        return known.occurrences[known.look_up([table_form(w.form) for w in words])] / forms.total

    def is_common(self, source: Word) -> bool:
        """Whether the table has seen a word often enough to know its translations."""
        if self._lexicon is None:
            return False
        known = self._lexicon.forms.source
        return bool(known.occurrences[known.look_up([table_form(source.form)])[0]] >= _COMMON)

    def _align_words(
        self,
        source: Sequence[Word],
        target: Sequence[Word],
        known: NDArray[np.float64] | None = None,
    ) -> list[tuple[int, int]]:
        if not source or not target:
            return []
        if len(source) * len(target) > _MAX_CELLS:
            row, column = len(source) // 2, len(target) // 2
            later = self._align_words(source[row:], target[column:])
            earlier = self._align_words(source[:row], target[:column])
            return earlier + [(row + i, column + j) for i, j in later]
        probabilities = self._link_probabilities(source, target) if known is None else known
        links = probabilities > _LINK_THRESHOLD
        _link_remaining_nouns(links, probabilities, source, target)
        if self._objects:
            link_object_pronouns(links, source, target, self._objects)
        return [(row, column) for row, column in np.argwhere(links).tolist()]

    def _link_probabilities(
        self, source: Sequence[Word], target: Sequence[Word]
    ) -> NDArray[np.float64]:
        """[source, target] the mean of the two directions' posteriors."""
        affinity, source_odds, target_odds = self._weigh(source, target)
        by_source = affinity**_AFFINITY_POWER
        by_target = np.ascontiguousarray(by_source.T)
        source_odds, target_odds = source_odds * _UNLINKED_WEIGHT, target_odds * _UNLINKED_WEIGHT
        of_source = link_posteriors(by_source, source_odds, _JUMPS)
        of_target = link_posteriors(by_target, target_odds, _JUMPS)
        by_source *= of_target.T + _AGREEMENT_FLOOR
        by_target *= of_source.T + _AGREEMENT_FLOOR
        of_source = link_posteriors(by_source, source_odds, _JUMPS)
        of_target = link_posteriors(by_target, target_odds, _JUMPS)
        return (of_source + of_target.T) / 2

    def _weigh(
        self, source: Sequence[Word], target: Sequence[Word]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
        """Each two words' affinity, and each source and target word's odds of having no link."""
        source_keys = [table_form(word.form) for word in source]
        target_keys = [table_form(word.form) for word in target]
        classes = class_affinity(source, target)
        likeness = np.maximum(spelling_similarity(source_keys, target_keys) - _SPELLING_FLOOR, 0)
        affinity = classes * np.exp(likeness * _SPELLING_WEIGHT / (1 - _SPELLING_FLOOR))
        if self._lexicon is None:
            return affinity, np.full(len(source), 0.1), np.full(len(target), 0.1)

        forms, stems = self._lexicon
        source_stems = stems.source.look_up([stem_of(key) for key in source_keys])
        target_stems = stems.target.look_up([stem_of(key) for key in target_keys])
        of_stems = stems.affinity(source_stems, target_stems, affinity, _STEM_PRIOR_STRENGTH)
        if self._joins_compounds:  # a compound's stem shows only its first part
            heads = [stem_of(_compound_head(key, forms.target)) for key in target_keys]
            of_heads = stems.affinity(
                source_stems, stems.target.look_up(heads), affinity, _STEM_PRIOR_STRENGTH
            )
            of_stems = np.maximum(of_stems, of_heads)
        source_forms = forms.source.look_up(source_keys)
        target_forms = forms.target.look_up(target_keys)
        affinity = forms.affinity(source_forms, target_forms, of_stems, _FORM_PRIOR_STRENGTH)
        return (
            affinity * classes**_CLASS_POWER,
            forms.source.unlinked_odds(source_forms),
            forms.target.unlinked_odds(target_forms),
        )


def shipped_table(language: str) -> LinkTable | None:
    path = shipped(f"models/aligner-en-{language}.safetensors")
    return load_lexicon(path) if path.is_file() else None


def _compound_head(key: str, known: Vocabulary) -> str:
    """The longest known word that ends a word, else the word itself."""
    endings = (key[start:] for start in range(3, len(key) - _MIN_COMPOUND_PART + 1))
    return next((ending for ending in endings if ending in known.numbers), key)


def _link_remaining_nouns(
    links: NDArray[np.bool_],
    probabilities: NDArray[np.float64],
    source: Sequence[Word],
    target: Sequence[Word],
) -> None:
    """Nouns are seldom left untranslated, so one without a link takes a less certain one."""
    target_nouns = np.array([word.upos in _NOUN_TAGS for word in target])
    for row in np.flatnonzero(~links.any(axis=1)).tolist():
        if source[row].upos in _NOUN_TAGS:
            candidates = probabilities[row] * target_nouns
            column = candidates.argmax()
            links[row, column] = candidates[column] > _NOUN_THRESHOLD
