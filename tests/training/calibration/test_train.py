"""Fitting the calibration to examples drawn from a known model, and gathering real ones."""

import json
import math
import random

import pytest

from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Document, Segment
from docdecoder.core.errors import UsageError
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.propose.calibration import Calibration, load_calibration
from docdecoder.pipeline.propose.proposals import Proposal
from docdecoder.training.calibration.examples import LabelledEdit, LabelledEdits
from docdecoder.training.calibration.train import KINDS, fit_calibration

SENTENCES = 100_000


def true_probability(signals):
    return 1 / (1 + math.exp(1 - 2 * signals["link"] - signals["judge"] / 2))


def example(kind, signals, improves):
    proposal = Proposal("", "", kind, WordRef(0, 0), "", "", 0, "", None, signals, 0.0, None)
    return LabelledEdit(proposal, improves, 1.0, "planted" if improves else "right")


@pytest.fixture(scope="module")
def drawn():
    chance, examples = random.Random(0), []
    for kind in KINDS:
        for _ in range(2000):
            signals = {"link": chance.uniform(-2, 2), "judge": chance.uniform(-6, 6)}
            improves = chance.random() < true_probability(signals)
            # It goes with improvements a little, though it is known to speak against an edit.
            signals["bystander"] = float(improves and chance.random() < 0.02)
            examples.append(example(kind, signals, improves))
    return examples


@pytest.fixture(scope="module")
def fitted(drawn):
    return fit_calibration(drawn, SENTENCES)


@pytest.mark.parametrize(("link", "judge"), [(0, 0), (1, -3), (-1, 5), (2, 2)])
def test_the_true_probabilities_are_recovered(link, judge, fitted):
    signals = {"link": link, "judge": judge}
    assert fitted.probability("pronoun", signals) == pytest.approx(
        true_probability(signals), abs=0.06
    )


def test_a_signal_keeps_its_known_sign(fitted):
    assert all(table.get("bystander", 0) <= 0 for table in fitted.tables.values())


def test_the_line_for_drafts_is_the_lowest_that_spares_references(drawn, fitted):
    right = [one.proposal for one in drawn if one.origin == "right"]
    chances = [fitted.probability(one.kind, one.signals) for one in right]
    line = fitted.lines["draft"]
    harmed, below = (sum(chance >= least for chance in chances) for least in (line, line - 0.01))
    assert harmed <= 1.25 * SENTENCES / 1000 < below


def test_what_is_stored_is_read_back(fitted):
    stored = json.loads(fitted.serialize())
    assert stored.pop("version") == 1
    assert Calibration(**stored) == fitted


def test_a_kind_with_no_examples_is_refused(drawn):
    with pytest.raises(UsageError, match="too few edits of the kind 'term'"):
        fit_calibration([one for one in drawn if one.proposal.kind != "term"], SENTENCES)


@pytest.mark.parametrize("kind", ["pronoun", "gender", "clash", "term"])
def test_the_shipped_tables_answer_with_any_judges(kind):
    for judges in ({}, {"judge": 0}, {"nmt": 0}, {"judge": 0, "nmt": 0, "context": 0}):
        assert 0 < load_calibration().probability(kind, judges) < 1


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
    assert examples.right_sentences == 16
    found = {(one.origin, one.improves, one.proposal.after) for one in examples.found}
    assert found == {("planted", True, "Elle est verte.")}


def test_missing_data_are_reported_before_any_work(cli, tmp_path):
    run = cli("train", "calibration", tmp_path, "-o", "out.json")
    assert run.code == 1
    assert "ntrex128.en.gz" in run.err
    assert not (tmp_path / "out.json").exists()
