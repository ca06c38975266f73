import pytest
import typer
from typer.testing import CliRunner

from docdecoder.cli.tune import tune
from docdecoder.errors import InputError, UsageError
from docdecoder.features.profiles import load_profile
from docdecoder.phrasebased.layout import write_settings
from docdecoder.phrasebased.system import load_system

ARPA = "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-1 </s>\n-1 <unk>\n\n\\end\\\n"
RIGHT = {"one": "un", "two": "deux", "three": "trois", "four": "quatre", "five": "l&apos;as"}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A system whose first table column is right, and whose other three mislead."""
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    lines = [f"{source} ||| {target} ||| 0.9 0.2 0.2 0.2" for source, target in RIGHT.items()]
    lines += [f"{source} ||| faux ||| 0.1 0.8 0.8 0.8" for source in RIGHT]
    (tmp_path / "table").write_text("\n".join(lines))
    (tmp_path / "lm").write_text(ARPA)
    write_settings(tmp_path, ("en", "fr"), phrase_table="table", word_model="lm")
    (tmp_path / "dev.en").write_text("one two three four\n\nfive four three two\n")
    (tmp_path / "dev.fr").write_text("un deux trois quatre\n\nl&apos;as quatre trois deux\n")
    return tmp_path


def _run(*more):
    app = typer.Typer()
    app.command()(tune)
    arguments = [
        "dev.en",
        "--ref",
        "dev.fr",
        "--system",
        ".",
        "--tokenized",
        "-o",
        "tuned.toml",
        *more,
    ]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_the_tuned_profile_translates_the_development_set(folder):
    assert "BLEU 100.00" in _run("--weight", "PhrasePenalty0=0").stderr
    weights = load_profile(folder / "tuned.toml").weights
    assert (weights["PhrasePenalty0"], weights["UnknownWordPenalty0"]) == (0, 1)
    space = load_system(folder).space([["two", "one", "five"]], weights)
    assert space.translation(space.best(0)).words == ["deux", "un", "l'as"]


def test_the_profile_is_the_same_at_any_thread_count(folder):
    for side in (folder / "dev.en", folder / "dev.fr"):
        side.write_text(side.read_text() * 30)
    _run("--threads", "1")
    first = (folder / "tuned.toml").read_text()
    _run("--threads", "3")
    assert (folder / "tuned.toml").read_text() == first


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["--weight", "LM=1"], UsageError, "did you mean 'LM0'"),
        (["--to", "de"], UsageError, "translates into 'fr'"),
        (["-o", "missing/tuned.toml"], InputError, "cannot write"),
    ],
)
def test_bad_options(folder, arguments, error, message):
    with pytest.raises(error, match=message):
        _run(*arguments)
    assert not (folder / "tuned.toml").exists()


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("un\n", "has 3 lines, but dev.fr has 1"),
        ("\n\n\n", "no line has both"),
        ("\n\n" + "un " * 1001, "dev.fr:3: over 1,000 tokens"),
    ],
)
def test_bad_references(folder, reference, message):
    (folder / "dev.fr").write_text(reference)
    with pytest.raises(InputError, match=message):
        _run()
