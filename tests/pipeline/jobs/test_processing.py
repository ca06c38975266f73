"""The one way in, as the Python API shows it. tests/server/test_doors.py compares the doors."""

import threading

import pytest

import docdecoder
from docdecoder.pipeline import batch

pytestmark = pytest.mark.usefixtures("fake_seeder", "fake_judge")


def test_a_cancelled_request_stops_before_its_next_document(monkeypatch):
    cancel, explained, explain = threading.Event(), [], batch.explain

    def explain_and_cancel(document):
        explained.append(document.task.document.id)
        cancel.set()
        return explain(document)

    monkeypatch.setattr(batch, "explain", explain_and_cancel)
    translator, text = (
        docdecoder.Translator("fr", profile="plain"),
        "It is green.\n\nYou are late.\n",
    )
    with pytest.raises(docdecoder.CancelledError):
        translator.translate(text, format="lines", cancel=cancel)
    assert explained == ["1"]
    assert translator.translate(text, format="lines").text == "Il est vert.\n\nTu es en retard.\n"


def test_recurring_terms_are_listed():
    text = "The printer is old. We sold the printer. The printer works."
    draft = "L'imprimante est vieille. Nous avons vendu l'imprimante. L'imprimante marche."
    terms = docdecoder.Translator("fr").terms(text, draft=draft)
    assert terms == [docdecoder.Term("printer", "imprimante", 3, {})]
