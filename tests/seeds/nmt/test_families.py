"""The real conversion and loading of each family, on tiny random models, against Transformers."""

import io
import json

import pytest
import sentencepiece
import torch
import transformers
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES

from docdecoder.analysis.words import plain_sentence
from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import ModelError
from docdecoder.seeds.nmt.engine import Engine
from docdecoder.seeds.nmt.model import NmtModel
from docdecoder.seeds.source import Source

SOURCE, TARGET = "the house is small", "la maison est petite"
SIZES = {
    "d_model": 64,
    "max_position_embeddings": 512,
    "init_std": 0.05,
    **{f"{side}_layers": 1 for side in ("encoder", "decoder")},
    **{f"{side}_attention_heads": 2 for side in ("encoder", "decoder")},
    **{f"{side}_ffn_dim": 64 for side in ("encoder", "decoder")},
}


def pieces(folder, kind):
    model = io.BytesIO()
    sentences = iter([SOURCE, TARGET, "a cat sleeps on the mat", "un chat dort sur le tapis"] * 20)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=sentences, model_writer=model, vocab_size=32, model_type=kind,
        hard_vocab_limit=False, minloglevel=2,
    )  # fmt: skip
    path = folder / "pieces.model"
    path.write_bytes(model.getvalue())
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return str(path), [processor.id_to_piece(n) for n in range(3, len(processor))]


def vocabulary(folder, tokens):
    path = folder / "tokens.json"
    path.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    return str(path)


def marian(folder):
    """As in the published models, the vocabulary lacks some of the splitter's pieces, and has more."""
    model, tokens = pieces(folder, "unigram")
    tokens = ["</s>", "<unk>", ">>fra<<", "é", *(one for one in tokens if "d" not in one), "<pad>"]
    tokenizer = transformers.MarianTokenizer(model, model, vocabulary(folder, tokens))
    pad = len(tokens) - 1
    config = transformers.MarianConfig(
        vocab_size=len(tokens),
        pad_token_id=pad,
        decoder_start_token_id=pad,
        eos_token_id=0,
        **SIZES,
    )
    network = transformers.MarianMTModel(config)
    network.final_logits_bias[0, pad] = -1e4  # the converter removes this token
    return tokenizer, network, f">>fra<< {SOURCE}"


def m2m(folder):
    model, tokens = pieces(folder, "bpe")
    path = vocabulary(folder, ["<s>", "<pad>", "</s>", "<unk>", *tokens])
    tags = [f"__{code}__" for code in FAIRSEQ_LANGUAGE_CODES["m2m100"]]  # as published models list
    tokenizer = transformers.M2M100Tokenizer(
        path, model, src_lang="en", tgt_lang="fr", additional_special_tokens=tags
    )
    size = max(tokenizer.lang_token_to_id.values()) + 1 + tokenizer.num_madeup_words
    return tokenizer, m2m_network(size), SOURCE


def nllb(folder):
    letters = sorted(set((SOURCE + TARGET).replace(" ", "▁")))
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *letters, "▁t", "he"]
    tokenizer = transformers.NllbTokenizer(
        vocab={token: number for number, token in enumerate(tokens)},
        merges=[("▁", "t"), ("h", "e")],
        src_lang="eng_Latn",
        tgt_lang="fra_Latn",
    )
    return tokenizer, m2m_network(len(tokenizer)), SOURCE


def m2m_network(size):
    config = transformers.M2M100Config(vocab_size=size, **SIZES)
    return transformers.M2M100ForConditionalGeneration(config)


def engine(folder, language="fr"):
    return Engine(str(folder), language, device="cpu", threads=1, cache=ResultCache.disabled())


@pytest.mark.parametrize("make", [marian, m2m, nllb])
def test_a_family_scores_as_transformers_does(make, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    torch.manual_seed(0)
    tokenizer, network, prompt = make(tmp_path)
    for part in (tokenizer, network.eval()):
        part.save_pretrained(tmp_path / "model")
    inputs = tokenizer(prompt, text_target=TARGET, return_tensors="pt")
    with torch.no_grad():
        expected = network(**inputs).logits.log_softmax(-1)[0].gather(1, inputs.labels.T)

    converted = engine(tmp_path / "model")
    family = converted.family
    for rest in ("", " dé", " ß"):
        ids = tokenizer(prompt + rest).input_ids
        assert family.source_pieces(SOURCE + rest) == tokenizer.convert_ids_to_tokens(ids)
    (output,) = converted.score([(SOURCE, TARGET)])
    tags = len(family.target_prefix)
    assert output.log_probability == pytest.approx(expected[tags:].sum().item(), abs=0.2)

    # A random model writes nonsense, and even so the number survives.
    source = Source(plain_sentence("the house 42"))
    assert "42" in NmtModel(converted, "fr").translate([source], 2)[0][0].text


@pytest.mark.parametrize(
    ("config", "message"),
    [(None, "no readable config.json"), ({"model_type": "bert"}, "is a 'bert' model")],
)
def test_other_folders_are_refused(config, message, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    (tmp_path / "model").mkdir()
    if config:
        (tmp_path / "model" / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=message):
        engine(tmp_path / "model")
    assert not [path for path in (tmp_path / "cache").glob("*/*") if path.is_dir()]


def test_t5_small_is_not_asked_for_spanish():
    with pytest.raises(ModelError, match="Spanish"):
        engine("google-t5/t5-small", "es")


def test_a_marian_model_for_other_languages_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCDECODER_CACHE", str(tmp_path / "cache"))
    tokenizer, network, _ = marian(tmp_path)
    for part in (tokenizer, network):
        part.save_pretrained(tmp_path / "model")
    path = tmp_path / "model" / "tokenizer_config.json"
    declared = {"source_lang": "en", "target_lang": "fr"}
    path.write_text(json.dumps(json.loads(path.read_text()) | declared))
    with pytest.raises(ModelError, match="from 'en' to 'fr', not English to German"):
        engine(tmp_path / "model", "de")


def test_a_score_does_not_depend_on_what_is_scored_with_it():
    targets = ["Il est vert.", "Elle est vert.", "Il est bleu.", "Elle est très verte.", "x " * 600]
    pairs = [(source, one) for source in ("It is green.", "It is very green.") for one in targets]
    together = engine("google-t5/t5-small").score(pairs)
    alone = engine("google-t5/t5-small")
    assert together == [alone.score([pair])[0] for pair in pairs]
    assert [one is None for one in together] == [False, False, False, False, True] * 2
