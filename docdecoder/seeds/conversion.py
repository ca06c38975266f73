"""Converting a Hugging Face model for CTranslate2, once, into the user's cache."""

import hashlib
import logging
import shutil
import subprocess
import sys
from pathlib import Path

from docdecoder.errors import ModelError
from docdecoder.models.downloads import fetch_hub_model
from docdecoder.models.locations import cache_root, cached_folder
from docdecoder.seeds.families import model_type

_log = logging.getLogger(__name__)

_KEPT_FILES = ("config.json", "tokenizer.json", "*.spm", "*.model")


def _cache_name(name: str) -> str:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return f"nmt-1/{name.replace('/', '--')}"
    # A folder can be retrained in place, so its files' sizes and times are part of its name.
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    stamp = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    return f"nmt-1/{folder.resolve().name}-{hashlib.sha256(stamp.encode()).hexdigest()[:16]}"


def is_converted(name: str) -> bool:
    return (cache_root() / _cache_name(name)).is_dir()


def original_folder(name: str) -> Path:
    """The Hugging Face files of a model that is named by hub name or by folder."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or name.startswith((".", "~")) or name.count("/") > 1:
        raise ModelError(f"there is no model folder {name}")
    return fetch_hub_model(name)


def converted_folder(name: str) -> Path:
    """The int8 model, with the original's settings and tokenizer under `source/`."""

    def convert(folder: Path) -> None:
        original = original_folder(name)
        model_type(original, name)
        _log.info("converting %s for CTranslate2; this happens once", name)
        # In its own process: torch would otherwise stay in memory, with a second OpenMP runtime.
        command = [sys.executable, "-m", "ctranslate2.converters.transformers", "--force"]
        command += ["--model", str(original), "--output_dir", str(folder), "--quantization", "int8"]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if run.returncode != 0:
            cause = (run.stderr.strip().splitlines() or ["the converter was killed"])[-1]
            raise ModelError(f"cannot convert {name}: {cause[:200]}")
        (folder / "source").mkdir()
        for pattern in _KEPT_FILES:
            for path in original.glob(pattern):
                shutil.copyfile(path, folder / "source" / path.name)

    return cached_folder(_cache_name(name), convert)
