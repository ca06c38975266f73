"""What a plug-in is handed. Whatever else these objects have is private."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol

from docdecoder.analysis.syntax import WordRef
from docdecoder.languages.forms import Edit, Gender, Number


class WordView(Protocol):
    """A word in the terms of Universal Dependencies."""

    @property
    def form(self) -> str: ...
    @property
    def lemma(self) -> str: ...
    @property
    def upos(self) -> str: ...
    @property
    def feats(self) -> Mapping[str, str]: ...
    @property
    def head(self) -> int: ...  # an index into the sentence's words; -1 for the root
    @property
    def deprel(self) -> str: ...
    @property
    def start(self) -> int: ...  # character offsets into the sentence's text
    @property
    def end(self) -> int: ...


class SentenceView(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def words(self) -> Sequence[WordView]: ...


class ReadingView(Protocol):
    """A source word's translation, with its grammar. None stands for unknown or unmarked."""

    @property
    def form(self) -> str: ...
    @property
    def lemma(self) -> str: ...
    @property
    def upos(self) -> str: ...
    @property
    def gender(self) -> Gender | None: ...
    @property
    def number(self) -> Number | None: ...


class DocumentView(Protocol):
    """The English document."""

    @property
    def language(self) -> str: ...  # of the translation
    def places(self) -> Iterator[WordRef]: ...
    def word(self, place: WordRef, /) -> WordView: ...
    def antecedents(self, place: WordRef, /) -> Sequence[tuple[WordRef, float]]:
        """The nouns that an it, they or them may stand for, with probabilities."""


class TranslationView(Protocol):
    """The best translation found so far."""

    def current(self, place: WordRef, /) -> ReadingView | None: ...
    def sentence(self, index: int, /) -> SentenceView: ...


class Inflector(Protocol):
    """Each edit is complete, with everything that agrees, or else None.

    It takes the sentence that it was handed with, and the index of a word in that.
    """

    def regender_person(self, sentence: Any, index: int, gender: Gender, /) -> Edit | None: ...
    def regender_pronoun(self, sentence: Any, index: int, gender: Gender, /) -> Edit | None: ...
    def replace_noun(self, sentence: Any, index: int, term: str, /) -> Edit | None: ...
