"""A document-level translation decoder.

The names exported here are the whole public interface. Every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from docdecoder.core.errors import DocdecoderError
from docdecoder.version import __version__

if TYPE_CHECKING:
    from docdecoder.api import Change, Finding, Translation, Translator
    from docdecoder.features.context import Feature, Wish
    from docdecoder.features.factors import PairFactor, WordFactor

__all__ = [
    "Change",
    "DocdecoderError",
    "Feature",
    "Finding",
    "PairFactor",
    "Translation",
    "Translator",
    "Wish",
    "WordFactor",
    "__version__",
]

# Imported on first use, so that the command line starts without numba.
_MODULES = {
    **dict.fromkeys(("Change", "Finding", "Translation", "Translator"), "api"),
    **dict.fromkeys(("Feature", "Wish"), "features.context"),
    **dict.fromkeys(("PairFactor", "WordFactor"), "features.factors"),
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'docdecoder' has no attribute '{name}'")
    return getattr(import_module(f"docdecoder.{_MODULES[name]}"), name)
