"""Training the ranker for he and she, on our own parses so that it learns the parser's habits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from docdecoder.analysis.coref.annotations import foreign_chains
from docdecoder.analysis.coref.chains import Chain, place_chains
from docdecoder.analysis.coref.identity import find_referents
from docdecoder.analysis.coref.personal import candidate_cues
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.parsers.conllu import ParsedDocument
from docdecoder.analysis.parsers.settings import ENGLISH
from docdecoder.analysis.parsers.splitting import sentence_spans
from docdecoder.analysis.syntax import Analyzer, Sentence, WordRef
from docdecoder.core.document import Span
from docdecoder.training.coreference.puzzles import Puzzle

_EXCERPT_SENTENCES = 3
_LEAST_COUNT = 4  # rarer features are left out
_L2 = 3.0
_ITERATIONS = 100


class Annotated(NamedTuple):
    sentences: Sequence[Sentence]
    chains: Sequence[Chain]


class ParsedPuzzle(NamedTuple):
    sentences: Sequence[Sentence]
    pronoun: WordRef
    candidates: list[set[WordRef]]  # the words of each
    answer: int


class Choice(NamedTuple):
    rows: list[list[str]]  # each candidate's features
    right: list[bool]


def reparse(document: ParsedDocument, analyzer: Analyzer) -> Annotated:
    sentences = analyzer.parse([sentence.text for sentence in document.sentences])
    foreign = foreign_chains(document)
    return Annotated(sentences, place_chains(foreign, sentences) if foreign else [])


def parse_puzzles(puzzles: Sequence[Puzzle], analyzer: Analyzer) -> Iterator[ParsedPuzzle]:
    split = analyzer.split([puzzle.cloze.text for puzzle in puzzles])
    for (cloze, answer), sentences in zip(puzzles, split, strict=True):
        starts = [span.start for span in sentence_spans(cloze.text, ENGLISH)]
        if pronoun := _words_within(cloze.pronoun, sentences, starts):
            candidates = [_words_within(span, sentences, starts) for span in cloze.candidates]
            yield ParsedPuzzle(sentences, min(pronoun), candidates, answer)


def _words_within(span: Span, sentences: Sequence[Sentence], starts: Sequence[int]) -> set[WordRef]:
    """A part of a name counts as its head."""
    return {
        WordRef(number, word.head if word.deprel == "flat" else index)
        for number, (sentence, start) in enumerate(zip(sentences, starts, strict=True))
        for index, word in enumerate(sentence.words)
        if span.start < start + word.end and start + word.start < span.end
    }


def excerpts(document: Annotated) -> Iterator[Annotated]:
    """Users also translate pieces of texts, in which a pronoun may have no antecedent."""
    for first in range(0, len(document.sentences), _EXCERPT_SENTENCES):
        kept = range(first, first + _EXCERPT_SENTENCES)
        chains = [tuple(WordRef(s - first, w) for s, w in c if s in kept) for c in document.chains]
        yield Annotated(document.sentences[first : kept.stop], chains)


def annotated_choices(document: Annotated) -> Iterator[Choice]:
    text = Text(document.sentences)
    referents = find_referents(text)
    chain_of = {ref: chain for chain in document.chains for ref in chain}
    for pronoun in (phrase for phrase in text if phrase.is_he_or_she):
        candidates, rows = candidate_cues(text, referents, pronoun)
        right = [phrase.ref in chain_of.get(pronoun.ref, ()) for phrase in candidates]
        yield Choice(rows, [*right, not any(right)])


def puzzle_choices(puzzle: ParsedPuzzle) -> Iterator[Choice]:
    """A puzzle says nothing of its other pronouns, so they are not among the candidates."""
    text = Text(puzzle.sentences)
    referents = find_referents(text)
    pronoun = text.phrase_at(puzzle.pronoun)
    if pronoun and pronoun.is_he_or_she:
        meant = {referents[p] for p in text if p.ref in puzzle.candidates[puzzle.answer]}
        candidates, rows = candidate_cues(text, referents, pronoun)
        kept = [at for at, phrase in enumerate(candidates) if phrase.kind != "pronoun"]
        right = [referents[candidates[at]] in meant for at in kept]
        if any(right):
            yield Choice([*(rows[at] for at in kept), rows[-1]], [*right, False])


def fit_ranker(choices: Sequence[Choice], l2: float = _L2) -> dict[str, float]:
    """Maximise the chance of picking any right candidate (Durrett and Klein 2013)."""
    rows = [row for choice in choices for row in choice.rows]
    counts = Counter(name for row in rows for name in row)
    names = sorted(name for name, count in counts.items() if count >= _LEAST_COUNT)
    column = {name: index for index, name in enumerate(names)}
    cells = [(r, column[name]) for r, row in enumerate(rows) for name in row if name in column]
    cell_rows, cell_columns = np.transpose(cells)
    sizes = [len(choice.rows) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    right = np.concatenate([choice.right for choice in choices])
    parameter = torch.zeros(len(names), dtype=torch.float64)
    weights = parameter.numpy()  # shares the parameter's memory

    def loss() -> float:
        scores = np.bincount(cell_rows, weights[cell_columns], len(rows))
        mass = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
        total, good = np.add.reduceat(mass, starts), np.add.reduceat(mass * right, starts)
        slope = mass / np.repeat(total, sizes) - mass * right / np.repeat(good, sizes)
        gradient = np.bincount(cell_columns, slope[cell_rows], len(names)) + l2 * weights
        parameter.grad = torch.from_numpy(gradient)
        return float(np.log(total / good).sum() + l2 / 2 * weights @ weights)

    torch.optim.LBFGS([parameter], max_iter=_ITERATIONS, line_search_fn="strong_wolfe").step(loss)
    return {name: float(w) for name, w in zip(names, weights, strict=True) if abs(w) > 0.01}
