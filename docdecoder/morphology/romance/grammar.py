"""Reading and changing gender in one French or Spanish sentence."""

from abc import abstractmethod
from collections.abc import Iterable

from docdecoder.morphology.forms import Gender, Number, Reading
from docdecoder.morphology.lexicon import Kind
from docdecoder.morphology.reinflector import Forms, SentenceGrammar
from docdecoder.morphology.rewrite import Rewrite, match_capitals
from docdecoder.morphology.romance.clauses import Clauses, Group
from docdecoder.morphology.romance.lexicon import RomanceLexicon, is_fixed, strip_hyphen
from docdecoder.morphology.romance.phrases import Members, Phrase, Phrases, Role
from docdecoder.morphology.view import View, normalize


class RomanceGrammar(SentenceGrammar):
    def __init__(self, view: View, lexicon: RomanceLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self.phrases = Phrases(view, lexicon)
        self.clauses = Clauses(self.phrases)
        self.role = self.phrases.role

    @abstractmethod
    def is_impersonal(self, index: int) -> bool:
        """Whether a pronoun, or the verb of a dropped subject, refers to nothing."""

    @abstractmethod
    def hides_gender(self, determiner: int) -> bool:
        """Whether a masculine form may stand here for the feminine: "son amie", "el agua"."""

    def read(self, index: int) -> Reading:
        view, role = self.view, self.role(index)
        word = view.word(index)
        reading = Reading(word.form, word.lemma, word.upos, None, None)
        unexplained = role is Role.OTHER and word.upos == "NOUN" and word.form[:1].isalpha()
        if role is Role.NOUN or (
            unexplained and self.lexicon.word_class(view.form(index)) == "NOUN"
        ):
            return self._read_noun(index)
        if role is Role.OTHER or self.is_impersonal(index):
            return reading
        if role is Role.VERB and not self.clauses.drops_subject(index):
            return reading
        if role is Role.DETERMINER and view.form(index) in self.words["possessives"]:
            return reading  # it shows the gender of what is owned
        gender, number = self.phrases.grammar(index, role)
        if role in (Role.PRONOUN, Role.OBJECT):
            reading = reading._replace(upos="PRON")
        if role is Role.ADJECTIVE:
            owner = next(self.clauses.controllers(index), None)
            if owner is None and not self._is_free_predicate(index):
                if word.upos == "NOUN":
                    return self._read_noun(index)
                return reading._replace(number=number)  # as after "avoir"
            reading = reading._replace(fixed=owner is not None and self._has_fixed_head(owner))
        elif gender is None and role is not Role.DETERMINER:
            group = self.clauses.group(index)
            gender, number = self._shown_gender(group.members | group.nouns), group.number
        return reading._replace(gender=gender, number=number)

    def _read_noun(self, index: int) -> Reading:
        noun = self.lexicon.noun(self.view.form(index))
        phrase = self.phrases.around(index)
        before = {
            at: role for at, role in phrase.members.items() if at < index and role is not Role.NOUN
        }
        shown = self._genders(before)
        own = noun.gender if noun.counterpart != noun.singular or not shown else None
        if shown and is_fixed(noun) and self.lexicon.is_homonym(noun.singular):
            own = None
        genders = shown | {own} if own else shown
        gender = genders.pop() if len(genders) == 1 else None
        if not own and not shown:
            groups = [self.clauses.group(index), *self.clauses.controllers(index)]
            gender = self._shown_gender(phrase.members) or self._shown_gender(
                {at: role for group in groups for at, role in (group.members | group.nouns).items()}
            )
        return Reading("", noun.singular, "NOUN", gender, phrase.number, is_fixed(noun))

    def _genders(self, members: Members) -> set[Gender]:
        genders = (
            self.phrases.grammar(index, role)[0]
            for index, role in members.items()
            if not (role is Role.DETERMINER and self.hides_gender(index))
        )
        return {gender for gender in genders if gender}

    def _shown_gender(self, members: Members) -> Gender | None:
        if self.view.neutral & members.keys():
            return "Neut"
        genders = self._genders(members)
        return genders.pop() if len(genders) == 1 else None

    def _kinds(self, members: Members) -> Iterable[tuple[int, Kind]]:
        for index, role in members.items():
            if role is Role.NOUN:
                yield index, self.lexicon.noun(self.view.form(index)).kind

    def _has_fixed_head(self, group: Group) -> bool:
        return dict(self._kinds(group.members)).get(group.head) is Kind.FIXED

    def _is_free_predicate(self, index: int) -> bool:
        """An adjective whose subject is not in the sentence: "Fatigué ?", "Bienvenido"."""
        view = self.view
        before = view.skip(index - 1, self.phrases.is_adverb, -1)
        if view.form(before) in self.words["have"] or view.form(before).startswith("-"):
            return False
        if self.role(before) is Role.DETERMINER or view.form(before) == "sí":
            return True
        copula = view.form(before) in self.words["be"] and not self.phrases.is_finite(before)
        return copula or not any(self.role(at) in (Role.NOUN, Role.VERB) for at in range(len(view)))

    def person_forms(self, index: int, gender: Gender) -> Forms | None:
        role = self.role(index)
        if role is Role.DETERMINER:
            phrase = self.phrases.starting_at(index)
            if phrase is None or self.view.form(index) in self.words["possessives"]:
                return None
            return self.person_forms(phrase.head, gender)
        if role is Role.OTHER or (role is Role.VERB and not self.clauses.drops_subject(index)):
            return None
        if role is Role.NOUN and is_fixed(self.lexicon.noun(self.view.form(index))):
            return None
        groups = list(self.clauses.controllers(index))
        if role is Role.ADJECTIVE and (groups or not self._is_free_predicate(index)):
            if not groups or any(map(self._has_fixed_head, groups)):
                return None
        else:
            groups = [group for group in groups if not self._has_fixed_head(group)]
            groups.append(self.clauses.group(index))
        forms: Forms = {}
        for group in groups:
            if self.is_impersonal(group.head):
                if role is Role.NOUN:
                    continue
                return None
            members = (
                group.members
                | group.nouns
                | self._partitive_members(group)
                | self._shared(group, gender)
            )
            if any(
                self._contradicts(at, kind, gender)
                for at, kind in self._kinds(members)
                if at != index
            ):
                return None
            inflected = self._inflect(members, gender, group.number)
            if inflected is None:
                return None
            forms |= inflected
        return forms

    def _contradicts(self, index: int, kind: Kind, gender: Gender) -> bool:
        return kind is Kind.KIN and self.lexicon.noun(self.view.form(index)).gender != gender

    def _partitive_members(self, group: Group) -> Members:
        """Both halves of "l'un des joueurs" change together."""
        if self.role(group.head) is Role.VERB:
            return {}
        phrase = self.phrases.around(group.head)
        if whole := self.clauses.partitive(phrase):
            return whole.members
        for index in range(max(phrase.start - 2, 0), phrase.start):
            if (
                self.role(index) is Role.PRONOUN
                and self.clauses.partitive(self.phrases.around(index)) is phrase
            ):
                one = self.clauses.group(index)
                return one.members | one.nouns
        return {}

    def _shared(self, group: Group, gender: Gender) -> Members:
        """A plural is feminine only if all that it covers is."""
        feminine = all(self.read(partner.head).gender == "Fem" for partner in group.partners)
        return group.shared if gender == "Masc" or feminine else {}

    def pronoun_forms(self, index: int, gender: Gender) -> Forms | None:
        role = self.role(index)
        if gender == "Neut":
            return None
        if role is Role.ADJECTIVE:
            owners = [
                group.head for group in self.clauses.controllers(index) if index in group.members
            ]
            return self.pronoun_forms(owners[0], gender) if owners else None
        if role not in (Role.PRONOUN, Role.OBJECT) and not self.clauses.drops_subject(index):
            return None
        if self.is_impersonal(index):
            return None
        if any(
            self.role(group.head) is Role.NOUN and index in group.members
            for group in self.clauses.controllers(index)
        ):
            return None  # "la porte est-elle": its noun decides
        group = self.clauses.group(index)
        return self._inflect(group.members | self._shared(group, gender), gender, group.number)

    def _inflect(self, members: Members, gender: Gender, number: Number | None) -> Forms | None:
        forms = {}
        for index, role in members.items():
            form: str | None = self.view.form(index)
            if role is Role.NOUN:
                form = self.lexicon.inflect_noun(self.view.form(index), gender, number)
            elif role is Role.ADJECTIVE:
                own = self.lexicon.adjective(self.view.form(index))[1]
                perfect = (
                    self.view.form(self.view.skip(index - 1, self.phrases.is_adverb, -1))
                    in self.words["have"]
                )
                form = self.lexicon.inflect_adjective(
                    self.view.form(index), gender, number if perfect else own or number
                )
            elif role is not Role.NAME:
                form = self.inflect_closed_word(index, role, gender)
            if form is None:
                return None
            forms[index] = form
        return forms

    def inflect_closed_word(self, index: int, role: Role, gender: Gender) -> str:
        form = self.view.form(index)
        word = strip_hyphen(form)
        if role is Role.OBJECT and word not in self.lexicon.objects:
            word = (self.lexicon.split_enclitic(form) or (word, word))[1]
        pairs = self.phrases.closed_word(index, role).pairs
        full = word if word in pairs else self.lexicon.variants[word]
        return form.removesuffix(word) + pairs.inflect(full, gender)

    def put_term(self, index: int, term: str) -> Rewrite | None:
        view = self.view
        if self.role(index) is not Role.NOUN and view.upos(index) not in ("NOUN", "PROPN"):
            return None
        phrase = self.phrases.around(index)
        words = term.split()
        head = self._term_head(words)
        noun = self.lexicon.noun(normalize(words[head]))
        old = self._read_noun(index).gender or self.clauses.group(index).gender
        gender = noun.gender or old or "Masc"
        number = noun.number if noun.number == "Plur" else phrase.number
        if number == "Plur" and phrase.number != "Plur" and self._needs_number(phrase):
            return None  # the verb would have to change too
        if number == "Plur" and noun.number != "Plur":
            words = self._plural_term(words, head, gender)

        group = self.clauses.group(index)
        agreeing = {
            at: role
            for at, role in (group.members | self._shared(group, gender)).items()
            if role is not Role.NOUN
        }
        agreeing |= {
            at: role for at, role in self._partitive_members(group).items() if at < phrase.start
        }
        agreeing.pop(index, None)
        rewrite = Rewrite(view, self._inflect(agreeing, gender, number) or {})
        first, last = rewrite.extent(index, words, head)
        if (
            view.is_capitalized(index)
            and self.role(index) is Role.NOUN
            and not view.word(index).form.isupper()
        ):
            words[head] = (
                words[head][:1].upper() + words[head][1:]
                if not view.is_initial(index)
                else words[head]
            )
        rewrite.put_term(first, last, " ".join(words))
        return rewrite

    def _needs_number(self, phrase: Phrase) -> bool:
        return len(phrase.members) > 1 or self.view.relation(phrase.head) == "nsubj"

    def _term_head(self, words: list[str]) -> int:
        for place, (word, following) in enumerate(zip(words, words[1:], strict=False)):
            masculine = self.lexicon.inflect_adjective(normalize(word), "Masc", "Sing")
            if (
                masculine not in self.words["prenominal"]
                or self.lexicon.word_class(normalize(following)) != "NOUN"
            ):
                return place
        return len(words) - 1

    def _plural_term(self, words: list[str], head: int, gender: Gender) -> list[str]:
        """The noun and its adjectives take the plural; a complement does not."""
        plural = list(words)
        for place, word in enumerate(words):
            form = normalize(word)
            if place > head and (
                self.lexicon.word_class(form) == "ADP"
                or "'" in form
                or form in self.words["contractions"]
            ):
                break
            if word.isupper() or not form[-1].isalpha() or (place > head and word[0].isupper()):
                continue
            if place == head:
                plural[place] = match_capitals(word, self.lexicon.plural_noun(form))
            elif place < head or self._is_term_adjective(form, gender):
                full = self.lexicon.variants.get(form, form)
                plural[place] = match_capitals(word, self.lexicon.plural(full))
        return plural

    def _is_term_adjective(self, form: str, gender: Gender) -> bool:
        if form in self.words["invariable"] or form in self.words["conjunctions"]:
            return False
        if self.lexicon.word_class(form) == "ADJ":
            return True
        return self.lexicon.knows(self.lexicon.plural(form)) and self.lexicon.adjective(form)[
            0
        ] in (None, gender)
