"""What the translation, and a first name, suggest of a gender that the English leaves open."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from docdecoder.analysis.english.entities import Mention, Person
from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS
from docdecoder.core.document import PersonGender
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.features.gender_signals import NATURAL, first_name_gender, is_clear, name_signals
from docdecoder.languages.forms import Reading

_PEOPLE: dict[PersonGender, str] = {"female": "a woman", "male": "a man"}
_FALLBACK_ODDS = 2  # a feminine form outweighs so many masculine ones, which may be mere defaults


class Hint(NamedTuple):
    person: Person  # with the gender, and the English word whose translation shows it if any does
    reason: str
    signals: Mapping[str, float]  # about the whole variable


def telling_mentions(context: FeatureContext) -> list[list[Mention]]:
    """For each person, those whose translations could give a hint. No others need be parsed."""
    found = []
    for person in context.people:
        own = [one for one in person.mentions if not person.gender and _can_tell(context, one)]
        has_rival = len({one.word.sentence for one in own}) > 1 or first_name_gender(person)
        found.append(own if has_rival else [])
    context.gendered([one.word for own in found for one in own])  # parses them in one batch
    return found


def _can_tell(context: FeatureContext, mention: Mention) -> bool:
    """Names and verbs seldom show a gender, and an unknown "I" may be several speakers."""
    word = context.word(mention.word)
    is_title = word.deprel == "nmod:desc"
    return (word.upos in ("NOUN", "ADJ") or is_title) and not mention.is_participant


def find_hint(person: Person, readings: Mapping[Mention, Reading], subject: str) -> Hint | None:
    """If the translation gives a person two genders, or another than their first name has."""
    shown: dict[PersonGender | None, list[Mention]] = {"female": [], "male": [], None: []}
    for mention, reading in readings.items():
        shown[None if reading.clashes else NATURAL.get(reading.gender)].append(mention)
    women, men = (len({one.word.sentence for one in shown[own]}) for own in _PEOPLE)
    usual = first_name_gender(person)
    gender = usual or ("female" if _FALLBACK_ODDS * women > men else "male")
    agreeing, differing = (women, men) if gender == "female" else (men, women)
    if not differing or not (agreeing or usual):
        return None
    hinted = replace(person, gender=gender, evidence=next((m.word for m in shown[gender]), None))
    signals = {"to masculine": float(gender == "male")}
    if not agreeing:
        reason = f'"{person.name.split()[0]}" is usually the name of {_PEOPLE[gender]}'
        return Hint(hinted, reason, signals | {"name alone": 1.0})
    reason = f'{subject} is also translated as {_PEOPLE[gender]}: "{{other}}"'
    signals |= {"contradiction": 1.0, "renderings": math.log(agreeing), **name_signals(hinted)}
    return Hint(hinted, reason, signals)


def as_typed(context: FeatureContext, translations: Translations, person: Person) -> Person | None:
    """The person with the gender that the user's own words give them, and those as the evidence.

    Where the English is clear and says otherwise, the user has more likely mended a wrong link.
    """
    for mention, gender in _typed_genders(context, translations, person):
        if person.gender in (None, gender) or not is_clear(person, mention):
            mentions = tuple(replace(one, confidence=1.0) for one in person.mentions)
            return replace(person, gender=gender, mentions=mentions, evidence=mention.word)
    return None


def _typed_genders(
    context: FeatureContext, translations: Translations, person: Person
) -> Iterator[tuple[Mention, PersonGender]]:
    for mention in person.mentions:
        if translations.is_typed(mention.word) and (reading := translations.current(mention.word)):
            is_own = context.word(mention.word).form.lower() not in PRONOUN_GENDERS
            if is_own and not reading.fixed and (gender := NATURAL.get(reading.gender)):
                yield mention, gender
