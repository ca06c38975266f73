from functools import partial
from pathlib import Path

import pytest

import docdecoder
from docdecoder import Translator

pytestmark = pytest.mark.usefixtures("fake_seeder", "fake_judge")

EXAMPLE = Path(__file__).parents[2] / "features" / "plugin"
PRELUDE = "from docdecoder import *\nYOU = WordRef(0, 0)\n"


@pytest.fixture
def plug(install, write):
    """A translator with a feature made of two expressions."""

    def translator(factors="[]", wishes="[Wish(YOU)]"):
        code = f"MINE = Feature('mine', '', lambda doc: {factors}, lambda doc, now: {wishes})"
        install(write("code/mine.py", PRELUDE + code).parent, "mine", "mine:MINE")
        return Translator("fr", profile="plain", weights={"mine": 5})

    return translator


def test_every_exported_name_exists():
    assert all(getattr(docdecoder, name) for name in docdecoder.__all__)


def test_the_example_reranks_and_edits(install, cli):
    install(EXAMPLE, "formal", "docdecoder_formal:FORMAL")
    assert "formal" in cli("features").out
    translator = Translator("fr", weights={"formal": 3})
    assert translator.translate("You are late.").text == "Vous êtes en retard."
    mend = partial(translator.translate, "This is for you.", draft="C'est pour toi.")
    (finding,) = mend().findings
    assert mend().text == "C'est pour vous."
    assert (finding.feature, finding.probability, finding.reason) == (
        "formal",
        0.9,
        "vous is the polite form",
    )
    assert mend(decisions={finding.id: "reject"}).text == "C'est pour toi."
    assert mend(confidence=0.95).suggestions[0].proposal == "vous"


def test_a_group_factor_makes_words_alike(plug):
    places = "tuple(p for p in doc.places() if doc.word(p).form == 'device')"
    edit = "lambda rules, text, at: rules.replace_noun(text, at, 'outil')"
    translator = plug(
        f"[GroupFactor({places}, lambda word: word and word.lemma, lambda count: count**2)]",
        f"[Wish(place, {edit}) for place in {places}[:1]]",
    )
    translation = translator.translate(
        "The device fell. The device broke.", draft="La machine est tombée. L'outil a cassé."
    )
    assert translation.text == "L'outil est tombé. L'outil a cassé."


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"factors": "1 / 0"}, "ZeroDivisionError"),
        ({"factors": "['text']"}, "no factor"),
        ({"factors": "[WordFactor(WordRef(7, 0), float)]"}, "IndexError"),
        ({"factors": "[WordFactor(YOU, lambda word: word.colour)]"}, "AttributeError"),
        ({"factors": "[WordFactor(YOU, lambda word: float('nan'))]"}, "must be finite"),
        ({"factors": "[GroupFactor((YOU,), lambda word: [], float)]"}, "unhashable"),
        ({"wishes": "[YOU]"}, "no Wish"),
        ({"wishes": "[Wish(YOU, lambda *_: [(0, 99, 'x')])]"}, "leave the sentence"),
        ({"wishes": "[Wish(YOU, probability=90)]"}, "between 0 and 1"),
    ],
)
def test_a_fault_names_the_plugin(parts, cause, plug):
    (error,) = plug(**parts).translate("You are late.").errors
    assert "the plug-in 'mine' (mine:MINE) failed" in error
    assert cause in error
