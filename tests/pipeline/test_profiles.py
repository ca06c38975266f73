import pytest

from docdecoder.core.errors import InputError, UsageError
from docdecoder.features.registry import feature_names
from docdecoder.pipeline.profiles import load_profile, save_profile, shipped_profiles
from docdecoder.search.settings import SearchSettings


@pytest.mark.parametrize("name", shipped_profiles())
def test_a_shipped_profile_is_valid_and_survives_saving(name, tmp_path):
    profile = load_profile(name)
    assert set(profile.weights) <= set(feature_names())
    SearchSettings.from_table(profile.search)
    save_profile(tmp_path / "copy.toml", profile, "two\nlines")
    copy = load_profile(tmp_path / "copy.toml")
    assert (copy.weights, copy.search, copy.method) == (
        profile.weights,
        profile.search,
        profile.method,
    )


def test_a_file_starts_from_the_default(write):
    profile = load_profile(write("mine.toml", "\ufeff[weights]\r\ngender = 2\r\n"))
    assert profile.weights == {**load_profile("default").weights, "gender": 2}


def test_a_file_extends_a_file_beside_it(write):
    write("profiles/base.toml", "extends = 'plain'\nscale = 0.1\n[weights]\nLM0 = 0.2\nterms = 1")
    profile = load_profile(write("profiles/mine.toml", "extends = 'base.toml'\nweights.terms = 3"))
    assert profile.weights == {**load_profile("plain").weights, "LM0": 0.2, "terms": 3}
    assert profile.scale == 0.1


def test_a_profile_runs_on_another_ones_tuned_weights(write):
    tuned, paper = write("tuned.toml", "weights.LM0 = 0.2"), load_profile("hardmeier2015")
    profile = load_profile((tuned, "hardmeier2015"))
    assert profile.weights == {**paper.weights, "LM0": 0.2}
    assert (profile.search, profile.method) == (paper.search, paper.method)
    for names in (("hardmeier2015", tuned), (tuned, "plain", "default")):
        with pytest.raises(UsageError, match="give one --profile, or two"):
            load_profile(names)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[weights]\ngender = nan", ":2: the weight of 'gender' must be a finite"),
        ("[weights]\ngender = 'two'", ":2: the weight"),
        ("\n[wieghts]", ":2: unknown key 'wieghts'; did you mean 'weights'"),
        ("[method]\n\nbaem = 2", ":3: unknown key 'baem'; did you mean 'beam'"),
        ("[method]\nbeam = 0", ":2: 'beam' must be at least 1"),
        ("version = 2", ":1: profile version 2"),
        ("extends = 'plane'", ":1: unknown profile 'plane'; did you mean 'plain'"),
        ("extends = 'lost.toml'", ":1: there is no file"),
        ("extends = 'mine.toml'", ":1: mine.toml extends this profile"),
        ("extends = ['plain']", ":1: 'extends' must name one"),
        ("\nscale = 0", ":2: 'scale' must be a number above 0"),
        ("weights = 3", ":1: 'weights' must be a table"),
        ("\n\n[weights", "not TOML"),
    ],
)
def test_a_bad_profile_names_line_and_cause(text, message, write):
    with pytest.raises(InputError, match=message):
        load_profile(write("mine.toml", text))


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(UsageError, match="did you mean 'default'"):
        load_profile("defualt")
