import pytest
from tokenizers import Tokenizer

from docdecoder.analysis.coref.pieces import MASK, cut_into_pieces
from docdecoder.core.document import Span
from docdecoder.core.locations import shipped


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(shipped("models/coreference-encoder/tokenizer.json")))


def test_a_span_is_the_mean_of_its_pieces_and_keeps_its_capital(tokenizer):
    pieces = cut_into_pieces(tokenizer, f"Zorbly met {MASK}.", [Span(0, 6), Span(11, 17)])
    spellings = [
        [tokenizer.id_to_token(n) for n, share in zip(pieces.numbers, row, strict=True) if share]
        for row in pieces.shares
    ]
    assert "".join(spellings[0]).replace("#", "") == "zorbly"
    assert spellings[1] == [MASK]
    assert pieces.shares.sum(axis=1) == pytest.approx([1, 1])
    assert [at for at, is_capital in enumerate(pieces.capitals) if is_capital] == [1]


def test_a_passage_that_is_too_long_loses_its_start(tokenizer):
    text = "cat " * 600 + "it"
    pieces = cut_into_pieces(tokenizer, text, [Span(0, 3), Span(len(text) - 2, len(text))])
    assert len(pieces.numbers) == 512
    assert pieces.shares.sum(axis=1).tolist() == [0, 1]
