"""The `gender` feature: each mention of a person takes the gender that the text gives them."""

from collections.abc import Iterator
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.discourse.entities import Mention, Person
from docdecoder.document import PersonGender
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import WordFactor
from docdecoder.morphology.forms import Gender, Reading

_GRAMMATICAL: dict[PersonGender, Gender] = {"female": "Fem", "male": "Masc", "neutral": "Neut"}


def _mentions(context: FeatureContext) -> Iterator[tuple[Person, Mention, Gender]]:
    for person in context.people:
        if person.gender is not None:
            for mention in person.mentions:
                yield person, mention, _GRAMMATICAL[person.gender]


def _score(gender: Gender, confidence: float, reading: Reading | None) -> float:
    if reading is None or reading.fixed or reading.gender is None:
        return -confidence / 2  # better than the wrong gender, but no way around the right one
    return 0.0 if reading.gender == gender else -confidence


def _reason(context: FeatureContext, person: Person) -> str:
    evidence = f'"{context.word(person.evidence).form}"' if person.evidence else "your setting"
    return f"{{word}} refers to {person.name}, who is {person.gender} by {evidence}"


def _factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        score = partial(_score, gender, mention.confidence)
        yield WordFactor(mention.word, score, _reason(context, person), person.evidence)


def _wish(word: WordRef, gender: Gender, person: Person) -> Wish:
    return Wish(
        word,
        lambda morphology, target, index: morphology.regender_person(target, index, gender),
        together=id(person),
    )


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for person, mention, gender in _mentions(context):
        reading = translations.current(mention.word)
        if reading is None or reading.fixed or reading.gender == gender:
            continue
        # A noun with no clear gender may clash with its article.
        if reading.gender is not None or reading.upos == "NOUN":
            yield _wish(mention.word, gender, person)


GENDER = Feature("gender", "people take the gender that the text gives them", _factors, _wishes)
