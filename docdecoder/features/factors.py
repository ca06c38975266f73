"""The kinds of factor that a feature is made of.

A factor scores how some source words are translated. Its functions get the `Reading` of each
word's translation, or None where the word has none. They run before the search, once for each
distinct reading, to fill the kernel's tables. Scores are unweighted; higher is better.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from docdecoder.analysis.syntax import WordRef
from docdecoder.morphology.forms import Reading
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
    classify: Callable[[Reading | None], int]  # -1 scores `other_score`
    other_score: float
    candidates: tuple[tuple[WordRef, float], ...]  # with the weights of their links
    embed: Callable[[Reading | None], Floats]  # [hidden] a candidate's share of the hidden input
    bias: Floats  # [hidden] the source context's share
    output_weights: Floats  # [classes, hidden]
    output_bias: Floats  # [classes]
    reason: str = ""  # {other} stands for the likeliest candidate's translation


Factor = WordFactor | PairFactor | GroupFactor | AntecedentFactor
