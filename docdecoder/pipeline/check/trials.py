"""What the check is asked, and what it answers."""

from typing import NamedTuple

from docdecoder.languages.forms import Edit
from docdecoder.pipeline.propose.candidates import Candidate


class Trial(NamedTuple):
    candidate: Candidate
    edit: Edit  # of the candidate's text
    word: int  # the English word that the edit serves
    kind: str  # "gender", "clash", "pronoun", "term", "glossary", "address" or a plug-in's name
    about: frozenset[int] = frozenset()  # other English words for the referent, and those covered


class Checked(NamedTuple):
    edit: Edit  # the sound one: as given, less its failing part, or completed; () if there is none
    suspect: str = ""  # if there is none, the words of the translation to look at
