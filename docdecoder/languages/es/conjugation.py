"""The Spanish verb tables, less their faults."""

from collections.abc import Iterator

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
        if form is None or (stem.startswith(form) and form != "sal"):
            return self._regular(verb)  # the tables lack "atrever", and most of "pasar"
        return form

    def _cuts(self, form: str) -> Iterator[VerbForm]:
        listed = [one for one in super()._cuts(form) if not one.infinitive.endswith("se")]
        yield from listed
        lemma = self._word_list.lemma(form)
        model = _REGULAR.get(lemma[-2:])
        if model and not listed and form.startswith(lemma[:-2]):
            like = self._paradigm(model).get(model[:-2] + form[len(lemma) - 2 :], ())
            yield from (one._replace(infinitive=lemma) for one in like)

    def _regular(self, verb: VerbForm) -> str | None:
        model = _REGULAR.get(verb.infinitive[-2:], "")
        like = super().conjugate(verb._replace(infinitive=model))
        form = like and verb.infinitive[:-2] + like[len(model) - 2 :]
        return form if form and form in self._word_list else None
