"""What each word of a German sentence is, and where its clause begins and ends."""

from functools import cache

from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.paradigms import Determiner, Paradigm, split_adjective
from docdecoder.languages.forms import Number
from docdecoder.languages.inflection.lexicon import NounKind
from docdecoder.languages.inflection.view import QUOTES, View

NOMINAL = ("NOUN", "PROPN")
_BREAKS = frozenset(",;:.!?()–—")
_UNGENDERED_TITLES = ("dr.", "prof.")


class GermanRoles:
    def __init__(self, view: View, lexicon: GermanLexicon) -> None:
        self.view = view
        self.lexicon = lexicon
        self.words = lexicon.words
        self.paradigms = lexicon.paradigms
        self.prepositions = lexicon.rules.maps["prepositions"]
        self.is_noun = cache(self._is_noun)
        self.clause = cache(self._clause)

    def _clause(self, index: int) -> range:
        """The words around this one, up to a punctuation mark or an "und" between two verbs."""
        view = self.view

        def has_verb(start: int, step: int) -> bool:
            stop = view.skip(start, lambda at: view.form(at) not in _BREAKS, step)
            return any(map(view.is_verb, range(start, stop, step)))

        def inside(at: int) -> bool:
            if view.form(at) in ("und", "oder", "sondern"):
                return not (has_verb(at + 1, 1) and has_verb(at - 1, -1))
            return view.form(at) not in _BREAKS

        return range(view.skip(index - 1, inside, -1) + 1, view.skip(index + 1, inside))

    def _is_noun(self, index: int) -> bool:
        """A common noun. "Koch" and "Bauer" without an article may be surnames."""
        view, lexicon = self.view, self.lexicon
        form, upos = view.form(index), view.upos(index)
        if form in self.words["titles"]:
            return form not in _UNGENDERED_TITLES
        pronoun = form in self.paradigms.personal.values() or form in self.words["persons"]
        if pronoun or form in self.paradigms.determiners or not form[-1:].isalpha():
            return False
        if view.is_initial(index):
            if upos not in NOMINAL or (form in lexicon.word_list and not lexicon.knows_noun(form)):
                return False
        elif upos not in NOMINAL and not view.word(index).form.rpartition("-")[2][:1].isupper():
            return False
        if upos == "ADJ" and view.upos(index + 1) in NOMINAL:
            return self._is_noun_before_noun(index)
        return not self._is_surname(index)

    def _is_noun_before_noun(self, index: int) -> bool:
        """So in "der Vorsitzende Weber" and "dem Lehrer Blumen", but not in "dem Berliner Zoo"."""
        view = self.view

        def fits_determiner(noun: int) -> bool:
            cells = {cell for each in self.lexicon.nouns(view.form(noun)) for cell in each.cells}
            return not cells.isdisjoint(self.determiner(index - 1).cells)

        if self.lexicon.nouns(view.form(index))[0].adjectival and view.upos(index + 1) == "PROPN":
            return True
        return (
            self.is_determiner(index - 1)
            and fits_determiner(index)
            and not fits_determiner(index + 1)
        )

    def _is_surname(self, index: int) -> bool:
        view, lexicon = self.view, self.lexicon
        word, form = view.word(index), view.form(index)
        named = word.entity in ("PER", "PERSON")
        last = view.upos(index + 1) != "PROPN"
        if view.form(index - 1) in self.words["titles"] and last:
            return named or word.upos != "NOUN"
        before = view.skip(index - 1, self.is_adjective, -1)
        if word.upos != "PROPN":
            bare = before == index - 1 and not self.is_determiner(before)
            return bare and named and last and view.relation(index) == "nsubj"
        kind = lexicon.kind(lexicon.nouns(form)[0])
        if kind is NounKind.PERSON and view.form(before) == "als" and view.upos(before) == "ADP":
            return False
        person = kind is not NounKind.FIXED
        known = not lexicon.is_foreign(form) or word.form.isupper()
        if self.is_determiner(before):
            return not (person or known)
        return (
            person
            or not known
            or bool(word.entity)
            or view.relation(index) in ("nsubj", "flat", "appos")
        )

    def is_adjective(self, index: int) -> bool:
        """A declined one."""
        view, form, upos = self.view, self.view.form(index), self.view.upos(index)
        if form in self.paradigms.determiners or not split_adjective(form):
            return False
        listed = self.lexicon.is_adjective(form)
        if view.is_capitalized(index) and not view.is_initial(index) and "-" not in form:
            return upos == "ADJ" and listed
        if upos == "ADJ":
            is_declined = (
                self.lexicon.word_list.lemma(form) != form
            )  # its other forms may be missing
            is_modifier = is_declined and view.relation(index) == "amod"
            return listed or is_modifier or not self.lexicon.knows(form)
        enclosed = self.is_determiner(index - 1) and view.is_capitalized(index + 1)
        return (
            listed and enclosed and upos not in (*NOMINAL, "ADP") and view.upos(index - 1) != "PRON"
        )

    def is_determiner(self, index: int) -> bool:
        view, before = self.view, self.view.form(index - 1)
        if view.form(index) not in self.paradigms.determiners:
            return False
        following = view.form(index + 1)
        if view.form(index) == "am" and following.endswith("sten") and self._is_adverb(index + 1):
            return False  # "die am häufigsten gelobte Ärztin"
        tagged = view.upos(index) not in ("PRON", "AUX", "VERB") or view.relation(index) == "det"
        if view.form(index) not in ("ihr", "sein"):
            return tagged or "," not in (before, view.form(index - 2))
        if self.prepositions.get(before) == "D":  # it would be "ihrem"
            return False
        return tagged or (before in (",", "und") and view.upos(index + 1) == "NOUN")

    def _is_adverb(self, superlative: int) -> bool:
        """Not so in "am nächsten Tag" and "am ersten warmen Tag"."""
        view = self.view
        capitals = view.is_capitalized(superlative) or view.is_capitalized(superlative + 1)
        return not capitals and not view.form(superlative + 1).endswith("en")

    def determiner(self, index: int) -> Determiner:
        return self.paradigms.determiners[self.view.form(index)]

    def endings(self, determiner: int | None) -> Paradigm:
        """Those of the adjectives that follow a determiner, or none."""
        return (
            self.paradigms.strong if determiner is None else self.determiner(determiner).adjectives
        )

    def modifiers(self, head: int) -> tuple[int | None, tuple[int, ...]]:
        """A noun's determiner and declined adjectives."""
        view = self.view
        adjectives: list[int] = []
        index = head - 1
        if view.upos(index) == "ADV" and self.lexicon.may_be_adjective(view.form(head)):
            index -= self.is_determiner(index - 1)  # "ein völlig Fremder"
        while index >= 0 and not self.is_determiner(index):
            if self.is_adjective(index):
                adjectives.append(index)
            elif not self._may_stand_inside(index, bool(adjectives)):
                break
            index -= 1
        found = index if self.is_determiner(index) else None
        if adjectives and (found is None or view.head(found) != head):
            # "der im Haus wohnende Lehrer"
            earlier = [at for at in view.children(head, "det", "case", "amod") if at < index]
            if attached := list(filter(self.is_determiner, earlier)):
                found = attached[-1]
                adjectives += [at for at in earlier if at > found and self.is_adjective(at)]
        return found, tuple(sorted(adjectives))

    def _may_stand_inside(self, index: int, before_adjective: bool) -> bool:
        view, form = self.view, self.view.form(index)
        if form in (",", "und", "oder", "aber"):
            return before_adjective and self.is_adjective(index - 1)
        if form in QUOTES or form in _UNGENDERED_TITLES or view.upos(index) in ("NUM", "ADJ"):
            return True
        if view.upos(index) == "PROPN" and form.endswith("er"):  # "Berliner"
            return self.is_determiner(index - 1) or self.is_adjective(index - 1)
        return before_adjective and view.upos(index) in ("ADV", "PART")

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
        if not self.is_determiner(index):
            return False
        noun = view.skip(
            index + 1, lambda at: self.is_adjective(at) or self._may_stand_inside(at, True)
        )
        verbless = not any(map(view.is_verb, self.clause(index)))
        likely = verbless or view.upos(index) == "DET" or view.form(index) == "ihr"
        return view.relation(index) == "det" or (likely and self.is_noun(noun))

    def pronoun_paradigm(self, index: int) -> Paradigm | None:
        """The paradigm of a word, if it is a pronoun that shows gender."""
        form, paradigms = self.view.form(index), self.paradigms
        if self.is_relative(index) and form in paradigms.relative.values():
            return paradigms.relative
        if form in paradigms.one.values() and self.view.form(index + 1) in self.words["partitives"]:
            return paradigms.one
        if not form or self._opens_phrase(index) or self.is_plural_you(index):
            return None
        if form in paradigms.personal.values():
            return paradigms.personal
        if form.startswith(("dies", "jene", "welche")) or "jenige" in form:
            return self.determiner(index).paradigm if form in paradigms.determiners else None
        return None

    def is_plural_you(self, index: int) -> bool:
        """Whether "ihr" is the subject of its clause, and so no dative of "sie"."""
        view, clause = self.view, self.clause(index)
        if view.form(index) != "ihr" or self.preposition(index) or self._opens_phrase(index):
            return False
        if any(view.form(at) in self.words["plural_you"] for at in clause):
            return "ihr" not in view.forms[clause.start : index]  # "habt ihr ihr geholfen"
        finite = [view.form(at) for at in clause if view.feature(at, "VerbForm") == "Fin"]
        others = [at for at in clause if at != index and view.relation(at) in ("nsubj", "expl")]
        is_subject = not others and (view.relation(index) == "nsubj" or "euch" in view.forms)
        return is_subject and all(verb.endswith("t") and verb != "ist" for verb in finite)

    def preposition(self, start: int) -> str:
        """The one that governs the phrase that starts here."""
        determiner = self.paradigms.determiners.get(self.view.form(start))
        if determiner and determiner.preposition:
            return determiner.preposition
        before = self.view.form(start - 1)
        return before if before in self.prepositions else ""

    def has_copula(self, clause: range) -> bool:
        """Whether "sein", "werden" or "bleiben" is the clause's main verb."""
        view, words = self.view, self.words
        verbs = {view.form(at) for at in clause if view.is_verb(at)}
        return bool(verbs & words["copulas"]) and verbs <= words["copulas"] | words["auxiliaries"]

    def verb_number(self, head: int) -> Number | None:
        """The number of the finite verb, if this word may be its only subject."""
        view = self.view
        coordinated = view.children(head, "conj") or view.relation(head) == "conj"
        others = {view.form(at) for at in self.clause(head) if at != head}
        if coordinated or view.form(head + 1) == "und" or others & self.words["nominatives"]:
            return None
        return self.finite_number(head)

    def finite_number(self, index: int) -> Number | None:
        """The number of the nearest finite verb in a word's clause."""
        view = self.view
        finite = [at for at in self.clause(index) if view.feature(at, "VerbForm") == "Fin"]
        if not finite or (index == 0 and finite == [1] and self.clause(index).stop == 2):
            return None  # "Deckel abnehmen" has an infinitive
        verb = view.form(min(finite, key=lambda at: abs(at - index)))
        plural = verb.endswith(("en", "ln", "rn", "tun")) and not verb.endswith("schien")
        return "Plur" if plural or verb == "sind" else "Sing"
