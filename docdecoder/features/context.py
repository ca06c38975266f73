"""What a feature is, and what it may know of a document."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

from docdecoder.analysis.english.entities import Anaphor, Person
from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.features.factors import Factor
from docdecoder.formats.side.glossary import GlossaryEntry
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Edit, Morphology, Reading
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.profiles import Method

_Value = TypeVar("_Value")


@dataclass
class FeatureContext:
    """An analysed English document. People and anaphors are looked for when first asked for."""

    language: str  # of the translation
    sentences: Sequence[Sentence]
    method: Method
    glossary: Sequence[GlossaryEntry]
    find_people: Callable[[], Sequence[Person]]
    find_anaphors: Callable[[], Sequence[Anaphor]]
    read_seed: Callable[[WordRef], Reading | None]  # how the seed translates a word
    cache: ResultCache = field(default_factory=ResultCache.disabled)
    _known: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False)

    def once(self, find: Callable[["FeatureContext"], _Value]) -> _Value:
        """What follows from the English and the seeds need not be found again in each round."""
        if find not in self._known:
            self._known[find] = find(self)
        value: _Value = self._known[find]
        return value

    @property
    def target(self) -> Language:
        return language_of(self.language)

    @cached_property
    def people(self) -> Sequence[Person]:
        return self.find_people()

    @cached_property
    def anaphors(self) -> Sequence[Anaphor]:
        return self.find_anaphors()

    def places(self) -> Iterator[WordRef]:
        for number, sentence in enumerate(self.sentences):
            yield from (WordRef(number, index) for index in range(len(sentence.words)))

    def word(self, place: WordRef) -> Word:
        return self.sentences[place.sentence].words[place.word]


class WordLink(NamedTuple):
    """How a source word is tied to the target word that stands for it."""

    target: int | None = None
    probability: float = 0.0  # by the aligner
    affinity: float = 0.0  # of the two words, wherever they stand; 1 is chance
    is_unexpected: bool = False  # the source word is common, and never seen translated so
    shared: frozenset[int] = frozenset()  # other source words that the target word translates too


class Translations(Protocol):
    """How the source words are translated so far. None stands for no translation."""

    def current(self, word: WordRef) -> Reading | None:
        """In the best document found."""

    def sentence(self, index: int) -> Sentence:
        """A sentence of the best document found."""

    def link(self, word: WordRef) -> WordLink:
        """In the best document found."""


@dataclass(frozen=True)
class Wish:
    """A request for another translation of a word. It puts the word's sentence at stake."""

    word: WordRef
    # Makes the change, given the target sentence and the index of the word's translation.
    # Without it, only the seed's other hypotheses are tried.
    edit: Callable[[Morphology, Sentence, int], Edit | None] | None = None
    together: Hashable | None = None  # a sentence's wishes with one such key make one variant
    risk: float = 0.05  # nats that the change is taken to cost when no model can judge it
    covers: tuple[int, ...] = ()  # other source words, whose translations the edit makes needless


def _nothing(context: FeatureContext, translations: Translations) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Feature:
    """A document-level feature: `factors` score translations, `wishes` ask for better ones."""

    name: str
    summary: str
    factors: Callable[[FeatureContext], Iterable[Factor]]
    wishes: Callable[[FeatureContext, Translations], Iterable[Wish]] = _nothing
    warnings: Callable[[FeatureContext, Translations], Iterable[str]] = _nothing  # of the result
