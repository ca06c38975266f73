"""What agrees with a German noun phrase, name or pronoun from outside it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from docdecoder.languages.de.paradigms import Cell, cells_of
from docdecoder.languages.de.phrases import CasePhrase, CasePhrases
from docdecoder.languages.forms import Number
from docdecoder.languages.inflection.lexicon import NounKind


@dataclass
class Concord:
    """The phrases and pronouns that stand for one person or thing."""

    head: int
    number: Number | None
    phrases: dict[int, CasePhrase] = field(default_factory=dict)  # by head


class Clauses:
    def __init__(self, phrases: CasePhrases) -> None:
        self.phrases = phrases
        self.view = phrases.view
        self.words = phrases.words
        self.group = cache(self._group)
        self.antecedent = cache(self._antecedent)

    def is_genderless(self, index: int) -> bool:
        """A name, "ich", "du" or formal "Sie"."""
        if self.view.form(index) == "sie":
            if self.view.word(index).form == "Sie" and not self.view.is_initial(index):
                return True
            phrase = self.phrases.at(index)
            return bool(phrase and phrase.cell.gender is None and self.view.is_capitalized(index))
        return self.view.form(index) in self.words["persons"] or self.phrases.is_name(index)

    def controllers(self, index: int) -> Iterator[Concord]:
        """The groups that hold a phrase, other than its own."""
        heads = (
            at for at in range(len(self.view)) if self.phrases.at(at) or self.is_genderless(at)
        )
        groups = (self.group(head) for head in heads if head != index)
        return (group for group in groups if index in group.phrases)

    def _group(self, head: int) -> Concord:
        view = self.view
        own = None if self.is_genderless(head) else self.phrases.at(head)
        number: Number | None = (
            own.cell.number if own else "Plur" if view.form(head) == "wir" else "Sing"
        )
        group = Concord(head, number, {head: own} if own else {})
        run = self._designation(head)
        for index in run:
            self._add(group, index)
        for index in self._appositions(run):
            self._add(group, index)
        if own and (role := self._first_role(head)) is not None:
            self._add_coordinated(group, role)
        self._add_predicates(group, run)
        for index in list(group.phrases) + list(run):
            for pronoun in self.relatives(index):
                if (phrase := self.phrases.at(pronoun)) and pronoun not in group.phrases:
                    group.phrases[pronoun] = self._as_relative(phrase, group.number)
                    self._add_predicates(group, range(pronoun, pronoun + 1))
        return group

    def _first_role(self, index: int) -> int | None:
        """The first in a list of roles: "als Köchin, Fahrerin und Pflegerin"."""
        view = self.view
        while self._is_person(index) and (phrase := self.phrases.at(index)):
            if self._is_role(phrase):
                return index
            if phrase.determiner is not None or view.form(phrase.start - 1) not in (",", "und"):
                break
            index = phrase.start - 2
        return None

    def _as_relative(self, pronoun: CasePhrase, number: Number | None) -> CasePhrase:
        """Its antecedent settles whether "die" is singular or plural."""
        if pronoun.cell.number == number:
            return pronoun
        cell = Cell("Fem" if number == "Sing" else None, pronoun.cell.case)
        return CasePhrase(pronoun.head, pronoun.start, cell, pronoun.paradigm)

    def _is_person(self, index: int) -> bool:
        return self.phrases.kind(index) is NounKind.PERSON

    def _add(self, group: Concord, index: int) -> None:
        phrase = self.phrases.at(index)
        if phrase is None or index in group.phrases:
            return
        if not self._is_person(index) and self.view.form(index) not in self.words["titles"]:
            return
        if phrase.cell.number == group.number:
            group.phrases[index] = phrase
        elif phrase.noun and phrase.is_bare:
            # Without an article, "Lehrer" is singular or plural as its subject is.
            cells = [cell for cell in phrase.noun.cells if cell.number == group.number]
            if cells:
                group.phrases[index] = CasePhrase(index, index, cells[0], None, phrase.noun)

    def _designation(self, head: int) -> range:
        """Titles, a noun and a name in a row: "Frau Professorin Anna Weber"."""
        view, phrases = self.view, self.phrases

        def joined(index: int) -> bool:
            follows = phrases.is_name(index + 1) or view.form(index + 1) in self.words["titles"]
            if view.form(index) in self.words["titles"]:
                return follows or self._is_person(index + 1)
            return follows and (phrases.is_name(index) or self._is_person(index))

        return range(view.skip(head - 1, joined, -1) + 1, view.skip(head, joined) + 1)

    def _appositions(self, run: range) -> Iterator[int]:
        """A name's description. Two descriptions may be a list."""
        view = self.view
        if not self.phrases.is_name(run[-1]):
            return
        for index in run:
            for other in view.linked([index], "appos"):
                phrase = self.phrases.at(other)
                if phrase and view.form(max(phrase.start, run[0]) - 1) == ",":
                    yield other

    def _add_predicates(self, group: Concord, run: range) -> None:
        phrase = group.phrases.get(run[0])
        start = phrase.start if phrase else run[0]
        if self.phrases.preposition(start):
            return
        case = phrase.cell.case if phrase else self._case_without_phrase(run)
        if case == "A":
            self._read_clause(group, range(run.stop, self.phrases.clause(run[0]).stop), "A")
        elif case == "N" and self.view.form(start - 1) != "wie" and not self._is_role(phrase):
            for clause in self._clauses_of_subject(run):
                self._read_clause(group, clause, "N")

    def _case_without_phrase(self, run: range) -> str:
        view = self.view
        form, relations = view.form(run[0]), set(map(view.relation, run))
        if form in ("mich", "dich") or "obj" in relations:
            return "A"
        opens_clause = view.is_verb(run[-1] + 1) and run[0] == self.phrases.clause(run[0]).start
        is_subject = "nsubj" in relations or form in ("ich", "du", "wir", "sie") or opens_clause
        return "N" if is_subject else ""

    def _is_role(self, phrase: CasePhrase | None) -> bool:
        return bool(
            phrase
            and phrase.noun
            and self.view.form(phrase.start - 1) == "als"
            and self.view.upos(phrase.start - 1) != "SCONJ"
        )

    def _clauses_of_subject(self, run: range) -> Iterator[range]:
        view, phrases = self.view, self.phrases
        clauses = [phrases.clause(run[0])]
        for index in run:
            if view.relation(index) == "nsubj":
                verb = view.head(index)
                others = [verb, *view.children(verb, "cop", "aux", "conj")]
                has_object = view.children(verb, "obj", "iobj")
                others += [] if has_object else view.children(verb, "xcomp")
                clauses += [phrases.clause(other) for other in others]
        for clause in clauses:  # grows as it is read
            following = phrases.clause(clause.stop + 1)
            if view.form(clause.stop) in ("und", "oder") and following not in clauses:
                clauses.append(following)
        for clause in dict.fromkeys(clauses):
            subjects = (
                at
                for at in clause
                if view.relation(at) == "nsubj" or view.form(at) in self.words["nominatives"]
            )
            if run[0] in clause or not any(subjects):
                yield clause

    def _read_clause(self, group: Concord, clause: range, case: str) -> None:
        view, phrases = self.view, self.phrases
        copula = case == "N" and phrases.has_copula(clause)
        forms = {view.form(at) for at in phrases.clause(clause.start)}
        for index in clause:
            phrase = phrases.at(index)
            if (
                phrase is None
                or index in group.phrases
                or any(map(self._opens_gapped_clause, range(*sorted((group.head, index)))))
                or phrase.paradigm in (phrases.paradigms.personal, phrases.paradigms.relative)
            ):
                continue
            preposition, before = phrases.preposition(phrase.start), phrase.start - 1
            if preposition == "zu":
                has_copula = bool(forms & self.words["copulas"])
                named = bool(forms & self.words["role_verbs"]) and (case == "A" or has_copula)
            elif view.form(before) == "als":
                named = self._is_role_of(phrase, clause, case)
            else:
                after_noun = view.upos(before) == "NOUN" and before not in group.phrases
                attached = preposition or after_noun or view.form(before) in ("wie", "und", "oder")
                named = copula and not attached and (phrase.cell.case == "N" or phrase.is_bare)
            if named and phrase.paradigm:
                if whole := self.whole_of(phrase):
                    group.phrases |= {index: phrase, whole.head: whole}
            elif named:
                self._add_coordinated(group, index)

    def _opens_gapped_clause(self, index: int) -> bool:
        """The "und" of "er ist Koch und seine Frau Ärztin", where the verb is not repeated."""
        view, phrases = self.view, self.phrases
        if view.form(index) != "und":
            return False
        head = view.skip(index + 1, lambda at: not (phrases.at(at) or phrases.is_name(at)))
        subject, predicate = phrases.at(head), phrases.at(head + 1)
        is_subject = subject.start == index + 1 and not subject.is_bare if subject else False
        is_subject |= head == index + 1 and phrases.is_name(head)
        return is_subject and bool(predicate and predicate.is_bare) and self._is_person(head + 1)

    def _is_role_of(self, phrase: CasePhrase, clause: range, case: str) -> bool:
        """The role in "als Lehrer" is the nearest object's, or else the subject's."""
        view = self.view
        before = range(clause.start, phrase.start - 1)
        compares = any(
            view.feature(at, "Degree") == "Cmp" or view.form(at) in ("mehr", "anders")
            for at in before
        )
        definite = phrase.determiner is not None and not view.form(phrase.determiner).startswith(
            "ein"
        )
        if compares or (definite and view.upos(phrase.start - 1) == "SCONJ"):
            return False
        objects = (at for at in before if view.relation(at) == "obj" and view.form(at) != "sich")
        if any(self.phrases.kind(at) is not NounKind.FIXED for at in objects):
            return False
        return phrase.determiner is None or phrase.cell.case == case or phrase.cell.gender == "Fem"

    def whole_of(self, one: CasePhrase) -> CasePhrase | None:
        """The people in "einer der besten Spieler"."""
        if one.paradigm is not self.phrases.paradigms.one:
            return None
        index = self.view.skip(one.head + 1, lambda at: not self.phrases.is_noun(at))
        return self.phrases.at(index) if self._is_person(index) else None

    def _add_coordinated(self, group: Concord, index: int) -> None:
        view = self.view
        self._add(group, index)
        while view.form(index + 1) in (",", "und", "oder", "sowie"):
            link = index + 1
            index = view.skip(
                link + 1,
                lambda at: self.phrases.is_adjective(at) or view.form(at) in ("ein", "eine"),
            )
            if not self.phrases.is_noun(index) or view.relation(index) == "nsubj":
                return
            self._add(group, index)

    def relatives(self, antecedent: int) -> Iterator[int]:
        for index in range(antecedent + 1, len(self.view)):
            if self.phrases.is_relative(index) and self.antecedent(index) == antecedent:
                yield index

    def _antecedent(self, pronoun: int) -> int | None:
        """The parser's choice if it agrees, or else the nearest phrase that does."""
        view = self.view
        phrase = self.phrases.at(pronoun)
        if phrase is None or phrase.paradigm is None:
            return None
        genders = {cell.gender for cell in cells_of(phrase.paradigm, view.form(pronoun))}
        if phrase.cell.case == "N" and view.form(pronoun) == "der":
            genders = {"Masc"}
        elif phrase.cell == Cell(None, "N") and self.phrases.verb_number(pronoun) == "Plur":
            genders = {None}

        def agrees(index: int) -> bool:
            other = self.phrases.at(index)
            if other is None:
                return self.phrases.is_name(index) and bool(genders & {"Masc", "Fem"})
            own = other.noun.gender if other.noun and other.clashes else other.cell.gender
            return bool({own, other.cell.gender} & genders) and not self.phrases.is_relative(index)

        verb = view.head(pronoun)
        if view.form(pronoun) in ("dessen", "deren"):
            verb = view.head(verb)
        parsed = view.head(verb)
        comma = pronoun - 1 - (view.form(pronoun - 1) != ",")
        if view.upos(comma - 1) == "PRON" and not self.phrases.at(comma - 1):
            return None  # "jedem, den", "alle, die"
        before = reversed(self.phrases.clause(comma - 1))
        nearest = next((at for at in before if at < comma and agrees(at)), None)
        if 0 <= parsed < pronoun and view.relation(verb) == "acl" and agrees(parsed):
            # "Leiterin einer Schule, die ...": an indefinite noun is the one to be explained.
            rival = None if nearest is None else self.phrases.at(nearest)
            return nearest if rival and view.form(rival.start).startswith("ein") else parsed
        return nearest
