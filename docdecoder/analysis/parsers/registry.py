"""The parsers, by name. Each is imported and loaded when first asked for."""

from functools import cache

from docdecoder.analysis.syntax import Analyzer
from docdecoder.core.downloads import SPACY_PIPELINES
from docdecoder.core.errors import UsageError, describe_unknown

ANALYZERS = ("spacy", "stanza")


def load_analyzer(language: str, name: str = "spacy") -> Analyzer:
    """The one analyzer that a process keeps for a language and a parser."""
    if name not in ANALYZERS:
        raise UsageError(describe_unknown("analyzer", name, ANALYZERS))
    if language not in SPACY_PIPELINES:
        raise UsageError(describe_unknown("language", language, SPACY_PIPELINES))
    return _load(language, name)


@cache
def _load(language: str, name: str) -> Analyzer:
    if name == "stanza":
        from docdecoder.analysis.parsers.stanza import StanzaAnalyzer

        return StanzaAnalyzer(language)
    from docdecoder.analysis.parsers.spacy import SpacyAnalyzer

    return SpacyAnalyzer(language)
