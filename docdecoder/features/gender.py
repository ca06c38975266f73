"""The `gender` feature: each mention of a person takes the gender that the text gives them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from docdecoder.analysis.english.entities import Mention, Person
from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS, animacy
from docdecoder.analysis.syntax import Sentence, Word, WordRef
from docdecoder.core.document import PersonGender
from docdecoder.features.anaphora import THING_PRONOUNS
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import WordFactor
from docdecoder.features.gender_hints import as_typed, find_hint, telling_mentions
from docdecoder.features.gender_signals import PersonSignals, is_clear, word_signals
from docdecoder.features.repairs import Judging, Repair
from docdecoder.languages.forms import Edit, Gender, Morphology, Reading

_GRAMMATICAL: dict[PersonGender, Gender] = {"female": "Fem", "male": "Masc", "neutral": "Neut"}
_PARTICIPANTS = {"I": "The speaker", "you": "The listener", "we": "The speakers"}
_FACTS = {  # of one person, and of several
    "female": ("is a woman", "are women"),
    "male": ("is a man", "include a man"),
    "neutral": ("takes neutral forms", "take neutral forms"),
}
_KEEP_SEED = 0.25  # the price of changing someone of whom nothing is known; a sure mention's is 1


def _mentions(context: FeatureContext) -> Iterator[tuple[Person, Mention, Gender]]:
    for person in context.people:
        if person.gender is not None:
            for mention in person.mentions:
                yield person, mention, _GRAMMATICAL[person.gender]


def open_mentions(context: FeatureContext) -> Iterator[WordRef]:
    """The mentions of people of unknown gender, in sentences that have someone of known gender."""
    sentences = {mention.word.sentence for _, mention, _ in _mentions(context)}
    for person in context.people:
        for word in (mention.word for mention in person.mentions):
            if person.gender is None and word.sentence in sentences:
                yield word


def _is_broken(source: Word, reading: Reading | None) -> bool:
    """A model that changes an article and not its noun leaves a clash, or a seeming plural."""
    if reading is None or reading.fixed or (source.upos, reading.upos) != ("NOUN", "NOUN"):
        return False
    return reading.clashes or (reading.number == "Plur" and reading.form == reading.lemma)


def _is_beside_the_point(context: FeatureContext, source: Word, reading: Reading) -> bool:
    """Whether a word's gender says nothing of the person's."""
    is_stray = source.upos == "PRON" and reading.form.lower() in context.target.pronouns.stray_links
    return reading.fixed or is_stray or source.form.lower() in THING_PRONOUNS


def _score(
    context: FeatureContext,
    source: Word,
    gender: Gender,
    confidence: float,
    reading: Reading | None,
) -> float:
    # Showing no gender is better than the wrong one, but no way around the right one.
    if reading is None or reading.gender is None or _is_beside_the_point(context, source, reading):
        return -confidence / 2
    if not reading.allows(gender):
        return -confidence
    return -confidence / 2 if _is_broken(source, reading) else 0.0


def _reason(context: FeatureContext, person: Person, mention: Mention) -> str:
    who, word = _subject(person, mention), context.word(mention.word)
    if word.upos == "NOUN" and word.lemma.lower() not in who.lower():
        who += f', here "{word.form}",'
    fact = _fact(who, person)
    if person.label and person.evidence is None:  # the project's
        return f"{fact}: {person.label}"
    if evidence := person.label or (person.evidence and context.word(person.evidence).form):
        return f'{fact}: "{evidence}"'
    return f"{fact}, as you have stated"


def _fact(who: str, person: Person) -> str:
    assert person.gender is not None
    return f"{who} {_FACTS[person.gender][person.is_group]}"


def _subject(person: Person, mention: Mention) -> str:
    if person.name in _PARTICIPANTS:
        return _PARTICIPANTS[person.name]
    if person.is_group:
        return "These people"
    if person.name.lower() in PRONOUN_GENDERS:
        return "The speaker" if mention.is_participant else "This person"
    noun = person.name.removeprefix("the ").removeprefix("a ")
    return f"The {noun}" if noun.islower() else noun


def _keep_seed(context: FeatureContext, word: WordRef, reading: Reading | None) -> float:
    readings = (context.read_seed(word), reading)
    genders = {one.gender for one in readings if one and one.gender and not one.fixed}
    return -_KEEP_SEED * (len(genders) > 1 or _is_broken(context.word(word), reading))


def _factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        score = partial(_score, context, context.word(mention.word), gender, mention.confidence)
        yield WordFactor(mention.word, score, _reason(context, person, mention), person.evidence)
    # Models like to give one gender to everybody in a sentence.
    for word in open_mentions(context):
        yield WordFactor(word, partial(_keep_seed, context, word), "{word} agrees with its article")


def _regender(
    gender: Gender | None,
    names: set[str],
    morphology: Morphology,
    target: Sentence,
    index: int,
    *,
    singular: bool = True,
) -> Edit | None:
    """Without a gender, the noun keeps its own and the words around it follow."""
    gender = gender or morphology.read_alone(target.words[index].form).gender
    edit = gender and morphology.regender_person(target, index, gender, singular=singular)
    return edit and tuple(one for one in edit if target.text[one.start : one.end] not in names)


def _names(context: FeatureContext, word: WordRef) -> set[str]:
    """Names stay as they are, though many a surname looks like a noun for a man."""
    return {
        other.form
        for other in context.sentences[word.sentence].words
        if other.upos == "PROPN" and animacy(other.form.lower()) != "person"
    }


def _is_right(
    context: FeatureContext,
    source: Word,
    gender: Gender | None,
    reading: Reading | None,
    _: Sentence,
) -> bool:
    if reading is None or reading.gender is None or _is_broken(source, reading):
        return False
    return not _is_beside_the_point(context, source, reading) and reading.allows(
        gender or reading.gender
    )


def _judging(person: Person, mention: Mention, source: Word) -> Judging:
    if person.gender == "neutral":  # the judge has seen too few such forms
        return "not"
    if not is_clear(person, mention):
        return "in context"
    # After "I am", nothing but the judge's taste for the masculine could object to an adjective.
    return "not" if mention.is_participant and source.upos != "NOUN" else "grammar"


def regendering(
    context: FeatureContext, person: Person, word: WordRef, gender: Gender
) -> Callable[[Morphology, Sentence, int], Edit | None]:
    return partial(_regender, gender, _names(context, word), singular=not person.is_group)


def gendered_readings(
    context: FeatureContext, translations: Translations, person: Person
) -> dict[Mention, Reading]:
    """Of the mentions whose translations can show the person's gender."""
    return {
        mention: reading
        for mention in person.mentions
        if (reading := translations.current(mention.word))
        and not _is_beside_the_point(context, context.word(mention.word), reading)
        # A plural "you" is more than the listener, and a singular is no group.
        and not (
            mention.is_participant and reading.number == ("Sing" if person.is_group else "Plur")
        )
    }


def _person_repairs(
    context: FeatureContext, translations: Translations, person: Person
) -> Iterator[Repair]:
    assert person.gender is not None
    gender, readings = _GRAMMATICAL[person.gender], gendered_readings(context, translations, person)
    key = person.mentions[0].word, person.is_group
    signals = PersonSignals(context, person, gender, readings)
    for mention, reading in readings.items():
        word, source = mention.word, context.word(mention.word)
        is_unclear = reading.gender is None and reading.upos == "NOUN"
        is_wrong = not reading.allows(gender)
        is_faulty = is_wrong or _is_broken(source, reading)
        if is_faulty or is_unclear:
            yield Repair(
                word,
                regendering(context, person, word, gender),
                together=key,
                kind="gender" if is_wrong else "clash",
                reason=_reason(context, person, mention),
                # A noun that fits either gender is no reason to take another noun.
                is_met=partial(_is_right, context, source, gender) if is_faulty else None,
                signals=word_signals(source, reading) | signals.of(mention),
                shared_signals=signals.shared(mention),
                is_slip=is_wrong and gender == "Masc",
                stated=person.evidence is None and not person.label,
                about=signals.words_in(word.sentence),
                evidence=person.evidence,
                judged=_judging(person, mention, source)
                if is_wrong or gender == "Neut"
                else "in context",
                decision=key if is_wrong else None,
            )


def _typed_repairs(
    context: FeatureContext, translations: Translations, person: Person
) -> Iterator[Repair]:
    reason = f"{_fact(_subject(person, person.mentions[0]), person)}, as you have typed"
    for repair in _person_repairs(context, translations, person):
        yield replace(repair, stated=True, reason=reason)


def _hinted_repairs(
    context: FeatureContext, translations: Translations, person: Person, telling: Sequence[Mention]
) -> Iterator[Repair]:
    readings = gendered_readings(context, translations, replace(person, mentions=tuple(telling)))
    if not (hint := find_hint(person, readings, _subject(person, telling[0]))):
        return
    for repair in _person_repairs(context, translations, hint.person):
        if repair.kind == "gender" and (reading := translations.current(repair.word)):
            yield replace(
                repair,
                reason=hint.reason,
                other=hint.person.evidence,
                signals=word_signals(context.word(repair.word), reading),
                shared_signals=hint.signals,
                stated=False,
                advisory=hint.person.evidence is None,  # a first name makes no change by itself
                judged="in context",
            )


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for person, telling in zip(context.people, context.once(telling_mentions), strict=True):
        if typed := as_typed(context, translations, person):
            yield from _typed_repairs(context, translations, typed)
        elif person.gender is not None:
            yield from _person_repairs(context, translations, person)
        elif telling:
            yield from _hinted_repairs(context, translations, person, telling)
    for word in open_mentions(context):
        source, reading = context.word(word), translations.current(word)
        if reading and _is_broken(source, reading):
            yield Repair(
                word,
                partial(_regender, None, _names(context, word)),
                kind="clash",
                reason="The noun and its article have different genders",
                is_met=partial(_is_right, context, source, None),
                signals=word_signals(source, reading) | {"stranger": 1},
            )


def _warnings(context: FeatureContext, _: Translations) -> Iterator[str]:
    cast = context.resolver.cast
    for person, word in cast.stated.contradictions(cast.pronouns):
        yield (
            f"sentence {word.sentence + 1}: '{person.name}' is stated to be {person.gender},"
            f' but the English has "{context.word(word).form}"'
        )


def _has_gender(source: Word, gender: Gender, reading: Reading | None) -> float:
    if _is_broken(source, reading):
        return 0.5  # the paper tests one aligned word, so "die Bauer" passes by its article
    return float(reading is not None and reading.gender is not None and reading.allows(gender))


def _rerank_factors(context: FeatureContext) -> Iterator[WordFactor]:
    for person, mention, gender in _mentions(context):
        if context.word(mention.word).upos == "NOUN":
            score = partial(_has_gender, context.word(mention.word), gender)
            yield WordFactor(
                mention.word, score, _reason(context, person, mention), person.evidence
            )


def _rerank_wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for factor in _rerank_factors(context):
        if factor.score(translations.current(factor.word)) < 1:
            yield Wish(factor.word)


GENDER = Feature(
    "gender", "people take the gender that the text gives them", _factors, _wishes, _warnings
)
GENDER_RERANK = Feature(
    "gender-rerank",
    "Saunders, Sallis and Byrne's test: a person's noun has their grammatical gender, or not",
    _rerank_factors,
    _rerank_wishes,
)
