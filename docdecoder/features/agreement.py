"""The `agreement` feature: it and they take the gender of their antecedent's translation."""

from collections.abc import Iterator

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import PairFactor
from docdecoder.morphology.forms import Gender, Reading

_LIKELY_ENOUGH = 0.2  # a weaker link cannot outweigh the seed
_WORTH_A_VARIANT = 0.35
_UNCHECKED_RISK = 3.0  # nats; with no model to object, a link has to be likelier than not
_ANYBODY = ("people", "persons")


def wish_for_pronoun(word: WordRef, gender: Gender) -> Wish:
    return Wish(
        word,
        lambda morphology, target, index: morphology.regender_pronoun(target, index, gender),
        risk=_UNCHECKED_RISK,
    )


def _links(context: FeatureContext, least: float) -> Iterator[tuple[WordRef, WordRef, float]]:
    for anaphor in context.anaphors:
        for antecedent, probability in anaphor.antecedents:
            if probability >= least and passes_on_gender(context, antecedent, anaphor.word):
                yield anaphor.word, antecedent, probability


def passes_on_gender(context: FeatureContext, noun: WordRef, pronoun: WordRef) -> bool:
    opens_list = context.sentences[noun.sentence].children(noun.word, "conj")
    is_plural = context.word(pronoun).form.lower() != "it"
    if opens_list or (is_plural and context.word(noun).deprel == "conj"):
        return False  # a coordination's gender is not that of any one of its nouns
    # Once their sentence is over, "les personnes" are "ils".
    return noun.sentence == pronoun.sentence or context.word(noun).form.lower() not in _ANYBODY


def _agree(pronoun: Reading | None, noun: Reading | None) -> bool | None:
    """None if the question does not arise, as with "ça" or with no pronoun at all."""
    if pronoun is None or noun is None or pronoun.gender is None or noun.gender is None:
        return None
    if pronoun.form.lower().startswith("dies"):
        return None  # the translator chose it to point at another noun than a plain pronoun would
    if pronoun.number and noun.number and pronoun.number != noun.number:
        return None  # "the government ... they" agrees by sense
    return pronoun.allows(noun.gender)


def _factor(
    context: FeatureContext, pronoun: WordRef, noun: WordRef, probability: float
) -> PairFactor:
    def score(own: Reading | None, other: Reading | None) -> float:
        agrees = _agree(own, other)
        if agrees is None:
            # The seed may avoid the choice, but rewording it away repairs nothing.
            agrees = _agree(context.read_seed(pronoun), context.read_seed(noun)) is None
        # Squared, because the seed is usually right where the link is in doubt.
        return 0.0 if agrees else -(probability**2)

    return PairFactor(pronoun, noun, score, reason="{word} agrees with {other}")


def _factors(context: FeatureContext) -> Iterator[PairFactor]:
    return (_factor(context, *link) for link in _links(context, _LIKELY_ENOUGH))


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for pronoun, antecedent, _ in _links(context, _WORTH_A_VARIANT):
        for noun in translations.available(antecedent):
            if noun and noun.gender and _agree(translations.current(pronoun), noun) is False:
                yield wish_for_pronoun(pronoun, noun.gender)


AGREEMENT = Feature(
    "agreement", "it and they agree with the translation of their antecedent", _factors, _wishes
)
