"""Another tool's analysis of the input: a CoNLL-U parse, or CoreNLP's coreference."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from docdecoder.analysis.coref.chains import Chain, ForeignChains, match_tokens, place_chains
from docdecoder.analysis.coref.corenlp import read_corenlp
from docdecoder.analysis.parsers.conllu import ParsedDocument, read_conllu
from docdecoder.analysis.syntax import ROOT, Analyzer, Sentence, Word, WordRef
from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines

_LEAST_MATCHED = 0.8  # tools respell quotes and drop markup, but the words have to be the same


@dataclass(frozen=True)
class Annotations:
    """What a file says of one document."""

    path: str
    sentences: tuple[Sentence, ...] | None  # None if it has no parse
    coreference: ForeignChains | None

    def analyzer(self, fallback: Analyzer) -> Analyzer:
        return _StoredAnalyzer(self.path, self.sentences) if self.sentences else fallback

    def chains(self, sentences: Sequence[Sentence]) -> list[Chain] | None:
        if self.coreference is None:
            return None
        places = match_tokens(self.coreference.tokens, sentences)
        if sum(place is not None for place in places) < _LEAST_MATCHED * len(places):
            raise InputError(self.path, None, "its words are not those of the input")
        return place_chains(self.coreference, sentences)


def read_annotations(path: FilePath) -> list[Annotations]:
    """One for each document. The file's first character tells its format."""
    opening = next((line.lstrip() for line in iter_lines(path) if line.strip()), None)
    if opening is None:
        raise InputError(path, None, "the file is empty")
    if opening.startswith(("<", "{")):
        return [Annotations(str(path), None, read_corenlp(path))]
    return [
        Annotations(str(path), tuple(document.sentences), foreign_chains(document))
        for document in read_conllu(path)
    ]


def foreign_chains(document: ParsedDocument) -> ForeignChains | None:
    """A treebank's chains, ready to be placed on another parse of its text."""
    if document.chains is None:
        return None
    starts = [0, *accumulate(len(sentence.words) for sentence in document.sentences)]
    return ForeignChains(
        [word.form for sentence in document.sentences for word in sentence.words],
        [[starts[s] + w for s, w in chain] for chain in document.chains],
    )


def _squeeze(text: str) -> str:
    return "".join(text.split())


class _StoredAnalyzer(Analyzer):
    """Finds each text among the stored words. White space may differ, and nothing else."""

    def __init__(self, path: str, sentences: Sequence[Sentence]) -> None:
        self._path = path
        self._sentences = sentences
        self._refs = [
            WordRef(s, w) for s, one in enumerate(sentences) for w in range(len(one.words))
        ]
        forms = [_squeeze(self._word(ref).form) for ref in self._refs]
        self._letters = "".join(forms)
        self._starts = [0, *accumulate(map(len, forms))]
        self._boundaries = set(self._starts)
        self._cursor = 0  # texts come in order, so a repeated one gets its own parse

    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        return [self._split(text) for text in texts]

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        sentences = [self._sentence(text, self._locate(text), 0) for text in texts]
        for sentence in sentences if tokenized else ():
            if [word.form for word in sentence.words] != sentence.text.split():
                cause = f"its tokens are not those of '{sentence.text[:60]}'"
                raise InputError(self._path, None, cause)
        return sentences

    def _split(self, text: str) -> list[Sentence]:
        sentences = []
        for _, group in groupby(self._locate(text), key=lambda found: found[0].sentence):
            words = list(group)
            start, end = words[0][1], words[-1][2]
            sentences.append(self._sentence(text[start:end], words, start))
        return sentences

    def _word(self, ref: WordRef) -> Word:
        return self._sentences[ref.sentence].words[ref.word]

    def _locate(self, text: str) -> list[tuple[WordRef, int, int]]:
        """The stored words that make up a text, with their offsets in it."""
        offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
        letters = _squeeze(text)
        start = self._find(letters, self._cursor)
        start = self._find(letters, 0) if start < 0 else start
        if start < 0:
            raise InputError(self._path, None, f"it has no parse of '{text.strip()[:60]}'")
        self._cursor = start + len(letters)
        starts = self._starts
        return [
            (self._refs[at], offsets[starts[at] - start], offsets[starts[at + 1] - start - 1] + 1)
            for at in range(bisect_left(starts, start), bisect_left(starts, self._cursor))
        ]

    def _find(self, letters: str, start: int) -> int:
        while (start := self._letters.find(letters, start)) >= 0:
            if {start, start + len(letters)} <= self._boundaries:
                break
            start += 1
        return start

    def _sentence(
        self, text: str, found: Sequence[tuple[WordRef, int, int]], offset: int
    ) -> Sentence:
        """One tree. Words whose heads lie outside it, or that are further roots, join the first."""
        index_of = {ref: index for index, (ref, _, _) in enumerate(found)}
        words: list[Word] = []
        root = ROOT
        for ref, start, end in found:
            word = self._word(ref)
            head, deprel = index_of.get(WordRef(ref.sentence, word.head)), word.deprel
            if head is None:
                head, deprel = root, "root" if root == ROOT else "parataxis"
                root = len(words) if root == ROOT else root
            start, end = start - offset, end - offset
            words.append(
                replace(word, form=text[start:end], start=start, end=end, head=head, deprel=deprel)
            )
        return Sentence(text, tuple(words))
