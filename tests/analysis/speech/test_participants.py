"""Who "I", "you" and "we" are, in model-written dialogues."""

import re

import pytest

from docdecoder.core.document import GivenGender
from tests.analysis.marks import check

OPPOSITES = {"she": "he", "her": "his", "aunt": "uncle", "queen": "king", "madam": "sir"}
OPPOSITES |= {"ms": "mr", "mother": "father", "sister": "brother", "/f": "/m"}
OPPOSITES |= {male: female for female, male in OPPOSITES.items()}


def swapped(text):
    def opposite(match):
        word = OPPOSITES.get(match[0].lower(), match[0])
        return word.upper() if match[0].isupper() else word.title() if match[0].istitle() else word

    return re.sub(r"/?\w+", opposite, text)


@pytest.mark.parametrize("turn", [str, swapped])
@pytest.mark.parametrize(
    "marked",
    [
        '"I am ready/f," she said.',
        'She whispered: "I am lost/f."',
        '"I was late/f," said the queen, "and I am sorry/f."',
        '"You are rude/m," she said. "No, you are rude/f," he replied.',
        '"Are you ready/m?" she asked.\n"I am fine/m," he said.\n"I am glad/f."\n"You are slow/f."',
        '"You look pale/f," I said.\n"I am tired/f," she answered.',
        '"I am ready/f," she insisted. "You are slow/f," he shot back.',
        '"You are late/m," said the queen. "I am sorry/m," was his answer.',
        "Are you tired/f, madam?",
        "MOTHER: I am worried/f. Are you ill/m?\nUNCLE: I am fine/m. You are nervous/f.",
        "Dear Ms Weber,\nYou are invited/f. I am glad/m.\nBest wishes,\nYour uncle",
        "As a mother, I am busy/f.\nThe house is loud.\nI am tired/f.",
        "My sister and her aunt were tired/f.",
        "My sister and her aunt came late. They were tired/f.",
    ],
)
def test_speakers_listeners_and_groups_are_found_whatever_their_gender(parse, marked, turn):
    check(parse, turn(marked))


@pytest.mark.parametrize(
    "marked",
    [
        '"I am ready/-," said the pilot.',
        '"You are late/-," she said.',
        'As a mother, I am busy/f. "I am lost/-," somebody said.',
        "If I were a man, I would be happy/-.",
        "My sister and the pilot were tired/-.",
        "We were tired/-.",
    ],
)
def test_nobody_is_guessed(parse, marked):
    check(parse, marked)


def test_one_man_makes_a_group_masculine(parse):
    check(parse, "My brother and the pilot were tired/m.")


def test_a_stated_gender_follows_a_name_into_its_speech(parse):
    marked = "TOM: Claire! Are you angry/f?\nCLAIRE: I am calm/f. My sister and I are ready/f."
    check(parse, marked, [GivenGender("Claire", "female")])


def test_a_long_exchange_keeps_its_turns_from_one_window_to_the_next(parse):
    turns = ['"Are you ready/m?" she asked.', '"I am fine/m," he said.', '"I am glad/f."']
    check(parse, "\n".join([*turns, '"You are slow/f."'] * 12))
