"""The masked judge in int8, against Transformers in full precision."""

import logging

import pytest
from tokenizers import Tokenizer

from docdecoder.analysis.words import plain_sentence
from docdecoder.core.cache import ResultCache
from docdecoder.core.conversion import original_folder
from docdecoder.core.errors import ModelError
from docdecoder.seeds.judges import masked
from docdecoder.seeds.judges.base import Comparison, Gaps, Slot
from docdecoder.seeds.judges.masked import DEFAULT_JUDGE, MaskedJudge
from docdecoder.seeds.source import Source


def compare(english, before, old, new, focus=0):
    source = Source(plain_sentence(english))
    return Comparison(source, old, new, focus, ((source, before),) if before else ())


def open_judge(name=None, threads=1):
    return MaskedJudge(name, threads=threads, cache=ResultCache.disabled())


def full_precision_margin(folder, english, text, old, new):
    """At the first gap of a text."""
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(english, text.replace("_", tokenizer.mask_token), return_tensors="pt")
    inputs.pop("token_type_ids", None)
    with torch.no_grad():
        logits = AutoModelForMaskedLM.from_pretrained(folder)(**inputs).logits[0]
    gap = logits[inputs["input_ids"][0].tolist().index(tokenizer.mask_token_id)]
    (old_piece,), (new_piece,) = (tokenizer.encode(w, add_special_tokens=False) for w in (old, new))
    return float(gap[new_piece] - gap[old_piece])


@pytest.fixture(scope="module")
def judge():
    return open_judge()


COMPARISONS = [
    compare("It is green.", "J'ai acheté une voiture.", "Il est vert.", "Elle est verte."),
    compare("It is green.", "J'ai acheté un vélo.", "Il est vert.", "Elle est verte."),
    compare("I sold it.", "Ich hatte einen Tisch.", "Ich verkaufte es.", "Ich verkaufte ihn.", 14),
    compare("I sold it.", "Compré una mesa.", "Lo vendí.", "La vendí."),
]


@pytest.fixture
def unrounded(monkeypatch):
    """How int8 sums are rounded depends on the processor."""
    monkeypatch.setattr("docdecoder.analysis.encoding._PRECISION", "float32")


def test_the_margin_is_that_of_the_original_model(unrounded):
    text = "J'ai acheté une voiture. _ est _."
    expected = full_precision_margin(
        original_folder(DEFAULT_JUDGE), "It is green.", text, "Il", "Elle"
    )
    assert open_judge().margins(COMPARISONS[:1]) == [pytest.approx(expected, abs=0.7)]


def test_it_follows_the_antecedent(judge):
    assert [margin > 0 for margin in judge.margins(COMPARISONS)] == [True, False, True, True]


def test_a_margin_depends_on_neither_its_batch_nor_the_threads(judge):
    alone = [judge.margins([one])[0] for one in COMPARISONS]
    assert open_judge(threads=2).margins(COMPARISONS) == alone


def test_it_abstains_from_a_text_that_is_too_long(judge):
    filler = " très" * 600
    assert judge.margins([compare("It is.", "", f"Il est{filler}", f"Elle est{filler}")]) == [None]


@pytest.mark.parametrize("family", ["bert", "distilbert"])
def test_a_model_of_another_family_in_a_folder(family, tmp_path, monkeypatch, unrounded):
    import torch
    from transformers import AutoConfig, AutoModelForMaskedLM, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "it", "is", "il", "elle", "est", "."]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    config = AutoConfig.for_model(family, vocab_size=len(words), initializer_range=0.2, **sizes)
    folder = tmp_path / family
    AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder)
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    margins = open_judge(str(folder)).margins([compare("it is .", "", "il est .", "elle est .")])
    expected = full_precision_margin(folder, "it is .", "_ est .", "il", "elle")
    assert margins == [pytest.approx(expected, abs=0.1)]


def test_only_the_default_judge_may_be_missing(monkeypatch, caplog):
    def refuse(name):
        raise ModelError(f"cannot download {name}")

    monkeypatch.setattr(masked, "fetch_judge", refuse)
    with caplog.at_level(logging.WARNING):
        assert open_judge().margins(COMPARISONS[:2]) == [None, None]
    assert "as with --judge none" in caplog.text
    with pytest.raises(ModelError, match="cannot download mine"):
        open_judge("mine")


def test_it_fills_each_gap_by_the_text_around_it(judge):
    parts = ("Marie dit qu'", " est partie, et Paul dit qu'", " est parti.")
    gaps = Gaps("Mary says she left, and Paul says he left.", parts, (("il",), ("elle",)))
    (((il, elle), (next_il, next_elle)),) = judge.fillings([gaps])
    assert elle - il > max(next_elle - next_il, 0)


@pytest.mark.parametrize(
    ("before", "wrong", "right", "after"),
    [
        ("Elle est ", "prêt", "prête", " à partir."),  # an ending more
        ("Me estoy ", "hacienda", "haciendo", " vieja."),  # fewer pieces
        ("très " * 600 + "bien. Vous ", "es", "êtes", " là." + " Oui." * 600),
    ],
    ids=["ending", "pieces", "long"],
)
def test_it_has_a_preference_for_any_slot(judge, before, wrong, right, after):
    slots = [Slot(before, wrong, right, after), Slot(before, right, wrong, after)]
    forwards, backwards = judge.preferences(slots)
    assert forwards == -backwards > 2


def test_our_languages_are_cut_into_the_original_pieces():
    text = "« L’œuvre coûte 5 € », sagte die Bäckerin: ¿Qué pequeño año? Straße… 👍"
    folders = original_folder(DEFAULT_JUDGE), masked.fetch_judge(DEFAULT_JUDGE)
    original, pruned = (Tokenizer.from_file(str(one / "tokenizer.json")) for one in folders)
    assert pruned.encode(text).tokens == original.encode(text).tokens
    assert pruned.get_vocab_size() < 0.3 * original.get_vocab_size()
    foreign = pruned.encode("Miskolc Przybyszewski Hämäläinen")
    assert pruned.token_to_id("<unk>") not in foreign.ids
