"""French and Spanish noun phrases, found by adjacency and the lexicon before the parser's word."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from docdecoder.morphology.forms import Gender, Number
from docdecoder.morphology.lexicon import Kind
from docdecoder.morphology.romance.lexicon import ClosedWord, RomanceLexicon, strip_hyphen
from docdecoder.morphology.view import QUOTES, View

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "SCONJ", "DET", "PRON", "PUNCT", "NUM", "SYM", "")


class Role(Enum):
    NOUN = auto()
    NAME = auto()  # also a pronoun that shows no gender, such as "je"
    PRONOUN = auto()
    OBJECT = auto()  # an unstressed object pronoun, or a Spanish verb that ends in one
    DETERMINER = auto()
    ADJECTIVE = auto()  # participles too
    VERB = auto()
    OTHER = auto()


Members = dict[int, Role]  # words that agree with each other


@dataclass
class Phrase:
    head: int
    start: int
    end: int  # exclusive
    number: Number | None
    members: Members


class Phrases:
    def __init__(self, view: View, lexicon: RomanceLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self.role = cache(self._role)
        self.around = cache(self._around)

    def _role(self, index: int) -> Role:
        view, lexicon = self.view, self.lexicon
        form, upos = strip_hyphen(view.form(index)), view.upos(index)
        if form in lexicon.objects and self._is_object(index):
            return Role.OBJECT
        if form in lexicon.pronouns and not self._is_determiner(index):
            unstressed = form in self.words["clitics"] and self._precedes_verb(index)
            return Role.OTHER if unstressed and not self.is_governed(index) else Role.PRONOUN
        if form in lexicon.determiners:
            return Role.DETERMINER
        if form in self.words["persons"]:
            return Role.NAME
        word_class = lexicon.word_class(form)
        if word_class in ("ADP", "ADV") or not form[:1].isalpha() or form in self.words["clitics"]:
            return Role.OTHER
        if lexicon.is_auxiliary(form) and upos != "NOUN":
            return Role.VERB
        if upos == "VERB" and lexicon.split_enclitic(form):
            return Role.OBJECT
        return self._open_role(index, word_class)

    def _open_role(self, index: int, word_class: str) -> Role:
        view, lexicon = self.view, self.lexicon
        form, upos = view.form(index), view.upos(index)
        determined = self.role(index - 1) is Role.DETERMINER
        if self._is_prenominal(index):
            return Role.ADJECTIVE
        if upos == "PROPN" and (view.is_capitalized(index) or not lexicon.knows(form)):
            titled = form in self.words["titles"] or (
                lexicon.is_person(form)
                and lexicon.knows(form)
                and (determined or self.role(index - 1) is Role.ADJECTIVE)
            )
            return (
                Role.NOUN
                if titled or (determined and view.word(index).form.isupper())
                else Role.NAME
            )
        if determined and (upos not in _CLOSED_CLASSES or word_class == "NOUN"):
            headless = upos == "ADJ" and word_class == "ADJ" and not lexicon.is_person(form)
            return Role.ADJECTIVE if headless or form in self.words["prenominal"] else Role.NOUN
        capital = (
            view.is_capitalized(index) and not view.is_initial(index) and not view.text.isupper()
        )
        if capital and not (lexicon.is_person(form) and lexicon.knows(form)) and upos != "NOUN":
            return Role.NAME if upos in ("ADJ", "VERB", "X") and word_class != "ADJ" else Role.OTHER
        if upos in ("NOUN", "PROPN"):
            return (
                Role.ADJECTIVE
                if word_class == "ADJ" and self._may_be_adjective(index)
                else Role.NOUN
            )
        if upos == "VERB" and form.endswith("ant"):  # a present participle, unless a predicate
            before = view.skip(index - 1, lambda at: view.form(at) in self.words["adverbs"], -1)
            return Role.ADJECTIVE if view.form(before) in self.words["be"] else Role.VERB
        if upos in _CLOSED_CLASSES and upos != "AUX":
            return Role.OTHER
        if view.is_verb(index) and view.feature(index, "VerbForm") != "Part":
            mistagged = lexicon.is_participle(form) and word_class == "ADJ"
            return Role.ADJECTIVE if mistagged else Role.VERB
        if upos == "ADJ" and (word_class == "NOUN" or lexicon.is_person(form)):
            after_adjective = self.role(index - 1) is Role.ADJECTIVE and self._is_prenominal_form(
                index - 1
            )
            if (after_adjective and word_class == "NOUN") or view.form(index - 1) in self.words[
                "as"
            ] | self.words["prepositions"]:
                return Role.NOUN
        return Role.ADJECTIVE if upos in ("ADJ", "VERB", "AUX") else Role.OTHER

    def _may_be_adjective(self, index: int) -> bool:
        """Whether the word follows a noun, a copula or a degree adverb."""
        before = self.view.form(index - 1)
        if self.role(index - 1) is Role.NOUN or before in self.words["adverbs"]:
            return True
        return before in self.words["be"] and not self.lexicon.is_person(self.view.form(index))

    def _is_prenominal_form(self, index: int) -> bool:
        form = self.lexicon.inflect_adjective(self.view.form(index), "Masc", "Sing")
        return form in self.words["prenominal"]

    def _is_prenominal(self, index: int) -> bool:
        view = self.view
        if view.upos(index + 1) in _CLOSED_CLASSES:
            return False
        nominal = view.upos(index + 1) in ("NOUN", "PROPN")
        if self._is_prenominal_form(index):
            return nominal or self.lexicon.word_class(view.form(index + 1)) == "NOUN"
        if self.lexicon.word_class(view.form(index)) != "ADJ" and not self._is_amod(index):
            return False
        return (
            view.upos(index) == "ADJ"
            and view.upos(index + 1) == "NOUN"
            and (self.lexicon.word_class(view.form(index + 1)) == "NOUN")
        )

    def _is_amod(self, index: int) -> bool:
        """Parsers often take the first of two nouns for an adjective, so people are excepted."""
        view = self.view
        both = self.lexicon.is_person(view.form(index)) and not self.lexicon.is_person(
            view.form(index + 1)
        )
        return view.head(index) == index + 1 and not both

    def _precedes_verb(self, index: int) -> bool:
        view = self.view
        following = view.skip(index + 1, lambda at: view.form(at) in self.words["clitics"])
        return view.is_verb(following) or self.lexicon.is_auxiliary(view.form(following))

    def _is_object(self, index: int) -> bool:
        view = self.view
        if view.form(index).startswith("-"):
            return True
        following = view.form(index + 1)
        verbal = self.lexicon.word_class(following) not in ("NOUN", "ADJ")
        if not self._precedes_verb(index):
            lemma = self.lexicon.word_list.lemma(following)
            known = self.lexicon.knows(following) and not view.is_capitalized(index + 1)
            return (
                verbal
                and known
                and lemma.endswith(("ar", "er", "ir"))
                and not self.lexicon.is_person(following)
            )
        if verbal:
            return True
        # "le juge" is an article and a noun, unless it follows a subject or another pronoun.
        before = view.form(index - 1)
        after_pronoun = before in self.words["subjects"] or before in self.words["clitics"]
        if after_pronoun or view.form(index) not in self.lexicon.determiners:
            return True
        opens = index == 0 and (
            self.lexicon.is_person(following) or not self.lexicon.drops_subjects
        )
        return view.upos(index) == "PRON" and not opens and not self.is_governed(index)

    def _is_determiner(self, index: int) -> bool:
        """For the words that are pronouns too: "un", "este", "tous"."""
        view = self.view
        if view.form(index) not in self.lexicon.determiners:
            return False
        following = view.form(index + 1)
        if following in self.words["partitives"] or self.lexicon.is_auxiliary(following):
            return False
        nominal = view.upos(index + 1) in ("NOUN", "ADJ", "PROPN", "DET", "NUM")
        return nominal or view.upos(index) == "DET"

    def is_governed(self, start: int) -> bool:
        """Whether a preposition introduces the phrase that starts here."""
        form = self.view.form(start)
        return (
            self.view.form(start - 1) in self.words["prepositions"]
            or form in self.words["contractions"]
        )

    def is_adverb(self, index: int) -> bool:
        form = self.view.form(index)
        tagged = self.view.upos(index) == "ADV" and self.role(index) is Role.OTHER
        return form in self.words["adverbs"] or (tagged and form not in self.words["as"])

    def is_finite(self, index: int) -> bool:
        verb_form = self.view.feature(index, "VerbForm")
        return self.role(index) is Role.VERB and verb_form not in ("Inf", "Part", "Ger")

    def closed_word(self, index: int, role: Role) -> ClosedWord:
        form = strip_hyphen(self.view.form(index))
        if role is Role.DETERMINER:
            return self.lexicon.determiners[form]
        if role is Role.PRONOUN:
            return self.lexicon.pronouns[form]
        verb_and_pronoun = (
            None if form in self.lexicon.objects else self.lexicon.split_enclitic(form)
        )
        return self.lexicon.objects[verb_and_pronoun[1] if verb_and_pronoun else form]

    def grammar(self, index: int, role: Role) -> tuple[Gender | None, Number | None]:
        """What a word shows by its own form."""
        form = self.view.form(index)
        if role is Role.NOUN:
            return self.lexicon.noun(form)[1:3]
        if role is Role.ADJECTIVE:
            return self.lexicon.adjective(form)
        if role in (Role.DETERMINER, Role.PRONOUN, Role.OBJECT):
            return self.closed_word(index, role)[:2]
        if role is Role.NAME:
            return None, _PERSON_NUMBERS.get(
                self.lexicon.rules.maps["numbers"].get(strip_hyphen(form), "S")
            )
        return None, None

    def genders(self, members: Members) -> set[Gender]:
        return {gender for at, role in members.items() if (gender := self.grammar(at, role)[0])}

    def _around(self, head: int) -> Phrase:
        """The phrase of a noun, name, pronoun or adjective that stands for one."""
        role = self.role(head)
        phrase = Phrase(head, head, head + 1, self.grammar(head, role)[1], {head: role})
        if (
            role in (Role.NOUN, Role.NAME, Role.ADJECTIVE)
            and self.view.form(head) not in self.words["persons"]
        ):
            self._extend_left(phrase)
            self._extend_right(phrase)
        elif role is Role.PRONOUN:
            if self.role(head - 1) is Role.DETERMINER and not self.is_governed(head - 1):
                phrase.start -= 1  # "el cual", "l'un"
                phrase.members[head - 1] = Role.DETERMINER
            if self.view.form(head + 1) in self.words["emphatic"]:
                phrase.members[head + 1] = Role.ADJECTIVE
                phrase.end += 1
        return phrase

    def _extend_left(self, phrase: Phrase) -> None:
        view = self.view
        pending: Members = {}  # they count only if a determiner comes before them
        index = phrase.head - 1
        while index >= 0:
            role = self.role(index)
            if role is Role.DETERMINER:
                break
            adjacent = index == phrase.start - 1
            prenominal = role is Role.ADJECTIVE and self._is_prenominal(index)
            if adjacent and (prenominal or self._is_same_person(index)):
                phrase.members[index] = role
                phrase.start = index
            elif role is Role.ADJECTIVE:
                pending[index] = role
            elif not self._may_stand_inside(index):
                return
            index -= 1
        if index < 0:
            return
        phrase.members |= pending
        number = self.closed_word(index, Role.DETERMINER).number
        while self.role(index) is Role.DETERMINER:
            phrase.members[index] = Role.DETERMINER
            phrase.start = index
            index -= 1
            if view.form(phrase.start) in self.words["contractions"]:
                break
        if view.form(index) in self.words["predeterminers"] and not self.is_governed(phrase.start):
            phrase.members[index] = Role.DETERMINER
            phrase.start = index
        phrase.number = (
            number if self.role(phrase.head) is not Role.NOUN else phrase.number or number
        )

    def _may_stand_inside(self, index: int) -> bool:
        """Between a determiner and its noun."""
        view, form = self.view, self.view.form(index)
        if form in self.words["conjunctions"] or form == ",":
            following = view.skip(index + 1, self.is_adverb)
            return self.role(index - 1) is self.role(
                following
            ) is Role.ADJECTIVE and self._is_prenominal(following)
        return (
            self.is_adverb(index)
            or form in QUOTES
            or form in self.words["prefixes"]
            or view.upos(index) == "NUM"
        )

    def _is_same_person(self, index: int) -> bool:
        """Whether this word and the next are parts of one designation: "docteur Marie Curie"."""
        first, second = self.role(index), self.role(index + 1)
        if {self.view.form(index), self.view.form(index + 1)} & self.words["persons"]:
            return False
        if first is Role.NAME:
            return second is Role.NAME
        if first is not Role.NOUN or self.lexicon.noun(self.view.form(index)).kind is Kind.FIXED:
            return False
        return second is Role.NAME or (
            second is Role.NOUN and self.lexicon.is_person(self.view.form(index + 1))
        )

    def _extend_right(self, phrase: Phrase) -> None:
        view = self.view
        gender = self.grammar(phrase.head, self.role(phrase.head))[0]
        shown = {gender} | {self.grammar(at, role)[0] for at, role in phrase.members.items()}
        while True:
            index = phrase.end
            if self._is_same_person(index - 1) or (
                self.role(index) is Role.NAME
                and self.role(index - 1) is Role.ADJECTIVE
                and view.upos(index) == "PROPN"
            ):
                phrase.members[index] = self.role(index)
                phrase.end += 1
                continue
            coordinated = view.form(index) in self.words["conjunctions"] or view.form(index) == ","
            if coordinated and phrase.members.get(index - 1) is not Role.ADJECTIVE:
                return
            index = view.skip(index + coordinated, self.is_adverb)
            if not self.is_modifier(index, phrase.number) or self._is_prenominal(index):
                return
            own = self.grammar(index, Role.ADJECTIVE)[0]
            if (
                own
                and own not in shown
                and shown != {None}
                and (coordinated or self.is_governed(phrase.start))
            ):
                return  # it belongs to an earlier noun
            if self._is_earlier_participle(index, phrase):
                return
            phrase.members[index] = Role.ADJECTIVE
            phrase.end = index + 1

    def _is_earlier_participle(self, index: int, phrase: Phrase) -> bool:
        """As in "un rapport sur le duc publié hier", if the parser and the endings both say so."""
        owner = self.view.head(index)
        if not 0 <= owner < phrase.start or self.role(owner) is not Role.NOUN:
            return False
        agrees = self.grammar(owner, Role.NOUN) == self.grammar(index, Role.ADJECTIVE)
        return agrees and self.lexicon.is_participle(self.view.form(index))

    def is_modifier(self, index: int, number: Number | None) -> bool:
        if self.role(index) is not Role.ADJECTIVE or not self.has_number(index, number):
            return False
        # In "le maire dit que", a parser may take the only verb for a participle.
        if self.lexicon.is_participle(self.view.form(index)) or self.view.head(index) >= 0:
            return True
        return any(map(self.is_finite, range(index)))

    def has_number(self, adjective: int, number: Number | None) -> bool:
        return number is None or self.grammar(adjective, Role.ADJECTIVE)[1] in (None, number)

    def starting_at(self, start: int) -> Phrase | None:
        """The noun phrase that begins here, if one does."""
        view = self.view
        index = view.skip(start, lambda at: self.role(at) is Role.DETERMINER)
        determined = index > start
        last_adjective = None
        while self.role(index) is Role.ADJECTIVE or (determined and self._may_stand_inside(index)):
            if self.role(index) is Role.ADJECTIVE:
                last_adjective = last_adjective or index
            index += 1
        if self.role(index) in (Role.NOUN, Role.NAME, Role.PRONOUN):
            phrase = self.around(index)
            if phrase.start <= start:
                return phrase
        return self.around(last_adjective) if determined and last_adjective else None


_PERSON_NUMBERS: dict[str, Number] = {"S": "Sing", "P": "Plur"}
