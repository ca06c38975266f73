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
_KEEP_SEED = 0.25  # the price of changing someone of whom nothing is known; a sure mention's is 1


def _mentions(context: FeatureContext) -> Iterator[tuple[Person, Mention, Gender]]:
    for person in context.people:
        if person.gender is not None:
            for mention in person.mentions:
                yield person, mention, _GRAMMATICAL[person.gender]


def _score(gender: Gender, confidence: float, reading: Reading | None) -> float:
    if reading is None or reading.fixed or reading.gender is None:
        return -confidence / 2  # better than the wrong gender, but no way around the right one
    return 0.0 if reading.allows(gender) else -confidence


def _reason(context: FeatureContext, person: Person) -> str:
    evidence = f'"{context.word(person.evidence).form}"' if person.evidence else "your setting"
    return f"{{word}} refers to {person.name}, who is {person.gender} by {evidence}"


def _keep_seed(context: FeatureContext, word: WordRef, reading: Reading | None) -> float:
    readings = (context.read_seed(word), reading)
    genders = {one.gender for one in readings if one and one.gender and not one.fixed}
    return -_KEEP_SEED if len(genders) > 1 else 0.0


def _factors(context: FeatureContext) -> Iterator[WordFactor]:
    at_stake = set()
    for person, mention, gender in _mentions(context):
        score = partial(_score, gender, mention.confidence)
        yield WordFactor(mention.word, score, _reason(context, person), person.evidence)
        at_stake.add(mention.word.sentence)
    # Models like to give one gender to everybody in a sentence.
    for person in context.people:
        for word in (mention.word for mention in person.mentions):
            if person.gender is None and word.sentence in at_stake:
                yield WordFactor(word, partial(_keep_seed, context, word))


def _wish(word: WordRef, gender: Gender, person: Person) -> Wish:
    return Wish(
        word,
        lambda morphology, target, index: morphology.regender_person(target, index, gender),
        together=id(person),
    )


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for person, mention, gender in _mentions(context):
        reading = translations.current(mention.word)
        if reading is None or reading.fixed:
            continue
        # A noun with no clear gender may clash with its article.
        unclear = reading.gender is None and reading.upos == "NOUN"
        if unclear or not reading.allows(gender):
            yield _wish(mention.word, gender, person)


def _has_gender(gender: Gender, reading: Reading | None) -> float:
    return float(reading is not None and reading.gender is not None and reading.allows(gender))


def _rerank_factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        if context.word(mention.word).upos == "NOUN":
            score = partial(_has_gender, gender)
            yield WordFactor(mention.word, score, _reason(context, person), person.evidence)


def _rerank_wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for factor in _rerank_factors(context):
        if not factor.score(translations.current(factor.word)):
            yield Wish(factor.word)


GENDER = Feature("gender", "people take the gender that the text gives them", _factors, _wishes)
GENDER_RERANK = Feature(
    "gender-rerank",
    "Saunders, Sallis and Byrne's test: a person's noun has their grammatical gender, or not",
    _rerank_factors,
    _rerank_wishes,
)
