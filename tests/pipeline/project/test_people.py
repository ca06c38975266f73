"""Whom a project's entries are taken to mean, in the English alone."""

import pytest

from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.core.project import Character
from docdecoder.pipeline.project.cast import WorkCast
from docdecoder.pipeline.project.sightings import GenderSign, Name, NameUse, Sightings, Spot
from tests.analysis.marks import check

QUILL = Character("Quill", "female", ("Edith", "the caretaker"))
FOUND = Character("Quill", "female", found="“she” in ch1.txt, line 3")
NURSES = Character("Ben", "male", ("the night nurse", "the nurse")), Character("Ada", "female", ("the day nurse", "the nurse"))  # fmt: skip
TOM = Character("Tom Voss", "male", ("Voss",))


@pytest.mark.parametrize(
    ("marked", "people"),
    [
        ("The caretaker/f was tired/f. Edith/f was late.", [QUILL]),
        ("A caretaker/- is often tired/-.", [QUILL]),
        ("Mr Lee, the caretaker/m, was tired/m.", [QUILL]),
        ("The caretaker/m cut himself.", [QUILL]),
        ("Quill was tired/f.", [FOUND]),
        ("Mr Quill was tired/m.", [FOUND]),
        ("The night nurse/m met the day nurse/f.", NURSES),
        ("The nurse/- was tired/-.", NURSES),
        ("The nurse/f was tired/f.", [*NURSES, Character("Ada", "female", ("the nurse",), segment=0)]),
        ("Voss was tired/m.", [TOM]),
        ("Lena Voss was tired/-.", [TOM]),
        ("Mrs Voss was tired/f.", [TOM]),
        ("Mr Lee was tired/m. Mrs Lee was tired/f.", [Character("Lee", "male")]),
        ("Okafor/f hired a new engineer/f. The engineer/f said that she was ready.", [Character("Okafor", "female")]),
    ],
)  # fmt: skip
def test_an_entry_holds_for_its_person_alone(parse, marked, people):
    check(parse, marked, find=lambda text: OwnResolver(Discourse(text, people)).people())


def names_of(*uses):
    """Each is a title, a name, its gender by pronouns, and the sentences that have it."""
    found = Sightings()
    for title, words, gender, sentences in uses:
        name, spots = Name(title, words), [Spot(str(at), "") for at in sentences]
        found.names += [NameUse(name, spot, True, True) for spot in spots]
        found.signs += [GenderSign(name, gender, 0.9, "", spots[0])] if gender else []
    return {frozenset(map(str, one.names)) for one in WorkCast(found).people}


def test_names_are_joined_unless_something_tells_them_apart():
    assert names_of(
        ("", "Ida Roe", None, [0]),
        ("", "Ida", "female", range(1, 9)),
        ("Miss", "Roe", None, range(10, 19)),
        ("Mrs", "Roe", None, range(20, 29)),
        ("", "Max Roe", None, [30]),
        ("", "Max", "male", range(31, 39)),
        ("Mr", "Roe", None, range(35, 49)),
        ("Dr", "Sam Orr", None, [50]),
        ("", "Orr", "male", range(51, 59)),
    ) == set(
        map(
            frozenset,
            [("Ida Roe", "Ida", "Miss Roe"), ("Mrs Roe",), ("Max Roe", "Max"), ("Mr Roe",), ("Dr Sam Orr", "Orr")],
        )
    )  # fmt: skip
