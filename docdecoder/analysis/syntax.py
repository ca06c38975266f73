"""Analysed text, in the terms of Universal Dependencies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Protocol

ROOT = -1


class WordRef(NamedTuple):
    """A word's place in a document. Both numbers count from 0."""

    sentence: int
    word: int


@dataclass(frozen=True, slots=True)
class Word:
    """A surface token. Contractions such as "du" and "zum" stay one word."""

    form: str
    start: int  # character offsets into the sentence's text
    end: int
    lemma: str = ""
    upos: str = "X"
    feats: Mapping[str, str] = field(default_factory=dict)
    head: int = ROOT  # index into the sentence's words
    deprel: str = "dep"
    entity: str = ""  # named-entity type, such as PERSON


@dataclass(frozen=True)
class Sentence:
    text: str
    words: tuple[Word, ...]

    def children(self, index: int, *deprels: str) -> list[int]:
        """The dependents of a word; with `deprels`, only those in these relations."""
        return [
            child
            for child, word in enumerate(self.words)
            if word.head == index and (not deprels or word.deprel in deprels)
        ]


@cache
def read_features(written: str) -> Mapping[str, str]:
    """As CoNLL-U has them. Words share one dictionary for each combination."""
    return dict(pair.split("=", 1) for pair in written.split("|") if pair)


class Analyzer(Protocol):
    """A parser for one language."""

    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        """Cut each text into analysed sentences. Only white space falls between them."""

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        """Analyse each text as one sentence; if `tokenized`, words are what spaces separate."""

    def expect(self, texts: Sequence[str]) -> None:
        """Most of these will be parsed soon, in the place of any that were expected before."""
        return
