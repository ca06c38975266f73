"""An analyzer whose results are kept in the result cache."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import Any

from docdecoder.analysis.parsers.registry import open_parser
from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.syntax import Sentence, Word, read_features
from docdecoder.core.cache import ResultCache

_REVISION = 4  # goes up when tokens or the conversions to Universal Dependencies change
_TEXTS_AT_ONCE = 64  # between them the parser is free for others, and a request can be cancelled


class CachedAnalyzer:
    """The parser itself is loaded only when a text is new."""

    def __init__(self, settings: ParserSettings, name: str, cache: ResultCache) -> None:
        self._parser = partial(open_parser, settings, name)
        self._kind = f"{_REVISION} {name} {settings.language}"
        self._cache = cache

    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        def work(missing: list[str]) -> Iterator[Any]:
            for chunk in _chunks(missing):
                yield from (
                    list(map(_pack, sentences)) for sentences in self._parser().split(chunk)
                )

        packed = self._cache.compute(f"split {self._kind}", texts, work)
        return [[_unpack(sentence) for sentence in sentences] for sentences in packed]

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        def work(missing: list[str]) -> Iterator[Any]:
            for chunk in _chunks(missing):
                yield from map(_pack, self._parser().parse(chunk, tokenized=tokenized))

        kind = f"parse {self._kind} {tokenized=}"
        return [_unpack(sentence) for sentence in self._cache.compute(kind, texts, work)]


def _chunks(texts: list[str]) -> Iterator[list[str]]:
    return (texts[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))


def _pack(sentence: Sentence) -> list[Any]:
    return [
        sentence.text,
        *(
            (w.form, w.start, w.end, w.lemma, w.upos, _features(w), w.head, w.deprel, w.entity)
            for w in sentence.words
        ),
    ]


def _features(word: Word) -> str:
    return "|".join(map("=".join, word.feats.items()))


def _unpack(packed: list[Any]) -> Sentence:
    text, *words = packed
    fields = ((*w[:5], read_features(w[5]), *w[6:]) for w in words)
    return Sentence(text, tuple(starmap(Word, fields)))
