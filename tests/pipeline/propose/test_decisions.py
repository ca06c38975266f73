"""A person's gender and a chain of pronouns are each one decision."""

import pytest

from docdecoder import Translator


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
