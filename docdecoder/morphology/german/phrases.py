"""German noun phrases and pronouns, each with the case that its endings and its clause allow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from docdecoder.morphology.forms import Number
from docdecoder.morphology.german.lexicon import GermanLexicon, Noun
from docdecoder.morphology.german.paradigms import (
    CASES,
    CELLS,
    Cell,
    Determiner,
    Paradigm,
    cells_of,
    split_adjective,
)
from docdecoder.morphology.lexicon import Kind
from docdecoder.morphology.view import QUOTES, View

_CASE_OF_RELATION = {"nsubj": "N", "obj": "A", "iobj": "D", "nmod": "G"}
_AGREEMENT = 3.0  # evidence must outweigh this for a phrase to be read as a clash


@dataclass
class Phrase:
    """A noun with its determiner and adjectives, or one declined pronoun."""

    head: int
    start: int
    cell: Cell  # as the determiner has it
    paradigm: Paradigm | None = None  # a pronoun's
    noun: Noun | None = None
    determiner: int | None = None
    adjectives: tuple[int, ...] = ()
    clashes: bool = False


class Phrases:
    def __init__(self, view: View, lexicon: GermanLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self.paradigms = lexicon.paradigms
        self.prepositions = lexicon.rules.maps["prepositions"]
        self.at = cache(self._at)
        self.is_noun = cache(self._is_noun)
        self.clause = cache(self._clause)

    def _clause(self, index: int) -> range:
        """The run of words around this one that no punctuation or conjunction breaks."""
        view = self.view

        def inside(at: int) -> bool:
            if view.form(at) in ("und", "oder", "sondern"):
                return not any(map(view.is_verb, self._unbroken(at + 1))) or not any(
                    map(view.is_verb, self._unbroken(at - 1, -1))
                )
            return self._is_unbroken(at)

        return range(view.skip(index - 1, inside, -1) + 1, view.skip(index + 1, inside))

    def _is_unbroken(self, index: int) -> bool:
        return self.view.form(index) not in tuple(",;:.!?()–—")

    def _unbroken(self, start: int, step: int = 1) -> range:
        return range(start, self.view.skip(start, self._is_unbroken, step), step)

    def _is_noun(self, index: int) -> bool:
        """A common noun. "Koch" and "Bauer" without an article may be surnames."""
        view, form = self.view, self.view.form(index)
        if not form[-1:].isalpha() and form not in self.words["titles"]:
            return False
        if (
            form in self.paradigms.determiners
            or form in self.paradigms.personal.values()
            or form in self.words["persons"]
        ):
            return False
        if form in self.words["titles"]:
            return form not in ("dr.", "prof.")
        if (
            view.is_initial(index)
            and form in self.lexicon.word_list
            and not self.lexicon.knows_noun(form)
        ):
            return False
        nominal = view.upos(index) in ("NOUN", "PROPN")
        if not nominal and not (
            view.word(index).form.rpartition("-")[2][:1].isupper() and not view.is_initial(index)
        ):
            return False
        if view.upos(index) == "ADJ" and view.upos(index + 1) in ("NOUN", "PROPN"):
            adjectival = self.lexicon.nouns(form)[0].adjectival and not view.is_initial(index)
            named = adjectival and view.upos(index + 1) == "PROPN"
            return named or (
                self._fits_determiner(index - 1, index)
                and not self._fits_determiner(index - 1, index + 1)
            )
        if view.form(index - 1) in self.words["titles"] and view.upos(index + 1) != "PROPN":
            return view.upos(index) == "NOUN" and view.word(index).entity not in ("PER", "PERSON")
        before = view.skip(index - 1, self.is_adjective, -1)
        if view.upos(index) == "PROPN":
            person = self.lexicon.kind(self.lexicon.nouns(form)[0]) is not Kind.FIXED
            known = not self.lexicon.is_foreign(form) or view.word(index).form.isupper()
            if self._is_determiner(before):
                return person or known
            named = view.word(index).entity or view.relation(index) in ("nsubj", "flat", "appos")
            return known and not person and not named
        bare = before == index - 1 and not self._is_determiner(before)
        return not (
            bare
            and view.word(index).entity in ("PER", "PERSON")
            and view.upos(index + 1) != "PROPN"
            and view.relation(index) == "nsubj"
        )

    def _fits_determiner(self, determiner: int, noun: int) -> bool:
        """In "dem Berliner Zoo" both words do; in "dem Lehrer Blumen" only the first."""
        if not self._is_determiner(determiner):
            return False
        cells = {
            cell for analysis in self.lexicon.nouns(self.view.form(noun)) for cell in analysis.cells
        }
        return not cells.isdisjoint(self.determiner(determiner).cells)

    def is_name(self, index: int) -> bool:
        return (
            self.view.upos(index) in ("NOUN", "PROPN")
            and not self.is_noun(index)
            and self.at(index) is None
        )

    def is_adjective(self, index: int) -> bool:
        view, form = self.view, self.view.form(index)
        if form in self.paradigms.determiners or not split_adjective(form):
            return False
        if view.is_capitalized(index) and not view.is_initial(index) and "-" not in form:
            return view.upos(index) == "ADJ" and self.lexicon.is_adjective(form)
        if view.upos(index) == "ADJ":
            return self.lexicon.is_adjective(form) or not self.lexicon.knows(form)
        if view.upos(index) in ("NOUN", "PROPN", "ADP") or not self.lexicon.is_adjective(form):
            return False
        after_determiner = (
            view.form(index - 1) in self.paradigms.determiners and view.upos(index - 1) != "PRON"
        )
        return after_determiner and view.is_capitalized(index + 1)

    def _is_determiner(self, index: int) -> bool:
        view = self.view
        if view.form(index) not in self.paradigms.determiners:
            return False
        pronoun = view.upos(index) in ("PRON", "AUX", "VERB") and view.relation(index) != "det"
        if view.form(index) in ("ihr", "sein"):
            if self.prepositions.get(view.form(index - 1)) == "D":  # it would be "ihrem"
                return False
            return not pronoun or (
                view.form(index - 1) in (",", "und") and view.upos(index + 1) == "NOUN"
            )
        return not (pronoun and "," in (view.form(index - 1), view.form(index - 2)))

    def determiner(self, index: int) -> Determiner:
        return self.paradigms.determiners[self.view.form(index)]

    def _modifiers(self, head: int) -> tuple[int | None, tuple[int, ...]]:
        view = self.view
        adjectives: list[int] = []
        index = head - 1
        while index >= 0 and not self._is_determiner(index):
            if self.is_adjective(index):
                adjectives.append(index)
            elif not self._may_stand_inside(index, bool(adjectives)):
                break
            index -= 1
        found = index if self._is_determiner(index) else None
        if adjectives and (found is None or view.head(found) != head):
            # "der im Haus wohnende Lehrer"
            attached = [
                at
                for at in view.children(head, "det", "case")
                if at < index and self._is_determiner(at)
            ]
            if attached:
                found = attached[-1]
                adjectives += [
                    at
                    for at in view.children(head, "amod")
                    if found < at < index and self.is_adjective(at)
                ]
        return found, tuple(sorted(adjectives))

    def _may_stand_inside(self, index: int, before_adjective: bool) -> bool:
        view, form = self.view, self.view.form(index)
        if form in (",", "und", "oder", "aber"):
            return before_adjective and self.is_adjective(index - 1)
        if form in QUOTES or view.upos(index) in ("NUM", "ADJ") or form in ("dr.", "prof."):
            return True
        if view.upos(index) == "PROPN" and form.endswith("er"):  # "Berliner"
            return self._is_determiner(index - 1) or self.is_adjective(index - 1)
        return before_adjective and view.upos(index) in ("ADV", "PART")

    def _at(self, index: int) -> Phrase | None:
        """The phrase that a word heads."""
        if self.is_noun(index):
            return self._noun_phrase(index)
        paradigm = self._pronoun_paradigm(index)
        if paradigm is not None:
            cells = cells_of(paradigm, self.view.form(index))
            return Phrase(index, index, self._likeliest(index, index, cells), paradigm)
        determiner, adjectives = self._modifiers(index + 1)
        followed = self.view.upos(index + 1) in ("NOUN", "PROPN", "ADJ") or self.is_noun(index + 1)
        if (
            determiner is not None
            and index in adjectives
            and not followed
            and self.view.form(index + 1) not in (",", "und")
        ):
            stem = split_adjective(self.view.form(index))  # "der erste, der ..."
            if stem:
                cell = self._likeliest(index, determiner, self.determiner(determiner).cells)
                return Phrase(
                    index,
                    determiner,
                    cell,
                    None,
                    Noun(stem[0], None, CELLS),
                    determiner,
                    adjectives[:-1],
                )
        return None

    def is_relative(self, index: int) -> bool:
        view, form = self.view, self.view.form(index)
        if form not in self.paradigms.relative.values() and not form.startswith("welche"):
            return False
        comma = index - 1 - (view.form(index - 1) in self.prepositions)
        if view.form(comma) not in (",", "("):
            return False
        return form in ("dessen", "deren", "denen") or not self._opens_phrase(index)

    def _opens_phrase(self, index: int) -> bool:
        view = self.view
        following = view.skip(
            index + 1, lambda at: self.is_adjective(at) or self._may_stand_inside(at, True)
        )
        if not self._is_determiner(index):
            return False
        verbless = not any(map(view.is_verb, self.clause(index)))
        tagged = view.upos(index) == "DET" or view.form(index) == "ihr"
        return view.relation(index) == "det" or (self.is_noun(following) and (tagged or verbless))

    def _pronoun_paradigm(self, index: int) -> Paradigm | None:
        form = self.view.form(index)
        if self.is_relative(index) and not form.startswith("welche"):
            return self.paradigms.relative
        if form and form in self.paradigms.personal.values() and not self._opens_phrase(index):
            return self.paradigms.personal
        if form in ("einer", "eine", "einen", "einem", "eines") and self.view.form(index + 1) in (
            "der",
            "von",
            "seiner",
            "ihrer",
        ):
            return {
                cell: "ein" + self.paradigms.determiners["dieser"].paradigm[cell][4:]
                for cell in CELLS[:12]
            }
        if form.startswith(("dies", "jene", "welche")) or form.endswith(("jenige", "jenigen")):
            if form in self.paradigms.determiners and not self._opens_phrase(index):
                return self.determiner(index).paradigm
        return None

    def _likeliest(self, head: int, start: int, cells: tuple[Cell, ...]) -> Cell:
        cases, number = self._case_evidence(head, start), self.verb_number(head)

        def evidence(cell: Cell) -> float:
            return cases[cell.case] - 4 * (cell.case == "N" and number not in (None, cell.number))

        best = max(cells, key=evidence)
        # A subject "sie" with a plural verb is not an object instead.
        if (
            number == "Plur"
            and cases["N"] >= max(cases[cell.case] for cell in cells)
            and Cell(None, "N") in cells
        ):
            return Cell(None, "N")
        return best

    def _noun_phrase(self, head: int) -> Phrase:
        view = self.view
        determiner, adjectives = self._modifiers(head)
        start = min([head, *adjectives]) if determiner is None else determiner
        cases, number = self._case_evidence(head, start), self.verb_number(head)
        endings = (
            self.paradigms.strong if determiner is None else self.determiner(determiner).adjectives
        )
        shown = {parts[1] for at in adjectives if (parts := split_adjective(view.form(at)))}
        options = []
        for rank, (noun, cell) in enumerate(self._options(head, determiner)):
            fits = cell in noun.cells
            if self.lexicon.declines_as_adjective(noun):
                fits &= view.form(head) == noun.lemma + endings[cell]
            same_gender = any(own.gender == cell.gender for own in noun.cells)
            score = cases[cell.case] + _AGREEMENT * fits + 2 * same_gender - rank / 100
            score += 2 * (shown == {endings[cell]})
            score -= 6 * (cell.case == "N" and number not in (None, cell.number))
            if cell == Cell(None, "D") and not self._takes_dative(head, start):
                score -= 2.5  # parsers take "den Studenten" for a plural far too often
            if determiner is None and self._bare_number(head, start) == cell.number:
                score += 2
            options.append((score, noun, cell))
        _, noun, cell = max(options, key=lambda option: option[0])
        clashes = None not in (noun.gender, cell.gender) and noun.gender != cell.gender
        return Phrase(head, start, cell, None, noun, determiner, adjectives, clashes)

    def _takes_dative(self, head: int, start: int) -> bool:
        view = self.view
        if preposition := self.preposition(start):
            return (
                preposition not in ("an", "auf", "über") and "D" in self.prepositions[preposition]
            )
        verbs = (view.form(at) for at in self.clause(head) if view.is_verb(at))
        return any(
            self.lexicon.word_list.lemma(verb) in self.words["dative_verbs"] for verb in verbs
        )

    def _bare_number(self, head: int, start: int) -> str | None:
        """The likelier number of a noun without a determiner."""
        view, clause = self.view, self.clause(head)
        first = view.head(head)
        if (
            view.relation(head) == "conj"
            and first < head
            and self.is_noun(first)
            and self.has_copula(self.clause(first))
        ):
            return phrase.cell.number if (phrase := self.at(first)) else None
        if view.form(start - 1) == "als" or (
            self.has_copula(clause) and not self.preposition(start)
        ):
            formal = any(view.word(at).form == "Sie" for at in clause)
            return "Sing" if formal else self._finite_number(head) or view.feature(head, "Number")
        return view.feature(head, "Number")

    def _options(self, head: int, determiner: int | None) -> Iterator[tuple[Noun, Cell]]:
        for noun in self.lexicon.nouns(self.view.form(head)):
            cells = noun.cells if determiner is None else self.determiner(determiner).cells
            numbers = {cell.number for cell in noun.cells}
            matching = [cell for cell in cells if cell.number in numbers]
            yield from ((noun, cell) for cell in matching or cells)

    def preposition(self, start: int) -> str:
        determiner = self.paradigms.determiners.get(self.view.form(start))
        if determiner and determiner.preposition:
            return determiner.preposition
        before = self.view.form(start - 1)
        return before if before in self.prepositions else ""

    def _case_evidence(self, head: int, start: int) -> dict[str, float]:
        view = self.view
        evidence = dict.fromkeys(CASES, 0.0)
        for index in {head, start}:
            if case := view.feature(index, "Case"):
                evidence[case[0]] = evidence.get(case[0], 0) + 1 / len({head, start})
        if preposition := self.preposition(start):
            governed = self.prepositions[preposition]
            for case in governed.rstrip("?"):
                evidence[case] += 2 if "?" in governed else 8
            if "?" not in governed:
                return evidence
        linked = head
        while (
            view.relation(linked) in ("conj", "appos")
            and view.upos(view.head(linked)) in ("NOUN", "PROPN")
            and view.head(linked) < linked
        ):
            linked = view.head(linked)
        if linked != head and self.is_noun(linked) and (first := self.at(linked)):
            evidence[first.cell.case] += 1.5
        elif case := _CASE_OF_RELATION.get(view.relation(head)):
            evidence[case] += 1.1
        clause = self.clause(head)
        if view.upos(start - 1) == "NOUN" and start < head:
            evidence["G"] += 0.8
        else:
            evidence["G"] -= 1.5
        if start == clause.start or view.upos(start - 1) == "SCONJ":
            evidence["N"] += 0.7
        if view.form(start - 1) in ("als", "wie") or self.has_copula(clause):
            evidence["N"] += 1.5
            evidence["A"] -= 2 * (view.form(start - 1) not in ("als", "wie"))
        elif any(self._is_nominative(at) for at in clause if not start <= at <= head):
            evidence["N"] -= 3
        elif any(map(self._is_likely_subject, range(clause.start, start))):
            evidence["N"] -= 2.5
        return evidence

    def _is_likely_subject(self, index: int) -> bool:
        """Of two people who could be, the first is the subject."""
        phrase = self.at(index) if self.is_noun(index) else None
        if (
            phrase is None
            or phrase.noun is None
            or self.view.form(phrase.start - 1) in ("als", "wie")
        ):
            return False
        person = self.lexicon.kind(phrase.noun) in (Kind.PERSON, Kind.KIN)
        return (
            person
            and phrase.cell.case == "N"
            and phrase.determiner is not None
            and self.view.form(index + 1) not in ("und", "oder")
        )

    def _is_nominative(self, index: int) -> bool:
        view = self.view
        if view.form(index - 1) in ("als", "wie"):
            return False
        if view.form(index) in self.words["nominatives"]:
            return True
        if view.form(index) != "der" or not self.is_noun(index + 1) or self.preposition(index):
            return False
        return (
            Cell("Masc", "N") in self.lexicon.nouns(view.form(index + 1))[0].cells
            and view.upos(index - 1) != "NOUN"
        )

    def has_copula(self, clause: range) -> bool:
        """Whether "sein", "werden" or "bleiben" is the clause's main verb."""
        view, words = self.view, self.words
        verbs = {view.form(at) for at in clause if view.is_verb(at)}
        return bool(verbs & words["copulas"]) and verbs <= words["copulas"] | words["auxiliaries"]

    def verb_number(self, head: int) -> Number | None:
        """The number of the finite verb, if this word may be its only subject."""
        view = self.view
        if (
            view.children(head, "conj")
            or view.relation(head) == "conj"
            or view.form(head + 1) == "und"
        ):
            return None
        if any(
            view.form(at) in self.words["nominatives"] for at in self.clause(head) if at != head
        ):
            return None
        return self._finite_number(head)

    def _finite_number(self, index: int) -> Number | None:
        view = self.view
        finite = [
            at
            for at in self.clause(index)
            if view.is_verb(at) and view.feature(at, "VerbForm") == "Fin"
        ]
        if not finite:
            return None
        verb = view.form(min(finite, key=lambda at: abs(at - index)))
        plural = verb.endswith(("en", "ln", "rn", "tun")) and not verb.endswith("schien")
        return "Plur" if plural or verb in self.words["plural_verbs"] else "Sing"
