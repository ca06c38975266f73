import itertools

import pytest
import torch
from safetensors.numpy import save_file
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.processors import RobertaProcessing
from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizerFast

from docdecoder.analysis.coref.merging import merge
from docdecoder.analysis.coref.pieces import MASK
from docdecoder.analysis.coref.roberta import LargeEncoder
from docdecoder.analysis.coref.weights import read_weights, serialize_weights
from docdecoder.core.document import Span
from docdecoder.core.errors import ModelError
from docdecoder.training.coreference.adapter import AdaptedEncoder, accuracy, train_adapter
from docdecoder.training.coreference.cloze import Cloze, encode
from docdecoder.training.coreference.puzzles import Puzzle, read_dpr, with_roles


def cloze(text, pronoun, *candidates, possessive=False):
    def span(word):
        return Span(start := text.index(f"{word} "), start + len(word))

    return Cloze(text, span(pronoun), possessive, tuple(map(span, candidates)))


PUZZLES = [
    Puzzle(cloze(f"A {one} beat a {other} and she won .", "she", one, other), 0)
    for one, other in itertools.permutations(["cook", "pilot", "poet", "judge"], 2)
]


@pytest.fixture(scope="module")
def tiny_roberta(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roberta")
    pieces = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator([p.cloze.text for p in PUZZLES], 300, special_tokens=special)
    pieces.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    RobertaTokenizerFast(tokenizer_object=Tokenizer.from_str(pieces.to_str())).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=pieces.get_vocab_size(), num_hidden_layers=2, **sizes)
    RobertaForMaskedLM(config).save_pretrained(folder)
    return folder


def test_the_adapter_learns_and_the_converted_model_gives_its_scores(tiny_roberta, tmp_path):
    torch.manual_seed(0)
    model = AdaptedEncoder(tiny_roberta)
    train_adapter(model, [PUZZLES] * 30, seed=0)
    assert accuracy(model, PUZZLES) == 1
    (tmp_path / "adapter").write_bytes(serialize_weights(model.learned_weights(), {}))
    merge(tiny_roberta, tmp_path / "adapter", tmp_path / "converted")
    encoder = LargeEncoder(tmp_path / "converted")
    for cloze, answer in PUZZLES:
        text = cloze.text.replace("she", f"the {MASK}")
        gap = Span(text.index(MASK), text.index(MASK) + len(MASK))
        assert encoder.read_gaps(text, [gap, *cloze.candidates])[1][0, 1:].argmax() == answer


def test_the_transformer_sees_no_gender(tiny_roberta):
    tokenizer = Tokenizer.from_file(str(tiny_roberta / "tokenizer.json"))
    female, male = (
        encode(cloze(text, pronoun, "cook", "poet"), tokenizer)
        for text, pronoun in [
            ("Her cook told a poet SHE saw her in his car.", "SHE"),
            ("His cook told a poet HE saw him in her car.", "HE"),
        ]
    )
    assert female == male
    words = [tokenizer.decode([male.tokens[i] for i in span]).strip() for span in male.candidates]
    assert words == ["cook", "poet"]
    assert male.tokens[male.gap] == tokenizer.token_to_id("<mask>")


def test_roles_take_the_place_of_names(tmp_path):
    (tmp_path / "dpr").write_text("Kim paid Jo since he owed Jo money.\nhe\nKim,Jo\nKim\n")
    (puzzle,) = read_dpr(tmp_path / "dpr")
    (text, pronoun, _, candidates), answer = with_roles(puzzle, ["cook", "pilot"], seed=0)
    payer, payee = (text[start:end] for start, end in candidates)
    assert text == f"The {payer} paid the {payee} since he owed the {payee} money."
    assert (text[pronoun.start : pronoun.end], answer) == ("he", 0)


def test_newer_weights_are_refused(tmp_path):
    save_file({}, tmp_path / "weights", {"version": "2"})
    with pytest.raises(ModelError, match="upgrade docdecoder"):
        read_weights(tmp_path / "weights")
