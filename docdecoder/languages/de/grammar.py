"""Reading and changing gender in one German sentence."""

from docdecoder.languages.de.clauses import Clauses
from docdecoder.languages.de.lexicon import GermanLexicon, NounEntry
from docdecoder.languages.de.paradigms import Cell, cells_of, split_adjective
from docdecoder.languages.de.phrases import CasePhrase, CasePhrases
from docdecoder.languages.de.terms import GermanTerm
from docdecoder.languages.de.words import VerbPlace, put_adjective
from docdecoder.languages.forms import Gender, Reading
from docdecoder.languages.inflection.lexicon import NounKind
from docdecoder.languages.inflection.reinflector import Forms, SentenceGrammar
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.view import View

_POSSESSIVES: dict[Gender, str] = {"Masc": "sein", "Fem": "ihr", "Neut": "sein"}
_CASUAL_CONTRACTIONS = ("aufs", "durchs", "fürs", "ans")  # never brought in
_IMPERSONAL_COMPLEMENTS = frozenset(("um", "an", "mir", "dir", "ihm", "ihr", "uns", "ihnen"))


class GermanGrammar(SentenceGrammar):
    def __init__(self, view: View, lexicon: GermanLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self.paradigms = lexicon.paradigms
        self.phrases = CasePhrases(view, lexicon)
        self.clauses = Clauses(self.phrases)

    def read(self, index: int) -> Reading:
        word = self.view.word(index)
        blank = Reading(word.form, word.lemma, word.upos, None, None)
        if self.clauses.is_genderless(index):
            group = self.clauses.group(index)
            genders = {self._gender(phrase) for phrase in group.phrases.values()} - {None}
            number = group.number if self.view.form(index) != "sie" else "Plur"
            return blank._replace(
                gender=genders.pop() if len(genders) == 1 else None, number=number
            )
        phrase = self.phrases.at(index)
        if phrase and phrase.noun:
            lemma, kind = self.lexicon.written_lemma(phrase.noun), self._kind(phrase)
            fixed, guessed = kind is NounKind.FIXED, kind is NounKind.GUESS
            gender, number = self._gender(phrase), phrase.cell.number
            clashes = phrase.clashes and gender is None
            return Reading(word.form, lemma, "NOUN", gender, number, fixed, None, clashes, guessed)
        if phrase and phrase.paradigm and not self._is_impersonal(index):
            cells = cells_of(phrase.paradigm, self.view.form(index))
            same = [cell for cell in cells if cell.case == phrase.cell.case and cell.gender]
            return self.lexicon.read_pronoun(self.view.form(index), (phrase.cell, *same))
        if owner := self._owner(index):
            return blank._replace(
                gender=owner, number="Sing", also="Neut" if owner == "Masc" else None
            )
        return blank

    def _gender(self, phrase: CasePhrase) -> Gender | None:
        if phrase.head in self.view.neutral:
            return "Neut"
        if phrase.noun is None or phrase.noun.adjectival or self._is_loan(phrase):
            shown = phrase.determiner is not None or phrase.noun is None or phrase.noun.adjectival
            return phrase.cell.gender if shown else None
        return None if phrase.clashes or self.lexicon.respelt(phrase.noun) else phrase.noun.gender

    def _is_loan(self, phrase: CasePhrase) -> bool:
        """A word such as "CEO", whose article alone can change."""
        noun = phrase.noun
        if noun is None or self.lexicon.kind(noun) is not NounKind.FIXED:
            return False
        acronym = self.view.word(phrase.head).form.isupper() and not self.view.text.isupper()
        return acronym or self.lexicon.is_foreign(self.view.form(phrase.head))

    def _kind(self, phrase: CasePhrase) -> NounKind:
        if phrase.noun is None:
            return NounKind.PERSON
        if phrase.noun.adjectival and phrase.cell.gender == "Neut" and phrase.cell.case in "NA":
            return NounKind.FIXED  # "das Beste"
        return NounKind.GUESS if self._is_loan(phrase) else self.lexicon.kind(phrase.noun)

    def _owner(self, index: int) -> Gender | None:
        """The gender of a possessive's owner."""
        view, form = self.view, self.view.form(index)
        if form not in self.paradigms.determiners or view.is_verb(index) or self.phrases.at(index):
            return None
        if view.is_capitalized(index) and not view.is_initial(index):
            return None  # formal "Ihr"
        if self.phrases.is_plural_you(index):
            return None
        return "Masc" if form.startswith("sein") else "Fem" if form.startswith("ihr") else None

    def _is_impersonal(self, index: int) -> bool:
        view, words = self.view, self.words
        if view.form(index) != "es":
            return False
        clause = self.phrases.clause(index)
        forms = {view.form(at) for at in clause}
        has_subject = bool(forms & words["nominatives"])
        if forms & words["impersonal_verbs"] and not has_subject:
            return True
        if forms & words["impersonal_with_dative"] and forms & _IMPERSONAL_COMPLEMENTS:
            return True
        is_plural = self.phrases.verb_number(index) == "Plur"
        if not self.phrases.has_copula(clause):
            # "Es kamen viele Gäste"
            return is_plural and index == clause.start and self.phrases.at(index) is not None
        if view.form(clause.stop - 1) in words["times"] or is_plural or has_subject:
            return True
        return view.form(clause.stop) == "," and self._is_subject_clause(clause.stop + 1)

    def _is_subject_clause(self, start: int) -> bool:
        view, clause = self.view, self.phrases.clause(start)
        opener = view.form(clause.start)
        if opener in self.words["clause_openers"]:
            return True
        return opener not in ("um", "ohne", "aber", "und") and any(
            (view.form(at) == "zu" and view.is_verb(at + 1))
            or (view.feature(at, "VerbForm") == "Inf" and "zu" in view.form(at)[2:-3])
            for at in clause
        )

    def person_forms(self, index: int, gender: Gender) -> Forms | None:
        if self._owner(index):
            return self._possessive_forms(index, gender)
        head = self._head_of(index)
        if head is None or self._is_impersonal(head):
            return None
        own = self.clauses.group(head)
        if head in own.phrases and self._kind(own.phrases[head]) is NounKind.FIXED:
            return None
        phrases = dict(own.phrases)
        for group in self.clauses.controllers(head):
            controller = group.phrases.get(group.head)
            if controller is None or self._stands_for_person(controller):
                # The controller knows the number of a bare predicate.
                phrases |= group.phrases
            elif self.phrases.is_relative(head):
                return None
        for phrase in list(phrases.values()):
            for one in map(self.phrases.at, range(max(phrase.start - 2, 0), phrase.start)):
                if one and self.clauses.whole_of(one) is phrase:
                    phrases[one.head] = one
        forms: Forms = {}
        for phrase in phrases.values():
            keeps = (
                self._kind(phrase) is NounKind.KIN
                and self.view.form(phrase.head) not in self.words["titles"]
            )
            if keeps and phrase.head != head and self._gender(phrase) != gender:
                return None
            changed = self._regender(phrase, gender)
            if changed is None:
                return None
            forms |= changed
        return forms

    def _stands_for_person(self, phrase: CasePhrase) -> bool:
        return (
            self._kind(phrase) in (NounKind.PERSON, NounKind.KIN) and phrase.cell.gender != "Neut"
        )

    def _head_of(self, index: int) -> int | None:
        """The word itself, or the noun of a determiner or adjective."""
        if self.phrases.at(index) or self.clauses.is_genderless(index):
            return index
        for head in range(index + 1, self.phrases.clause(index).stop):
            phrase = self.phrases.at(head)
            if phrase and index in (phrase.determiner, *phrase.adjectives):
                is_speakers = self.view.form(index).startswith(("mein", "dein", "unser", "eu"))
                return None if is_speakers else head
        return None

    def _possessive_forms(self, index: int, gender: Gender) -> Forms:
        ending = self.view.form(index).removeprefix("sein").removeprefix("ihr")
        return {index: _POSSESSIVES[gender] + ending}

    def _regender(self, phrase: CasePhrase, gender: Gender) -> Forms | None:
        noun = phrase.noun
        if noun is not None and gender == "Fem" and self._may_be_adjective(phrase, noun):
            noun = NounEntry(noun.lemma.removesuffix("er"), None, ())
        elif noun is not None and noun.gender not in (None, gender):
            lemma = self.lexicon.counterpart(noun.lemma, noun.gender or gender)[0]
            if lemma is None and not self._is_loan(phrase):
                return None
            noun = NounEntry(lemma or noun.lemma, gender, ())
        elif noun is not None and (lemma := self.lexicon.respelt(noun)):
            noun = NounEntry(lemma, gender, ())
        forms = self._agreeing_forms(phrase, gender)
        if noun is not None and forms is not None:
            same = noun is phrase.noun and not phrase.clashes and not noun.adjectival
            unchanged = same or self._is_loan(phrase)
            forms[phrase.head] = (
                self.view.form(phrase.head) if unchanged else self._noun_form(phrase, noun, gender)
            )
        return forms

    def _may_be_adjective(self, phrase: CasePhrase, noun: NounEntry) -> bool:
        """A "Fremder" has no "Fremderin". Only a person is meant here, so it is no "Kühler"."""
        fits = self.phrases.endings(phrase.determiner)[phrase.cell] == "er"
        is_unpaired = self.lexicon.kind(noun) is NounKind.GUESS
        return fits and is_unpaired and self.lexicon.may_be_adjective(noun.lemma)

    def _noun_form(self, phrase: CasePhrase, noun: NounEntry, gender: Gender) -> str:
        cell = _with_gender(phrase.cell, gender)
        if self.lexicon.declines_as_adjective(noun):
            return noun.lemma + self.phrases.endings(phrase.determiner)[cell]
        lemma = noun.lemma
        if lemma in ("herr", "mann") and self.view.form(phrase.head).startswith("frau"):
            titled = self.phrases.is_name(phrase.head + 1) or self.phrases.is_noun(phrase.head + 1)
            lemma = "herr" if titled else "mann"
        if phrase.is_bare and cell.gender and lemma != "herr":
            return lemma  # a bare singular takes no ending: "als Student"
        return self.lexicon.decline(lemma, gender, cell)

    def _agreeing_forms(self, phrase: CasePhrase, gender: Gender) -> Forms | None:
        """A pronoun, or the words before a noun. None if their endings make no sense."""
        view, cell = self.view, _with_gender(phrase.cell, gender)
        if phrase.paradigm:
            return {phrase.head: phrase.paradigm[cell]}
        endings, forms = self.phrases.endings(phrase.determiner), {}
        for index in phrase.adjectives:
            stem, ending = split_adjective(view.form(index)) or ("", "")
            if phrase.determiner is None and ending != endings[phrase.cell] and cell != phrase.cell:
                return None  # its determiner was not found
            forms[index] = stem + (
                endings[cell] if cell != phrase.cell or phrase.clashes else ending
            )
        if phrase.determiner is not None:
            determiner = self.phrases.determiner(phrase.determiner)
            full = f"{determiner.preposition} {determiner.paradigm[cell]}".lstrip()
            forms[phrase.determiner] = self.paradigms.contractions.get(full, full)
        return forms

    def pronoun_forms(self, index: int, gender: Gender) -> Forms | None:
        if self._owner(index):
            return self._possessive_forms(index, gender)
        phrase = self.phrases.at(index)
        if not phrase or not phrase.paradigm or self.phrases.is_relative(index):
            return None
        if self._is_impersonal(index) or (
            self.clauses.is_genderless(index) and not self.view.is_initial(index)
        ):
            return None
        if gender == "Neut" and phrase.cell.case == "A" and self.phrases.preposition(index):
            return None  # German says "dafür", not "für es"
        return self._agreeing_forms(phrase, gender)

    def put_term(self, index: int, term: str) -> Rewrite | None:
        phrase = self.phrases.at(index)
        if phrase is None or phrase.noun is None:
            return None
        new = GermanTerm(term, self.lexicon)
        gender = new.gender or phrase.cell.gender or "Masc"
        forms = self._agreeing_forms(phrase, gender)
        if forms is None or (new.is_plural and phrase.cell.number == "Sing"):
            return None  # the verb might have to change too
        pronouns = [self.clauses.group(index).phrases[at] for at in self.clauses.relatives(index)]
        if (one := self.phrases.at(phrase.start - 1)) and one.paradigm is self.paradigms.one:
            pronouns.append(one)
        for pronoun in pronouns:
            forms |= self._agreeing_forms(pronoun, gender) or {}
        ending = self.phrases.endings(phrase.determiner)[_with_gender(phrase.cell, gender)]
        words = new.with_forms(ending, self._noun_form(phrase, new.noun, gender))
        rewrite = Rewrite(self.view, forms)
        rewrite.put_term(index, words, new.head)
        return rewrite

    def put_word(self, index: int, term: str, upos: str) -> Rewrite | None:
        if " " in term:
            return None  # its other words have their own places in a clause
        if upos == "ADJ":
            return put_adjective(self.view, index, term, self.lexicon)
        return VerbPlace(self.view, index, self.phrases.clause(index), self.lexicon).put(term)

    def spell(self, rewrite: Rewrite) -> None:
        """Contract a preposition with an article that has changed: "von der" becomes "vom"."""
        view = self.view
        for index, form in list(rewrite.forms.items()):
            short = self.paradigms.contractions.get(f"{view.form(index - 1)} {form}")
            changed = form != view.form(index) and not self.phrases.is_relative(index)
            if short and changed and short not in _CASUAL_CONTRACTIONS:
                rewrite.join(index - 1, index, short)


def _with_gender(cell: Cell, gender: Gender) -> Cell:
    return Cell(gender, cell.case) if cell.gender else cell
