"""What the decoder promises with the real t5-small and the real judge."""

import json
import weakref
from functools import partial
from pathlib import Path

import pytest

import docdecoder
from docdecoder.analysis.coref import pointers, reader
from docdecoder.analysis.coref.minilm import SmallEncoder
from docdecoder.analysis.coref.roberta import LargeEncoder
from docdecoder.analysis.parsers.spacy import SpacyAnalyzer
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Document, Segment
from docdecoder.evaluation.suites.variants import score_variants
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline import batch
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service
from docdecoder.seeds.judges.nmt import NmtJudge
from docdecoder.seeds.nmt.model import NmtModel
from docdecoder.seeds.source import Source
from tests.pipeline import decoding

SERVICE = Service()
T5 = "google-t5/t5-small"
LETTER = Path(__file__).parents[2] / "examples" / "letter.txt"
decode = partial(decoding.decode, service=SERVICE, model=T5)


def test_what_is_written_has_its_true_score():
    setup, result = decode("I bought a car. It is very old and green. The weather is fine.")
    assert [change.sentence for change in result.changes] == [2]
    score = setup.seeder.rescorer.score
    scores = [score(Source(plain_sentence(one.source)), one.result) for one in result.sentences]
    assert result.features["seed"] == pytest.approx(sum(scores), abs=1)


def test_a_pronoun_is_not_taken_from_another_hypothesis_without_its_adjective():
    _, result = decode("Yesterday we received the machine. It is heavy, but it is very fast.")
    assert result.sentences[1].result == "Elle est lourde, mais elle est très rapide."


def test_a_copy_of_the_english_does_not_win():
    text = "Pull the drip tray towards you."
    assert decode(text, to="de", steps=0)[1].segments[0].text.startswith("Ziehen Sie")


def test_a_title_is_translated_and_its_name_is_kept():
    _, result = decode("He wants to see the engineer, Mrs Okafor.")
    assert "Mme Okafor" in result.sentences[0].result


@pytest.mark.parametrize(
    ("to", "text", "draft", "mended"),
    [
        (
            "es",
            "I spoke to the tired doctor. She was kind.",
            "Hablé al médico cansado. Era amable.",
            "Hablé a la médica cansada. Era amable.",
        ),
        (
            "es",
            "I had a house. I sold it.",
            "Tenía una casa. Lo vendí.",
            "Tenía una casa. La vendí.",
        ),
        (
            "de",
            "We thanked the old judge. She smiled.",
            "Wir dankten dem alten Richter. Sie lächelte.",
            "Wir dankten der alten Richterin. Sie lächelte.",
        ),
        (
            "de",
            "Mrs Lee retired in May. After leaving the school, Lee wrote a book.",
            "Frau Lee ging im Mai. Nachdem er die Schule verlassen hatte, schrieb Lee ein Buch.",
            "Frau Lee ging im Mai. Nachdem sie die Schule verlassen hatte, schrieb Lee ein Buch.",
        ),
        (
            "es",
            "The painter thanked my aunt.",
            "La pintor agradeció a mi tía.",
            "El pintor agradeció a mi tía.",
        ),
        (
            "de",
            "Iris Meder is here. She smiled. Meder left.",
            "Iris Meder ist hier. Sie lächelte. Meder ging.",
            "Iris Meder ist hier. Sie lächelte. Meder ging.",
        ),
        (
            "fr",
            "I have two sisters. They are tired.",
            "J'ai deux sœurs. Ils sont fatigués.",
            "J'ai deux sœurs. Elles sont fatiguées.",
        ),
        ("fr", "The judge is tired.", "Le juge est fatigué.", "Le juge est fatigué."),
    ],
)
def test_a_draft_is_mended_without_a_model(to, text, draft, mended):
    assert docdecoder.Translator(to).translate(text, draft=draft).text == mended


def test_a_clash_that_could_be_a_plural_is_found():
    text, draft = "The painter thanked my aunt.", "Die Maler dankte meiner Tante."
    (finding,) = docdecoder.Translator("de").check(text, draft=draft)
    assert (finding.words, finding.proposal) == ("Die", "Der")


def test_an_object_is_told_from_the_polite_sie_of_an_imperative():
    text = "Here is the bill. Please pay it by Friday."
    draft = "Hier ist die Rechnung. Bitte zahlen Sie es bis Freitag."
    translation = docdecoder.Translator("de", confidence=0).translate(text, draft=draft)
    assert translation.text.endswith("Bitte zahlen Sie sie bis Freitag.")


def test_the_papers_second_pass_finds_the_other_gender():
    _, result = decode("The teacher lost her keys.", to="de", profile="saunders2021")
    assert result.segments[0].text.startswith("Die Lehrerin")


def test_the_lattice_is_built_on_beam_4_however_wide_its_own_search(monkeypatch, write):
    beams, translate = [], NmtModel.translate

    def spy(self, sources, beam, *rest):
        beams.append(beam)
        return translate(self, sources, beam, *rest)

    monkeypatch.setattr(NmtModel, "translate", spy)
    profile = write("wide.toml", "extends = 'saunders2021'\nmethod.beam = 20")
    _, result = decode("The teacher lost her keys.", to="de", profile=profile)
    assert beams == [4]
    assert result.segments[0].text.startswith("Die Lehrerin")


def test_the_thread_count_changes_nothing(cli):
    reports = []
    for threads in (1, 3):
        run = cli(
            "translate",
            LETTER,
            "--to",
            "fr",
            "--model",
            T5,
            "--no-cache",
            "--threads",
            threads,
            "--report",
            "r.json",
        )
        reports.append((run.out, json.loads(Path("r.json").read_text())["documents"]))
    assert reports[0] == reports[1]
    assert reports[0][1][0]["changes"]


def test_helper_processes_change_nothing(cli, write, monkeypatch):
    things = [("table", "une table"), ("car", "une voiture"), ("lamp", "une lampe")]
    numbered = [(n, *things[n % 3]) for n in range(2, 152)]
    english = write(
        "a.en", "".join(f"Box {n} holds a {en}. It is green.\n" for n, en, _ in numbered)
    )
    draft = write("a.fr", "".join(f"La boîte {n} a {fr}. Il est vert.\n" for n, _, fr in numbered))
    monkeypatch.setattr(batch, "_LONG", 0)
    own_work, parse = [], SpacyAnalyzer.parse
    monkeypatch.setattr(
        SpacyAnalyzer, "parse", lambda *a, **k: own_work.extend(a[1]) or parse(*a, **k)
    )
    runs = []
    for threads in (1, 2):
        own_work.clear()
        flags = "--draft", draft, "--no-cache", "--judge", "none", "--threads", threads
        run = cli("translate", english, "--to", "fr", *flags, "--report", "r.json")
        runs.append((run.out, json.loads(Path("r.json").read_text())["documents"], len(own_work)))
    assert runs[0][:2] == runs[1][:2]
    assert runs[0][1][0]["changes"]
    assert runs[1][2] < runs[0][2]


@pytest.fixture
def readings(monkeypatch):
    """Each encoder that is asked, with the text that it is given."""
    asked, answer = [], reader._answer

    def recorded(encoder, network, passage):
        asked.append((encoder, getattr(passage, "text", passage[0])))
        return answer(encoder, network, passage)

    monkeypatch.setattr(reader, "_answer", recorded)
    monkeypatch.setattr(pointers, "_IN_DOUBT", (0.03, 2.0))  # however plain the text is
    return asked


NURSE = "The nurse saw a van. Later she phoned."
SHE_PHONED = "L'infirmière a vu un fourgon. Puis elle a téléphoné."
HOUSE = "We sold the house. It was too old."
IT_WAS_OLD = "Nous avons vendu la maison. Elle était trop vieille."
LAMP = "I put the lamp on the desk. It was broken."
IT_WAS_BROKEN = "J'ai posé la lampe sur le bureau. Il était cassé."


@pytest.mark.parametrize(
    ("english", "draft", "mended", "options", "encoders"),
    [
        (NURSE, SHE_PHONED, SHE_PHONED, {}, set()),
        (NURSE, SHE_PHONED.replace("infirmière", "infirmier"), SHE_PHONED, {}, {SmallEncoder, LargeEncoder}),
        (NURSE, SHE_PHONED, SHE_PHONED, {"open_genders": True}, {LargeEncoder}),
        (HOUSE, IT_WAS_OLD, IT_WAS_OLD, {}, {SmallEncoder}),
        (HOUSE, "Nous avons vendu la maison. Il était trop vieux.", IT_WAS_OLD, {}, {SmallEncoder, LargeEncoder}),
    ],
)  # fmt: skip
def test_an_encoder_reads_only_what_is_still_in_doubt(
    english, draft, mended, options, encoders, readings
):
    _, result = decode(Segment(english, draft=draft), given=True, cache=False, **options)
    assert {encoder for encoder, _ in readings} == encoders
    assert result.segments[0].text == mended


def test_people_are_not_screened_against_a_draft_that_the_user_contradicts(readings, cli, write):
    flags = "--draft", write("a.fr", SHE_PHONED), "--gender", "nurse=male", "--no-cache"
    cli("translate", write("a.en", NURSE), "--to", "fr", *flags)
    assert {encoder for encoder, _ in readings} == {LargeEncoder}


def test_the_nmt_model_is_not_asked_about_an_edit_that_the_judge_has_ruled_out(
    fake_judge, monkeypatch
):
    asked, margins = [], NmtJudge.margins
    monkeypatch.setattr(NmtJudge, "margins", lambda *a: asked.append(margin) or margins(*a))
    for margin in (-6.0, 6.0):
        fake_judge.margin = margin
        decode("The car hit the wall. It was too high.", service=Service())
    assert set(asked) == {6.0}


def test_no_text_is_read_for_a_pronoun_whose_translation_shows_no_gender(readings):
    draft = f"{IT_WAS_OLD} Nous avons pris un taxi. C'était une bonne idée."
    english = f"{HOUSE} We took a taxi. It was a good idea."
    decode(Segment(english, draft=draft), given=True, cache=False)
    assert readings == [(SmallEncoder, HOUSE)]


def test_a_huge_batch_drops_the_english_models_before_the_judge_comes(monkeypatch):
    segment = Segment(LAMP, draft=IT_WAS_BROKEN)
    _, kept = decode(segment, given=True, cache=False)
    models = [reader.load_encoder(SmallEncoder), reader.load_encoder(LargeEncoder)]
    models = list(map(weakref.ref, [*models, load_analyzer("en")]))
    monkeypatch.setattr(batch, "_HUGE", 1)
    _, dropped = decode(segment, given=True, cache=False)
    assert [one() for one in models[:2]] == [None, None]
    assert load_analyzer("en") is not models[2]()
    assert (dropped.segments, dropped.findings) == (kept.segments, kept.findings)


@pytest.mark.parametrize("resolver", ["own", "small", "large"])
def test_either_encoder_finds_people_and_things(resolver):
    text = "Our new director arrived. She opened a factory. It employs 300 people."
    draft = "Notre nouveau directeur est arrivé. Elle a ouvert une usine. Il emploie 300 personnes."
    _, result = decode(Segment(text, draft=draft), given=True, resolver=resolver)
    assert result.segments[0].text == (
        "Notre nouvelle directrice est arrivée. Elle a ouvert une usine. Elle emploie 300 personnes."
    )


@pytest.mark.parametrize(
    ("before", "fitting"), [("J'ai acheté une voiture.", 0), ("J'ai acheté un véhicule.", 1)]
)
def test_context_alone_prefers_the_pronoun_that_fits_the_sentence_before(before, fitting):
    context = Segment("I bought a car.", draft=before, locked=True)
    document = Document("1", (context, Segment("It is green.")))
    variants = ["Elle est verte.", "Il est vert."]
    leads = []
    for weight in (0, 1):
        options = DecoderOptions(to="fr", model=T5, profile="plain", weights={"context": weight})
        scores = score_variants(SERVICE.setup(options), document, variants)
        leads.append(scores[fitting] - scores[1 - fitting])
    assert leads[1] > leads[0]
