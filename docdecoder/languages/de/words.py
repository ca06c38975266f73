"""Putting a German verb or adjective in the place of another."""

from collections.abc import Iterator

from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.paradigms import split_adjective
from docdecoder.languages.de.verbs import GermanVerbs
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.view import View


def put_adjective(view: View, index: int, adjective: str, lexicon: GermanLexicon) -> Rewrite | None:
    if view.feature(index, "Degree") not in (None, "Pos"):
        return None
    parts = split_adjective(view.form(index))
    if not (parts and view.relation(index) == "amod"):
        return Rewrite(view, {index: adjective})
    stems = (adjective.removesuffix("e"), adjective[:-2] + adjective[-1])  # "variabel", "variable"
    forms = [stem + parts[1] for stem in stems]
    return Rewrite(view, {index: next(filter(lexicon.knows, forms), forms[0])})


class VerbPlace:
    def __init__(self, view: View, index: int, clause: range, lexicon: GermanLexicon) -> None:
        self._view, self._index, self._clause = view, index, clause
        self._words, self._verbs = lexicon.word_list, GermanVerbs(lexicon)

    def put(self, infinitive: str) -> Rewrite | None:
        """None unless the word list vouches for the new form."""
        view, index = self._view, self._index
        prefix, verb = self._verbs.separate(infinitive)
        old, kind = view.form(index), view.feature(index, "VerbForm")
        old_prefix, _ = self._verbs.separate(self._words.lemma(old))
        if kind == "Part":
            form = next(self._participles(verb), None)
            return Rewrite(view, {index: prefix + form}) if form else None
        has_zu = view.form(index - 1) == "zu"
        if has_zu or (old_prefix and old.startswith(old_prefix + "zu")):
            text = f"{prefix}zu{verb}" if prefix else f"zu {verb}"
            return Rewrite(view, {}).put(index - has_zu, index, text)
        form = self._finite(old.removeprefix(old_prefix), verb)
        return self._with_prefix(form, prefix) if form else None

    def _with_prefix(self, form: str, prefix: str) -> Rewrite | None:
        """A prefix stays on a verb at the end of its clause, and else goes there alone."""
        view, index = self._view, self._index
        particles = [at for at in view.children(index, "compound") if at > index]
        last = view.skip(self._clause.stop - 1, lambda at: not view.form(at).isalnum(), -1)
        is_last = all(view.is_verb(at) for at in range(index + 1, last + 1))
        is_second = index <= self._clause.start + 1 and view.feature(index, "VerbForm") == "Fin"
        if is_last and not particles and not is_second:
            return Rewrite(view, {index: prefix + form})
        rewrite = Rewrite(view, {index: form})
        if particles and prefix:
            rewrite.forms[particles[0]] = prefix
        elif particles and particles[0] > index + 1:
            before = particles[0] - 1
            rewrite.put(before, particles[0], view.word(before).form)
        elif particles or (prefix and (last <= index or view.is_verb(last))):
            return None
        elif prefix:
            rewrite.put(last, last, f"{view.word(last).form} {prefix}")
        return rewrite

    def _participles(self, verb: str) -> Iterator[str]:
        stem = verb.removesuffix("n").removesuffix("e")
        forms = (ge + stem + end for ge in ("ge", "") for end in ("t", "et"))
        is_weak = stem + "te" in self._words or stem + "ete" in self._words
        known = (one for one in (*forms, "ge" + verb) if one in self._words)
        return (one for one in known if is_weak or one == "ge" + verb)

    def _finite(self, old: str, verb: str) -> str | None:
        """In the present tense, or as a bare infinitive."""
        lemma, second = self._words.lemma(old), self._verbs.for_du(verb)
        if old == lemma:
            return verb
        if second is None or self._view.feature(self._index, "Tense") == "Past":
            return self._weak_past(old, verb)
        if old == self._verbs.for_du(lemma) and self._view.feature(self._index, "Person") == "2":
            return second
        if old.endswith("t"):
            if not second.endswith("st") or verb.endswith("sen"):  # "nutzt", "liest"
                return second
            stem = second.removesuffix("st")
            return stem if stem.endswith("t") else stem + "t"
        is_first = any(self._view.find(("ich",), self._clause.start, self._clause.stop))
        return verb[:-1] if is_first and verb.endswith("en") else self._verbs.command(verb)

    def _weak_past(self, old: str, verb: str) -> str | None:
        stem = verb.removesuffix("n").removesuffix("e")
        ending = "n" if old.endswith("en") else "st" if old.endswith("st") else ""
        forms = (stem + mark + ending for mark in ("te", "ete"))
        return next(
            (one for one in forms if one in self._words and self._words.lemma(one) == verb), None
        )
