"""Reading and changing gender in one French or Spanish sentence."""

from abc import abstractmethod

from docdecoder.languages.forms import Gender, Number, Reading
from docdecoder.languages.inflection.lexicon import NounKind
from docdecoder.languages.inflection.reinflector import Forms, SentenceGrammar
from docdecoder.languages.inflection.rewrite import Rewrite, capitalize
from docdecoder.languages.inflection.view import View
from docdecoder.languages.romance.attachments import partitive
from docdecoder.languages.romance.groups import Groups
from docdecoder.languages.romance.lexicon import RomanceLexicon, strip_hyphen
from docdecoder.languages.romance.phrases import NounGroups
from docdecoder.languages.romance.predicates import Agreeing
from docdecoder.languages.romance.roles import Members, Role
from docdecoder.languages.romance.terms import Term
from docdecoder.languages.romance.words import adjective_like, verb_like


class RomanceGrammar(SentenceGrammar):
    def __init__(self, view: View, lexicon: RomanceLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self.phrases = NounGroups(view, lexicon)
        self.groups = Groups(self.phrases)
        self.role = self.phrases.role

    @abstractmethod
    def is_impersonal(self, index: int) -> bool:
        """Whether a pronoun, or the verb of a dropped subject, refers to nothing."""

    @abstractmethod
    def hides_gender(self, determiner: int) -> bool:
        """Whether a masculine form may stand here for the feminine: "son amie", "el agua"."""

    def read(self, index: int) -> Reading:
        role, word = self.role(index), self.view.word(index)
        if role is Role.ADJECTIVE:
            return self._read_adjective(index)
        listed_noun = word.upos == self.lexicon.word_class(self.view.form(index)) == "NOUN"
        if role is Role.NOUN or (role is Role.OTHER and listed_noun):
            return self._read_noun(index)
        if not self._may_show_gender(index) or self.is_impersonal(index):
            return Reading(word.form, word.lemma, word.upos, None, None)
        gender, number = self.phrases.grammar(index, role)
        if gender is None and role is not Role.DETERMINER:
            group = self.groups.of(index)
            gender, number = self._shown_gender(group.members | group.nouns), group.number
        upos = "PRON" if role in (Role.PRONOUN, Role.OBJECT) else word.upos
        return Reading(word.form, word.lemma, upos, gender, number)

    def _may_show_gender(self, index: int) -> bool:
        role = self.role(index)
        if role is Role.DETERMINER:  # a possessive shows the gender of what is owned
            return self.view.form(index) not in self.words["possessives"]
        return self.groups.drops_subject(index) if role is Role.VERB else role is not Role.OTHER

    def _read_adjective(self, index: int) -> Reading:
        word = self.view.word(index)
        gender, number = self.phrases.grammar(index, Role.ADJECTIVE)
        owner = next(self.groups.holding(index), None)
        if owner is None and not self._is_free_predicate(index):
            if word.upos == "NOUN":
                return self._read_noun(index)
            gender = None  # it agrees with nothing, as after "avoir"
        fixed = owner is not None and self._kind(owner.head) is NounKind.FIXED
        upos = "ADJ" if self.phrases.follows_personal_be(index) else word.upos
        return Reading(word.form, word.lemma, upos, gender, number, fixed)

    def _read_noun(self, index: int) -> Reading:
        form = self.view.form(index)
        noun, phrase = self.lexicon.noun(form), self.phrases.around(index)
        fixed, guessed = self._kind(index) is NounKind.FIXED, noun.kind is NounKind.GUESS
        fixed |= noun.kind is NounKind.FIXED
        before: Members = {at: role for at, role in phrase.members.items() if at < index}
        genders = self._genders(_without_nouns(before))
        either = noun.counterpart == noun.singular or (
            fixed and self.lexicon.is_homonym(noun.singular)
        )
        if noun.gender and not (either and genders):
            genders.add(noun.gender)
        clashes = len(genders) > 1
        if genders:
            gender = None if clashes else genders.pop()
        else:
            agreeing: Members = {}
            for group in (self.groups.of(index), *self.groups.holding(index)):
                agreeing |= group.members | group.nouns
            gender = self._shown_gender(phrase.members) or self._shown_gender(agreeing)
        return Reading(
            form, noun.singular, "NOUN", gender, phrase.number, fixed, None, clashes, guessed
        )

    def _genders(self, members: Members) -> set[Gender]:
        hidden = {
            at for at, role in members.items() if role is Role.DETERMINER and self.hides_gender(at)
        }
        return self.phrases.genders({at: members[at] for at in members.keys() - hidden})

    def _shown_gender(self, members: Members) -> Gender | None:
        if self.view.neutral & members.keys():
            return "Neut"
        genders = self._genders(members)
        return genders.pop() if len(genders) == 1 else None

    def _kind(self, index: int) -> NounKind | None:
        if self.role(index) is not Role.NOUN:
            return None
        kind = self.lexicon.noun(self.view.form(index)).kind
        return NounKind.FIXED if kind is NounKind.GUESS and self._looks_like_name(index) else kind

    def _looks_like_name(self, index: int) -> bool:
        return self.view.word(index).form.istitle() and not self.view.is_initial(index)

    def _is_free_predicate(self, index: int) -> bool:
        """An adjective that needs no noun in its sentence: "le premier", "Fatigué ?"."""
        view = self.view
        before = view.skip(index - 1, self.phrases.is_adverb, -1)
        if view.form(before) in self.words["have"] or view.form(before).startswith("-"):
            return False
        if self.role(before) is Role.DETERMINER or view.form(before) == "sí":
            return True
        drops_subject = self.lexicon.drops_subjects and view.form(before) in self.words["be"]
        if drops_subject or self.phrases.follows_personal_be(index):
            return True
        masculine = self.lexicon.inflect_adjective(view.form(index), "Masc", "Sing")
        listed = self.phrases.is_link(before) or self.phrases.follows_as(before + 1)
        if listed and self.lexicon.is_person(masculine):
            return True  # a noun, mistagged: "pescador y marinero"
        copula = view.form(before) in self.words["be"] and not self.phrases.is_finite(before)
        return copula or not any(self.role(at) in (Role.NOUN, Role.VERB) for at in range(len(view)))

    def person_forms(self, index: int, gender: Gender) -> Forms | None:
        if not self._may_show_gender(index) or self._kind(index) is NounKind.FIXED:
            return None
        if self.role(index) is Role.DETERMINER:
            phrase = self.phrases.starting_at(index)
            return self.person_forms(phrase.head, gender) if phrase else None
        forms: Forms = {}
        for group in self._groups_of_person(index):
            members = group.members | group.nouns | self._shared(group, gender)
            members |= self._partitive_members(group)
            for at in self._around_name(group):
                del members[at]
            kin = {
                at: Role.NOUN for at in members if at != index and self._kind(at) is NounKind.KIN
            }
            inflected = self._inflect(members, gender, group.number)
            if inflected is None or self.phrases.genders(kin) - {gender}:
                return None
            forms |= inflected
        return forms or (
            None if self.is_impersonal(index) or self.role(index) is Role.ADJECTIVE else {}
        )

    def _around_name(self, group: Agreeing) -> set[int]:
        """A name with an article is seldom a person's: "le Brexit", "la Oficina"."""
        if self.role(group.head) is not Role.NAME:
            return set()
        members = self.phrases.around(group.head).members
        roles = set(members.values())
        return set(members) if Role.DETERMINER in roles and Role.NOUN not in roles else set()

    def _groups_of_person(self, index: int) -> list[Agreeing]:
        def is_person(group: Agreeing) -> bool:
            kind, form = self._kind(group.head), self.view.form(group.head)
            # A guess needs the English's word for it, or at least the ending of an occupation.
            is_asked = group.head == index or form.endswith(self.lexicon.rules.affixes["agents"])
            is_thing = kind is NounKind.FIXED or (kind is NounKind.GUESS and not is_asked)
            return not is_thing and not self.is_impersonal(group.head)

        groups = list(self.groups.holding(index))
        if self.role(index) is Role.ADJECTIVE and (groups or not self._is_free_predicate(index)):
            return groups if all(map(is_person, groups)) else []
        return list(filter(is_person, [*groups, self.groups.of(index)]))

    def _partitive_members(self, group: Agreeing) -> Members:
        """Both halves of "l'un des joueurs" change together."""
        phrases = self.phrases
        if self.role(group.head) is Role.VERB:
            return {}
        phrase = phrases.around(group.head)
        if whole := partitive(phrases, phrase):
            return whole.members
        for index in range(phrase.start - 3, phrase.start):
            if (
                self.role(index) is Role.PRONOUN
                and partitive(phrases, phrases.around(index)) is phrase
            ):
                one = self.groups.of(index)
                return one.members | one.nouns
        return {}

    def _shared(self, group: Agreeing, gender: Gender) -> Members:
        """A plural is feminine only if all that it covers is."""
        feminine = all(self.read(partner.head).gender == "Fem" for partner in group.partners)
        return group.shared if gender == "Masc" or feminine else {}

    def pronoun_forms(self, index: int, gender: Gender) -> Forms | None:
        role = self.role(index)
        if gender == "Neut" or self.is_impersonal(index):
            return None
        owners = [group.head for group in self.groups.holding(index) if index in group.members]
        if role is Role.ADJECTIVE:
            return self.pronoun_forms(owners[0], gender) if owners else None
        if role not in (Role.PRONOUN, Role.OBJECT) and not self.groups.drops_subject(index):
            return None
        if any(self.role(owner) is Role.NOUN for owner in owners):
            return None  # "la porte est-elle": its noun decides
        group = self.groups.of(index)
        members = group.members | self._shared(group, gender)
        forms = self._inflect(members, gender, group.number)
        picked = self._inflect(_without_nouns(self._partitive_members(group)), gender, None)
        return None if forms is None or picked is None else forms | picked

    def _inflect(self, members: Members, gender: Gender, number: Number | None) -> Forms | None:
        forms = {}
        for index, role in members.items():
            form = self._inflect_word(index, role, gender, number)
            if form is None:
                return None
            forms[index] = form
        return forms

    def _inflect_word(
        self, index: int, role: Role, gender: Gender, number: Number | None
    ) -> str | None:
        view, form = self.view, self.view.form(index)
        if role is Role.NOUN:
            return self.lexicon.inflect_noun(form, gender, number)
        if role is Role.ADJECTIVE:
            # A participle after "avoir" may lack even its number.
            before = view.form(view.skip(index - 1, self.phrases.is_adverb, -1))
            own = None if before in self.words["have"] else self.lexicon.adjective(form)[1]
            return self.lexicon.inflect_adjective(form, gender, own or number)
        return form if role is Role.NAME else self.inflect_closed_word(index, role, gender)

    def inflect_closed_word(self, index: int, role: Role, gender: Gender) -> str:
        form = self.view.form(index)
        word = (role is Role.OBJECT and self.lexicon.enclitic(form)) or strip_hyphen(form)
        pairs = self.phrases.closed_word(index, role).pairs
        full = word if word in pairs else self.lexicon.variants[word]
        return form.removesuffix(word) + pairs.inflect(full, gender)

    def put_term(self, index: int, term: str) -> Rewrite | None:
        view = self.view
        if self.role(index) is not Role.NOUN and view.upos(index) not in ("NOUN", "PROPN"):
            return None
        if self.role(index) not in (Role.NOUN, Role.NAME, Role.ADJECTIVE):
            return None  # a number or a function word, mistagged
        new = Term(term, self.lexicon)
        phrase, group = self.phrases.around(index), self.groups.of(index)
        # A noun in -o that serves both genders for a person is masculine for a thing: "el modelo".
        is_masculine = self._kind(index) is NounKind.FIXED and new.noun.singular.endswith("o")
        old = self._read_noun(index)
        gender = new.noun.gender or (
            "Masc" if is_masculine else old.gender or group.gender or "Masc"
        )
        if old.gender and old.lemma == new.noun.singular:
            gender = old.gender  # some nouns have a sense for each: "la tour", "le tour"
        words = new.words
        if new.noun.number != "Plur":
            words = new.plural() if phrase.number == "Plur" else words
        elif phrase.number != "Plur" and (
            len(phrase.members) > 1 or view.relation(index) == "nsubj"
        ):
            return None  # the verb would have to change too
        if self._looks_like_name(index):
            words[new.head] = capitalize(words[new.head])

        agreeing = group.members | self._shared(group, gender)
        agreeing |= {at: role for at, role in self._partitive_members(group).items() if at < index}
        agreeing.pop(index)
        rewrite = Rewrite(
            view, self._inflect(_without_nouns(agreeing), gender, phrase.number) or {}
        )
        rewrite.put_term(index, words, new.head)
        return rewrite

    def put_word(self, index: int, term: str, upos: str) -> Rewrite | None:
        first, space, rest = term.partition(" ")
        if upos == "ADJ":
            form = adjective_like(self.view, index, first, self.lexicon)
        else:
            form = verb_like(self.view, index, self.view.form(index), first, self.lexicon)
        return Rewrite(self.view, {index: form + space + rest}) if form else None


def _without_nouns(members: Members) -> Members:
    return {index: role for index, role in members.items() if role is not Role.NOUN}
