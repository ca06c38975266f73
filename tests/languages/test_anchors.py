"""The target word for a source word, in model-written sentences under the real tools."""

import pytest

from docdecoder.languages.anchors import Anchors
from docdecoder.languages.registry import language_of, load_aligner, load_analyzer


def anchors_of(language, marked, translation, linked=None):
    """For the word after "*". `linked` names the one target word to link it to instead."""
    (source,) = load_analyzer("en").parse([marked.replace("*", "")])
    (target,) = load_analyzer(language).parse([translation])
    word = next(i for i, own in enumerate(source.words) if own.end > marked.index("*"))
    links = load_aligner(language).align(source, target)
    if linked:
        wrong = next(i for i, other in enumerate(target.words) if other.form == linked)
        links = [(s, t) for s, t in links if s != word] + [(word, wrong)]
    return Anchors(source, target, links, language_of(language)), word


def anchor(*arguments):
    anchors, word = anchors_of(*arguments)
    found = anchors.of(word)
    return None if found is None else anchors.target.words[found].form


@pytest.mark.parametrize(
    ("language", "marked", "translation", "linked", "expected"),
    [
        ("fr", "She is a taxi *driver.", "Elle est chauffeur de taxi.", "taxi", "chauffeur"),
        ("de", "I took the *judge's hand.", "Ich nahm die Hand des Richters.", "Hand", "Richters"),
        ("fr", "The *victim saw the police.", "La victime a vu le policier.", "victime", "victime"),
        ("fr", "*Carmel was exhausted.", "Le carmel était épuisé.", "carmel", None),
        ("de", "Then *Lee came home.", "Dann kam Lee nach Hause.", "Hause", "Lee"),
        ("fr", "Then he pushed *it.", "Puis il le poussa.", "il", "le"),
        ("de", "Then he noticed *it.", "Dann bemerkte er es.", "er", "es"),
        ("es", "Then *she did that.", "Entonces lo hizo.", "lo", "hizo"),
    ],
)
def test_a_stray_link_is_not_followed(language, marked, translation, linked, expected):
    assert anchor(language, marked, translation, linked) == expected


@pytest.mark.parametrize(
    ("language", "marked", "translation", "linked", "is_own"),
    [
        ("es", "The cook was *terrified.", "El cocinero sintió terror.", "terror", True),
        ("fr", "The judge *fired Lee.", "Lee a été renvoyé par le juge.", "renvoyé", True),
        ("fr", "The judge was *fired.", "Le juge a été renvoyé.", "renvoyé", False),
    ],
)
def test_a_predicates_gender_may_not_be_its_subjects(language, marked, translation, linked, is_own):
    anchors, word = anchors_of(language, marked, translation, linked)
    assert anchors.has_own_gender(word, anchors.of(word)) == is_own


@pytest.mark.parametrize(
    ("language", "marked", "translation", "expected"),
    [
        (
            "de",
            "Lee was a cook before *entering politics.",
            "Lee war Koch, bevor er in die Politik ging.",
            "er",
        ),
        (
            "de",
            "Lee *wrote two books during the term.",
            "Während seiner Amtszeit schrieb Lee zwei Bücher.",
            "seiner",
        ),
        (
            "de",
            "Lee *left the firm before the collapse.",
            "Lee verließ die Firma, bevor sie zusammenbrach.",
            "verließ",
        ),
    ],
)
def test_a_pronoun_that_the_english_lacks_goes_to_a_verb_of_its_person(
    language, marked, translation, expected
):
    assert anchor(language, marked, translation) == expected
