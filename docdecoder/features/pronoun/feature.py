"""The `pronoun` feature: the pronoun network's judgement of the gender of it, they and them.

The seed chooses better than the network between a personal pronoun, another and none, and it knows
how common each gender is. What it cannot see is the antecedent. So the feature scores the choice
of gender alone, as if all genders were equally common, and is neutral on every other translation.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from docdecoder.analysis.coref.candidates import find_pronouns, is_subject
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.logistic import sigmoid
from docdecoder.features.anaphora import clashing_links, passes_on_gender, pronoun_repair
from docdecoder.features.context import Feature, FeatureContext, Translations, Wish
from docdecoder.features.factors import AntecedentFactor
from docdecoder.features.pronoun.inputs import (
    NO_ANTECEDENT,
    Occurrence,
    antecedent_inputs,
    describe,
)
from docdecoder.features.pronoun.network import Floats, PronounNetwork, log_softmax
from docdecoder.features.pronoun.storage import find_network
from docdecoder.languages.forms import Reading
from docdecoder.languages.registry import pronoun_classes

_MAX_CANDIDATES = 3
_LIKELY_ENOUGH = 0.08  # a weaker link only lets the search meddle with an unrelated noun
_REFERS = 0.3  # with less on its candidates together, a pronoun is left alone
_REASONS = {
    "default": "{word} stands for {other}, by the pronoun network",
    # It knows words and no genders, so its choice need not agree.
    "paper": "the pronoun network prefers {word} for {other}",
}

Link = tuple[WordRef | None, float]  # None is no antecedent


def pronoun_factors(context: FeatureContext) -> list[AntecedentFactor]:
    return context.once(_find_factors) if context.target.pronoun_classes else []


def _find_factors(context: FeatureContext) -> list[AntecedentFactor]:
    network = find_network(context.language, context.method.pronoun_network)
    source, factors = context.method.antecedents, []

    def read_seed(word: WordRef) -> Reading | None:
        return context.read_seed(word)  # which changes once the seeds are parsed

    for word in find_pronouns(context.sentences):
        occurrence = describe(context.resolver, word, network.form)
        if not pronoun_classes(context.language).shows_gender(occurrence.plural):
            continue
        links: Sequence[Link]
        links = (
            latent_links(network, occurrence) if source == "latent" else context.antecedents(word)
        )
        if source == "single":
            links = _single_link(links)
        if network.form == "default":
            links = [
                (noun if noun and passes_on_gender(context, noun, word) else None, weight)
                for noun, weight in links
            ]
        is_object = not is_subject(context.word(word))
        if factor := make_factor(network, occurrence, links, read_seed, is_object=is_object):
            factors.append(factor)
    return factors


def pronoun_wishes(context: FeatureContext, translations: Translations) -> Iterator[Wish]:
    """Ask for another gender where the seed chose one and the network prefers another."""
    for factor in pronoun_factors(context):
        current = factor.classify(translations.current(factor.word))
        if current < 0:
            continue
        scores = gender_scores(factor, translations.current)
        leads = dict(
            zip(pronoun_classes(context.language).genders, scores - scores[current], strict=True)
        )
        for gender, links in clashing_links(
            context, translations, factor.word, factor.candidates
        ).items():
            if leads.get(gender, 0.0) > 0:
                noun, lead = links[0][0], leads[gender]
                yield pronoun_repair(context, translations, factor.word, noun, network_lead=lead)


def gender_scores(factor: AntecedentFactor, read: Callable[[WordRef], Reading | None]) -> Floats:
    """A pronoun's log probability of each of its language's genders, given readings."""
    shares = (link * factor.embed(read(word)) for word, link in factor.candidates)
    hidden = sigmoid(sum(shares, factor.bias))
    return log_softmax(factor.output_weights @ hidden + factor.output_bias)


def latent_links(network: PronounNetwork, occurrence: Occurrence) -> Sequence[Link]:
    return list(zip(occurrence.candidates, network.link_weights(occurrence).tolist(), strict=True))


def _single_link(links: Sequence[Link]) -> list[Link]:
    """As in the paper: one antecedent at probability 1, or none if that is likelier."""
    nothing: Link = (None, 1 - sum(weight for _, weight in links))
    noun, _ = max([nothing, *links], key=lambda link: link[1])
    return [(noun, 1.0)]


def make_factor(
    network: PronounNetwork,
    occurrence: Occurrence,
    links: Sequence[Link],
    read_seed: Callable[[WordRef], Reading | None],
    *,
    is_object: bool,
) -> AntecedentFactor | None:
    """The network as a function of its likeliest candidates. None if there is no likely one."""
    nouns = [(word, link) for word, link in links if word is not None]
    likeliest = sorted(nouns, key=lambda pair: -pair[1])[:_MAX_CANDIDATES]
    kept = tuple(pair for pair in likeliest if pair[1] >= _LIKELY_ENOUGH)
    kept_share = sum(link for _, link in kept)
    if kept_share < _REFERS:
        return None
    embed = partial(_embed, network)
    noun_share = sum(link for _, link in nouns)
    bias = network.context_share(occurrence) + (noun_share - kept_share) * embed(None)
    bias += (1 - noun_share) * network.antecedent_share(NO_ANTECEDENT)
    output_weights, output_bias = network.gender_layer(occurrence.plural)
    if network.form == "default":
        output_bias = output_bias - _prior(network, occurrence.plural, bias, kept_share)
    return AntecedentFactor(
        word=occurrence.word,
        classify=partial(_classify, network.language, is_object),
        read_seed=read_seed,
        candidates=kept,
        embed=embed,
        bias=bias,
        output_weights=output_weights,
        output_bias=output_bias,
        reason=_REASONS[network.form],
    )


def _prior(network: PronounNetwork, plural: bool, bias: Floats, share: float) -> Floats:
    """[genders] log probabilities in this context, over antecedents of every gender alike."""
    nouns = [
        Reading("", "", "NOUN", gender, "Plur" if plural else "Sing")
        for gender in pronoun_classes(network.language).genders
    ]
    scores = [network.gender_scores(bias + share * _embed(network, noun), plural) for noun in nouns]
    return np.log(np.exp(scores).mean(axis=0))


def _embed(network: PronounNetwork, reading: Reading | None) -> Floats:
    return network.antecedent_share(antecedent_inputs([reading] if reading else [], network.form))


def _classify(language: str, is_object: bool, reading: Reading | None) -> int:
    gender = reading and pronoun_classes(language).gender_of(reading.form, is_object=is_object)
    return pronoun_classes(language).genders.index(gender) if gender else -1


PRONOUN = Feature(
    "pronoun",
    "a neural network picks the gender of it and they from their likely antecedents",
    pronoun_factors,
    pronoun_wishes,
)
