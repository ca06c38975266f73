"""The Spanish verb tables, less their faults."""

from docdecoder.languages.es.stress import accented
from docdecoder.languages.inflection.conjugation import IMPERATIVE, Conjugations, VerbForm

_REGULAR = {"ar": "hablar", "er": "comer", "ir": "vivir"}
_ONE_SYLLABLE = ("ten", "pon", "ven")


class SpanishConjugations(Conjugations):
    def conjugate(self, verb: VerbForm) -> str | None:
        form, stem = super().conjugate(verb), verb.infinitive[:-2]
        if form == "hay":  # it stands for nobody
            return "ha"
        if verb.tense == IMPERATIVE and verb.cell == 0 and form and form.endswith(_ONE_SYLLABLE):
            return form if form in _ONE_SYLLABLE else form[:-2] + accented(form[-2:])
        if form is not None and stem.startswith(form) and form != "sal":
            return self._regular(verb)  # the tables leave "pasar" a third person only
        return form

    def _regular(self, verb: VerbForm) -> str | None:
        model = _REGULAR.get(verb.infinitive[-2:], "")
        like = super().conjugate(verb._replace(infinitive=model))
        form = like and verb.infinitive[:-2] + like[len(model) - 2 :]
        return form if form and form in self._word_list else None
