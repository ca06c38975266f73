"""What is French alone: elision, contraction and impersonal "il"."""

from docdecoder.morphology.forms import Gender
from docdecoder.morphology.reinflector import Reinflector
from docdecoder.morphology.rewrite import Rewrite
from docdecoder.morphology.romance.grammar import RomanceGrammar
from docdecoder.morphology.romance.lexicon import RomanceLexicon, strip_hyphen
from docdecoder.morphology.romance.phrases import Role
from docdecoder.morphology.view import View

_VOWELS = tuple("aeiouàâäéèêëîïôöùûüœæh")
_STRESSED = {"il": "lui", "ils": "eux"}
_CONTRACTIONS = {"de": "du", "à": "au"}


class French(Reinflector[RomanceLexicon]):
    def _analyze(self, view: View) -> "_FrenchGrammar":
        return _FrenchGrammar(view, self.lexicon)


class _FrenchGrammar(RomanceGrammar):
    def hides_gender(self, determiner: int) -> bool:
        possessive = self.view.form(determiner) in self.words["possessives"]
        masculine = self.phrases.grammar(determiner, Role.DETERMINER)[0] == "Masc"
        return possessive and masculine and self._elides(self.view.form(determiner + 1))

    def is_impersonal(self, index: int) -> bool:
        view, words = self.view, self.words
        form = strip_hyphen(view.form(index))
        if self.role(index) is Role.OBJECT:  # "je le sais", "elle l'est"
            verb = view.skip(index + 1, lambda at: view.form(at) in words["clitics"])
            verb = view.skip(
                verb, lambda at: view.form(at) in words["have"] or self.phrases.is_adverb(at)
            )
            return form in ("le", "l'") and (
                view.form(verb) in words["be"] or view.word(verb).lemma == "savoir"
            )
        if form != "il":
            return False
        inverted = view.form(index) != form
        verb = index - 1 if inverted else view.skip(index + 1, self._is_filler)
        clitics = {
            view.form(at) for at in (range(verb - 2, verb) if inverted else range(index, verb))
        }
        if (
            view.form(verb) in words["have"]
            and "y" in clitics
            and self.role(view.skip(verb + 1, self._is_filler)) is not Role.ADJECTIVE
        ):
            return True
        chain = []
        while self.role(verb) in (Role.VERB, Role.ADJECTIVE) or view.form(verb) == "temps":
            chain.append(verb)
            clitics |= {view.form(verb - 1), view.form(verb - 2)}
            verb = view.skip(verb + 1, self._is_filler)
        return bool(chain) and self._is_impersonal_chain(chain, verb, clitics)

    def _is_filler(self, index: int) -> bool:
        form = self.view.form(index)
        return (
            form in self.words["clitics"]
            or form.startswith("-")
            or self.phrases.is_adverb(index)
            or self.role(index) is Role.OBJECT
        )

    def _is_impersonal_chain(self, chain: list[int], following: int, clitics: set[str]) -> bool:
        view, words = self.view, self.words
        forms = [view.form(at) for at in chain]
        lemmas = {
            lemma
            for at in chain
            for lemma in (view.word(at).lemma, self.lexicon.word_list.lemma(view.form(at)))
        }
        if lemmas & words["impersonal_verbs"] or ("agir" in lemmas and "s'" in clitics):
            return True
        if "y" in clitics and forms[-1] in ("avoir", "eu"):
            return True
        if "faire" in lemmas and {forms[-1], view.form(following)} & words["weather"]:
            return True
        if view.form(following) in ("que", "qu'") and lemmas & words["impersonal_with_clause"]:
            return True
        if lemmas & words["existential_verbs"] and view.form(following) in (
            "un",
            "une",
            "des",
            "de",
            "d'",
            "plusieurs",
        ):
            return (
                view.form(following) not in ("un", "une")
                or not self.clauses.group(chain[0] - 1).nouns
            )
        if not set(forms) & words["be"] and not lemmas & words["copulas"]:
            return False
        if (
            view.form(following + 1) in ("heure", "heures")
            or {forms[-1], view.form(following)} & words["times"]
        ):
            return True
        if view.form(following) == "pour":  # "il est difficile pour lui de partir"
            following = next(view.find({"de", "d'"}, following, following + 6), following)
        after = view.skip(following + 1, self._is_filler)
        has_clause = view.form(following) in ("que", "qu'") or (
            view.form(following) in ("de", "d'") and view.is_verb(after)
        )
        return has_clause and bool(set(forms) & words["impersonal_predicates"])

    def inflect_closed_word(self, index: int, role: Role, gender: Gender) -> str:
        """ "Elle" is "il" as a subject, and "lui" anywhere else."""
        form = super().inflect_closed_word(index, role, gender)
        if form not in _STRESSED or form == self.view.form(index):
            return form
        following = self.view.skip(index + 1, self._is_filler)
        no_verb = self.view.upos(following) in ("", "PUNCT", "CCONJ", "SCONJ", "ADP", "PRON", "DET")
        apart = no_verb and not self.lexicon.is_auxiliary(self.view.form(following))
        stressed = apart or self.phrases.is_governed(index) or self.view.form(index + 1) == "aussi"
        return _STRESSED[form] if stressed else form

    def _elides(self, word: str) -> bool:
        return word.startswith(_VOWELS) and not word.startswith(
            self.lexicon.rules.affixes["aspirated"]
        )

    def spell(self, rewrite: Rewrite) -> None:
        view = self.view
        members = set(rewrite.forms)
        # Right to left, since each word's form depends on the next one's.
        for index in sorted(members | {at - 1 for at in members if at > 0}, reverse=True):
            written = view.form(index)
            old = self.lexicon.variants.get(written, written)
            form = rewrite.form(index) if index in members else old
            following = rewrite.form(index + 1)
            same_start = following[:2] == view.form(index + 1)[:2]
            if form == old and same_start and index not in view.neutral:
                if index in members:
                    rewrite.forms[index] = written
            elif index in members or old in self.words["elided"]:
                vowel = self._elides(following)
                if same_start and following.startswith("h") and old in ("le", "la"):
                    vowel = written == "l'"  # the text knows better than our list
                self._spell_word(rewrite, index, form, vowel)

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
        else:
            rewrite.forms[index] = form
