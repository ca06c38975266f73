import pytest

from docdecoder.core.errors import UsageError
from docdecoder.search.settings import SearchSettings


def test_a_table_sets_what_it_names():
    settings = SearchSettings.from_table({"steps": 8, "proportions": {"resegment": 2}})
    assert settings == SearchSettings(steps=8, proportions={"resegment": 2})


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"step": 1}, "did you mean 'steps'"),
        ({"steps": -1}, "steps must be a whole number"),
        ({"steps": 1.5}, "steps must be a whole number"),
        ({"steps": True}, "steps must be a whole number"),
        ({"temperature": float("nan")}, "temperature must be"),
        ({"decay": 1.1}, "decay must be a number from 0 to 1"),
        ({"patience": 0}, "patience must be"),
        ({"informed": "yes"}, "true or false"),
        ({"proportions": [1]}, "must be a table"),
        ({"proportions": {"swap-phrase": 1}}, "did you mean 'swap-phrases'"),
        ({"proportions": {"resegment": 0}}, "at least one"),
    ],
)
def test_bad_settings_are_refused(table, message):
    with pytest.raises(UsageError, match=message):
        SearchSettings.from_table(table)
