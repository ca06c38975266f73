"""The `agreement` feature: it and they take the gender of their antecedent's translation."""

from collections.abc import Iterator

from docdecoder.analysis.syntax import WordRef
from docdecoder.features.anaphora import agree, antecedents, clashing_links, pronoun_repair
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import PairFactor
from docdecoder.morphology.forms import Reading

_LIKELY_ENOUGH = 0.1  # a weaker link is not worth a judge's time


def _factor(
    context: FeatureContext, pronoun: WordRef, noun: WordRef, probability: float
) -> PairFactor:
    def score(own: Reading | None, other: Reading | None) -> float:
        agrees = agree(own, other)
        if agrees is None:
            # The seed may avoid the choice, but rewording it away repairs nothing.
            agrees = agree(context.read_seed(pronoun), context.read_seed(noun)) is None
        # Squared, because the seed is usually right where the link is in doubt.
        return 0.0 if agrees else -(probability**2)

    return PairFactor(pronoun, noun, score, reason="{word} agrees with {other}")


def _factors(context: FeatureContext) -> Iterator[PairFactor]:
    for pronoun, links in context.once(antecedents).items():
        yield from (_factor(context, pronoun, *link) for link in links if link[1] >= _LIKELY_ENOUGH)


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    for pronoun, links in context.once(antecedents).items():
        likely = (link for link in links if link[1] >= _LIKELY_ENOUGH)
        for (noun, _), *_ in clashing_links(translations, pronoun, likely).values():
            yield pronoun_repair(context, translations, pronoun, noun, "{word} agrees with {other}")


AGREEMENT = Feature(
    "agreement", "it and they agree with the translation of their antecedent", _factors, _wishes
)
