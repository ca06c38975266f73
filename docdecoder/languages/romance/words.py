"""Putting a verb or an adjective in the place of another, in French and Spanish."""

from collections.abc import Sequence

from docdecoder.languages.forms import Gender, Number
from docdecoder.languages.inflection.conjugation import (
    GERUND,
    IMPERATIVE,
    INFINITIVE,
    PARTICIPLE,
    SUBJUNCTIVE,
    VerbForm,
)
from docdecoder.languages.inflection.view import View
from docdecoder.languages.romance.lexicon import RomanceLexicon

_BY_TAG = {
    "Part": PARTICIPLE,
    "Ger": GERUND,
    "Inf": INFINITIVE,
    "Imp": IMPERATIVE,
    "Sub": SUBJUNCTIVE,
}


def verb_like(
    view: View, index: int, form: str, infinitive: str, lexicon: RomanceLexicon
) -> str | None:
    """A verb in the tense and person of a word, spelt `form`. None if that leaves a choice."""
    verbs = lexicon.verbs
    gender, number = lexicon.adjective(form)
    plain = lexicon.inflect_adjective(form, "Masc", "Sing")
    analyses = [one for one in verbs.all_analyses(form) if one.tense != PARTICIPLE]
    analyses += [one for one in verbs.all_analyses(plain) if one[1:] == (PARTICIPLE, 0)]
    analyses = [one for one in analyses if lexicon.knows(one.infinitive)]

    def conjugate(old: VerbForm) -> str | None:
        new = verbs.conjugate(old._replace(infinitive=infinitive))
        if new and old.tense == PARTICIPLE:
            return lexicon.inflect_adjective(new, gender or "Masc", number)
        return new

    for own in (analyses, _as_tagged(view, index, analyses)):
        if len(forms := set(map(conjugate, own))) == 1:
            return forms.pop()
    return None


def _as_tagged(view: View, index: int, analyses: Sequence[VerbForm]) -> list[VerbForm]:
    tags = (view.feature(index, name) or "" for name in ("VerbForm", "Mood"))
    if tense := next(filter(None, map(_BY_TAG.get, tags)), None):
        analyses = [one for one in analyses if one.tense == tense]
    else:
        analyses = [one for one in analyses if one.tense not in _BY_TAG.values()]
    person = view.feature(index, "Person")
    fitting = [one for one in analyses if str(one.cell % 3 + 1) == person]
    return fitting if fitting and tense != IMPERATIVE else list(analyses)


def adjective_like(view: View, index: int, adjective: str, lexicon: RomanceLexicon) -> str | None:
    """An adjective in the gender and number of a word, or else of that word's noun."""
    head = view.head(index)
    if view.relation(index) == "amod" and head > index and not lexicon.is_prenominal(adjective):
        return None  # it would have to move behind its noun
    gender, number = lexicon.adjective(view.form(index))
    owners = [head] if view.relation(index) == "amod" else view.children(index, "nsubj")
    shown: list[tuple[Gender | None, Number | None]] = [
        lexicon.read(view.form(owner), False)[3:5] for owner in owners
    ]
    for own_gender, own_number in shown:
        gender, number = gender or own_gender, number or own_number
    genders: Sequence[Gender] = [gender] if gender else ("Masc", "Fem")
    forms = {lexicon.inflect_adjective(adjective, one, number) for one in genders}
    return forms.pop() if len(forms) == 1 else None
