import pytest

from docdecoder.analysis.words import plain_sentence
from docdecoder.seeds.guards import Guards, soundest
from docdecoder.seeds.source import Source

LONG = "The committee approved the budget on Monday, and the farmers protested against the new water tax in the capital."


def examine(english, french, **options):
    return Guards(Source(plain_sentence(english)), french, "fr", **options)


@pytest.mark.parametrize("is_draft", [False, True])
@pytest.mark.parametrize(
    ("kind", "english", "wrong", "right"),
    [
        ("addition", "The shop is closed.", "Le magasin est fermé depuis 2014.", "Le magasin est fermé."),
        ("time", "We open at 9 a.m.", "Nous ouvrons à 21 h.", "Nous ouvrons à 9 h."),
        ("omission", "It costs $40.", "Cela coûte 40.", "Cela coûte 40 dollars."),
        ("omission", "It was -12 outside.", "Il faisait 12 dehors.", "Il faisait moins 12 dehors."),
        ("omission", LONG, "Le comité a approuvé le budget lundi.", "Le comité a approuvé le budget lundi, et les agriculteurs ont protesté contre la nouvelle taxe sur l'eau dans la capitale."),
        ("untranslated", "Please close the window before you leave.", "Please close the window before you leave.", "Veuillez fermer la fenêtre avant de partir."),
        ("unrelated", "The children played in the garden all afternoon.", "La banque centrale a relevé ses taux d'intérêt pour freiner l'inflation.", "Les enfants ont joué dans le jardin tout l'après-midi."),
        ("placeholder", "%s has %d files.", "%d fichiers sont à %s.", "%s a %d fichiers."),
    ],
)  # fmt: skip
def test_a_fault_is_found_and_cannot_win(kind, english, wrong, right, is_draft):
    examined = [examine(english, text, is_draft=is_draft) for text in (wrong, right)]
    assert [[fault.kind for fault in one.faults] for one in examined] == [[kind], []]
    assert soundest(examined) == [1]


@pytest.mark.parametrize(
    ("english", "french"),
    [
        ("Twelve people came.", "12 personnes sont venues."),
        ("It is 5 miles away.", "C'est à 5 miles (8 km)."),
        ('She sang "All you need is love" at the end of the long concert.', "Elle a chanté « All you need is love » à la fin du long concert."),
        ("Prices rose by 5%.", "Les prix ont augmenté de 5 pour cent."),
    ],
)  # fmt: skip
def test_a_translator_may_reword(english, french):
    assert examine(english, french, is_draft=True).faults == ()


def test_a_translation_gains_nothing_by_repeating_itself():
    once, twice = (examine("The room was clean.", "Hôtel propre. " * n).coverage for n in (1, 2))
    assert twice.mismatch > once.mismatch


def test_a_model_may_not_answer_in_other_english():
    (fault,) = examine("The room was clean.", "The beds were very clean and soft.").faults
    assert fault.kind == "untranslated"


def test_a_clause_may_move_to_a_neighbour_in_its_paragraph():
    english = (
        "The council approved the budget, although several farmers protested against higher taxes"
        " on water, fuel and machines outside the town hall yesterday evening."
    )
    moved = (
        "Pourtant, plusieurs agriculteurs ont protesté hier soir devant la mairie contre la hausse"
        " des taxes sur l'eau, le carburant et les machines."
    )

    def faults(neighbour):
        around = "The vote was close.", neighbour
        guards = examine(english, "Le conseil a approuvé le budget.", is_draft=True, around=around)
        return [fault.kind for fault in guards.faults]

    assert faults("Le vote a été serré.") == ["omission"]
    assert faults(f"Le vote a été serré. {moved}") == []
