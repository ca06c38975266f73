"""Reading on from a French or Spanish verb to the words that agree with its subject or object."""

from dataclasses import dataclass, field

from docdecoder.languages.forms import Gender, Number
from docdecoder.languages.inflection.lexicon import OPPOSITE
from docdecoder.languages.romance.attachments import partitive
from docdecoder.languages.romance.phrases import NounGroup, NounGroups
from docdecoder.languages.romance.roles import Members, Role

_LONGEST_ASIDE = 5  # words
_CLAUSE_BREAKS = ("VERB", "AUX", "PUNCT", "SCONJ")


@dataclass
class Agreeing:
    """A phrase, or the verb of a dropped subject, with all that takes its gender."""

    head: int
    number: Number | None
    gender: Gender | None  # as its own phrase shows it
    members: Members = field(default_factory=dict)
    nouns: Members = field(default_factory=dict)  # the phrases that name the same person again
    predicate_phrases: list[NounGroup] = field(default_factory=list)  # some of those, whole
    shared: Members = field(default_factory=dict)  # plurals that also cover a coordinated phrase
    partners: list[NounGroup] = field(default_factory=list)  # those coordinated phrases


class Predicates:
    """Adds to one group what it finds."""

    def __init__(self, phrases: NounGroups, group: Agreeing) -> None:
        self.phrases = phrases
        self.group = group
        self.view = phrases.view
        self.lexicon = phrases.lexicon
        self.words = phrases.words
        self.role = phrases.role

    def read_verbs(self, verb: int) -> None:
        """Go through auxiliaries and copulas to the predicate: "a pu être vendue"."""
        view, words = self.view, self.words
        clitics = [view.form(at) for at in range(self.phrases.before_clitics(verb) + 1, verb)]
        reflexive = bool(words["reflexives"] & set(clitics)) or len(set(clitics)) < len(clitics)
        linked = False  # whether the last verb was a copula
        index = verb
        while index < len(view):
            form, lemma = view.form(index), self.phrases.lemma(index)
            if form.startswith("-") and self.role(index) is Role.PRONOUN:
                self.group.members[index] = Role.PRONOUN
            elif self._is_between_verbs(index) or self.phrases.is_preverbal(index):
                reflexive |= form in words["reflexives"]
                if (linked or not clitics) and self._is_all_of_them(index):
                    self.group.members[index] = Role.PRONOUN
            elif form == "," and (closing := self._end_of_aside(index)):
                index = closing
            elif form in words["be"]:
                linked = True
            elif form in words["have"] or (lemma in words["modals"] and not linked):
                linked = False
            elif lemma in words["copulas"] or (reflexive and lemma in words["reflexive_copulas"]):
                if linked and self.role(index) is Role.ADJECTIVE:  # "est devenue"
                    self.add_adjective(index)
                if self.lexicon.enclitic(form):
                    return
                linked = True
            else:
                self._read_last_word(index, linked, reflexive)
                return
            index += 1

    def _read_last_word(self, index: int, linked: bool, reflexive: bool) -> None:
        view, lemma = self.view, self.phrases.lemma(index)
        if linked:
            if not (reflexive and self._has_own_object(index)):
                self.add(index)
        elif reflexive and (lemma, view.form(index + 1)) == ("convertir", "en"):
            if phrase := self.phrases.starting_at(index + 2):
                self._add_phrase(phrase)
        elif lemma in self.words["role_verbs"] or not view.children(index, "obj"):
            self.add_role(index)

    def _is_between_verbs(self, index: int) -> bool:
        form = self.view.form(index)
        floating = (
            form in self.words["predeterminers"] and self.role(index + 1) is not Role.DETERMINER
        )
        return floating or form.startswith("-") or self.phrases.is_adverb(index)

    def _is_all_of_them(self, index: int) -> bool:
        """The "toutes" of "elles sont toutes prêtes"."""
        form = self.view.form(index)
        is_plural = self.group.number == "Plur" and form.endswith("s")
        return is_plural and form in self.words["predeterminers"]

    def _end_of_aside(self, comma: int) -> int | None:
        """The comma that closes a short insertion, as in "est, bien sûr, prête"."""
        closing = next(self.view.find({","}, comma + 2, comma + _LONGEST_ASIDE + 1), None)
        has_verb = closing and any(map(self.phrases.is_finite, range(comma, closing)))
        return None if has_verb else closing

    def _has_own_object(self, participle: int) -> bool:
        """A French reflexive's participle does not agree in "elle s'est cassé la jambe"."""
        view = self.view
        if self.lexicon.drops_subjects:
            return False
        masculine = self.lexicon.inflect_adjective(view.form(participle), "Masc", "Sing")
        if masculine in self.words["indirect_reflexives"] or view.form(participle + 1) == "compte":
            return True
        following = participle + 1
        if view.feature(following, "VerbForm") == "Inf" and masculine in ("vu", "entendu"):
            return True  # "elle s'est vu offrir un poste"
        has_noun = self.role(following) is Role.DETERMINER and not self.phrases.is_governed(
            following
        )
        return has_noun and any(at > participle for at in view.children(participle, "obj"))

    def read_object(self, pronoun: int) -> None:
        """Add what agrees with an object pronoun: "je l'ai vue", "je la trouve belle"."""
        view, words = self.view, self.words
        verb = pronoun if view.is_verb(pronoun) else self.phrases.after_clitics(pronoun + 1)
        if view.form(pronoun).startswith("-"):
            verb = pronoun - 1
        if view.form(verb) in words["have"]:
            if self.role(pronoun) is Role.OBJECT:  # "vous" may be an indirect one
                self.add_perfect_participle(verb)
            verb = view.skip(verb + 1, self._is_between_verbs)
        lemma = self.phrases.lemma(verb)
        following = view.skip(verb + 1, self._is_between_verbs)
        if lemma in words["role_verbs"]:
            self.add_role(verb)
        elif lemma in words["object_copulas"] and self.fits_alone(following):
            self.add(following)

    def add_perfect_participle(self, auxiliary: int) -> None:
        """After French "avoir", a participle agrees with an object that comes before it."""
        view = self.view
        if self.lexicon.drops_subjects or view.form(auxiliary) not in self.words["have"]:
            return
        participle = view.skip(auxiliary + 1, self._is_between_verbs)
        agrees = view.form(participle) not in self.words["bare_participles"]
        # The object may be the infinitive's: "je l'ai fait venir", "que j'ai décidé de vendre".
        is_linked = view.form(participle + 1) in ("de", "d'", "à")
        if view.feature(participle + 1 + is_linked, "VerbForm") == "Inf":
            agrees &= is_linked and self.role(self.group.head) is Role.OBJECT
        if agrees and self.role(participle) in (Role.ADJECTIVE, Role.NOUN):
            self.group.members[participle] = Role.ADJECTIVE

    def add_adjective(self, index: int) -> bool:
        fits = self.phrases.may_agree(index, Role.ADJECTIVE, None, self.group.number)
        if fits:
            self.group.members[index] = Role.ADJECTIVE
        return fits

    def fits(self, index: int) -> bool:
        """Whether a loosely attached adjective agrees as the sentence stands."""
        view, group = self.view, self.group
        present_participle = view.form(index).endswith("ant")
        if present_participle or view.children(index, "aux", "cop", "nsubj"):
            return False
        agrees = self.phrases.may_agree(index, Role.ADJECTIVE, group.gender, group.number)
        return agrees and self.phrases.is_modifier(index, group.number)

    def fits_alone(self, index: int) -> bool:
        """The same, for an adjective that does not open a noun phrase."""
        return self.fits(index) and not self.phrases.starting_at(index)

    def add(self, index: int) -> None:
        """Add the predicate that starts here, and those coordinated with it."""
        phrases = self.phrases
        first = True
        while True:
            phrase = phrases.starting_at(index)
            adjectival = self.role(index) is Role.ADJECTIVE or (first and self._is_mistagged(index))
            if adjectival and not (phrase and phrase.head > index):
                if not self.add_adjective(index):
                    return
                if self._takes_adjective(index) and self.fits_alone(index + 1):
                    index += 1
                    continue
                self.add_role(index)
                index = self._next_conjunct(index, index + 1)
            elif phrase and not phrases.is_governed(phrase.start):
                if not first and self._starts_clause(phrase):
                    return
                self._add_phrase(phrase)
                index = self._next_conjunct(phrase.head, phrase.end)
            else:
                return
            first = False

    def _takes_adjective(self, index: int) -> bool:
        """As in "arrivé blessé" and "musicien professionnel", and not in "vendu cher"."""
        form = self.view.form(index)
        if self.lexicon.is_participle(form):
            return self.view.form(index + 1) not in self.words["manner_adjectives"]
        return form.endswith(self.lexicon.rules.affixes["agents"]) and self.lexicon.is_person(form)

    def _is_mistagged(self, index: int) -> bool:
        """A bare adjective after a copula, which the tagger took for a noun: "elle est partie"."""
        form, lexicon = self.view.form(index), self.lexicon
        if self.role(index) is not Role.NOUN or lexicon.is_person(form):
            return False
        others = {lexicon.inflect_adjective(form, gender, None) for gender in OPPOSITE} - {form}
        return form not in self.words["fixed_predicates"] and any(map(lexicon.knows, others))

    def _starts_clause(self, phrase: NounGroup) -> bool:
        subject = any(self.view.relation(at) == "nsubj" for at in phrase.members)
        return subject or self.phrases.is_finite(self.phrases.after_clitics(phrase.end))

    def _next_conjunct(self, head: int, end: int) -> int:
        view, phrases = self.view, self.phrases

        def past_link(index: int) -> int:
            return view.skip(index, lambda at: phrases.is_link(at) or phrases.is_adverb(at))

        if phrases.is_link(end):
            return past_link(end)
        # Past a complement: "né à Lyon et mort à Paris".
        for link in view.find(self.words["conjunctions"], end, phrases.next_finite(end)):
            conjunct = past_link(link)
            phrase = phrases.starting_at(conjunct)
            adjective = self.fits(conjunct) and self.role(link - 1) is not Role.ADJECTIVE
            if adjective or (phrase and view.head(phrase.head) == head):
                return conjunct
        return len(view)

    def add_role(self, verb: int) -> None:
        """Add what follows a verb in "élu président" or "travaille ici comme infirmier"."""
        view, phrases = self.view, self.phrases
        appoints = phrases.lemma(verb) in self.words["role_verbs"]
        following = view.skip(verb + 1, self._is_between_verbs)
        last = following
        if not view.children(verb, "obj"):
            last = view.skip(following, lambda at: view.upos(at) not in _CLAUSE_BREAKS)
        marker = next(view.find(self.words["as"], following, last + 1), None)
        if appoints and marker != following:
            if self.role(following) is not Role.DETERMINER and (
                phrases.starting_at(following) or self.fits(following)
            ):
                self.add(following)
        elif marker is not None:
            start = marker + 1 + (view.form(marker) == "tant")  # "en tant que"
            compares = self.role(start) is Role.DETERMINER and not appoints  # "comme un roi"
            if phrases.starting_at(start) and not compares:
                self.add(start)

    def _add_phrase(self, phrase: NounGroup) -> None:
        phrases, group = self.phrases, self.group
        role = self.role(phrase.head)
        superlative = phrases.is_adverb(phrase.head - 1) and phrase.start < phrase.head
        if whole := partitive(phrases, phrase):
            if phrases.names_person(whole) or self.role(whole.head) is Role.ADJECTIVE:
                group.nouns |= phrase.members | whole.members
        elif None not in (phrase.number, group.number) and phrase.number != group.number:
            return
        elif role is Role.ADJECTIVE or superlative:
            group.members |= phrase.members | {phrase.head: Role.ADJECTIVE}
        elif role is Role.PRONOUN or phrases.names_person(phrase):
            group.nouns |= phrase.members
            group.predicate_phrases.append(phrase)
