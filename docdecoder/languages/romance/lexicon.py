"""The gender and number of single French and Spanish words, and their other forms."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from docdecoder.languages.base import Language
from docdecoder.languages.es.stress import ENCLITIC_HOST
from docdecoder.languages.forms import Gender, Number, Reading
from docdecoder.languages.inflection.conjugation import Conjugations
from docdecoder.languages.inflection.lexicon import OPPOSITE, Lexicon, NounKind
from docdecoder.languages.inflection.rules import FormPairs, UserForms
from docdecoder.languages.inflection.wordlist import CACHED_WORDS

_GENDERS: dict[str, Gender] = {"M": "Masc", "F": "Fem"}
_NUMBERS: dict[str, Number] = {"S": "Sing", "P": "Plur"}
_ENCLITIC = re.compile(ENCLITIC_HOST + "(l[oa]s?)")


class Noun(NamedTuple):
    singular: str
    gender: Gender | None  # None if only its determiner can tell
    number: Number | None
    kind: NounKind
    counterpart: str | None  # the singular in the other gender; itself if it serves both


class ClosedWord(NamedTuple):
    gender: Gender | None
    number: Number
    pairs: FormPairs


class RomanceLexicon(Lexicon):
    def __init__(self, language: Language, user: UserForms) -> None:
        super().__init__(language.code, user)
        self._language = language
        self.drops_subjects = language.drops_subjects
        self.variants = self.rules.maps["variants"]
        self.determiners = self._closed_words("determiners")
        self.pronouns = self._closed_words("pronouns")
        self.objects = self._closed_words("objects")
        # Taggers often take a predicate noun for an adjective.
        self._irregular_adjectives = (
            user.pairs,
            self.rules.pairs["adjectives"],
            self.rules.pairs["nouns"],
        )
        self.noun = lru_cache(CACHED_WORDS)(self._noun)

    @cached_property
    def verbs(self) -> Conjugations:
        return (self._language.conjugations or Conjugations)(self._language.code, self)

    def _closed_words(self, name: str) -> dict[str, ClosedWord]:
        found = {}
        for number in _NUMBERS.values():
            pairs = self.rules.pairs[f"{name}_{number.lower()}"]
            for word in [*pairs.feminines, *pairs.masculines]:
                found[word] = ClosedWord(pairs.gender(word), number, pairs)
        for variant, word in self.variants.items():
            if word in found:
                found[variant] = (
                    found[word]._replace(gender=None) if "'" in variant else found[word]
                )
        return found

    def knows(self, form: str) -> bool:
        return form in self.word_list

    def word_class(self, form: str) -> str:
        """NOUN, ADJ or X, whichever the word is most often."""
        if form in self.words["prepositions"]:
            return "ADP"
        if form in self.words["adverbs"]:
            return "ADV"
        if not form[:1].isalpha() or self.is_auxiliary(form):
            return "X"
        return self.trees["class"].predict(form)

    def is_auxiliary(self, form: str) -> bool:
        return form in self.words["be"] or form in self.words["have"]

    def read(self, form: str, capitalized: bool) -> Reading:
        for upos, closed in (("DET", self.determiners), ("PRON", self.pronouns | self.objects)):
            if word := closed.get(bare := strip_hyphen(form)):
                lemma = word.pairs.inflect(self.variants.get(bare, bare), "Masc")
                return Reading(form, lemma, upos, word.gender, word.number)
        if form in self.words["persons"] or form in self.words["clitics"]:
            return Reading(form, form, "PRON", None, None)
        if capitalized and not self.knows(form) and not self.is_person(form):
            return Reading(form, form, "PROPN", None, None)
        upos = self.word_class(form)
        if upos == "NOUN":
            noun = self.noun(form)
            fixed, guessed = noun.kind is NounKind.FIXED, noun.kind is NounKind.GUESS
            return Reading(form, noun.singular, upos, *noun[1:3], fixed, guessed=guessed)
        if upos == "ADJ":
            lemma = self.inflect_adjective(form, "Masc", "Sing")
            return Reading(form, lemma, upos, *self.adjective(form))
        return Reading(form, self.word_list.lemma(form), upos, None, None)

    def counterparts(self, form: str) -> list[str]:
        bare = strip_hyphen(form)
        tables = (self.determiners, self.pronouns, self.objects)
        closed = [table[bare] for table in tables if bare in table]
        if closed:
            word, hyphen = self.variants.get(bare, bare), form.removesuffix(bare)
            found = [entry.pairs.inflect(word, gender) for entry in closed for gender in OPPOSITE]
            found += [variant for variant, full in self.variants.items() if full in found]
            return [hyphen + other for other in dict.fromkeys(found) if other != bare]
        found = []
        for gender in OPPOSITE:
            if self.word_class(form) in ("NOUN", "ADJ"):
                found.append(self.inflect_noun(form, gender, None) or form)
            if self.word_class(form) == "ADJ" or self.is_participle(form):
                found.append(self.inflect_adjective(form, gender, None))
        return [other for other in dict.fromkeys(found) if other != form]

    def enclitic(self, form: str) -> str | None:
        """The object pronoun written onto a Spanish verb: the "lo" of "venderlo"."""
        match = _ENCLITIC.fullmatch(form) if self.drops_subjects else None
        return match[1] if match and self.word_class(form) != "ADJ" else None

    def plural(self, singular: str) -> str:
        for ending, plural in self.rules.maps["plurals"].items():
            if ("^" + singular).endswith(ending):
                return (("^" + singular).removesuffix(ending) + plural).lstrip("^")
        return singular

    def _singular(self, plural: str, tree: str) -> str:
        candidates = [
            (("^" + plural).removesuffix(ending) + singular).lstrip("^")
            for singular, ending in self.rules.maps["plurals"].items()
            if ("^" + plural).endswith(ending) and singular != ending
        ]
        label = self.trees[tree].predict(plural)

        def plausibility(word: str) -> tuple[bool, ...]:
            fits = self.trees[tree].predict(word)[:2] == label[0] + "S"
            lemma = self.word_list.lemma(plural)
            return self.plural(word) == plural, word == lemma, self.knows(word), fits

        return max(candidates, key=plausibility, default=plural)

    def is_homonym(self, singular: str) -> bool:
        """Whether another noun of the other gender is spelt the same: "le livre", "la livre"."""
        return self.trees["noun"].predict(singular)[0] == "C"

    def is_person(self, form: str) -> bool:
        return self.noun(form).kind is NounKind.PERSON

    def _noun(self, form: str) -> Noun:
        if "-" in form.strip("-") and not self._is_listed(form):
            return self._compound(form)
        for prefix in () if self.knows(form) else sorted(self.words["prefixes"]):
            rest = form.removeprefix(prefix)  # "exministro"
            if rest != form and self.knows(rest) and self.is_person(rest):
                noun = self.noun(rest)
                counterpart = noun.counterpart and prefix + noun.counterpart
                return noun._replace(singular=prefix + noun.singular, counterpart=counterpart)
        number = _NUMBERS.get(self.trees["noun"].predict(form)[1])
        if self._is_listed(form) and number == "Plur":
            number = None
        singular = self._singular(form, "noun") if number == "Plur" else form
        gender, kind, counterpart = self._classify(singular)
        if singular in self.words["kin"]:
            regular = singular.endswith(("o", "a")) or singular in self.rules.pairs["nouns"]
            return Noun(singular, gender, number, NounKind.KIN, counterpart if regular else None)
        return Noun(singular, gender, number, kind, counterpart)

    def _is_listed(self, word: str) -> bool:
        lists = ("kin", "epicene", "fixed_masculine", "fixed_feminine")
        paired = word in self.user.pairs or word in self.rules.pairs["nouns"]
        return paired or any(word in self.words[name] for name in lists)

    def _classify(self, word: str) -> tuple[Gender | None, NounKind, str | None]:
        for pairs in (self.user.pairs, self.rules.pairs["nouns"]):
            if word in pairs:
                gender = pairs.gender(word)
                other = pairs.inflect(word, OPPOSITE[gender or "Masc"])
                return None if word in self.words["epicene"] else gender, NounKind.PERSON, other
        common = word[:-1] + "e"  # Spanish "gerenta" is made from "gerente", not from "gerento"
        if word.endswith(("anta", "enta")) and self.knows(common) and self.is_person(common):
            return "Fem", NounKind.GUESS, common
        if word in self.words["fixed_masculine"]:
            return "Masc", NounKind.FIXED, None
        if word in self.words["fixed_feminine"]:
            return "Fem", NounKind.FIXED, None
        return self._classify_by_rule(word)

    def _classify_by_rule(self, word: str) -> tuple[Gender | None, NounKind, str | None]:
        label = self.trees["noun"].predict(word)
        by_ending = word.endswith(self.rules.affixes["epicene"]) and label[0] != "F"
        if by_ending or word in self.words["epicene"]:
            return None, NounKind.PERSON, word

        gender, known = _GENDERS.get(label[0]), self.knows(word)
        if gender == "Fem" and self._has_feminine(word):
            gender = None
        target = OPPOSITE[gender or "Masc"]
        counterpart, attested = self.derive(
            word, target, lambda other: self._is_attested(other, target, "noun")
        )
        paired = label.endswith("+") or self.word_class(word) == "ADJ"
        agent = word.endswith(self.rules.affixes["agents"])
        if attested and counterpart and not paired:
            agent |= self._may_be_pair(*sorted((word, counterpart), key=len))
        # Older dictionaries list "conducteur" for both genders.
        if (attested and paired) or (gender is None and counterpart and (attested or agent)):
            return gender or "Masc", NounKind.PERSON, counterpart
        if gender is None:
            return None, NounKind.PERSON, word
        if counterpart and (not known or paired or (agent and (attested or gender == "Masc"))):
            return gender, NounKind.PERSON if paired else NounKind.GUESS, counterpart
        if self.word_class(word) == "ADJ" and self.adjective(word)[0] is None:
            return None, NounKind.PERSON, word
        return (gender, NounKind.FIXED, None) if known else (gender, NounKind.GUESS, word)

    def _has_feminine(self, word: str) -> bool:
        """The dictionary behind the trees calls "créateur" feminine, as "couleur" is."""
        feminine, attested = self.derive(word, "Fem", lambda w: self._is_attested(w, "Fem", "noun"))
        if not (attested and feminine and word.endswith(self.rules.affixes["agents"])):
            return False
        return self.word_list.lemma(feminine) == word or feminine.endswith(("trice", "ère", "ne"))

    def _may_be_pair(self, masculine: str, feminine: str) -> bool:
        """Whether one noun looks like the other's feminine, as "porte" beside "port" does not."""
        if not feminine.startswith(masculine):
            return False
        doubled = len(feminine) > len(masculine) + 1
        return doubled or self.word_list.lemma(feminine) == masculine

    def _is_attested(self, word: str, gender: Gender, tree: str) -> bool:
        labels = (self.trees[name].predict(word) for name in {tree, "adjective"})
        if word.endswith("ee"):  # the word list has some words without their accents
            return False
        return self.knows(word) and any(
            label[0] in (gender[0], "C") and label[1] != "P" for label in labels
        )

    def _compound(self, form: str) -> Noun:
        """In "vice-président" the last part counts, in "auteur-compositeur" each does."""
        first, _, rest = form.partition("-")
        if (last := self.noun(form.rpartition("-")[2])).kind is NounKind.KIN:
            return last._replace(singular=form, counterpart=None)
        if first in self.words["prefixes"] or self.word_class(first) == "ADJ":
            noun = self.noun(rest)
            counterpart = noun.counterpart and f"{first}-{noun.counterpart}"
            return noun._replace(singular=f"{first}-{noun.singular}", counterpart=counterpart)
        head, tail = self.noun(first), self.noun(rest)
        if head.counterpart and tail.counterpart and "-" not in rest:
            singular = f"{head.singular}-{tail.singular}"
            counterpart = f"{head.counterpart}-{tail.counterpart}"
            return Noun(singular, head.gender or tail.gender, head.number, head.kind, counterpart)
        if head.kind is NounKind.PERSON:
            counterpart = f"{head.counterpart}-{rest}"
            return head._replace(singular=f"{head.singular}-{rest}", counterpart=counterpart)
        label = self.trees["noun"].predict(form)
        gender = _GENDERS.get(label[0]) if self.knows(form) else head.gender
        return Noun(form, gender, head.number, NounKind.GUESS, form)

    def plural_noun(self, singular: str) -> str:
        first, hyphen, rest = singular.partition("-")
        if not hyphen or not rest:
            return self.plural(singular)
        if first in self.words["prefixes"]:
            return f"{first}-{self.plural_noun(rest)}"
        return f"{self.plural(first)}-{self.plural_noun(rest) if self.is_person(rest) else rest}"

    def inflect_noun(self, form: str, gender: Gender, number: Number | None) -> str | None:
        noun = self.noun(form)
        if noun.gender == gender or noun.counterpart == noun.singular:
            return form
        if noun.counterpart is None:
            return None
        if noun.gender is None and gender == "Masc":  # "el juez", beside "la jueza"
            return form
        plural = (noun.number or number) == "Plur"
        return self.plural_noun(noun.counterpart) if plural else noun.counterpart

    def is_prenominal(self, form: str) -> bool:
        return self.inflect_adjective(form, "Masc", "Sing") in self.words["prenominal"]

    def is_verb_form(self, form: str) -> bool:
        lemma = self.word_list.lemma(form)
        return lemma.endswith(("ar", "er", "ir", "re", "rse")) and not self.is_person(lemma)

    def is_participle(self, form: str) -> bool:
        return form.endswith(self.rules.affixes["participles"])

    def adjective(self, form: str) -> tuple[Gender | None, Number | None]:
        form = self.variants.get(form, form)
        if form in self.words["invariable"]:
            return None, None
        label = self.trees["adjective"].predict(form)
        if form in self.words["epicene"]:
            return None, "Sing"
        for pairs in self._irregular_adjectives:
            if form in pairs:
                return pairs.gender(form), None if form.endswith(("s", "x")) else "Sing"
        return _GENDERS.get(label[0]), _NUMBERS.get(label[1])

    def inflect_adjective(self, form: str, gender: Gender, number: Number | None) -> str:
        """An adjective or participle in a gender and, if one is given, a number."""
        word = self.variants.get(form, form)
        if word in self.words["invariable"]:
            return form
        old_gender, old_number = self.adjective(word)
        if old_gender in (None, gender) and (None in (number, old_number) or number == old_number):
            return word
        if old_number == "Plur":
            word = self._singular(word, "adjective")
        if self.adjective(word)[0] not in (None, gender):
            word = self._adjective_counterpart(word, gender)
        return self.plural(word) if (number or old_number) == "Plur" else word

    def _adjective_counterpart(self, word: str, gender: Gender) -> str:
        for pairs in self._irregular_adjectives:
            if word in pairs:
                return pairs.inflect(word, gender)
        prefix, hyphen, last = word.rpartition("-")
        counterpart, _ = self.derive(
            last, gender, lambda other: self._is_attested(other, gender, "adjective")
        )
        return prefix + hyphen + (counterpart or last)


def strip_hyphen(form: str) -> str:
    """A French pronoun without what ties it to its verb: "-t-il" is "il"."""
    return form.removeprefix("-t-").removeprefix("-") or form
