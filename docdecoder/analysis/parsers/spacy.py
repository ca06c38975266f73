"""spaCy's pipelines behind the `Analyzer` interface."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex
from spacy.tokens import Doc

from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.parsers.spacy_loading import load_pipeline
from docdecoder.analysis.parsers.splitting import UNBREAKABLE, SplittingAnalyzer
from docdecoder.analysis.syntax import Sentence, read_features
from docdecoder.analysis.trees import Node, join_roots, to_words
from docdecoder.core.downloads import fetch_spacy_pipeline
from docdecoder.core.errors import ModelError, first_line

_BATCH_SENTENCES = 64  # larger batches are no faster and take more memory
_REMEMBERED_RUNS = 1 << 15
_NON_SPACE = regex.compile(r"[^\s\x1c-\x1f]+")
_NUMBER_PLACEHOLDER = regex.compile(r"%.*[difu]")
_LONGEST_WORD = 200  # spaCy's tokenizer takes quadratic time on longer runs of punctuation


class _Token(NamedTuple):
    start: int
    end: int
    shown: str  # what the parser reads
    norm: str = ""  # spaCy's normal form, where its tokenizer set one


class SpacyAnalyzer(SplittingAnalyzer):
    def __init__(self, settings: ParserSettings) -> None:
        super().__init__(settings)
        folder = fetch_spacy_pipeline(settings.spacy_pipeline)
        try:
            self._pipeline, self._lemmatize = load_pipeline(folder, settings)
        except (OSError, ValueError) as error:
            raise ModelError(
                f"cannot load {folder} ({first_line(error)}); delete it to download it again"
            ) from error
        self._lock = threading.Lock()  # the vocabulary grows as texts are read
        self._cut = lru_cache(_REMEMBERED_RUNS)(self._cut_run)

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        with self._lock:
            tokens = {text: list(self._tokenize(text, tokenized)) for text in dict.fromkeys(texts)}
            docs = self._pipeline.pipe(map(self._doc, tokens.values()), batch_size=_BATCH_SENTENCES)
            sentences = {
                text: self._sentence(text, tokens[text], self._lemmatize(doc))
                for text, doc in zip(tokens, docs, strict=True)
            }
        return [sentences[text] for text in texts]

    def _tokenize(self, text: str, tokenized: bool) -> Iterator[_Token]:
        if tokenized:
            for word in _NON_SPACE.finditer(text):
                yield _Token(word.start(), word.end(), word[0].replace("’", "'"))
            return
        start = 0
        for atom in UNBREAKABLE.finditer(text):
            yield from self._plain_tokens(text, start, atom.start())
            # The parser does better with a stand-in than with a placeholder's punctuation.
            stand_in = "2" if _NUMBER_PLACEHOLDER.fullmatch(atom[0]) else "X"
            yield _Token(atom.start(), atom.end(), stand_in)
            start = atom.end()
        yield from self._plain_tokens(text, start, len(text))

    def _plain_tokens(self, text: str, start: int, end: int) -> Iterator[_Token]:
        for run in _NON_SPACE.finditer(text, start, end):
            if len(run[0]) > _LONGEST_WORD:
                yield _Token(run.start(), run.end(), "X")
                continue
            for first, stop, shown, norm in self._cut(run[0]):
                yield _Token(run.start() + first, run.start() + stop, shown, norm)

    def _cut_run(self, run: str) -> list[_Token]:
        tokens, pattern = [], self._settings.enclitics
        for token in self._pipeline.tokenizer(run.replace("’", "'")):
            start, end = token.idx, token.idx + len(token)
            if pattern and (enclitic := regex.search(pattern, token.text, pos=2)):
                cut = start + enclitic.start()
                tokens.append(_Token(start, cut, token.text[: enclitic.start()]))
                tokens.append(_Token(cut, end, enclitic[0]))
            else:
                tokens.append(_Token(start, end, *map(_unhyphenated, (token.text, token.norm_))))
        return tokens

    def _doc(self, tokens: Sequence[_Token]) -> Doc:
        doc = Doc(
            self._pipeline.vocab,
            words=[token.shown for token in tokens],
            spaces=[
                index + 1 < len(tokens) and tokens[index + 1].start > token.end
                for index, token in enumerate(tokens)
            ],
            sent_starts=[index == 0 for index in range(len(tokens))],
        )
        for word, token in zip(doc, tokens, strict=True):
            if token.norm:
                word.norm_ = token.norm
        return doc

    def _sentence(self, text: str, tokens: Sequence[_Token], doc: Doc) -> Sentence:
        nodes = []
        for word, token in zip(doc, tokens, strict=True):
            form = text[token.start : token.end]
            is_itself = len(form) == len(token.shown) and word.lemma_ not in ("", "--")
            lemma = word.lemma_ if is_itself else form
            upos = word.pos_ if word.pos_ not in ("", "SPACE") else "X"
            feats = read_features(str(word.morph))
            node = Node(word.i, form, lemma, upos, word.tag_, feats, word.dep_, word.ent_type_)
            nodes.append(node)
        for word, node in zip(doc, nodes, strict=True):
            if word.head.i != word.i:
                node.attach(nodes[word.head.i])
        join_roots(nodes)
        if convert := self._settings.convert:
            convert(nodes)
        return Sentence(text, to_words(nodes, [token[:2] for token in tokens]))


def _unhyphenated(word: str) -> str:
    return word.replace("\u00ad", "") or word
