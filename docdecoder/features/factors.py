"""The kinds of factor that a feature is made of.

A factor scores how some source words are translated. Its functions get the `Reading` of each
word's translation, or None where the word has none. They run before the search, once for each
distinct reading, to fill the kernel's tables. Scores are unweighted; higher is better.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.logistic import sigmoid
from docdecoder.languages.forms import Reading
from docdecoder.search.problem import Floats


@dataclass(frozen=True)
class WordFactor:
    """A score for one word's translation."""

    word: WordRef
    score: Callable[[Reading | None], float]
    reason: str = ""  # for the report; {word} stands for the translation
    evidence: WordRef | None = None


@dataclass(frozen=True)
class PairFactor:
    """A score for a word's translation together with another's."""

    word: WordRef
    other: WordRef
    score: Callable[[Reading | None, Reading | None], float]
    reason: str = ""  # {word} and {other} stand for the translations


@dataclass(frozen=True)
class GroupFactor:
    """A score for how many of some words share each label."""

    words: tuple[WordRef, ...]
    label: Callable[[Reading | None], Hashable | None]  # None is not counted
    score: Callable[[int], float]  # of a label that so many words have
    reason: str = ""


@dataclass(frozen=True)
class AntecedentFactor:
    """The pronoun network's log probability of a pronoun, given its candidates' translations."""

    word: WordRef
    classify: Callable[[Reading | None], int]  # -1 for what the network has no class for
    read_seed: Callable[[WordRef], Reading | None]
    candidates: tuple[tuple[WordRef, float], ...]  # with the weights of their links
    embed: Callable[[Reading | None], Floats]  # [hidden] a candidate's share of the hidden input
    bias: Floats  # [hidden] the source context's share
    output_weights: Floats  # [classes, hidden]
    output_bias: Floats  # [classes]
    reason: str = ""  # {other} stands for the likeliest candidate's translation

    @property
    def other_score(self) -> float:
        """For a word with no class. The seed's own, so avoiding the choice gains nothing."""
        is_classed = self.classify(self.read_seed(self.word)) >= 0
        return evaluate(self, self.read_seed) if is_classed else 0.0


@dataclass(frozen=True)
class SentenceFactor:
    """A score for the whole translation of the sentence that a word is in."""

    word: WordRef
    score: Callable[[Sentence], float]
    reason: str = ""


SiteFactor = WordFactor | PairFactor | GroupFactor | AntecedentFactor
Factor = SiteFactor | SentenceFactor


def words_of(factor: Factor) -> tuple[WordRef, ...]:
    """The words that a factor looks at, the one that it is about first."""
    match factor:
        case WordFactor() | SentenceFactor():
            return (factor.word,)
        case PairFactor():
            return factor.word, factor.other
        case GroupFactor():
            return factor.words
        case AntecedentFactor():
            likeliest_first = sorted(factor.candidates, key=lambda link: -link[1])
            return factor.word, *(word for word, _ in likeliest_first)


def evaluate(factor: SiteFactor, read: Callable[[WordRef], Reading | None]) -> float:
    """A factor's score for one translation of the document, worked out without the kernel."""
    match factor:
        case WordFactor():
            return factor.score(read(factor.word))
        case PairFactor():
            return factor.score(read(factor.word), read(factor.other))
        case GroupFactor():
            counts = Counter(factor.label(read(word)) for word in factor.words)
            return sum(factor.score(n) for label, n in counts.items() if label is not None)
        case AntecedentFactor():
            chosen = factor.classify(read(factor.word))
            if chosen < 0:
                return factor.other_score
            shares = (link * factor.embed(read(word)) for word, link in factor.candidates)
            hidden = sigmoid(sum(shares, factor.bias))
            logits = factor.output_weights @ hidden + factor.output_bias
            return float(logits[chosen] - np.logaddexp.reduce(logits))
