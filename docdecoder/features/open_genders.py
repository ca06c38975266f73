"""Where the English leaves a person's gender open, and the translation had to choose one."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from docdecoder.analysis.english.entities import Mention, Person
from docdecoder.analysis.english.lexicon import animacy, noun_gender
from docdecoder.analysis.english.nominals import Nominal, is_quantifier, nominal_words
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.features.gender import gendered_readings, regendering
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Gender
from docdecoder.languages.registry import load_morphology

_OTHER: dict[Gender | None, tuple[Gender, PersonGender]] = {
    "Masc": ("Fem", "female"),
    "Fem": ("Masc", "male"),
}
_POSSIBLE_ANTECEDENT = 0.3


class OpenGender(NamedTuple):
    """One person or group in one sentence."""

    word: WordRef
    reason: str
    repairs: list[Repair]  # together they give the sentence's other form


def find_open_genders(context: FeatureContext, translations: Translations) -> Iterator[OpenGender]:
    for person in (*context.people, *_others(context, translations)):
        if person.gender is None:
            yield from _choices(context, translations, person)


def _others(context: FeatureContext, translations: Translations) -> Iterator[Person]:
    """Plurals, quantifiers, and nouns that only their translation shows to be for a person."""
    known = {mention.word for person in context.people for mention in person.mentions}
    found = defaultdict(list)
    for nominal, word in nominal_words(context.resolver.discourse.text):
        is_known = word in known or (nominal.word in known and nominal.name != "you")
        if not is_known and _means_people(context, translations, nominal):
            found[nominal.name, nominal.is_plural].append(Mention(word, 1.0))
    for (name, is_plural), mentions in found.items():
        yield Person(name, None, tuple(mentions), is_group=is_plural)


def _means_people(context: FeatureContext, translations: Translations, nominal: Nominal) -> bool:
    place, reading = nominal.word, translations.current(nominal.word)
    if nominal.name == "they":
        nouns = (one for one, p in context.antecedents(place) if p >= _POSSIBLE_ANTECEDENT)
        lemmas = [context.word(noun).lemma.lower() for noun in nouns]
        return all(animacy(one) != "thing" and not noun_gender(one) for one in lemmas)
    if nominal.animacy == "person":
        return True
    if context.word(place).upos not in ("NOUN", "PROPN") or is_quantifier(nominal.name):
        return not _follows_thing(context, translations, place)
    if reading is None or reading.fixed or reading.upos not in ("NOUN", "ADJ"):
        return False
    if nominal.animacy != "thing":
        return True
    # One form for both genders may be two nouns for things: "le livre", "la livre".
    other_forms = load_morphology(context.language).other_genders(reading.form)
    return bool(other_forms) and not reading.guessed


def _follows_thing(context: FeatureContext, translations: Translations, place: WordRef) -> bool:
    """Whether a word such as "some" may owe its gender to a noun for a thing just before."""
    own = translations.current(place)
    for number in range(max(place.sentence - 1, 0), place.sentence + 1):
        for index, word in enumerate(context.sentences[number].words):
            if word.upos == "NOUN" and (other := WordRef(number, index)) < place:
                noun = translations.current(other)
                if noun and noun.fixed and (own is None or noun.gender == own.gender):
                    return True
    return False


def _choices(
    context: FeatureContext, translations: Translations, person: Person
) -> Iterator[OpenGender]:
    readings = gendered_readings(context, translations, person)
    shown = [(one.word, own.gender) for one, own in readings.items() if own.gender in _OTHER]
    for _, group in groupby(shown, key=lambda pair: pair[0].sentence):
        words, genders = zip(*group, strict=True)
        other, name = _OTHER[genders[0]]
        flag = f"--gender {shlex.quote(f'{person.name}={name}')}"
        repairs = [
            Repair(word, regendering(context, person, word, other), kind="gender") for word in words
        ]
        yield OpenGender(
            words[0], f'"{person.name}" may be of either gender; {flag} gives this form', repairs
        )
