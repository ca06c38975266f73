import pytest

from docdecoder.core.errors import InputError
from docdecoder.seeds.phrasebased.classes import read_classes
from docdecoder.seeds.phrasebased.settings import read_settings


def test_our_own_folder(write_system):
    settings = read_settings(write_system([], class_model={}, classes=[]))
    assert settings.languages == ("en", "fr")
    assert settings.distortion_limit == 6
    assert settings.weights["TranslationModel0.4"] == 0.2
    assert [feature.name for feature in settings.features if not feature.tunable] == [
        "UnknownWordPenalty0"
    ]


def test_the_defaults_are_those_of_moses(tmp_path):
    for name in ("table.gz", "lm"):
        (tmp_path / name).touch()
    (tmp_path / "moses.ini").write_text(
        "[threads]\n4\n[feature]\nUnknownWordPenalty\n"
        "PhraseDictionaryMemory num-features=2 path=table # a comment\n"
        "KENLM path=lm\nKENLM name=Big path=lm\nKENLM path=lm\n"
        "[weight]\nPhraseDictionaryMemory0= 1 2\nKENLM0= 3\nBig= 4\nKENLM1=\t5\n",
        encoding="utf-16",
    )
    settings = read_settings(tmp_path)
    assert settings.weights == {
        "UnknownWordPenalty0": 1,
        "PhraseDictionaryMemory0.1": 1,
        "PhraseDictionaryMemory0.2": 2,
        "KENLM0": 3,
        "Big": 4,
        "KENLM1": 5,
    }
    table = settings.features[1]
    assert (table.files["path"], table.table_limit) == (tmp_path / "table.gz", 20)
    assert (settings.distortion_limit, settings.languages) == (-1, None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version=1", "version=2", ":2: system version 2 is newer"),
        ("[docdecoder]", "hello", ":1: not a moses.ini"),
        ("Distortion name", "OpSequenceModel name", ":19: the feature OpSequenceModel is not"),
        ("DictionaryMemory", "DictionaryCompact", "PhraseDictionaryCompact .* text table"),
        ("wbe-msd", "hier-mslr", "type hier-mslr-bidirectional-fe-allff is not supported"),
        ("name=LM0", "name=LM0 factor=1", "KENLM with factor=1 is not supported"),
        ("name=LM0", "LM0", "expected key=value"),
        ("name=LM0", "name=Distortion0", "two features are named Distortion0"),
        ("PhrasePenalty name", "WordPenalty name", "a second WordPenalty"),
        ("0 T 0", "0 T 0\n0 G 0", r"\[mapping\] 0 G 0 is not supported"),
        ("[mapping]", "[xml-input]", r":9: \[xml-input\] is not supported"),
        ("[mapping]", "[ttable-file]", "convert-moses-ini-to-v2"),
        ("]\n6", "]\nsix", "'six' is not a whole number"),
        ("path=word_model", "path=elsewhere", "no such file: .*elsewhere"),
        ("path=word_model", "", "path= is missing"),
        ("num-features=4", "num-features=0", "num-features=0 is not supported"),
        ("num-features=4", "num-features=5", "TranslationModel0 needs 5 weights, not 4"),
        ("LM0= 0.5", "LM0= nan", "finite numbers"),
        ("LM0= 0.5", "LM0= 0,5", "finite numbers"),
        ("LM0= 0.5", "LM1= 0.5", "a weight for 'LM1'"),
        ("LM0= 0.5", "", "LM0 has no weight"),
        ("PhraseDictionaryMemory", "#", "no PhraseDictionaryMemory"),
    ],
)
def test_refusals_name_their_cause(write_system, old, new, message):
    with pytest.raises(InputError, match=message):
        read_settings(write_system([], reordering_table=[], edit={old: new}))


def test_a_folder_without_settings(tmp_path):
    with pytest.raises(InputError, match=r"no moses\.ini"):
        read_settings(tmp_path)


@pytest.mark.parametrize("text", ["le\t01\n\n1 000\t10\n", "01\tle\t7\n10\t1 000\t2\n"])
def test_mkcls_and_brown_classes(tmp_path, text):
    (tmp_path / "classes").write_text(text.replace(" ", "\u00a0"), encoding="utf-8")
    assert read_classes(tmp_path / "classes") == {"le": "01", "1\u00a0000": "10"}


def test_bad_classes(tmp_path):
    (tmp_path / "classes").write_text("le\t1\nalone\n")
    with pytest.raises(InputError, match="classes:2"):
        read_classes(tmp_path / "classes")
