import random

import pytest
import torch
from typer.testing import CliRunner

from docdecoder.cli.main import app
from docdecoder.core.errors import InputError, UsageError
from docdecoder.features.pronoun.prediction import parse_tokens
from docdecoder.features.pronoun.storage import load_network

TASK = [
    "\t\tThe houses are new .\tLes maisons sont neuves .\t0-0 1-1 2-2 3-3 4-4",
    "\t\tThey were sold .\tREPLACE_0 ont été vendues .\t0-0 1-1 1-2 2-3 3-4",
    "\t\tIt 's a problem , and it seems that we lost .\t"
    "REPLACE_0 est un problème , et REPLACE_6 semble que nous avons perdu .\t"
    "0-0 1-1 2-2 3-3 6-6 7-7",
    "\t\t\t\t",
]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def task(tmp_path):
    path = tmp_path / "task.tsv"
    path.write_text("\n".join(TASK) + "\n", encoding="utf-8")
    return path


@pytest.mark.parametrize("options", [[], ["--network-only"]])
def test_predict_fills_the_first_column_and_keeps_the_rest(task, options):
    answers = ["", "elles", "ce il", ""]
    expected = [answer + line for answer, line in zip(answers, TASK, strict=True)]
    assert run("predict", task, *options).splitlines() == expected


def test_predict_takes_no_notice_of_the_answers(task):
    blind = run("predict", task, "--network-only")
    task.write_text(task.read_text("utf-8").replace("\t\tThey", "on\tOn\tThey"), "utf-8")
    assert run("predict", task, "--network-only") == blind


def test_moses_tokens_keep_their_positions():
    (sentence,) = parse_tokens([["It", "doesn", "&apos;t", "cost", "5\xa0000"]])
    assert [word.form for word in sentence.words] == ["It", "does", "n't", "cost", "5_000"]


def test_a_network_is_trained_from_files_and_predicts(tmp_path, task):
    torch.set_num_threads(1)
    stories = [
        ("The house is new.\nIt is big.", "La maison est neuve.\nElle est grande."),
        ("The garden is new.\nIt is big.", "Le jardin est neuf.\nIl est grand."),
    ]
    sources, targets = zip(*random.Random(0).choices(stories, k=60), strict=True)
    ids = [f"{number}\n{number}" for number in range(60)]
    for suffix, texts in {"en": sources, "fr": targets, "docids": ids}.items():
        (tmp_path / f"corpus.{suffix}").write_text("\n".join(texts) + "\n", encoding="utf-8")
    weights = tmp_path / "net.safetensors"
    run("train", "pronouns", tmp_path / "corpus", "--to", "fr", "--form", "paper", "-o", weights)
    assert {"maison", "jardin"} <= set(load_network(weights).vocabularies["antecedents"])
    lines = run("predict", task, "--network", weights, "--network-only").splitlines()
    assert lines[1].split("\t")[0] in ("ils", "elles")


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        (["--to", "es"], UsageError, "serves fr and de"),
        (["--to", "fr", "--form", "papre"], UsageError, "did you mean 'paper'"),
        (["--to", "fr"], InputError, "no such file"),
    ],
)
def test_a_refused_training_writes_nothing(tmp_path, options, error, cause):
    with pytest.raises(error, match=cause):
        run("train", "pronouns", tmp_path / "corpus", "-o", tmp_path / "net", *options)
    assert not list(tmp_path.iterdir())
