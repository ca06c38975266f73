"""A review without its page: typed sentences in each format, and what the server holds."""

import pytest

from docdecoder.pipeline.options import DecoderOptions
from docdecoder.server import limits
from docdecoder.server.backend import Backend
from docdecoder.server.errors import Refusal
from docdecoder.server.fields import Upload
from docdecoder.server.review import Decided, Review, Settings
from docdecoder.server.reviews import Reviews
from tests.formats.word import docx, run, shown

TYPED = "Nous possédons <une> table & c'est tout."
CUES = "1\n00:00:01,000 --> 00:00:02,000\n<i>{}</i>\n\n2\n00:00:02,100 --> 00:00:03,000\n{}\n"
XLIFF = '<xliff version="1.2"><file><body><trans-unit id="a"><source>We have a <g id="1">table</g>.</source>{}</trans-unit></body></file></xliff>'


@pytest.fixture
def backend(fake_judge, fake_seeder):
    return Backend([DecoderOptions(to="fr", threads=1)])


def typed_file(backend, name, source, draft, text=TYPED):
    review = Review(backend, Upload(name, source), draft and Upload(name, draft), Settings(to="fr"))
    (sentence,) = review.first_run.result().response.documents[0].sentences
    return review.file(Decided(typed={sentence.id: text}))[0]


@pytest.mark.parametrize(
    ("name", "source", "draft", "expected"),
    [
        (
            "a.html",
            "<p>We have a <b>table</b>.</p>",
            "<p>Nous avons une <b>table</b>.</p>",
            "&lt;une&gt; <b>table</b> &amp; c",
        ),
        ("a.html", "<p>We have a <b>table</b>.</p>", None, "&lt;une&gt; <b>table</b> &amp; c"),
        (
            "a.xlf",
            XLIFF.format(""),
            None,
            '>Nous possédons &lt;une&gt; <g id="1">table</g> &amp; c',
        ),
        (
            "a.xlf",
            XLIFF.format(
                '<target state="needs-review-translation">Nous avons une <g id="1">table</g>.</target>'
            ),
            None,
            '<target state="translated">Nous possédons',
        ),
    ],
    ids=["html draft", "html", "xliff", "xliff draft"],
)
def test_a_typed_sentence_stays_text_and_keeps_the_markup(name, source, draft, expected, backend):
    assert expected in typed_file(backend, name, source, draft).decode()


def test_a_typed_sentence_is_shared_among_its_cues(backend):
    files = CUES.format("We have", "a table."), CUES.format("Nous avons", "une table.")
    written = typed_file(backend, "a.srt", *files, "On a une belle table.")
    assert written.decode() == CUES.format("On a", "une belle table.")


def test_a_typed_sentence_in_a_word_draft(backend):
    text = "On a <une> table."
    draft = docx(run("Nous avons une ") + run("table", "<w:b/>") + run("."))
    written = typed_file(backend, "a.docx", docx(run("We have a table.")), draft, text)
    assert (shown(written), shown(written, "//w:r[w:rPr/w:b]/w:t")) == (text, "table")


def test_the_review_that_has_waited_longest_makes_room(backend, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_JOBS", 2)
    reviews, ids = Reviews(backend, 60), []
    for _ in range(3):
        ids.append(reviews.start(Upload("a.txt", "We have a table."), None, Settings(to="fr")))
        reviews.find(ids[-1]).review.first_run.result()
        reviews.find(ids[0])
    with pytest.raises(Refusal, match="no longer"):
        reviews.find(ids[1])
