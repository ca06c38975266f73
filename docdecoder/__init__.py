"""A document-level translation decoder.

The names exported here are the whole public interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from docdecoder.core.errors import CancelledError, DocdecoderError
from docdecoder.version import __version__

if TYPE_CHECKING:
    from docdecoder.analysis.syntax import WordRef
    from docdecoder.api import Change, Finding, Term, Translation, Translator
    from docdecoder.features.context import Feature, Wish
    from docdecoder.features.factors import GroupFactor, PairFactor, SentenceFactor, WordFactor
    from docdecoder.features.views import (
        DocumentView,
        Inflector,
        ReadingView,
        SentenceView,
        TranslationView,
        WordView,
    )

__all__ = [
    "CancelledError", "Change", "DocdecoderError", "DocumentView", "Feature", "Finding",
    "GroupFactor", "Inflector", "PairFactor", "ReadingView", "SentenceFactor", "SentenceView",
    "Term", "Translation", "TranslationView", "Translator", "Wish", "WordFactor", "WordRef",
    "WordView", "__version__",
]  # fmt: skip

# Imported on first use, so that the command line starts without numba.
_MODULES = ("features.views", "features.factors", "features.context", "api")


def __getattr__(name: str) -> object:
    for module in _MODULES if name in __all__ else ():
        if found := getattr(import_module(f"docdecoder.{module}"), name, None):
            return found
    raise AttributeError(f"module 'docdecoder' has no attribute '{name}'")
