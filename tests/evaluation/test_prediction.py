import pytest

from docdecoder.core.errors import InputError
from docdecoder.evaluation.scores.prediction import compare_predictions


def test_macro_scores_count_absent_classes(write, scores, printed):
    gold, system = write("gold", "er sie\tx", "\t", "es\tx"), write("system", "er er", "", "es")
    found = scores("prediction", system, "--gold", gold)
    assert found["macro_f"] == pytest.approx((200 / 3 + 100) / 5)
    assert found["macro_recall"] == pytest.approx(200 / 5)
    assert found["confusion"]["sie"]["er"] == 1
    assert "33.33" in printed("prediction", system, "--gold", gold)


def test_significance_by_line_and_by_document(write, scores):
    gold = write("gold", *(f"{label}\t\tit\tREPLACE_0\t0-0" for label in ["il", "elle"] * 20))
    baseline = write("baseline", *["il"] * 20, *["il", "elle"] * 10)
    command = "prediction", gold, "--gold", gold, "--baseline", baseline
    by_line = scores(*command)["baseline"]
    assert by_line["accuracy"]["delta"] == 25
    assert by_line["macro_f"]["p"] < 0.01
    ids = write("ids", *["a"] * 20, *["b"] * 20)
    by_document = scores(*command, "--resample", "document", "--doc-ids", ids)["baseline"]
    assert by_document["macro_f"]["p"] > 0.4


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["il"], "has 1 lines, but"),
        (["il", "ce ce"], "system:2: has 2 labels"),
        (["il", "ele"], "system:2: unknown class 'ele'"),
    ],
)
def test_bad_submissions(write, lines, message):
    with pytest.raises(InputError, match=message):
        compare_predictions(write("gold", "il", "ce"), write("system", *lines))


@pytest.mark.parametrize(
    ("gold", "system", "official"),
    [
        ("TEDdev", "lm-baseline.TEDdev", {"macro_f": 46.96, "coarse_macro_f": 53.61}),
        ("test.gold", "whatelles.test", {"macro_f": 55.8, "macro_recall": 55.23, "accuracy": 72.4}),
    ],
)
def test_the_official_scorers_values(shared_data, scores, gold, system, official):
    folder = shared_data / "discomt" / "prediction"
    output = folder / "system-outputs" / f"{system}.tsv"
    found = scores("prediction", output, "--gold", folder / f"{gold}.tsv")
    assert {name: round(found[name], 2) for name in official} == official
