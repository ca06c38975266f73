"""Where the English leaves a person's gender open, and the translation had to choose one."""

import shlex
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from docdecoder.analysis.english.entities import Person
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.features.gender import gendered_readings, regendering
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Gender

_OTHER: dict[Gender | None, tuple[Gender, PersonGender]] = {
    "Masc": ("Fem", "female"),
    "Fem": ("Masc", "male"),
}


class OpenGender(NamedTuple):
    """One person in one sentence."""

    word: WordRef
    reason: str
    repairs: list[Repair]  # together they give the sentence's other form


def find_open_genders(context: FeatureContext, translations: Translations) -> Iterator[OpenGender]:
    for person in (*context.people, *context.resolver.open_groups()):
        if person.gender is None:
            yield from _choices(context, translations, person)


def _choices(
    context: FeatureContext, translations: Translations, person: Person
) -> Iterator[OpenGender]:
    readings = gendered_readings(context, translations, person)
    shown = [(one.word, own.gender) for one, own in readings.items() if own.gender in _OTHER]
    for _, group in groupby(shown, key=lambda pair: pair[0].sentence):
        words, genders = zip(*group, strict=True)
        other, name = _OTHER[genders[0]]
        reason = (
            f"the text leaves the gender of {person.name} open;"
            f" --gender {shlex.quote(f'{person.name}={name}')} gives this form"
        )
        repairs = [
            Repair(word, regendering(context, person, word, other), kind="gender") for word in words
        ]
        yield OpenGender(words[0], reason, repairs)
