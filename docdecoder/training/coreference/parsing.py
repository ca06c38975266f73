"""Annotated texts and puzzles on our own parses, so that the models learn the parser's habits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docdecoder.analysis.coref.annotations import foreign_chains
from docdecoder.analysis.coref.chains import Chain, place_chains
from docdecoder.analysis.parsers.conllu import ParsedDocument
from docdecoder.analysis.parsers.settings import ENGLISH
from docdecoder.analysis.parsers.splitting import sentence_spans
from docdecoder.analysis.syntax import Analyzer, Sentence, WordRef
from docdecoder.core.document import Span
from docdecoder.training.coreference.puzzles import Puzzle


class Annotated(NamedTuple):
    sentences: Sequence[Sentence]
    chains: Sequence[Chain]


class ParsedPuzzle(NamedTuple):
    sentences: Sequence[Sentence]
    pronoun: WordRef
    candidates: list[set[WordRef]]  # the words of each
    answer: int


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
