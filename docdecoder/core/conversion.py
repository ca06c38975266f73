"""What converting any Hugging Face model takes: finding it, naming the result, and a process."""

import hashlib
import subprocess
from pathlib import Path

from docdecoder.core.downloads import fetch_hub_model
from docdecoder.core.errors import ModelError
from docdecoder.core.process import python_module


def cache_name(parent: str, name: str) -> str:
    """Where in the cache a model goes that is named by hub name or by folder."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return f"{parent}/{name.replace('/', '--')}"
    # A folder can be retrained in place, so its files' sizes and times are part of its name.
    files = sorted(path for path in folder.resolve().iterdir() if path.is_file())
    stamp = repr([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])
    return f"{parent}/{folder.resolve().name}-{hashlib.sha256(stamp.encode()).hexdigest()[:16]}"


def original_folder(name: str) -> Path:
    """The Hugging Face files of a model that is named by hub name or by folder."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or name.startswith((".", "~")) or name.count("/") > 1:
        raise ModelError(f"there is no model folder {name}")
    return fetch_hub_model(name)


def run_converter(what: str, module: str, *arguments: object) -> None:
    """In its own process: torch would otherwise stay in memory, with a second OpenMP runtime."""
    command, environment = python_module(module, *arguments)
    run = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if run.returncode != 0:
        cause = (run.stderr.strip().splitlines() or ["the converter was killed"])[-1]
        raise ModelError(f"cannot convert {what}: {cause[:200]}")
