"""German noun phrases and pronouns, each with the case that its endings and its clause allow.

Endings seldom settle the case and parsers often miss it, so each clue adds to a score. The
weights rank the clues: a preposition, the verb's number, the English, the endings, the word order,
the parse.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from docdecoder.languages.de.lexicon import GermanLexicon, NounEntry
from docdecoder.languages.de.paradigms import CELLS, Cell, Paradigm, cells_of, split_adjective
from docdecoder.languages.de.roles import NOMINAL, GermanRoles
from docdecoder.languages.inflection.lexicon import NounKind
from docdecoder.languages.inflection.view import View

_CASE_OF_RELATION = {"nsubj": "N", "obj": "A", "iobj": "D", "nmod": "G"}
_COMPARERS = ("als", "wie")


@dataclass
class CasePhrase:
    """A noun with its determiner and adjectives, or one declined pronoun."""

    head: int
    start: int
    cell: Cell  # as the determiner has it
    paradigm: Paradigm | None = None  # a pronoun's
    noun: NounEntry | None = None
    determiner: int | None = None
    adjectives: tuple[int, ...] = ()
    clashes: bool = False

    @property
    def is_bare(self) -> bool:
        return self.start == self.head


class CasePhrases(GermanRoles):
    def __init__(self, view: View, lexicon: GermanLexicon) -> None:
        super().__init__(view, lexicon)
        self.at = cache(self._at)

    def is_name(self, index: int) -> bool:
        return self.view.upos(index) in NOMINAL and self.at(index) is None

    def kind(self, index: int) -> NounKind | None:
        phrase = self.at(index)
        return self.lexicon.kind(phrase.noun) if phrase and phrase.noun else None

    def _at(self, index: int) -> CasePhrase | None:
        """The phrase that a word heads."""
        view = self.view
        if self.is_noun(index):
            return self._noun_phrase(index)
        if paradigm := self.pronoun_paradigm(index):
            cell = self._likeliest(index, index, cells_of(paradigm, view.form(index)))
            return CasePhrase(index, index, cell, paradigm)
        # An adjective without a noun: "die erste in der Stadt".
        followed = view.upos(index + 1) in (*NOMINAL, "ADJ") or self.is_noun(index + 1)
        if not self.is_adjective(index) or followed or view.form(index + 1) in (",", "und"):
            return None
        determiner, adjectives = self.modifiers(index)
        parts = split_adjective(view.form(index))
        if determiner is None or parts is None:
            return None
        cell = self._likeliest(index, determiner, self.determiner(determiner).cells)
        noun = NounEntry(parts[0], None, CELLS)
        return CasePhrase(index, determiner, cell, None, noun, determiner, adjectives)

    def _likeliest(self, head: int, start: int, cells: tuple[Cell, ...]) -> Cell:
        cases, number = self._case_evidence(head, start), self.verb_number(head)

        def evidence(cell: Cell) -> float:
            return cases[cell.case] - 4 * (cell.case == "N" and number not in (None, cell.number))

        return max(cells, key=evidence)

    def _noun_phrase(self, head: int) -> CasePhrase:
        view = self.view
        determiner, adjectives = self.modifiers(head)
        start = min([head, *adjectives]) if determiner is None else determiner
        cases, number = self._case_evidence(head, start), self.verb_number(head)
        endings = self.endings(determiner)
        shown = {parts[1] for at in adjectives if (parts := split_adjective(view.form(at)))}
        likeliest = self.lexicon.nouns(view.form(head))[0]
        bare_number = self._bare_number(head, start) if determiner is None else None
        is_bare = determiner is None and not self.preposition(start)

        def evidence(option: tuple[NounEntry, Cell]) -> float:
            noun, cell = option
            fits = cell in noun.cells
            if self.lexicon.declines_as_adjective(noun):
                fits &= view.form(head) == noun.lemma + endings[cell]
            return (
                cases[cell.case]
                + 3 * fits
                + 3 * (determiner is None and noun == likeliest and noun.lemma == view.form(head))
                + 2 * any(own.gender == cell.gender for own in noun.cells)
                + 2 * (shown == {endings[cell]})
                + 2 * (cell.number == bare_number)
                - 6 * (cell.case == "N" and number not in (None, cell.number))
                # Parsers take "den Studenten" for a plural far too often.
                - 2.5 * (cell == Cell(None, "D") and not self._takes_dative(head, start))
                # With no article or preposition, "Abgeordneter" is a man and no woman's dative.
                - 6 * (is_bare and noun.adjectival and cell.case in "DG" and cell.number == "Sing")
            )

        options = list(self._options(head, determiner))
        noun, cell = max(options, key=evidence)
        told = view.numbers.get(head)
        if told and (cell.case, number) != ("N", cell.number):  # verbs stay as they are
            fitting = (
                (one, own)
                for one, own in options
                if own.number == told and (told == "Sing" or own in one.cells)
            )
            noun, cell = max(fitting, key=evidence, default=(noun, cell))
        clashes = None not in (noun.gender, cell.gender) and noun.gender != cell.gender
        return CasePhrase(head, start, cell, None, noun, determiner, adjectives, clashes)

    def _options(self, head: int, determiner: int | None) -> Iterator[tuple[NounEntry, Cell]]:
        """Clashes of gender are among them."""
        for noun in self.lexicon.nouns(self.view.form(head)):
            cells = noun.cells if determiner is None else self.determiner(determiner).cells
            numbers = {cell.number for cell in noun.cells}
            matching = [cell for cell in cells if cell.number in numbers]
            yield from ((noun, cell) for cell in matching or cells)

    def _takes_dative(self, head: int, start: int) -> bool:
        view = self.view
        if preposition := self.preposition(start):
            mostly_accusative = preposition in ("an", "auf", "über")
            return "D" in self.prepositions[preposition] and not mostly_accusative
        verbs = {view.form(at) for at in self.clause(head) if view.is_verb(at)}
        return not self.words["dative_verbs"].isdisjoint(map(self.lexicon.word_list.lemma, verbs))

    def _bare_number(self, head: int, start: int) -> str | None:
        """The likelier number of a noun without a determiner."""
        view, clause = self.view, self.clause(head)
        first = view.head(head)
        is_conjunct = view.relation(head) == "conj" and first < head and self.is_noun(first)
        if is_conjunct and self.has_copula(self.clause(first)) and (phrase := self.at(first)):
            return phrase.cell.number
        before = view.skip(
            start - 1, lambda at: view.form(at) in (",", "und") or self.is_noun(at), -1
        )
        if view.form(before) == "als" and before + 1 < start and (role := self.at(before + 1)):
            return role.cell.number  # "als Koch, Fahrer und Gärtner"
        predicate = self.has_copula(clause) and not self.preposition(start)
        if predicate or view.form(start - 1) == "als":
            formal = any(view.word(at).form == "Sie" for at in clause)
            return "Sing" if formal else self.finite_number(head) or view.feature(head, "Number")
        return view.feature(head, "Number")

    def _case_evidence(self, head: int, start: int) -> dict[str, float]:
        view = self.view
        evidence: dict[str, float] = defaultdict(float)
        for index in (head, start):
            if case := view.feature(index, "Case"):
                evidence[case[0]] += 0.5
        if preposition := self.preposition(start):
            governed = self.prepositions[preposition]
            for case in governed.rstrip("?"):
                evidence[case] += 2 if "?" in governed else 8
            if "?" not in governed:
                return evidence
        if first := self._first_conjunct(head):
            evidence[first.cell.case] += 1.5
        elif case := _CASE_OF_RELATION.get(view.relation(head)):
            evidence[case] += 1.1
        if head in view.subjects:
            evidence["N" if view.subjects[head] else "A"] += 3
        evidence["G"] += 0.8 if view.upos(start - 1) == "NOUN" and start < head else -1.5

        clause = self.clause(head)
        evidence["N"] += 0.7 * (start == clause.start or view.upos(start - 1) == "SCONJ")
        if view.form(start - 1) in _COMPARERS:
            evidence["N"] += 1.5
        elif self.has_copula(clause):
            evidence["N"] += 1.5
            evidence["A"] -= 2
        elif any(self._is_nominative(at) for at in clause if not start <= at <= head):
            evidence["N"] -= 3
        elif any(map(self._is_likely_subject, range(clause.start, start))):
            evidence["N"] -= 2.5
        return evidence

    def _first_conjunct(self, head: int) -> CasePhrase | None:
        """The earlier phrase that this one is coordinated with or in apposition to."""
        first = self.view.head(head)
        linked = self.view.relation(head) in ("conj", "appos") and first < head
        return self.at(first) if linked and self.is_noun(first) else None

    def _is_likely_subject(self, index: int) -> bool:
        """Of two people who could be, the first is the subject."""
        view = self.view
        phrase = self.at(index) if self.is_noun(index) else None
        if not phrase or phrase.determiner is None or phrase.cell.case != "N":
            return False
        apart = view.form(phrase.start - 1) in _COMPARERS or view.form(index + 1) in ("und", "oder")
        return not apart and self.kind(index) in (NounKind.PERSON, NounKind.KIN)

    def _is_nominative(self, index: int) -> bool:
        """Whether a word can be nothing else: "wir", or "der" before a masculine noun."""
        view = self.view
        if view.form(index - 1) in _COMPARERS:
            return False
        if view.form(index) != "der":
            return view.form(index) in self.words["nominatives"]
        if not self.is_noun(index + 1) or self.preposition(index) or view.upos(index - 1) == "NOUN":
            return False
        return Cell("Masc", "N") in self.lexicon.nouns(view.form(index + 1))[0].cells
