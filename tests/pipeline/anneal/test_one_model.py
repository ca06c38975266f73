"""A person's gender and a chain of pronouns are each one variable, and evidence decides."""

import pytest

from docdecoder import Translator
from docdecoder.pipeline.profiles import load_profile


@pytest.mark.parametrize(
    ("text", "draft"),
    [
        (
            "Ms Lee is our director. Lee was elected in May. The director is tired.",
            "Mme Lee est notre directeur. Lee a été élu en mai. Le directeur est fatigué.",
        ),
        (
            "I bought a table. It is green. It is heavy. It was sold cheaply.",
            "J'ai acheté une table. Il est vert. Il est lourd. Il a été vendu à bas prix.",
        ),
    ],
)
def test_its_edits_are_made_all_together_or_not_at_all(text, draft):
    translator = Translator("fr")
    made = {
        len(translator.translate(text, draft=draft, confidence=c / 10).changes) for c in range(11)
    }
    assert made == {0, 3}


TABLE = "I bought a table. It is green.", "J'ai acheté une table. Il est vert."


def probability(text, draft, **options):
    """That of the last finding."""
    return Translator("fr", **options).check(text, draft=draft)[-1].probability


def test_evidence_adds_up_across_the_places_of_a_variable():
    text, draft = f"{TABLE[0]} It is heavy.", f"{TABLE[1]} Il est lourd."
    first, second = Translator("fr").check(text, draft=draft)
    assert (first.group, first.probability) == (second.group, second.probability)
    assert first.probability > probability(*TABLE)


def test_a_gender_that_a_translator_keeps_choosing_is_not_outvoted():
    adjectives = {
        "green": "vert",
        "heavy": "lourd",
        "small": "petit",
        "round": "rond",
        "new": "neuf",
    }
    text = " ".join(["I bought a desk.", *(f"It is {one}." for one in adjectives)])
    feminine = (f"Elle est {one}e.".replace("neufe", "neuve") for one in adjectives.values())
    chosen = Translator("fr").check(text, draft=" ".join(["J'ai acheté un bureau.", *feminine]))
    masculine = (f"Il est {one}." for one in adjectives.values())
    fallback = Translator("fr").check(text, draft=" ".join(["J'ai acheté une table.", *masculine]))
    assert max((one.probability for one in chosen), default=0) < fallback[0].probability - 0.01


def test_errors_elsewhere_cost_trust_and_right_choices_earn_it():
    people = [("Lee", "élu"), ("Kim", "nommé"), ("Roy", "invité"), ("Day", "choisi")]
    verbs = "elected", "appointed", "invited", "chosen"
    english = " ".join(
        f"Mrs {name} was {verb}." for (name, _), verb in zip(people, verbs, strict=True)
    )
    careless, careful = (
        probability(
            f"{english} {TABLE[0]}",
            " ".join([*(f"Mme {name} a été {verb}{end}." for name, verb in people), TABLE[1]]),
        )
        for end in ("", "e")
    )
    assert careless > careful
    assert careful < probability(*TABLE)


@pytest.mark.parametrize(("feature", "sign"), [("agreement", 1), ("pronoun", 1), ("seed", -1)])
def test_a_weight_moves_the_probability(feature, sign):
    usual = load_profile("default").weights[feature]
    pair = "The machine is heavy because it is old.", "La machine est lourde parce qu'il est vieux."
    chances = [probability(*pair, weights={feature: usual * times}) for times in (0.8, 1, 1.5)]
    assert chances[::sign] == sorted(set(chances))


def test_a_rejected_edit_leaves_the_others_to_be_made():
    text, draft = "I am tired. I am lost.", "Je suis fatigué. Je suis perdu."
    translator, genders = Translator("fr"), {"I": "female"}
    first, _ = translator.check(text, draft=draft, genders=genders)
    result = translator.translate(
        text, draft=draft, genders=genders, decisions={first.id: "reject"}
    )
    assert result.text == "Je suis fatigué. Je suis perdue."


def test_a_german_possessive_follows_its_owner():
    text = "The city is small, but its harbour is famous."
    draft = "Die Stadt ist klein, aber sein Hafen ist berühmt."
    assert "ihr Hafen" in Translator("de", confidence=0).translate(text, draft=draft).text
