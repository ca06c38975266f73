"""Gathering all the words of a French or Spanish sentence that take one phrase's gender."""

from collections.abc import Iterator
from functools import cache

from docdecoder.languages.forms import number_of
from docdecoder.languages.romance import attachments, subjects
from docdecoder.languages.romance.phrases import NounGroup, NounGroups
from docdecoder.languages.romance.predicates import Agreeing, Predicates
from docdecoder.languages.romance.roles import NOMINAL, Role


class Groups:
    def __init__(self, phrases: NounGroups) -> None:
        self.phrases = phrases
        self.view = phrases.view
        self.words = phrases.words
        self.role = phrases.role
        self.of = cache(self._of)
        self._heads = cache(self._find_heads)

    def _find_heads(self) -> list[int]:
        return [
            index
            for index in range(len(self.view))
            if self.role(index) in (*NOMINAL, Role.OBJECT) or self.drops_subject(index)
        ]

    def holding(self, index: int) -> Iterator[Agreeing]:
        """The groups that hold a word, other than its own."""
        groups = (self.of(head) for head in self._heads() if head != index)
        return (group for group in groups if index in group.members or index in group.nouns)

    def drops_subject(self, verb: int) -> bool:
        return subjects.drops_subject(self.phrases, verb)

    def _of(self, head: int) -> Agreeing:
        phrases = self.phrases
        if self.role(head) is Role.VERB:
            group = Agreeing(head, number_of(self.view.word(head)), None)
            self._follow_verb(group, head, set())
            self._add_opening_modifier(group, phrases.before_clitics(head) + 1)
        else:
            phrase = phrases.around(head)
            shown = (phrases.grammar(at, role)[0] for at, role in phrase.members.items())
            group = Agreeing(
                head, phrase.number, next(filter(None, shown), None), dict(phrase.members)
            )
            if self.role(head) is Role.OBJECT or self.view.form(head) in self.words["clitics"]:
                Predicates(phrases, group).read_object(head)
            if self.role(head) is not Role.OBJECT:
                self._follow_phrase(group, phrase)
                for other in attachments.appositions(phrases, phrase):
                    group.nouns |= other.members
                    self._follow_phrase(group, other)
                for other in self._further_roles(phrase):
                    group.nouns |= other.members
        for predicate in group.predicate_phrases:
            for relative in self._relative_clauses(group, predicate):
                group.nouns |= relative.members | relative.nouns
        return group

    def _further_roles(self, first: NounGroup) -> Iterator[NounGroup]:
        """A singular with no article names nobody new: "comme acteur de théâtre, juge et poète"."""
        view, phrases = self.view, self.phrases

        def is_role(phrase: NounGroup) -> bool:
            return phrases.names_person(phrase) and phrase.number != "Plur" and not phrase.has_name

        if not is_role(first) or view.form(first.start - 1) == "entre":
            return
        last, shown = first, phrases.genders(first.members)
        for link in filter(phrases.is_link, range(first.end, phrases.next_finite(first.end))):
            if link < last.end or phrases.is_link(link + 1):
                continue
            other = phrases.starting_at(view.skip(link + 1, phrases.is_adverb))
            if other is None or not is_role(other) or self.role(other.start) is Role.DETERMINER:
                return
            # "avocat de Marie, directrice", "avocat d'un acteur et chanteur"
            between = (at for at in range(last.end, link) if self.role(at) is Role.NOUN)
            is_apposition = view.form(link) == "," and self.role(link - 1) is Role.NAME
            if is_apposition or any(phrases.lexicon.is_person(view.form(at)) for at in between):
                return
            if len(shown | phrases.genders(other.members)) > 1:
                return
            yield (last := other)

    def _follow_phrase(self, group: Agreeing, phrase: NounGroup) -> None:
        phrases = self.phrases
        seen: set[int] = set()
        for verb in subjects.verbs_of_subject(phrases, phrase):
            if partners := subjects.fellow_subjects(phrases, phrase, verb):
                plural = Agreeing(group.head, "Plur", None)
                self._follow_verb(plural, verb, seen)
                group.shared |= plural.members
                group.partners += partners
            else:
                self._follow_verb(group, verb, seen)
                self._add_opening_modifier(group, phrase.start)
        predicates = Predicates(phrases, group)
        if phrase.members.get(last := phrase.end - 1) is Role.ADJECTIVE and last != phrase.head:
            predicates.add_role(last)  # "un avocat nommé juge"
        for modifier in filter(predicates.fits, attachments.detached_modifiers(phrases, phrase)):
            predicates.add(modifier)
        for relative in self._relative_clauses(group, phrase):
            group.members |= relative.members
            group.nouns |= relative.nouns

    def _follow_verb(self, group: Agreeing, verb: int, seen: set[int]) -> None:
        """Add the predicates of a verb, and of the other verbs that share its subject."""
        if verb in seen:
            return
        seen.add(verb)
        view, phrases = self.view, self.phrases
        predicates = Predicates(phrases, group)
        predicates.read_verbs(verb)
        for child in self._subjectless_dependents(subjects.clause_head(view, verb)):
            first, relation = subjects.first_verb(view, child), view.relation(child)
            if self.role(first) is Role.VERB:
                coordinated = relation == "conj" and subjects.shares_subject(phrases, first, verb)
                embedded = any(view.find(("que", "qu'"), verb, first)) and relation == "xcomp"
                if coordinated or not (phrases.is_finite(first) or embedded):
                    self._follow_verb(group, first, seen)
            elif relation == "advcl" and predicates.fits(child):
                before = view.skip(child - 1, phrases.is_adverb, -1)
                if view.form(before) in ("", ",") and not self._fits_noun_after(verb, child):
                    predicates.add(child)
        following = phrases.next_finite(verb + 1)
        for reflexive in view.find({"sí"}, verb, following):  # "se culpa a sí misma"
            if view.form(reflexive + 1) in self.words["emphatic"]:
                predicates.add_adjective(reflexive + 1)
        if following < len(view) and subjects.shares_subject(phrases, following, verb):
            self._follow_verb(group, following, seen)

    def _fits_noun_after(self, verb: int, adjective: int) -> bool:
        """In "habló de la cumbre, anunciada ayer", the participle need not be the subject's."""
        shown = self.phrases.grammar(adjective, Role.ADJECTIVE)
        nouns = (at for at in range(verb, adjective) if self.role(at) is Role.NOUN)
        things = (at for at in nouns if not self.phrases.lexicon.is_person(self.view.form(at)))
        return any(self.phrases.grammar(at, Role.NOUN) == shown for at in things)

    def _subjectless_dependents(self, head: int) -> list[int]:
        view = self.view
        # After an object, an infinitive is the object's: "il lui demande de rester calme".
        complements = () if view.children(head, "obj", "iobj") else ("xcomp",)
        children = view.children(head, "conj", "advcl", *complements)
        return [child for child in children if not view.children(child, "nsubj", "csubj")]

    def _add_opening_modifier(self, group: Agreeing, subject: int) -> None:
        """Add the participle in "Né à Lyon, il est ..." or "Après avoir été élu, il ..."."""
        view, phrases, words = self.view, self.phrases, self.words

        def leads_in(at: int) -> bool:
            form = view.form(at)
            is_link = form in words["prepositions"] or form in words["clitics"] or form == "al"
            return is_link or phrases.lexicon.is_auxiliary(form) or phrases.is_adverb(at)

        opening = view.skip(0, leads_in)
        is_passive = any(view.form(at) in words["be"] for at in range(opening))
        if not is_passive:
            opening = view.skip(0, phrases.is_adverb)
        elif view.feature(opening, "VerbForm") != "Part":
            return  # it may be impersonal: "al ser necesario"
        if view.form(subject - 1) == "," and phrases.next_finite(0) >= subject:
            predicates = Predicates(phrases, group)
            # The parser gives such a participle its auxiliary, which `fits` takes for a clause.
            agrees = phrases.may_agree(opening, Role.ADJECTIVE, group.gender, group.number)
            if (is_passive and agrees) or predicates.fits_alone(opening):
                predicates.add(opening)

    def _relative_clauses(self, group: Agreeing, phrase: NounGroup) -> Iterator[Agreeing]:
        phrases = self.phrases
        for pronoun in attachments.relative_pronouns(phrases, phrase):
            relative = Agreeing(group.head, group.number, group.gender)
            self._follow_relative(relative, pronoun)
            # If it disagrees with a complement, it belongs to the noun before that.
            disagrees = group.gender and phrases.genders(relative.members) - {group.gender}
            if not (disagrees and phrases.is_governed(phrase.start)):
                yield relative

    def _follow_relative(self, group: Agreeing, pronoun: int) -> None:
        view, phrases = self.view, self.phrases
        declined = (Role.DETERMINER, Role.PRONOUN)  # "laquelle", "la que"
        marked = {at: self.role(at) for at in (pronoun - 1, pronoun) if self.role(at) in declined}
        if not all(phrases.may_agree(*each, group.gender, group.number) for each in marked.items()):
            return
        group.members |= marked
        if phrases.is_governed(min(marked, default=pronoun)):
            return
        verb = phrases.after_clitics(pronoun + 1)
        if view.form(pronoun) in self.words["object_relatives"]:
            Predicates(phrases, group).add_perfect_participle(phrases.next_finite(pronoun))
        elif self.role(verb) is Role.VERB:
            inverted = any(at > pronoun for at in subjects.parsed_subjects(view, verb))
            dropped = phrases.lexicon.drops_subjects and view.feature(verb, "Person") in ("1", "2")
            if not inverted and not dropped:
                self._follow_verb(group, verb, set())
