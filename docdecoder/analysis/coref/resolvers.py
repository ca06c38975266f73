"""The one source of antecedents and people for every feature."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from docdecoder.analysis.coref.anaphors import Things, find_anaphors
from docdecoder.analysis.coref.annotations import Annotations
from docdecoder.analysis.coref.candidates import agreeing_phrases, all_phrases
from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.minilm import SmallEncoder
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.roberta import LargeEncoder
from docdecoder.analysis.english.entities import Anaphor, Person
from docdecoder.analysis.english.people import Cast
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.speech.exchanges import Exchange
from docdecoder.analysis.speech.turns import Line
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.project import Character


@dataclass(frozen=True)
class Discourse:
    """An English document with what is known beside its words."""

    sentences: Sequence[Sentence]
    people: Sequence[Character] = ()
    lines: Sequence[Line] = ()  # by sentence
    annotations: Annotations | None = None
    reader: Reader = field(default_factory=Reader)

    @cached_property
    def text(self) -> Text:
        return Text(self.sentences)


class Resolver(Protocol):
    """Who and what one document's mentions stand for. Nothing is resolved until it is asked for."""

    discourse: Discourse

    @property
    def cast(self) -> Cast: ...

    @property
    def is_screened(self) -> bool:
        """Whether it takes less care where the translation bears it out."""
        return False

    def people(self) -> Sequence[Person]: ...

    def exchange(self, word: WordRef) -> Exchange:
        """Who says a word to whom."""

    def anaphors(self, among: Container[WordRef] | None = None) -> Sequence[Anaphor]:
        """Each it, its, they and them that may stand for a noun. Asking for fewer costs less."""

    def candidates(self, pronoun: WordRef, *, agreeing: bool) -> Sequence[WordRef]:
        """The phrases before a pronoun, nearest first, for a model that weighs them itself."""
        return (agreeing_phrases if agreeing else all_phrases)(self.discourse.sentences, pronoun)


@dataclass
class OwnResolver(Resolver):
    discourse: Discourse

    @cached_property
    def _chains(self) -> Sequence[Chain] | None:
        """Another tool's, which take the place of our ranking."""
        return None

    @property
    def _reader(self) -> Reader:
        return self.discourse.reader

    @property
    def is_screened(self) -> bool:
        return self._reader.screen is not None and self._chains is None

    @cached_property
    def cast(self) -> Cast:
        own = self.discourse
        return Cast(own.text, own.people, own.lines, self._chains, self._reader)

    def people(self) -> Sequence[Person]:
        return self.cast.people(self.anaphors)

    def exchange(self, word: WordRef) -> Exchange:
        return self.cast.participants.exchange(word)

    def anaphors(self, among: Container[WordRef] | None = None) -> Sequence[Anaphor]:
        if self._chains is None:
            return self._things.anaphors(among)
        found = find_anaphors(self.discourse.sentences, chains=self._chains)
        return [one for one in found if among is None or one.word in among]

    @cached_property
    def _things(self) -> Things:
        return Things(self.discourse.text, self._reader)


class LargeResolver(OwnResolver):
    @property
    def _reader(self) -> Reader:
        return self.discourse.reader.only(LargeEncoder)


class SmallResolver(OwnResolver):
    @property
    def _reader(self) -> Reader:
        return self.discourse.reader.only(SmallEncoder)


class StanzaResolver(OwnResolver):
    @cached_property
    def _chains(self) -> Sequence[Chain]:
        from docdecoder.analysis.parsers.stanza import stanza_chains

        return stanza_chains(self.discourse.sentences)


class AnnotationResolver(OwnResolver):
    @cached_property
    def _chains(self) -> Sequence[Chain] | None:
        annotations = self.discourse.annotations
        return annotations.chains(self.discourse.sentences) if annotations else None


RESOLVERS = {
    "own": OwnResolver,
    "small": SmallResolver,
    "large": LargeResolver,
    "stanza": StanzaResolver,
    "annotations": AnnotationResolver,
}
