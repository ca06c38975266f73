"""What the decoder promises, with the real t5-small and with no model at all."""

import json
from pathlib import Path

import pytest

import docdecoder
from docdecoder.analysis.words import plain_sentence
from docdecoder.core.document import Document, Segment
from docdecoder.core.progress import Stopwatch
from docdecoder.evaluation.suites.variants import score_variants
from docdecoder.pipeline import service
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.tasks import Task
from docdecoder.seeds.nmt.model import NmtModel
from docdecoder.seeds.source import Source

SERVICE = service.Service()
T5 = "google-t5/t5-small"
LETTER = Path(__file__).parents[2] / "examples" / "letter.txt"
CAR = "I bought a car. It is very old and green. The weather is fine."


def decode(*segments, given=False, **options):
    options = {"to": "fr", "model": None if given else T5, "has_hypotheses": given} | options
    setup = SERVICE.setup(DecoderOptions(**options))
    segments = [Segment(one) if isinstance(one, str) else one for one in segments]
    (result,) = service.decode(SERVICE, setup.options, [Task(Document("1", tuple(segments)))])
    assert result.score >= result.seed_score
    weights = setup.weights
    assert result.score == pytest.approx(sum(weights[n] * v for n, v in result.features.items()))
    return setup, result


def test_only_what_is_at_stake_changes_and_it_has_its_true_score():
    setup, result = decode(CAR)
    assert [change.sentence for change in result.changes] == [2]
    assert any(
        "agrees with voiture, sentence 1" in reason.text for reason in result.changes[0].reasons
    )
    model = setup.seeder.rescorer
    scores = [
        model.score(Source(plain_sentence(one.source)), one.result) for one in result.sentences
    ]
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


@pytest.mark.parametrize("options", [{"steps": 0}, {"profile": "plain"}])
def test_the_seed_stands(options):
    _, result = decode(CAR, **options)
    assert not result.changes
    assert result.search.steps == 0


@pytest.mark.parametrize("options", [{"start": "random"}, {"seed": 7}, {"greedy": True}])
def test_other_searches_reach_the_same_result(options):
    assert decode(CAR, **options)[1].segments == decode(CAR)[1].segments


def test_the_budget_of_steps_holds():
    assert 0 < decode(CAR, steps=100)[1].search.steps <= 100


@pytest.mark.parametrize(
    ("weight", "expected"),
    [("word-penalty=4", "Chat noir."), ("word-penalty=-4", "Un très beau chat noir.")],
)
def test_a_penalty_puts_every_sentence_at_stake(weight, expected, cli, write):
    texts = ("Un chat noir.", "Chat noir.", "Un très beau chat noir.")
    nbest = write("in.nbest", "".join(f"0 ||| {text} ||| -0.{n}\n" for n, text in enumerate(texts)))
    run = cli(
        "translate",
        write("in.txt", "A black cat."),
        "--to",
        "fr",
        "--nbest",
        nbest,
        "--weight",
        weight,
    )
    assert run.out.strip() == expected


def test_a_users_language_model_steers(write):
    text, arpa = "The device is small.", "\\data\\\nngram 1=4\n\\1-grams:\n{}\n\\end\\\n"
    seed = decode(text, profile="plain")[1].segments[0].text
    liked = "dispositif" if "appareil" in seed else "appareil"
    path = write(
        "words.arpa", arpa.format(f"-3 <unk>\n-99 <s>\n-1 </s>\n-0.1 {liked}".replace(" ", "\t"))
    )
    assert liked in decode(text, profile="plain", lm=path, weights={"lm": 1})[1].segments[0].text


def test_a_locked_segment_is_context_and_never_changes():
    table = Segment("The baker sold a table.", draft="Le boulanger a vendu une table.", locked=True)
    pronouns = Segment("It was green. She smiled.", draft="Il était vert. Elle a souri.")
    _, result = decode(table, pronouns, given=True, confidence=0)
    assert [one.text for one in result.segments] == [table.draft, "Elle était verte. Elle a souri."]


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
            "de",
            "The painter thanked my aunt.",
            "Die Maler dankte meiner Tante.",
            "Der Maler dankte meiner Tante.",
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


def test_an_object_is_told_from_the_polite_sie_of_an_imperative():
    text = "Here is the bill. Please pay it by Friday."
    draft = "Hier ist die Rechnung. Bitte zahlen Sie es bis Freitag."
    translation = docdecoder.Translator("de", confidence=0).translate(text, draft=draft)
    assert translation.text.endswith("Bitte zahlen Sie sie bis Freitag.")


def test_the_head_of_an_english_compound_is_read_in_the_german_one(cli, write):
    source = write("in.txt", "I saw the construction worker waving and walked to her.\n")
    texts = [
        f"Ich sah {worker} winken und ging zu ihr."
        for worker in ("den Bauarbeiter", "die Bauarbeiterin")
    ]
    nbest = write("in.nbest", f"0 ||| {texts[0]} ||| -1\n0 ||| {texts[1]} ||| -2\n")
    run = cli("translate", source, "--to", "de", "--nbest", nbest, "--profile", "saunders2021")
    assert run.out.strip() == texts[1]


def test_an_nbest_list_is_reranked_by_the_papers_method(cli, write):
    source = write("in.txt", "The teacher lost her keys.\n")
    nbest = write(
        "in.nbest",
        "0 ||| Der Lehrer verlor ihre Schlüssel. ||| -1\n"
        "0 ||| Die Lehrerin verlor die Schlüssel. ||| -7\n"
        "0 ||| Die Lehrerin verlor Schlüssel. ||| -9\n",
    )
    run = cli("translate", source, "--to", "de", "--nbest", nbest, "--profile", "saunders2021")
    assert run.out == "Die Lehrerin verlor die Schlüssel.\n"


def test_the_papers_second_pass_finds_the_other_gender():
    _, result = decode("The teacher lost her keys.", to="de", profile="saunders2021")
    assert result.segments[0].text.startswith("Die Lehrerin")


def test_a_glossary_is_obeyed_with_agreement(write):
    glossary = write("terms.csv", "en;fr\ncar;véhicule\nbuy;zzzer\n")
    translator = docdecoder.Translator("fr", glossary=glossary)
    translation = translator.translate(
        "I bought the green cars. They are old.",
        draft="J'ai acheté les voitures vertes. Elles sont vieilles.",
    )
    assert translation.text == "J'ai acheté les véhicules verts. Ils sont vieux."
    assert translation.warnings == (
        'sentence 1: could not use "zzzer" for "buy" (glossary line 3)',
    )


def test_a_glossary_term_of_several_words_replaces_the_old_one_whole(write):
    glossary = write("terms.tsv", "credit card\tcarte de paiement\n")
    translation = docdecoder.Translator("fr", glossary=glossary).translate(
        "I lost my credit card.", draft="J'ai perdu ma carte de crédit."
    )
    assert translation.text == "J'ai perdu ma carte de paiement."


def test_tokenized_text_stays_tokenized():
    _, result = decode("I bought a car .", "It is very old and green .", tokenized=True)
    assert result.segments[0].text == "J' ai acheté une voiture ."
    assert result.segments[1].text.startswith("Elle est")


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


def test_overlapping_batches_change_nothing_and_keep_a_fault_to_its_document(monkeypatch):
    texts = [CAR, "The teacher lost her keys.", "It is broken.", "We have a table. It is green."]
    work = [[Task(Document(str(n), (Segment(text),)))] for n, text in enumerate(texts)]
    translate = NmtModel.translate

    def fragile(self, sources, *arguments):
        if "broken" in sources[0].text:
            raise ZeroDivisionError
        return translate(self, sources, *arguments)

    monkeypatch.setattr(NmtModel, "translate", fragile)
    runs = []
    for threads in (1, 2):
        options, done = DecoderOptions(to="fr", model=T5, threads=threads, cache=False), []
        results = [one for (one,) in SERVICE.run(options, work, done.append, Stopwatch())]
        assert [bool(one.error) for one in results] == [False, False, True, False]
        assert sum(done) == pytest.approx(3)
        runs.append([(one.id, one.segments, one.score) for one in results])
    assert runs[0] == runs[1]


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


def test_a_registered_feature_is_used(cli, write, monkeypatch, tmp_path):
    plugin = Path(__file__).parents[2] / "features" / "plugin"
    entry = (plugin / "pyproject.toml").read_text().partition('features"]\n')[2].splitlines()[0]
    write("site/formal-1.0.dist-info/METADATA", "Name: formal\nVersion: 1.0\n")
    write(
        "site/formal-1.0.dist-info/entry_points.txt",
        "[docdecoder.features]\n" + entry.replace('"', ""),
    )
    for folder in (plugin, tmp_path / "site"):
        monkeypatch.syspath_prepend(folder)
    source = write("in.txt", "You are late.\n")
    nbest = write("in.nbest", "0 ||| Tu es en retard. ||| -1\n0 ||| Vous êtes en retard. ||| -2\n")
    arguments = ("translate", source, "--to", "fr", "--nbest", nbest)
    assert "formal" in cli("features").out
    assert cli(*arguments).out == "Tu es en retard.\n"
    assert cli(*arguments, "--weight", "formal=3").out == "Vous êtes en retard.\n"
