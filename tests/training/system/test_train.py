import gzip
import json
import logging
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from typer import Typer
from typer.testing import CliRunner

from docdecoder.cli.train import lm as train_lm
from docdecoder.cli.train import system as train_system
from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.locations import shipped
from docdecoder.languages.tokens import escape, tokenize
from docdecoder.seeds.phrasebased.classes import read_classes
from docdecoder.seeds.phrasebased.system import load_system
from docdecoder.training.system import train as training
from docdecoder.training.system.train import ReadyMade

EXAMPLE = Path(__file__).parents[3] / "examples" / "corpus"
LANGUAGES = ("en", "fr")
LATE_STAGES = ["word classes", "n-gram model (classes)", "settings"]


def command(function, *arguments):
    app = Typer()
    app.command()(function)
    assert CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).exit_code == 0


def unpacked(path):
    return gzip.decompress(path.read_bytes()).decode()


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("system")
    command(train_system.train_system, EXAMPLE / "train", "--to", "fr", "-o", folder)
    return folder


@pytest.fixture
def folder(trained, tmp_path):
    return shutil.copytree(trained, tmp_path / "system")


@pytest.fixture
def train(monkeypatch):
    """Train, and return the names of the stages that ran."""

    def run(folder, corpora=(EXAMPLE / "train",), **options):
        records = []
        handler = logging.Handler()
        handler.emit = records.append
        logger = logging.Logger("stages", logging.INFO)
        logger.addHandler(handler)
        monkeypatch.setattr("docdecoder.training.corpus.stages._log", logger)
        training.train_system(corpora, LANGUAGES, folder, **options)
        return [record.stage for record in records if hasattr(record, "stage")]

    return run


def test_the_example_system_translates_new_sentences(trained):
    sentences = ["Marie does not find the key .", "Paul buys a green car ."]
    space = load_system(trained).space([sentence.split() for sentence in sentences])
    translations = [space.translation(space.nbest(number, 1)[0]).words for number in range(2)]
    assert list(map(" ".join, translations)) == [
        "Marie ne trouve pas la clé .",
        "Paul achète une voiture verte .",
    ]


def test_only_the_bilingual_model_has_real_pronouns(trained):
    for name in ("phrase-table.gz", "reordering-table.gz", "words.arpa.gz"):
        words = set(unpacked(trained / name).split())
        assert "UCPRONOUN-PL" in words and not words & {"il", "Il", "elle", "Elles"}
    bilingual = unpacked(trained / "bilingual.arpa.gz")
    assert "Elle|It" in bilingual and "PRONOUN" not in bilingual


@pytest.mark.parametrize(("name", "order"), [("words", 6), ("bilingual", 4), ("classes", 9)])
def test_the_models_have_the_papers_orders(trained, tmp_path, name, order):
    content = unpacked(trained / f"{name}.arpa.gz")
    assert content.count("-grams:") == order
    if order <= 6:  # KenLM's limit, as it is usually built
        (tmp_path / "model").write_text(content, encoding="utf-8")
        assert pytest.importorskip("kenlm").Model(str(tmp_path / "model")).order == order


def test_a_moved_system_is_up_to_date(train, folder):
    assert train(folder, [EXAMPLE / "train.en", EXAMPLE / "train.fr"]) == []


def test_an_interrupted_run_goes_on_to_the_same_result(train, folder, trained, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    for name in ("classes.txt", "classes.arpa.gz"):
        (folder / name).unlink()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "write_arpa", interrupt)
        train(folder)
    assert not (folder / "moses.ini").exists()
    (folder / ".classes.arpa.gz.0.partial").touch()

    assert train(folder) == ["n-gram model (classes)", "settings"]
    files = [
        {p.name: p.read_bytes() for p in f.iterdir() if p.is_file()} for f in (folder, trained)
    ]
    assert files[0] == files[1]


def test_a_changed_input_repeats_what_depends_on_it(train, folder, tmp_path):
    more = tmp_path / "more.fr"
    for word in ("licorne", "baleine"):
        more.write_text(f"Une {word} dort.\n")
        assert train(folder, monolingual=[more]) == ["n-gram model (words)", "settings"]
        assert f"Une {word} dort" in unpacked(folder / "words.arpa.gz")


def test_a_further_corpus_repeats_everything(train, folder):
    assert len(train(folder, [EXAMPLE / "train", EXAMPLE / "dev"])) == 9
    lines = (folder / "work" / "corpus.fr").read_text(encoding="utf-8").splitlines()
    assert lines[-1] == "Marie ferme la porte et ouvre la fenêtre ."


def test_ready_made_links_give_the_same_tables_without_an_aligner(
    train, trained, tmp_path, monkeypatch
):
    monkeypatch.setattr("docdecoder.training.corpus.alignment.find_spec", lambda _: None)
    ready = ReadyMade(alignments=trained / "work" / "corpus.links")
    train(tmp_path / "new", [trained / "work" / "corpus"], tokenized=True, ready=ready)
    for name in ("phrase-table.gz", "bilingual.arpa.gz"):
        assert unpacked(tmp_path / "new" / name) == unpacked(trained / name)


@pytest.mark.parametrize("content", ["il\t01\nn'\t10\n", "01\til\t5\n10\tn&apos;\t2\n"])
def test_ready_made_classes(train, folder, tmp_path, content):
    (tmp_path / "classes").write_text(content)
    assert train(folder, ready=ReadyMade(classes=tmp_path / "classes")) == LATE_STAGES
    classes = read_classes(folder / "classes.txt")
    assert classes == {"il": "01", "LCPRONOUN-SG": "01", "n&apos;": "10"}
    assert "UNK 10 UNK" in unpacked(folder / "classes.arpa.gz")


def test_a_ready_made_word_model_with_real_pronouns_turns_placeholders_off(train, folder, tmp_path):
    model = tmp_path / "my model"
    command(train_lm.train_lm, EXAMPLE / "train.fr", "--to", "fr", "-o", model)
    train(folder, ready=ReadyMade(word_model=model))
    assert (folder / "words.arpa").read_bytes() == model.read_bytes()
    assert "path=words.arpa\n" in (folder / "moses.ini").read_text()
    assert "PRONOUN" not in unpacked(folder / "phrase-table.gz")


@pytest.mark.parametrize(
    ("source", "target", "options", "error", "message"),
    [
        ("a\nb\nc\n", "x\ny\n", {}, InputError, r"c\.en: has 3 lines, but .*c\.fr has 2"),
        ("", "", {}, InputError, "holds no sentences"),
        ("a", None, {}, InputError, r"c\.fr: no such file"),
        ("a", "x", {"ready": ReadyMade(alignments=Path("links"))}, UsageError, "--tokenized"),
        ("a", "x", {"ready": ReadyMade(class_model=Path("lm"))}, UsageError, "--classes"),
        ("a", "x", {"ready": ReadyMade(word_model=EXAMPLE / "dev.fr")}, InputError, r"dev\.fr"),
        ("a", "x", {"monolingual": [Path("absent")]}, InputError, "absent"),
    ],
)
def test_bad_input_is_refused_before_any_work(
    train, tmp_path, source, target, options, error, message
):
    (tmp_path / "c.en").write_text(source)
    if target is not None:
        (tmp_path / "c.fr").write_text(target)
    with pytest.raises(error, match=message):
        train(tmp_path / "new", [tmp_path / "c"], **options)
    assert not (tmp_path / "new").exists()


def test_a_folder_of_other_files_is_left_alone(train, tmp_path):
    (tmp_path / "moses.ini").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        train(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_two_runs_cannot_share_a_folder(train, folder):
    with (
        FileLock(folder / "work" / "lock"),
        pytest.raises(InputError, match="another training run"),
    ):
        train(folder)


@pytest.mark.parametrize(
    ("journal", "message"), [({"version": 99}, "newer docdecoder"), ([], "damaged")]
)
def test_an_unreadable_journal_is_refused(train, folder, journal, message):
    (folder / "work" / "stages.json").write_text(json.dumps(journal))
    with pytest.raises(InputError, match=message):
        train(folder)


@pytest.mark.parametrize(
    ("language", "right", "wrong"),
    [
        ("fr", "C'est une grande ville.", "C'est un grande ville."),
        ("de", "Die Stadt ist groß.", "Das Stadt ist groß."),
        ("es", "Es una ciudad grande.", "Es un ciudad grande."),
    ],
)
def test_shipped_models_load_in_kenlm_and_prefer_agreement(tmp_path, language, right, wrong):
    kenlm = pytest.importorskip("kenlm")
    path = shipped(f"models/lm-{language}.arpa.gz")
    assert path.stat().st_size < 8e6
    (tmp_path / "model").write_bytes(gzip.decompress(path.read_bytes()))
    model = kenlm.Model(str(tmp_path / "model"))
    scores = [model.score(escape(" ".join(tokenize(text, language)))) for text in (right, wrong)]
    assert scores[0] > scores[1]


def test_the_control_is_trained_without_placeholders(train, folder):
    train(folder, placeholders=False)
    for name in ("phrase-table.gz", "words.arpa.gz"):
        assert "PRONOUN" not in unpacked(folder / name)
