"""Converting an NMT model for CTranslate2, once, into the user's cache."""

import logging
import shutil
from pathlib import Path

from docdecoder.core.conversion import cache_name, original_folder, run_converter
from docdecoder.core.locations import cache_root, cached_folder
from docdecoder.seeds.nmt.families import model_type

_log = logging.getLogger(__name__)

_CACHE_FOLDER = "nmt-1"
_KEPT_FILES = ("config.json", "tokenizer.json", "*.spm", "*.model")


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
