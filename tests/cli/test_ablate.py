import csv
import json
from pathlib import Path
from types import SimpleNamespace

import pytest
import sacrebleu

from docdecoder.core.document import TranslatedSegment
from docdecoder.evaluation.ablation.outputs import RowOutputs
from docdecoder.evaluation.suites.base import read_item_translations
from docdecoder.pipeline.profiles import load_profile
from docdecoder.search.settings import OPERATIONS

CORPUS = Path(__file__).parents[2] / "examples" / "corpus"
SYSTEM = Path(__file__).parents[1] / "released" / "system"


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


def test_a_feature_alone_its_difference_and_its_translation(cli, job):
    flags = "--row", "seed", "--row", "only gender", "--column", "chrf", "-o", "t.md", "-o", "t.csv"
    found = rows(cli("ablate", *job(), "--ref", "mended.fr", "--json", *flags, "--outputs", "a/b"))
    written = {path.name: path.read_text() for path in Path("a/b").iterdir()}
    draft = Path("draft.fr").read_text()
    assert written == {
        "seed.fr": draft,
        "full.fr": Path("mended.fr").read_text(),
        "only-gender.fr": draft.replace("Le boulanger est fatigué", "La boulangère est fatiguée"),
    }
    alone, table = found["only gender"], Path("t.md").read_text()
    assert f"| only gender | {alone['chrf']:.2f} {alone['chrf'] - 100:+.2f} [" in table
    assert f"against seed: chrF {alone['chrf'] - found['seed']['chrf']:+.2f} [" in table
    *_, last = csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(last["chrf_delta"]) == pytest.approx(alone["chrf"] - 100)


def test_no_row_is_written_over_an_input(cli, job):
    arguments = job()
    Path("mended.fr").rename("full.fr")
    run = cli("ablate", *arguments, "--ref", "full.fr", "--outputs", ".")
    assert run.code == 1 and "full.fr: will not be written" in run.err


def test_a_suites_rows_are_written_as_eval_reads_them(tmp_path):
    def result(*texts):
        return SimpleNamespace(segments=list(map(TranslatedSegment, texts)))

    outputs = RowOutputs(tmp_path, "de", None)
    for context in ((), ("Davor.",)):
        outputs.write("no gender", [result(*context, "Eins."), result("Zwei.")])
        assert read_item_translations(tmp_path / "no-gender.de", 2) == ["Eins.", "Zwei."]


@pytest.fixture(params=["draft", "nbest", "nmt", "system"])
def any_seed(request, job, write, fake_seeder, fake_judge):
    if request.param == "system":
        source, reference = CORPUS / "dev.en", CORPUS / "dev.fr"
        return source, "--ref", reference, "--system", SYSTEM, "--steps", 20_000
    source = write("source.en", "We have a table.\nIt is green.\n\nThe teacher lost her keys.\n")
    lines = ["Nous avons une table.", "Il est vert.", "L'enseignant a perdu ses clés."]
    draft = write("draft.fr", "{}\n{}\n\n{}\n".format(*lines))
    nbest = write("nbest", "".join(f"{n} ||| {line} ||| -1\n" for n, line in enumerate(lines)))
    flags = {"draft": ("--draft", draft), "nbest": ("--nbest", nbest), "nmt": ()}[request.param]
    return source, "--ref", draft, "--to", "fr", *flags


def test_a_row_differs_from_full_in_its_own_setting_alone(cli, any_seed):
    found = rows(cli("ablate", *any_seed, "--without", "all", "--greedy", "--json"))
    assert found.pop("full")["steps"] > 0
    for name, row in found.items():
        if name.startswith("only "):
            off = {key.removeprefix("weights.") for key in row["differs_in"]}
            assert off == {one[5:] for one in found if one.startswith("only ") and one != name}
            continue
        part = name.removeprefix("no ")
        is_operation = part in OPERATIONS
        setting = f"search.proportions.{part}" if is_operation else f"weights.{part}"
        setting = {"seed": "search.steps", "greedy": "method.greedy"}.get(name, setting)
        assert list(row["differs_in"]) == [setting]
        assert part not in row["operations"]
        assert row["steps"] == 0 or name != "seed"
        # Only a system's own weights, which have capitals, are in the seed's search.
        assert row["other_seeds"] == 0 or (part != part.lower() and "seeds differ" in row["note"])


def test_rows_by_name_say_when_they_cannot_differ(cli, job, write):
    profile = write("own.toml", "[search.proportions]\nresegment = 1\nswap-phrases = 1")
    names = ["no crossover", "no context", "gender=24", "no swap-phrases", "gender=0 terms=1"]
    flags = [flag for name in names for flag in ("--row", name)]
    files = "-o", "t.md", "-o", "t.tex", "--plot", "t.svg", "--column", "autoprf_recall"
    flags += ["--profile", profile, "--resample", "document", *files]
    found = rows(cli("ablate", *job(), "--ref", "mended.fr", "--json", *flags))
    assert list(found) == ["full", *names]
    notes = [row["note"].partition(":")[0] for row in found.values()]
    assert notes == ["", *["cannot differ from full"] * 3, "says nothing of the operation", ""]
    assert "| setting | AutoPRF recall |" in Path("t.md").read_text()
    assert "no crossover: cannot differ from full: it has no share}" in Path("t.tex").read_text()


def test_a_grid_in_every_format(cli, job):
    sweeps = ("--sweep", "gender=0,24", "--sweep", "terms=0,1", "--grid", "--without", "resegment")
    files = ("-o", "t.md", "-o", "t.tex", "-o", "t.csv", "--plot", "t.png")
    run = cli("ablate", *job(), "--ref", "mended.fr", *sweeps, *files)
    assert run.code == 0, run.err
    table = list(csv.DictReader(Path("t.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["changed"] for row in table] == ["0", "2", "1", "1", "2", "2", "2"]
    assert "| gender=24 terms=1 | 100.00 |" in Path("t.md").read_text()
    assert "\nno resegment & 100.00 &" in Path("t.tex").read_text()
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")


def test_tuning_finds_a_weight_that_works(cli, job):
    sweep = ("--weight", "gender=0", "--sweep", "gender=0,30")
    run = cli("tune", *job(), "--ref", "mended.fr", "--for", "chrf", *sweep, "-o", "tuned.toml")
    assert run.code == 0, run.err
    assert load_profile("tuned.toml").weights["gender"] == 30
    assert cli("translate", *job(), "--profile", "tuned.toml").out == Path("mended.fr").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give either --ref or --suite"),
        (["--ref", "mended.fr", "--sweep", "gendr=1"], "did you mean 'gender'?"),
        (["--ref", "mended.fr", "--sweep", "gender=1,x"], "FEATURE=NUMBER,NUMBER"),
        (["--ref", "mended.fr", "--without", "resgment"], "did you mean 'resegment'?"),
        (["--ref", "mended.fr", "--row", "no gendr"], "did you mean 'no gender'?"),
        (["--ref", "mended.fr", "--column", "blue"], "did you mean 'bleu'?"),
        (["--ref", "mended.fr", "--resample", "documents"], "did you mean 'document'?"),
        (["--ref", "mended.fr", "--row", "only gendr"], "did you mean 'only gender'?"),
        (
            ["--ref", "mended.fr", "--profile", "plain", "--profile", "default"],
            "give one --profile",
        ),
        (["--ref", "mended.fr", "-o", "table.xls"], "must end in"),
    ],
)
def test_bad_use(arguments, message, cli, job):
    run = cli("ablate", *job(), *arguments)
    assert run.code == 2
    assert message in run.err
