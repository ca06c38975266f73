"""The parsers, by name. Each is imported and loaded when first asked for."""

import threading
from importlib import import_module

from docdecoder.analysis.parsers.settings import ParserSettings
from docdecoder.analysis.syntax import Analyzer
from docdecoder.core.errors import UsageError, describe_unknown

_PARSERS = {"spacy": "SpacyAnalyzer", "stanza": "StanzaAnalyzer"}  # by module
PARSERS = tuple(_PARSERS)

_loading = threading.Lock()  # one for all languages, as their loading shares imports
_loaded: dict[tuple[ParserSettings, str], Analyzer] = {}


def open_parser(settings: ParserSettings, name: str) -> Analyzer:
    """The one analyzer that a process keeps for a language and a parser."""
    if name not in _PARSERS:
        raise UsageError(describe_unknown("analyzer", name, _PARSERS))
    if not settings.spacy_pipeline:
        raise UsageError(f"there is no parser for the language '{settings.language}'")
    with _loading:
        if (settings, name) not in _loaded:
            _loaded[settings, name] = _load(settings, name)
        return _loaded[settings, name]


def close_parser(settings: ParserSettings, name: str) -> None:
    """It is loaded again when it is next asked for."""
    with _loading:
        _loaded.pop((settings, name), None)


def _load(settings: ParserSettings, name: str) -> Analyzer:
    module = import_module(f"docdecoder.analysis.parsers.{name}")
    analyzer: Analyzer = getattr(module, _PARSERS[name])(settings)
    return analyzer
