"""What is Spanish alone: "al" and "del", "el agua", shortened adjectives and neuter "lo"."""

import re

from docdecoder.languages.es.stress import attach, cuts, unaccented
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.romance.grammar import RomanceGrammar
from docdecoder.languages.romance.roles import Role
from docdecoder.languages.romance.words import verb_like

_CONTRACTIONS = {"de": "del", "a": "al"}
_AND, _OR = ("y", "e", "h?[ií](?![aeo])"), ("o", "u", "h?[oó]")  # the second before that sound
_JOINTS = {word: joint for joint in (_AND, _OR) for word in joint[:2]}


class SpanishGrammar(RomanceGrammar):
    def hides_gender(self, determiner: int) -> bool:
        shortened = self.lexicon.rules.maps["before_stressed_a"].values()
        return self.view.form(determiner) in shortened and self._has_stressed_a(
            self.view.form(determiner + 1)
        )

    def _has_stressed_a(self, word: str) -> bool:
        """Nouns for people keep "la": "la árbitra"."""
        noun = word.partition(" ")[0]
        return noun in self.words["stressed_a"] or (
            noun.startswith(("á", "há"))
            and not self.lexicon.is_person(noun)
            and self.lexicon.noun(noun).gender == "Fem"
        )

    def is_impersonal(self, index: int) -> bool:
        view, role = self.view, self.role(index)
        if role is Role.OBJECT:  # "lo sé", "lo es"
            verb = index + 1
            return view.form(index) == "lo" and (
                view.form(verb) in self.words["be"] or view.word(verb).lemma in ("saber", "hacer")
            )
        if role is not Role.VERB:
            return False
        # "es necesario que", "es bueno saberlo"
        return any(
            view.form(at) in self.words["impersonal_predicates"]
            and (view.form(at + 1) in ("que", "para") or view.feature(at + 1, "VerbForm") == "Inf")
            for at in self.groups.of(index).members
        )

    def put_word(self, index: int, term: str, upos: str) -> Rewrite | None:
        first, space, rest = term.partition(" ")
        plain = super().put_word(index, term, upos)
        for stem, clitics in () if plain or upos != "VERB" else cuts(self.view.form(index)):
            if form := verb_like(self.view, index, unaccented(stem), first, self.lexicon):
                return Rewrite(self.view, {index: attach(form, clitics) + space + rest})
        return plain

    def spell(self, rewrite: Rewrite) -> None:
        view, maps = self.view, self.lexicon.rules.maps
        for index in sorted(rewrite.forms):
            form, written, role = rewrite.forms[index], view.form(index), self.role(index)
            following = rewrite.form(index + 1)
            unchanged = form == self.lexicon.variants.get(written, written)
            if unchanged and following == view.form(index + 1) and index not in view.neutral:
                rewrite.forms[index] = written
                continue
            if role is Role.ADJECTIVE and self.role(index + 1) in (Role.NOUN, Role.ADJECTIVE):
                form = maps["before_noun"].get(form, form)
            if role is Role.DETERMINER and self._has_stressed_a(following):
                form = maps["before_stressed_a"].get(form, form)
            preposition = view.form(index - 1)
            if form == "el" and preposition in _CONTRACTIONS:
                rewrite.join(index - 1, index, _CONTRACTIONS[preposition])
            else:
                rewrite.forms[index] = form
            if (joint := _JOINTS.get(preposition)) and index - 1 not in rewrite.forms:
                usual, before_like, sound = joint
                rewrite.forms[index - 1] = before_like if re.match(sound, form) else usual
