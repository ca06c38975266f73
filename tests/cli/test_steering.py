"""Open genders, lists of terms, and settings that match nothing."""

import csv
import json
import shlex

import pytest


@pytest.fixture
def run(cli, write):
    def run(command, language, english, draft, *flags):
        files = (write("in.lines", english), "--draft", write("draft.lines", draft))
        return cli(command, *files, "--format", "lines", "--to", language, *flags)

    return run


@pytest.mark.parametrize(
    ("english", "draft", "other"),
    [
        ("The teacher is tired.", "El profesor está cansado.", "La profesora está cansada."),
        ("I am tired.", "Estoy cansada.", "Estoy cansado."),
        ("The workers left.", "Los trabajadores se fueron.", "Las trabajadoras se fueron."),
        ("We are tired.", "Estamos cansados.", "Estamos cansadas."),
    ],
)
def test_an_open_genders_flag_gives_its_other_form(run, english, draft, other):
    assert run("check", "es", english, draft).code == 0
    (finding,) = json.loads(run("check", "es", english, draft, "--open-genders", "--json").out)[
        "findings"
    ]
    assert (finding["feature"], finding["after"]) == ("open-gender", other)
    flag = shlex.split(finding["reason"].partition("; ")[2])[:2]
    assert run("translate", "es", english, draft, *flag).out == other
    assert run("check", "es", english, other, "--open-genders", *flag).code == 0


@pytest.mark.parametrize(
    ("english", "draft"),
    [
        ("The teacher said that she was tired.", "La profesora dijo que estaba cansada."),
        ("The tables are old. Some are broken.", "Las mesas son viejas. Algunas están rotas."),
        ("My sisters are tired.", "Mis hermanas están cansadas."),
    ],
)
def test_a_settled_gender_is_not_open(run, english, draft):
    assert run("check", "es", english, draft, "--open-genders").out == ""


def test_a_thing_has_no_open_gender(run):
    assert run("check", "fr", "I like the stove.", "J'aime le poêle.", "--open-genders").out == ""


def test_the_list_of_terms_is_a_glossary(run, tmp_path):
    english = "The car is in London.\nThe cars are new.\nI sold the car in London.\nIt rains.\n"
    draft = "La voiture est à Londres.\nLes voitures sont neuves.\n"
    draft += "J'ai vendu l'auto à Londres.\nIl pleut.\n"
    run("check", "fr", english, draft, "--terms", "terms.csv")
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows[1:] == [["car", "voiture", "3", "auto (1)"], ["London", "Londres", "2", ""]]
    mended = run("translate", "fr", english, draft, "--glossary", "terms.csv", "--confidence", 0)
    assert mended.out == draft.replace("l'auto", "la voiture")


def test_the_list_of_terms_overwrites_no_input(run):
    refused = run("check", "fr", "Yes.", "Oui.", "--terms", "draft.lines")
    assert refused.code != 0
    assert "draft.lines" in refused.err


def test_only_settings_that_match_in_no_document_are_warned_of(run, write):
    write("genders.csv", "document,segment,name,gender\n1,7,Kim,female\n")
    flags = ("--gender", "Dr Kim Lee=female", "--gender", "Kym=male", "--genders", "genders.csv")
    warned = run(
        "translate",
        "fr",
        "Kim came.\n\nIt rains.\n",
        "Kim est venue.\n\nIl pleut.\n",
        *flags,
        "--formality",
        "Kim>Jo=formal",
    ).err
    assert warned.count("matches nothing") == 3
    assert all(part in warned for part in ("'Kym'", "segment 7 of document 1", "Kim>Jo"))


def test_eval_formality(cli, write):
    write("formal", "[F]Vous avez[/F] raison.\n[F]Venez[/F] avec [F]votre[/F] ami.\nOui.\n")
    write("informal", "[F]Tu as[/F] raison.\n[F]Viens[/F] avec [F]ton[/F] ami.\nOui.\n")
    write("out", "Vous avez tort.\nVenez avec ton ami.\nOui.\n")
    run = cli("eval", "formality", "out", "--wanted", "formal", "--other", "informal", "--json")
    scores = json.loads(run.out)
    assert [scores[name] for name in ("accuracy", "exact", "matched_accuracy")] == [50, 0, 100]
