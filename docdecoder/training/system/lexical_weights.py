"""Lexical weights of phrase pairs (Koehn et al., 2003).

All links of a word in a phrase pair lie within the pair. So a word's factor is the same in every
pair that it is part of, and a pair's weight is a product over a stretch of the corpus.
"""

import numpy as np
from numpy.typing import NDArray

from docdecoder.training.corpus.text import Corpus


def word_factors(
    text: Corpus, given: Corpus, positions: NDArray[np.int32], given_positions: NDArray[np.int32]
) -> NDArray[np.float32]:
    """For each token of `text`, the mean of w(token | word) over the `given` words linked to it.

    Link i joins `positions[i]` and `given_positions[i]`. As in Moses, a word without a link, on
    either side, counts as linked to an empty word.
    """
    words, given_words = text.tokens[positions], given.tokens[given_positions]
    codes = given_words.astype(np.int64) * len(text.vocabulary) + words
    _, pair_of_link, pair_counts = np.unique(codes, return_inverse=True, return_counts=True)

    given_unlinked = np.bincount(given_positions, minlength=len(given.tokens)) == 0
    given_counts = np.bincount(np.concatenate([given_words, given.tokens[given_unlinked]]))
    link_weights = pair_counts[pair_of_link] / given_counts[given_words]

    links_per_token = np.bincount(positions, minlength=len(text.tokens))
    factors = np.bincount(positions, link_weights, len(text.tokens)) / np.maximum(
        links_per_token, 1
    )
    unlinked_words = text.tokens[links_per_token == 0]
    factors[links_per_token == 0] = np.bincount(unlinked_words)[unlinked_words] / len(
        unlinked_words
    )
    return factors.astype(np.float32)


def stretch_products(
    factors: NDArray[np.float32], starts: NDArray[np.int32], lengths: NDArray[np.uint8]
) -> NDArray[np.float64]:
    products = np.ones(len(starts))
    for offset in range(lengths.max(initial=0)):
        products *= np.where(offset < lengths, factors.take(starts + offset, mode="clip"), 1)
    return products
