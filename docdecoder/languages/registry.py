"""The target languages that have a morphology."""

from functools import cache
from pathlib import Path

from docdecoder.core.errors import UsageError, describe_unknown
from docdecoder.languages.de.grammar import German
from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.es.grammar import Spanish
from docdecoder.languages.forms import Morphology
from docdecoder.languages.fr.grammar import French
from docdecoder.languages.inflection.rules import UserForms, read_user_forms
from docdecoder.languages.romance.lexicon import RomanceLexicon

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
