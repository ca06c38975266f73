import pytest

from docdecoder.core.errors import InputError
from docdecoder.evaluation.scores.bitext import read_linked
from docdecoder.evaluation.scores.pronouns import apt, autoprf, autoprf_details
from docdecoder.languages.registry import language_of
from docdecoder.languages.scoring import AptSettings

SOURCE = ["The car is here.", "It is red.", "I like the car.", "", "They sold a car."]
REFERENCE = [
    "La voiture est ici.",
    "Elle est rouge.",
    "J'aime la voiture.",
    "",
    "Ils ont vendu un véhicule.",
]
WORSE = ["La voiture est ici.", "Il est rouge.", "J'aime le véhicule.", "", REFERENCE[-1]]


def test_raw_text_against_a_baseline(write, scores, printed):
    reference = write("reference.txt", *REFERENCE)
    command = ["translation", reference, "--source", write("source.txt", *SOURCE)]
    command += ["--reference", reference, "--to", "fr", "--baseline", write("worse", *WORSE)]
    found = scores(*command)
    assert (found["items"], found["apt"], found["autoprf"]) == (4, 100, 100)
    assert found["inconsistent_terms"] == 0  # the other word for car is in another document
    baseline = found["baseline"]
    assert baseline["apt"]["score"] == baseline["inconsistent_terms"]["score"] == 50
    assert baseline["chrf"]["low"] <= baseline["chrf"]["delta"] <= baseline["chrf"]["high"]
    assert (baseline["apt_equal"], baseline["apt_different"]) == ({"score": 1}, {"score": 1})
    assert baseline["autoprf_precision"]["score"] == baseline["autoprf_recall"]["score"] == 50
    assert "95% interval" in printed(*command, "--resample", "document")


def test_apt_cases_and_autoprf_counts(write):
    source = write("source", *["It works"] * 6)
    references = read_linked(
        source,
        write("reference", "ça va", "c' est", "elle va", "il va", "va", "va"),
        write("reference-links", "0-0", "0-0", "0-0 0-1", "0-0", "", ""),
    )
    outputs = read_linked(
        source,
        write("output", "Cela va", "il est", "il va", "va", "il va", "va"),
        write("output-links", "0-0", "0-0", "0-0 0-1", "", "0-0", ""),
    )
    measure = apt(outputs, references, language_of("fr").apt)
    assert measure.statistics.argmax(axis=1).tolist() == [0, 1, 2, 3, 4, 5]
    assert measure.score == 25
    assert autoprf(outputs, references).statistics.sum(axis=0).tolist() == [1, 5, 5]
    details = autoprf_details(autoprf(outputs[:4], references[:4]))
    assert [one.score for one in details.values()] == [25, 20]


@pytest.mark.parametrize(
    ("links", "message"),
    [(["0:0"], "links:1: '0:0' is not"), (["0-2"], "past a sentence's end"), ([], "has 0 lines")],
)
def test_bad_links(write, links, message):
    with pytest.raises(InputError, match=message):
        read_linked(write("source", "a b c"), write("target", "x y"), write("links", *links))


def test_autoprf_equals_the_original_scorer(shared_data):
    folder = shared_data / "discomt" / "autoprf-example"
    outputs, references = (
        read_linked(*(folder / f"{name}.{part}.gz" for part in ("en", "fr", "en-fr.alig")))
        for name in ("mt-output", "pronoun-test.tok")
    )
    assert autoprf(outputs, references).statistics.sum(axis=0).tolist() == [626, 1961, 1828]


def test_apt_equals_the_original_scorer(shared_data, scores):
    folder = shared_data / "discomt" / "apt-example"
    source, pronouns = folder / "china.low.es", folder / "list_es"
    output = folder / "china.low.en", folder / "china.symal"
    reference = folder / "china.low.en.ref", folder / "china.ref.symal"
    found = scores(
        *("translation", output[0], "--source", source, "--reference", reference[0], "--to", "en"),
        *("--links", reference[1], "--links", output[1], "--pronouns", pronouns),
    )
    assert found["apt"] == pytest.approx(40)

    settings = AptSettings((folder / "list_en").read_text().lower().split(), other_is_equal=True)
    pairs = read_linked(source, *output), read_linked(source, *reference)
    measure = apt(*pairs, settings, pronouns.read_text(encoding="utf-8").split())
    assert measure.statistics.sum(axis=0).tolist() == [60, 0, 20, 10, 2, 3]
