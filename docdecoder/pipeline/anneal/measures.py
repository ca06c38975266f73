"""Features of single sentences, for seeds that are not phrase tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from docdecoder.languages.tokens import escape
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.differences import differences
from docdecoder.search.ngram.model import NgramModel

Measure = Callable[[Candidate, Candidate], float]  # of a candidate, given its sentence's seed


def _word_penalty(candidate: Candidate, seed: Candidate) -> float:
    return -len(candidate.text.split())


def _phrase_penalty(candidate: Candidate, seed: Candidate) -> float:
    return len(differences(seed.text, candidate.text))


def _distortion(candidate: Candidate, seed: Candidate) -> float:
    """Minus the jumps through the source, when its words are visited in the target's order."""
    in_target_order = sorted(candidate.links, key=lambda link: link[::-1])
    visited = dict.fromkeys([-1, *(source for source, _ in in_target_order)])
    return -sum(abs(after - before - 1) for before, after in pairwise(visited))


MEASURES: dict[str, Measure] = {
    "word-penalty": _word_penalty,
    "phrase-penalty": _phrase_penalty,
    "distortion": _distortion,
}


def reranks_every_sentence(weights: Mapping[str, float]) -> bool:
    """Whether a feature is on that can prefer another hypothesis where nothing is wrong."""
    anywhere = any(weights.get(name) for name in ("lm", "word-penalty", "distortion"))
    return anywhere or weights.get("phrase-penalty", 0) > 0  # below 0 it only favours the seed


@dataclass(frozen=True)
class WordModel:
    """An n-gram model with the tokenizer that its text went through."""

    model: NgramModel
    split: Callable[[str], list[str]]

    def tokenize(self, text: str) -> list[str]:
        """Spelt as the model has them: with Moses's escapes or without."""
        return [word if word in self.model else escape(word) for word in self.split(text)]

    def score(self, text: str) -> float:
        return self.model.score(self.tokenize(text))
