import huggingface_hub
import pytest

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
