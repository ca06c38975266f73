"""The `agreement` feature: it and they take the gender of their antecedent's translation."""

from collections.abc import Iterator, Set
from functools import partial

from docdecoder.analysis.coref.thing_cues import is_plural_pronoun
from docdecoder.analysis.syntax import WordRef
from docdecoder.features.anaphora import (
    agree,
    agreeing_share,
    antecedents,
    clashing_links,
    earlier_pronouns,
    pronoun_repair,
)
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import PairFactor
from docdecoder.languages.forms import Gender, Reading

_LIKELY_ENOUGH = 0.1  # a weaker link is not worth a judge's time
_LIKELY_AGREES = (
    0.3  # with such a chance of agreeing with its noun, only another noun can move a pronoun
)


def _factor(
    context: FeatureContext, pronoun: WordRef, noun: WordRef, probability: float
) -> PairFactor:
    def score(own: Reading | None, other: Reading | None) -> float:
        agrees = agree(context, own, other)
        if agrees is None:
            # The seed may avoid the choice, but rewording it away repairs nothing.
            agrees = agree(context, context.read_seed(pronoun), context.read_seed(noun)) is None
        # Squared, because the seed is usually right where the link is in doubt.
        return 0.0 if agrees else -(probability**2)

    return PairFactor(pronoun, noun, score, reason="{word} agrees with {other}")


def _factors(context: FeatureContext) -> Iterator[PairFactor]:
    for pronoun, links in context.once(antecedents).items():
        yield from (_factor(context, pronoun, *link) for link in links if link[1] >= _LIKELY_ENOUGH)


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    links, personal = context.once(antecedents), context.once(earlier_pronouns)
    for pronoun in sorted({*links, *personal}):
        likely = (link for link in links.get(pronoun, ()) if link[1] >= _LIKELY_ENOUGH)
        clashing = clashing_links(context, translations, pronoun, likely)
        for (noun, _), *_ in clashing.values():
            yield pronoun_repair(context, translations, pronoun, noun)
        if pronoun in personal and agreeing_share(context, translations, pronoun) < _LIKELY_AGREES:
            yield from _without_noun(context, translations, pronoun, clashing.keys())


def _without_noun(
    context: FeatureContext, translations: Translations, pronoun: WordRef, asked: Set[Gender]
) -> Iterator[Wish]:
    """The noun may be out of sight, or there may be none. `asked` are the nouns' genders."""
    own, default = translations.current(pronoun), context.target.pronouns.default_gender
    is_plural = is_plural_pronoun(context.word(pronoun).form)
    if own is None or own.gender not in context.target.pronouns.genders:
        return
    if is_plural and own.number != "Plur":
        return  # a plural that is spelt like a singular may be misread
    repair = partial(pronoun_repair, context, translations, pronoun)
    earlier = context.once(earlier_pronouns)[pronoun]
    before = earlier and translations.current(earlier)
    if before and before.gender not in {*asked, default} and agree(context, own, before) is False:
        yield repair(earlier)
    if not own.allows(default) and default not in asked:
        yield repair(None)


AGREEMENT = Feature(
    "agreement", "it and they agree with the translation of their antecedent", _factors, _wishes
)
