"""The gender, number and case of single German words, and their other forms."""

from functools import lru_cache
from typing import NamedTuple

from docdecoder.languages.de.paradigms import (
    CASES,
    CELLS,
    Cell,
    Paradigms,
    cells_of,
    split_adjective,
)
from docdecoder.languages.forms import Gender, Reading
from docdecoder.languages.inflection.endings import apply_change
from docdecoder.languages.inflection.lexicon import GENDER_OF_LETTER, OPPOSITE, Lexicon, NounKind
from docdecoder.languages.inflection.rules import UserForms
from docdecoder.languages.inflection.wordlist import CACHED_WORDS, word_list

_SHORTEST_PART = 4  # letters, of a compound's last part


class NounEntry(NamedTuple):
    """One analysis of a form. An adjectival noun has no gender, and its stem for a lemma."""

    lemma: str
    gender: Gender | None
    cells: tuple[Cell, ...]

    @property
    def adjectival(self) -> bool:
        return self.gender is None


class GermanLexicon(Lexicon):
    def __init__(self, user: UserForms) -> None:
        super().__init__("de", user)
        self.paradigms = Paradigms(self.rules)
        self.nouns = lru_cache(CACHED_WORDS)(self._nouns)
        self.counterpart = lru_cache(CACHED_WORDS)(self._counterpart)

    def knows(self, form: str) -> bool:
        return form in self.word_list or self.knows_noun(form)

    def knows_noun(self, form: str) -> bool:
        return form.capitalize() in self.word_list

    def is_adjective(self, form: str) -> bool:
        """Whether a word can be a declined adjective."""
        parts = split_adjective(form.rpartition("-")[2])
        return bool(parts and all(parts[0] + end in self.word_list for end in ("em", "es")))

    def may_be_adjective(self, noun: str) -> bool:
        """Whether a noun in -er is spelt like one, as "Fremder" and "Verdächtiger" are."""
        stem = noun.removesuffix("er")
        is_derived = stem.endswith(self.rules.affixes["adjective_endings"])
        is_listed = stem in self.word_list and self.word_list.lemma(stem) == stem
        return stem != noun and (self.is_adjective(noun) or (is_derived and is_listed))

    def _nouns(self, form: str) -> tuple[NounEntry, ...]:
        """A form's analyses, likeliest first."""
        prefix, hyphen, last = form.rpartition("-")
        if prefix and last:
            return tuple(
                noun._replace(lemma=prefix + hyphen + noun.lemma) for noun in self.nouns(last)
            )
        for pairs in (self.user.pairs, self.rules.pairs["nouns"]):
            gender = pairs.gender(form)
            if gender and f"0,{gender[0]}" not in self.trees["noun"].predict(form):
                return (NounEntry(form, gender, tuple(Cell(gender, case) for case in CASES)),)
        parts = split_adjective(form)
        if parts and parts[0].endswith(self.rules.affixes["adjectival"]):
            return (NounEntry(parts[0], None, CELLS),)
        if parts and parts[0].endswith("beamt"):  # an adjective in the masculine only
            return (NounEntry(parts[0], "Masc", CELLS[:4] + CELLS[12:]),)
        derived = form.endswith("er") and form[:-2].endswith(
            self.rules.affixes["adjective_endings"]
        )
        if derived and self.is_adjective(form) and not self.knows_noun(form + "in"):
            return (NounEntry(form[:-2], None, CELLS),)
        nouns = []
        for label in self.trees["noun"].predict(self._last_part(form)).split():
            if label != "adjectival":
                change, letter, singular, plural = label.split(",")
                gender = GENDER_OF_LETTER[letter]
                cells = [Cell(gender, case) for case in singular]
                cells += [Cell(None, case) for case in plural]
                nouns.append(NounEntry(apply_change(form, change), gender, tuple(cells)))
            elif parts:
                nouns.append(NounEntry(parts[0], None, CELLS))
        if nouns and not self.knows_noun(form) and word_list("en").lemma(form) + "s" == form:
            nouns.append(NounEntry(form[:-1], nouns[0].gender, CELLS[12:]))  # left in English
        return tuple(nouns) or (NounEntry(form, "Masc", CELLS[:3]),)

    def _last_part(self, form: str) -> str:
        """What decides an unknown compound's grammar."""
        if self.knows_noun(form) or form.endswith(self.rules.affixes["suffixes"]):
            return form
        tails = (form[start:] for start in range(3, len(form) - _SHORTEST_PART + 1))
        return next(filter(self.knows_noun, tails), form)

    def declines_as_adjective(self, noun: NounEntry) -> bool:
        return noun.adjectival or noun.lemma.endswith("beamt")

    def decline(self, lemma: str, gender: Gender, cell: Cell) -> str:
        prefix, hyphen, last = lemma.rpartition("-")
        accusative, genitive, plural = (
            apply_change(last, change)
            for change in self.trees["declension"].predict(last + gender[0]).split(",")
        )
        if cell.number == "Plur":
            plural = last + "nen" if gender == "Fem" and last.endswith("in") else plural
            form = plural + "n" * (cell.case == "D" and plural.endswith(("e", "er", "el")))
        elif gender == "Fem" or cell.case == "N":
            form = last
        else:
            form = genitive if cell.case == "G" else accusative
        return prefix + hyphen + form

    def kind(self, noun: NounEntry) -> NounKind:
        if noun.gender is None:
            return NounKind.PERSON
        if self._is_kin(noun.lemma):
            return NounKind.KIN
        return self.counterpart(noun.lemma, noun.gender)[1]

    def _is_kin(self, lemma: str) -> bool:
        return lemma in self.words["kin"] or lemma.endswith(self.rules.affixes["kin"])

    def _counterpart(self, lemma: str, gender: Gender) -> tuple[str | None, NounKind]:
        """The lemma for a person of the other gender; the same, if only its article changes."""
        prefix, hyphen, last = lemma.rpartition("-")
        for pairs in (self.user.pairs, self.rules.pairs["nouns"]):
            for start, word in (("", lemma), (prefix + hyphen, last)):
                if word in pairs and gender in OPPOSITE:
                    return start + pairs.inflect(word, OPPOSITE[gender]), NounKind.PERSON
        if last.endswith(("beamt", "beamtin")):
            return lemma + "in" if gender == "Masc" else lemma.removesuffix("in"), NounKind.PERSON
        if gender == "Neut" or last in self.words["fixed"] or self._is_kin(last):
            return None, NounKind.FIXED
        target = OPPOSITE[gender]
        other, attested = self.derive(last, target, lambda word: self._is_lemma(word, target))
        if not attested:
            for part in (last[cut:] for cut in range(2, len(last) - _SHORTEST_PART + 1)):
                if self._is_lemma(part, gender) and part not in self.words["kin"]:
                    tail, kind = self.counterpart(part, gender)
                    if tail and kind is NounKind.PERSON:
                        is_sure = self._is_compound(last, part)
                        return lemma.removesuffix(part) + tail, kind if is_sure else NounKind.GUESS
                    if kind is NounKind.FIXED:
                        break  # a "Schenkel" is no "Enkel"
        is_weak = gender == "Masc" and self.decline(last, gender, CELLS[1]) != last
        if not other and is_weak and self.knows_noun(feminine := last.removesuffix("e") + "in"):
            other = feminine  # the word list lacks its plural, but most weak nouns name people
        if other:
            certain = attested and (gender == "Masc" or self._is_lemma(last, "Fem"))
            return prefix + hyphen + other, NounKind.PERSON if certain else NounKind.GUESS
        return None, NounKind.FIXED

    def _is_compound(self, word: str, tail: str) -> bool:
        """An "Oktober" is no kind of "Ober"."""
        start = word.removesuffix(tail)
        stems = (start, start[:-1], start[:-2], start + "e", start + "en")
        return not self.knows_noun(word) or any(len(s) > 3 and self.knows(s) for s in stems)

    def respelt(self, noun: NounEntry) -> str | None:
        """The real feminine for one that a model made up: "köchin" for "kochin"."""
        if noun.gender != "Fem" or not noun.lemma.endswith("in") or self.knows_noun(noun.lemma):
            return None
        feminine, kind = self.counterpart(noun.lemma.removesuffix("in"), "Masc")
        return feminine if kind is NounKind.PERSON and feminine != noun.lemma else None

    def _is_lemma(self, word: str, gender: Gender) -> bool:
        if gender == "Fem" and word.endswith("in") and not self.knows_noun(word + "nen"):
            return False  # "Termin", and surnames
        return self.knows_noun(word) and any(
            noun[:2] == (word, gender) for noun in self.nouns(word)
        )

    def is_foreign(self, form: str) -> bool:
        """Whether neither a noun nor its last part is known, so that its gender is a guess."""
        last = form.rpartition("-")[2]
        starts = range(max(len(last) - _SHORTEST_PART, 0) + 1)
        return not any(self.knows_noun(last[start:]) for start in starts)

    def read_pronoun(self, form: str, cells: tuple[Cell, ...], upos: str = "PRON") -> Reading:
        genders = list(dict.fromkeys(cell.gender for cell in cells))
        gender = genders[0]
        also: Gender | None = "Neut" if gender == "Masc" and "Neut" in genders else None
        return Reading(form, form, upos, gender, cells[0].number, also=also)

    def read(self, form: str, capitalized: bool) -> Reading:
        paradigms = self.paradigms
        if cells := cells_of(paradigms.personal, form) if form else ():
            return self.read_pronoun(form, cells)
        if form in paradigms.determiners:
            return self.read_pronoun(form, paradigms.determiners[form].cells, "DET")
        if not form[:1].isalnum() or form.isdigit():
            return Reading(form, form, "X", None, None)
        last = form.rpartition("-")[2]
        common = last in self.word_list and self.word_list.lemma(last).islower()
        is_listed_noun = capitalized and self.knows_noun(last)
        if (common and not is_listed_noun) or form in self.words["persons"]:
            upos = "ADJ" if self.is_adjective(form) else "X"
            return Reading(form, self.word_list.lemma(form), upos, None, None)
        noun = self.nouns(form)[0]
        if self.is_foreign(form) and self.kind(noun) is NounKind.FIXED:
            return Reading(form, form, "PROPN" if capitalized else "X", None, None)
        number = None if noun.adjectival else noun.cells[0].number
        lemma, kind = self.written_lemma(noun), self.kind(noun)
        fixed, guessed = kind is NounKind.FIXED, kind is NounKind.GUESS
        return Reading(form, lemma, "NOUN", noun.gender, number, fixed, guessed=guessed)

    def written_lemma(self, noun: NounEntry) -> str:
        lemma = noun.lemma + "e" * self.declines_as_adjective(noun)
        return "-".join(part.capitalize() for part in lemma.split("-"))

    def counterparts(self, form: str) -> list[str]:
        paradigms = self.paradigms
        found: list[str] = []
        determiner = paradigms.determiners.get(form)
        tables = [paradigms.personal, paradigms.relative]
        if determiner and determiner.preposition:
            articles = _other_forms(paradigms.article, determiner.cells)
            spelled = (f"{determiner.preposition} {article}" for article in articles)
            found += [paradigms.contractions.get(full, full) for full in spelled]
        elif determiner:
            tables.append(determiner.paradigm)
        for table in tables:
            found += _other_forms(table, cells_of(table, form))
        if not found and self.is_adjective(form) and (parts := split_adjective(form)):
            for table in (paradigms.strong, paradigms.mixed, paradigms.weak):
                found += [parts[0] + end for end in _other_forms(table, cells_of(table, parts[1]))]
        if not determiner and self.read(form, True).upos == "NOUN":
            for noun in self.nouns(form):
                found += self._noun_counterparts(noun)
        return [other for other in dict.fromkeys(found) if other and other != form]

    def _noun_counterparts(self, noun: NounEntry) -> list[str]:
        if noun.gender is None:
            return [noun.lemma + ending for ending in ("e", "er", "en")]
        lemma = self.counterpart(noun.lemma, noun.gender)[0]
        if lemma is None:
            return []
        if lemma.endswith("beamt"):
            return [lemma + ending for ending in ("e", "er", "en")]
        gender = OPPOSITE[noun.gender]
        return [self.decline(lemma, gender, cell) for cell in noun.cells]


def _other_forms(paradigm: dict[Cell, str], cells: tuple[Cell, ...]) -> list[str]:
    cases = {cell.case for cell in cells if cell.gender}
    return [form for cell, form in paradigm.items() if cell.gender and cell.case in cases]
