"""What speaks for a link between two words that no corpus has seen together."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from docdecoder.analysis.syntax import Word
from docdecoder.analysis.words import without_accents

_BIGRAM_BUCKETS = 256
_SAME_SOUND = str.maketrans("kzy", "cci")

_UNTAGGED, _NOUN, _NAME, _ADJECTIVE, _VERB, _ADVERB, _PRONOUN, _ARTICLE, _PARTICLE = range(9)
_SIGN = 9
_CLASS_OF_TAG = {
    **dict.fromkeys(("ADP", "AUX", "CCONJ", "SCONJ", "PART"), _PARTICLE),
    **{"NOUN": _NOUN, "PROPN": _NAME, "ADJ": _ADJECTIVE, "NUM": _ADJECTIVE, "VERB": _VERB},
    **{"ADV": _ADVERB, "PRON": _PRONOUN, "DET": _ARTICLE},
}
# Symmetric, and soft enough to survive a tagger's mistake.
_CLASS_AFFINITY = np.array(
    [
        # none noun  name  adj.  verb  adv.  pron. art.  part. sign
        [1.00, 1.00, 1.00, 1.00, 1.00, 1.00, 1.00, 1.00, 1.00, 0.02],
        [1.00, 4.00, 2.00, 1.00, 0.50, 0.30, 0.10, 0.05, 0.05, 0.02],
        [1.00, 2.00, 4.00, 1.00, 0.30, 0.30, 0.10, 0.05, 0.05, 0.02],
        [1.00, 1.00, 1.00, 4.00, 1.00, 1.00, 0.20, 0.30, 0.10, 0.02],
        [1.00, 0.50, 0.30, 1.00, 4.00, 0.50, 0.20, 0.10, 0.50, 0.02],
        [1.00, 0.30, 0.30, 1.00, 0.50, 4.00, 0.50, 0.30, 0.50, 0.02],
        [1.00, 0.10, 0.10, 0.20, 0.20, 0.50, 4.00, 2.00, 0.50, 0.02],
        [1.00, 0.05, 0.05, 0.30, 0.10, 0.30, 2.00, 4.00, 1.00, 0.02],
        [1.00, 0.05, 0.05, 0.10, 0.50, 0.50, 0.50, 1.00, 2.00, 0.02],
        [0.02, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02, 4.00],
    ]
)


def class_affinity(source: Sequence[Word], target: Sequence[Word]) -> NDArray[np.float64]:
    """[source, target] how well the parts of speech go together; 1 says nothing."""
    rows = _CLASS_AFFINITY[[_word_class(word) for word in source]]
    return rows[:, [_word_class(word) for word in target]]


def spelling_similarity(source: Sequence[str], target: Sequence[str]) -> NDArray[np.float64]:
    """[source, target] the cosine of the keys' letter pairs, from 0 to 1."""
    source_vectors = np.array([_letter_pairs(key) for key in source])
    target_vectors = np.array([_letter_pairs(key) for key in target])
    return (source_vectors @ target_vectors.T).astype(np.float64)


def _word_class(word: Word) -> int:
    if not any(map(str.isalnum, word.form)):
        return _SIGN
    return _CLASS_OF_TAG.get(word.upos, _UNTAGGED)


@lru_cache(maxsize=1 << 13)
def _letter_pairs(key: str) -> NDArray[np.float32]:
    letters = " " + without_accents(key).replace("ph", "f").translate(_SAME_SOUND) + " "
    vector = np.zeros(_BIGRAM_BUCKETS, dtype=np.float32)
    for start in range(len(letters) - 1):
        vector[crc32(letters[start : start + 2].encode(errors="replace")) % _BIGRAM_BUCKETS] = 1
    return vector / np.sqrt(vector.sum())
