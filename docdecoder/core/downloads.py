"""Fetching published models. After the first time, none of this touches the network."""

import errno
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from docdecoder.core.errors import DownloadError, ModelError, first_line
from docdecoder.core.locations import cache_root, cached_folder
from docdecoder.core.threads import run_coroutine

_log = logging.getLogger(__name__)

_SPACY_VERSION = "3.8.0"
_CHANNEL = "conda-forge"
_CHANNEL_VARIABLE = "DOCDECODER_CHANNEL"  # a mirror's URL
_TIMEOUT = 600  # seconds for one request; the largest is of 45 MB
CONJUGATIONS = "mlconjug3-3.10.3"  # only its tables are used; the library itself needs NumPy 1
_RETRY_ADVICE = "check the connection and run the command again"
_SMALL_HUB_FILES = ("*.json", "*.spm", "*.model", "merges.txt", "vocab.txt")
_WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin")


def spacy_cache_name(name: str) -> str:
    return f"spacy/{name}-{_SPACY_VERSION}"


def installed_spacy_pipeline(name: str) -> Path | None:
    """One that pip has installed, if it is the release that our models were trained with."""
    package = find_spec(name)
    folder = (
        package and package.origin and Path(package.origin).with_name(f"{name}-{_SPACY_VERSION}")
    )
    return folder if folder and folder.is_dir() else None


def fetch_spacy_pipeline(name: str) -> Path:
    """The folder that `spacy.load` takes."""

    def download(folder: Path) -> None:
        with _conda_package(
            f"spacy-model-{name}-{_SPACY_VERSION}", f"spaCy's {name}", folder
        ) as files:
            for part in next(files.rglob("config.cfg")).parent.iterdir():
                part.rename(folder / part.name)

    return installed_spacy_pipeline(name) or cached_folder(spacy_cache_name(name), download)


def fetch_conjugations() -> Path:
    """A folder with verbs-CODE.json and conjugation-CODE.json."""

    def download(folder: Path) -> None:
        with _conda_package(CONJUGATIONS, "the verb tables", folder) as files:
            for table in list(files.rglob("conjug_manager/*.json")):
                table.rename(folder / table.name)

    return cached_folder(CONJUGATIONS, download)


@contextmanager
def _conda_package(release: str, title: str, folder: Path) -> Iterator[Path]:
    """`release` is NAME-VERSION. Its files lie in `folder` while the block runs."""
    _log.info("downloading %s", title)
    package = folder / "package"
    try:
        run_coroutine(_extract_conda_package(release, package))
    except Exception as error:  # rattler's errors share no base class
        raise _failure(title, error, _RETRY_ADVICE) from error
    yield package
    shutil.rmtree(package)


async def _extract_conda_package(release: str, folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client, channel = Client(timeout=_TIMEOUT), os.environ.get(_CHANNEL_VARIABLE) or _CHANNEL
    gateway = Gateway(cache_dir=folder / "index", client=client, show_progress=True)
    name, _, version = release.lower().rpartition("-")
    found = await gateway.query([channel], ["noarch"], [f"{name} =={version}"], recursive=False)
    record = max((record for source in found for record in source), key=lambda r: r.build_number)
    await download_and_extract(client, record.url, folder / "files", record.sha256)


def _failure(what: str, error: Exception, advice: str) -> ModelError:
    if os.strerror(errno.ENOSPC) in str(error):  # the downloaders written in Rust give no errno
        return ModelError(f"cannot store {what}: the disk is full")
    return DownloadError(f"cannot download {what} ({first_line(error)}); {advice}")


def fetch_hub_model(name: str) -> Path:
    """A Hugging Face model's folder: its settings, its tokenizer and one copy of its weights."""
    from huggingface_hub import snapshot_download

    if is_hub_model_cached(name):
        return Path(_hub_record(name).read_text(encoding="utf-8"))
    _log.info("downloading %s", name)
    try:
        for weights in _WEIGHT_FILES:
            wanted = [*_SMALL_HUB_FILES, weights]
            # Subfolders hold copies for other runtimes, and "*" matches a slash too.
            folder = Path(snapshot_download(name, allow_patterns=wanted, ignore_patterns="*/*"))
            if any(folder.glob(weights)):
                _hub_record(name).parent.mkdir(parents=True, exist_ok=True)
                _hub_record(name).write_text(str(folder), encoding="utf-8")
                return folder
    except Exception as error:  # the hub's errors come from several HTTP libraries
        raise _failure(name, error, f"if the name is right, {_RETRY_ADVICE}") from error
    raise DownloadError(f"no PyTorch weights came for {name}; if it has any, {_RETRY_ADVICE}")


def is_hub_model_cached(name: str) -> bool:
    record = _hub_record(name)
    return record.is_file() and Path(record.read_text(encoding="utf-8"), "config.json").is_file()


def _hub_record(name: str) -> Path:
    """Names a snapshot once it is whole: the hub's own cache also holds interrupted ones."""
    return cache_root() / "hub" / name.replace("/", "--")
