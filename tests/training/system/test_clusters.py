import math
import random
from collections import Counter
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from docdecoder.training.corpus.text import Corpus
from docdecoder.training.system.clusters import cluster_words


def likelihood(sentences, classes):
    """The log of the product of p(class | previous class) p(word | class)."""
    pairs = [pair for words in sentences for pair in pairwise([None, *words, None])]
    words = Counter(word for _, word in pairs)
    totals = Counter(classes.get(word) for _, word in pairs)
    bigrams = Counter((classes.get(left), classes.get(right)) for left, right in pairs)
    return sum(
        math.log(bigrams[classes.get(left), classes.get(right)] / totals[classes.get(left)])
        + math.log(words[right] / totals[classes.get(right)])
        for left, right in pairs
    )


@given(
    st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=9), min_size=1, max_size=9)
)
def test_no_single_move_raises_the_likelihood(sentences):
    classes = cluster_words(Corpus.from_sentences(sentences), 3)
    reached = likelihood(sentences, classes)
    for word in classes:
        for other in "012":
            assert likelihood(sentences, classes | {word: other}) <= reached + 1e-5


def test_parts_of_speech_emerge():
    parts = [["le", "un", "ce"], ["chat", "chien", "loup"], ["dort", "mange", "court"]]
    rng = random.Random(0)
    sentences = [[rng.choice(words) for words in parts] for _ in range(200)]
    classes = cluster_words(Corpus.from_sentences(sentences))
    found = {frozenset(word for word in classes if classes[word] == name) for name in "012"}
    assert found == set(map(frozenset, parts))
