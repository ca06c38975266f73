"""What each word of a French or Spanish sentence is, by its tag, its neighbours and the lexicon."""

import re
from enum import Enum, auto

from docdecoder.languages.es.stress import attach, cuts, unaccented
from docdecoder.languages.forms import Gender, Number
from docdecoder.languages.inflection.lexicon import OPPOSITE, NounKind
from docdecoder.languages.inflection.view import View
from docdecoder.languages.romance.lexicon import ClosedWord, RomanceLexicon, strip_hyphen

_CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "SCONJ", "DET", "PRON", "PUNCT", "NUM", "SYM", "")
_PEOPLE = (NounKind.PERSON, NounKind.KIN)


class Role(Enum):
    NOUN = auto()
    NAME = auto()  # also a pronoun that shows no gender, such as "je"
    PRONOUN = auto()
    OBJECT = auto()  # an unstressed object pronoun, or a Spanish verb that ends in one
    DETERMINER = auto()
    ADJECTIVE = auto()  # participles too
    VERB = auto()
    OTHER = auto()


NOMINAL = (Role.NOUN, Role.NAME, Role.PRONOUN)
Members = dict[int, Role]  # words that agree with each other


class Roles:
    def __init__(self, view: View, lexicon: RomanceLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self._roles: list[Role] = []
        for index in range(len(view)):  # a word's role depends on those before it
            self._roles.append(self._find_role(index))

    def role(self, index: int) -> Role:
        return self._roles[index] if 0 <= index < len(self._roles) else Role.OTHER

    def _find_role(self, index: int) -> Role:
        lexicon, words = self.lexicon, self.words
        form, upos = strip_hyphen(self.view.form(index)), self.view.upos(index)
        if self._is_in_adverbial(index):
            return Role.OTHER
        if form in lexicon.objects and self._is_object(index):
            return Role.OBJECT
        if form in lexicon.pronouns and not self._is_determiner(index):
            dative = form in words["clitics"] and self._precedes_verb(index)  # "je lui parle"
            return Role.OTHER if dative and not self.is_governed(index) else Role.PRONOUN
        if form in lexicon.determiners:
            return Role.DETERMINER
        if form in words["persons"]:
            return Role.NAME
        if self.follows_personal_be(index) and self._has_both_genders(form):
            return Role.ADJECTIVE
        word_class = lexicon.word_class(form)
        if word_class in ("ADP", "ADV") or not form[:1].isalpha() or form in words["clitics"]:
            return Role.OTHER
        if lexicon.is_auxiliary(form) and upos != "NOUN":
            return Role.VERB
        if lexicon.enclitic(form) and (upos == "VERB" or self._has_verb_stem(index)):
            return Role.OBJECT
        if self._is_mistagged_verb(index):
            return Role.VERB
        if self._is_bare_subject(index):
            return Role.NAME
        if self.is_prenominal(index):
            return Role.ADJECTIVE
        return self._nominal_role(index, word_class) or self._other_role(index, word_class)

    def _has_verb_stem(self, index: int) -> bool:
        """Taggers take a command with a pronoun on it, such as "Vacíelo", for a name or a noun."""
        lexicon, form = self.lexicon, self.view.form(index)
        is_name = self.view.is_capitalized(index) and not self.view.is_initial(index)
        if is_name or self.role(index - 1) is Role.DETERMINER:
            return False
        if lexicon.knows(form):
            return lexicon.is_verb_form(form)
        if re.match("..rl", form):
            return False  # "Carlos"; the few infinitives that are as short are listed, as "verlo"
        return any(
            lexicon.knows(verb) and attach(verb, clitics) == form
            for stem, clitics in cuts(form)
            for verb in (stem, unaccented(stem))
        )

    def follows_personal_be(self, index: int) -> bool:
        """Whether the word is said of "I", "you" or "we". Taggers, trained on news, fail there."""
        view, words = self.view, self.words

        def is_between(at: int) -> bool:
            return self.is_adverb(at) or view.form(at).startswith("-")

        verb = view.skip(index - 1, is_between, -1)
        if view.form(verb) in words["have"] or self.role(verb - 1) is Role.DETERMINER:
            return False
        if view.form(verb) in words["be"] and view.form(verb) not in words["personal_be"]:
            verb = view.skip(verb - 1, is_between, -1)  # "ai été"
        return view.form(verb) in words["personal_be"]

    def _has_both_genders(self, form: str) -> bool:
        """As an adjective or a participle. A noun for a person is none."""
        lexicon = self.lexicon
        if not lexicon.knows(form) or form in self.words["adverbs"] or lexicon.is_auxiliary(form):
            return False
        if lexicon.word_class(form) == "ADP" or form.endswith(lexicon.rules.affixes["gerunds"]):
            return False
        if lexicon.word_class(form) == "NOUN" and lexicon.noun(form).kind in _PEOPLE:
            return False
        pair = {lexicon.inflect_adjective(form, gender, None) for gender in OPPOSITE}
        return len(pair) == 2 and all(map(lexicon.knows, pair))

    def _is_in_adverbial(self, index: int) -> bool:
        """Whether the word is part of a fixed phrase, such as "un peu"."""
        pairs = (f"{self.view.form(at)}_{self.view.form(at + 1)}" for at in (index - 1, index))
        return not self.words["adverbials"].isdisjoint(pairs) or self._is_focus_adverb(index)

    def _is_focus_adverb(self, index: int) -> bool:
        """Spanish "solo" is "only" before what it singles out, and "alone" anywhere else."""
        view, before = self.view, self.view.form(index - 1)
        if (
            view.form(index) not in self.words["focus_adverbs"]
            or before in self.lexicon.determiners
        ):
            return False
        if view.upos(index + 1) in ("", "PUNCT", "CCONJ"):
            return False
        singles_out = view.form(index + 1) in self.words["after_focus_adverbs"]
        is_modified = view.upos(index + 1) in ("NUM", "ADJ") or self.lexicon.is_participle(before)
        return singles_out or is_modified

    def _is_mistagged_verb(self, index: int) -> bool:
        """Spanish "y espero" and "y predica" end like adjectives."""
        lexicon, form = self.lexicon, self.view.form(index)
        if not lexicon.drops_subjects or self.view.form(index - 1) not in ("y", "pero"):
            return False
        if self.view.upos(index) not in ("ADJ", "NOUN") or lexicon.word_class(form) == "ADJ":
            return False
        stem, plain = form[:-1], form.endswith(("o", "a")) and not lexicon.is_participle(form)
        return plain and all(lexicon.is_verb_form(stem + ending) for ending in "oa")

    def _is_bare_subject(self, index: int) -> bool:
        """A common noun would have an article, so a capital shows a name even at the start."""
        view = self.view
        if view.relation(index) != "nsubj" or not view.word(index).form.istitle():
            return False
        if view.upos(index) in _CLOSED_CLASSES or view.form(index) in self.words["titles"]:
            return False
        bare = self.role(index - 1) in (Role.OTHER, Role.NAME)
        return bare and self._precedes_verb(index) and not self.lexicon.is_person(view.form(index))

    def follows_as(self, index: int) -> bool:
        """After "comme" or "en tant que"."""
        return self.view.form(index - 1) in self.words["as"] or self.view.form(index - 2) == "tant"

    def _nominal_role(self, index: int, word_class: str) -> Role | None:
        view, lexicon = self.view, self.lexicon
        form, upos = view.form(index), view.upos(index)
        determined = self.role(index - 1) is Role.DETERMINER
        person = lexicon.is_person(form) and lexicon.knows(form)
        if upos == "PROPN" and (view.is_capitalized(index) or not lexicon.knows(form)):
            described = person and (determined or self.role(index - 1) is Role.ADJECTIVE)
            described |= determined and form in self.words["kin"]  # "la Madre Teresa"
            # "fue Secretario de Estado", with the capital of an office
            is_office = view.form(index + 1) in self.words["partitives"]
            described |= person and is_office and self.role(index - 1) is not Role.NAME
            acronym = determined and view.word(index).form.isupper()
            return Role.NOUN if described or acronym or form in self.words["titles"] else Role.NAME
        if determined and (upos not in _CLOSED_CLASSES or word_class == "NOUN"):
            headless = upos == word_class == "ADJ" and not person
            return Role.ADJECTIVE if headless or form in self.words["prenominal"] else Role.NOUN
        capital = view.is_capitalized(index) and not view.is_initial(index)
        if capital and not view.text.isupper() and not person and upos != "NOUN":
            return Role.NAME if upos in ("ADJ", "VERB", "X") and word_class != "ADJ" else Role.OTHER
        if upos in ("NOUN", "PROPN"):
            adjective = word_class == "ADJ" and self._may_be_adjective(index)
            return Role.ADJECTIVE if adjective else Role.NOUN
        if upos in ("ADJ", "VERB") and self._names_occupation(index):
            return Role.NOUN
        if upos == "ADJ" and (word_class == "NOUN" or person):
            before = view.form(index - 1)
            if before in self.words["be"] and form in self.words["epicene"]:
                return Role.NOUN
            described = self.role(index - 1) is Role.ADJECTIVE and lexicon.is_prenominal(before)
            introduced = before in self.words["as"] or before in self.words["prepositions"]
            if introduced or (described and word_class == "NOUN"):
                return Role.NOUN
        return None

    def _names_occupation(self, index: int) -> bool:
        """Taggers miss a noun with no article: "en tant qu'étudiant", "médecin et enseignant"."""
        view, lexicon, form = self.view, self.lexicon, self.view.form(index)
        if not form.endswith(lexicon.rules.affixes["agents"]) or not lexicon.noun(form).counterpart:
            return False
        if self.follows_as(index):
            return True
        if not self.is_link(index - 1) or view.feature(index, "VerbForm") == "Inf":
            return False
        if not form.endswith("ant"):
            return view.is_verb(index) and not lexicon.is_verb_form(form)  # not ", espero"
        if view.form(index - 1) == "," and not self.is_link(index + 1):
            return False  # a list of occupations would go on
        after_person = self.role(index - 2) is Role.NOUN and lexicon.is_person(view.form(index - 2))
        return after_person and self.role(index - 3) is not Role.DETERMINER

    def _other_role(self, index: int, word_class: str) -> Role:
        view = self.view
        form, upos = view.form(index), view.upos(index)
        lexicon = self.lexicon
        if not view.is_verb(index):
            return Role.ADJECTIVE if upos == "ADJ" else Role.OTHER
        verbal = lexicon.is_verb_form(form) or lexicon.is_participle(form)
        verbal |= view.form(view.skip(index - 1, self.is_adverb, -1)) in self.words["have"]
        verbal |= view.form(index - 1) in self.words["clitics"]
        verbal |= form.endswith("ant") and view.relation(index) == "advcl"  # ", chantant la nuit"
        if not verbal and lexicon.knows(form) and lexicon.is_person(form):
            is_agent = form.endswith(lexicon.rules.affixes["agents"]) and not form.endswith("ant")
            if is_agent or word_class == "ADJ":
                return Role.ADJECTIVE if word_class == "ADJ" else Role.NOUN
        if form.endswith("ant"):  # a French present participle, unless it is a predicate
            before = view.skip(index - 1, lambda at: view.form(at) in self.words["adverbs"], -1)
            return Role.ADJECTIVE if view.form(before) in self.words["be"] else Role.VERB
        mistagged = word_class == "ADJ" and self.lexicon.is_participle(form)
        return (
            Role.ADJECTIVE if mistagged or view.feature(index, "VerbForm") == "Part" else Role.VERB
        )

    def _may_be_adjective(self, index: int) -> bool:
        """Whether the word follows a noun, a degree adverb or a copula."""
        before = self.view.form(index - 1)
        second = (self.role(index - 2), self.role(index - 1)) == (Role.NOUN, Role.ADJECTIVE)
        if second or self.role(index - 1) is Role.NOUN or before in self.words["adverbs"]:
            return True
        if before in self.words["predeterminers"]:
            return self.view.form(index - 2) in self.words["be"]
        return before in self.words["be"] and not self.lexicon.is_person(self.view.form(index))

    def is_prenominal(self, index: int) -> bool:
        """Whether the word is an adjective just before its noun."""
        view, lexicon = self.view, self.lexicon
        form, following = view.form(index), view.form(index + 1)
        if view.upos(index + 1) in _CLOSED_CLASSES:
            return False
        listed_noun = lexicon.word_class(following) == "NOUN"
        if lexicon.is_prenominal(form):
            return listed_noun or view.upos(index + 1) in ("NOUN", "PROPN")
        if (view.upos(index), view.upos(index + 1)) != ("ADJ", "NOUN") or not listed_noun:
            return False
        if view.is_capitalized(index + 1) and not view.is_capitalized(index):
            return False  # a verb before its subject or object: "écrit Marie"
        # Parsers often take the first of two nouns for an adjective.
        first_noun = lexicon.is_person(form) and not lexicon.is_person(following)
        attached = view.head(index) == index + 1 and not first_noun
        return attached or lexicon.word_class(form) == "ADJ"

    def _precedes_verb(self, index: int) -> bool:
        view = self.view
        following = view.skip(index + 1, lambda at: view.form(at) in self.words["clitics"])
        return view.is_verb(following) or self.lexicon.is_auxiliary(view.form(following))

    def _is_object(self, index: int) -> bool:
        """For the words that are articles too: "le", "la", "los"."""
        view, lexicon = self.view, self.lexicon
        if view.form(index).startswith("-"):
            return True
        before, following = view.form(index - 1), view.form(index + 1)
        verbal = lexicon.word_class(following) not in ("NOUN", "ADJ")
        if not self._precedes_verb(index):  # unless the tagger missed one
            known = lexicon.knows(following) and not view.is_capitalized(index + 1)
            verbal &= known and lexicon.word_list.lemma(following).endswith(("ar", "er", "ir"))
            return verbal and not lexicon.is_person(following)
        after_pronoun = before in self.words["subjects"] or before in self.words["clitics"]
        if verbal or after_pronoun or view.form(index) not in lexicon.determiners:
            return True
        # "Le juge" opens a sentence as an article and a noun.
        opens = index == 0 and (lexicon.is_person(following) or not lexicon.drops_subjects)
        return view.upos(index) == "PRON" and not opens and not self.is_governed(index)

    def _is_determiner(self, index: int) -> bool:
        """For the words that are pronouns too: "un", "este", "tous"."""
        view, lexicon = self.view, self.lexicon
        form, following = view.form(index), view.form(index + 1)
        if form not in lexicon.determiners:
            return False
        if following in self.words["partitives"] or lexicon.is_auxiliary(following):
            return False
        floats = form in self.words["predeterminers"] and following not in lexicon.determiners
        if floats and lexicon.is_auxiliary(view.form(index - 1)):
            return False  # "ils sont tous prêts"
        nominal = view.upos(index + 1) in ("NOUN", "ADJ", "PROPN", "DET", "NUM")
        return nominal or view.upos(index) == "DET"

    def is_governed(self, start: int) -> bool:
        """Whether a preposition introduces the phrase that starts here."""
        contracted = self.view.form(start) in self.words["contractions"]
        return contracted or self.view.form(start - 1) in self.words["prepositions"]

    def is_adverb(self, index: int) -> bool:
        form = self.view.form(index)
        tagged = self.view.upos(index) == "ADV" and self.role(index) is Role.OTHER
        listed = form in self.words["adverbs"] or self._is_in_adverbial(index)
        return listed or (tagged and form not in self.words["as"])

    def is_link(self, index: int) -> bool:
        return self.view.form(index) == "," or self.view.form(index) in self.words["conjunctions"]

    def is_finite(self, index: int) -> bool:
        verb_form = self.view.feature(index, "VerbForm")
        return self.role(index) is Role.VERB and verb_form not in ("Inf", "Part", "Ger")

    def next_finite(self, start: int) -> int:
        return self.view.skip(start, lambda index: not self.is_finite(index))

    def is_preverbal(self, index: int) -> bool:
        """Whether the word may stand between a subject and its verb."""
        view = self.view
        clitic = view.form(index) in self.words["clitics"] or self.role(index) is Role.OBJECT
        is_preposition = view.upos(index) == "ADP" and self.role(index + 1) is not Role.VERB
        is_preposition &= view.form(index + 1) not in self.words["clitics"]  # "est en retard"
        return (clitic and not view.is_verb(index) and not is_preposition) or self.is_adverb(index)

    def after_clitics(self, start: int) -> int:
        return self.view.skip(start, self.is_preverbal)

    def before_clitics(self, verb: int) -> int:
        return self.view.skip(verb - 1, self.is_preverbal, -1)

    def lemma(self, verb: int) -> str:
        listed = self.lexicon.word_list.lemma(self.view.form(verb)).removesuffix("se")
        tagged = self.view.word(verb).lemma.partition(" ")[0]
        return listed if listed in self.words["copulas"] else tagged

    def closed_word(self, index: int, role: Role) -> ClosedWord:
        form = strip_hyphen(self.view.form(index))
        if role is Role.DETERMINER:
            return self.lexicon.determiners[form]
        if role is Role.PRONOUN:
            return self.lexicon.pronouns[form]
        return self.lexicon.objects[self.lexicon.enclitic(form) or form]

    def grammar(self, index: int, role: Role) -> tuple[Gender | None, Number | None]:
        """What a word shows by its own form."""
        form = self.view.form(index)
        if role is Role.NOUN:
            return self.lexicon.noun(form)[1:3]
        if role is Role.ADJECTIVE:
            return self.lexicon.adjective(form)
        if role in (Role.DETERMINER, Role.PRONOUN, Role.OBJECT):
            return self.closed_word(index, role)[:2]
        if role is Role.NAME and strip_hyphen(form) not in self.words["either_number"]:
            return None, "Plur" if strip_hyphen(form) in self.words["plural_persons"] else "Sing"
        return None, None

    def genders(self, members: Members) -> set[Gender]:
        return {gender for at, role in members.items() if (gender := self.grammar(at, role)[0])}

    def may_agree(
        self, index: int, role: Role, gender: Gender | None, number: Number | None
    ) -> bool:
        pairs = zip(self.grammar(index, role), (gender, number), strict=True)
        return all(None in pair or pair[0] == pair[1] for pair in pairs)
