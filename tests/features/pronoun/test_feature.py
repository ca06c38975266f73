"""The feature with the shipped networks, and with real parses."""

from types import SimpleNamespace

import numpy as np
import pytest

from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.locations import shipped
from docdecoder.core.project import Project
from docdecoder.features.context import FeatureContext
from docdecoder.features.factors import evaluate
from docdecoder.features.method import Method
from docdecoder.features.pronoun.feature import gender_scores, pronoun_factors, pronoun_wishes
from docdecoder.languages.forms import Reading
from docdecoder.languages.registry import load_analyzer, load_morphology, pronoun_classes

CAR = ["The car has broken down.", "It needs a new engine."]
IT = WordRef(1, 0)


def context_of(texts, language, anaphors=(), **method):
    resolver = OwnResolver(Discourse(load_analyzer("en").parse(texts)))
    resolver.anaphors = lambda among=None: anaphors
    return FeatureContext(
        language, resolver, Method(**method), Project(), read_seed=lambda word: None
    )


def reader(pronoun, gender, noun="noun", number="Sing"):
    """Translates the pronoun that opens the second sentence, and every other word as one noun."""
    own = pronoun and load_morphology("fr").read_alone(pronoun)
    return lambda word: own if word == IT else Reading(noun, noun, "NOUN", gender, number)


@pytest.mark.parametrize(
    ("language", "texts", "number"),
    [
        ("fr", CAR, "Sing"),
        ("fr", ["The houses are new.", "They were sold last week."], "Plur"),
        ("de", CAR, "Sing"),
        ("de", ["Where is the lamp?", "It is in the attic."], "Sing"),
    ],
)
def test_a_pronoun_follows_its_antecedents_translation(language, texts, number):
    (factor,) = pronoun_factors(context_of(texts, language))
    for gender in pronoun_classes(language).genders:
        scores = gender_scores(factor, reader(None, gender, number=number))
        assert pronoun_classes(language).genders[scores.argmax()] == gender


@pytest.mark.parametrize("seed", ["Il", "Elle", "C'"])
def test_a_translation_without_gender_gains_nothing_on_the_seed(seed):
    context = context_of(CAR, "fr")
    context.read_seed = reader(seed, "Fem")
    (factor,) = pronoun_factors(context)
    scores = {evaluate(factor, reader(p, g)) for p in ("C'", "ça", None) for g in ("Masc", "Fem")}
    assert scores == {evaluate(factor, context.read_seed)}


@pytest.mark.parametrize(("links", "refers"), [((0.45, 0.3), True), ((0.3, 0.25), False)])
def test_the_papers_single_antecedent_is_certain(links, refers):
    nouns = WordRef(0, 1), WordRef(0, 3)
    anaphors = [Anaphor(IT, tuple(zip(nouns, links, strict=True)))]
    texts = ["The car hit walls.", CAR[1]]
    factors = pronoun_factors(context_of(texts, "fr", anaphors, antecedents="single"))
    assert [one.candidates for one in factors] == ([((nouns[0], 1.0),)] if refers else [])


def test_synonyms_of_one_gender_score_alike():
    (factor,) = pronoun_factors(context_of(CAR, "fr"))
    assert len({evaluate(factor, reader("Elle", "Fem", n)) for n in ("voiture", "bagnole")}) == 1


@pytest.mark.parametrize("language", ["fr", "de"])
@pytest.mark.parametrize("text", ["It is raining.", "It is important to lock the doors."])
def test_an_it_that_refers_to_nothing_is_left_alone(language, text):
    assert not list(pronoun_factors(context_of(["I parked the car.", text], language)))


@pytest.mark.parametrize("language", ["es", "de"])
def test_no_factor_without_a_network_or_a_gender_to_choose(language):
    assert not list(pronoun_factors(context_of(["I saw the cars.", "They left."], language)))


@pytest.mark.parametrize(("pronoun", "wishes"), [("Il", 1), ("Elle", 0), ("C'", 0), (None, 0)])
def test_a_variant_is_asked_for_only_on_a_clash(pronoun, wishes):
    translations = SimpleNamespace(current=reader(pronoun, "Fem"))
    context = context_of(CAR, "fr", reinflect=False)
    assert len(list(pronoun_wishes(context, translations))) == wishes


def test_the_papers_network_takes_a_resolvers_antecedent():
    car = WordRef(0, 1)
    paper = str(shipped("models/pronouns-fr-paper.safetensors"))
    anaphors = [Anaphor(IT, ((car, 1.0),))]
    context = context_of(CAR, "fr", anaphors, antecedents="resolver", pronoun_network=paper)
    (factor,) = pronoun_factors(context)
    assert factor.candidates == ((car, 1.0),)
    # It knows nouns by their spelling alone.
    elle = [
        gender_scores(factor, reader(None, None, noun))[1] for noun in ("parlement", "commission")
    ]
    assert np.exp(elle[0]) < 0.5 < np.exp(elle[1])
