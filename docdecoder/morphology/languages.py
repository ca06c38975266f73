"""The target languages that have a morphology."""

from functools import cache
from pathlib import Path

from docdecoder.errors import UsageError, describe_unknown
from docdecoder.morphology.forms import Morphology
from docdecoder.morphology.german.grammar import German
from docdecoder.morphology.german.lexicon import GermanLexicon
from docdecoder.morphology.romance.french import French
from docdecoder.morphology.romance.lexicon import RomanceLexicon
from docdecoder.morphology.romance.spanish import Spanish
from docdecoder.morphology.rules import UserForms, read_user_forms

LANGUAGES = ("fr", "de", "es")


def load_morphology(language: str, forms: Path | None = None) -> Morphology:
    """`forms` is a file of the user's own masculine, feminine and neutral forms."""
    if language not in LANGUAGES:
        raise UsageError(describe_unknown("target language", language, LANGUAGES))
    return _standard(language) if forms is None else _build(language, read_user_forms(forms))


@cache
def _standard(language: str) -> Morphology:
    return _build(language, UserForms())


def _build(language: str, user: UserForms) -> Morphology:
    if language == "de":
        return German(GermanLexicon(user))
    lexicon = RomanceLexicon(language, user)
    return French(lexicon) if language == "fr" else Spanish(lexicon)
