"""German verbs for du, ihr and Sie. Rules make the forms, and the word list picks among them."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.inflection.wordlist import CACHED_WORDS

_NEEDS_E = regex.compile(r"(?:[dt]|[^aeiouäöülrhmn][mn]|ch[mn])$")  # "arbeitest", "atmest"
# With those whose form the word list gives to a rarer verb: "fällen" and "missen".
_IRREGULAR = {"sind": "bist", "seien": "seist", "wissen": "weißt"}
_IRREGULAR |= {"fallen": "fällst", "messen": "misst"}
_HISSING = tuple("sßzx")
_SHORTEST_VERB = 4  # letters after a prefix


class GermanVerbs:
    """A verb is named by its form for Sie, in the tense at hand: "geben", "gaben", "gäben"."""

    def __init__(self, lexicon: GermanLexicon) -> None:
        self._lexicon, self._words = lexicon, lexicon.word_list
        self._changes = [pair.split("/") for pair in lexicon.rules.affixes["stem_changes"]]
        self.for_du = lru_cache(CACHED_WORDS)(self._for_du)

    def is_plural(self, form: str) -> bool:
        return form == "sind" or (
            form.endswith(("en", "ln", "rn", "tun")) and bool(self.for_du(form))
        )

    def _for_du(self, plural: str) -> str | None:
        if plural in _IRREGULAR:
            return _IRREGULAR[plural]
        for prefix, verb in self._without_prefix(plural):
            lemma = self._words.lemma(verb)
            is_present = verb in (lemma, self._words.lemma(_stem(verb) + "t"))
            for form in self._second_persons(verb, is_present=is_present):
                if form in self._words and self._words.lemma(form) in (lemma, verb):
                    return prefix + form
        known = (
            prefix + form
            for prefix, verb in self._without_prefix(plural)
            for form in self._second_persons(verb, is_present=False)
            if form in self._words
        )
        return next(known, None)

    def _without_prefix(self, verb: str) -> Iterator[tuple[str, str]]:
        """The word list lacks many forms with a prefix, such as "mitnimmst"."""
        yield "", verb
        for cut in range(2, len(verb) - _SHORTEST_VERB + 1):
            if verb[:cut] in self._lexicon.words["verb_prefixes"]:
                yield verb[:cut], verb[cut:]

    def separate(self, infinitive: str) -> tuple[str, str]:
        """The prefix that leaves a verb in a main clause, if any, and the rest."""
        for prefix, verb in reversed(list(self._without_prefix(infinitive))):
            stem = prefix + "ge" + _stem(verb)
            proofs = (f"{prefix}zu{verb}", stem + "t", stem + "et", stem + "en")
            if prefix and verb in self._words and any(one in self._words for one in proofs):
                return prefix, verb
        return "", infinitive

    def _second_persons(self, plural: str, *, is_present: bool) -> list[str]:
        stem = _stem(plural)
        if not is_present:
            return [stem + "est"] if stem.endswith(("d", "t", "ß", "s")) else [stem + "st"]
        regular = stem + (
            "est" if _NEEDS_E.search(stem) else "t" if stem.endswith(_HISSING) else "st"
        )
        changed = [one + ("t" if one.endswith(_HISSING) else "st") for one in self._changed(stem)]
        # "lest" and "haltest" are words too, but for ihr and in the subjunctive.
        is_ambiguous = (
            stem.endswith((*_HISSING, "d", "t")) or plural in self._lexicon.words["auxiliaries"]
        )
        is_ambiguous &= "ei" not in stem  # "hießt" is a past
        return [*changed, regular] if is_ambiguous else [regular, *changed]

    def _changed(self, stem: str) -> Iterator[str]:
        for old, new in self._changes:
            before, found, after = stem.rpartition(old)
            if found and not set(after) & set("aeiouäöü"):
                yield before + new + after

    def from_du(self, form: str) -> str | None:
        if listed := [plural for plural, own in _IRREGULAR.items() if own == form]:
            return listed[0]
        if not form.endswith(("st", "ßt", "zt", "xt")):
            return None
        guesses = [prefix + self._words.lemma(verb) for prefix, verb in self._without_prefix(form)]
        stems = (form.removesuffix(end) for end in ("est", "st", "t") if form.endswith(end))
        guesses += [stem + end for stem in stems for end in ("en", "n")]
        known = (
            one
            for one in guesses
            if any(verb in self._words for _, verb in self._without_prefix(one))
        )
        plurals = [one for one in known if one[-1] == "n"]
        usual = (one for one in plurals if self.for_du(one) == form)
        # "Wärest" and "habest" are second forms, and no "-est" is any other person's.
        other = (one for one in plurals if form == _stem(one) + "est" and form in self._words)
        return next(usual, None) or next(other, None)

    def for_ihr(self, plural: str) -> str:
        stem = _stem(plural)
        return (
            "seid"
            if plural in ("sind", "seien")
            else stem + ("et" if _NEEDS_E.search(stem) else "t")
        )

    def from_ihr(self, form: str) -> str | None:
        guesses = ("sind", *(form[:cut] + end for cut in (-2, -1) for end in ("en", "n")))
        known = (one for one in guesses if self._is_listed(one) and self.is_plural(one))
        return next((one for one in known if self.for_ihr(one) == form), None)

    def _is_listed(self, verb: str) -> bool:
        return any(rest in self._words for _, rest in self._without_prefix(verb))

    def command(self, plural: str) -> str | None:
        """The one for du."""
        if plural in ("sind", "seien"):
            return "sei"
        stem, second = _stem(plural), self.for_du(plural)
        if (
            second
            and "e" in stem
            and "i" in second
            and not second.startswith(stem)
            and stem != "werd"
        ):
            return second[:-1] if stem.endswith(_HISSING) else second[:-2]
        if plural.endswith("eln"):
            return stem[:-2] + "le"
        needs_e = _NEEDS_E.search(stem) or (stem.endswith(("ig", "er", "lich")) and len(stem) > 4)
        return second and (stem + "e" if needs_e else stem)

    def from_command(self, form: str) -> str | None:
        if form == "sei":
            return "seien"
        lemma = self._words.lemma(form)
        is_verb = lemma != form and self.is_plural(lemma)  # "tut" is of "tun", not of "tuten"
        guesses = (
            (lemma,) if is_verb else (form[:-1] + "n", form + "n", form + "en", form[:-2] + "eln")
        )
        for plural in filter(self.is_plural, filter(self._is_listed, guesses)):
            own = self.command(plural) or ""
            spellings = (own, own + "e", own.removesuffix("e"), _stem(plural) + "e")
            if form in spellings and self._words.lemma(plural) == plural:
                return plural
        return None


def _stem(plural: str) -> str:
    return plural.removesuffix("n") if plural.endswith(("ln", "rn", "tun")) else plural[:-2]
