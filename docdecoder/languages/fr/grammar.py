"""What is French alone: elision, contraction, impersonal "il" and "c'est"."""

from docdecoder.languages.forms import Gender, Reading
from docdecoder.languages.fr.neutral import DOT
from docdecoder.languages.inflection.reinflector import Forms
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.romance.grammar import RomanceGrammar
from docdecoder.languages.romance.lexicon import RomanceLexicon, strip_hyphen
from docdecoder.languages.romance.predicates import Agreeing, Predicates
from docdecoder.languages.romance.roles import Members, Role

_VOWELS = tuple("aeiouàâäéèêëîïôöùûüœæh")
_OF = ("de", "d'")
_THAT = ("que", "qu'")
_WEATHER_VERBS = ("faire", "pleuvoir", "neiger")  # in "il commence à pleuvoir"
_STRESSED = {"il": "lui", "ils": "eux"}
_CONTRACTIONS = {"de": "du", "à": "au"}


def elides(word: str, lexicon: RomanceLexicon) -> bool:
    """Whether "le" or "ne" loses its vowel before a word."""
    is_vowel = word.startswith(_VOWELS) or word == "y"
    return is_vowel and not word.startswith(lexicon.rules.affixes["aspirated"])


class FrenchGrammar(RomanceGrammar):
    def read(self, index: int) -> Reading:
        if self._adjectives_of_ce(index):  # it may stand for a masculine noun, or for none
            return Reading(self.view.form(index), "ce", "PRON", "Masc", "Sing", also="Neut")
        return super().read(index)

    def pronoun_forms(self, index: int, gender: Gender) -> Forms | None:
        if gender == "Fem" and (adjectives := self._adjectives_of_ce(index)):
            forms = self._inflect(adjectives, gender, "Sing")
            return forms and forms | {index: "elle"}
        return super().pronoun_forms(index, gender)

    def _adjectives_of_ce(self, index: int) -> Members:
        """Those of "c'est vert". None where "ce" points at a clause or at a phrase beside it."""
        view, words = self.view, self.words
        verb = view.skip(index + 1, self._is_filler)
        if view.form(index) not in ("ce", "c'") or view.form(verb) not in words["be"]:
            return {}
        if view.form(verb).endswith("nt"):
            return {}  # "ce sont" comes before a noun
        said = Agreeing(index, "Sing", "Masc")
        Predicates(self.phrases, said).read_verbs(verb)
        if said.nouns or set(said.members.values()) != {Role.ADJECTIVE}:
            return {}
        after = max(said.members) + 1
        after += view.form(after) == ","
        has_sequel = view.form(after) in (*_OF, *_THAT, "si", "s'", "quand", "comme")
        has_topic = self.role(after) in (Role.DETERMINER, Role.NOUN) or (
            view.form(index - 1) == "," and self._is_topic(index - 1)
        )
        is_verdict = any(view.form(at) in words["impersonal_predicates"] for at in said.members)
        return {} if has_sequel or has_topic or is_verdict else said.members

    def _is_topic(self, comma: int) -> bool:
        """Whether a noun without a verb of its own comes first, as in "la vie, c'est beau"."""
        has_noun = any(self.role(at) in (Role.NOUN, Role.NAME) for at in range(comma))
        return has_noun and self.phrases.next_finite(0) > comma

    def hides_gender(self, determiner: int) -> bool:
        possessive = self.view.form(determiner) in self.words["possessives"]
        masculine = self.phrases.grammar(determiner, Role.DETERMINER)[0] == "Masc"
        return possessive and masculine and elides(self.view.form(determiner + 1), self.lexicon)

    def is_impersonal(self, index: int) -> bool:
        form = strip_hyphen(self.view.form(index))
        if self.role(index) is Role.OBJECT:
            return form in ("le", "l'") and self._stands_for_clause(index)
        if form != "il":
            return False
        view = self.view
        verb = view.skip(index + 1, self._is_filler) if view.form(index) == form else index - 1
        chain = []  # the verbs and adjectives in a row: "a été décidé"
        while self.role(verb) in (Role.VERB, Role.ADJECTIVE) or view.form(verb) == "temps":
            chain.append(verb)
            verb = view.skip(verb + 1, self._is_filler)
            verb += view.form(verb) in ("à", "de") and view.form(verb + 1) in _WEATHER_VERBS
        if not chain:
            return False
        return self._is_impersonal_verb(chain, verb) or self._is_impersonal_predicate(chain, verb)

    def _stands_for_clause(self, pronoun: int) -> bool:
        """As in "je le sais" and "elle l'est"."""
        view, words = self.view, self.words
        verb = view.skip(
            pronoun + 1, lambda at: view.form(at) in words["have"] or self._is_filler(at)
        )
        return view.form(verb) in words["be"] or view.word(verb).lemma in ("savoir", "faire")

    def _is_filler(self, index: int) -> bool:
        return self.view.form(index).startswith("-") or self.phrases.is_preverbal(index)

    def _lemmas(self, chain: list[int]) -> set[str]:
        listed = {self.lexicon.word_list.lemma(self.view.form(at)) for at in chain}
        return listed | {self.view.word(at).lemma for at in chain}

    def _is_impersonal_verb(self, chain: list[int], following: int) -> bool:
        view, words, lemmas = self.view, self.words, self._lemmas(chain)
        last, complement = view.form(chain[-1]), view.form(following)
        clitics = {view.form(at - back) for at in chain for back in (1, 2)}
        if lemmas & words["impersonal_verbs"] or ("agir" in lemmas and "s'" in clitics):
            return True
        if "y" in clitics and (last == "eu" or last in words["have"]):
            return True
        state = {last, complement, view.form(following + 1) if complement.isdigit() else ""}
        is_late = view.form(following - 1) in words["times"]
        if "faire" in lemmas and (state & words["weather"] or is_late):
            return True
        if complement in _THAT:
            return bool(lemmas & words["impersonal_with_clause"])
        if lemmas & words["existential_verbs"] and complement in words["indefinites"]:
            return not self.groups.of(chain[0] - 1).nouns  # but "il reste un ami"
        return False

    def _is_impersonal_predicate(self, chain: list[int], following: int) -> bool:
        view, words = self.view, self.words
        forms = {view.form(at) for at in chain}
        if not forms & words["be"] and not self._lemmas(chain) & words["copulas"]:
            return False
        hour = view.form(following + 1) in ("heure", "heures")
        is_time = any(view.find(words["times"], chain[-1], following + 1))
        if hour or (is_time and view.form(chain[-1]) in (*words["be"], *words["times"])):
            return True
        if view.form(following) == "pour":  # "il est difficile pour lui de partir"
            following = next(view.find(_OF, following, following + 6), following)
        infinitive = view.form(following) in _OF and view.is_verb(
            view.skip(following + 1, self._is_filler)
        )
        has_clause = infinitive or view.form(following) in _THAT
        has_clause |= view.form(chain[-1] + 1) in ("si", "s'")
        return has_clause and bool(forms & words["impersonal_predicates"])

    def inflect_closed_word(self, index: int, role: Role, gender: Gender) -> str:
        """The masculine of "elle" is "il" before a verb, and "lui" anywhere else."""
        form = super().inflect_closed_word(index, role, gender)
        if form not in _STRESSED or form == self.view.form(index):
            return form
        following = self.view.skip(index + 1, self._is_filler)
        no_verb = self.view.upos(following) in ("", "PUNCT", "CCONJ", "SCONJ", "ADP", "PRON", "DET")
        apart = no_verb and not self.lexicon.is_auxiliary(self.view.form(following))
        stressed = apart or self.phrases.is_governed(index) or self.view.form(index + 1) == "aussi"
        return _STRESSED[form] if stressed else form

    def spell(self, rewrite: Rewrite) -> None:
        view = self.view
        members = set(rewrite.forms)
        # Right to left, since each word's form depends on the next one's.
        for index in sorted(members | {at - 1 for at in members if at > 0}, reverse=True):
            written = view.form(index)
            old = self.lexicon.variants.get(written, written)
            form = rewrite.form(index) if index in members else old
            following = rewrite.form(index + 1)
            same_start = self._start_alike(following, view.form(index + 1))
            if form == old and same_start and index not in view.neutral:
                if index in members:
                    rewrite.forms[index] = written
            elif index in members or old in self.words["elided"]:
                vowel = elides(following, self.lexicon)
                if same_start and following.startswith("h") and old in ("le", "la"):
                    vowel = written == "l'"  # the text knows better than our list
                self._spell_word(rewrite, index, form, vowel)

    def _start_alike(self, new: str, old: str) -> bool:
        """Not so "le héros" and "l'héroïne"."""
        return new[:2] == old[:2] and elides(new, self.lexicon) == elides(old, self.lexicon)

    def _spell_word(self, rewrite: Rewrite, index: int, form: str, vowel: bool) -> None:
        role = self.role(index)
        following = rewrite.form(index + 1)
        if form == "si":
            vowel = following in ("il", "ils")
        elif role is Role.ADJECTIVE:
            vowel &= self.role(index + 1) is Role.NOUN
        elif role is Role.PRONOUN:
            vowel = False
        elif self.view.form(index) == "s'":
            return
        if vowel:
            form = self.lexicon.rules.maps["before_vowel"].get(form, form)
        preposition = rewrite.form(index - 1)
        if preposition in _CONTRACTIONS and form in ("le", "lequel") and role is not Role.OBJECT:
            rewrite.join(index - 1, index, _CONTRACTIONS[preposition] + form.removeprefix("le"))
        elif preposition in _CONTRACTIONS and form == f"le{DOT}la" and role is not Role.OBJECT:
            rewrite.join(index - 1, index, f"{_CONTRACTIONS[preposition]}{DOT}{preposition} la")
        else:
            rewrite.forms[index] = form
