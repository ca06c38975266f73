"""The languages by code, and their tools. This module is light, so that `--help` can import it."""

import logging
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from docdecoder.analysis.parsers.registry import open_parser
from docdecoder.analysis.parsers.settings import ENGLISH, ParserSettings
from docdecoder.analysis.syntax import Analyzer
from docdecoder.core.errors import ModelError, UsageError, describe_unknown
from docdecoder.languages.forms import Morphology
from docdecoder.languages.inflection.neutral import NeutralStyle
from docdecoder.languages.inflection.rules import UserForms, read_form_rows
from docdecoder.languages.pronouns import PronounClasses

if TYPE_CHECKING:
    from docdecoder.analysis.alignment.aligner import Aligner
    from docdecoder.languages.address.wording import FindUses
    from docdecoder.languages.base import Language

LANGUAGES = ("fr", "de", "es")  # each has a folder here, with its entry in `language.py`


@cache
def language_of(code: str) -> "Language":
    """Any code gives one, since phrase-based systems and scorers serve any language."""
    from docdecoder.languages.base import Language

    if code not in LANGUAGES:
        return Language(code=code, parsing=ENGLISH if code == "en" else ParserSettings(code))
    entry: Language = import_module(f"docdecoder.languages.{code}.language").LANGUAGE
    return entry


def load_analyzer(code: str, name: str = "spacy") -> Analyzer:
    return open_parser(language_of(code).parsing, name)


@cache
def load_aligner(code: str) -> "Aligner":
    """The aligner from English into a language, with the table that ships for it, if any."""
    from docdecoder.analysis.alignment.aligner import Aligner, shipped_table

    own = language_of(code)
    return Aligner(shipped_table(code), own.object_pronouns, joins_compounds=own.joins_compounds)


def load_morphology(code: str, forms: Path | None = None, style: str | None = None) -> Morphology:
    """`forms` is a file of the user's own masculine, feminine and neutral forms."""
    if forms is None:
        return _standard_morphology(code, style)
    return _build(code, read_form_rows(forms), style)


@cache
def _standard_morphology(code: str, style: str | None) -> Morphology:
    return _build(code, [], style)


def neutral_style(code: str, name: str | None) -> NeutralStyle | None:
    styles = language_of(code).neutral_styles
    if name is not None and name not in styles:
        raise UsageError(describe_unknown(f"neutral style for '{code}'", name, list(styles)))
    return styles[name] if name else next(iter(styles.values()), None)


def _build(code: str, rows: list[list[str]], style: str | None) -> Morphology:
    language = language_of(code)
    if language.morphology is None:
        raise UsageError(describe_unknown("target language", code, LANGUAGES))
    return language.morphology(language, UserForms(rows, neutral_style(code, style)))


@cache
def load_address(code: str) -> "FindUses":
    language = language_of(code)
    return language.address(language) if language.address else lambda *_: ()


@cache
def can_conjugate(code: str) -> bool:
    """Fetches the verb tables, if a language needs them. A failure is warned of once."""
    from docdecoder.core.downloads import fetch_conjugations

    try:
        return language_of(code).conjugations is None or bool(fetch_conjugations())
    except ModelError as error:
        logging.getLogger(__name__).warning("%s. Going on, but no verb will be changed", error)
        return False


def network_languages() -> list[str]:
    return [code for code in LANGUAGES if language_of(code).pronoun_classes]


def pronoun_classes(code: str) -> PronounClasses:
    if (classes := language_of(code).pronoun_classes) is None:
        served = " and ".join(network_languages())
        raise UsageError(f"the pronoun network serves {served}, not '{code}'")
    return classes
