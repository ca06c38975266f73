import pytest

from docdecoder.core.errors import InputError
from docdecoder.languages.registry import load_aligner, load_analyzer, load_morphology
from docdecoder.training.pronouns.examples import make_examples
from docdecoder.training.pronouns.passages import Snippet, read_passages


def write_corpus(folder, rows):
    for suffix, column in zip(("docids", "en", "fr"), zip(*rows, strict=True), strict=True):
        (folder / f"c.{suffix}").write_text("\n".join(column) + "\n", encoding="utf-8")
    return folder / "c"


def test_a_passage_stays_inside_its_document(tmp_path):
    rows = [("1", "A car.", "Une auto."), ("2", "A bus.", "Un bus."), ("2", "It left.", "Il part.")]
    (passage,) = read_passages([write_corpus(tmp_path, rows)], [], "fr")
    assert passage.pairs == (("A bus.", "Un bus."), ("It left.", "Il part."))


def test_an_extra_corpus_is_sampled_by_class(tmp_path):
    rows = [("1", "It is.", "C'est.")] * 400 + [("1", "It is here at last.", "Elle est là.")] * 3
    targets = [one.pairs[-1][1] for one in read_passages([], [write_corpus(tmp_path, rows)], "fr")]
    assert (targets.count("C'est."), targets.count("Elle est là.")) == (300, 3)


def test_document_ids_are_required_for_every_line(tmp_path):
    corpus = write_corpus(tmp_path, [("1", "It is.", "C'est.")] * 2)
    (tmp_path / "c.docids").write_text("1\n")
    with pytest.raises(InputError, match=r"c\.docids: has 1 lines"):
        read_passages([corpus], [], "fr")
    (tmp_path / "c.docids").unlink()
    with pytest.raises(InputError, match=r"c\.docids: no such file"):
        read_passages([corpus], [], "fr")


@pytest.mark.parametrize(
    ("language", "source", "target", "label", "gender"),
    [
        ("fr", "It is very old.", "Elle est très vieille.", "elle", "Fem"),
        ("fr", "It is a problem.", "C'est un problème.", "ce", None),
        ("fr", "We sell it.", "Nous la vendons.", "OTHER", "Fem"),
        ("fr", "Are they ready?", "Sont-elles prêtes ?", "elles", "Fem"),
        ("de", "We sell it.", "Wir verkaufen ihn.", "OTHER", "Masc"),
        ("de", "They are old.", "Sie sind alt.", "sie", None),
    ],
)
def test_labels_come_from_the_translation(language, source, target, label, gender):
    passage = Snippet(((source, target),), ("c", "1"), extra=False)
    models = load_analyzer("en"), load_aligner(language), load_morphology(language).read_alone
    (example,) = make_examples([passage], language, "default", *models)
    assert (example.label, example.gender) == (label, gender)
