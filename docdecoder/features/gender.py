"""The `gender` feature: each mention of a person takes the gender that the text gives them."""

from collections.abc import Iterator
from functools import partial

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.discourse.entities import Mention, Person
from docdecoder.document import PersonGender
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import WordFactor
from docdecoder.morphology.forms import Edit, Gender, Morphology, Reading

_GRAMMATICAL: dict[PersonGender, Gender] = {"female": "Fem", "male": "Masc", "neutral": "Neut"}
_KEEP_SEED = 0.25  # the price of changing someone of whom nothing is known; a sure mention's is 1


def _mentions(context: FeatureContext) -> Iterator[tuple[Person, Mention, Gender]]:
    for person in context.people:
        if person.gender is not None:
            for mention in person.mentions:
                yield person, mention, _GRAMMATICAL[person.gender]


def _strangers(context: FeatureContext) -> Iterator[WordRef]:
    """The mentions of people of unknown gender, in sentences that have someone of known gender."""
    at_stake = {mention.word.sentence for _, mention, _ in _mentions(context)}
    for person in context.people:
        for word in (mention.word for mention in person.mentions):
            if person.gender is None and word.sentence in at_stake:
                yield word


def _is_broken(source: Word, reading: Reading | None) -> bool:
    """A model that changes an article and not its noun leaves a clash, or in German a plural."""
    if reading is None or reading.fixed or (source.upos, reading.upos) != ("NOUN", "NOUN"):
        return False
    return reading.clashes or reading.number == "Plur"


def _score(source: Word, gender: Gender, confidence: float, reading: Reading | None) -> float:
    if reading is not None and not reading.fixed and not reading.allows(gender):
        return -confidence
    if reading is None or reading.fixed or reading.gender is None or _is_broken(source, reading):
        return -confidence / 2  # better than the wrong gender, but no way around the right one
    return 0.0


def _reason(context: FeatureContext, person: Person) -> str:
    evidence = f'"{context.word(person.evidence).form}"' if person.evidence else "your setting"
    return f"{{word}} refers to {person.name}, who is {person.gender} by {evidence}"


def _keep_seed(context: FeatureContext, word: WordRef, reading: Reading | None) -> float:
    readings = (context.read_seed(word), reading)
    genders = {one.gender for one in readings if one and one.gender and not one.fixed}
    return -_KEEP_SEED * (len(genders) > 1 or _is_broken(context.word(word), reading))


def _factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        score = partial(_score, context.word(mention.word), gender, mention.confidence)
        yield WordFactor(mention.word, score, _reason(context, person), person.evidence)
    # Models like to give one gender to everybody in a sentence.
    for word in _strangers(context):
        yield WordFactor(word, partial(_keep_seed, context, word), "{word} agrees with its article")


def _regender(
    gender: Gender | None, morphology: Morphology, target: Sentence, index: int
) -> Edit | None:
    """Without a gender, the noun keeps its own and the words around it follow."""
    gender = gender or morphology.read_alone(target.words[index].form).gender
    return gender and morphology.regender_person(target, index, gender, singular=True)


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for person, mention, gender in _mentions(context):
        reading = translations.current(mention.word)
        if reading is None or reading.fixed:
            continue
        unclear = reading.gender is None and reading.upos == "NOUN"
        if unclear or not reading.allows(gender) or _is_broken(context.word(mention.word), reading):
            yield Wish(mention.word, partial(_regender, gender), together=id(person))
    for word in _strangers(context):
        if _is_broken(context.word(word), translations.current(word)):
            yield Wish(word, partial(_regender, None))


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
