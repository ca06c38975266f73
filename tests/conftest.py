import logging
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from docdecoder.core import cache as results
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline import service
from tests.fakes import FakeJudge, FakeSeeder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The public corpora and format samples beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data in ../shared/data")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _fresh_result_cache(tmp_path_factory):
    """Downloads are shared with the user, but results of earlier code must not be."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(results, "_FILE_NAME", tmp_path_factory.mktemp("results") / "results.sqlite")
        yield


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    """Runs the program in this process, so that models load once, inside `tmp_path`."""
    from docdecoder.cli.main import main

    monkeypatch.chdir(tmp_path)
    logger = logging.getLogger("docdecoder")
    for attribute in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger, attribute, getattr(logger, attribute))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["docdecoder", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as end:
            main()
        return Run(end.value.code or 0, *capfd.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write_file


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, untouched, and return its path."""

    def save(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def parse():
    return lambda text: load_analyzer("en").split([text])[0]


@pytest.fixture
def fake_seeder(monkeypatch):
    """It stands in for any NMT model."""
    real, fake = service.open_seeder, FakeSeeder()
    monkeypatch.setattr(
        service,
        "open_seeder",
        lambda choice, cache: fake if choice.kind == "nmt" else real(choice, cache),
    )
    return fake


@pytest.fixture
def fake_judge(monkeypatch):
    """It stands in for the default judge."""
    real, fake = service.open_judge, FakeJudge()
    monkeypatch.setattr(
        service, "open_judge", lambda name, *rest: real(name, *rest) if name else fake
    )
    return fake


@pytest.fixture
def install(monkeypatch, tmp_path):
    """Registers a plug-in as pip would, given its folder and its entry point."""

    def register(folder, name, target):
        info = tmp_path / "site" / f"{name}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[docdecoder.features]\n{name} = {target}\n")
        for path in (folder, info.parent):
            monkeypatch.syspath_prepend(path)
        monkeypatch.delitem(sys.modules, target.partition(":")[0], raising=False)

    return register
