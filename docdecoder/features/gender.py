"""The `gender` feature: each mention of a person takes the gender that the text gives them."""

from collections.abc import Iterator
from functools import partial

from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.discourse.entities import Mention, Person
from docdecoder.discourse.lexicon import animacy
from docdecoder.document import PersonGender
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import WordFactor
from docdecoder.morphology.forms import Edit, Gender, Morphology, Reading

_GRAMMATICAL: dict[PersonGender, Gender] = {"female": "Fem", "male": "Masc", "neutral": "Neut"}
_KEEP_SEED = 0.25  # the price of changing someone of whom nothing is known; a sure mention's is 1
# By the seed's gender. Systems fall back on the masculine, so a feminine is seldom an accident.
_TO_OVERRULE: dict[Gender, float] = {"Masc": 0.6, "Fem": 0.95}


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
    return reading.clashes or (reading.number == "Plur" and reading.form == reading.lemma)


def _is_beside_the_point(source: Word, reading: Reading) -> bool:
    """Whether a word's gender says nothing of the person's. "Es" for "he" is a stray link."""
    return reading.fixed or (source.upos == "PRON" and reading.form.lower() == "es")


def _score(source: Word, gender: Gender, confidence: float, reading: Reading | None) -> float:
    # Showing no gender is better than the wrong one, but no way around the right one.
    if reading is None or reading.gender is None or _is_beside_the_point(source, reading):
        return -confidence / 2
    if not reading.allows(gender):
        return -confidence
    return -confidence / 2 if _is_broken(source, reading) else 0.0


def _seed_knows_better(context: FeatureContext, person: Person, mention: Mention) -> bool:
    """The seed has read a full name too, so doubtful evidence does not overrule it."""
    if " " not in person.name or person.evidence is None:
        return False
    seed = context.read_seed(mention.word)
    if seed is None or seed.gender is None or seed.clashes:
        return False
    return mention.confidence < _TO_OVERRULE.get(seed.gender, 0.0)


def _score_mention(
    context: FeatureContext,
    person: Person,
    mention: Mention,
    gender: Gender,
    reading: Reading | None,
) -> float:
    if _seed_knows_better(context, person, mention):
        return _keep_seed(context, mention.word, reading)
    return _score(context.word(mention.word), gender, mention.confidence, reading)


def _reason(context: FeatureContext, person: Person) -> str:
    evidence = f'"{context.word(person.evidence).form}"' if person.evidence else "your setting"
    return f"{{word}} refers to {person.name}, who is {person.gender} by {evidence}"


def _keep_seed(context: FeatureContext, word: WordRef, reading: Reading | None) -> float:
    readings = (context.read_seed(word), reading)
    genders = {one.gender for one in readings if one and one.gender and not one.fixed}
    return -_KEEP_SEED * (len(genders) > 1 or _is_broken(context.word(word), reading))


def _factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        score = partial(_score_mention, context, person, mention, gender)
        yield WordFactor(mention.word, score, _reason(context, person), person.evidence)
    # Models like to give one gender to everybody in a sentence.
    for word in _strangers(context):
        yield WordFactor(word, partial(_keep_seed, context, word), "{word} agrees with its article")


def _regender(
    gender: Gender | None, names: set[str], morphology: Morphology, target: Sentence, index: int
) -> Edit | None:
    """Without a gender, the noun keeps its own and the words around it follow."""
    gender = gender or morphology.read_alone(target.words[index].form).gender
    edit = gender and morphology.regender_person(target, index, gender, singular=True)
    return edit and tuple(one for one in edit if target.text[one.start : one.end] not in names)


def _wish(
    context: FeatureContext, word: WordRef, gender: Gender | None, together: int | None = None
) -> Wish:
    """Names stay as they are, though "Meder" looks like a German noun for a man."""
    names = {
        other.form
        for other in context.sentences[word.sentence].words
        if other.upos == "PROPN" and animacy(other.form.lower()) != "person"
    }
    return Wish(word, partial(_regender, gender, names), together)


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for person, mention, gender in _mentions(context):
        source, reading = context.word(mention.word), translations.current(mention.word)
        if reading is None or _is_beside_the_point(source, reading):
            continue
        if _seed_knows_better(context, person, mention):
            continue
        unclear = reading.gender is None and reading.upos == "NOUN"
        if unclear or not reading.allows(gender) or _is_broken(source, reading):
            yield _wish(context, mention.word, gender, together=id(person))
    for word in _strangers(context):
        if _is_broken(context.word(word), translations.current(word)):
            yield _wish(context, word, None)


def _has_gender(source: Word, gender: Gender, reading: Reading | None) -> float:
    if _is_broken(source, reading):
        return 0.5  # the paper tests one aligned word, so "die Bauer" passes by its article
    return float(reading is not None and reading.gender is not None and reading.allows(gender))


def _rerank_factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        if context.word(mention.word).upos == "NOUN":
            score = partial(_has_gender, context.word(mention.word), gender)
            yield WordFactor(mention.word, score, _reason(context, person), person.evidence)


def _rerank_wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for factor in _rerank_factors(context):
        if factor.score(translations.current(factor.word)) < 1:
            yield Wish(factor.word)


GENDER = Feature("gender", "people take the gender that the text gives them", _factors, _wishes)
GENDER_RERANK = Feature(
    "gender-rerank",
    "Saunders, Sallis and Byrne's test: a person's noun has their grammatical gender, or not",
    _rerank_factors,
    _rerank_wishes,
)
