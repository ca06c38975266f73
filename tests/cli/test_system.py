"""`translate --system`, on a system small enough to decode by eye."""

import json
import re

import pytest

from docdecoder.formats.side.nbest import read_nbest
from docdecoder.pipeline.profiles import load_profile
from docdecoder.search.settings import SearchSettings
from docdecoder.seeds.phrasebased.layout import write_settings

TABLE = """\
I ||| J&apos; ||| 1 ||| 0-0
bought ||| ai acheté ||| 1 ||| 0-1
a ||| une ||| 1 ||| 0-0
car ||| voiture ||| 0.9 ||| 0-0
car ||| auto ||| 0.1 ||| 0-0
red ||| rouge ||| 1 ||| 0-0
red car ||| voiture rouge ||| 1 ||| 0-1 1-0
It ||| UCPRONOUN-SG ||| 1 ||| 0-0
is ||| est ||| 1 ||| 0-0
bought 3 ||| ai acheté ||| 1 ||| 0-1
2 ||| deux ||| 1 ||| 0-0
. ||| . ||| 1 ||| 0-0
"""
ARPA = """\
\\data\\
ngram 1=5
ngram 2=1

\\1-grams:
-99 <s>
-1 </s>
-1 <unk>
-1 voiture
-1 rouge

\\2-grams:
-0.1 voiture rouge

\\end\\
"""


@pytest.fixture
def translate(cli, write, tmp_path):
    write("system/table", TABLE.replace("||| 0-", "1 1 1 ||| 0-"))
    write("system/lm", ARPA)
    write_settings(tmp_path / "system", ("en", "fr"), phrase_table="table", word_model="lm")

    def run(text, *arguments, profile="plain"):
        source = write("source.en", text)
        options = ["--format", "lines", "--system", "system", "--profile", profile]
        return cli("translate", source, *options, *arguments)

    return run


def _report(tmp_path):
    return json.loads((tmp_path / "report.json").read_text(encoding="utf-8"))


def test_raw_text_comes_out_as_raw_text(translate, tmp_path):
    run = translate("I bought a red car. It is Zorp.\n\nIt is {a}.\n", "--report", "report.json")
    assert run.out == "J'ai acheté une voiture rouge. Il est Zorp.\n\nIl est {a}.\n"
    report = _report(tmp_path)
    for document in report["documents"]:
        values, weights = document["features"], report["signature"]["weights"]
        total = sum(weights[name] * value for name, value in values.items() if name != "seed")
        assert document["score"] == pytest.approx(total)
        assert document["steps"] == 0  # nothing here is news to the beam


def test_a_number_that_the_best_phrase_drops_is_copied(translate):
    assert translate("I bought 3.\nI bought 2.\n").out == "J'ai acheté 3.\nJ'ai acheté deux.\n"


def test_tokenised_output_is_escaped_as_the_table_is(translate):
    run = translate("I bought &quot; R&D\n", "--tokenized")
    assert run.out == "J&apos; ai acheté &quot; R&amp;D\n"


def test_segmentation(translate):
    run = translate("I bought .\n", "--tokenized", "--segmentation")
    assert run.out == "J&apos; |0-0| ai acheté |1-1| . |2-2|\n"


def test_a_written_nbest_list_can_seed_the_search(translate, write, tmp_path):
    source = "It is .\n\na red car\n"
    translate(source, "--tokenized", "--write-nbest", "nbest")
    first, second = read_nbest(tmp_path / "nbest")
    assert [entry.text for entry in first[:2]] == ["Il est .", "Elle est ."]
    assert second[0].text == "une voiture rouge"

    lines = (tmp_path / "nbest").read_text(encoding="utf-8").splitlines(keepends=True)
    (poor,) = (line for line in lines if "||| une rouge auto |||" in line)
    seeded = "--tokenized", "--nbest", write("poor", lines[0] + poor)
    assert translate(source, *seeded, "--steps", 0).out == "Il est .\n\nune rouge auto\n"
    assert translate(source, *seeded).out == "Il est .\n\nune voiture rouge\n"


def test_a_hypothesis_that_the_table_cannot_make_is_kept(translate, write):
    nbest = write("nbest", "0 ||| une bagnole ||| -1\n")
    assert translate("a car\n", "--tokenized", "--nbest", nbest).out == "une bagnole\n"


def test_a_random_start_reaches_the_beams_translation(translate, tmp_path):
    source = "a red car is a red car . a car is a car\n"
    run = translate(source, "--tokenized", "--start", "random", "--report", "report.json")
    assert run.out == translate(source, "--tokenized").out
    (document,) = _report(tmp_path)["documents"]
    assert document["seed_score"] < document["score"]


def test_the_pronoun_network_fills_the_placeholder(translate, write):
    settings = 'extends = "plain"\nweights.pronoun = 1\nmethod.antecedents = "resolver"\n'
    profile = write("pronoun.toml", settings)
    run = translate("I bought a car.\nIt is red.\n", "--segmentation", profile=profile)
    assert run.out.splitlines()[1] == "Elle |0-0| est |1-1| rouge |2-2| . |3-3|"


@pytest.mark.parametrize("scale", [0.01, 1])
def test_agreement_works_at_any_scale_of_the_systems_weights(translate, write, scale):
    profile = write("own.toml", f"version = 1\n[weights]\nLM0 = {scale}\npronoun = 0\n")
    run = translate("I bought a car.\nIt is red.\n", profile=profile)
    assert run.out == "J'ai acheté une voiture.\nElle est rouge.\n"


def test_the_papers_profile(translate, tmp_path):
    search = SearchSettings.from_table(load_profile("hardmeier2015").search)
    assert (search.steps, search.temperature, search.decay) == (2**25, 1, 0.99999)
    assert sum(share > 0 for share in search.proportions.values()) == 5
    arguments = "--steps", 100_000, "--report", "report.json"
    run = translate("I bought a car.\nIt is red.\n", *arguments, profile="hardmeier2015")
    assert re.fullmatch(r"J'ai acheté une voiture\.\n(Il|Elle) est rouge\.\n", run.out)
    (document,) = _report(tmp_path)["documents"]
    assert document["steps"] == 100_000
    assert document["features"]["pronoun"] < 0


CAR = "I bought a car.\nIt is red.\n"
PRONOUN = 'extends = "plain"\nweights.pronoun = 1\nmethod.antecedents = "resolver"\n'


@pytest.mark.parametrize(
    ("own", "scale"), [("", 0.5), ("weights.LM0 = 0.1", 0.1), ("scale = 2", 2)]
)
def test_the_word_models_weight_moves_no_other(own, scale, translate, write, tmp_path):
    tuned = write("tuned.toml", own)
    child = write("child.toml", "extends = 'tuned.toml'\nweights.LM0 = 0")
    for profile, flags in ((tuned, ()), (tuned, ("--weight", "LM0=0")), (child, ())):
        translate("a car\n", "--report", "report.json", *flags, profile=profile)
        assert _report(tmp_path)["signature"]["weights"]["gender"] == pytest.approx(24 * scale)


def test_greedy_reranks_the_beams_list_without_a_step(translate, write, tmp_path):
    profile = write("greedy.toml", PRONOUN + "method.greedy = true")
    assert "Elle est" in translate(CAR, "--report", "report.json", profile=profile).out
    assert _report(tmp_path)["documents"][0]["steps"] == 0


def test_a_feature_has_no_say_in_how_a_long_sentence_is_cut(translate, tmp_path):
    text = " ".join(["I bought a red car that isn't red and it is a well-known car"] * 9) + ".\n"
    seeds = {
        translate(text, "--segmentation", "--steps", 0, "--weight", f"pronoun={w}").out
        for w in (0, 1)
    }
    assert len(seeds) == 1


def test_without_edits_every_feature_searches_the_phrase_table(translate, write):
    profile = write(
        "own.toml", "extends = 'plain'\nweights.agreement = 12\nmethod.reinflect = false"
    )
    assert "Elle est" in translate(CAR, profile=profile).out


@pytest.mark.parametrize(
    ("factor", "output", "warns"),
    [
        ("WordFactor(place, lambda word: float(word.form == 'auto'))", "une auto\n", False),
        ("SentenceFactor(place, lambda own: float('auto' in own.text))", "une voiture\n", True),
    ],
)
def test_a_plugin_searches_the_phrase_table_or_says_that_it_cannot(
    factor, output, warns, translate, install, write
):
    code = "from docdecoder import *\nplace = WordRef(0, 1)\n"
    code += f"MINE = Feature('mine', '', lambda _: [{factor}])"
    install(write("code/mine.py", code).parent, "mine", "mine:MINE")
    run = translate("a car\n", "--weight", "mine=5")
    assert run.out == output
    assert ("'mine' scores whole sentences" in run.err) == warns


def test_a_feature_that_the_system_has_its_own_of_says_so(translate):
    assert (
        "'word-penalty' has nothing to score"
        in translate("a car\n", "--weight", "word-penalty=1").err
    )


def test_the_network_cannot_flee_to_ce(translate, write):
    # "Elle" is out of reach, and "C'" costs less than the network holds against "Il".
    table = TABLE.replace("UCPRONOUN-SG", "Il") + "It ||| C&apos; ||| 0.9 ||| 0-0\n"
    write("system/table", table.replace("||| 0-", "1 1 1 ||| 0-"))
    assert (
        "Il est"
        in translate(CAR, profile=write("own.toml", PRONOUN + "method.reinflect = false")).out
    )


def test_another_language_than_the_systems_is_refused(translate):
    run = translate("a car\n", "--to", "de")
    assert (run.code, run.out) == (2, "")
    assert "translates into 'fr'" in run.err
