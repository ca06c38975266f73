import pytest

from docdecoder.pipeline.profiles import load_profile
from docdecoder.seeds.phrasebased.layout import write_settings
from docdecoder.seeds.phrasebased.system import load_system

ARPA = "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-1 </s>\n-1 <unk>\n\n\\end\\\n"
RIGHT = {"one": "un", "two": "deux", "three": "trois", "four": "quatre", "five": "l&apos;as"}
TUNE = ("tune", "dev.en", "--ref", "dev.fr", "--system", ".", "--tokenized", "-o", "tuned.toml")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A system whose first table column is right, and whose other three mislead."""
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    lines = [f"{source} ||| {target} ||| 0.9 0.2 0.2 0.2" for source, target in RIGHT.items()]
    lines += [f"{source} ||| faux ||| 0.1 0.8 0.8 0.8" for source in RIGHT]
    (tmp_path / "table").write_text("\n".join(lines))
    (tmp_path / "lm").write_text(ARPA)
    write_settings(tmp_path, ("en", "fr"), phrase_table="table", word_model="lm")
    (tmp_path / "dev.en").write_text("one two three four\n\nfive four three two\n")
    (tmp_path / "dev.fr").write_text("un deux trois quatre\n\nl&apos;as quatre trois deux\n")
    return tmp_path


def test_the_tuned_profile_translates_the_development_set(cli, folder):
    assert "BLEU 100.00" in cli(*TUNE, "--weight", "PhrasePenalty0=0").err
    weights = load_profile(folder / "tuned.toml").weights
    assert (weights["PhrasePenalty0"], weights["UnknownWordPenalty0"]) == (0, 1)
    space = load_system(folder).space([["two", "one", "five"]], weights)
    assert space.translation(space.best(0)).words == ["deux", "un", "l'as"]


def test_the_scale_is_fixed_by_tuning(cli, folder):
    cli(*TUNE)
    profile = load_profile(folder / "tuned.toml")
    assert profile.scale == abs(profile.weights["LM0"])
    cli(*TUNE, "--weight", "LM0=0")
    assert 0 < load_profile(folder / "tuned.toml").scale <= 0.5


def test_the_profile_is_the_same_at_any_thread_count(cli, folder):
    for side in (folder / "dev.en", folder / "dev.fr"):
        side.write_text(side.read_text() * 30)
    cli(*TUNE, "--threads", "1")
    first = load_profile(folder / "tuned.toml").weights
    cli(*TUNE, "--threads", "3")
    assert load_profile(folder / "tuned.toml").weights == first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--weight", "LM=1"], "did you mean 'LM0'"),
        (["--to", "de"], "translates into 'fr'"),
        (["-o", "missing/tuned.toml"], "cannot write"),
    ],
)
def test_bad_options(cli, folder, arguments, message):
    run = cli(*TUNE, *arguments)
    assert run.code != 0
    assert message in run.err
    assert not (folder / "tuned.toml").exists()


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("un\n", "has 3 lines, but dev.fr has 1"),
        ("\n\n\n", "no line has both"),
        ("\n\n" + "un " * 1001, "dev.fr:3: over 1,000 tokens"),
    ],
)
def test_bad_references(cli, folder, reference, message):
    (folder / "dev.fr").write_text(reference)
    assert message in cli(*TUNE).err
