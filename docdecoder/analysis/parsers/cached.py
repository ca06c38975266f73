"""An analyzer whose results are kept in the result cache."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, starmap
from sys import intern
from typing import Any

from docdecoder.analysis.parsers.registry import open_parser
from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.syntax import Analyzer, Sentence, Word, read_features
from docdecoder.core.cache import ResultCache
from docdecoder.core.crew import Crew, Errand

_REVISION = 4  # goes up when tokens or the conversions to Universal Dependencies change
_TEXTS_AT_ONCE = 64  # between them the parser is free for others, and a request can be cancelled
_SHARED_PARSER = "spacy"  # Stanza's models are too large for each helper to load


class CachedAnalyzer(Analyzer):
    """The parser itself is loaded only when a text is new."""

    def __init__(
        self, settings: ParserSettings, name: str, cache: ResultCache, crew: Crew | None = None
    ) -> None:
        self._parser = partial(open_parser, settings, name)
        self._kind = f"{_REVISION} {name} {settings.language}"
        self._cache = cache
        self._crew = crew if crew and name == _SHARED_PARSER else Crew()
        self._expected: dict[str, Errand[dict[str, Any]]] = {}

    def split(self, texts: Sequence[str]) -> list[list[Sentence]]:
        def work(missing: list[str]) -> Iterator[Any]:
            return chain.from_iterable(
                self._crew.map(partial(_split, self._parser), _chunks(missing))
            )

        packed = self._cache.compute(f"split {self._kind}", texts, work)
        return [[_unpack(sentence) for sentence in sentences] for sentences in packed]

    def parse(self, texts: Sequence[str], *, tokenized: bool = False) -> list[Sentence]:
        def work(missing: list[str]) -> Iterator[Any]:
            expected = {} if tokenized else self._expected
            errands = {text: expected[text] for text in missing if text in expected}
            errands |= self._errands([one for one in missing if one not in errands], tokenized)
            answers = self._crew.results(list(dict.fromkeys(errands[text] for text in missing)))
            found: dict[str, Any] = {}
            for text in missing:
                if text not in found:
                    found |= next(answers)
                yield found[text]

        packed = self._cache.compute(self._parse_kind(tokenized), texts, work)
        return [_unpack(sentence) for sentence in packed]

    def expect(self, texts: Sequence[str]) -> None:
        for errand in self._expected.values():
            errand.drop()
        wanted = dict.fromkeys(texts if self._crew.is_hired else ())
        self._expected = self._errands(self._cache.lacking(self._parse_kind(False), wanted), False)
        self._crew.send(list(dict.fromkeys(self._expected.values())))

    def _parse_kind(self, tokenized: bool) -> str:
        return f"parse {self._kind} {tokenized=}"

    def _errands(self, texts: list[str], tokenized: bool) -> dict[str, Errand[dict[str, Any]]]:
        errands = ((own, Errand(_parse, self._parser, own, tokenized)) for own in _chunks(texts))
        return {text: errand for own, errand in errands for text in own}


def _split(parser: Callable[[], Analyzer], texts: list[str]) -> list[Any]:
    return [list(map(_pack, sentences)) for sentences in parser().split(texts)]


def _parse(parser: Callable[[], Analyzer], texts: list[str], tokenized: bool) -> dict[str, Any]:
    return dict(zip(texts, map(_pack, parser().parse(texts, tokenized=tokenized)), strict=True))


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
    # Most of these strings recur, and a long text would otherwise hold each thousands of times.
    fields = (
        (
            intern(form),
            a,
            b,
            intern(lemma),
            intern(upos),
            read_features(feats),
            head,
            *map(intern, rest),
        )
        for form, a, b, lemma, upos, feats, head, *rest in words
    )
    return Sentence(text, tuple(starmap(Word, fields)))
