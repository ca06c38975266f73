"""The part of `Morphology` that is the same in every language."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from docdecoder.analysis.syntax import Sentence
from docdecoder.languages.forms import Edit, Gender, Number, Reading
from docdecoder.languages.inflection.lexicon import Lexicon
from docdecoder.languages.inflection.rewrite import Rewrite, match_capitals
from docdecoder.languages.inflection.view import View, normalize
from docdecoder.languages.inflection.wordlist import CACHED_WORDS

Forms = dict[int, str]  # new forms, by place in the view


class SentenceGrammar(ABC):
    """One sentence's agreement, in one language."""

    view: View

    @abstractmethod
    def read(self, index: int) -> Reading: ...

    @abstractmethod
    def person_forms(self, index: int, gender: Gender) -> Forms | None:
        """The form, changed or not, of each word that shows a person's gender."""

    @abstractmethod
    def pronoun_forms(self, index: int, gender: Gender) -> Forms | None: ...

    @abstractmethod
    def put_term(self, index: int, term: str) -> Rewrite | None: ...

    @abstractmethod
    def put_word(self, index: int, term: str, upos: str) -> Rewrite | None: ...

    @abstractmethod
    def spell(self, rewrite: Rewrite) -> None:
        """Elide and contract, or undo that, around the words that change."""


AnyLexicon = TypeVar("AnyLexicon", bound=Lexicon)


class Reinflector:
    def __init__(
        self,
        lexicon: AnyLexicon,
        grammar_class: Callable[[View, AnyLexicon], SentenceGrammar],
        view_class: type[View] = View,
    ) -> None:
        self.lexicon: Lexicon = lexicon
        self.read_alone = lru_cache(CACHED_WORDS)(self._read_alone)
        self._analyze = lambda view: grammar_class(view, lexicon)
        self._view_class = view_class
        self._last: tuple[Sentence, SentenceGrammar] | None = None  # calls come in runs

    def read(self, sentence: Sentence, index: int) -> Reading:
        grammar = self._grammar(sentence)
        place = grammar.view.locate(index)
        reading = grammar.read(place)._replace(form=sentence.words[index].form)
        return reading._replace(gender="Neut") if place in grammar.view.neutral else reading

    def regender_person(
        self, sentence: Sentence, index: int, gender: Gender, *, singular: bool = False
    ) -> Edit | None:
        grammar = self._grammar_with_number(sentence, index, "Sing" if singular else None)
        place = grammar.view.locate(index)
        reading = grammar.read(place)
        if singular and reading.upos == "NOUN" and _is_plural(reading, self.read(sentence, index)):
            return None
        if gender == "Neut":
            return _finish(grammar, self._neutral_forms(grammar, place))
        return _finish(grammar, grammar.person_forms(place, gender))

    def regender_pronoun(
        self, sentence: Sentence, index: int, gender: Gender, *, is_subject: bool | None = None
    ) -> Edit | None:
        grammar = self._grammar(sentence)
        if is_subject is not None:
            view = self._view(sentence)
            view.subjects[view.locate(index)] = is_subject
            grammar = self._analyze(view)
        return _finish(grammar, grammar.pronoun_forms(grammar.view.locate(index), gender))

    def replace_noun(
        self, sentence: Sentence, index: int, term: str, *, number: Number | None = None
    ) -> Edit | None:
        grammar = self._grammar_with_number(sentence, index, number)
        if grammar.read(grammar.view.locate(index)).clashes:  # "die Fenster" is no singular
            grammar = self._grammar(sentence)
        term = " ".join(term.split())
        rewrite = grammar.put_term(grammar.view.locate(index), term) if term else None
        return _spelt(grammar, rewrite)

    def replace_word(self, sentence: Sentence, index: int, term: str, upos: str) -> Edit | None:
        grammar = self._grammar(sentence)
        term = " ".join(normalize(term).split())
        return _spelt(grammar, grammar.put_word(grammar.view.locate(index), term, upos))

    def knows(self, form: str) -> bool:
        word = normalize(form)
        return self.lexicon.knows(word) or bool(self.lexicon.masculine_of_neutral(word))

    def other_genders(self, form: str) -> tuple[str, ...]:
        written = normalize(form)
        listed = (word for word, _ in self.lexicon.user.masculines_of(written))
        word = (any(listed) and self.lexicon.masculine_of_neutral(written)) or written
        others = self.lexicon.counterparts(word)
        pairs = [pair for other in others or [word] for pair in ((word, other), (other, word))]
        neutrals = [self.lexicon.user.neutral(*pair) for pair in pairs]
        found = dict.fromkeys([word, *others, *neutrals])
        return tuple(match_capitals(form, other) for other in found if other and other != written)

    def _read_alone(self, form: str) -> Reading:
        word = normalize(form)
        masculine = not self.lexicon.is_standard(word) and self.lexicon.masculine_of_neutral(word)
        reading = self.lexicon.read(masculine or word, form[:1].isupper())._replace(form=form)
        return reading._replace(gender="Neut") if masculine else reading

    def _grammar(self, sentence: Sentence) -> SentenceGrammar:
        last = self._last
        if last is None or last[0] is not sentence:
            last = self._last = sentence, self._analyze(self._view(sentence))
        return last[1]

    def _grammar_with_number(
        self, sentence: Sentence, index: int, number: Number | None
    ) -> SentenceGrammar:
        grammar = self._grammar(sentence)
        place = grammar.view.locate(index)
        if number is None or grammar.read(place).number == number:
            return grammar
        view = self._view(sentence)
        view.numbers[place] = number
        return self._analyze(view)

    def _view(self, sentence: Sentence) -> View:
        """With neutral words read as their masculines."""
        view = self._view_class(sentence)
        for index in reversed(range(len(view))):
            form = view.forms[index]
            masculine = self.lexicon.masculine_of_neutral(form)
            # A neutral article that is a standard word too counts only before a neutral word.
            if masculine and (not self.lexicon.is_standard(form) or index + 1 in view.neutral):
                view.forms[index] = masculine
                view.neutral.add(index)
        return view

    def _neutral_forms(self, grammar: SentenceGrammar, index: int) -> Forms | None:
        masculine = grammar.person_forms(index, "Masc")
        feminine = grammar.person_forms(index, "Fem")
        if masculine is None or feminine is None:
            return None
        forms = {}
        for place in masculine.keys() & feminine.keys():
            neutral = self.lexicon.neutral(masculine[place], feminine[place])
            if neutral is None:
                return None
            forms[place] = neutral
        return forms


def _is_plural(as_singular: Reading, own: Reading) -> bool:
    """Whether a noun has a plural's ending, and so is no singular with the wrong article."""
    has_ending = own.number == "Plur" and normalize(own.form) != normalize(own.lemma)
    return has_ending and (as_singular.number == "Plur" or as_singular.clashes)


def _finish(grammar: SentenceGrammar, forms: Forms | None) -> Edit | None:
    return None if forms is None else _spelt(grammar, Rewrite(grammar.view, forms))


def _spelt(grammar: SentenceGrammar, rewrite: Rewrite | None) -> Edit | None:
    if rewrite is None:
        return None
    grammar.spell(rewrite)
    return rewrite.edit()
