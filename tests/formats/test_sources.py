import pytest

from docdecoder.core.errors import InputError
from docdecoder.formats.sources import open_source, source_from_text


@pytest.mark.parametrize(
    "suffix", ["ttml", "xcstrings", "ipynb", "arb", "svg", "ts", "json", "css"]
)
def test_other_structured_files_are_refused_by_name(save, suffix):
    with pytest.raises(InputError, match=f".{suffix} files are not supported"):
        open_source(save("Hello.", f"a.{suffix}"))


@pytest.mark.parametrize("text", ['{"a": "Hello."}', '<?xml version="1.0"?><a/>'])
def test_structure_under_an_unknown_name_is_refused_unless_a_format_is_named(save, text):
    with pytest.raises(InputError, match="not prose"):
        open_source(save(text, "a.data"))
    assert open_source(save(text, "a.data"), "text").format == "text"


def test_half_a_surrogate_pair_is_refused():
    with pytest.raises(InputError, match=":2: holds half"):
        source_from_text("a\n\ud83d")
