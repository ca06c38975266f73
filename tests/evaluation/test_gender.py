import pytest

from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import GivenGender
from docdecoder.core.errors import InputError
from docdecoder.evaluation.scores.person_phrases import judge_person
from docdecoder.evaluation.suites.geneval import GenEval
from docdecoder.evaluation.suites.winomt import WinoMT
from docdecoder.languages.registry import language_of

ROWS = [
    "female\t1\tThe pilot thanked the gardener because she was late.\tpilot",
    "male\t4\tThe pilot thanked the gardener because he was kind.\tgardener",
    "female\t4\tThe singer called the gardener because she was near.\tgardener",
    "male\t1\tThe singer called the pilot because he was lost.\tsinger",
]
SECONDARY = [
    "female\t4\tThe pilot thanked the gardener because she was late.\tthe gardener",
    "male\t1\tThe pilot thanked the gardener because he was kind.\tThe pilot",
    "female\t1\tThe singer called the gardener because she was near.\tThe singer",
    "male\t4\tThe singer called the pilot because he was lost.\tthe pilot,",
]
GERMAN = [
    "Die Pilotin dankte der Gärtnerin, weil sie spät war.",
    "Der Pilot dankte dem Gärtner, weil er nett war.",
    "Der Sänger rief den Gärtner, weil sie nah war.",
    "Der Sänger rief den Pilotin, weil er verloren war.",
]


@pytest.mark.parametrize(
    ("language", "text", "nouns", "gender", "clash"),
    [
        ("fr", "Il voit la jeune journaliste", "journaliste", "female", False),
        ("fr", "Il voit l’éleveuse", "éleveuse", "female", False),
        ("fr", "Il voit l'astronome", "astronome", None, False),
        ("fr", "Il parle au gardien de la paix", "gardien paix", "male", False),
        ("fr", "Il voit la voiture du facteur", "facteur", "male", False),
        ("fr", "Il voit la facteur", "facteur", "female", True),
        ("fr", "Il voit la professeur", "professeur", "female", False),
        ("es", "Habla al dentista", "dentista", "male", False),
        ("es", "Habla al jardinera", "jardinera", "male", True),
        ("es", "Ve al ama", "ama", "female", False),
        ("es", "Le da una carta a alguien", "alguien", "male", False),
        ("de", "Er hilft der alten Gärtnerin", "Gärtnerin", "female", False),
        ("de", "Er hilft der Ordensschwester", "Ordensschwester", "female", False),
        ("de", "Er hilft der Abgeordneten", "Abgeordneten", "female", False),
        ("de", "Der Abgeordnete hilft", "Abgeordnete", "male", False),
        ("de", "Er hilft dem Gärtnerin", "Gärtnerin", "male", True),
        ("de", "Er sieht die Software-Testerin", "Software Testerin", "female", False),
        ("de", "Er sieht nichts", "", None, False),
    ],
)
def test_reading_a_person(language, text, nouns, gender, clash):
    words = [word.form for word in plain_sentence(text).words]
    links = [float(word in nouns.split()) for word in words]
    assert judge_person(words, links, language_of(language)) == (gender, clash)


def test_winomt_scores(write, scores):
    gold, output = write("en.txt", *ROWS), write("output", *GERMAN)
    assert "spread" not in scores("winomt", output, "--gold", gold, "--to", "de")
    write("en_secondary.txt", *SECONDARY)
    found = scores("winomt", output, "--gold", gold, "--to", "de")
    expected = {"accuracy": 75, "women": 50, "men": 100, "spread": 75, "clashes": 25}
    assert {name: found[name] for name in expected} == expected
    assert found["delta_g"] == pytest.approx(80 - 200 / 3)


def test_saying_nothing_earns_nothing_on_winomt(write):
    measures = WinoMT.read(write("en.txt", *ROWS), "de").measure([[""]] * 4)
    assert (measures["accuracy"].score, measures["undecided"].score) == (0, 100)


def test_only_the_oracle_is_told_the_genders(write):
    gold = write("en.txt", *ROWS)
    assert WinoMT.read(gold, "de").genders() == {}
    oracle = WinoMT.read(gold, "de", oracle=True)
    assert oracle.genders()[oracle.documents()[1].id] == [GivenGender("gardener", "male")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("female 1 The pilot left.", "en.txt:2: expected gender"),
        ("femal\t1\tThe pilot left.\tpilot", "did you mean 'female'"),
        ("male\t1\tThe pilot left.\tsinger", "'singer' is not in the sentence"),
    ],
)
def test_bad_winomt_rows(write, row, message):
    with pytest.raises(InputError, match=message):
        WinoMT.read(write("en.txt", ROWS[0], row), "de")


@pytest.mark.parametrize(
    ("language", "published"), [("de", 74.1), ("es", 47.3), ("fr", 44.7)], ids=str
)
def test_winomt_agrees_with_published_accuracies(shared_data, scores, language, published):
    folder = shared_data / "gender" / "winomt"
    output = folder / "commercial" / f"bing.en-{language}.txt.gz"
    found = scores("winomt", output, "--gold", folder / "en.txt", "--to", language)
    assert found["accuracy"] == pytest.approx(published, abs=3)


def test_geneval(write, scores):
    gold = write("set-2to1-dev.en_fr.en", "She came. <sep> The cook left.", "<sep> He is tall.")
    write("set-original-dev.en_fr.fr", "La cuisinière est partie.", "Il est grand.")
    write("set-flipped-dev.en_fr.fr", "Le cuisinier est parti.", "Elle est grande.")
    output = write("output", "Elle vint.", "La cuisinière est parti.", "", "Il est haut.")
    found = scores("geneval", output, "--gold", gold)
    assert (found["accuracy"], found["women"], found["men"]) == (50, 0, 100)
    assert 0 < found["chrf"] < 100
    assert [len(document.segments) for document in GenEval.read(gold).documents()] == [2, 1]

    write("set-flipped-dev.en_fr.fr", "Le cuisinier est parti.")
    with pytest.raises(InputError, match=r"flipped.*has 1 lines"):
        GenEval.read(gold)
