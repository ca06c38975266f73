import json

import pytest

from docdecoder.core.errors import InputError
from docdecoder.evaluation.manual.scores import Judgement, score_judgements
from docdecoder.evaluation.manual.sheets import read_sheet
from docdecoder.formats.side.tables import read_table, write_csv

# How many times the system wrote what, where which answers fit. The counts have the margins of
# Table 1 in Hardmeier (2015).
TABLE_1 = [
    *[(12, "ce", "ce"), (13, "ce", "ce ça/cela"), (4, "ce", "ce il")],
    *[(6, "ça/cela", "ça/cela"), (3, "ça/cela", "ça/cela ce"), (3, "elle", "elle")],
    *[(3, "elles", "elles"), (7, "il", "il"), (44, "ils", "ils"), (1, "ils", "ils elles")],
    *[(6, "ce", "il"), (1, "ça/cela", "il"), (1, "elle", "il"), (5, "elle", "ça/cela")],
    *[(17, "il", "elle"), (9, "il", "ce ça/cela"), (4, "il", "ce"), (6, "il", "ça/cela")],
    *[(8, "ils", "elles"), (3, "OTHER", "elles"), (3, "OTHER", "ils"), (18, "OTHER", "ça/cela")],
    *[(6, "OTHER", "BAD"), (26, "OTHER", "OTHER"), (1, "ils", "OTHER")],
]


def test_the_scores_of_the_papers_table():
    judgements = [
        Judgement(written, frozenset(fitting.split()))
        for count, written, fitting in TABLE_1
        for _ in range(count)
    ]
    scores = score_judgements(judgements, "fr")
    classes = {**scores.pronouns, "micro": scores.micro_average}
    assert {name: (*one, round(one.fmax, 1)) for name, one in classes.items()} == {
        "ce": ((29, 35), (32, 45), 76.5),
        "ça/cela": ((9, 10), (22, 60), 52.1),
        "elle": ((3, 9), (3, 20), 20.7),
        "elles": ((3, 3), (4, 15), 42.1),
        "il": ((7, 43), (11, 19), 25.4),
        "ils": ((45, 54), (45, 48), 88.2),
        "on": ((0, 0), (0, 0), 0),
        "micro": ((96, 154), (96, 177), 58.0),
    }
    assert (scores.with_other, scores.without_other) == ((122, 210), (96, 183))
    assert scores.bad_translations == 6


def test_a_sheet_is_written_filled_in_and_scored(tmp_path, write, printed, scores):
    source = write("source", "=I saw it.", "It is red.", "Are they here?", "It is true.")
    output = write("output", "=Je l'ai vue.", "Il est rouge.", "Sont-elles ici ?", "C'est vrai.")
    sheet = tmp_path / "sheet.csv"
    command = ("manual", "write", output, "--source", source, "--to", "fr", "-o", sheet)
    printed(*command)
    heading, *rows = (row.cells for row in read_table(sheet))
    assert [row[4] for row in rows] == ["____ est rouge.", "Sont-____ ici ?", "____ est vrai."]
    assert rows[0][1:3] == ("=I saw it.", "[[It]] is red.")
    assert ",=" not in sheet.read_text(encoding="utf-8")

    with sheet.open("wb") as file:
        answered = zip(rows, ["elle", "Ils, elles", "c' ça/cela"], strict=True)
        write_csv(file, [heading, *reversed([(*row, answer) for row, answer in answered])])
    with pytest.raises(InputError, match="exists already"):
        printed(*command)
    found = scores("manual", "score", sheet)
    assert found["accuracy_with_other"] == pytest.approx(200 / 3)
    assert found["classes"]["ils"] == {"precision": 0, "rmax": 100, "fmax": 0}
    assert "2/3" in printed("manual", "score", sheet)


@pytest.mark.parametrize(
    ("rows", "version", "message"),
    [
        (["a,ele"], 1, "sheet.csv:2: unknown answer 'ele'"),
        (["a,il BAD"], 1, "stand alone"),
        (["b,il"], 1, "the id 'b' is not in"),
        (["a,il", "a,elle"], 1, "sheet.csv:3: the id a has been answered"),
        (["a,"], 1, "no answers yet"),
        (["a,il"], 2, "newer"),
        (["a,il"], None, "not the key"),
    ],
)
def test_bad_sheets(write, rows, version, message):
    key = write("key", json.dumps({"version": version, "language": "fr", "written": {"a": "il"}}))
    with pytest.raises(InputError, match=message):
        read_sheet(write("sheet.csv", "id,answer", *rows), key)
