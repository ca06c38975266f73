"""The large encoder: RoBERTa with our adapter. It is downloaded and converted when first needed."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from docdecoder.analysis.coref.pieces import Encoder, Pieces, cut_into_pieces
from docdecoder.analysis.coref.weights import digest_of
from docdecoder.analysis.encoding import hidden_states, open_encoder, predict_embedding
from docdecoder.core.conversion import run_converter
from docdecoder.core.document import Span
from docdecoder.core.downloads import fetch_hub_model
from docdecoder.core.locations import cached_folder, shipped

_log = logging.getLogger(__name__)

BASE_MODEL = "FacebookAI/roberta-base"
HEAD_FILE = "head.safetensors"
EMBEDDINGS_FILE = "embeddings.npy"
_ADAPTER = "models/coreference-adapter.safetensors"


def fetch_large_encoder() -> Path:
    """The folder of the converted model, made on the first call."""
    return cached_folder(LargeEncoder.cache_name(), _convert)


def _convert(folder: Path) -> None:
    paths = fetch_hub_model(BASE_MODEL), shipped(_ADAPTER), folder
    _log.info("preparing the coreference model; this happens once")
    run_converter("the coreference model", "docdecoder.analysis.coref.merging", *paths)


class LargeEncoder(Encoder):
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or fetch_large_encoder()
        self._encoder = open_encoder(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._head = load_file(folder / HEAD_FILE)
        self._embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")  # few rows are read

    @staticmethod
    def cache_name() -> str:
        return f"coreference-1/roberta-base-{digest_of(_ADAPTER)}"

    def read(self, text: str, spans: Sequence[Span]) -> np.ndarray:
        return self._states(cut_into_pieces(self._tokenizer, text, spans))

    def read_gaps(self, text: str, spans: Sequence[Span]) -> tuple[np.ndarray, np.ndarray]:
        pieces, head = cut_into_pieces(self._tokenizer, text, spans), self._head
        states = self._states(pieces)
        embeddings = pieces.shares @ self._embeddings[pieces.numbers].astype(np.float32)
        logits = predict_embedding(head, states) @ embeddings.T
        pointers = states @ head["query"].T @ (states @ head["key"].T).T
        return states, head["logit_scale"] * logits + pointers

    def _states(self, pieces: Pieces) -> np.ndarray:
        return pieces.shares @ hidden_states(self._encoder, [pieces.numbers])[0]
