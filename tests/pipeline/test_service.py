"""What the service promises, with a fake seeder and a fake judge."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

import docdecoder
from docdecoder.core.document import Document, Segment
from docdecoder.core.progress import Stopwatch
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service
from docdecoder.pipeline.tasks import Task
from tests.pipeline.decoding import decode

pytestmark = pytest.mark.usefixtures("fake_seeder", "fake_judge")

CAR = "I bought a car. It is very old and green. The weather is fine."


def test_only_what_is_wrong_changes_and_its_gain_is_its_log_odds():
    _, result = decode(CAR)
    ((change,), (finding,)) = result.changes, result.findings
    assert change.sentence == 2
    assert change.reasons[0].text == '"It" stands for "voiture", which is feminine, sentence 1.'
    gain = result.score - result.seed_score
    assert sum(change.features.values()) == pytest.approx(gain)
    assert finding.probability == pytest.approx(1 / (1 + math.exp(-gain)), abs=1e-4)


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


def test_overlapping_batches_change_nothing_and_keep_a_fault_to_its_document():
    texts = [CAR, "The teacher lost her keys.", "It is unknown.", "We have a table. It is green."]
    work = [[Task(Document(str(n), (Segment(text),)))] for n, text in enumerate(texts)]
    runs = []
    for threads in (1, 2):
        options, done = DecoderOptions(to="fr", threads=threads), []
        results = [one for (one,) in Service().run(options, work, done.append, Stopwatch())]
        assert [bool(one.error) for one in results] == [False, False, True, False]
        assert 3 <= round(sum(done), 6) < 4  # the faulty one was begun
        runs.append([(one.id, one.segments, one.score) for one in results])
    assert runs[0] == runs[1]


def test_both_doors_keep_a_fault_to_its_document_in_the_same_way(cli, write):
    text = "It is unknown.\n\nWe have a table.\nIt is green.\n"
    run = cli("translate", write("in.en", text), "--to", "fr")
    translation = docdecoder.Translator("fr").translate(text, format="lines")
    assert (
        translation.text == run.out == "It is unknown.\n\nNous avons une table.\nElle est verte.\n"
    )
    (error,) = translation.errors
    assert error.startswith("document 1 is left untranslated: KeyError")
    assert error in run.err
    assert error in translation.warnings


def test_requests_from_several_threads_keep_their_own_options():
    translator = docdecoder.Translator("fr", cache=False)
    requests = [
        ({}, "une voiture. Elle est"),
        ({"weights": {"agreement": 0, "pronoun": 0}}, "une voiture. Il est"),
        ({"confidence": 1}, "une voiture. Il est"),
        ({"glossary": {"car": "véhicule"}}, "un véhicule. Il est"),
    ] * 6
    with ThreadPoolExecutor(6) as pool:
        texts = pool.map(lambda request: translator.translate(CAR, **request[0]).text, requests)
        assert [want in text for text, (_, want) in zip(texts, requests, strict=True)] == [
            True
        ] * 24


def test_a_glossary_file_is_read_when_it_is_named(write):
    translator, path = docdecoder.Translator("fr"), write("terms.csv", "car,véhicule\n")
    assert "véhicule" in translator.translate(CAR, glossary=path).text
    write("terms.csv", "car,automobile\n")
    assert "automobile" in translator.translate(CAR, glossary=path).text


@pytest.mark.parametrize(("flags", "pronoun"), [((), "Il"), (("--resolver", "own"), "Elle")])
def test_the_resolver_is_chosen_apart_from_the_parse(flags, pronoun, cli, write):
    rows = [
        "We we PRON 2 nsubj Entity=(e1)|have have VERB 0 root _|a a DET 4 det _"
        "|table table NOUN 2 obj _|. . PUNCT 2 punct _",
        "It it PRON 3 nsubj _|is be AUX 3 cop _|green green ADJ 0 root _|. . PUNCT 3 punct _",
    ]
    line = "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t{}\n"
    parse = "".join(
        "".join(line.format(n, *word.split()) for n, word in enumerate(row.split("|"), 1)) + "\n"
        for row in rows
    )
    source, annotations = (
        write("in.txt", "We have a table. It is green."),
        write("in.conllu", parse),
    )
    run = cli(
        "translate",
        source,
        "--to",
        "fr",
        "--annotations",
        annotations,
        "--weight",
        "pronoun=0",
        *flags,
    )
    assert run.out.startswith(f"Nous avons une table. {pronoun} est")
