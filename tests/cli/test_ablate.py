import csv
import json
from pathlib import Path

import pytest
import sacrebleu

from docdecoder.pipeline.profiles import load_profile


def rows(run):
    assert run.code == 0, run.err
    return {row["name"]: row for row in json.loads(run.out)["rows"]}


def test_each_row_equals_a_translate_run(cli, job):
    found = rows(cli("ablate", *job(), "--ref", "mended.fr", "--json", "--seeds", 2, "--greedy"))
    assert list(found)[:2] == ["seed", "full"]
    assert {"no gender", "no agreement", "no terms", "greedy"} <= set(found)
    assert found["full"]["chrf"] == 100
    assert found["full"]["spread"]["chrf"] == 0
    assert found["seed"]["against_full"]["chrf"]["high"] <= 0
    reference = Path("mended.fr").read_text().replace("\n\n", "\n").splitlines()
    for name, flags in {"seed": ("--steps", 0), "no gender": ("--weight", "gender=0")}.items():
        output = cli("translate", *job(), *flags).out.replace("\n\n", "\n").splitlines()
        assert found[name]["bleu"] == pytest.approx(
            sacrebleu.corpus_bleu(output, [reference]).score
        )
        assert found[name]["chrf"] == pytest.approx(
            sacrebleu.corpus_chrf(output, [reference]).score
        )


def test_a_grid_in_every_format(cli, job):
    sweeps = ("--sweep", "gender=0,8", "--sweep", "terms=0,1", "--grid", "--without", "resegment")
    files = ("-o", "t.md", "-o", "t.tex", "-o", "t.csv", "--plot", "t.png")
    run = cli("ablate", *job(), "--ref", "mended.fr", *sweeps, *files)
    assert run.code == 0, run.err
    table = list(csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["changed"] for row in table] == ["0", "2", "1", "1", "2", "2", "2"]
    assert "| gender=8 terms=1 | 100.00 |" in Path("t.md").read_text()
    assert "\nno resegment & 100.00 &" in Path("t.tex").read_text()
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")


def test_tuning_finds_a_weight_that_works(cli, job):
    sweep = ("--weight", "gender=0", "--sweep", "gender=0,8")
    run = cli("tune", *job(), "--ref", "mended.fr", "--for", "chrf", *sweep, "-o", "tuned.toml")
    assert run.code == 0, run.err
    assert load_profile("tuned.toml").weights["gender"] == 8
    assert cli("translate", *job(), "--profile", "tuned.toml").out == Path("mended.fr").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either --ref or --suite"),
        (["--ref", "mended.fr", "--sweep", "gendr=1"], "did you mean 'gender'?"),
        (["--ref", "mended.fr", "--sweep", "gender=1,x"], "FEATURE=NUMBER,NUMBER"),
        (["--ref", "mended.fr", "--without", "resgment"], "did you mean 'resegment'?"),
        (["--ref", "mended.fr", "-o", "table.xls"], "must end in"),
    ],
)
def test_bad_use(arguments, message, cli, job):
    run = cli("ablate", *job(), *arguments)
    assert run.code == 2
    assert message in run.err
