"""What a feature is, and what it may know of a document."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from docdecoder.analysis.coref.resolvers import Resolver
from docdecoder.analysis.coref.thing_cues import ANAPHORS, POSSESSIVE
from docdecoder.analysis.english.entities import Anaphor, Person
from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.document import Document, GlossaryEntry
from docdecoder.core.project import Project
from docdecoder.features.factors import Factor
from docdecoder.features.method import Method
from docdecoder.languages.base import Language
from docdecoder.languages.forms import Morphology, Reading
from docdecoder.languages.registry import language_of
from docdecoder.seeds.units import Unit

_Value = TypeVar("_Value")


@dataclass
class FeatureContext:
    """An analysed English document. People and anaphors are looked for when first asked for."""

    language: str  # of the translation
    resolver: Resolver
    method: Method
    project: Project  # with the flags in it
    read_seed: Callable[[WordRef], Reading | None]  # how the seed translates a word
    document: Document = field(default_factory=lambda: Document("", ()))
    units: Sequence[Unit] = ()  # for each sentence
    # Those of some words whose translations show a gender, or may come to.
    gendered: Callable[[Sequence[WordRef]], Iterable[WordRef]] = list
    _known: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.sentences = self.resolver.discourse.sentences

    def once(self, find: Callable[["FeatureContext"], _Value]) -> _Value:
        """What follows from the English and the seeds need not be found again in each round."""
        if find not in self._known:
            self._known[find] = find(self)
        value: _Value = self._known[find]
        return value

    @property
    def glossary(self) -> Sequence[GlossaryEntry]:
        return self.project.glossary

    @property
    def quotes(self) -> str:
        """The style that the user has stated, "keep" or "auto"; empty if no mark may change."""
        return "auto" if self.project.quotes.found else self.project.quotes.style

    @property
    def target(self) -> Language:
        return language_of(self.language)

    @cached_property
    def people(self) -> Sequence[Person]:
        return self.resolver.people()

    @cached_property
    def anaphors(self) -> Sequence[Anaphor]:
        return self.resolver.anaphors(set(self._pronouns()))

    @cached_property
    def gendered_anaphors(self) -> Sequence[Anaphor]:
        return self.resolver.anaphors(set(self.gendered(self._pronouns())))

    def _pronouns(self) -> list[WordRef]:
        """Less any "its" that agrees with what is owned, in this language."""
        forms = (*ANAPHORS, POSSESSIVE) if self.target.pronouns.possessives else ANAPHORS
        return [place for place in self.places() if self.word(place).form.lower() in forms]

    @property
    def people_found(self) -> Sequence[Person]:
        """None unless a feature has asked for them."""
        return self.people if "people" in vars(self) else ()

    def antecedents(self, place: WordRef) -> Sequence[tuple[WordRef, float]]:
        return self.once(_antecedents).get(place, ())

    def places(self) -> Iterator[WordRef]:
        for number, sentence in enumerate(self.sentences):
            yield from (WordRef(number, index) for index in range(len(sentence.words)))

    def word(self, place: WordRef) -> Word:
        return self.sentences[place.sentence].words[place.word]


def _antecedents(context: FeatureContext) -> dict[WordRef, Sequence[tuple[WordRef, float]]]:
    return {anaphor.word: anaphor.antecedents for anaphor in context.anaphors}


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

    def is_typed(self, word: WordRef) -> bool:
        """Whether the user has typed its translation, in the place of the seed's."""

    def text(self, index: int) -> str:
        """A sentence of the best document found, which takes no parse."""

    def sentence(self, index: int) -> Sentence:
        """The same, parsed."""

    def link(self, word: WordRef) -> WordLink:
        """In the best document found."""

    def link_probabilities(self, index: int) -> np.ndarray:
        """[source word, target word] of a sentence of that."""


@dataclass(frozen=True)
class Wish:
    """A request for another translation of a word. Only sentences with a wish are searched."""

    word: WordRef
    # Gives each (start, end, new text), from the target sentence and the translation's index there.
    # Without it, only the seed's other hypotheses are tried.
    edit: Callable[[Morphology, Sentence, int], Iterable[tuple[int, int, str]] | None] | None = None
    together: Hashable | None = None  # a sentence's wishes with one such key make one variant
    risk: float = 0.05  # nats that the change is taken to cost when no model can judge it
    covers: tuple[int, ...] = ()  # other source words, whose translations the edit makes needless
    # That the edit is an improvement. With one, the edit is a finding like a built-in feature's.
    probability: float | None = None
    reason: str = ""  # for that finding; {word} stands for the new translation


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
    is_plugin: bool = field(default=False, kw_only=True)  # set as it is loaded
