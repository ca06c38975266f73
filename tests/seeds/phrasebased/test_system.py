import gzip
import math
import shutil

import pytest

from docdecoder.core.errors import InputError, ModelError, UsageError
from docdecoder.core.locations import cache_root
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.seeds.phrasebased.system import load_system

ONES = "1 1 1 1"


def _options(space):
    options = space.problem.options
    return [
        (start, end, " ".join(space.words(option)))
        for option, (start, end) in enumerate(zip(options.start, options.end, strict=True))
    ]


def _best(space):
    return space.translation(space.best(0))


def test_a_word_with_no_translation_of_its_own_is_copied(make_system):
    system = make_system([f"New York ||| NY ||| {ONES}", f"New ||| neuf ||| {ONES}"])
    space = system.space([["New", "York", "R&D"]])
    assert _options(space) == [(0, 1, "neuf"), (0, 2, "NY"), (1, 2, "York"), (2, 3, "R&D")]
    assert _best(space).marked == "NY |0-1| R&D |2-2|"
    assert space.feature_values([space.best(0)])["UnknownWordPenalty0"] == -100


def test_a_document_that_the_table_knows_nothing_of(make_system):
    system = make_system(
        [f"a ||| x ||| {ONES}"], reordering_table=["a ||| x ||| 1 1 1 1 1 1"], bilingual_model={}
    )
    assert _best(system.space([["<s>", "|||", "LCPRONOUN-SG"]], hypotheses=[["b"]])).words == [
        "<s>",
        "|||",
        "LCPRONOUN-SG",
    ]
    assert system.space([]).beam_search() == []


def test_a_protected_token_is_copied_at_no_cost(make_system):
    system = make_system([f"a ||| x ||| {ONES}", f"a a ||| y ||| {ONES}"])
    space = system.space([["a", "a", "a", "a"]], protected={(0, 2)})
    assert _options(space) == [(0, 1, "x"), (0, 2, "y"), (1, 2, "x"), (2, 3, "a"), (3, 4, "x")]
    assert space.feature_values([space.best(0)])["UnknownWordPenalty0"] == 0


def test_the_table_limit_counts_the_word_model_and_spares_hypotheses(make_system):
    table = [f"a ||| {word} ||| {p} 1 1 1" for word, p in zip("xyz", (0.9, 0.8, 0.1), strict=True)]
    model = {"x": (-1, 0), "y": (-4, 0), "z": (-1, 0)}
    system = make_system(table, model, edit={"table-limit=20": "table-limit=2"})
    assert [words for *_, words in _options(system.space([["a"]]))] == ["x", "z"]
    assert [words for *_, words in _options(system.space([["a"]], {"LM0": 0}))] == ["x", "y"]
    assert system.space([["a"]], hypotheses=[["y"]]).state_from_segmentation(0, ["y"]) == [2]


@pytest.mark.parametrize("in_table", ["'", "&apos;"])
@pytest.mark.parametrize("in_model", ["'", "&apos;"])
def test_escaped_and_plain_files_mix(make_system, in_table, in_model):
    system = make_system([f"{in_table}s ||| l{in_table} ||| {ONES}"], {f"l{in_model}": (-2, 0)})
    space = system.space([["'s"]])
    assert _best(space).words == ["l'"]
    assert system.spell(["l'", "d'", "a"]) == [f"l{in_table}", f"d{in_table}", "a"]
    assert space.feature_values([[0]])["LM0"] == pytest.approx(-3.3 * math.log(10))


def test_placeholders_become_pronouns_that_only_the_bilingual_model_tells_apart(make_system):
    table = [f"{word} ||| LCPRONOUN-SG ||| {ONES} ||| 0-0" for word in ("it", "she", "he")]
    model = {"LCPRONOUN-SG": (-1, 0)}
    space = make_system(table, model).space([["it", "she", "he"]])
    assert _options(space) == [(0, 1, "il"), (0, 1, "elle"), (1, 2, "elle"), (2, 3, "il")]
    assert _best(space).words == ["il", "elle", "il"]
    assert space.feature_values([[0]]) == space.feature_values([[1]])
    assert space.feature_values([[0]])["LM0"] == pytest.approx(-2.3 * math.log(10))
    assert space.state_from_segmentation(0, ["LCPRONOUN-SG"] * 3) == [0, 2, 3]

    bilingual = {"il|it": (-2, 0), "elle|it": (-1, 0)}
    assert _best(make_system(table, model, bilingual_model=bilingual).space([["it"]])).words == [
        "elle"
    ]


def test_si_is_elided_to_suit_the_pronoun(make_system):
    space = make_system([f"if it ||| s&apos; LCPRONOUN-SG ||| {ONES}"]).space([["if", "it"]])
    assert [space.translation(path).words for path in space.nbest(0, 2)] == [
        ["s'", "il"],
        ["si", "elle"],
    ]


def test_an_extra_model_sees_real_pronouns(make_system, write_system):
    extra = load_ngram_model(write_system([], {"elle": (-1, 0)}) / "word_model")
    system = make_system([f"it ||| LCPRONOUN-SG ||| {ONES}"])
    space = system.space([["it"]], {"lm": 0.3}, extra_models={"lm": extra})
    assert _best(space).words == ["elle"]
    assert space.feature_values([space.best(0)])["lm"] == pytest.approx(extra.score(["elle"]))


def test_links_are_the_tables_or_else_diagonal(make_system):
    table = [f"b c ||| y x ||| {ONES} ||| 0-1 1-0 ||| 1 1 1 |||", f"d e ||| z w ||| {ONES} ||| 3 4"]
    translation = _best(make_system(table).space([list("abcde")]))
    assert translation.links == [(0, 0), (1, 2), (2, 1), (3, 3), (4, 4)]


def test_a_phrase_may_have_no_words(make_system):
    space = make_system([f"a |||  ||| {ONES}", f"b ||| y ||| {ONES}"]).space([["a", "b"]])
    assert _best(space).marked == "|0-0| y |1-1|"
    assert space.state_from_segmentation(0, ["y"]) == [0, 1]


@pytest.mark.parametrize(
    "text", ["1", "0.25", ".5", "2.718", "4.25563e-06", "1E+2", "3.", "0", "1e-99"]
)
def test_scores_are_floored_natural_logs(make_system, text):
    space = make_system([f"a ||| x ||| {text} 1 1 1"]).space([["a"]])
    expected = math.log(max(float(text), math.exp(-100)))
    assert space.feature_values([[0]])["TranslationModel0.1"] == pytest.approx(expected, abs=1e-5)


def test_lines_may_come_in_any_order_and_across_blocks(make_system):
    filler = [f"f{number} ||| x ||| {ONES}" for number in range(70_000)]
    table = [f"a ||| x ||| {ONES}", "", *filler, f"a\t|||\ty ||| {ONES} \r"]
    assert _options(make_system(table).space([["a", "f69999"]])) == [
        (0, 1, "x"),
        (0, 1, "y"),
        (1, 2, "x"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a x 1 1 1 1", "expected 'source"),
        ("a ||| x", "expected 'source"),
        ("a ||| x ||| 1 1 1", "expected 4 probabilities"),
        ("a ||| x ||| 1 1 1 1 2.718", "expected 4 probabilities"),
        *(
            (f"a ||| x ||| 1 1 1 {n}", "not a probability")
            for n in ["-1", "nan", "0,5", ".", "1e", "1e999"]
        ),
        *(
            (f"a ||| x ||| {ONES} ||| {link}", "word link")
            for link in ["0-1", "1-0", "0-", "-0", "0-0x"]
        ),
        (f"{'a ' * 256}||| x ||| {ONES}", "more than 255 words"),
    ],
)
def test_a_bad_line_is_refused_with_its_number(make_system, line, cause):
    with pytest.raises(InputError, match=f"phrase_table:3: .*{cause}"):
        make_system([f"a ||| x ||| {ONES}", "", line])


def test_an_empty_table_is_refused(make_system):
    with pytest.raises(InputError, match="empty"):
        make_system([""])


def test_a_table_is_compiled_once_and_again_when_it_changes(write_system, caplog):
    caplog.set_level("INFO", "docdecoder")
    shutil.rmtree(cache_root() / "tables", ignore_errors=True)
    folder = write_system([f"a ||| x ||| {ONES}"])
    first = load_system(folder)
    assert load_system(folder / "moses.ini").signature == first.signature
    assert caplog.text.count("compiling") == 1

    (folder / "phrase_table").write_bytes(gzip.compress(f"a ||| new ||| {ONES}".encode()))
    second = load_system(folder)
    assert _best(second.space([["a"]])).words == ["new"]
    assert second.signature != first.signature

    (compiled,) = (cache_root() / "tables").glob("*/scores")
    compiled.write_bytes(b"")
    with pytest.raises(ModelError, match="damaged"):
        load_system(folder)


def test_a_weight_that_would_overflow_is_refused(make_system):
    with pytest.raises(UsageError, match="LM0"):
        make_system([f"a ||| x ||| {ONES}"]).space([["a"]], {"LM0": 1e308})
