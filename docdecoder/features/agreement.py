"""The `agreement` feature: it and they take the gender of their antecedent's translation."""

from collections.abc import Iterator
from functools import partial

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import PairFactor
from docdecoder.morphology.forms import Gender, Reading

_LIKELY_ENOUGH = 0.1  # a weaker link cannot outweigh the seed
_WORTH_A_VARIANT = 0.3


def wish_for_pronoun(word: WordRef, gender: Gender) -> Wish:
    return Wish(
        word, lambda morphology, target, index: morphology.regender_pronoun(target, index, gender)
    )


def _links(context: FeatureContext, least: float) -> Iterator[tuple[WordRef, WordRef, float]]:
    for anaphor in context.anaphors:
        for antecedent, probability in anaphor.antecedents:
            # A coordination's gender is not its first noun's.
            coordinated = context.sentences[antecedent.sentence].children(antecedent.word, "conj")
            if probability >= least and not coordinated:
                yield anaphor.word, antecedent, probability


def _clash(pronoun: Reading | None, noun: Reading | None) -> bool:
    if pronoun is None or noun is None or pronoun.gender is None or noun.gender is None:
        return False
    if pronoun.number and noun.number and pronoun.number != noun.number:
        return False  # "the government ... they" agrees by sense
    return not pronoun.allows(noun.gender)


def _score(probability: float, pronoun: Reading | None, noun: Reading | None) -> float:
    if _clash(pronoun, noun):
        return -probability
    agrees = pronoun and noun and noun.gender and pronoun.allows(noun.gender)
    # Dodging the choice, with "ça" or with no pronoun, lies between the two.
    return 0.0 if agrees else -probability / 2


def _factors(context: FeatureContext) -> Iterator[PairFactor]:
    for pronoun, antecedent, probability in _links(context, _LIKELY_ENOUGH):
        score = partial(_score, probability)
        yield PairFactor(pronoun, antecedent, score, reason="{word} agrees with {other}")


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for pronoun, antecedent, _ in _links(context, _WORTH_A_VARIANT):
        for noun in translations.available(antecedent):
            if noun and noun.gender and _clash(translations.current(pronoun), noun):
                yield wish_for_pronoun(pronoun, noun.gender)


AGREEMENT = Feature(
    "agreement", "it and they agree with the translation of their antecedent", _factors, _wishes
)
