"""French and Spanish noun phrases, found by adjacency and the lexicon before the parser's word."""

from dataclasses import dataclass
from functools import cache

from docdecoder.languages.forms import Number
from docdecoder.languages.inflection.lexicon import NounKind
from docdecoder.languages.inflection.view import QUOTES, View
from docdecoder.languages.romance.lexicon import RomanceLexicon, strip_hyphen
from docdecoder.languages.romance.roles import NOMINAL, Members, Role, Roles


@dataclass
class NounGroup:
    head: int
    start: int
    end: int  # exclusive
    number: Number | None
    members: Members  # the head comes first

    @property
    def heads(self) -> list[int]:
        """The words that a parser may have taken for its head: "docteur" or "Curie"."""
        return [index for index, role in self.members.items() if role in NOMINAL] or [self.head]

    @property
    def has_name(self) -> bool:
        return Role.NAME in self.members.values()


class NounGroups(Roles):
    def __init__(self, view: View, lexicon: RomanceLexicon) -> None:
        super().__init__(view, lexicon)
        self.around = cache(self._around)

    def _around(self, head: int) -> NounGroup:
        """The phrase of a noun, a name, a pronoun or an adjective that stands for one."""
        view, role = self.view, self.role(head)
        phrase = NounGroup(head, head, head + 1, self.grammar(head, role)[1], {head: role})
        if role is Role.PRONOUN:
            article = view.form(head - 1) in ("l'", "el", "la", "los", "las")  # "l'un", "la cual"
            if article and view.form(head - 1) in self.lexicon.determiners:
                self._prepend(phrase, head - 1, Role.DETERMINER)
            if view.form(head + 1) in self.words["emphatic"]:  # "ella misma"
                phrase.members[head + 1] = Role.ADJECTIVE
                phrase.end += 1
        elif role is not Role.OBJECT and not self._is_participant(head):
            self._extend_left(phrase)
            phrase.number = phrase.number or view.numbers.get(head)
            self._extend_right(phrase)
        return phrase

    def starting_at(self, start: int) -> NounGroup | None:
        """The noun phrase that begins here, if one does."""
        index = self.view.skip(start, lambda at: self.role(at) is Role.DETERMINER)
        determined = index > start
        adjectives = []
        while self.role(index) is Role.ADJECTIVE or (determined and self._may_stand_inside(index)):
            adjectives += [index] * (self.role(index) is Role.ADJECTIVE)
            index += 1
        if self.role(index) in NOMINAL and self.around(index).start <= start:
            return self.around(index)
        return self.around(adjectives[0]) if determined and adjectives else None

    def names_person(self, phrase: NounGroup) -> bool:
        nouns = [index for index, role in phrase.members.items() if role is Role.NOUN]
        return bool(nouns) and all(self.lexicon.is_person(self.view.form(at)) for at in nouns)

    def _prepend(self, phrase: NounGroup, index: int, role: Role) -> None:
        phrase.members[index] = role
        phrase.start = index

    def _extend_left(self, phrase: NounGroup) -> None:
        view = self.view
        pending: Members = {}  # they count only if a determiner comes before them
        index = phrase.head - 1
        while (role := self.role(index)) is not Role.DETERMINER:
            prenominal = role is Role.ADJECTIVE and self.is_prenominal(index)
            if index == phrase.start - 1 and (prenominal or self._is_same_person(index)):
                self._prepend(phrase, index, role)
            elif role is Role.ADJECTIVE:
                pending[index] = role
            elif not self._may_stand_inside(index):
                return
            index -= 1
        phrase.members |= pending
        if phrase.number is None or self.role(phrase.head) is not Role.NOUN:
            phrase.number = self.closed_word(index, Role.DETERMINER).number
        self._prepend(phrase, index, Role.DETERMINER)
        while not self.is_governed(phrase.start) and (  # "tous les", "el otro"
            self.role(phrase.start - 1) is Role.DETERMINER
            or view.form(phrase.start - 1) in self.words["predeterminers"]
        ):
            self._prepend(phrase, phrase.start - 1, Role.DETERMINER)

    def _may_stand_inside(self, index: int) -> bool:
        """Between a determiner and its noun."""
        view, form = self.view, self.view.form(index)
        if self.is_link(index):
            following = view.skip(index + 1, self.is_adverb)
            adjectives = self.role(index - 1) is self.role(following) is Role.ADJECTIVE
            return adjectives and self.is_prenominal(following)
        prefix = form in self.words["prefixes"] and self.role(index) is not Role.NOUN
        return prefix or form in QUOTES or self.is_adverb(index) or view.upos(index) == "NUM"

    def _is_participant(self, index: int) -> bool:
        """Such a pronoun is a whole phrase, also after its verb: "avez-vous fini"."""
        return strip_hyphen(self.view.form(index)) in self.words["persons"]

    def _is_same_person(self, index: int) -> bool:
        """Whether this word and the next are parts of one designation: "docteur Marie Curie"."""
        form, following = self.view.form(index), self.view.form(index + 1)
        first, second = self.role(index), self.role(index + 1)
        if self._is_participant(index) or self._is_participant(index + 1):
            return False
        if first is Role.NAME:
            return second is Role.NAME
        if first is not Role.NOUN or self.lexicon.noun(form).kind is NounKind.FIXED:
            return False
        return second is Role.NAME or (second is Role.NOUN and self.lexicon.is_person(following))

    def _extend_right(self, phrase: NounGroup) -> None:
        view = self.view
        shown = self.genders(phrase.members)
        while True:
            index = phrase.end
            after_adjective = phrase.members.get(index - 1) is Role.ADJECTIVE
            name = self.role(index) is Role.NAME and view.upos(index) == "PROPN"
            if self._is_superlative(index, phrase):
                phrase.members[index] = Role.DETERMINER
                index += 2
            elif not self._is_same_person(index - 1) and not (name and after_adjective):
                coordinated = self.is_link(index)
                index = view.skip(index + coordinated, self.is_adverb)
                if (coordinated and not after_adjective) or not self._is_postnominal(index, phrase):
                    return
                disagrees = shown and self.genders({index: Role.ADJECTIVE}) - shown
                if disagrees and (coordinated or self.is_governed(phrase.start)):
                    return  # it belongs to an earlier noun
            phrase.members[index] = self.role(index)
            phrase.end = index + 1

    def _is_superlative(self, index: int, phrase: NounGroup) -> bool:
        """French repeats the article in "la juge la plus connue"."""
        return (
            self.view.form(index) in ("le", "la", "les")
            and self.view.form(index + 1) in ("plus", "moins")
            and self._is_postnominal(index + 2, phrase)
        )

    def _is_postnominal(self, index: int, phrase: NounGroup) -> bool:
        is_name = set(phrase.members.values()) == {Role.NAME}
        if is_name and not self.lexicon.is_participle(self.view.form(index)):
            return False  # a verb, mistagged: "Marie fait"
        if not self.is_modifier(index, phrase.number) or self.is_prenominal(index):
            return False
        # Not so in "un rapport sur le duc publié hier", if the parser and the endings both say so.
        owner = self.view.head(index)
        earlier = owner < phrase.start and self.role(owner) is Role.NOUN
        agrees = earlier and self.grammar(owner, Role.NOUN) == self.grammar(index, Role.ADJECTIVE)
        return not (agrees and self.lexicon.is_participle(self.view.form(index)))

    def is_modifier(self, index: int, number: Number | None) -> bool:
        role = self.role(index)
        if role is not Role.ADJECTIVE or not self.may_agree(index, role, None, number):
            return False
        # In "le maire dit que", a parser may take the only verb for a participle.
        plain = self.lexicon.is_participle(self.view.form(index)) or self.view.head(index) >= 0
        return plain or self.next_finite(0) < index
