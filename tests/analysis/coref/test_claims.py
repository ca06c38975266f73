import pytest

from docdecoder.analysis.coref.claims import Claims
from docdecoder.analysis.coref.identity import find_referents
from docdecoder.analysis.coref.reader import Screen
from docdecoder.analysis.coref.scenes import Pointers
from docdecoder.analysis.english.phrases import Text

TEXT = "The mayor thanked Tom for his help. Hughes left early. Later she phoned."


class Mayor(Screen):
    """A translation in which no other word shows a gender."""

    def __init__(self, word, gender):
        self.shown = {word: {gender}}

    def genders(self, words):
        return self.shown


@pytest.fixture
def story(parse):
    """Makes a mention's pointers, and the claims against a mayor of some gender."""
    text = Text(parse(TEXT))
    phrases = {one.words[0]: one for one in text}

    def points(mention, gender=None, noun=None):
        own = ({phrases[word]: p for word, p in (one or {}).items()} for one in (gender, noun))
        return Pointers(phrases[mention], *own, {})

    def claims(first, gender):
        return Claims(text, find_referents(text), (), first, Mayor(phrases["mayor"].ref, gender))

    return points, claims


@pytest.mark.parametrize(("gender", "contradicted"), [("male", [0, 1]), ("female", [])])
def test_a_description_is_held_to_the_gender_that_its_name_has_in_another_passage(
    gender, contradicted, story
):
    points, claims = story
    passages = [points("mayor", noun={"hughes": 0.4})], [points("hughes", {"she": 0.9})]
    held = claims([one for (one,) in passages], gender)
    assert held.contradicted(list(map(held.of_each, passages))) == contradicted


def test_only_the_loose_claims_give_one_persons_gender_to_another(story):
    points, claims = story
    passage = [points("mayor"), points("tom", {"his": 0.9})]
    held = claims(passage, "female")
    assert held.contradicted([held.of_each(passage), held.of_all(passage)]) == [1]
