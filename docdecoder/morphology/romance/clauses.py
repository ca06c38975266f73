"""What agrees with a French or Spanish noun phrase from outside it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from docdecoder.morphology.forms import Gender, Number
from docdecoder.morphology.romance.phrases import Members, Phrase, Phrases, Role

_NOMINAL = (Role.NOUN, Role.NAME, Role.PRONOUN)


@dataclass
class Group:
    """A phrase, or the verb of a dropped subject, with all that takes its gender."""

    head: int
    number: Number | None
    gender: Gender | None  # as its own phrase shows it
    members: Members
    nouns: Members = field(default_factory=dict)  # the phrases that name the same person again
    shared: Members = field(default_factory=dict)  # plurals that also cover a coordinated phrase
    partners: list[Phrase] = field(default_factory=list)  # those coordinated phrases


class Clauses:
    def __init__(self, phrases: Phrases) -> None:
        self.phrases = phrases
        self.view = phrases.view
        self.lexicon = phrases.lexicon
        self.words = phrases.words
        self.role = phrases.role
        self.group = cache(self._group)

    def controllers(self, index: int) -> Iterator[Group]:
        """The groups that hold a word, other than its own."""
        for head in range(len(self.view)):
            if head != index and (
                self.role(head) in (*_NOMINAL, Role.OBJECT) or self.drops_subject(head)
            ):
                group = self.group(head)
                if index in group.members or index in group.nouns:
                    yield group

    def drops_subject(self, verb: int) -> bool:
        view = self.view
        if not self.lexicon.drops_subjects or not self.phrases.is_finite(verb):
            return False
        before = view.skip(verb - 1, self._is_preverbal, -1)
        if self.role(before) in _NOMINAL and not self.phrases.is_governed(
            self.phrases.around(before).start
        ):
            return False
        head = self._clause_head(verb)
        subjects = [
            at for at in view.children(head, "nsubj", "csubj") if self._may_be_subject(at, verb)
        ]
        return not subjects and not self.phrases.is_finite(before)

    def _may_be_subject(self, index: int, verb: int) -> bool:
        """Not so a bare noun after its verb, which is a predicate whatever the parser says."""
        if self.role(index) in (Role.NOUN, Role.ADJECTIVE) and index > verb:
            return Role.DETERMINER in self.phrases.around(index).members.values()
        return self.view.upos(index) != "PUNCT"

    def _group(self, head: int) -> Group:
        view, role = self.view, self.role(head)
        if role is Role.VERB:
            number: Number = "Plur" if view.feature(head, "Number") == "Plur" else "Sing"
            group = Group(head, number, None, {})
            self._follow_verb(group, head, set())
            start = view.skip(head - 1, self._is_preverbal, -1) + 1
            if view.form(start - 1) == ",":
                self._add_opening_modifier(group, start)
            return group
        phrase = self.phrases.around(head)
        genders = (
            self.phrases.grammar(at, phrase.members[at])[0] for at in [head, *phrase.members]
        )
        group = Group(head, phrase.number, next(filter(None, genders), None), dict(phrase.members))
        if role is Role.OBJECT:
            self._follow_object(group, head)
        else:
            self._follow_phrase(group, phrase)
            for other in self._appositions(phrase):
                group.nouns |= other.members
                self._follow_phrase(group, other)
        return group

    def _follow_phrase(self, group: Group, phrase: Phrase) -> None:
        view = self.view
        heads = [at for at, role in phrase.members.items() if role in _NOMINAL] or [phrase.head]
        seen: set[int] = set()
        for verb in self._verbs_of_subject(phrase, heads):
            if partners := self._coordinated(phrase, heads, verb):
                plural = Group(group.head, "Plur", None, {})
                self._follow_verb(plural, verb, seen)
                group.shared |= plural.members
                group.partners += partners
            else:
                self._follow_verb(group, verb, seen)
                if phrase.start > 1 and view.form(phrase.start - 1) == ",":
                    self._add_opening_modifier(group, phrase.start)
        for modifier in self._detached_modifiers(group, phrase, heads):
            self._add_predicates(group, modifier)
        for pronoun in self._relative_pronouns(phrase, heads):
            relative = Group(group.head, group.number, group.gender, {})
            self._follow_relative(relative, pronoun, seen)
            # If it disagrees with a complement, it belongs to the noun before that.
            disagrees = group.gender and self.phrases.genders(relative.members) - {group.gender}
            if not (disagrees and self.phrases.is_governed(phrase.start)):
                group.members |= relative.members
                group.nouns |= relative.nouns
        if self.role(phrase.head) is Role.NAME and view.form(phrase.head) in self.words["clitics"]:
            self._follow_object(group, phrase.head)  # "il vous a vue"

    def _is_preverbal(self, index: int) -> bool:
        form = self.view.form(index)
        unstressed = form in self.words["clitics"] or self.role(index) is Role.OBJECT
        return (unstressed and not self.view.is_verb(index)) or self.phrases.is_adverb(index)

    def _clause_head(self, verb: int) -> int:
        return self.view.head(verb) if self.view.relation(verb) in ("aux", "cop") else verb

    def _first_verb(self, head: int) -> int:
        return min([head, *self.view.children(head, "aux", "cop")])

    def _verbs_of_subject(self, phrase: Phrase, heads: list[int]) -> Iterator[int]:
        view = self.view
        if view.form(phrase.head).startswith("-"):
            yield phrase.head - 1
            return
        governed = self.phrases.is_governed(phrase.start)
        if governed and view.form(phrase.start) not in self.words["partitive_articles"]:
            return
        following = view.skip(phrase.end, self._is_preverbal)
        adjacent = self.role(following) is Role.VERB or view.is_verb(following)
        if view.form(phrase.head) in self.words["clitics"]:  # "vous" may be an object
            before = view.skip(phrase.start - 1, self._is_preverbal, -1)
            adjacent &= (
                self.role(before) not in _NOMINAL
                and view.form(before) not in self.words["relatives"]
            )
            yield from [following] * adjacent
            return
        subjects = [at for at in heads if view.relation(at) == "nsubj"]
        subjects += [
            view.head(at)
            for at in heads
            if view.relation(at) == "conj" and view.relation(view.head(at)) == "nsubj"
        ]
        verbs = [self._first_verb(view.head(at)) for at in subjects]
        inverted = any(verb < phrase.start for verb in verbs)
        is_object = (
            self.role(phrase.start - 1) is Role.VERB
            and view.form(phrase.head) not in self.words["subjects"]
        )
        if (
            adjacent
            and not governed
            and not inverted
            and not is_object
            and view.feature(following, "VerbForm") != "Inf"
        ):
            yield following
            return
        if not verbs and not governed and (verb := self._distant_verb(phrase)):
            verbs = [verb]
        for verb in verbs:
            before = view.skip(verb - 1, self._is_preverbal, -1)
            if view.form(before) not in self.words["subjects"] or before == phrase.head:
                yield verb

    def _distant_verb(self, phrase: Phrase) -> int | None:
        """The verb of a phrase that opens the sentence, past its complements and relatives."""
        view = self.view
        if phrase.start > 0 or self.role(phrase.head) not in (Role.NOUN, Role.NAME):
            return None
        open_clauses = 0
        for index in range(phrase.end, len(view)):
            if view.form(index) in self.words["relatives"] or view.form(index) in (
                "dont",
                "où",
                "donde",
            ):
                open_clauses += 1
            elif self.phrases.is_finite(index):
                if not open_clauses:
                    subjects = view.children(self._clause_head(index), "nsubj")
                    return (
                        None if subjects or view.feature(index, "Person") in ("1", "2") else index
                    )
                open_clauses -= 1
        return None

    def _coordinated(self, phrase: Phrase, heads: list[int], verb: int) -> list[Phrase]:
        view = self.view
        if view.feature(verb, "Number") != "Plur":
            return []
        others = [child for at in heads for child in view.children(at, "conj")]
        others += [view.head(at) for at in heads if view.relation(at) == "conj"]
        return [self.phrases.around(at) for at in others if self.role(at) in _NOMINAL]

    def _follow_verb(self, group: Group, verb: int, seen: set[int]) -> None:
        """Add the predicates of a verb, and of the other verbs that share its subject."""
        if verb in seen:
            return
        seen.add(verb)
        view = self.view
        self._read_verb_chain(group, verb)
        head = self._clause_head(verb)
        has_object = bool(view.children(head, "obj", "iobj"))
        for child in view.children(head, "conj", "xcomp", "advcl"):
            first = self._first_verb(child)
            if view.children(child, "nsubj", "csubj") or (
                has_object and view.relation(child) == "xcomp"
            ):
                continue
            if self.role(first) is Role.VERB and not self.phrases.is_finite(first):
                self._follow_verb(group, first, seen)
            elif self.role(first) is Role.VERB and view.relation(child) == "conj":
                if self._is_coordinated_verb(first, verb):
                    self._follow_verb(group, first, seen)
            elif (
                view.relation(child) == "advcl"
                and self._fits(group, child)
                and view.form(view.skip(child - 1, self.phrases.is_adverb, -1)) in ("", ",")
            ):
                self._add_predicates(group, child)
        following = view.skip(verb + 1, lambda at: not self.phrases.is_finite(at))
        for reflexive in view.find({"sí"}, verb, following):  # "se culpa a sí misma"
            if view.form(reflexive + 1) in self.words["emphatic"]:
                self._add_adjective(group, reflexive + 1)
        if following < len(view) and self._is_coordinated_verb(following, verb):
            self._follow_verb(group, following, seen)

    def _is_coordinated_verb(self, verb: int, first: int) -> bool:
        view = self.view
        before = view.skip(verb - 1, self._is_preverbal, -1)
        if view.form(before) not in self.words["conjunctions"] and view.form(before) != ",":
            return False
        if view.form(before) == "," and view.relation(self._clause_head(verb)) != "conj":
            main = view.relation(self._clause_head(first)) in ("root", "conj")
            if (
                self.lexicon.drops_subjects
                or not main
                or view.children(self._clause_head(verb), "nsubj")
            ):
                return False
        inverted = any(
            at > before for at in view.children(self._clause_head(verb), "nsubj", "csubj")
        )
        persons = {view.feature(at, "Person") for at in (verb, first)} - {None}
        return not inverted and len(persons) < 2 and not view.form(verb + 1).startswith("-")

    def _lemma(self, index: int) -> str:
        lemma = self.lexicon.word_list.lemma(self.view.form(index)).removesuffix("se")
        return (
            lemma
            if lemma in self.words["copulas"]
            else self.view.word(index).lemma.partition(" ")[0]
        )

    def _read_verb_chain(self, group: Group, verb: int) -> None:
        """Read on from a verb, through auxiliaries and copulas, to its predicate."""
        view, words = self.view, self.words
        reflexive = any(
            view.form(at) in words["reflexives"]
            for at in range(view.skip(verb - 1, self._is_preverbal, -1) + 1, verb)
        )
        reflexive |= (
            view.form(verb - 1) == view.form(verb - 2) != ""
            or view.form(verb - 1) == "nous"
            and view.form(verb - 2) == "nous"
        )
        linked = False
        index = verb
        while index < len(view):
            form, lemma = view.form(index), self._lemma(index)
            if form.startswith("-") and self.role(index) is Role.PRONOUN:
                group.members[index] = Role.PRONOUN
            elif (
                form.startswith("-")
                or self._is_preverbal(index)
                or form in words["predeterminers"]
                and self.role(index + 1) is not Role.DETERMINER
            ):
                reflexive |= form in words["reflexives"]
            elif form == "," and (resumed := self._after_aside(index)):
                index = resumed
                continue
            elif form in words["be"]:
                linked = True
            elif form in words["have"] or (lemma in words["modals"] and not linked):
                linked = False
            elif lemma in words["copulas"] or (reflexive and lemma in words["reflexive_copulas"]):
                if linked and self.role(index) is Role.ADJECTIVE:
                    self._add_adjective(group, index)
                if self.lexicon.split_enclitic(form):
                    return
                linked = True
            elif linked:
                if not (reflexive and self._has_own_object(index)):
                    self._add_predicates(group, index)
                return
            else:
                if lemma == "convertir" and reflexive and view.form(index + 1) == "en":
                    self._add_predicates(group, index + 2)
                elif lemma in words["role_verbs"] or not view.children(index, "obj"):
                    self._add_role(group, view.skip(index + 1, self.phrases.is_adverb), index)
                return
            index += 1

    def _after_aside(self, comma: int) -> int | None:
        """The place after a short insertion, as in "est, bien sûr, prête"."""
        closing = next(self.view.find({","}, comma + 2, comma + 6), None)
        return (
            closing + 1
            if closing and not any(map(self.phrases.is_finite, range(comma, closing)))
            else None
        )

    def _has_own_object(self, participle: int) -> bool:
        """A French reflexive's participle does not agree in "elle s'est cassé la jambe"."""
        view = self.view
        if self.lexicon.drops_subjects:
            return False
        if (
            self.lexicon.inflect_adjective(view.form(participle), "Masc", "Sing")
            in self.words["indirect_reflexives"]
        ):
            return True
        following = participle + 1
        has_noun = self.role(following) is Role.DETERMINER and not self.phrases.is_governed(
            following
        )
        return view.form(following) == "compte" or (
            has_noun and any(at > participle for at in view.children(participle, "obj"))
        )

    def _add_adjective(self, group: Group, index: int) -> bool:
        fits = self.phrases.has_number(index, group.number)
        if fits:
            group.members[index] = Role.ADJECTIVE
        return fits

    def _fits(self, group: Group, index: int) -> bool:
        """Whether a loosely attached adjective agrees as the sentence stands."""
        if not self.phrases.is_modifier(index, group.number) or self.view.children(
            index, "aux", "cop", "nsubj"
        ):
            return False
        if self.view.form(index).endswith("ant"):  # most likely a present participle
            return False
        gender = self.phrases.grammar(index, Role.ADJECTIVE)[0]
        return None in (gender, group.gender) or gender == group.gender

    def _add_predicates(self, group: Group, index: int) -> None:
        """Add the predicate that starts here, and those coordinated with it."""
        view, phrases = self.view, self.phrases
        first = True
        while True:
            phrase = phrases.starting_at(index)
            adjectival = self.role(index) is Role.ADJECTIVE or (
                self.role(index) is Role.NOUN and first and self._is_adjective_in_disguise(index)
            )
            if adjectival and not (phrase and phrase.head > index):
                if not self._add_adjective(group, index):
                    return
                head, end = index, index + 1
                if (
                    self.lexicon.is_participle(view.form(index))
                    and self._fits(group, end)
                    and not phrases.starting_at(end)
                ):
                    index = end  # "arrivé blessé"
                    continue
                self._add_role(group, view.skip(end, phrases.is_adverb), index)
            elif (
                phrase
                and not phrases.is_governed(phrase.start)
                and (first or not self._starts_clause(phrase))
            ):
                self._add_noun(group, phrase)
                head, end = phrase.head, phrase.end
            else:
                return
            first = False
            index = self._next_conjunct(group, head, end)

    def _is_adjective_in_disguise(self, index: int) -> bool:
        """A bare word after a copula, which the tagger took for a noun: "il est vert"."""
        form = self.view.form(index)
        if self.lexicon.is_person(form) or self.view.form(index) in self.words["fixed_predicates"]:
            return False
        return any(
            self.lexicon.knows(other) and other != form
            for gender in ("Masc", "Fem")
            for other in [self.lexicon.inflect_adjective(form, gender, None)]
        )

    def _starts_clause(self, phrase: Phrase) -> bool:
        following = self.view.skip(phrase.end, self._is_preverbal)
        subject = any(self.view.relation(at) == "nsubj" for at in phrase.members)
        return subject or self.phrases.is_finite(following)

    def _next_conjunct(self, group: Group, head: int, end: int) -> int:
        view = self.view

        def links(index: int) -> bool:
            return view.form(index) in self.words["conjunctions"] or view.form(index) == ","

        def passes(index: int) -> bool:
            return links(index) or self.phrases.is_adverb(index)

        if links(end):
            return view.skip(end, passes)
        # Past a complement: "né à Lyon et mort à Paris".
        for index in range(end, len(view)):
            if self.phrases.is_finite(index):
                break
            if view.form(index) in self.words["conjunctions"]:
                conjunct = view.skip(index, passes)
                if self._fits(group, conjunct) and self.role(index - 1) is not Role.ADJECTIVE:
                    return conjunct
                phrase = self.phrases.starting_at(conjunct)
                if phrase and view.head(phrase.head) == head:
                    return conjunct
        return len(view)

    def _add_role(self, group: Group, index: int, verb: int) -> None:
        """Add what follows a verb in "élu président" or "travaille comme infirmier"."""
        view = self.view
        start = view.skip(index, lambda at: view.form(at) in self.words["as"])
        if start == index and self._lemma(verb) not in self.words["role_verbs"]:
            stop = view.skip(
                index, lambda at: not view.is_verb(at) and view.upos(at) not in ("PUNCT", "SCONJ")
            )
            marker = next(view.find(self.words["as"], index, stop), None)
            if (
                marker is None
                or view.children(verb, "obj")
                or view.form(marker) not in ("comme", "como", "tant")
            ):
                return
            start = view.skip(marker + 1, lambda at: view.form(at) in ("que", "qu'"))
        start = view.skip(
            start, lambda at: view.form(at) in ("que", "qu'") and view.form(at - 1) == "tant"
        )
        phrase = self.phrases.starting_at(start)
        compares = (
            self.role(start) is Role.DETERMINER
            and self._lemma(verb) not in self.words["role_verbs"]
        )
        if phrase and not compares and not (start == index and self.role(start) is Role.DETERMINER):
            self._add_predicates(group, start)
        elif (
            not phrase
            and self._lemma(verb) in self.words["role_verbs"]
            and self._fits(group, start)
        ):
            self._add_predicates(group, start)

    def _add_noun(self, group: Group, phrase: Phrase) -> None:
        role = self.role(phrase.head)
        if whole := self.partitive(phrase):  # "l'un des meilleurs"
            if self._names_person(whole) or self.role(whole.head) is Role.ADJECTIVE:
                group.nouns |= phrase.members | whole.members
        elif None not in (phrase.number, group.number) and phrase.number != group.number:
            return
        elif role is Role.ADJECTIVE or self._is_superlative(phrase):
            group.members |= phrase.members | {phrase.head: Role.ADJECTIVE}
        elif self._names_person(phrase) or role is Role.PRONOUN:
            group.nouns |= phrase.members
            for pronoun in self._relative_pronouns(phrase, [phrase.head]):
                relative = Group(group.head, group.number, group.gender, {})
                self._follow_relative(relative, pronoun, set())
                group.nouns |= relative.members | relative.nouns

    def _is_superlative(self, phrase: Phrase) -> bool:
        return self.phrases.is_adverb(phrase.head - 1) and phrase.start < phrase.head

    def partitive(self, phrase: Phrase) -> Phrase | None:
        """The plural that a pronoun picks from, in "l'un des joueurs"."""
        view = self.view
        if (
            self.role(phrase.head) is not Role.PRONOUN
            or view.form(phrase.end) not in self.words["partitives"]
        ):
            return None
        whole = self.phrases.starting_at(
            phrase.end + (self.role(phrase.end) is not Role.DETERMINER)
        )
        if (
            not whole
            or whole.number != "Plur"
            or view.form(phrase.head) not in self.words["one_of"]
        ):
            return None
        # "L'une des fondateurs" picks a woman from a mixed group.
        return whole if len(self.phrases.genders(phrase.members | whole.members)) < 2 else None

    def _names_person(self, phrase: Phrase) -> bool:
        nouns = [at for at, role in phrase.members.items() if role is Role.NOUN]
        return bool(nouns) and all(self.lexicon.is_person(self.view.form(at)) for at in nouns)

    def _appositions(self, phrase: Phrase) -> Iterator[Phrase]:
        """A name's descriptions, and a description's name. Two descriptions may be a list."""
        view = self.view
        named = Role.NAME in phrase.members.values()
        linked = [child for at in phrase.members for child in view.children(at, "appos")]
        linked += [view.head(at) for at in phrase.members if view.relation(at) == "appos"]
        others = [
            self.phrases.around(at) for at in linked if self.role(at) in (Role.NOUN, Role.NAME)
        ]
        if named and view.form(phrase.end) == "," and not self.phrases.is_governed(phrase.start):
            other = self.phrases.starting_at(phrase.end + 1)
            closed = (
                other
                and view.form(other.end) == ","
                and self.phrases.is_finite(view.skip(other.end + 1, self._is_preverbal))
            )
            if other and (
                closed or view.relation(other.head) in ("nmod", "dep", "flat", "amod", "acl")
            ):
                others.append(other)
        for other in others:
            if other.head in phrase.members or other.number != phrase.number:
                continue
            first, second = sorted((phrase, other), key=lambda each: each.start)
            if self.phrases.is_governed(second.start) or view.form(second.start - 1) not in (
                ",",
                "(",
            ):
                continue
            if named != (Role.NAME in other.members.values()) and self._names_person(
                phrase if not named else other
            ):
                yield other

    def _add_opening_modifier(self, group: Group, subject: int) -> None:
        """Add the first word of "Né à Lyon, il ..."."""
        opening = self.view.skip(0, self.phrases.is_adverb)
        before_subject = range(opening, subject)
        if (
            self._fits(group, opening)
            and not self.phrases.starting_at(opening)
            and not any(map(self.phrases.is_finite, before_subject))
        ):
            self._add_predicates(group, opening)

    def _detached_modifiers(self, group: Group, phrase: Phrase, heads: list[int]) -> Iterator[int]:
        view = self.view
        candidates = [child for at in heads for child in view.children(at, "amod", "acl", "appos")]
        if view.form(phrase.end) in (",", "(") and not self.phrases.is_governed(phrase.start):
            following = view.skip(phrase.end + 1, self.phrases.is_adverb)
            if view.relation(following) != "advcl" or view.relation(phrase.head) == "nsubj":
                candidates.append(following)
        if (
            view.form(phrase.end) in self.words["partitives"]
            and self.role(phrase.end + 1) is Role.NOUN
        ):
            candidates.append(phrase.end + 2)  # "un homme d'affaires russe"
        for index in candidates:
            if index in phrase.members:
                if index > phrase.head and self.lexicon.is_participle(view.form(index)):
                    self._add_role(group, index + 1, index)
            elif (
                self._fits(group, index)
                and not self._has_nearer_noun(index, phrase)
                and not self.phrases.starting_at(index)
            ):
                yield index

    def _has_nearer_noun(self, adjective: int, phrase: Phrase) -> bool:
        """In "le chef du projet européen", the adjective is likelier to be the project's."""
        shown = self.phrases.grammar(adjective, Role.ADJECTIVE)
        if self.view.form(self.view.skip(adjective - 1, self.phrases.is_adverb, -1)) == ",":
            return False
        nouns = (at for at in range(phrase.end, adjective) if self.role(at) is Role.NOUN)
        return any(
            all(
                None in pair or pair[0] == pair[1]
                for pair in zip(shown, self.phrases.grammar(at, Role.NOUN), strict=True)
            )
            for at in nouns
        )

    def _relative_pronouns(self, phrase: Phrase, heads: list[int]) -> Iterator[int]:
        view = self.view
        for pronoun in view.find(self.words["relatives"], phrase.end, len(view)):
            before = pronoun - 1 - (self.role(pronoun - 1) is Role.DETERMINER)
            before -= view.form(before) in self.words["prepositions"]
            before -= view.form(before) == ","
            antecedent = view.head(view.head(pronoun))
            if before == phrase.end - 1:
                elsewhere = self.role(antecedent) in _NOMINAL and antecedent < phrase.start
                if (
                    not (elsewhere and self.phrases.is_governed(phrase.start))
                    and view.relation(view.head(pronoun)) != "ccomp"
                ):
                    yield pronoun
            elif antecedent in heads and view.relation(view.head(pronoun)) == "acl":
                yield pronoun

    def _follow_relative(self, group: Group, pronoun: int, seen: set[int]) -> None:
        view = self.view
        phrase = self.phrases.around(pronoun)
        marked = {
            at: self.role(at)
            for at in (pronoun - 1, pronoun)
            if self.role(at) in (Role.DETERMINER, Role.PRONOUN)
        }
        for index, role in marked.items():
            gender, number = self.phrases.grammar(index, role)
            if (
                number != (group.number or number)
                or None not in (gender, group.gender)
                and gender != group.gender
            ):
                return
        group.members |= marked
        verb = view.skip(pronoun + 1, self._is_preverbal)
        if self.phrases.is_governed(min(marked, default=phrase.start)):
            return
        if view.form(pronoun) in self.words["object_relatives"]:
            self._add_perfect_participle(
                group, view.skip(pronoun + 1, lambda at: not self.phrases.is_finite(at))
            )
        elif self.role(verb) is Role.VERB and not any(
            at > pronoun for at in view.children(self._clause_head(verb), "nsubj")
        ):
            if view.feature(verb, "Person") in (None, "3") or not self.lexicon.drops_subjects:
                self._follow_verb(group, verb, seen)

    def _follow_object(self, group: Group, pronoun: int) -> None:
        view = self.view
        verb = pronoun if view.is_verb(pronoun) else view.skip(pronoun + 1, self._is_preverbal)
        if view.form(pronoun).startswith("-"):
            verb = pronoun - 1
        if view.form(verb) in self.words["have"]:
            if self.role(pronoun) is Role.OBJECT:
                self._add_perfect_participle(group, verb)
            verb = view.skip(verb + 1, self._is_between_verbs)
        if self._lemma(verb) in self.words["object_copulas"] | self.words["role_verbs"]:
            following = view.skip(verb + 1, self._is_between_verbs)
            if self._fits(group, following) and not self.phrases.starting_at(following):
                self._add_predicates(group, following)
            elif self._lemma(verb) in self.words["role_verbs"]:
                self._add_role(group, following, verb)

    def _is_between_verbs(self, index: int) -> bool:
        form = self.view.form(index)
        return (
            form.startswith("-")
            or self.phrases.is_adverb(index)
            or form in self.words["predeterminers"]
        )

    def _add_perfect_participle(self, group: Group, auxiliary: int) -> None:
        """After French "avoir", a participle agrees with an object that comes before it."""
        view = self.view
        if self.lexicon.drops_subjects or view.form(auxiliary) not in self.words["have"]:
            return
        participle = view.skip(auxiliary + 1, self._is_between_verbs)
        if (
            self.role(participle) not in (Role.ADJECTIVE, Role.NOUN)
            or view.form(participle) in self.words["bare_participles"]
        ):
            return
        following = participle + 1 + (view.form(participle + 1) in ("de", "d'"))
        if (
            view.feature(following, "VerbForm") != "Inf"
            or self.role(group.head) is Role.OBJECT
            and following > participle + 1
        ):
            group.members[participle] = Role.ADJECTIVE
