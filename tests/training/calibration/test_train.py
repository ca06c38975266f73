"""Fitting the calibration to examples drawn from a known model, and gathering real ones."""

import json
import random

import pytest

from docdecoder.core.document import Document, Segment
from docdecoder.core.errors import UsageError
from docdecoder.core.logistic import sigmoid
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.propose.calibration import Calibration
from docdecoder.training.calibration.examples import (
    LabelledDocument,
    LabelledEdits,
    LabelledPlace,
    LabelledVariable,
)
from docdecoder.training.calibration.train import KINDS, evidence_for, fit_calibration


def variable(kind, links, improves=False, bystander=0.0):
    signals = [{"place": 1.0, "link": link, "bystander": bystander} for link in links]
    places = [LabelledPlace(one, improves, 1 / len(links)) for one in signals]
    return LabelledVariable(kind, False, {"bias": 1.0}, places)


def true_probability(links):
    return sigmoid(-2 + sum(0.5 + link for link in links))


@pytest.fixture(scope="module")
def drawn():
    chance, variables = random.Random(0), []
    for kind in KINDS:
        for _ in range(3000):
            links = [chance.uniform(-2, 2) for _ in range(chance.randint(1, 3))]
            improves = chance.random() < true_probability(links)
            # It goes with improvements a little, though it is known to speak against an edit.
            bystander = float(improves and chance.random() < 0.02)
            variables.append(variable(kind, links, improves, bystander))
    return [LabelledDocument("right", 10_000, []), LabelledDocument("planted", 0, variables)]


@pytest.fixture(scope="module")
def fitted(drawn):
    return fit_calibration(drawn)


@pytest.mark.parametrize("links", [[0], [2], [1, 1], [2, -1, 1]])
def test_the_true_probabilities_are_recovered(links, fitted):
    margin = evidence_for(fitted, variable("pronoun", links)) - fitted.seed_cost()
    assert sigmoid(margin) == pytest.approx(true_probability(links), abs=0.05)


def test_a_signal_keeps_its_known_sign(fitted):
    assert all(table.get("bystander", 0) <= 0 for table in fitted.tables.values())


def test_what_is_stored_is_read_back(fitted):
    stored = json.loads(fitted.serialize())
    assert stored.pop("version") == 2
    assert Calibration(**stored) == fitted


def test_a_kind_with_no_examples_is_refused(drawn):
    others = [one for one in drawn[1].variables if one.kind != "term"]
    with pytest.raises(UsageError, match="too few edits of the kind 'term'"):
        fit_calibration([drawn[1]._replace(variables=others)])


def test_undoing_a_planted_error_is_an_improvement():
    references = [
        Document(
            str(price),
            (
                Segment(f"I bought a table for {price} euros.", draft="J'ai acheté une table."),
                Segment("It is green.", draft="Elle est verte."),
            ),
        )
        for price in range(2, 10)
    ]
    examples = LabelledEdits(DecoderOptions(to="fr"))
    examples.add_planted(references)
    assert sum(one.right_words for one in examples.found if one.origin == "right") == 8
    labels = {
        (document.origin, place.improves)
        for document in examples.found
        for variable in document.variables
        for place in variable.places
    }
    assert labels == {("planted", True)}


def test_missing_data_are_reported_before_any_work(cli, tmp_path):
    run = cli("train", "calibration", tmp_path, "-o", "out.json")
    assert run.code == 1
    assert "newstest2012.en.gz" in run.err
    assert not (tmp_path / "out.json").exists()
