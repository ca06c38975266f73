"""Getting an NMT model, and converting it for CTranslate2, once, into the user's cache."""

import logging
import shutil
import time
from contextlib import suppress
from pathlib import Path

from docdecoder.core.conversion import cache_name, original_folder, run_converter
from docdecoder.core.errors import DownloadError
from docdecoder.core.locations import cache_root, cached_folder
from docdecoder.languages.registry import language_of
from docdecoder.seeds.nmt.families import model_type

_log = logging.getLogger(__name__)

_CACHE_FOLDER = "nmt-1"
_KEPT_FILES = ("config.json", "tokenizer*.json", "*.spm", "*.model")
_RETRY_SECONDS = 24 * 3600  # for a default model that could not be downloaded


def is_converted(name: str) -> bool:
    return (cache_root() / cache_name(_CACHE_FOLDER, name)).is_dir()


def converted_folder(name: str) -> Path:
    """The int8 model, with the original's settings and tokenizer under `source/`."""

    def convert(folder: Path) -> None:
        original = original_folder(name)
        model_type(original, name)
        _log.info("converting %s for CTranslate2; this happens once", name)
        flags = ("--force", "--model", original, "--output_dir", folder, "--quantization", "int8")
        run_converter(name, "ctranslate2.converters.transformers", *flags)
        (folder / "source").mkdir()
        for pattern in _KEPT_FILES:
            for path in original.glob(pattern):
                shutil.copyfile(path, folder / "source" / path.name)

    return cached_folder(cache_name(_CACHE_FOLDER, name), convert)


def default_model(language: str, *, retry: bool = False) -> str:
    """The first of the language's models that can be had, ready for use."""
    name, *fallbacks = language_of(language).nmt_models
    refusal = cache_root() / f"{cache_name(_CACHE_FOLDER, name)}.refused"
    is_refused = refusal.exists() and time.time() - refusal.stat().st_mtime < _RETRY_SECONDS
    if retry or not (fallbacks and is_refused) or is_converted(name):
        try:
            converted_folder(name)
            return name
        except DownloadError:
            if not fallbacks:
                raise
    message = "%s cannot be downloaded, so %s is used; 'docdecoder models --fetch %s' tries again"
    _log.warning(message, name, fallbacks[0], language)
    converted_folder(fallbacks[0])
    if retry or not is_refused:
        with suppress(OSError):
            refusal.touch()
    return fallbacks[0]
