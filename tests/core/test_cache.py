import random
import sqlite3

import huggingface_hub
import pytest

from docdecoder.core import cache as results
from docdecoder.core import downloads
from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import DownloadError, ModelError
from docdecoder.core.locations import cached_folder
from docdecoder.seeds.nmt import conversion as nmt


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def folders(cache):
    return [path.name for path in cache.glob("*/*") if path.is_dir()]


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(RuntimeError("reset"), ModelError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_broken_download_leaves_nothing(failure, seen, cache, monkeypatch):
    async def half(name, folder):
        folder.mkdir()
        (folder / "half").write_text("...")
        raise failure

    monkeypatch.setattr(downloads, "_extract_conda_package", half)
    with pytest.raises(seen):
        downloads.fetch_spacy_pipeline("fr_core_news_md")
    assert folders(cache) == []


def test_what_a_killed_process_left_is_cleared(cache):
    (cache / "kind" / ".name.partial-1").mkdir(parents=True)
    cached_folder("kind/name", lambda folder: None)
    assert folders(cache) == ["name"]


def test_a_half_downloaded_model_is_fetched_again(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: tmp_path)
    with pytest.raises(ModelError, match="run the command again"):
        downloads.fetch_hub_model("some/model")
    assert not downloads.is_hub_model_cached("some/model")
    (tmp_path / "model.safetensors").touch()
    assert downloads.fetch_hub_model("some/model") == tmp_path
    monkeypatch.delattr(huggingface_hub, "snapshot_download")
    assert downloads.is_hub_model_cached("some/model")


def test_only_french_and_german_fall_back(monkeypatch, caplog):
    asked = []

    def convert(name):
        asked.append(name)
        if "opus" in name:
            raise DownloadError(f"{name}: 403")
        cached_folder(nmt.cache_name("nmt-1", name), lambda folder: None)

    monkeypatch.setattr(nmt, "converted_folder", convert)
    assert nmt.default_model("de") == "google-t5/t5-small"
    assert len(caplog.records) == 1
    nmt.default_model("de")
    assert sum("opus" in name for name in asked) == 1  # the refusal is remembered
    nmt.default_model("de", retry=True)
    assert sum("opus" in name for name in asked) == 2
    with pytest.raises(ModelError, match="opus-mt-en-es"):
        nmt.default_model("es")


def test_results_are_computed_once(tmp_path):
    asked = []

    def work(keys):
        asked.extend(keys)
        return [key * 2 for key in keys]

    path = tmp_path / "results"
    assert ResultCache.open(path).compute("double", [1, 2, 1], work) == [2, 4, 2]
    assert ResultCache.open(path).compute("double", [3, 2], work) == [6, 4]
    assert asked == [1, 2, 3]


def test_a_damaged_result_cache_only_costs_time(tmp_path):
    (tmp_path / "results").write_text("not a database, and long enough to be read as a header")
    assert ResultCache.open(tmp_path / "results").compute("same", [5], list) == [5]


def others_may_read(path):
    return bool(path.stat().st_mode & 0o077)


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("is_journal", [False, True])
def test_only_its_owner_may_read_it(exists, is_journal, cache, monkeypatch):
    monkeypatch.setattr(results, "_FILE_NAME", "results")
    if exists or is_journal:
        (cache / "ngram").mkdir(parents=True)
    if exists:  # as a released version left it, and still has it open
        released = sqlite3.connect(cache / "results")
        released.executescript("PRAGMA journal_mode = WAL; CREATE TABLE other (value)")
        for file in cache.glob("results*"):
            file.chmod(0o644)
    opened = ResultCache.open(cache / "results" if is_journal else None)
    opened.put("kind", "key", "A secret sentence.")
    assert opened.get("kind", "key") == "A secret sentence."
    assert [others_may_read(file) for file in cache.glob("results*")] == [False] * 3
    assert is_journal or not others_may_read(cache / "ngram")


def test_a_command_empties_it_and_keeps_the_models(cli, cache, monkeypatch):
    monkeypatch.setattr(results, "_FILE_NAME", "results")
    ResultCache.open().put("kind", "key", random.Random(1).randbytes(200_000).hex())
    for name in ("ngram/v3-2aa7", "tables/0f3c-v1-dbd3", "nmt-1/model"):
        cached_folder(name, lambda folder: (folder / "data").touch())
    assert "holds 0.0 MB" not in cli("cache").out
    assert "holds 0.0 MB" in cli("cache", "--clear").out
    assert folders(cache) == ["model"] and not list(cache.glob("results*"))
    assert ResultCache.open().get("kind", "key") is None


def test_one_in_memory_drops_its_older_half_when_it_is_full(monkeypatch):
    monkeypatch.setattr(results, "_MAX_BYTES_IN_MEMORY", 1)
    held = ResultCache.in_memory()
    held.compute("same", [1, 2, 3, 4], list)
    held.forget_older_than(3600)
    assert [held.get("same", key) for key in (1, 2, 3, 4)] == [None, None, 3, 4]
